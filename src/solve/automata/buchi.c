/* A formula of paths as a Büchi automaton. A state is a set of *duties*, each a clause or its
 * negation that the rest of the play must satisfy, and the until that it is waiting to see met. */
#include "objective.h"

enum { MOST_DUTIES = 64, MOST_WAYS = 4096 };

/* One way to do some duties: what must hold now, the duties from the next state on, and the untils
 * among those that were put off. */
struct way {
    region now;
    uint64_t next, put_off;
};

typedef LIST(struct way) way_list;

struct translator {
    const struct reading *reading;
    struct space *space;
    int_list duties; /* twice the clause, and one more if it is negated */

    struct map expanded; /* from a duty to its ways */
    LIST(way_list) expansions;
    bool too_large;
};

static void ways_free(const struct translator *self, way_list *ways)
{
    for (int i = 0; i < ways->count; i++)
        region_store(self->space, &ways->items[i].now, REGION_EMPTY);
    free(ways->items);
}

static bool is_easier(const struct way *way, const struct way *other)
{
    return !(way->next & ~other->next) && !(way->put_off & ~other->put_off);
}

/* Where an easier way is open, a harder one is closed. */
static void add_way(struct translator *self, way_list *ways, struct way way)
{
    const int mark = space_mark(self->space);
    int same = ways->count;
    for (int i = 0; way.now && i < ways->count; i++) {
        if (is_easier(&ways->items[i], &way))
            way.now = region_minus(self->space, way.now, ways->items[i].now);
        same = is_easier(&ways->items[i], &way) && is_easier(&way, &ways->items[i]) ? i : same;
    }
    for (int i = 0; way.now && i < ways->count; i++)
        if (i != same && is_easier(&way, &ways->items[i]))
            region_store(self->space, &ways->items[i].now,
                         region_minus(self->space, ways->items[i].now, way.now));
    self->too_large |= ways->count == MOST_WAYS;
    if (way.now && same == ways->count && !self->too_large)
        LIST_PUSH(*ways, (struct way){REGION_EMPTY, way.next, way.put_off});
    if (way.now && !self->too_large)
        region_store(self->space, &ways->items[same].now,
                     region_or(self->space, ways->items[same].now, way.now));
    space_release(self->space, mark);
}

static void add_both(struct translator *self, way_list *ways, way_list first, way_list second)
{
    for (long i = 0; i < (long)first.count * second.count && !self->too_large && !watchdog_poll();
         i++) {
        const struct way *a = &first.items[i / second.count];
        const struct way *b = &second.items[i % second.count];
        const int mark = space_mark(self->space);
        add_way(self, ways,
                (struct way){region_and(self->space, a->now, b->now), a->next | b->next,
                             a->put_off | b->put_off});
        space_release(self->space, mark);
    }
}

static void add_all(struct translator *self, way_list *ways, way_list more)
{
    for (int i = 0; i < more.count; i++)
        add_way(self, ways, more.items[i]);
}

static uint64_t bit_for(struct translator *self, int duty)
{
    int bit = 0;
    while (bit < self->duties.count && self->duties.items[bit] != duty)
        bit++;
    self->too_large |= bit == MOST_DUTIES;
    if (bit == self->duties.count && !self->too_large)
        LIST_PUSH(self->duties, duty);
    return self->too_large ? 0 : UINT64_C(1) << bit;
}

/* A conjunction is the duties of its parts, so that a state is not told apart from the same parts
 * later. */
static uint64_t bits_for(struct translator *self, int duty)
{
    const struct clause *clause = sentence_at(self->reading->sentence, duty / 2);
    const int negated = duty & 1;
    if (clause->is_path && clause->form == FORM_NOT)
        return bits_for(self, 2 * clause->left + !negated);
    if (!clause->is_path || clause->form != (negated ? FORM_OR : FORM_AND))
        return bit_for(self, duty);
    const uint64_t left = bits_for(self, 2 * clause->left + negated);
    return left | bits_for(self, 2 * clause->right + negated);
}

static way_list expand(struct translator *self, int duty);

static void expand_fixpoint(struct translator *self, way_list *ways, int duty)
{
    const struct clause *clause = sentence_at(self->reading->sentence, duty / 2);
    const bool is_until = (clause->form == FORM_UNTIL) != (duty & 1);
    const uint64_t bit = bit_for(self, duty);
    const way_list left = expand(self, 2 * clause->left + (duty & 1));
    const way_list right = expand(self, 2 * clause->right + (duty & 1));
    const way_list again = {
        .items = &(struct way){self->reading->universe, bit, is_until ? bit : 0}, .count = 1};

    if (is_until)
        add_all(self, ways, right);
    else
        add_both(self, ways, left, right);
    add_both(self, ways, is_until ? left : right, again);
}

static void expand_path(struct translator *self, way_list *ways, int duty)
{
    const struct clause *clause = sentence_at(self->reading->sentence, duty / 2);
    const int negated = duty & 1;
    if (clause->form == FORM_NOT) {
        add_all(self, ways, expand(self, 2 * clause->left + !negated));
    } else if (clause->form == FORM_NEXT) {
        add_way(self, ways,
                (struct way){.now = self->reading->universe,
                             .next = bits_for(self, 2 * clause->left + negated)});
    } else if (clause->form > FORM_NEXT) {
        expand_fixpoint(self, ways, duty);
    } else if (clause->form == FORM_IFF) {
        for (int side = 0; side < 2; side++) {
            const way_list left = expand(self, 2 * clause->left + side);
            add_both(self, ways, left, expand(self, 2 * clause->right + (side ^ negated)));
        }
    } else {
        const way_list left = expand(self, 2 * clause->left + negated);
        const way_list right = expand(self, 2 * clause->right + negated);
        if ((clause->form == FORM_AND) != negated) {
            add_both(self, ways, left, right);
            return;
        }
        add_all(self, ways, left);
        add_all(self, ways, right);
    }
}

/* The translator owns the list. */
static way_list expand(struct translator *self, int duty)
{
    const struct reading *reading = self->reading;
    const int known = map_find(&self->expanded, (uint64_t)duty);
    way_list ways = {0};
    if (known >= 0)
        return self->expansions.items[known];
    if (sentence_at(reading->sentence, duty / 2)->is_path)
        expand_path(self, &ways, duty);
    else
        add_way(self, &ways,
                (struct way){.now = duty & 1 ? region_minus(self->space, reading->universe,
                                                            reading->values[duty / 2])
                                             : reading->values[duty / 2]});
    map_intern(&self->expanded, (uint64_t)duty, self->expansions.count);
    LIST_PUSH(self->expansions, ways);
    return ways;
}

static way_list expand_all(struct translator *self, uint64_t duties)
{
    way_list ways = {0};
    add_way(self, &ways, (struct way){.now = self->reading->universe});
    for (; duties; duties &= duties - 1) {
        way_list both = {0};
        add_both(self, &both, ways, expand(self, self->duties.items[__builtin_ctzll(duties)]));
        ways_free(self, &ways);
        ways = both;
    }
    return ways;
}

struct state {
    uint64_t duties;
    int awaited; /* the untils before this bit have been met in this round */
};

typedef LIST(struct state) state_list;

static void add_edge(struct objective *result, state_list *states, struct state from,
                     const struct way *way)
{
    const uint64_t open = way->put_off >> from.awaited << from.awaited;
    const struct state to = {way->next, open           ? __builtin_ctzll(open)
                                        : way->put_off ? __builtin_ctzll(way->put_off)
                                                       : 0};
    int target = 0;
    if (!way->now || !way->next) {
        objective_add_edge(result, way->now, TARGET_WON, 2);
        return;
    }
    while (target < states->count && (states->items[target].duties != to.duties ||
                                      states->items[target].awaited != to.awaited))
        target++;
    if (target == states->count)
        LIST_PUSH(*states, to);
    objective_add_edge(result, way->now, target, open ? 1 : 2);
}

struct objective *objective_of_path(const struct reading *reading, int clause, bool negated)
{
    struct translator self = {.reading = reading, .space = reading->space};
    struct objective *result = objective_new(reading->space, reading->universe);
    const int mark = space_mark(reading->space);
    state_list states = {0};
    LIST_PUSH(states, (struct state){.duties = bits_for(&self, 2 * clause + negated)});
    for (int i = 0; i < states.count && !self.too_large && !watchdog_poll(); i++) {
        way_list ways = expand_all(&self, states.items[i].duties);
        for (int j = 0; j < ways.count; j++)
            add_edge(result, &states, states.items[i], &ways.items[j]);
        objective_end_state(result);
        ways_free(&self, &ways);
        self.too_large |= states.count > OBJECTIVE_MAX_STATES;
        space_release(reading->space, mark);
    }
    for (int i = 0; i < self.expansions.count; i++)
        ways_free(&self, &self.expansions.items[i]);
    free(self.expansions.items);
    free(self.duties.items);
    free(states.items);
    map_free(&self.expanded);
    if (!self.too_large && !watchdog_poll())
        return result;
    objective_free(result);
    return NULL;
}
