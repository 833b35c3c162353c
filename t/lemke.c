/* Lemke's algorithm against best responses, in floating point and in exact numbers, on games with
 * ties, chance, outcomes on inner nodes, idle players and payoffs of very different sizes. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "../src/tree/equilibria/finder.h"
#include "../src/tree/equilibria/lemke_exact.h"
#include "entente/formats/gambit.h"
#include "entente/tree/profile.h"
#include "support/tap.h"

enum payoffs { TIES, WHOLE, FRACTIONS, SHIFTED, TINY, MIXED, PENALTIES, PAYOFF_KINDS };

struct author {
    struct random random;
    FILE *out;
    enum payoffs payoffs;
    int widths[2];     /* each player's actions at a set */
    int idle;          /* the player who never moves, if any */
    int signals;       /* what a move can look like to a player who does not make it */
    struct names sets; /* by player and by what it has seen */
    int outcomes;
};

static void write_payoff(struct author *author)
{
    const int whole = random_between(&author->random, -999, 999);
    const int other = random_between(&author->random, 1, 9);
    if (author->payoffs == TIES)
        fprintf(author->out, " %d", whole % 2);
    else if (author->payoffs == FRACTIONS)
        fprintf(author->out, " %d/%d", whole % 10, other);
    else if (author->payoffs == SHIFTED)
        fprintf(author->out, " %d.%d", 1000000 + whole % 3, other);
    else if (author->payoffs == TINY)
        fprintf(author->out, " %de-12", whole);
    else if (author->payoffs == MIXED)
        fprintf(author->out, " %de%d", whole % 4, other % 5 * 5 - 10);
    else if (author->payoffs == PENALTIES && other == 1)
        fputs(" -1e12", author->out);
    else
        fprintf(author->out, " %d", whole);
}

static void write_outcome(struct author *author)
{
    fprintf(author->out, " %d \"\" {", ++author->outcomes);
    write_payoff(author);
    write_payoff(author);
    fputs(" }\n", author->out);
}

/* Each player's view is all that it has seen and done, so that it has perfect recall. */
static void write_node(struct author *author, int depth, char *const views[2])
{
    static const char *const lotteries[] = {"1/3 \"b\" 2/3", "0.5 \"b\" 0.5", "0 \"b\" 1",
                                            "0.001 \"b\" 0.999"};
    if (depth == 0 || random_chance(&author->random, 0.1)) {
        fputs("t \"\"", author->out);
        write_outcome(author);
        return;
    }
    const int mover = random_chance(&author->random, 0.2) ? TREE_CHANCE : depth % 2;
    const bool is_chance = mover == TREE_CHANCE || mover == author->idle;
    const int width = is_chance ? 2 : author->widths[mover];
    if (is_chance) {
        fprintf(author->out, "c \"\" %d \"\" { \"a\" %s", ++author->outcomes,
                lotteries[random_below(&author->random, COUNT_OF(lotteries))]);
    } else {
        fprintf(author->out, "p \"\" %d %d \"\" {", mover + 1,
                names_intern(&author->sets, views[mover]) + 1);
        for (int action = 0; action < width; action++)
            fprintf(author->out, " \"a%d\"", action);
    }
    fputs(" }", author->out);
    if (random_chance(&author->random, 0.2))
        write_outcome(author);
    else
        fputs(" 0\n", author->out);
    for (int action = 0; action < width; action++) {
        char *next[2];
        for (int player = 0; player < 2; player++)
            next[player] = player == mover && !is_chance
                               ? text_format("%s!%d", views[player], action)
                               : text_format("%s?%d", views[player], action % author->signals);
        write_node(author, depth - 1, next);
        free(next[0]);
        free(next[1]);
    }
}

static void write_tree(struct author *author, int depth)
{
    char *views[] = {(char[]){"A"}, (char[]){"B"}};
    fputs("EFG 2 R \"\" { \"A\" \"B\" }\n", author->out);
    write_node(author, depth, views);
}

static void write_table(struct author *author)
{
    fprintf(author->out, "NFG 1 R \"\" { \"A\" \"B\" } { %d %d }\n", author->widths[0],
            author->widths[1]);
    for (int i = 0; i < 2 * author->widths[0] * author->widths[1]; i++)
        write_payoff(author);
}

static struct tree *read_game(const char *text)
{
    struct error error = {0};
    return memory_checked(gambit_read(text, "sample", &error));
}

/* A table or a tree, by turns. */
static struct tree *sample_game(uint64_t seed, enum payoffs payoffs, int widest, int deepest)
{
    char *text = NULL;
    size_t size = 0;
    struct author author = {
        .random = {seed}, .out = memory_checked(open_memstream(&text, &size)), .payoffs = payoffs};
    const bool is_table = random_chance(&author.random, 0.4);
    for (int player = 0; player < 2; player++)
        author.widths[player] = is_table ? random_between(&author.random, 1, widest)
                                         : 1 + (random_below(&author.random, 9) + 3) / 4;
    author.idle = random_below(&author.random, 20);
    author.signals = random_between(&author.random, 1, 2);
    if (is_table)
        write_table(&author);
    else
        write_tree(&author, random_between(&author.random, 1, deepest));
    fclose(author.out);
    struct tree *tree = read_game(text);
    names_free(&author.sets);
    free(text);
    return tree;
}

/* Adds to each of a player's sequences what the plays that end with it pay, if it plays so. */
static void collect(const struct tree *tree, mpq_t *profile, int player, int number, int sequence,
                    const mpq_t reach, mpq_t *values)
{
    const struct tree_node *node = &tree->nodes.items[number];
    mpq_t term;
    mpq_init(term);
    if (node->outcome >= 0) {
        tree_exact_amount(tree, tree->payoffs.items[2 * node->outcome + player], term);
        mpq_mul(term, term, reach);
        mpq_add(values[sequence], values[sequence], term);
    }
    for (int child = number + 1; child < node->end; child = tree->nodes.items[child].end) {
        const int action = tree->nodes.items[child].branch;
        const bool is_own = tree->sets.items[node->set].player == player;
        mpq_mul(term, reach, profile[action]);
        collect(tree, profile, player, child, is_own ? tree_sequence(tree, action) : sequence,
                is_own ? reach : term, values);
    }
    mpq_clear(term);
}

/* Whether a player's strategy is one, and earns exactly as much as its best response. */
static bool is_exactly_best(const struct tree *tree, mpq_t *profile, int player)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    mpq_t *earned = lemke_fractions_new(treeplex->sequence_count);
    mpq_t *best = lemke_fractions_new(treeplex->sequence_count);
    mpq_t sum;
    mpq_init(sum);
    mpq_set_ui(sum, 1, 1);
    collect(tree, profile, player, 0, 0, sum, earned);
    collect(tree, profile, player, 0, 0, sum, best);
    bool is_best = true;
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        const int above = treeplex->parent[set];
        int choice = treeplex->first[set];
        mpq_set_ui(sum, 0, 1);
        TREEPLEX_SEQUENCES(sequence, treeplex, set) {
            mpq_ptr probability = profile[tree_action_of(tree, player, sequence)];
            is_best = is_best && mpq_sgn(probability) >= 0;
            mpq_add(sum, sum, probability);
            mpq_mul(earned[sequence], earned[sequence], probability);
            mpq_add(earned[above], earned[above], earned[sequence]);
            choice = mpq_cmp(best[sequence], best[choice]) > 0 ? sequence : choice;
        }
        is_best = is_best && mpq_cmp_ui(sum, 1, 1) == 0;
        mpq_add(best[above], best[above], best[choice]);
    }
    is_best = is_best && mpq_equal(earned[0], best[0]);
    mpq_clear(sum);
    lemke_fractions_free(earned, treeplex->sequence_count);
    lemke_fractions_free(best, treeplex->sequence_count);
    return is_best;
}

static bool is_exact_equilibrium(const struct tree *tree, mpq_t *profile)
{
    return profile && is_exactly_best(tree, profile, 0) && is_exactly_best(tree, profile, 1);
}

/* Whether nobody gains more than a tiny part of the largest payoff. */
static bool is_equilibrium(const struct tree *tree, const double *profile)
{
    double largest = 0;
    for (int i = 0; i < tree->payoffs.count; i++)
        largest = fmax(largest, fabs(tree->payoffs.items[i].value));
    double payoffs[2];
    profile_payoffs(tree, profile, payoffs);
    return profile_best_payoff(tree, profile, 0) - payoffs[0] <= 1e-10 * largest &&
           profile_best_payoff(tree, profile, 1) - payoffs[1] <= 1e-10 * largest;
}

static enum finder_news next_news(struct finder *finder, struct run *run)
{
    enum finder_news news = FINDER_BUSY;
    while (news == FINDER_BUSY)
        news = finder_lemke.step(finder, run);
    return news;
}

/* Expects that any exact form is an equilibrium, and the candidate; says whether there is one. */
static bool check_exact_form(const struct tree *tree, struct finder *finder)
{
    mpq_t *exact = finder_lemke.make_exact(finder);
    if (!exact)
        return false;
    EXPECT(is_exact_equilibrium(tree, exact));
    double *rounded = profile_new(tree);
    for (int action = 0; action < tree->actions.count; action++)
        rounded[action] = mpq_get_d(exact[action]);
    double payoffs[2][2];
    profile_payoffs(tree, finder->profile, payoffs[0]);
    profile_payoffs(tree, rounded, payoffs[1]);
    for (int player = 0; player < 2; player++)
        EXPECT(fabs(payoffs[0][player] - payoffs[1][player]) <=
               1e-9 * (1 + fabs(payoffs[1][player])));
    free(rounded);
    lemke_fractions_free(exact, tree->actions.count);
    return true;
}

static void first_candidate(uint64_t seed, int widest, int deepest)
{
    struct tree *tree = sample_game(seed, seed % MIXED, widest, deepest);
    struct run run = {0};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    EXPECT(next_news(finder, &run) == FINDER_HAS_CANDIDATE);
    EXPECT(is_equilibrium(tree, finder->profile));
    EXPECT(check_exact_form(tree, finder));
    finder_lemke.free(finder);
    tree_release(tree);
}

static void small_games(uint64_t seed)
{
    first_candidate(seed, 8, 5);
}

static void larger_games(uint64_t seed)
{
    first_candidate(seed, 60, 8);
}

static void refused_candidates(uint64_t seed)
{
    struct tree *tree = sample_game(seed, MIXED, 10, 5);
    struct run run = {0};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    bool is_exact = false;
    while (next_news(finder, &run) == FINDER_HAS_CANDIDATE)
        is_exact = check_exact_form(tree, finder);
    EXPECT(is_exact && is_equilibrium(tree, finder->profile));
    finder_lemke.free(finder);
    tree_release(tree);
}

static void exact_paths(uint64_t seed)
{
    struct tree *tree = sample_game(seed, seed % 2 ? TIES : seed / 2 % PAYOFF_KINDS, 10, 5);
    struct lemke_system *system = lemke_system_new(tree);
    long work = 0;
    struct exact_path *path = exact_path_new(system, &(struct random){seed}, &work);
    struct lemke_pivot pivot;
    enum lemke_status status = LEMKE_ON_THE_WAY;
    while (status == LEMKE_ON_THE_WAY)
        status = exact_path_pivot(path, &pivot);
    if (EXPECT(status == LEMKE_ARRIVED)) {
        mpq_t *profile = exact_path_profile(path);
        EXPECT(pivot.progress == 1 && is_exact_equilibrium(tree, profile));
        lemke_fractions_free(profile, tree->actions.count);
    }
    exact_path_free(path);
    lemke_system_free(system);
    tree_release(tree);
}

static void mixed_sizes(uint64_t seed)
{
    struct tree *tree = sample_game(seed, MIXED, 12, 4);
    struct run run = {0};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    EXPECT(next_news(finder, &run) == FINDER_HAS_CANDIDATE);
    EXPECT(is_equilibrium(tree, finder->profile) && check_exact_form(tree, finder));
    finder_lemke.free(finder);
    tree_release(tree);
}

static struct tree *square_table(uint64_t seed, enum payoffs payoffs, int width)
{
    char *text = NULL;
    size_t size = 0;
    struct author author = {.random = {seed},
                            .out = memory_checked(open_memstream(&text, &size)),
                            .payoffs = payoffs,
                            .widths = {width, width}};
    write_table(&author);
    fclose(author.out);
    struct tree *tree = read_game(text);
    free(text);
    return tree;
}

static void huge_penalties(uint64_t seed)
{
    struct tree *tree = square_table(seed, PENALTIES, 80);
    struct run run = {0};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    bool is_exact = false;
    while (!is_exact && next_news(finder, &run) == FINDER_HAS_CANDIDATE)
        is_exact = check_exact_form(tree, finder);
    EXPECT(is_exact && finder->work < 200000000);
    finder_lemke.free(finder);
    tree_release(tree);
}

static void clear_events(struct run *run)
{
    for (int i = 0; i < run->events.count; i++) {
        json_decref(run->events.items[i]->fields);
        free(run->events.items[i]);
    }
    free(run->events.items);
}

static int ends_by_lane[2];

static void long_paths(uint64_t seed)
{
    struct tree *tree = square_table(seed, WHOLE, 90);
    struct run run = {.trace_limit = 1 << 24};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    EXPECT(next_news(finder, &run) == FINDER_HAS_CANDIDATE);
    EXPECT(is_equilibrium(tree, finder->profile) && check_exact_form(tree, finder));
    for (int i = 0; i < run.events.count && i < 100; i++) {
        const json_t *event = run.events.items[i]->fields;
        EXPECT(result_get_index(event, "iterations") == i + 1);
        EXPECT(strstr(result_get_text(event, "text"), result_get_text(event, "enters")));
    }
    const json_t *last = run.events.items[run.events.count - 1]->fields;
    EXPECT(run.events.count < 200 && result_get_number(last, "prior") == 0);
    EXPECT(strcmp(result_get_text(last, "leaves"), "the weight of the prior") == 0);
    if (finder->iterations > 400)
        ends_by_lane[result_get_index(last, "path") > 1]++;
    clear_events(&run);
    finder_lemke.free(finder);
    tree_release(tree);
}

static void bounded_refinement(uint64_t seed)
{
    struct tree *tree = square_table(seed, WHOLE, 30);
    struct lemke_system *system = lemke_system_new(tree);
    long work = 0;
    struct random random = {seed};
    struct lemke_path *path = lemke_path_new(system, &work);
    double prior[61] = {1};
    for (int row = 1; row < COUNT_OF(prior); row++)
        prior[row] = 1.0 / 30;
    enum lemke_status status = lemke_path_start(path, prior, 1, &random);
    while (status == LEMKE_ON_THE_WAY)
        status = lemke_path_pivot(path);
    EXPECT(status == LEMKE_ARRIVED);
    const long before = work;
    mpq_t *profile = lemke_refine(path, LONG_MAX);
    EXPECT(is_exact_equilibrium(tree, profile));
    lemke_fractions_free(profile, tree->actions.count);
    EXPECT(!lemke_refine(path, work + (work - before) / 2));
    lemke_path_free(path);
    lemke_system_free(system);
    tree_release(tree);
}

static void too_little_memory(uint64_t seed)
{
    struct tree *tree = square_table(seed, WHOLE, 200);
    struct run run = {0};
    struct finder *finder = finder_lemke.new(tree, 0, seed);
    watchdog_arm(0, 1);
    EXPECT(finder_lemke.step(finder, &run) == FINDER_GAVE_UP);
    watchdog_arm(0, 0);
    finder_lemke.free(finder);
    tree_release(tree);
}

int main(void)
{
    tap_property("the first candidate of a small game is an equilibrium, and has an exact form",
                 small_games, 2000);
    tap_property("so is that of a larger game", larger_games, 150);
    tap_property("with payoffs of mixed sizes, refusals lead to an exact equilibrium",
                 refused_candidates, 200);
    tap_property("an exact path ends at an equilibrium, whatever the ties", exact_paths, 500);
    tap_property("a small game has fractions, whatever the sizes of its payoffs", mixed_sizes, 500);
    tap_property("huge penalties in a larger table take little work", huge_penalties, 15);
    tap_property("every pivot is an event at first, and few are later", long_paths, 40);
    tap_tally("long searches end both on the main path and on probes",
              ends_by_lane[0] > 0 && ends_by_lane[1] > 0);
    tap_property("refinement gives up at its bound", bounded_refinement, 20);
    tap_property("a game that does not fit is given up at once", too_little_memory, 1);
    return tap_done();
}
