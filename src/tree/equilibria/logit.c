/* A Nash equilibrium as the limit of logit quantal response equilibria. The gap on their path falls
 * only as 1 / lambda, so Newton's method on the support takes over once it is small.
 *
 * The first path has no prior, and is the principal branch. Symmetries and ties can make it fork in
 * ways that cannot be followed. Almost no other prior's path forks at all, so a path that is lost
 * gives way to that of a random prior, which is followed with more caution and for longer. */
#include <math.h>

#include "entente/base/random.h"
#include "entente/tree/profile.h"
#include "logit_path.h"
#include "newton.h"
#include "newton_matrix.h"

enum { MOST_RESTARTS = 40 };

/* In units of typical payoffs: the gap from which points are polished. */
static const double NEAR_GAP = 1e-2;
/* Past this, rounding errors in the payoffs decide the shares. */
static const double MOST_LAMBDA = 1e14;

struct logit {
    struct newton newton;
    struct logit_path *path; /* NULL if the game is too large */
    struct random random;
    int restarts;
    long points_left;  /* on this path, which may be a loop that a stride has jumped to */
    double polish_gap; /* the next point with a scaled gap below this is polished */
    long next_event;
};

static bool is_too_large(const struct tree *tree)
{
    int sequences = 0;
    int unknowns = 0;
    for (int i = 0; i < tree->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[i];
        if (set->player != TREE_CHANCE && set->action_count > 1) {
            sequences += set->action_count;
            unknowns += set->action_count - 1;
        }
    }
    return sequences > CHART_MOST_SEQUENCES ||
           newton_solve_work(unknowns) +
                   2 * multilinear_derive_work(tree->leaf_count, tree->players.count) >
               CHART_MOST_WORK;
}

static void start_path(struct logit *self)
{
    const struct multilinear *form = self->newton.form;
    for (int sequence = 1; self->restarts > 0 && sequence < form->sequence_count; sequence++)
        self->path->prior[sequence] = ldexp(random_below(&self->random, 1 << 30), -29) - 1;
    self->path->caution = 1 + self->restarts / 2.0;
    self->points_left =
        (long)((300 + 30.0 * form->sequence_count + 10 * fmin(log(form->widest), 700)) *
               self->path->caution);
    self->polish_gap = NEAR_GAP;
    logit_path_start(self->path);
}

static struct finder *new_logit(const struct tree *tree, double gap, uint64_t seed)
{
    struct logit *self = memory_new(1, sizeof(*self));
    if (is_too_large(tree)) {
        self->newton.finder = (struct finder){.type = &finder_logit, .profile = profile_new(tree)};
        return &self->newton.finder;
    }
    newton_init(&self->newton, &finder_logit, tree, gap);
    self->path = logit_path_new(self->newton.form);
    self->random.state = seed;
    start_path(self);
    return &self->newton.finder;
}

static void restart(struct logit *self, struct run *run, const char *reason)
{
    if (++self->restarts > MOST_RESTARTS)
        return;
    newton_tell(&self->newton, run, "restart", self->newton.best_gap,
                json_sprintf("%s at lambda = %.3g, so another starts from a random prior", reason,
                             self->path->point.lambda));
    start_path(self);
}

static void visit_point(struct logit *self, struct run *run)
{
    struct newton *newton = &self->newton;
    const struct behaviour *point = &self->path->behaviour;
    const long number = ++newton->finder.iterations;
    self->points_left--;
    newton_offer(newton, point);
    const bool has_answer = newton->best_gap <= newton->wanted_gap;
    if (number >= self->next_event || has_answer) {
        self->next_event = number + 1 + number / 64;
        newton_tell(
            newton, run, "point", point->gap,
            json_sprintf("the gap is %.3g at lambda = %.3g", point->gap, self->path->point.lambda));
    }
    if (point->gap > 0 && (has_answer || point->scaled_gap < self->polish_gap)) {
        self->polish_gap = point->scaled_gap / 2;
        newton_begin(newton, point->shares);
    }
}

static void follow_path(struct logit *self, struct run *run)
{
    const enum logit_progress progress = logit_path_step(self->path);
    if (progress == LOGIT_AT_POINT)
        visit_point(self, run);
    else if (progress == LOGIT_LOST)
        restart(self, run, "the path is lost");
}

static enum finder_news step_logit(struct finder *finder, struct run *run)
{
    struct logit *self = (struct logit *)finder;
    if (!self->path || self->restarts > MOST_RESTARTS)
        return FINDER_GAVE_UP;
    if (self->newton.steps_left > 0)
        newton_step(&self->newton, run, "point", INFINITY);
    else if (self->points_left <= 0)
        restart(self, run, "the path has grown too long");
    else if (self->path->point.lambda > MOST_LAMBDA)
        restart(self, run, "the path has run out of digits");
    else
        follow_path(self, run);
    return newton_news(&self->newton);
}

static void free_logit(struct finder *finder)
{
    struct logit *self = (struct logit *)finder;
    logit_path_free(self->path);
    newton_clear(&self->newton);
    free(self);
}

const struct finder_type finder_logit = {
    .name = "logit", .new = new_logit, .step = step_logit, .free = free_logit};
