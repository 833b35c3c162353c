/* One equilibrium of two players, by Lemke's algorithm on the sequence form from a random prior
 * (von Stengel, van den Elzen and Talman 2002).
 *
 * The players respond best to a mixture of the prior and of each other, and the path ends when the
 * prior has no weight left. In some games all paths are long, and in others a few are very short.
 * So the main path is followed to its end, and once it has grown long it shares the work with
 * *probes*: paths from other priors, which are soon dropped. If rounding spoils too many paths, and
 * the game is not large, the next are in exact numbers. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/text.h"
#include "entente/tree/profile.h"
#include "finder.h"
#include "lemke_exact.h"

enum {
    STEP_WORK = 1000000,
    EVENT_WORK = 2000,
    WORK_PER_NODE = 100,
    REFINING_WORK = 30000000, /* that exact fractions may take, beside as much as the search took */
    PIVOTS_ALL_TOLD = 100,
    PATHS_ALL_TOLD = 10,
    SHORT_PATH = 20,      /* pivots, in a game of any size */
    MOST_FAILURES = 1000, /* in floating point; a path that is lost is mostly lost soon */
    MOST_SMALL_FAILURES = 3,
    MOST_EXACT_PATHS = 4,
    MOST_EXACT_ROWS = 1000,
    MOST_SMALL_ROWS = 100,
};

/* A place for one path after another. */
struct lane {
    struct lemke_path *path;
    enum lemke_status status;
    long number; /* of its path, among those of both lanes; 0 before the first */
    long work;
};

struct lemke {
    struct finder finder;
    const struct tree *tree;
    struct random random;
    struct lemke_system *system;
    struct lane main, probe;
    struct lane *lane;             /* whose turn it is */
    struct exact_path *exact_path; /* in place of the main lane's own, if not NULL */
    bool is_refined;               /* the exact form of the candidate has been sought */
    long paths, probes;
    int exact_paths;
    int failures;                     /* paths that were lost, or whose candidates were refused */
    long probe_pivots;                /* that the present probe may make */
    long pivot_to_tell, path_to_tell; /* the next that are events */
};

static struct finder *lemke_new(const struct tree *tree, double gap, uint64_t seed)
{
    (void)gap; /* a path ends at an equilibrium, and not near one */
    assert(tree->players.count == 2 && tree->forgetful_set < 0);
    struct lemke *self = memory_new(1, sizeof(*self));
    *self = (struct lemke){.finder = {.type = &finder_lemke, .profile = profile_new(tree)},
                           .tree = tree,
                           .random = {.state = seed},
                           .lane = &self->main};
    return &self->finder;
}

static void lemke_free(struct finder *finder)
{
    struct lemke *self = (struct lemke *)finder;
    exact_path_free(self->exact_path);
    lemke_path_free(self->main.path);
    lemke_path_free(self->probe.path);
    lemke_system_free(self->system);
    free(finder->profile);
    free(self);
}

/* A new array with a weight for the row of each sequence. */
static double *draw_prior(struct lemke *self, bool is_pure)
{
    const struct lemke_system *system = self->system;
    double *prior = memory_new(system->sequence_count, sizeof(double));
    prior[0] = 1;
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        double *plan = prior + system->sequence_offsets[player];
        for (int set = 0; set < treeplex->set_count; set++) {
            const double above = prior[lemke_sequence_row(system, player, treeplex->parent[set])];
            if (is_pure) {
                const int actions = treeplex_action_count(treeplex, set);
                plan[treeplex->first[set] + random_below(&self->random, actions)] = above;
                continue;
            }
            double sum = 0;
            TREEPLEX_SEQUENCES(sequence, treeplex, set) {
                plan[sequence] = random_between(&self->random, 1, 1 << 30);
                sum += plan[sequence];
            }
            TREEPLEX_SEQUENCES(sequence, treeplex, set)
                plan[sequence] *= above / sum;
        }
    }
    return prior;
}

/* The term of Luby's sequence 1, 1, 2, 1, 1, 2, 4, ... with this number, from 1. */
static long luby(long number)
{
    for (;;) {
        const long power = 1L << (63 - __builtin_clzl(number));
        if (number == 2 * power - 1)
            return power;
        number -= power - 1;
    }
}

static void tell(struct lemke *self, struct run *run, const char *kind, json_t *fields, char *text)
{
    result_put_text(fields, "text", text);
    result_put_number(fields, "iterations", (double)self->finder.iterations);
    result_put_number(fields, "path", (double)self->lane->number);
    free(text);
    run_tell(run, kind, fields);
    self->finder.work += EVENT_WORK;
}

static void tell_pivot(struct lemke *self, struct run *run, const struct lemke_pivot *pivot)
{
    char *entered = lemke_variable_name(self->system, pivot->entered);
    char *left = lemke_variable_name(self->system, pivot->left);
    const double prior = pivot->progress > 1 - 1e-12 ? 0 : fmin(1 - pivot->progress, 1);
    json_t *fields = json_object();
    result_put_text(fields, "enters", entered);
    result_put_text(fields, "leaves", left);
    result_put_number(fields, "prior", prior);
    tell(self, run, "pivot", fields,
         text_format("pivot %ld, on path %ld: %s enters, and %s leaves; the prior weighs %.3g",
                     self->finder.iterations, self->lane->number, entered, left, prior));
    free(entered);
    free(left);
}

static void tell_restart(struct lemke *self, struct run *run, const char *reason)
{
    self->path_to_tell = self->paths < PATHS_ALL_TOLD ? self->paths + 1 : 2 * self->paths;
    tell(self, run, "restart", json_object(),
         text_format("path %ld starts from a new prior%s, %s", self->paths,
                     self->exact_path ? " in exact numbers" : "", reason));
}

/* Where payoffs differ greatly in size, true weights can pass for rounding errors, and a mixed
 * prior brings the huge ones into every row. So failures lead to other tolerances, and to pure
 * priors. */
static void start_path(struct lemke *self)
{
    static const double finenesses[] = {1, 1e-15, 1e-6};
    const double fineness = finenesses[self->failures % COUNT_OF(finenesses)];
    struct lane *lane = self->lane;
    if (!lane->path)
        lane->path = lemke_path_new(self->system, &self->finder.work);
    if (lane == &self->probe)
        self->probe_pivots = luby(++self->probes) * (SHORT_PATH + self->system->size / 4);
    double *prior = draw_prior(self, self->failures % 4 != 0);
    lane->status = lemke_path_start(lane->path, prior, fineness, &self->random);
    free(prior);
}

static void start_exact_path(struct lemke *self)
{
    DISCARD(exact_path_free, self->exact_path);
    self->exact_path = exact_path_new(self->system, &self->random, &self->finder.work);
    self->exact_paths++;
    self->lane = &self->main;
    self->lane->status = self->exact_path ? LEMKE_ON_THE_WAY : LEMKE_LOST;
}

/* Gives the lane its next path. Fails if it is no use to try again. */
static bool restart(struct lemke *self, struct run *run)
{
    static const char *const reasons[] = {[LEMKE_ON_THE_WAY] = "in the hope of a shorter way",
                                          [LEMKE_ARRIVED] = "as a candidate was refused",
                                          [LEMKE_LOST] = "as rounding spoilt a path"};
    const int size = self->system->size;
    const enum lemke_status ending = self->lane->status;
    self->failures += ending != LEMKE_ON_THE_WAY;
    const bool needs_exact =
        self->failures >= (size <= MOST_SMALL_ROWS ? MOST_SMALL_FAILURES : MOST_FAILURES);
    if (needs_exact && (size > MOST_EXACT_ROWS || self->exact_paths == MOST_EXACT_PATHS))
        return false;
    if (needs_exact)
        start_exact_path(self);
    else
        start_path(self);
    self->lane->number = ++self->paths;
    self->is_refined = false;
    if (self->paths > 1 && (needs_exact || self->paths >= self->path_to_tell))
        tell_restart(self, run, reasons[ending]);
    return true;
}

/* The candidate takes on the exact form's digits, since rounding may have lost a tiny probability
 * that a huge payoff makes important. */
static mpq_t *lemke_make_exact(struct finder *finder)
{
    struct lemke *self = (struct lemke *)finder;
    const struct tree *tree = self->tree;
    if (self->lane->status != LEMKE_ARRIVED)
        return NULL;
    mpq_t *exact = self->exact_path
                       ? exact_path_profile(self->exact_path)
                       : lemke_refine(self->lane->path, 2 * finder->work + REFINING_WORK);
    for (int action = 0; exact && action < tree->actions.count; action++)
        if (tree->sets.items[tree->actions.items[action].set].player != TREE_CHANCE)
            finder->profile[action] = mpq_get_d(exact[action]);
    self->is_refined = true;
    return exact;
}

static bool take_exact_candidate(struct lemke *self)
{
    mpq_t *exact = lemke_make_exact(&self->finder);
    const bool exists = exact;
    lemke_fractions_free(exact, self->tree->actions.count);
    return exists;
}

/* Fractions cost little in a small game, so there a path that ends without them counts as lost. */
static bool take_candidate(struct lemke *self)
{
    const struct tree *tree = self->tree;
    const struct lemke_system *system = self->system;
    if (self->exact_path || system->size <= MOST_SMALL_ROWS)
        return take_exact_candidate(self);
    double *weights = memory_new(system->sequence_count, sizeof(double));
    double *profile = profile_new(tree);
    lemke_path_weights(self->lane->path, weights);
    for (int player = 0; player < 2; player++)
        profile_set_plan(tree, profile, player, weights + system->sequence_offsets[player]);
    memcpy(self->finder.profile, profile, tree->actions.count * sizeof(double));
    free(profile);
    free(weights);
    return true;
}

static bool can_go_on(const struct lemke *self)
{
    const struct lane *lane = self->lane;
    return lane->number > 0 && lane->status == LEMKE_ON_THE_WAY &&
           (lane == &self->main || lane->path->pivots < self->probe_pivots);
}

/* Pivots up to the next event, or for one step's work. */
static void follow_path(struct lemke *self, struct run *run)
{
    struct lane *lane = self->lane;
    const long most_work = self->finder.work + STEP_WORK;
    while (can_go_on(self) && self->finder.work < most_work) {
        struct lemke_pivot pivot;
        if (self->exact_path) {
            lane->status = exact_path_pivot(self->exact_path, &pivot);
        } else {
            lane->status = lemke_path_pivot(lane->path);
            pivot = lane->path->last;
        }
        if (lane->status == LEMKE_LOST)
            return;
        const long pivots = ++self->finder.iterations;
        if (pivots >= self->pivot_to_tell || lane->status == LEMKE_ARRIVED) {
            self->pivot_to_tell = pivots < PIVOTS_ALL_TOLD ? pivots + 1 : pivots + pivots / 10;
            tell_pivot(self, run, &pivot);
            return;
        }
    }
}

/* A path of a tree often makes nearly a pivot for each row, so until then probes would be wasted.
 */
static struct lane *choose_lane(struct lemke *self)
{
    if (self->lane->status != LEMKE_ON_THE_WAY)
        return self->lane;
    if (self->exact_path || self->finder.iterations < SHORT_PATH + self->system->size) {
        self->main.work = self->probe.work;
        return &self->main;
    }
    return self->probe.work < self->main.work ? &self->probe : &self->main;
}

static enum finder_news lemke_step(struct finder *finder, struct run *run)
{
    struct lemke *self = (struct lemke *)finder;
    if (!self->system) {
        self->system = lemke_system_new(self->tree);
        finder->work += (long)WORK_PER_NODE * self->tree->nodes.count;
        return self->system ? FINDER_BUSY : FINDER_GAVE_UP;
    }
    if (self->lane->status == LEMKE_ARRIVED && !self->is_refined && take_exact_candidate(self))
        return FINDER_HAS_CANDIDATE;
    const long work_before = finder->work;
    self->lane = choose_lane(self);
    if (can_go_on(self))
        follow_path(self, run);
    else if (!restart(self, run))
        return FINDER_GAVE_UP;
    self->lane->work += finder->work - work_before;
    if (self->lane->status != LEMKE_ARRIVED)
        return FINDER_BUSY;
    if (take_candidate(self))
        return FINDER_HAS_CANDIDATE;
    self->lane->status = LEMKE_LOST;
    return FINDER_BUSY;
}

const struct finder_type finder_lemke = {.name = "lemke",
                                         .new = lemke_new,
                                         .step = lemke_step,
                                         .make_exact = lemke_make_exact,
                                         .free = lemke_free};
