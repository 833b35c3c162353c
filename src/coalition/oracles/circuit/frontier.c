/* Frontier-based search: the diagram of a contact network, from the top down, a level at a time.
 *
 * Deciding an agent eliminates its switches. One that is open just goes, and one that is closed
 * leaves a wire from each switch before it to each after it. A node of the diagram is then the
 * wiring among the frontier: the switches that remain and were wired to one that has gone. Equal
 * wirings share a node, and no diagram but the last is ever made. */
#include "frontier.h"

#include <assert.h>
#include <limits.h>

#include "entente/base/guard.h"
#include "entente/base/interner.h"
#include "switches.h"

/* A switch has a slot while it is in the frontier. The terminal always has the first. */
enum { SLOTS = 64, NODES_PER_STEP = 4096, FIRST_NODE = DD_TRUE + 1 };

/* The beam widens while the diagram looks dearer than the search, and not hopeless. */
enum { BEAM_GROWTH = 8, WIDEST_BEAM = 512, NODES_PER_PREFIX = 4, MOST_AGENTS = 5000 };
static const double HOPELESS_COST = 1e13;

typedef uint64_t slot_set;

struct branches {
    int low, high; /* a constant, or FIRST_NODE plus a place in the next level */
};

struct level {
    slot_set fresh[SLOTS];      /* the wires that come in with this level, from each slot */
    slot_set decided;           /* the agent's switches */
    slot_set more_in, more_out; /* those with wires that come in later */
    LIST(struct branches) nodes;
};

struct frontier_search {
    enum { LAY_OUT, DESCEND, ASCEND, DONE } phase;
    struct switches *switches;
    struct layout_of_switches layout;
    int beam;
    struct level *levels;
    int width, row_bytes; /* of a wiring */
    int at;               /* the level in hand */
    struct interner wirings, next_wirings;
    dd *diagrams, *below; /* of the nodes of this level and of the next */
    int diagram_count, below_count;
};

struct frontier_search *frontier_search_new(const struct circuit *circuit)
{
    struct switches *switches =
        circuit_agent_count(circuit) <= MOST_AGENTS ? switches_of(circuit) : NULL;
    if (!switches)
        return NULL;
    struct frontier_search *self = memory_new(1, sizeof(*self));
    *self = (struct frontier_search){.switches = switches, .beam = 1};
    return self;
}

void frontier_search_free(struct frontier_search *self)
{
    if (!self)
        return;
    for (int i = 0; self->levels && i < self->switches->agent_count; i++)
        free(self->levels[i].nodes.items);
    free(self->levels);
    free(self->layout.order);
    switches_free(self->switches);
    interner_free(&self->wirings);
    interner_free(&self->next_wirings);
    dd_free_slots(self->diagrams, self->diagram_count);
    dd_free_slots(self->below, self->below_count);
    free(self);
}

static slot_set only(int slot)
{
    return (slot_set)1 << slot;
}

/* Planning. */

/* The levels from `enters` to `leaves`, in which a switch has a slot. */
struct stay {
    int enters, leaves, slot;
};

static struct stay *new_stays(const struct frontier_search *self)
{
    const struct switches *switches = self->switches;
    int *places = memory_new(switches->agent_count, sizeof(int));
    for (int level = 0; level < switches->agent_count; level++)
        places[self->layout.order[level]] = level;
    struct stay *stays = memory_new(switches->owners.count, sizeof(*stays));
    stays[TERMINAL].leaves = INT_MAX;
    for (int i = TERMINAL + 1; i < switches->owners.count; i++)
        stays[i].enters = stays[i].leaves = places[switches->owners.items[i]];
    for (int i = 0; i < switches->from.count; i++) {
        struct stay *from = &stays[switches->from.items[i]];
        struct stay *to = &stays[switches->to.items[i]];
        from->enters = to->leaves < from->enters ? to->leaves : from->enters;
        to->enters = from->leaves < to->enters ? from->leaves : to->enters;
    }
    free(places);
    return stays;
}

static bool assign_slots(struct frontier_search *self, struct stay *stays)
{
    const int count = self->switches->owners.count;
    int *keys = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++)
        keys[i] = i == TERMINAL ? -1 : stays[i].enters;
    struct adjacency entrants = adjacency_group(self->switches->agent_count, keys, NULL, count);
    slot_set taken = only(TERMINAL);
    bool fits = true;
    self->width = 1;
    for (int level = 0; fits && level < self->switches->agent_count; level++) {
        for (int i = entrants.first[level]; i < entrants.first[level + 1]; i++) {
            fits = taken != UINT64_MAX;
            if (!fits)
                break;
            struct stay *stay = &stays[entrants.items[i]];
            stay->slot = __builtin_ctzll(~taken);
            taken |= only(stay->slot);
            self->levels[stay->leaves].decided |= only(stay->slot);
            self->width = stay->slot < self->width ? self->width : stay->slot + 1;
        }
        taken &= ~self->levels[level].decided;
    }
    self->row_bytes = (self->width + CHAR_BIT - 1) / CHAR_BIT;
    adjacency_free(&entrants);
    free(keys);
    return fits;
}

/* A wire comes in as soon as both its ends have slots. */
static bool plan_levels(struct frontier_search *self)
{
    const struct switches *switches = self->switches;
    self->levels = memory_new(switches->agent_count, sizeof(struct level));
    struct stay *stays = new_stays(self);
    const bool fits = assign_slots(self, stays);
    for (int i = 0; fits && i < switches->from.count; i++) {
        const struct stay from = stays[switches->from.items[i]];
        const struct stay to = stays[switches->to.items[i]];
        const int comes = from.enters > to.enters ? from.enters : to.enters;
        self->levels[comes].fresh[from.slot] |= only(to.slot);
        for (int level = from.enters; level < comes; level++)
            self->levels[level].more_out |= only(from.slot);
        for (int level = to.enters; level < comes; level++)
            self->levels[level].more_in |= only(to.slot);
    }
    free(stays);
    return fits;
}

/* Wirings. Each has a row for each slot, of the slots to which wires lead from it. */

static int intern_wiring(const struct frontier_search *self, struct interner *wirings,
                         const slot_set *rows)
{
    unsigned char key[SLOTS * sizeof(slot_set)];
    size_t size = 0;
    for (int byte = 0; byte < self->row_bytes; byte++)
        for (int slot = 0; slot < self->width; slot++)
            key[size++] = (unsigned char)(rows[slot] >> byte * CHAR_BIT);
    return interner_add(wirings, key, size);
}

/* Drops the wires that no path needs, so that more wirings are equal. A switch that the source
 * reaches needs no other way in, and one that reaches the sink no other way out. */
static int node_of(struct frontier_search *self, slot_set *rows)
{
    const struct level *level = &self->levels[self->at];
    if (rows[TERMINAL] & only(TERMINAL))
        return DD_TRUE;
    rows[TERMINAL] &= ~level->decided;
    const slot_set unwanted = level->decided | rows[TERMINAL];
    slot_set entered = level->more_in | rows[TERMINAL];
    slot_set left = level->more_out | only(TERMINAL);
    for (int slot = TERMINAL + 1; slot < self->width; slot++) {
        rows[slot] &= rows[slot] & only(TERMINAL) ? only(TERMINAL) : ~(unwanted | only(slot));
        if (level->decided & only(slot))
            rows[slot] = 0;
        entered |= rows[slot];
        left |= (slot_set)(rows[slot] != 0) << slot;
    }
    for (int slot = TERMINAL; slot < self->width; slot++)
        rows[slot] &= slot == TERMINAL || entered & only(slot) ? left : 0;
    if (!(entered & only(TERMINAL)) || !(rows[TERMINAL] || level->more_out & only(TERMINAL)))
        return DD_FALSE;
    return FIRST_NODE + intern_wiring(self, &self->next_wirings, rows);
}

static struct branches branch(struct frontier_search *self, int node)
{
    const struct level *level = &self->levels[self->at];
    const unsigned char *key = interner_key(&self->wirings, node);
    slot_set open[SLOTS];
    slot_set closed[SLOTS] = {0};
    assert(self->width > TERMINAL);
    for (int slot = 0; slot < self->width; slot++) {
        open[slot] = level->fresh[slot];
        for (int byte = 0; byte < self->row_bytes; byte++)
            open[slot] |= (slot_set)key[byte * self->width + slot] << byte * CHAR_BIT;
        closed[slot] = open[slot];
    }
    for (slot_set rest = level->decided; rest; rest &= rest - 1) {
        const int middle = __builtin_ctzll(rest);
        for (int slot = 0; slot < self->width; slot++)
            closed[slot] |= closed[slot] & only(middle) ? closed[middle] : 0;
    }
    const int low = node_of(self, open);
    return (struct branches){.low = low, .high = node_of(self, closed)};
}

/* Steps. */

static long lay_out(struct frontier_search *self)
{
    struct layout_of_switches layout = switches_lay_out(self->switches, self->beam);
    if (!layout.order)
        return 0;
    if (self->layout.order && self->layout.cost <= layout.cost) {
        free(layout.order);
    } else {
        free(self->layout.order);
        self->layout = layout;
    }
    self->beam *= BEAM_GROWTH;
    const long count = self->switches->agent_count;
    if (self->beam <= WIDEST_BEAM && self->layout.cost < HOPELESS_COST &&
        self->layout.cost > (double)(NODES_PER_PREFIX * count * self->beam))
        return 0;
    if (!plan_levels(self))
        return -1;
    intern_wiring(self, &self->wirings, (slot_set[SLOTS]){0});
    self->phase = DESCEND;
    return 0;
}

static long descend(struct frontier_search *self)
{
    struct level *level = &self->levels[self->at];
    LIST_RESERVE(level->nodes, self->wirings.count);
    long made = 0;
    for (; made < NODES_PER_STEP && level->nodes.count < self->wirings.count; made++) {
        const struct branches branches = branch(self, level->nodes.count);
        LIST_PUSH(level->nodes, branches);
    }
    if (level->nodes.count < self->wirings.count)
        return made;
    interner_free(&self->wirings);
    self->wirings = self->next_wirings;
    self->next_wirings = (struct interner){0};
    if (self->at + 1 < self->switches->agent_count) {
        self->at++;
    } else {
        assert(self->wirings.count == 0);
        self->phase = ASCEND;
    }
    return made;
}

static dd diagram_below(const struct frontier_search *self, int node)
{
    return node < FIRST_NODE ? node : self->below[node - FIRST_NODE];
}

static void reduce_level(void *context)
{
    struct frontier_search *self = context;
    const struct level *level = &self->levels[self->at];
    const dd variable = dd_literal(self->at, true);
    for (int i = 0; i < level->nodes.count; i++)
        dd_store(&self->diagrams[i],
                 dd_choose(variable, diagram_below(self, level->nodes.items[i].high),
                           diagram_below(self, level->nodes.items[i].low)));
}

static void ascend(struct frontier_search *self)
{
    struct level *level = &self->levels[self->at];
    if (!self->diagrams) {
        self->diagrams = memory_new(level->nodes.count, sizeof(dd));
        self->diagram_count = level->nodes.count;
    }
    if (!dd_guard(reduce_level, self))
        return;
    dd_free_slots(self->below, self->below_count);
    self->below = self->diagrams;
    self->below_count = self->diagram_count;
    self->diagrams = NULL;
    self->diagram_count = 0;
    DISCARD(free, level->nodes.items);
    if (self->at-- == 0)
        self->phase = DONE;
}

long frontier_search_step(struct frontier_search *self)
{
    if (self->phase == LAY_OUT)
        return lay_out(self);
    if (self->phase == DESCEND)
        return descend(self);
    if (self->phase == ASCEND)
        ascend(self);
    return 0;
}

double frontier_search_progress(const struct frontier_search *self)
{
    const int count = self->switches->agent_count;
    return self->phase == DONE ? 1 : (self->phase == ASCEND ? count : self->at) / (count + 1.0);
}

dd frontier_search_winners(const struct frontier_search *self)
{
    assert(self->phase == DONE);
    return self->below[0];
}

const int *frontier_search_order(const struct frontier_search *self)
{
    return self->layout.order;
}
