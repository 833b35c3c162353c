/* Newton's method for an equilibrium near a given profile. Each step guesses the support afresh,
 * and solves for the shares that make its actions equally good, to first order.
 *
 * Equilibria of trees and of tables with ties are seldom isolated, so the Jacobian is often
 * singular. The step is therefore that of Levenberg and Marquardt, which goes to a near solution
 * and leaves alone what does not matter, such as threats that are never carried out. */
#include "newton.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/tree/profile.h"
#include "newton_matrix.h"

enum { MOST_STEPS = 12, FREE_STEPS = 3 };

/* In units of typical payoffs: a gap that may be all rounding error. */
static const double ROUNDING = 1e-15;
/* A share below this is what rounding has left of zero. */
static const double LEAST_SHARE = 1e-14;

void newton_init(struct newton *self, const struct finder_type *type, const struct tree *tree,
                 double gap)
{
    self->finder = (struct finder){.type = type, .profile = profile_new(tree)};
    self->form = multilinear_new(tree);
    self->iterate = behaviour_new(self->form);
    self->chart = chart_new(self->form);
    self->support = memory_new(self->form->sequence_count, sizeof(bool));
    self->advantages = multilinear_vector(self->form);
    self->best_gap = INFINITY;
    self->wanted_gap = gap;
    for (int player = 0; player < tree->players.count; player++)
        self->wanted_gap = fmax(self->wanted_gap, ROUNDING * self->form->units[player]);
}

void newton_clear(struct newton *self)
{
    free(self->finder.profile);
    multilinear_free(self->form);
    behaviour_free(&self->iterate);
    chart_free(&self->chart);
    free(self->support);
    free(self->advantages);
    free(self->jacobian.items);
    free(self->equations.items);
}

bool newton_offer(struct newton *self, const struct behaviour *behaviour)
{
    if (!(behaviour->gap < self->best_gap))
        return false;
    self->best_gap = behaviour->gap;
    for (int sequence = 1; sequence < self->form->sequence_count; sequence++)
        self->finder.profile[self->form->action[sequence]] = behaviour->shares[sequence];
    return true;
}

void newton_begin(struct newton *self, const double *shares)
{
    memcpy(self->iterate.shares, shares, self->form->sequence_count * sizeof(double));
    multilinear_evaluate(self->form, &self->iterate);
    self->steps_left = MOST_STEPS;
    self->last_gap = INFINITY;
}

/* At an equilibrium each action has no share or no loss. This takes the smaller of the two to be
 * zero, and weighs losses more as the gap closes, since those within the support vanish with it. */
static void guess_support(struct newton *self)
{
    const struct multilinear *form = self->form;
    struct behaviour *iterate = &self->iterate;
    const double loss_per_share = pow(fmin(iterate->scaled_gap + ROUNDING, 1), 0.25);
    self->support[0] = true;
    for (int set = 0; set < form->set_count; set++) {
        TREEPLEX_SEQUENCES(sequence, form, set) {
            const double loss = iterate->losses[sequence];
            const bool stays = iterate->shares[sequence] * loss_per_share >= loss;
            self->support[sequence] = stays && self->support[form->parent[set]];
            /* A best action may have had no share, and be all that is left. */
            iterate->shares[sequence] = stays ? fmax(iterate->shares[sequence], 1e-30) : 0;
        }
        multilinear_normalise(form, set, iterate->shares);
    }
}

/* Leaves each unknown's move at the end of its row of `equations`. */
static bool find_moves(struct newton *self)
{
    const int size = self->chart.size;
    const int width = size + 1;
    double *jacobian = LIST_RESERVE(self->jacobian, size * width);
    double *equations = LIST_RESERVE(self->equations, size * width);
    chart_jacobian(&self->chart, &self->iterate, jacobian, width);
    chart_advantages(&self->chart, self->iterate.shares, self->iterate.values, self->advantages);

    /* The normal equations of least squares. */
    memset(equations, 0, (size_t)size * width * sizeof(double));
    double error = 0;
    for (int i = 0; i < size; i++) {
        double *row = jacobian + i * width;
        row[size] = -self->advantages[i];
        error += row[size] * row[size];
        for (int j = 0; j < size; j++) {
            if (row[j] == 0)
                continue;
            newton_add_row(equations + j * width, row, row[j], width);
            self->form->work += 4 + width / 3;
        }
    }

    /* Damping that falls with the squared error keeps the convergence quadratic. The other terms
     * keep rounding errors from moving what the equations leave free. */
    for (int i = 0; i < size; i++)
        equations[i * width + i] += 1e-2 * error + 1e-13 * equations[i * width + i] + 1e-24;
    return newton_solve(equations, size, 1, &self->form->work) != 0;
}

static void move(struct newton *self)
{
    const struct multilinear *form = self->form;
    const struct chart *chart = &self->chart;
    const double *moves = self->equations.items;
    const int width = chart->size + 1;
    double *shares = self->iterate.shares;
    for (int set = 0, first = 0, end = 0; set < form->set_count; set++, first = end) {
        double kept = 1;
        for (; end < chart->size && chart->unknowns[end].set == set; end++)
            kept -= moves[end * width + chart->size];
        TREEPLEX_SEQUENCES(sequence, form, set)
            shares[sequence] *= kept;
        for (int i = first; i < end; i++)
            shares[chart->unknowns[i].sequence] += moves[i * width + chart->size];
        TREEPLEX_SEQUENCES(sequence, form, set)
            shares[sequence] = shares[sequence] > LEAST_SHARE ? shares[sequence] : 0;
        multilinear_normalise(form, set, shares);
    }
}

void newton_step(struct newton *self, struct run *run, const char *kind, double most_work)
{
    assert(self->steps_left > 0);
    struct multilinear *form = self->form;
    struct behaviour *iterate = &self->iterate;
    guess_support(self);
    chart_choose(&self->chart, iterate->shares, self->support);
    const double work = 4 * newton_solve_work(self->chart.size) +
                        multilinear_derive_work(form->leaf_count, form->player_count);
    if (self->chart.size > 0) {
        multilinear_evaluate(form, iterate);
        if (self->chart.slot_count > CHART_MOST_SEQUENCES ||
            work > fmin(most_work, CHART_MOST_WORK) || !find_moves(self)) {
            self->steps_left = 0;
            return;
        }
    }
    move(self);
    multilinear_evaluate(form, iterate);
    if (newton_offer(self, iterate))
        newton_tell(self, run, kind, iterate->gap,
                    json_sprintf("the gap is %.3g after a step of Newton's method", iterate->gap));

    /* The first steps may lose ground while the support settles. It goes on past the gap that is
     * wanted, since one or two more steps give all the digits. */
    const bool is_early = MOST_STEPS - --self->steps_left <= FREE_STEPS;
    if (!(iterate->scaled_gap > ROUNDING) ||
        (!is_early && iterate->scaled_gap > self->last_gap / 2))
        self->steps_left = 0;
    self->last_gap = iterate->scaled_gap;
}

enum finder_news newton_news(struct newton *self)
{
    self->finder.work = self->form->work += 50;
    if (self->steps_left > 0 || !(self->best_gap <= self->wanted_gap))
        return FINDER_BUSY;
    self->wanted_gap = self->best_gap > 0 ? self->best_gap / 2 : -1;
    return FINDER_HAS_CANDIDATE;
}

void newton_tell(struct newton *self, struct run *run, const char *kind, double gap, json_t *text)
{
    json_t *fields = json_object();
    result_put_number(fields, "iterations", (double)self->finder.iterations);
    if (isfinite(gap))
        result_put_number(fields, "gap", gap);
    result_put(fields, "text", text);
    run_tell(run, kind, fields);
    self->form->work += 1500;
}
