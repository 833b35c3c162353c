/* Forward chaining in linear time, as Dowling and Gallier do it for Horn clauses, with weights. The
 * queue of derived literals is also the trail for undoing. */
#include "derivation.h"

#include <assert.h>
#include <string.h>

void derivation_init(struct derivation *self, const struct circuit *circuit)
{
    const int literals = literal_of(circuit->nodes.count);
    *self = (struct derivation){.circuit = circuit,
                                .lacking = memory_new(literals, sizeof(int64_t)),
                                .times = memory_new(literals, sizeof(int))};
    memset(self->times, -1, literals * sizeof(int));

    /* Search back from the goal for the literals that matter, and note the wires on the way. */
    struct set *seen = set_new(literals);
    int_list sources = {0};
    LIST(struct wire) wires = {0};
    set_add(seen, circuit->goal);
    if (!circuit_at(circuit, circuit->goal)->is_agent)
        LIST_PUSH(self->gates, circuit->goal);
    for (int next = 0; next < self->gates.count; next++) {
        const int gate = self->gates.items[next];
        for (int i = 0; i < circuit_at(circuit, gate)->inputs.count; i++) {
            const struct wire input = circuit_input(circuit, gate, i);
            LIST_PUSH(sources, input.literal);
            LIST_PUSH(wires, (struct wire){gate, input.weight});
            if (!set_has(seen, input.literal) && !circuit_at(circuit, input.literal)->is_agent)
                LIST_PUSH(self->gates, input.literal);
            set_add(seen, input.literal);
        }
    }
    self->users = adjacency_group(literals, sources.items, NULL, sources.count);
    self->wires = wires.items;
    free(sources.items);
    free(seen);
}

void derivation_clear(struct derivation *self)
{
    adjacency_free(&self->users);
    free(self->wires);
    free(self->gates.items);
    free(self->lacking);
    free(self->times);
    free(self->trail.items);
}

static void derive(struct derivation *self, int literal)
{
    self->times[literal] = self->trail.count;
    LIST_PUSH(self->trail, literal);
}

void derivation_begin(struct derivation *self, const struct set *coalition, bool exact)
{
    const struct circuit *circuit = self->circuit;
    while (self->trail.count > 0)
        self->times[self->trail.items[--self->trail.count]] = -1;
    self->head = 0;
    for (int i = 0; i < self->gates.count; i++) {
        const int gate = self->gates.items[i];
        self->lacking[gate] = circuit_threshold(circuit, gate);
        if (self->lacking[gate] <= 0)
            derive(self, gate);
    }
    for (int agent = 0; circuit->has_negation && agent < coalition->size; agent++)
        if (!exact || !set_has(coalition, agent))
            derive(self, literal_not(literal_of(agent)));
    SET_EACH(agent, coalition)
        derive(self, literal_of(agent));
    self->work += self->gates.count + self->trail.count + 1;
}

static void pass_on(struct derivation *self)
{
    const int literal = self->trail.items[self->head++];
    for (int i = self->users.first[literal]; i < self->users.first[literal + 1]; i++) {
        const struct wire wire = self->wires[self->users.items[i]];
        self->lacking[wire.literal] -= wire.weight;
        if (self->lacking[wire.literal] <= 0 && !derivation_has(self, wire.literal))
            derive(self, wire.literal);
    }
    self->work += 2 + 3 * derivation_fan_out(self, literal);
}

void derivation_advance_layer(struct derivation *self)
{
    for (const int end = self->trail.count; self->head < end;)
        pass_on(self);
}

bool derivation_reaches_goal(struct derivation *self)
{
    while (self->head < self->trail.count && !derivation_has(self, self->circuit->goal))
        pass_on(self);
    return derivation_has(self, self->circuit->goal);
}

int_list derivation_sequence(const struct circuit *circuit)
{
    struct derivation self;
    struct set *everyone = set_new_full(circuit_agent_count(circuit));
    derivation_init(&self, circuit);
    derivation_begin(&self, everyone, true);
    while (self.head < self.trail.count)
        pass_on(&self);
    int_list gates = {0};
    for (int i = 0; i < self.trail.count; i++)
        if (!circuit_at(circuit, self.trail.items[i])->is_agent)
            LIST_PUSH(gates, literal_variable(self.trail.items[i]));
    derivation_clear(&self);
    free(everyone);
    return gates;
}

void derivation_hire(struct derivation *self, int agent)
{
    assert(!derivation_has(self, literal_of(agent)));
    derive(self, literal_of(agent));
}

bool derivation_try_hiring(struct derivation *self, int agent)
{
    assert(self->head == self->trail.count);
    const int mark = self->trail.count;
    derivation_hire(self, agent);
    if (!derivation_reaches_goal(self))
        return true;
    while (self->trail.count > mark) {
        const int literal = self->trail.items[--self->trail.count];
        self->times[literal] = -1;
        if (self->trail.count >= self->head)
            continue;
        for (int i = self->users.first[literal]; i < self->users.first[literal + 1]; i++) {
            const struct wire wire = self->wires[self->users.items[i]];
            self->lacking[wire.literal] += wire.weight;
        }
    }
    self->head = mark;
    return false;
}

/* Literals that have one value, each because enough of its inputs among them have it too. */
struct reasons {
    struct set *literals;
    int_list unexplained;
};

static void add_reason(struct reasons *reasons, int literal)
{
    if (set_has(reasons->literals, literal))
        return;
    set_add(reasons->literals, literal);
    LIST_PUSH(reasons->unexplained, literal);
}

/* Explains the goal, and the gates that this brings in, and adds the agents to a set. */
static void explain_goal(struct derivation *self, struct set *agents, bool negated,
                         void (*explain)(struct derivation *self, struct reasons *reasons,
                                         int gate))
{
    const struct circuit *circuit = self->circuit;
    struct reasons reasons = {.literals = set_new(literal_of(circuit->nodes.count))};
    add_reason(&reasons, circuit->goal);
    for (int next = 0; next < reasons.unexplained.count; next++) {
        const int literal = reasons.unexplained.items[next];
        if (!circuit_at(circuit, literal)->is_agent)
            explain(self, &reasons, literal);
        else if (literal_is_negated(literal) == negated)
            set_add(agents, literal_variable(literal));
    }
    free(reasons.unexplained.items);
    free(reasons.literals);
}

/* Takes inputs that were derived before the gate until it is met, first those that are in use. */
static void explain_truth(struct derivation *self, struct reasons *reasons, int gate)
{
    const int count = circuit_at(self->circuit, gate)->inputs.count;
    int64_t lacking = circuit_threshold(self->circuit, gate);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count && lacking > 0; i++) {
            const struct wire input = circuit_input(self->circuit, gate, i);
            if (!derivation_has(self, input.literal) ||
                self->times[input.literal] >= self->times[gate] ||
                set_has(reasons->literals, input.literal) != (pass == 0))
                continue;
            add_reason(reasons, input.literal);
            lacking -= input.weight;
        }
    }
    self->work += 2L * count;
}

void derivation_support(struct derivation *self, struct set *agents)
{
    assert(derivation_has(self, self->circuit->goal));
    set_clear(agents);
    explain_goal(self, agents, false, explain_truth);
}

void derivation_absentees(struct derivation *self, struct set *agents)
{
    assert(derivation_has(self, self->circuit->goal));
    set_clear(agents);
    explain_goal(self, agents, true, explain_truth);
}

/* Holds inputs false until the gate cannot be met. Gates go first, so that the leaves that are held
 * lie next to what is derived; and of the leaves, those that the most gates share. */
static void explain_falsity(struct derivation *self, struct reasons *unfounded, int gate)
{
    const struct circuit *circuit = self->circuit;
    const int count = circuit_at(circuit, gate)->inputs.count;
    int64_t spare = circuit_at(circuit, gate)->total - circuit_threshold(circuit, gate);
    int most_shared = 0;
    for (int i = 0; i < count; i++) {
        const struct wire input = circuit_input(circuit, gate, i);
        if (set_has(unfounded->literals, input.literal))
            spare -= input.weight;
        else if (!derivation_has(self, input.literal) &&
                 derivation_fan_out(self, input.literal) > most_shared)
            most_shared = derivation_fan_out(self, input.literal);
    }
    enum { GATES, MOST_SHARED, OTHERS, PASSES };
    for (int pass = GATES; pass < PASSES && spare >= 0; pass++) {
        for (int i = 0; i < count && spare >= 0; i++) {
            const struct wire input = circuit_input(circuit, gate, i);
            if (derivation_has(self, input.literal) || set_has(unfounded->literals, input.literal))
                continue;
            if ((pass == GATES && circuit_at(circuit, input.literal)->is_agent) ||
                (pass == MOST_SHARED && derivation_fan_out(self, input.literal) < most_shared))
                continue;
            add_reason(unfounded, input.literal);
            spare -= input.weight;
        }
    }
    self->work += 4L * count;
}

struct set *derivation_frontier(struct derivation *self)
{
    const struct circuit *circuit = self->circuit;
    assert(self->head == self->trail.count && !derivation_has(self, circuit->goal));
    struct set *core = set_new(circuit_agent_count(circuit));
    explain_goal(self, core, false, explain_falsity);
    return core;
}
