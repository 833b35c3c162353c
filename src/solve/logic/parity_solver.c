/* A parity game on regions, by the nested fixpoints of Emerson and Jutla (1991).
 *
 * A component of the objective is a fixpoint: a greatest if its highest priority is even, and else
 * a least. With that priority's regions assumed, the other edges fall into smaller components,
 * which are solved in the same way, each after those that it leads to. So a counter of fairness
 * constraints costs one small fixpoint for each, as in the algorithm of Emerson and Lei (1986).
 *
 * Invariant: what the passes hold was found before any stop, so the solver can go on from there. */
#include "parity_solver.h"

#include <assert.h>
#include <limits.h>

#include "entente/base/components.h"
#include "entente/base/random.h"
#include "entente/base/ranking.h"

/* A component that is being solved, in the passes of those around it. */
struct frame {
    const struct parity_solver *parity;
    struct space *space;
    const struct frame *outer;
    const struct component *component;
    const region *exits; /* what is won by leaving the component */
    const struct pass *pass;
};

struct threat parity_solver_threat(const struct parity_solver *self, struct aim aim)
{
    struct space *space = self->objective->space;
    const region universe = self->objective->universe;
    const bool spoils = self->player.spoils;
    struct threat threat = {.target =
                                spoils ? aim.within : region_minus(space, universe, aim.within),
                            .needs_hope = self->player.needs_hope,
                            .possible = universe};
    if (threat.needs_hope)
        threat.hope = spoils ? region_minus(space, universe, aim.hope) : aim.hope;
    return threat;
}

/* The controllable predecessor. At a dead end the play stays, so the state itself must be in the
 * aim. */
static region step_into(const struct parity_solver *self, struct aim aim, region within)
{
    struct space *space = self->objective->space;
    const struct parity_player *player = &self->player;
    region resting = region_and(space, within, player->ends);
    if (resting)
        resting = region_and(
            space, resting, (player->spoils ? region_or : region_and)(space, aim.within, aim.hope));
    within = region_minus(space, within, player->ends);
    const region stuck = region_and(space, within, player->stuck);
    within = region_minus(space, within, stuck);
    const region spoiled =
        region_spoil(space, player->order, parity_solver_threat(self, aim), within);
    return region_or(space, resting,
                     player->spoils ? region_or(space, stuck, spoiled)
                                    : region_minus(space, within, spoiled));
}

struct aim parity_solver_safe_aim(const struct parity_solver *self, const struct edge *edge)
{
    return (struct aim){self->won[edge->target], self->won[edge->target]};
}

/* An edge aims at its target twice: with its priority, and with this one for its hope. */
static int hope_priority_of(const struct parity_solver *self, const struct edge *edge)
{
    if (edge->is_silent)
        return -1;
    return edge->awaits ? self->objective->hope_priority : edge->priority;
}

static bool contains(const struct parity_solver *self, const struct component *component, int state)
{
    return state >= 0 && self->places[state] >= component->first &&
           self->places[state] < component->first + component->count;
}

/* For an edge from one of the component's states. */
static bool stays(const struct parity_solver *self, const struct component *component,
                  const struct edge *edge)
{
    return contains(self, component, edge->target) &&
           hope_priority_of(self, edge) <= component->highest;
}

static int index_in(const struct frame *frame, int state)
{
    return frame->parity->places[state] - frame->component->first;
}

static int state_at(const struct frame *frame, int index)
{
    return frame->parity->states[frame->component->first + index];
}

/* What a priority's fixpoint assumes of a state, or else what its part has found. */
static region value_of(const struct frame *frame, int priority, int state)
{
    while (frame->outer && frame->component->highest < priority)
        frame = frame->outer;
    const struct pass *pass = frame->pass;
    return (priority == frame->component->highest ? pass->assumed
                                                  : pass->found)[index_in(frame, state)];
}

static region win_along(const struct frame *frame, const struct edge *edge, region within)
{
    if (edge->target < 0)
        return edge->target == TARGET_WON ? within : REGION_EMPTY;
    const region hope = value_of(frame, hope_priority_of(frame->parity, edge), edge->target);
    if (edge->is_silent)
        return region_and(frame->space, within, hope);
    return step_into(frame->parity,
                     (struct aim){value_of(frame, edge->priority, edge->target), hope}, within);
}

/* The exits of a part are those of the whole, and the edges that leave only the part. */
static region *exits_of(const struct frame *frame, const struct component *part)
{
    const struct parity_solver *self = frame->parity;
    struct space *space = frame->space;
    region *exits = memory_new(part->count, sizeof(region));
    for (int i = 0; i < part->count; i++) {
        const int state = self->states[part->first + i];
        const int mark = space_mark(space);
        region won = frame->outer ? frame->exits[index_in(frame, state)] : REGION_EMPTY;
        OBJECTIVE_EDGES(edge, self->objective, state)
            if ((!frame->outer || stays(self, frame->component, edge)) && !stays(self, part, edge))
                won = region_or(space, won, win_along(frame, edge, edge->guard));
        region_store(space, &exits[i], won);
        space_release(space, mark);
    }
    return exits;
}

/* Edges that differ only in their guards and sources share one step. */
struct step {
    const struct edge *edge;
    region states; /* where one of the edges is open, and then where the step wins */
};

typedef LIST(struct step) step_list;

static uint64_t step_key(const struct edge *edge)
{
    return map_pair(edge->target, 2 * edge->priority + edge->awaits);
}

static step_list find_steps(const struct frame *frame, const region *open, struct map *numbers)
{
    struct space *space = frame->space;
    step_list steps = {0};
    for (int i = 0; i < frame->component->count; i++) {
        const int mark = space_mark(space);
        OBJECTIVE_EDGES(edge, frame->parity->objective, state_at(frame, i)) {
            if (!stays(frame->parity, frame->component, edge))
                continue;
            const int number = map_intern(numbers, step_key(edge), steps.count);
            if (number == steps.count)
                LIST_PUSH(steps, (struct step){.edge = edge});
            region *states = &steps.items[number].states;
            region_store(space, states,
                         region_or(space, *states, region_and(space, edge->guard, open[i])));
        }
        space_release(space, mark);
    }
    for (int i = 0; i < steps.count; i++) {
        struct step *step = &steps.items[i];
        const int mark = space_mark(space);
        if (step->states)
            region_store(space, &step->states, win_along(frame, step->edge, step->states));
        space_release(space, mark);
    }
    return steps;
}

/* The innermost body: one step for each state of the component. Only what is `near` the last
 * changes can change, and every pass finds the exits. */
static void apply_step(const struct frame *frame, region near)
{
    struct space *space = frame->space;
    const int count = frame->component->count;
    const bool grows = frame->component->highest & 1;
    const region *before = frame->pass->assumed;
    region *found = frame->pass->found;
    region *open = memory_new(count, sizeof(region));
    for (int i = 0; i < count; i++) {
        const int mark = space_mark(space);
        if (grows) {
            region_store(space, &found[i], before[i] ? before[i] : frame->exits[i]);
            region_store(space, &open[i], region_minus(space, near, found[i]));
        } else {
            region_store(space, &open[i],
                         region_minus(space, region_and(space, near, before[i]), frame->exits[i]));
            region_store(space, &found[i],
                         near == frame->parity->objective->universe
                             ? frame->exits[i]
                             : region_minus(space, before[i], open[i]));
        }
        space_release(space, mark);
    }
    struct map numbers = {0};
    const step_list steps = find_steps(frame, open, &numbers);
    region_free_slots(space, open, count);
    for (int i = 0; i < count; i++) {
        const int mark = space_mark(space);
        region won = found[i];
        OBJECTIVE_EDGES(edge, frame->parity->objective, state_at(frame, i))
            if (stays(frame->parity, frame->component, edge))
                won = region_or(space, won,
                                region_and(space, edge->guard,
                                           steps.items[map_find(&numbers, step_key(edge))].states));
        region_store(space, &found[i], won);
        space_release(space, mark);
    }
    for (int i = 0; i < steps.count; i++)
        region_store(space, &steps.items[i].states, REGION_EMPTY);
    free(steps.items);
    map_free(&numbers);
}

static void passes_free(struct space *space, const struct component *component, pass_list *passes);

static void pass_free(struct space *space, const struct component *component, struct pass *pass)
{
    region_free_slots(space, pass->assumed, component->count);
    region_free_slots(space, pass->found, component->count);
    for (int i = 0; i < component->parts.count; i++)
        passes_free(space, &component->parts.items[i], &pass->inner[i]);
    free(pass->inner);
}

static void passes_free(struct space *space, const struct component *component, pass_list *passes)
{
    for (int i = 0; i < passes->count; i++)
        pass_free(space, component, &passes->items[i]);
    free(passes->items);
    *passes = (pass_list){0};
}

/* It assumes what the last has found. Of a greatest fixpoint, no earlier one is needed again. */
static void begin_pass(const struct frame *frame, pass_list *passes)
{
    const struct component *component = frame->component;
    const bool grows = component->highest & 1;
    LIST_RESERVE(*passes, passes->count + 1);
    const struct pass pass = {.assumed = memory_new(component->count, sizeof(region)),
                              .found = memory_new(component->count, sizeof(region)),
                              .inner = memory_new(component->parts.count, sizeof(pass_list))};
    const region at_first = grows ? REGION_EMPTY : frame->parity->objective->universe;
    for (int i = 0; i < component->count; i++)
        region_store(frame->space, &pass.assumed[i],
                     passes->count ? passes->items[passes->count - 1].found[i] : at_first);
    if (passes->count > 0 && !(grows && frame->parity->remembers))
        pass_free(frame->space, component, &passes->items[--passes->count]);
    passes->items[passes->count++] = pass;
}

/* At least where a pass has found other than it assumed, for the states whose assumptions are read.
 */
static region changes_in(const struct frame *frame)
{
    const struct pass *pass = frame->pass;
    const bool grows = frame->component->highest & 1;
    region changed = REGION_EMPTY;
    SET_EACH(i, frame->component->read) {
        if (!frame->space->ops->near && pass->found[i] != pass->assumed[i])
            return frame->parity->objective->universe;
        changed = region_or(frame->space, changed,
                            region_minus(frame->space, (grows ? pass->found : pass->assumed)[i],
                                         (grows ? pass->assumed : pass->found)[i]));
    }
    return changed;
}

static region near_to(const struct frame *frame, region changed)
{
    struct space *space = frame->space;
    const region universe = frame->parity->objective->universe;
    if (!space->ops->near || changed == universe)
        return universe;
    const region resting = region_and(space, changed, frame->parity->player.ends);
    return region_and(
        space, universe,
        region_or(space, resting, space_adopt(space, space->ops->near(space, changed))));
}

static void solve_fixpoint(struct frame frame, pass_list *passes);

static void solve_parts(const struct frame *frame, struct pass *pass)
{
    struct space *space = frame->space;
    while (pass->solved < frame->component->parts.count && !watchdog_poll()) {
        const struct component *part = &frame->component->parts.items[pass->solved];
        pass_list *passes = &pass->inner[pass->solved];
        region *exits = exits_of(frame, part);
        if (part->highest >= 0)
            solve_fixpoint((struct frame){.parity = frame->parity,
                                          .space = space,
                                          .outer = frame,
                                          .component = part,
                                          .exits = exits},
                           passes);
        if (!watchdog_poll()) {
            const region *won = part->highest >= 0 ? passes->items[passes->count - 1].found : exits;
            for (int i = 0; i < part->count; i++)
                region_store(space, &pass->found[part->first - frame->component->first + i],
                             won[i]);
            if (!frame->parity->remembers)
                passes_free(space, part, passes);
            pass->solved++;
        }
        region_free_slots(space, exits, part->count);
    }
}

/* Goes on from the passes that it is given. Unless it is stopped, the last has the fixpoint. */
static void solve_fixpoint(struct frame frame, pass_list *passes)
{
    struct space *space = frame.space;
    const int mark = space_mark(space);
    if (passes->count == 0)
        begin_pass(&frame, passes);
    for (region changed = frame.parity->objective->universe; !watchdog_poll();) {
        struct pass *pass = &passes->items[passes->count - 1];
        frame.pass = pass;
        if (frame.component->parts.count > 0)
            solve_parts(&frame, pass);
        else if (!pass->is_done)
            apply_step(&frame, near_to(&frame, changed));
        pass->is_done |= !watchdog_poll();
        space_release(space, mark);
        changed = changes_in(&frame);
        if (!changed || watchdog_poll())
            break;
        begin_pass(&frame, passes);
    }
    space_release(space, mark);
}

/* For each of a component's states, its part, by the edges with a priority below the highest. */
static int *find_parts(const struct parity_solver *self, const struct component *component)
{
    int_list first = {0};
    int_list targets = {0};
    for (int i = 0; i < component->count; i++) {
        LIST_PUSH(first, targets.count);
        OBJECTIVE_EDGES(edge, self->objective, self->states[component->first + i])
            if (contains(self, component, edge->target) &&
                hope_priority_of(self, edge) < component->highest)
                LIST_PUSH(targets, self->places[edge->target] - component->first);
    }
    LIST_PUSH(first, targets.count);
    int *parts = components_find(component->count, first.items, targets.items);
    free(first.items);
    free(targets.items);
    return parts;
}

/* Gives the states of each part adjacent places. */
static void divide(struct parity_solver *self, struct component *component)
{
    int *parts = find_parts(self, component);
    struct ranked *order = memory_new(component->count, sizeof(*order));
    for (int i = 0; i < component->count; i++)
        order[i] = (struct ranked){parts[i], self->states[component->first + i]};
    ranking_sort(order, component->count);
    for (int i = 0, previous = 0; i < component->count; i++) {
        const int state = order[i].item;
        const int part = parts[self->places[state] - component->first];
        if (i == 0 || part != previous)
            LIST_PUSH(component->parts, (struct component){.first = component->first + i});
        component->parts.items[component->parts.count - 1].count++;
        self->places[state] = component->first + i;
        self->states[component->first + i] = state;
        previous = part;
    }
    free(order);
    free(parts);
}

/* Finds the highest priority below a ceiling, and says whether there is a lower one too. */
static bool find_highest(const struct parity_solver *self, struct component *part, int ceiling)
{
    int lowest = ceiling;
    part->highest = -1;
    for (int i = 0; i < part->count; i++) {
        OBJECTIVE_EDGES(edge, self->objective, self->states[part->first + i]) {
            const int low = hope_priority_of(self, edge);
            if (!contains(self, part, edge->target) || low >= ceiling)
                continue;
            const int high = !edge->is_silent && edge->priority < ceiling ? edge->priority : low;
            lowest = low < lowest ? low : lowest;
            part->highest = high > part->highest ? high : part->highest;
        }
    }
    return lowest < part->highest;
}

static void find_read(const struct parity_solver *self, struct component *part)
{
    part->read = set_new(part->count);
    for (int i = 0; i < part->count; i++)
        OBJECTIVE_EDGES(edge, self->objective, self->states[part->first + i])
            if (stays(self, part, edge) && !edge->is_silent &&
                (edge->priority == part->highest || hope_priority_of(self, edge) == part->highest))
                set_add(part->read, self->places[edge->target] - part->first);
}

static void decompose(struct parity_solver *self, struct component *component)
{
    divide(self, component);
    for (int i = 0; i < component->parts.count; i++) {
        struct component *part = &component->parts.items[i];
        if (find_highest(self, part, component->highest))
            decompose(self, part);
        find_read(self, part);
    }
}

static void component_free(struct component *component)
{
    for (int i = 0; i < component->parts.count; i++)
        component_free(&component->parts.items[i]);
    free(component->parts.items);
    free(component->read);
}

struct parity_solver *parity_solver_new(const struct objective *objective,
                                        struct parity_player player, bool remembers)
{
    const int count = objective_state_count(objective);
    struct parity_solver *self = memory_new(1, sizeof(*self));
    *self = (struct parity_solver){.objective = objective,
                                   .player = player,
                                   .remembers = remembers,
                                   .won = memory_new(count, sizeof(region)),
                                   .places = random_urn(count),
                                   .states = random_urn(count),
                                   .whole = {.count = count, .highest = INT_MAX}};
    decompose(self, &self->whole);
    parity_solver_go_on(self, player);
    return self;
}

void parity_solver_go_on(struct parity_solver *self, struct parity_player player)
{
    self->player = player;
    struct frame frame = {
        .parity = self, .space = self->objective->space, .component = &self->whole};
    if (self->passes.count == 0)
        begin_pass(&frame, &self->passes);
    frame.pass = self->passes.items;
    solve_parts(&frame, self->passes.items);
    for (int i = 0; i < self->whole.count; i++)
        region_store(frame.space, &self->won[self->states[i]], frame.pass->found[i]);
}

void parity_solver_free(struct parity_solver *self)
{
    if (!self)
        return;
    passes_free(self->objective->space, &self->whole, &self->passes);
    region_free_slots(self->objective->space, self->won, self->whole.count);
    component_free(&self->whole);
    free(self->places);
    free(self->states);
    free(self);
}

region parity_solver_region(struct objective *objective, struct parity_player player)
{
    if (!objective && !watchdog_poll())
        watchdog_refuse(OBJECTIVE_TOO_LARGE);
    if (!objective)
        return REGION_EMPTY;
    struct parity_solver *parity = parity_solver_new(objective, player, false);
    const region won = region_or(objective->space, parity->won[0], REGION_EMPTY);
    parity_solver_free(parity);
    objective_free(objective);
    return won;
}

static const struct pass *first_to_find(const struct frame *frame, const pass_list *passes,
                                        int from, const uint64_t *state)
{
    int low = 0;
    for (int high = passes->count - 1; low < high;) {
        const int middle = (low + high) / 2;
        if (region_has(frame->space, passes->items[middle].found[index_in(frame, from)], state))
            high = middle;
        else
            low = middle + 1;
    }
    return &passes->items[low];
}

/* In each fixpoint that the edge stays in, the first pass that found the state assumed less than
 * any later one. */
static struct aim aim_in(const struct frame *frame, const struct edge *edge, const uint64_t *state)
{
    const struct parity_solver *self = frame->parity;
    for (int i = 0; i < frame->component->parts.count; i++) {
        const struct component *part = &frame->component->parts.items[i];
        if (!contains(self, part, edge->source) || !stays(self, part, edge))
            continue;
        struct frame inner = {
            .parity = self, .space = frame->space, .outer = frame, .component = part};
        inner.pass = first_to_find(&inner, &frame->pass->inner[i], edge->source, state);
        return aim_in(&inner, edge, state);
    }
    return (struct aim){value_of(frame, edge->priority, edge->target),
                        value_of(frame, hope_priority_of(self, edge), edge->target)};
}

struct aim parity_solver_aim(const struct parity_solver *self, const struct edge *edge,
                             const uint64_t *state)
{
    assert(self->remembers && edge->target >= 0 && !edge->is_silent);
    const struct frame whole = {.parity = self,
                                .space = self->objective->space,
                                .component = &self->whole,
                                .pass = self->passes.items};
    return aim_in(&whole, edge, state);
}
