/* A pseudo-Boolean constraint as a decision diagram, by the intervals of Abío, Nieuwenhuis,
 * Oliveras and Rodríguez-Carbonell (2012): each part is kept with all the needs for which it is
 * right, so none is made twice. AND and OR need none of that. */
#include "threshold.h"

#include <search.h>

#include "entente/base/ranking.h"
#include "entente/base/watchdog.h"

/* The recursion is as deep as the inputs are many. */
enum { MOST_INPUTS = 20000 };

/* The needs, from `least` to `most`, for which the inputs from some place on give one diagram. */
struct interval {
    int64_t least, most;
    dd diagram;
};

/* A guard may be left at any moment, so its memory is held here. */
struct construction {
    const struct circuit_node *gate;
    const dd *values;
    dd *slot;
    struct ranked *inputs; /* by their first variables, so that each is joined on at the top */
    int64_t *remaining;    /* the weight of the inputs from each place on */
    void **intervals;      /* a search tree for each place */
};

static struct wire input_at(const struct construction *self, int place)
{
    return self->gate->inputs.items[self->inputs[place].item];
}

/* If the input at a place holds, `then`; or else `otherwise`. */
static dd branch(const struct construction *self, int place, dd then, dd otherwise)
{
    const int literal = input_at(self, place).literal;
    const dd value = self->values[literal_variable(literal)];
    if (literal_is_negated(literal))
        return dd_choose(value, otherwise, then);
    if (then == DD_TRUE)
        return dd_or(value, otherwise);
    return otherwise == DD_FALSE ? dd_and(value, then) : dd_choose(value, then, otherwise);
}

static int overlap(const void *a, const void *b)
{
    const struct interval *first = a;
    const struct interval *second = b;
    return (first->least > second->most) - (first->most < second->least);
}

/* Where the inputs from a place on weigh at least `need`. Each answer is kept with all the needs
 * for which it is right, as Abio and others propose (2012), so no node is made twice. */
static struct interval at_least(struct construction *self, int place, int64_t need)
{
    if (need <= 0)
        return (struct interval){-2 * CIRCUIT_MAX_WEIGHT, 0, DD_TRUE};
    if (need > self->remaining[place])
        return (struct interval){self->remaining[place] + 1, 4 * CIRCUIT_MAX_WEIGHT, DD_FALSE};
    const struct interval *const *known =
        tfind(&(struct interval){need, need, DD_FALSE}, &self->intervals[place], overlap);
    if (known)
        return **known;
    const int64_t weight = input_at(self, place).weight;
    const struct interval with = at_least(self, place + 1, need - weight);
    const struct interval without = at_least(self, place + 1, need);
    const struct interval both = {
        with.least + weight > without.least ? with.least + weight : without.least,
        with.most + weight < without.most ? with.most + weight : without.most,
        branch(self, place, with.diagram, without.diagram)};
    memory_checked(tsearch(memory_copy(&both, 1, sizeof(both)), &self->intervals[place], overlap));
    return both;
}

static bool is_plain(const struct circuit_node *gate)
{
    return gate->threshold == 1 || gate->threshold == gate->total;
}

static void construct(void *context)
{
    struct construction *self = context;
    const struct circuit_node *gate = self->gate;
    if (!is_plain(gate)) {
        dd_store(self->slot, at_least(self, 0, gate->threshold).diagram);
        return;
    }
    const bool needs_all = gate->threshold == gate->total;
    const int mark = dd_mark();
    dd value = needs_all ? DD_TRUE : DD_FALSE;
    for (int place = gate->inputs.count - 1; place >= 0; place--)
        value = dd_release_but(mark, needs_all ? branch(self, place, value, DD_FALSE)
                                               : branch(self, place, DD_TRUE, value));
    dd_store(self->slot, value);
}

bool threshold_diagram(dd *slot, const struct circuit_node *gate, const dd *values, long nodes)
{
    const int count = gate->inputs.count;
    if (!is_plain(gate) && count > MOST_INPUTS) {
        watchdog_refuse("a k-of-n gate has more than 20,000 inputs");
        return false;
    }
    struct construction self = {.gate = gate,
                                .values = values,
                                .inputs = memory_new(count, sizeof(struct ranked)),
                                .remaining = memory_new(count + 1, sizeof(int64_t)),
                                .intervals = memory_new(count, sizeof(void *))};
    self.slot = slot;
    for (int i = 0; i < count; i++)
        self.inputs[i] = (struct ranked){
            dd_top_variable(values[literal_variable(gate->inputs.items[i].literal)]), i};
    ranking_sort(self.inputs, count);
    for (int place = count - 1; place >= 0; place--)
        self.remaining[place] = self.remaining[place + 1] + input_at(&self, place).weight;
    const bool finished = dd_guard_within(construct, &self, nodes);
    for (int place = 0; place < count; place++)
        tdestroy(self.intervals[place], free);
    free(self.intervals);
    free(self.remaining);
    free(self.inputs);
    return finished;
}
