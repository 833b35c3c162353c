/* The reduced normal form, its equilibria and its dominated strategies, against plain enumeration.
 * The games have many ties, and the trees may forget. */
#include "entente/tree/normal_form.h"

#include <math.h>
#include <string.h>

#include "entente/base/random.h"
#include "entente/formats/gambit.h"
#include "entente/lp.h"
#include "entente/tree/normal_equilibria.h"
#include "entente/tree/payoff_grid.h"
#include "entente/tree/profile.h"
#include "entente/tree/strategy_class.h"
#include "support/tap.h"

enum { MOST_SETS = 5, MOST_STRATEGIES = 5, MOST_LABELS = 2 * MOST_STRATEGIES };

static int forgetful_trees, degenerate_tables, mixed_removals;

static struct tree *read_built(struct text_builder *builder)
{
    struct error error = {0};
    char *text = text_end(builder);
    struct tree *tree = memory_checked(gambit_read(text, "sample", &error));
    free(text);
    return tree;
}

/* A node's set is drawn with no regard to what came before, so one play may pass it twice. */
static void write_node(FILE *out, struct random *random, int players, int depth, int *numbers)
{
    const int set = random_between(random, 1, MOST_SETS);
    int children = 0;
    if (depth == 0 || random_chance(random, 0.15)) {
        fputs("t \"\"", out);
    } else if (random_chance(random, 0.2)) {
        fprintf(out, "c \"\" %d \"\" { \"h\" 1/3 \"t\" 2/3 }", ++*numbers);
        children = 2;
    } else {
        children = 1 + set % 3;
        fprintf(out, "p \"\" %d %d \"\" { \"a\"%s%s }", random_between(random, 1, players), set,
                children > 1 ? " \"b\"" : "", children > 2 ? " \"a b\"" : "");
    }
    const bool pays = random_chance(random, children ? 0.2 : 0.9);
    fprintf(out, pays ? " %d \"\" {" : " %d", pays ? ++*numbers : 0);
    for (int player = 0; pays && player < players; player++)
        fprintf(out, random_chance(random, 0.5) ? " %d/7" : " %d.1", random_between(random, -2, 2));
    fputs(pays ? " }\n" : "\n", out);
    while (children-- > 0)
        write_node(out, random, players, depth - 1, numbers);
}

static FILE *begin_game(struct text_builder *builder, const char *format, int players)
{
    FILE *out = text_begin(builder);
    fprintf(out, "%s R \"\" {", format);
    for (int player = 0; player < players; player++)
        fprintf(out, " \"%c\"", 'A' + player);
    fputs(" }\n", out);
    return out;
}

static struct tree *sample_tree(struct random *random, int players)
{
    struct text_builder builder;
    int numbers = 0;
    FILE *out = begin_game(&builder, "EFG 2", players);
    fputs("\"\"\n", out);
    write_node(out, random, players, random_between(random, 1, 4), &numbers);
    return read_built(&builder);
}

/* Each payoff is a whole number within `top`, followed by the suffix. */
static struct tree *sample_table(struct random *random, int players, int top, const char *suffix)
{
    struct text_builder builder;
    FILE *out = begin_game(&builder, "NFG 1", players);
    int entries = players;
    fputc('{', out);
    for (int player = 0; player < players; player++) {
        const int count = random_between(random, 1, MOST_STRATEGIES);
        fprintf(out, " %d", count);
        entries *= count;
    }
    fputs(" }", out);
    while (entries-- > 0)
        fprintf(out, " %d%s", random_between(random, -top, top),
                random_chance(random, 0.7) ? suffix : "");
    return read_built(&builder);
}

/* Adds a player's payoff below a node. `taken` is the action of each set. */
static void add_payoff(const struct tree *tree, const int *taken, int player, int number, mpq_t sum)
{
    const struct tree_node *node = &tree->nodes.items[number];
    mpq_t part;
    mpq_t chance;
    mpq_inits(part, chance, NULL);
    if (node->outcome >= 0)
        tree_exact_amount(tree, tree->payoffs.items[node->outcome * tree->players.count + player],
                          part);
    mpq_add(sum, sum, part);
    for (int child = number + 1; child < node->end; child = tree->nodes.items[child].end) {
        const int action = tree->nodes.items[child].branch;
        if (tree->sets.items[node->set].player == TREE_CHANCE)
            tree_exact_amount(tree, tree->actions.items[action].chance, chance);
        else
            mpq_set_ui(chance, taken[node->set] == action, 1);
        mpq_set_ui(part, 0, 1);
        if (mpq_sgn(chance))
            add_payoff(tree, taken, player, child, part);
        mpq_mul(part, part, chance);
        mpq_add(sum, sum, part);
    }
    mpq_clears(part, chance, NULL);
}

static void plain_payoff(const struct normal_form *form, int cell, int paid, mpq_t payoff)
{
    int *taken = memory_new(form->tree->sets.count, sizeof(int));
    for (int player = 0; player < form->tree->players.count; player++) {
        const struct reduced_strategies *own = &form->players[player];
        const int strategy = cell % own->count;
        cell /= own->count;
        for (int i = own->first.items[strategy]; i < own->first.items[strategy + 1]; i++)
            taken[form->tree->actions.items[own->actions.items[i]].set] = own->actions.items[i];
    }
    mpq_set_ui(payoff, 0, 1);
    add_payoff(form->tree, taken, paid, 0, payoff);
    free(taken);
}

/* A set of one player's actions is a word, with a bit for each. */
static int action_bit(const struct tree *tree, int action)
{
    const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
    return 1 << (3 * (set->number - 1) + action - set->first_action);
}

/* The actions that a strategy may come to take. Its digits are its choices at all sets. */
static int reduce(const struct tree *tree, int player, int strategy, int number)
{
    const struct tree_node *node = &tree->nodes.items[number];
    int actions = 0;
    for (int child = number + 1; child < node->end; child = tree->nodes.items[child].end) {
        const struct tree_set *set = &tree->sets.items[node->set];
        const int action = tree->nodes.items[child].branch;
        if (set->player != player)
            actions |= reduce(tree, player, strategy, child);
        else if ((strategy >> 2 * (set->number - 1) & 3) % set->action_count ==
                 action - set->first_action)
            actions |= action_bit(tree, action) | reduce(tree, player, strategy, child);
    }
    return actions;
}

static void expect_strategies(const struct normal_form *form, int player)
{
    const struct tree *tree = form->tree;
    const struct reduced_strategies *own = &form->players[player];
    bool *is_missing = memory_new(1 << 3 * MOST_SETS, sizeof(bool));
    int count = 0;
    for (int strategy = 0; strategy < 1 << 2 * MOST_SETS; strategy++) {
        const int actions = reduce(tree, player, strategy, 0);
        count += !is_missing[actions];
        is_missing[actions] = true;
    }
    struct names names = normal_form_names(form, player);
    EXPECT(own->count == count && names_count(&names) == count);
    struct strategy_class *all =
        tree->forgetful_set < 0 ? strategy_class_of_few(tree, player, count) : NULL;
    int_list pure = {0};
    for (int strategy = 0; strategy < own->count; strategy++) {
        int actions = 0;
        for (int i = own->first.items[strategy]; i < own->first.items[strategy + 1]; i++)
            actions |= action_bit(tree, own->actions.items[i]);
        EXPECT(is_missing[actions]);
        is_missing[actions] = false;
        if (!all)
            continue;
        strategy_class_member(all, strategy, &pure);
        for (int i = 1; i < pure.count; i++)
            actions ^= action_bit(tree, tree_action_of(tree, player, pure.items[i]));
        EXPECT(actions == 0);
    }
    strategy_class_free(all);
    names_free(&names);
    free(pure.items);
    free(is_missing);
}

static void forms_of_trees(uint64_t seed)
{
    struct random random = {seed};
    struct error error = {0};
    struct tree *tree = sample_tree(&random, random_between(&random, 1, 3));
    struct normal_form *form = memory_checked(normal_form_new(tree, &error));
    struct payoff_table *table = payoff_table_new(form);
    while (!payoff_table_fill(table))
        continue;
    forgetful_trees += tree->forgetful_set >= 0;
    mpq_t payoff;
    mpq_init(payoff);
    for (int player = 0; player < tree->players.count; player++) {
        expect_strategies(form, player);
        for (int trial = 0; trial < 20; trial++) {
            const int cell = random_below(&random, form->cell_count);
            double rounded[3];
            normal_form_payoffs(form, cell, rounded);
            plain_payoff(form, cell, player, payoff);
            EXPECT(fabs(rounded[player] - mpq_get_d(payoff)) < 1e-12);
            mpz_mul(mpq_numref(payoff), mpq_numref(payoff), table->denominators[player]);
            mpz_submul(mpq_numref(payoff), mpq_denref(payoff),
                       payoff_table_at(table, player, cell));
            EXPECT(mpq_sgn(payoff) == 0);
        }
    }
    mpq_clear(payoff);
    payoff_table_free(table);
    normal_form_free(form);
    tree_release(tree);
}

/* Reports after each of its first events, and returns the last result. Frees the run. */
static json_t *finish(struct run *run, const char *total)
{
    json_t *result = json_object();
    run_prepare(run, 1 << 20);
    for (int i = 0; i < 5 && !run->finished; i++) {
        run_report(run, result);
        EXPECT(json_is_null(json_object_get(result, total)));
        run_advance(run, 1, NULL);
        json_t *event = run_event(run, run->position);
        EXPECT(run->position == 0 || result_has(event, "text"));
        json_decref(event);
    }
    EXPECT(run_finish(run, 1) == STOP_NONE);
    run_report(run, result);
    EXPECT(result_has(result, total) && !result_has(result, "failure"));
    run_free(run);
    return result;
}

/* A player's part of a field. */
static json_t *part_of(const json_t *object, const char *field, int player)
{
    return json_object_get(json_object_get(object, field), (char[]){(char)('A' + player), 0});
}

/* The behavioural strategies must be an equilibrium of the tree itself, with the same payoffs. */
static void expect_behaviour(const struct tree *tree, const json_t *equilibrium)
{
    EXPECT(result_has(equilibrium, "strategy") == (tree->forgetful_set < 0));
    if (tree->forgetful_set >= 0)
        return;
    struct error error = {0};
    double *profile = profile_new(tree);
    double payoffs[3];
    for (int player = 0; player < tree->players.count; player++)
        EXPECT(
            profile_read(tree, profile, player, part_of(equilibrium, "strategy", player), &error));
    profile_payoffs(tree, profile, payoffs);
    for (int player = 0; player < tree->players.count; player++) {
        const double payoff = json_number_value(part_of(equilibrium, "payoffs", player));
        EXPECT(fabs(payoffs[player] - payoff) < 1e-9);
        EXPECT(profile_best_payoff(tree, profile, player) < payoff + 1e-9);
    }
    free(profile);
}

static bool is_stable(const struct normal_form *form, int cell)
{
    bool stable = true;
    mpq_t own;
    mpq_t other;
    mpq_inits(own, other, NULL);
    for (int player = 0; stable && player < form->tree->players.count; player++) {
        plain_payoff(form, cell, player, own);
        for (int strategy = 0; stable && strategy < form->players[player].count; strategy++) {
            const int change = strategy - normal_form_strategy(form, cell, player);
            plain_payoff(form, cell + change * form->players[player].stride, player, other);
            stable = mpq_cmp(other, own) <= 0;
        }
    }
    mpq_clears(own, other, NULL);
    return stable;
}

static void pure_equilibria(uint64_t seed)
{
    struct random random = {seed};
    struct error error = {0};
    const int players = random_between(&random, 1, 3);
    struct tree *tree = seed % 2 ? sample_tree(&random, players)
                                 : sample_table(&random, players, 1, ".00000000000000000001");
    struct normal_form *form = memory_checked(normal_form_new(tree, &error));
    json_t *result = finish(pure_equilibria_begin(tree, &error), "count");
    int count = 0;
    for (int cell = 0; cell < form->cell_count; cell++) {
        if (!is_stable(form, cell))
            continue;
        const json_t *found = json_array_get(json_object_get(result, "equilibria"), count++);
        for (int player = 0; player < players; player++) {
            struct names names = normal_form_names(form, player);
            EXPECT(result_get_number(part_of(found, "mixtures", player),
                                     names_at(&names, normal_form_strategy(form, cell, player))) ==
                   1);
            names_free(&names);
        }
        expect_behaviour(tree, found);
    }
    EXPECT(result_get_index(result, "count") == count);
    json_decref(result);
    normal_form_free(form);
    tree_release(tree);
}

/* The grid's mix must pay what random behavioural strategies pay in the tree. */
static void expect_mix(const struct tree *tree, struct random *random)
{
    struct error error = {0};
    double *profile = profile_new(tree);
    for (int i = 0; i < tree->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[i];
        if (set->player == TREE_CHANCE || set->action_count == 1)
            continue;
        const double moved = profile[set->first_action] * random_below(random, 4) / 3;
        profile[set->first_action] -= moved;
        profile[set->first_action + 1] += moved;
    }
    json_t *strategies = profile_describe_whole(tree, profile);
    struct payoff_grid *grid = memory_checked(payoff_grid_new(tree, strategies, &error));
    EXPECT(grid->mix || tree->forgetful_set >= 0);
    const int players = tree->players.count;
    double payoffs[3];
    profile_payoffs(tree, profile, payoffs);
    for (int paid = 0; grid->mix && paid < players; paid++) {
        for (int cell = 0; cell < grid->cell_count; cell++) {
            double term = grid->payoffs[cell * players + paid];
            for (int player = 0; player < players; player++)
                term *= grid->mix[player][payoff_grid_strategy(grid, cell, player)];
            payoffs[paid] -= term;
        }
        EXPECT(fabs(payoffs[paid]) < 1e-9);
    }
    payoff_grid_free(grid);
    json_decref(strategies);
    free(profile);
}

static void payoff_grids(uint64_t seed)
{
    struct random random = {seed};
    struct error error = {0};
    const int players = random_between(&random, 1, 3);
    struct tree *tree = seed % 2 ? sample_tree(&random, players)
                                 : sample_table(&random, players, 1, ".00000000000000000001");
    struct payoff_grid *grid = memory_checked(payoff_grid_new(tree, NULL, &error));

    json_t *result = finish(pure_equilibria_begin(tree, &error), "count");
    EXPECT(!grid->mix);
    int count = 0;
    for (int cell = 0; cell < grid->cell_count; cell++) {
        if (!payoff_grid_is_equilibrium(grid, cell))
            continue;
        const json_t *found = json_array_get(json_object_get(result, "equilibria"), count++);

        for (int player = 0; player < players; player++) {
            const char *name =
                names_at(&grid->strategies[player], payoff_grid_strategy(grid, cell, player));
            EXPECT(result_get_number(part_of(found, "mixtures", player), name) == 1);
            EXPECT(grid->is_best[cell * players + player]);
            EXPECT(fabs(grid->payoffs[cell * players + player] -
                        json_number_value(part_of(found, "payoffs", player))) < 1e-12);
        }
    }
    EXPECT(result_get_index(result, "count") == count);
    expect_mix(tree, &random);
    json_decref(result);
    payoff_grid_free(grid);
    tree_release(tree);
}

/* Linear equations in a player's probabilities and the other's payoff, and then their sums. */
struct system {
    int size;
    mpq_t rows[MOST_LABELS + 1][MOST_STRATEGIES + 2];
};

/* A label's row is 0 where the strategy is unplayed or a best response, and never below that. The
 * first player's labels come first. */
static void set_row(const struct normal_form *form, int player, int label, mpq_t *row)
{
    const struct reduced_strategies *own = &form->players[player];
    const int owner = label >= form->players[0].count;
    const int strategy = label - owner * form->players[0].count;
    for (int i = 0; i < own->count; i++) {
        mpq_set_si(row[i], -(i == strategy), 1);
        if (owner != player)
            plain_payoff(form, i * own->stride + strategy * form->players[owner].stride, owner,
                         row[i]);
        mpq_neg(row[i], row[i]);
    }
    mpq_set_ui(row[own->count], owner != player, 1);
    mpq_set_ui(row[own->count + 1], 0, 1);
}

/* Gaussian elimination on the first rows, which also leaves each later row's value, negated, in
 * its last column. */
static bool solve(struct system *self, int rows)
{
    mpq_t product;
    mpq_init(product);
    int k = 0;
    for (; k < self->size; k++) {
        for (int row = k + 1; row < self->size && !mpq_sgn(self->rows[k][k]); row++)
            for (int i = 0; i <= self->size; i++)
                mpq_swap(self->rows[k][i], self->rows[row][i]);
        if (!mpq_sgn(self->rows[k][k]))
            break;
        for (int i = self->size; i >= k; i--)
            mpq_div(self->rows[k][i], self->rows[k][i], self->rows[k][k]);
        for (int row = 0; row < rows; row++) {
            for (int i = self->size; row != k && i >= k; i--) {
                mpq_mul(product, self->rows[row][k], self->rows[k][i]);
                mpq_sub(self->rows[row][i], self->rows[row][i], product);
            }
        }
    }
    mpq_clear(product);
    return k == self->size;
}

/* The labels of the vertex at which the chosen ones hold, or 0 if there is none. */
static int try_labels(const struct normal_form *form, int player, int chosen, struct system *system)
{
    const int labels = form->players[0].count + form->players[1].count;
    int label_of[MOST_LABELS + 1] = {0};
    for (int i = 0; i <= system->size; i++)
        mpq_set_ui(system->rows[0][i], i != system->size - 1, 1);
    for (int label = 0, front = 1, back = system->size; label < labels; label++) {
        const int row = chosen >> label & 1 ? front++ : back++;
        label_of[row] = label;
        set_row(form, player, label, system->rows[row]);
    }
    if (!solve(system, labels + 1))
        return 0;
    for (int row = system->size; row <= labels; row++) {
        if (mpq_sgn(system->rows[row][system->size]) > 0)
            return 0;
        chosen |= !mpq_sgn(system->rows[row][system->size]) << label_of[row];
    }
    return chosen;
}

static json_t *fraction_text(const mpq_t fraction)
{
    char *text = mpq_get_str(NULL, 10, fraction);
    json_t *value = json_string(text);
    free(text);
    return value;
}

/* Puts each vertex at its labels, as its mixture and the other's payoff. */
static void plain_vertices(const struct normal_form *form, int player, json_t **vertices)
{
    const int count = form->players[player].count;
    struct names names = normal_form_names(form, player);
    struct system system = {.size = count + 1};
    for (int row = 0; row <= MOST_LABELS; row++)
        for (int i = 0; i <= system.size; i++)
            mpq_init(system.rows[row][i]);
    for (int chosen = 0; chosen < 1 << (form->players[0].count + form->players[1].count);
         chosen++) {
        const int labels =
            __builtin_popcount(chosen) == count ? try_labels(form, player, chosen, &system) : 0;
        if (!labels || vertices[labels])
            continue;
        json_t *mixture = json_object();
        for (int i = 0; i < count; i++)
            if (mpq_sgn(system.rows[i][system.size]))
                result_put(mixture, names_at(&names, i),
                           fraction_text(system.rows[i][system.size]));
        vertices[labels] =
            json_pack("[oo]", mixture, fraction_text(system.rows[count][system.size]));
    }
    for (int row = 0; row <= MOST_LABELS; row++)
        for (int i = 0; i <= system.size; i++)
            mpq_clear(system.rows[row][i]);
    names_free(&names);
}

static bool is_listed(const json_t *equilibria, json_t *first, json_t *second)
{
    json_t *exact = json_pack("{s{sOsO}s{sOsO}}", "mixtures", "A", json_array_get(first, 0), "B",
                              json_array_get(second, 0), "payoffs", "A", json_array_get(second, 1),
                              "B", json_array_get(first, 1));
    bool listed = false;
    for (size_t i = 0; i < json_array_size(equilibria); i++)
        listed |= json_equal(json_object_get(json_array_get(equilibria, i), "exact"), exact);
    json_decref(exact);
    return listed;
}

static void expect_extreme(const struct normal_form *form, const json_t *result)
{
    const json_t *equilibria = json_object_get(result, "equilibria");
    const int all = (1 << (form->players[0].count + form->players[1].count)) - 1;
    json_t *vertices[2][1 << MOST_LABELS] = {0};
    plain_vertices(form, 0, vertices[0]);
    plain_vertices(form, 1, vertices[1]);
    int count = 0;
    for (int first = 0; first <= all; first++)
        for (int second = 0; vertices[0][first] && second <= all; second++)
            if (vertices[1][second] && (first | second) == all)
                count += EXPECT(is_listed(equilibria, vertices[0][first], vertices[1][second]));
    EXPECT(result_get_index(result, "count") == count && (int)json_array_size(equilibria) == count);
    degenerate_tables += count % 2 == 0;
    for (int labels = 0; labels <= all; labels++) {
        json_decref(vertices[0][labels]);
        json_decref(vertices[1][labels]);
    }
}

/* The suffixes make fractions, differences that no double has, and numbers near a word's size. */
static void extreme_equilibria(uint64_t seed)
{
    static const char *const suffixes[] = {
        "", "", "/3", ".00000000000000000001", "000000007", "000000000000000001"};
    struct random random = {seed};
    struct error error = {0};
    const char *suffix = suffixes[random_below(&random, COUNT_OF(suffixes))];
    struct tree *tree = seed % 3 ? sample_table(&random, 2, seed % 3 == 1 ? 1 : 9, suffix)
                                 : sample_tree(&random, 2);
    struct normal_form *form = memory_checked(normal_form_new(tree, &error));
    if (form->players[0].count <= MOST_STRATEGIES && form->players[1].count <= MOST_STRATEGIES) {
        json_t *result = finish(extreme_equilibria_begin(tree, &error), "count");
        const json_t *equilibria = json_object_get(result, "equilibria");
        expect_extreme(form, result);
        for (size_t i = 0; *suffix != '0' && i < json_array_size(equilibria); i++)
            expect_behaviour(tree, json_array_get(equilibria, i));
        json_decref(result);
    }
    normal_form_free(form);
    tree_release(tree);
}

/* The columns are tangents of a parabola, so each is the best response to some mixture of two rows,
 * and the better row alternates. Each pair of neighbours gives an equilibrium. The first column
 * gives one too, and the last does if their number is even. */
static void long_path(uint64_t seed)
{
    const int columns = 999 + (int)seed;
    struct error error = {0};
    struct text_builder builder;
    FILE *out = begin_game(&builder, "NFG 1", 2);
    fprintf(out, "{ 2 %d }", columns);
    for (int j = 0; j < columns; j++)
        fprintf(out, " %d %d %d %d", 1 - j % 2, -j * j, j % 2, 2 * j * columns - j * j);
    struct tree *tree = read_built(&builder);
    json_t *result = finish(extreme_equilibria_begin(tree, &error), "count");
    EXPECT(result_get_index(result, "count") == columns + (columns % 2 == 0));
    json_decref(result);
    tree_release(tree);
}

/* The last column is always the best, so the polytope of the rows is a simplex, though it has more
 * dimensions. The other has thousands of vertices. */
static void smaller_polytope(uint64_t seed)
{
    enum { ROWS = 13, COLUMNS = 12 };
    struct random random = {seed};
    struct error error = {0};
    struct text_builder builder;
    FILE *out = begin_game(&builder, "NFG 1", 2);
    fprintf(out, "{ %d %d }", ROWS, COLUMNS);
    for (int cell = 0; cell < ROWS * COLUMNS; cell++)
        fprintf(out, " %d %d", ROWS * random_below(&random, 100) + cell % ROWS, cell / ROWS);
    struct tree *tree = read_built(&builder);
    json_t *result = finish(extreme_equilibria_begin(tree, &error), "count");
    EXPECT(result_get_index(result, "count") == 1 && result_get_index(result, "vertices") == ROWS);
    json_decref(result);
    tree_release(tree);
}

/* A table whose strategies are being removed. */
struct removal {
    struct normal_form *form;
    bool weak;
    int round;
    long gone[3][MOST_STRATEGIES]; /* in which round, or 0 */
};

static bool is_left(const struct removal *self, int cell)
{
    for (int player = 0; player < self->form->tree->players.count; player++) {
        const long gone = self->gone[player][normal_form_strategy(self->form, cell, player)];
        if (gone && gone < self->round)
            return false;
    }
    return true;
}

/* What a player gains by another strategy than that of a cell, or NAN if that is gone. */
static double gain_of(const struct removal *self, int cell, int player, int rival)
{
    const int other = cell + (rival - normal_form_strategy(self->form, cell, player)) *
                                 self->form->players[player].stride;
    double before[3];
    double after[3];
    normal_form_payoffs(self->form, cell, before);
    normal_form_payoffs(self->form, other, after);
    return is_left(self, other) ? after[player] - before[player] : NAN;
}

/* The dual question: whether it is a best response to a belief, which for weak dominance must allow
 * every profile. */
static bool is_rational(const struct removal *self, int player, int strategy)
{
    struct lp *lp = lp_new(false);
    for (int rival = 0; rival < self->form->players[player].count; rival++)
        lp_add_row(lp, -INFINITY, 0);
    const int whole = lp_add_row(lp, 1, INFINITY);
    for (int cell = 0; cell < self->form->cell_count; cell++) {
        if (normal_form_strategy(self->form, cell, player) != strategy || !is_left(self, cell))
            continue;
        const int column = lp_add_column(lp, 0, self->weak, INFINITY);
        lp_put(lp, whole, column, 1);
        for (int rival = 0; rival < whole; rival++)
            if (!isnan(gain_of(self, cell, player, rival)))
                lp_put(lp, rival, column, gain_of(self, cell, player, rival));
    }
    const enum lp_outcome outcome = lp_solve(lp, LP_PRIMAL);
    EXPECT(outcome == LP_OPTIMAL || outcome == LP_INFEASIBLE);
    lp_free(lp);
    return outcome == LP_OPTIMAL;
}

static void expect_removal(struct removal *self, const json_t *removal)
{
    const int player = *result_get_text(removal, "player") - 'A';
    const int strategy = *result_get_text(removal, "strategy") - '1';
    json_t *by = json_object_get(removal, "by");
    self->round = (int)result_get_index(removal, "round");
    EXPECT(self->gone[player][strategy] == self->round);
    mixed_removals += json_object_size(by) > 1;
    double most = 0;
    for (int cell = 0; cell < self->form->cell_count; cell++) {
        if (normal_form_strategy(self->form, cell, player) != strategy || !is_left(self, cell))
            continue;
        const char *name = NULL;
        const json_t *share = NULL;
        double gain = 0;
        json_object_foreach(by, name, share)
            gain += json_number_value(share) * gain_of(self, cell, player, *name - '1');
        EXPECT(gain > (self->weak ? -1e-9 : 1e-9));
        most = fmax(most, gain);
    }
    EXPECT(most > 1e-9);
}

static void dominated_strategies(uint64_t seed)
{
    struct random random = {seed};
    struct error error = {0};
    const int players = seed % 4 ? 2 : random_between(&random, 1, 3);
    struct tree *tree = sample_table(&random, players, seed % 3 ? 9 : 2, "");
    struct removal plain = {.form = memory_checked(normal_form_new(tree, &error)),
                            .weak = random_chance(&random, 0.5)};
    int count = 0;
    for (int before = -1; before < count;) {
        before = count;
        plain.round++;
        for (int player = 0; player < players; player++) {
            for (int strategy = 0; strategy < plain.form->players[player].count; strategy++) {
                if (plain.gone[player][strategy] || is_rational(&plain, player, strategy))
                    continue;
                plain.gone[player][strategy] = plain.round;
                count++;
            }
        }
    }
    json_t *result = finish(dominance_begin(tree, plain.weak, &error), "remaining");
    const json_t *removals = json_object_get(result, "removals");
    EXPECT((int)json_array_size(removals) == count);
    EXPECT(result_get_index(result, "rounds") == plain.round - 1);
    for (size_t i = 0; i < json_array_size(removals); i++)
        expect_removal(&plain, json_array_get(removals, i));
    for (int player = 0; player < players; player++)
        count += (int)result_index(part_of(result, "remaining", player)) -
                 plain.form->players[player].count;
    EXPECT(count == 0);
    json_decref(result);
    normal_form_free(plain.form);
    tree_release(tree);
}

int main(void)
{
    tap_property("reduced strategies and their payoffs are those of all strategies", forms_of_trees,
                 200);
    tap_tally("some trees forget, and some do not", forgetful_trees > 30 && forgetful_trees < 170);
    tap_property("pure equilibria are the cells that nobody would leave", pure_equilibria, 200);
    tap_property("a grid marks those cells, and its mix pays what the tree does", payoff_grids,
                 200);
    tap_property("extreme equilibria are the completely labelled pairs of vertices",
                 extreme_equilibria, 300);
    tap_tally("some games have an even number of them", degenerate_tables > 30);
    tap_property("a search that is too deep to keep its dictionaries misses nothing", long_path, 2);
    tap_property("the polytope with far fewer vertices is the one searched", smaller_polytope, 20);
    tap_property("each round removes what is no best response, by a mixture that dominates it",
                 dominated_strategies, 1000);
    tap_tally("some strategies are dominated only by mixtures", mixed_removals > 30);
    return tap_done();
}
