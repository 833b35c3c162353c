/* One equilibrium of two players, by Lemke's algorithm on the sequence form from a random prior
 * (von Stengel, van den Elzen and Talman 2002).
 *
 * The players respond best to a mixture of the prior and of each other, and the path ends when the
 * prior has no weight left. The lengths of paths vary widely, so a long one is dropped for another
 * prior; the allowance grows without bound, so that some path is followed to its end. If rounding
 * spoils several paths of a small game, the next are in exact numbers. */
#include <assert.h>
#include <limits.h>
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
    REFINING_WORK = 30000000, /* that exact fractions may take, beside as much as the search took */
    PIVOTS_ALL_TOLD = 100,
    FAILURES_BEFORE_EXACT = 3,
    MOST_FAILURES = 40,
    MOST_EXACT_PATHS = 4,
    MOST_EXACT_ROWS = 1000,
};

struct lemke {
    struct finder finder;
    const struct tree *tree;
    struct random random;
    struct lemke_system *system;
    struct lemke_path *path;
    struct exact_path *exact_path; /* in place of the other, if not NULL */
    enum lemke_status status;
    bool is_refined; /* the exact form of this path's end has been sought */
    int paths, exact_paths;
    int failures;     /* paths that were lost, or whose candidates were refused */
    long pivots_left; /* of this path's allowance */
    long next_told;   /* the pivot that is the next event */
};

static struct finder *lemke_new(const struct tree *tree, double gap, uint64_t seed)
{
    (void)gap; /* a path ends at an equilibrium, and not near one */
    assert(tree->players.count == 2 && tree->forgetful_set < 0);
    struct lemke *self = memory_new(1, sizeof(*self));
    *self = (struct lemke){.finder = {.type = &finder_lemke, .profile = profile_new(tree)},
                           .tree = tree,
                           .random = {.state = seed}};
    return &self->finder;
}

static void lemke_free(struct finder *finder)
{
    struct lemke *self = (struct lemke *)finder;
    exact_path_free(self->exact_path);
    lemke_path_free(self->path);
    lemke_system_free(self->system);
    free(finder->profile);
    free(self);
}

/* A new array with a weight for the row of each sequence. */
static double *draw_prior(struct lemke *self)
{
    const struct lemke_system *system = self->system;
    double *prior = memory_new(system->sequence_count, sizeof(double));
    prior[0] = 1;
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        double *plan = prior + system->sequence_offsets[player];
        for (int set = 0; set < treeplex->set_count; set++) {
            const double above = prior[lemke_sequence_row(system, player, treeplex->parent[set])];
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
         text_format("pivot %ld: %s enters, and %s leaves; the prior weighs %.3g",
                     self->finder.iterations, entered, left, prior));
    free(entered);
    free(left);
}

static void tell_restart(struct lemke *self, struct run *run, enum lemke_status ending)
{
    static const char *const reasons[] = {[LEMKE_ON_THE_WAY] = "the last grew long",
                                          [LEMKE_ARRIVED] = "the end of the last was not accepted",
                                          [LEMKE_LOST] = "the last was lost"};
    tell(self, run, "restart", json_object(),
         text_format("path %d starts from a new prior%s, as %s", self->paths,
                     self->exact_path ? " in exact numbers" : "", reasons[ending]));
}

/* Fails if it is no use to try again. */
static bool start_path(struct lemke *self)
{
    const struct lemke_system *system = self->system;
    if (self->failures >= MOST_FAILURES || self->exact_paths >= MOST_EXACT_PATHS)
        return false;
    self->paths++;
    self->is_refined = false;
    DISCARD(exact_path_free, self->exact_path);
    if (self->failures >= FAILURES_BEFORE_EXACT && system->size <= MOST_EXACT_ROWS) {
        self->exact_path = exact_path_new(system, &self->random, &self->finder.work);
        self->exact_paths++;
        self->pivots_left = LONG_MAX;
        self->status = self->exact_path ? LEMKE_ON_THE_WAY : LEMKE_LOST;
        return true;
    }
    double *prior = draw_prior(self);
    self->status = lemke_path_start(self->path, prior, &self->random);
    free(prior);
    self->pivots_left = luby(self->paths) * (20 + 2L * system->size);
    return true;
}

/* The candidate takes on the exact form's digits, since rounding may have lost a tiny probability
 * that a huge payoff makes important. */
static mpq_t *lemke_make_exact(struct finder *finder)
{
    struct lemke *self = (struct lemke *)finder;
    const struct tree *tree = self->tree;
    if (self->status != LEMKE_ARRIVED)
        return NULL;
    mpq_t *exact = self->exact_path ? exact_path_profile(self->exact_path)
                                    : lemke_refine(self->path, 2 * finder->work + REFINING_WORK);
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

static void take_candidate(struct lemke *self)
{
    const struct tree *tree = self->tree;
    const struct lemke_system *system = self->system;
    if (self->exact_path) {
        take_exact_candidate(self);
        return;
    }
    double *weights = memory_new(system->sequence_count, sizeof(double));
    double *profile = profile_new(tree);
    lemke_path_weights(self->path, weights);
    for (int player = 0; player < 2; player++)
        profile_set_plan(tree, profile, player, weights + system->sequence_offsets[player]);
    memcpy(self->finder.profile, profile, tree->actions.count * sizeof(double));
    free(profile);
    free(weights);
}

/* Pivots up to the next event, or for one step's work. */
static void follow_path(struct lemke *self, struct run *run)
{
    const long most_work = self->finder.work + STEP_WORK;
    while (self->pivots_left > 0 && self->finder.work < most_work) {
        struct lemke_pivot pivot;
        if (self->exact_path) {
            self->status = exact_path_pivot(self->exact_path, &pivot);
        } else {
            self->status = lemke_path_pivot(self->path);
            pivot = self->path->last;
        }
        if (self->status == LEMKE_LOST)
            return;
        self->pivots_left--;
        const long pivots = ++self->finder.iterations;
        if (pivots >= self->next_told || self->status == LEMKE_ARRIVED) {
            self->next_told = pivots < PIVOTS_ALL_TOLD ? pivots + 1 : pivots + pivots / 10;
            tell_pivot(self, run, &pivot);
            return;
        }
    }
}

static enum finder_news lemke_step(struct finder *finder, struct run *run)
{
    struct lemke *self = (struct lemke *)finder;
    if (!self->system) {
        self->system = lemke_system_new(self->tree);
        finder->work += 150L * self->tree->nodes.count;
        return self->system ? FINDER_BUSY : FINDER_GAVE_UP;
    }
    if (!self->path)
        self->path = lemke_path_new(self->system, &finder->work);
    if (self->status == LEMKE_ARRIVED && !self->is_refined && take_exact_candidate(self))
        return FINDER_HAS_CANDIDATE;
    if (self->status != LEMKE_ON_THE_WAY || self->pivots_left == 0) {
        const enum lemke_status ending = self->status;
        self->failures += ending != LEMKE_ON_THE_WAY;
        if (!start_path(self))
            return FINDER_GAVE_UP;
        if (self->paths > 1)
            tell_restart(self, run, ending);
        return FINDER_BUSY;
    }
    follow_path(self, run);
    if (self->status != LEMKE_ARRIVED)
        return FINDER_BUSY;
    take_candidate(self);
    return FINDER_HAS_CANDIDATE;
}

const struct finder_type finder_lemke = {.name = "lemke",
                                         .new = lemke_new,
                                         .step = lemke_step,
                                         .make_exact = lemke_make_exact,
                                         .free = lemke_free};
