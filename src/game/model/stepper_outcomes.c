/* What is known of a stepper's last move beyond its successors: their probabilities, or the hazard
 * that took them away. Lotteries are independent, so a successor's probability is a product over
 * them, of the sum over the tickets that lead to it. */
#include <assert.h>

#include "entente/game/stepper.h"

static bool leads_to(const struct ticket *ticket, int successor)
{
    assert(ticket->stride > 0);
    return successor / ticket->stride % ticket->changes == ticket->change;
}

double stepper_chance(const struct stepper *self, int successor)
{
    double product = 1;
    double sum = 0;
    for (int i = 0; i < self->tickets.count; i++) {
        const struct ticket *ticket = &self->tickets.items[i];
        sum += leads_to(ticket, successor) ? ticket->chance : 0;
        if (ticket->is_last) {
            product *= sum;
            sum = 0;
        }
    }
    return product;
}

void stepper_exact_chance(struct stepper *self, int successor, mpq_t chance)
{
    mpq_t sum;
    mpq_t term;
    mpq_inits(sum, term, NULL);
    mpq_set_ui(chance, 1, 1);
    for (int i = 0; i < self->tickets.count; i++) {
        const struct ticket *ticket = &self->tickets.items[i];
        if (leads_to(ticket, successor)) {
            mpq_set_ui(term, 1, 1);
            for (const struct fraction *factor = self->factors.items + ticket->first_factor;
                 factor->denominator; factor++) {
                mpz_mul_si(mpq_numref(term), mpq_numref(term),
                           stepper_value(self, factor->numerator));
                mpz_mul_si(mpq_denref(term), mpq_denref(term),
                           stepper_value(self, factor->denominator));
            }
            mpq_canonicalize(term);
            mpq_add(sum, sum, term);
        }
        if (ticket->is_last) {
            mpq_mul(chance, chance, sum);
            mpq_set_ui(sum, 0, 1);
        }
    }
    mpq_clears(sum, term, NULL);
}

const struct error *stepper_hazard(struct stepper *self, const int *actions)
{
    for (int i = 0; i < self->model->hazards.count; i++) {
        const struct hazard *hazard = &self->model->hazards.items[i];
        if (!stepper_value_given(self, actions, hazard->condition))
            continue;
        const int64_t shown =
            hazard->shown < 0 ? 0 : stepper_value_given(self, actions, hazard->shown);
        hazard_explain(hazard, shown, &self->fault);
        return &self->fault;
    }
    return NULL;
}
