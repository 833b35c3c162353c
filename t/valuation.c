/* Values of stochastic games, against the enumeration of strategies in exact arithmetic. */
#include "entente/solve/valuation.h"

#include <gmp.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "entente/base/guard.h"
#include "entente/base/random.h"
#include "entente/base/watchdog.h"
#include "support/tap.h"

enum { AGENTS = 3, MOST_STATES = 8, MOST_PROFILES = 100, MOST_STEPS = 100000 };

/* Its chance is its weight as a share of those of its move. */
struct branch {
    int label, target;
    long weight;
};

struct row {
    int owner;
    LIST(struct branch) branches;
};

/* A game given as a table, whose packed states are the numbers of its rows. */
struct table {
    struct game game;
    LIST(struct row) rows;
    const struct error *fault; /* of the last row */
};

static void table_start(const struct game *game, int index, uint64_t *state)
{
    (void)game;
    *state = index;
}

static int table_mover(const struct game *game, const uint64_t *state)
{
    return ((const struct table *)game)->rows.items[*state].owner;
}

static long weight_of(const struct row *row, int label, int target)
{
    long weight = 0;
    for (int i = 0; i < row->branches.count; i++) {
        const struct branch *branch = &row->branches.items[i];
        if (branch->label == label && (target < 0 || branch->target == target))
            weight += branch->weight;
    }
    return weight;
}

static void table_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct table *table = (const struct table *)game;
    const struct row *row = &table->rows.items[*state];
    moves->fault = (int)*state == table->rows.count - 1 ? table->fault : NULL;
    for (int i = 0; i < row->branches.count; i++) {
        const struct branch *branch = &row->branches.items[i];
        *moves_add(moves, branch->label, state, 1) = branch->target;
        if (game->has_chance)
            LIST_PUSH(moves->chances,
                      (double)branch->weight / (double)weight_of(row, branch->label, -1));
    }
}

static void table_free(struct game *game)
{
    struct table *table = (struct table *)game;
    for (int i = 0; i < table->rows.count; i++)
        free(table->rows.items[i].branches.items);
    free(table->rows.items);
    free(table);
}

static struct table *table_new(int count)
{
    static const struct game_ops ops = {
        .start = table_start, .mover = table_mover, .moves = table_moves, .free = table_free};
    struct table *table = memory_new(1, sizeof(*table));
    table->game = (struct game){
        .ops = &ops, .references = 1, .state_words = 1, .start_count = 1, .has_chance = true};
    for (int i = 0; i < count; i++)
        LIST_PUSH(table->rows, (struct row){0});
    return table;
}

static void add(struct table *table, int state, int label, int target, long weight)
{
    LIST_PUSH(table->rows.items[state].branches,
              (struct branch){.label = label, .target = target, .weight = weight});
}

static struct chance_graph *graph_of(struct table *table)
{
    struct chance_graph *graph = chance_graph_new(&table->game);
    game_release(&table->game);
    while (!chance_graph_explore(graph))
        continue;
    return graph;
}

static int row_of(const struct chance_graph *graph, int state)
{
    return (int)*states_at(&graph->states, state);
}

/* The last row is the target, and the one before it a dead end. Moves with one outcome make end
 * components, and a `bias` makes cycles that are hard to leave. */
static struct table *sample_table(struct random *random, int count, long bias)
{
    struct table *table = table_new(count);
    table->game.start_count = random_chance(random, 0.2) ? 2 : 1;
    const double certain = random_chance(random, 0.5) ? 0.6 : 0.2;
    const bool has_dead_end = random_chance(random, 0.7);
    int profiles = 1;
    for (int state = 0; state < count - 2; state++) {
        int moves = random_between(random, 1, 3);
        moves = count <= MOST_STATES && profiles * moves > MOST_PROFILES ? 1 : moves;
        profiles *= count <= MOST_STATES ? moves : 1;
        table->rows.items[state].owner = random_below(random, AGENTS);
        for (int label = 0; label < moves; label++) {
            const long weight = random_between(random, 1, 3) * bias;
            add(table, state, label, random_below(random, count - 2), weight);
            for (int i = random_chance(random, certain) ? 3 : random_below(random, 3); i < 3; i++) {
                const int target = random_chance(random, 0.5) ? count - 1 - random_below(random, 2)
                                                              : random_below(random, count);
                add(table, state, label, target == count - 2 && !has_dead_end ? count - 1 : target,
                    random_below(random, 4));
            }
        }
    }
    return table;
}

/* A question, and all that it borrows. */
struct trial {
    struct chance_graph *graph;
    struct set *maximizers, *safe, *target;
    double *rewards;
    struct valuation_question question;
};

enum kind { KIND_UNTIL, KIND_REWARD, KIND_STEPS };

/* The target is the last row. */
static struct trial trial_of(struct table *table)
{
    const int last = table->rows.count - 1;
    struct trial trial = {.graph = graph_of(table), .maximizers = set_new(AGENTS)};
    trial.safe = set_new_full(trial.graph->states.count);
    trial.target = set_new(trial.graph->states.count);
    trial.rewards = memory_new(trial.graph->labels.count, sizeof(double));
    for (int state = 0; state < trial.graph->states.count; state++)
        if (row_of(trial.graph, state) == last)
            set_add(trial.target, state);
    trial.question = (struct valuation_question){.maximizers = trial.maximizers,
                                                 .target = trial.target,
                                                 .steps = -1,
                                                 .precision = 1e-6,
                                                 .threshold = NAN};
    return trial;
}

static struct trial sample_trial(struct random *random, enum kind kind, int count, long bias)
{
    struct trial trial = trial_of(sample_table(random, count, bias));
    for (int agent = 0; agent < AGENTS; agent++)
        if (random_chance(random, kind == KIND_REWARD ? 0.3 : 0.6))
            set_add(trial.maximizers, agent);
    for (int choice = 0; choice < trial.graph->labels.count; choice++)
        trial.rewards[choice] = random_chance(random, 0.5) ? 0 : random_between(random, 1, 9) / 2.0;
    if (kind != KIND_REWARD && random_chance(random, 0.3)) {
        set_remove(trial.safe, random_below(random, trial.safe->size));
        trial.question.safe = trial.safe;
    }
    trial.question.start_maximizes = random_chance(random, 0.5);
    trial.question.rewards = kind == KIND_REWARD ? trial.rewards : NULL;
    trial.question.steps = kind == KIND_STEPS ? random_below(random, 9) : -1;
    return trial;
}

static void trial_free(struct trial *trial)
{
    chance_graph_free(trial->graph);
    free(trial->maximizers);
    free(trial->safe);
    free(trial->target);
    free(trial->rewards);
}

static bool maximizes(const struct trial *trial, int state)
{
    const int owner = trial->graph->owners.items[state];
    return owner >= 0 && set_has(trial->maximizers, owner);
}

/* Exact values, of which a negative one stands for infinity. */
struct values {
    mpq_t of[MOST_STATES];
};

static struct values *values_new(void)
{
    struct values *values = memory_new(1, sizeof(*values));
    for (int i = 0; i < MOST_STATES; i++)
        mpq_init(values->of[i]);
    return values;
}

static void values_free(struct values *values)
{
    for (int i = 0; i < MOST_STATES; i++)
        mpq_clear(values->of[i]);
    free(values);
}

static int compare(const mpq_t a, const mpq_t b)
{
    if (mpq_sgn(a) < 0 || mpq_sgn(b) < 0)
        return (mpq_sgn(a) < 0) - (mpq_sgn(b) < 0);
    return mpq_cmp(a, b);
}

static int compare_to_double(const mpq_t value, double number)
{
    mpq_t other;
    mpq_init(other);
    mpq_set_d(other, isinf(number) ? -1 : number);
    const int order = compare(value, other);
    mpq_clear(other);
    return order;
}

static double as_double(const mpq_t value)
{
    return mpq_sgn(value) < 0 ? INFINITY : mpq_get_d(value);
}

static void keep_best(mpq_t best, const mpq_t value, bool is_first, bool is_most)
{
    if (is_first || (is_most ? compare(value, best) > 0 : compare(value, best) < 0))
        mpq_set(best, value);
}

/* From the table, and not from the graph's outcomes. */
static void chance_of(mpq_t chance, const struct chance_graph *graph, int state, int choice, int to)
{
    const struct row *row = &((const struct table *)graph->game)->rows.items[row_of(graph, state)];
    const int label = graph->labels.items[choice];
    if (label == CHANCE_STAYS)
        mpq_set_si(chance, to == state, 1);
    else
        mpq_set_si(chance, weight_of(row, label, row_of(graph, to)), weight_of(row, label, -1));
    mpq_canonicalize(chance);
}

/* Adds the states from which a play may come to one of the mask, before it has ended. */
static unsigned ancestors(const struct trial *trial, struct values **chances, unsigned mask)
{
    const int count = trial->graph->states.count;
    for (int round = 0; round < count; round++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                if (!set_has(trial->target, from) && set_has(trial->safe, from) && mask >> to & 1 &&
                    mpq_sgn(chances[from]->of[to]) != 0)
                    mask |= 1U << from;
    return mask;
}

/* Gauss-Jordan elimination of `matrix * x = right`, which leaves x in `right`. */
static void solve_equations(struct values **matrix, struct values *right, int count)
{
    mpq_t factor, product;
    mpq_inits(factor, product, NULL);
    for (int pivot = 0; pivot < count; pivot++)
        for (int row = 0; row < count; row++) {
            if (row == pivot || mpq_sgn(matrix[row]->of[pivot]) == 0)
                continue;
            mpq_div(factor, matrix[row]->of[pivot], matrix[pivot]->of[pivot]);
            for (int column = pivot; column < count; column++) {
                mpq_mul(product, factor, matrix[pivot]->of[column]);
                mpq_sub(matrix[row]->of[column], matrix[row]->of[column], product);
            }
            mpq_mul(product, factor, right->of[pivot]);
            mpq_sub(right->of[row], right->of[row], product);
        }
    for (int row = 0; row < count; row++)
        mpq_div(right->of[row], right->of[row], matrix[row]->of[row]);
    mpq_clears(factor, product, NULL);
}

/* The values of the Markov chain in which each state takes its choice of the profile. */
static void evaluate(const struct trial *trial, const int *profile, struct values *values)
{
    const int count = trial->graph->states.count;
    const double *rewards = trial->question.rewards;
    struct values *matrix[MOST_STATES];
    for (int from = 0; from < count; from++) {
        matrix[from] = values_new();
        for (int to = 0; to < count; to++)
            chance_of(matrix[from]->of[to], trial->graph, from, profile[from], to);
    }
    const unsigned hopeless = ~ancestors(trial, matrix, (unsigned)trial->target->words[0]);
    const unsigned failing = rewards ? ancestors(trial, matrix, hopeless) : hopeless;
    for (int from = 0; from < count; from++) {
        const bool is_target = set_has(trial->target, from);
        const bool is_fixed = is_target || failing >> from & 1;
        for (int to = 0; to < count; to++) {
            mpq_ptr entry = matrix[from]->of[to];
            mpz_mul_si(mpq_numref(entry), mpq_numref(entry), is_fixed ? 0 : -1);
            mpz_addmul_ui(mpq_numref(entry), mpq_denref(entry), from == to);
            mpq_canonicalize(entry);
        }
        mpq_set_d(values->of[from], !rewards ? is_target : is_fixed ? 0 : rewards[profile[from]]);
    }
    solve_equations(matrix, values, count);
    for (int state = 0; state < count; state++) {
        if (rewards && failing >> state & 1)
            mpq_set_si(values->of[state], -1, 1);
        values_free(matrix[state]);
    }
}

/* Steps through the strategies of one side, and returns false when it is back at the first. */
static bool next_strategy(const struct trial *trial, int *profile, bool of_maximizers)
{
    const int *first = trial->graph->first_choice.items;
    for (int state = 0; state < trial->graph->states.count; state++) {
        if (maximizes(trial, state) != of_maximizers)
            continue;
        if (++profile[state] < first[state + 1])
            return true;
        profile[state] = first[state];
    }
    return false;
}

/* The best that one side can do against the other's part of the profile. */
static struct values *best_reply(const struct trial *trial, int *profile, bool of_maximizers)
{
    const int count = trial->graph->states.count;
    struct values *best = values_new();
    struct values *values = values_new();
    for (int state = 0; state < count; state++)
        if (maximizes(trial, state) == of_maximizers)
            profile[state] = trial->graph->first_choice.items[state];
    bool is_first = true;
    do {
        evaluate(trial, profile, values);
        for (int state = 0; state < count; state++)
            keep_best(best->of[state], values->of[state], is_first, of_maximizers);
        is_first = false;
    } while (next_strategy(trial, profile, of_maximizers));
    values_free(values);
    return best;
}

/* Backward induction. With a valuation, one side keeps to its strategy. */
static struct values *within(const struct trial *trial, long steps, const struct valuation *player,
                             bool of_maximizers)
{
    const struct chance_graph *graph = trial->graph;
    struct values *values = values_new();
    struct values *later = steps > 0 ? within(trial, steps - 1, player, of_maximizers) : NULL;
    mpq_t sum, term;
    mpq_inits(sum, term, NULL);
    for (int state = 0; state < graph->states.count; state++) {
        mpq_set_si(values->of[state], set_has(trial->target, state), 1);
        if (!later || set_has(trial->target, state) || !set_has(trial->safe, state))
            continue;
        const bool is_bound = player && maximizes(trial, state) == of_maximizers;
        const int first =
            is_bound ? valuation_choice(player, state, steps) : graph->first_choice.items[state];
        const int end = is_bound ? first + 1 : graph->first_choice.items[state + 1];
        for (int choice = first; choice < end; choice++) {
            mpq_set_si(sum, 0, 1);
            for (int to = 0; to < graph->states.count; to++) {
                chance_of(term, graph, state, choice, to);
                mpq_mul(term, term, later->of[to]);
                mpq_add(sum, sum, term);
            }
            keep_best(values->of[state], sum, choice == first, maximizes(trial, state));
        }
    }
    mpq_clears(sum, term, NULL);
    if (later)
        values_free(later);
    return values;
}

static struct values *true_values(const struct trial *trial)
{
    if (trial->question.steps >= 0)
        return within(trial, trial->question.steps, NULL, false);
    int profile[MOST_STATES] = {0};
    for (int state = 0; state < trial->graph->states.count; state++)
        profile[state] = trial->graph->first_choice.items[state];
    struct values *best = values_new();
    do {
        struct values *values = best_reply(trial, profile, false);
        for (int state = 0; state < trial->graph->states.count; state++)
            keep_best(best->of[state], values->of[state], false, true);
        values_free(values);
    } while (next_strategy(trial, profile, true));
    return best;
}

static mpq_srcptr at_start(const struct trial *trial, const struct values *values)
{
    const int_list *starts = &trial->graph->starts;
    mpq_srcptr first = values->of[starts->items[0]];
    mpq_srcptr last = values->of[starts->items[starts->count - 1]];
    return (compare(first, last) > 0) == trial->question.start_maximizes ? first : last;
}

static bool is_between(const mpq_t value, double lower, double upper)
{
    return compare_to_double(value, lower) >= 0 && compare_to_double(value, upper) <= 0;
}

/* Runs a valuation to its end, and checks its bounds at each step if the truth is given. */
static struct valuation *solve(const struct trial *trial, const struct values *truth)
{
    struct valuation *valuation = valuation_new(trial->graph, &trial->question);
    bool is_over = false;
    for (int step = 0; !is_over && EXPECT(step < MOST_STEPS); step++) {
        is_over = valuation_step(valuation);
        if (!truth)
            continue;
        EXPECT(is_between(at_start(trial, truth), valuation->lower, valuation->upper));
        for (int state = 0; state < trial->graph->states.count; state++)
            EXPECT(is_between(truth->of[state], valuation->state_lower[state],
                              valuation->state_upper[state]));
    }
    EXPECT(!valuation->failure);
    return valuation;
}

static bool is_close(double lower, double upper, double precision)
{
    return lower == upper || (lower < upper && upper - lower <= precision * fmax(1, lower));
}

static void check_strategy(const struct trial *trial, const struct valuation *valuation,
                           bool of_maximizers)
{
    const struct chance_graph *graph = trial->graph;
    const long steps = trial->question.steps;
    int profile[MOST_STATES] = {0};
    for (int state = 0; state < graph->states.count; state++) {
        profile[state] = valuation_choice(valuation, state, steps);
        if (!EXPECT(profile[state] >= graph->first_choice.items[state] &&
                    profile[state] < graph->first_choice.items[state + 1]))
            return;
    }
    struct values *values = steps >= 0 ? within(trial, steps, valuation, of_maximizers)
                                       : best_reply(trial, profile, !of_maximizers);
    for (int state = 0; state < graph->states.count; state++)
        EXPECT(of_maximizers
                   ? compare_to_double(values->of[state], valuation->state_lower[state]) >= 0
                   : compare_to_double(values->of[state], valuation->state_upper[state]) <= 0);
    values_free(values);
}

static bool is_extreme(const struct trial *trial, const mpq_t value)
{
    return mpq_sgn(value) <= 0 || (!trial->question.rewards && compare_to_double(value, 1) == 0);
}

static int proper_values[3], ties;

static void check_values(uint64_t seed, enum kind kind, long bias)
{
    struct random random = {seed};
    struct trial trial = sample_trial(&random, kind, random_between(&random, 4, MOST_STATES), bias);
    struct values *truth = true_values(&trial);
    trial.question.keeps_strategies = true;
    trial.question.precision = seed % 3 == 0 ? 1e-2 : seed % 3 == 1 ? 1e-6 : 1e-10;
    struct valuation *valuation = solve(&trial, truth);
    EXPECT(valuation->is_exact == is_extreme(&trial, at_start(&trial, truth)));
    EXPECT(!valuation->is_exact || valuation->lower == valuation->upper);
    EXPECT(valuation->settled == trial.graph->states.count);
    for (int state = 0; state < trial.graph->states.count; state++) {
        const double lower = valuation->state_lower[state];
        const double upper = valuation->state_upper[state];
        const double value = valuation_value(valuation, state, trial.question.steps);
        EXPECT(is_close(lower, upper, trial.question.precision));
        EXPECT(lower <= value && value <= upper);
    }
    check_strategy(&trial, valuation, true);
    check_strategy(&trial, valuation, false);
    proper_values[kind] += !valuation->is_exact;
    valuation_free(valuation);
    values_free(truth);
    trial_free(&trial);
}

static void test_until(uint64_t seed)
{
    check_values(seed, KIND_UNTIL, 1);
}

static void test_rewards(uint64_t seed)
{
    check_values(seed, KIND_REWARD, 1);
}

static void test_steps(uint64_t seed)
{
    check_values(seed, KIND_STEPS, 1);
}

static void test_slow_mixing(uint64_t seed)
{
    static const long biases[] = {1000, 100000, 10000000, 1000000000000};
    check_values(seed, seed % 2 ? KIND_UNTIL : KIND_REWARD, biases[seed / 2 % COUNT_OF(biases)]);
}

static void check_side(struct trial *trial, const struct values *truth, double threshold,
                       enum side_of_threshold side)
{
    trial->question.threshold = threshold;
    struct valuation *valuation = solve(trial, truth);
    EXPECT(valuation->side == side);
    if (trial->question.keeps_strategies) {
        check_strategy(trial, valuation, true);
        check_strategy(trial, valuation, false);
    }
    valuation_free(valuation);
}

static void check_thresholds(struct trial *trial, const struct values *truth)
{
    mpq_srcptr value = at_start(trial, truth);
    const double most = trial->question.rewards ? INFINITY : 1;
    check_side(trial, truth, 0, mpq_sgn(value) == 0 ? SIDE_ON : SIDE_ABOVE);
    check_side(trial, truth, most, compare_to_double(value, most) == 0 ? SIDE_ON : SIDE_BELOW);
    if (is_extreme(trial, value)) {
        check_side(trial, truth, 0.5, mpq_sgn(value) == 0 ? SIDE_BELOW : SIDE_ABOVE);
        return;
    }
    static const double distances[] = {0.3, 1e-5, 1e-13};
    for (int i = 0; i < COUNT_OF(distances); i++) {
        check_side(trial, truth, as_double(value) * (1 - distances[i]), SIDE_ABOVE);
        check_side(trial, truth, as_double(value) * (1 + distances[i]), SIDE_BELOW);
    }
    if (mpz_cmp_ui(mpq_denref(value), 100000) > 0)
        return;
    check_side(trial, truth, mpz_get_d(mpq_numref(value)) / mpz_get_d(mpq_denref(value)), SIDE_ON);
    ties++;
}

static void test_thresholds(uint64_t seed)
{
    struct random random = {seed};
    struct trial trial =
        sample_trial(&random, seed % 3, random_between(&random, 4, MOST_STATES), 1);
    struct values *truth = true_values(&trial);
    trial.question.keeps_strategies = seed % 4 == 0;
    check_thresholds(&trial, truth);
    values_free(truth);
    trial_free(&trial);
}

static void test_warm_starts(uint64_t seed)
{
    struct random random = {seed};
    struct trial trial =
        sample_trial(&random, seed % 3, random_between(&random, 4, MOST_STATES), 1);
    struct values *truth = true_values(&trial);
    struct set *fewer = set_copy(trial.maximizers);
    struct set *more = set_copy(trial.maximizers);
    set_remove(fewer, random_below(&random, AGENTS));
    set_add(more, random_below(&random, AGENTS));

    trial.question.threshold = seed % 2 ? 0.5 : NAN;
    trial.question.maximizers = fewer;
    struct valuation *below = solve(&trial, NULL);
    trial.question.maximizers = more;
    struct valuation *above = solve(&trial, NULL);
    trial.question.maximizers = trial.maximizers;
    trial.question.known_lower = below->state_lower;
    trial.question.known_upper = above->state_upper;

    trial.question.threshold = NAN;
    struct valuation *valuation = solve(&trial, truth);
    EXPECT(is_close(valuation->lower, valuation->upper, trial.question.precision));
    EXPECT(valuation->lower >= below->lower && valuation->upper <= above->upper);
    check_thresholds(&trial, truth);

    valuation_free(valuation);
    valuation_free(below);
    valuation_free(above);
    free(fewer);
    free(more);
    values_free(truth);
    trial_free(&trial);
}

/* Plain value iteration, long enough for a game that mixes fast: from below for a probability, and
 * for a reward from above. Infinite values are taken from the valuation. If it is a `player`, the
 * side that wants the target keeps to its strategy. */
static double *iterated_values(const struct trial *trial, const struct valuation *valuation,
                               bool is_player)
{
    const struct chance_graph *graph = trial->graph;
    const double *rewards = trial->question.rewards;
    double *values = memory_new(graph->states.count, sizeof(*values));
    for (int state = 0; state < graph->states.count; state++)
        values[state] = set_has(trial->target, state) ? !rewards
                        : rewards                     ? fmax(1e9, valuation->state_lower[state])
                                                      : 0;
    double change = 1;
    for (int sweep = 0; change > 1e-14 && EXPECT(sweep < MOST_STEPS); sweep++) {
        change = 0;
        for (int state = graph->states.count - 1; state >= 0; state--) {
            if (set_has(trial->target, state) || !set_has(trial->safe, state) ||
                isinf(values[state]))
                continue;
            const bool is_most = maximizes(trial, state);
            double best = NAN;
            for (int choice = graph->first_choice.items[state];
                 choice < graph->first_choice.items[state + 1]; choice++) {
                double worth = rewards ? rewards[choice] : 0;
                for (int i = graph->first_outcome.items[choice];
                     i < graph->first_outcome.items[choice + 1]; i++)
                    worth += graph->chances.items[i] * values[graph->targets.items[i]];
                if (!is_player || is_most != !rewards ||
                    choice == valuation_choice(valuation, state, -1))
                    best = is_most ? fmax(best, worth) : fmin(best, worth);
            }
            change = fmax(change, fabs(best - values[state]) / (1 + best));
            values[state] = best;
        }
    }
    return values;
}

static void test_larger_games(uint64_t seed)
{
    struct random random = {seed};
    struct trial trial = sample_trial(&random, seed % 2, random_between(&random, 20, 300), 3);
    trial.question.keeps_strategies = true;
    struct valuation *valuation = solve(&trial, NULL);
    for (int is_player = 0; is_player < 2; is_player++) {
        double *values = iterated_values(&trial, valuation, is_player);
        for (int state = 0; state < trial.graph->states.count; state++) {
            EXPECT(is_close(valuation->state_lower[state], valuation->state_upper[state], 1e-6));
            EXPECT(values[state] >= valuation->state_lower[state] * (1 - 1e-9) - 1e-9);
            EXPECT(values[state] <= valuation->state_upper[state] * (1 + 1e-9) + 1e-9);
        }
        free(values);
    }
    valuation_free(valuation);
    trial_free(&trial);
}

static void check_fraction(struct trial *trial, long numerator, long denominator)
{
    mpq_t value;
    mpq_init(value);
    mpq_set_si(value, numerator, denominator);
    mpq_canonicalize(value);
    struct valuation *valuation = solve(trial, NULL);
    EXPECT(is_between(value, valuation->lower, valuation->upper));
    EXPECT(is_close(valuation->lower, valuation->upper, trial->question.precision));
    valuation_free(valuation);
    check_side(trial, NULL, (double)numerator / (double)denominator, SIDE_ON);
    trial->question.threshold = NAN;
    mpq_clear(value);
}

/* From the middle a play enters one of two arms, and at each step along it falls back with chance
 * 1/2. So it ends after some 2^length steps, on the side that it entered last. */
static struct table *two_arms(int length, bool has_choice)
{
    struct table *table = table_new(2 * length + 1);
    for (int label = 0; label <= has_choice; label++) {
        add(table, 0, label, 1, 3 + label);
        add(table, 0, label, 2, 7 - label);
    }
    for (int state = 1; state <= 2 * length - 2; state++) {
        add(table, state, 0, state + 2, 1);
        add(table, state, 0, 0, 1);
    }
    return table;
}

static void test_two_arms(uint64_t seed)
{
    static const int lengths[] = {20, 100, 1200};
    struct trial trial = trial_of(two_arms(lengths[seed % 3], seed > 3));
    check_fraction(&trial, seed > 3 ? 6 : 7, 10);
    set_add(trial.maximizers, 0);
    check_fraction(&trial, 7, 10);
    trial_free(&trial);
}

/* A gambler may bet fairly, bet at bad odds, or wait. The rows are rotated so that the first is the
 * start, and the last the target. */
static void test_gamblers_ruin(uint64_t seed)
{
    const int goal = 300 * (int)seed;
    const int start = goal / 3;
    struct table *table = table_new(goal + 1);
    for (int money = 1; money < goal; money++) {
        const int row = (money + goal - start) % goal;
        for (int label = 0; label < 2; label++) {
            add(table, row, label, money + 1 == goal ? goal : (row + 1) % goal, 1);
            add(table, row, label, (row + goal - 1) % goal, 2 - label);
        }
        add(table, row, 2, row, 1);
    }
    struct trial trial = trial_of(table);
    set_add(trial.maximizers, 0);
    check_fraction(&trial, start, goal);
    trial_free(&trial);
}

/* Nine plays in ten win at once, and the rest begin a long walk next to the target. */
static void test_early_stop(uint64_t seed)
{
    const int length = 5000 * (int)seed;
    struct table *table = table_new(length + 1);
    add(table, 0, 0, length, 9);
    add(table, 0, 0, length - 1, 1);
    for (int state = 2; state < length; state++) {
        add(table, state, 0, state + 1, 1);
        add(table, state, 0, state - 1, 1);
    }
    struct trial trial = trial_of(table);
    trial.question.threshold = 0.91;
    struct valuation *valuation = solve(&trial, NULL);
    EXPECT(valuation->side == SIDE_ABOVE);
    EXPECT(valuation->settled < 10);
    valuation_free(valuation);
    trial_free(&trial);
}

/* One toss, whose chance of the target is given. */
static void check_toss(double chance, double threshold, long steps, enum side_of_threshold side)
{
    struct table *table = table_new(3);
    add(table, 0, 0, 2, 1);
    add(table, 0, 0, 1, 1);
    struct trial trial = trial_of(table);
    trial.graph->chances.items[0] = chance;
    trial.graph->chances.items[1] = 1 - chance;
    trial.question.steps = steps;
    check_side(&trial, NULL, threshold, side);
    trial_free(&trial);
}

static void test_rounded_chances(uint64_t seed)
{
    const long steps = seed == 1 ? -1 : 3;
    check_toss(1 - 0.7, 0.3, steps, SIDE_ON);
    check_toss(1 - 0.9999, 0.0001, steps, SIDE_ON);
    check_toss(0.0001, 1 - 0.9999, steps, SIDE_ON);
    check_toss(0.37 * 0.37 * 0.37 * 0.37, 0.01874161, steps, SIDE_ON);
    check_toss(1 / 3.0, 0.333333333333333, steps, SIDE_ABOVE);
    check_toss(2 / 3.0, 0.666666666666667, steps, SIDE_BELOW);
    check_toss(1e-30, 2e-30, steps, SIDE_BELOW);
    check_toss(1e-300, 0, steps, SIDE_ABOVE);
    check_toss(sqrt(0.5), sqrt(0.5), steps, SIDE_TOO_CLOSE);
}

static void test_unreachable_precision(uint64_t seed)
{
    struct trial trial = trial_of(two_arms(5, seed > 1));
    trial.question.precision = 1e-18;
    struct valuation *valuation = valuation_new(trial.graph, &trial.question);
    for (int step = 0; !valuation_step(valuation) && EXPECT(step < MOST_STEPS); step++)
        continue;
    EXPECT(valuation->failure != NULL);
    EXPECT(is_close(valuation->lower, valuation->upper, 1e-12));
    valuation_free(valuation);
    trial_free(&trial);
}

/* What a command would keep. */
struct attempt {
    struct chance_graph *graph;
    struct valuation_question question;
    struct valuation *valuation;
};

static void attempt_value(void *context)
{
    struct attempt *attempt = context;
    while (!chance_graph_explore(attempt->graph))
        continue;
    attempt->valuation = valuation_new(attempt->graph, &attempt->question);
    while (!valuation_step(attempt->valuation))
        continue;
}

/* Refuses later and later allocations, until the work needs no more. */
static bool survives_refusals(long steps)
{
    struct table *table = two_arms(30, true);
    table->game.references++;
    struct trial trial = trial_of(table);
    trial.question.steps = steps;
    trial.question.keeps_strategies = true;
    trial.question.threshold = steps < 0 ? 0.6 : 0.6 / (1 << 29);
    bool is_right = true;
    bool is_done = false;
    for (long allowed = 0; !is_done; allowed += 1 + allowed / 50) {
        struct attempt attempt = {.graph = chance_graph_new(&table->game),
                                  .question = trial.question};
        guard_refuse_after(allowed);
        is_done = guard_try(attempt_value, &attempt);
        guard_refuse_after(-1);
        watchdog_pardon();
        is_right &= allowed > 0 || !is_done;
        valuation_free(attempt.valuation);
        attempt_value(&attempt);
        is_right &= attempt.valuation->side == SIDE_ON &&
                    attempt.graph->targets.count == trial.graph->targets.count;
        valuation_free(attempt.valuation);
        chance_graph_free(attempt.graph);
    }
    game_release(&table->game);
    trial_free(&trial);
    return is_right;
}

/* In a child, since work that is abandoned may leak. */
static void test_refused_memory(uint64_t seed)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        guard_adopt_libraries();
        _exit(!survives_refusals(seed == 1 ? -1 : 30));
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void test_graph(uint64_t seed)
{
    struct random random = {seed};
    struct table *table = sample_table(&random, MOST_STATES, 1);
    for (int i = 0; i < 40 && seed % 2; i++)
        add(table, 0, 7, random_below(&random, MOST_STATES), random_between(&random, 1, 5));
    struct chance_graph *graph = graph_of(table);
    EXPECT(graph->complete && !graph->failure.message);
    mpq_t chance;
    mpq_init(chance);
    const int *first = graph->first_choice.items;
    for (int state = 0; state < graph->states.count; state++) {
        const int owner = table->rows.items[row_of(graph, state)].owner;
        EXPECT(first[state + 1] > first[state]);
        EXPECT(graph->owners.items[state] ==
               (first[state + 1] - first[state] > 1 ? owner : GAME_NOBODY));
        for (int choice = first[state]; choice < first[state + 1]; choice++) {
            double total = 0;
            for (int i = graph->first_outcome.items[choice];
                 i < graph->first_outcome.items[choice + 1]; i++) {
                chance_of(chance, graph, state, choice, graph->targets.items[i]);
                EXPECT(mpq_sgn(chance) > 0);
                EXPECT(fabs(mpq_get_d(chance) - graph->chances.items[i]) < 1e-15);
                total += graph->chances.items[i];
            }
            EXPECT(fabs(total - 1) < 1e-14);
        }
    }
    mpq_clear(chance);
    chance_graph_free(graph);
}

static void test_failures(uint64_t seed)
{
    char message[] = "out of range";
    const struct error fault = {.message = message};
    static const char *const messages[] = {"out of range", "concurrent", "no probabilities"};
    struct table *table = table_new(2);
    add(table, 0, 0, 0, 1);
    add(table, 0, seed == 3 ? 0 : 1, 1, 1);
    table->fault = seed == 1 ? &fault : NULL;
    table->rows.items[0].owner = seed == 2 ? GAME_EVERYONE : 0;
    table->game.has_chance = false;
    struct chance_graph *graph = graph_of(table);
    EXPECT(!graph->complete);
    EXPECT(graph->failure.message && strstr(graph->failure.message, messages[seed - 1]));
    chance_graph_free(graph);
}

int main(void)
{
    tap_property("the graph merges branches, drops impossible ones, and lets dead ends stay",
                 test_graph, 100);
    tap_property("faults, concurrent choices and outcomes without chances are failures",
                 test_failures, 3);
    tap_property("probabilities lie within their bounds, which the strategies achieve", test_until,
                 600);
    tap_property("so do rewards", test_rewards, 600);
    tap_property("so do probabilities within a bound on steps", test_steps, 400);
    tap_tally("many of each were not decided on the graph", proper_values[KIND_UNTIL] > 100 &&
                                                                proper_values[KIND_REWARD] > 100 &&
                                                                proper_values[KIND_STEPS] > 100);
    tap_property("so do the values of games that are slow to end", test_slow_mixing, 400);
    tap_property("thresholds are decided, however close", test_thresholds, 600);
    tap_property("bounds from other coalitions change no answer", test_warm_starts, 300);
    tap_tally("many thresholds were ties", ties > 200);
    tap_property("larger games agree with plain value iteration", test_larger_games, 200);
    tap_property("a chain that takes 2^N steps has its value", test_two_arms, 6);
    tap_property("so has a gambler who may wait", test_gamblers_ruin, 3);
    tap_property("a threshold is decided before the components are solved", test_early_stop, 2);
    tap_property("chances count as the fractions that they stand for", test_rounded_chances, 2);
    tap_property("a precision beyond that of doubles is a failure", test_unreachable_precision, 2);
    tap_property("a graph is still of use after memory was refused", test_refused_memory, 2);
    return tap_done();
}
