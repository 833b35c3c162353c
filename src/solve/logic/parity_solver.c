/* A parity game on regions, by the nested fixpoints of Emerson and Jutla (1991).
 *
 * The objective's components are solved from the last to the first, each by nested fixpoints: a
 * greatest for each even priority and a least for each odd one, with the highest outermost. */
#include "parity_solver.h"

#include <assert.h>

#include "entente/base/components.h"

struct solver {
    const struct parity_solver *parity;
    struct space *space;
    const struct component *component;
    int count;
    region *exits;    /* what is won by leaving the component */
    region **assumed; /* by priority */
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

static bool stays(const struct parity_solver *self, int from, const struct edge *edge)
{
    return edge->target >= 0 && self->component_of[edge->target] == self->component_of[from];
}

static region win_by_leaving(const struct parity_solver *self, int state)
{
    struct space *space = self->objective->space;
    region won = REGION_EMPTY;
    OBJECTIVE_EDGES(edge, self->objective, state)
        if (edge->target != TARGET_LOST && !stays(self, state, edge))
            won = region_or(space, won,
                            edge->target < 0
                                ? edge->guard
                                : step_into(self, parity_solver_safe_aim(self, edge), edge->guard));
    return won;
}

/* Edges that differ only in their guards and sources share one step, at this index. */
static int step_index(const struct solver *solver, const struct edge *edge)
{
    return 2 * (edge->priority * solver->count + solver->parity->places[edge->target]) +
           edge->awaits;
}

static struct aim aim_of_step(const struct solver *solver, int index)
{
    const int place = index / 2 % solver->count;
    const int priority = index / 2 / solver->count;
    const int hope_priority = index % 2 ? solver->parity->objective->hope_priority : priority;
    return (struct aim){solver->assumed[priority][place], solver->assumed[hope_priority][place]};
}

/* For each index, the states from which that step wins, among those where one of its edges is open.
 */
static region *find_steps(const struct solver *solver, const region *open, int size)
{
    const struct parity_solver *self = solver->parity;
    struct space *space = solver->space;
    region *steps = memory_new(size, sizeof(region));
    for (int i = 0; i < solver->count; i++) {
        const int state = solver->component->states.items[i];
        const int mark = space_mark(space);
        OBJECTIVE_EDGES(edge, self->objective, state)
            if (stays(self, state, edge))
                region_store(space, &steps[step_index(solver, edge)],
                             region_or(space, steps[step_index(solver, edge)],
                                       region_and(space, edge->guard, open[i])));
        space_release(space, mark);
    }
    for (int i = 0; i < size; i++) {
        const int mark = space_mark(space);
        if (steps[i])
            region_store(space, &steps[i], step_into(self, aim_of_step(solver, i), steps[i]));
        space_release(space, mark);
    }
    return steps;
}

static region win_by_staying(const struct solver *solver, int state, const region *steps)
{
    region won = REGION_EMPTY;
    OBJECTIVE_EDGES(edge, solver->parity->objective, state)
        if (stays(solver->parity, state, edge))
            won =
                region_or(solver->space, won,
                          region_and(solver->space, edge->guard, steps[step_index(solver, edge)]));
    return won;
}

/* The innermost body: one step for each state of the component. Only what is `near` the last
 * changes can change. */
static region *apply_step(const struct solver *solver, region near)
{
    struct space *space = solver->space;
    const bool grows = solver->component->lowest & 1;
    const region *before = solver->assumed[solver->component->lowest];
    const int size = 2 * (solver->component->highest + 1) * solver->count;
    region *found = memory_new(solver->count, sizeof(region));
    for (int i = 0; i < solver->count; i++)
        region_store(space, &found[i], (grows ? region_minus : region_and)(space, near, before[i]));
    region *steps = find_steps(solver, found, size);
    for (int i = 0; i < solver->count; i++) {
        const int mark = space_mark(space);
        const region kept = region_or(
            space, grows ? before[i] : region_minus(space, before[i], found[i]), solver->exits[i]);
        region_store(space, &found[i],
                     region_or(space, kept,
                               win_by_staying(solver, solver->component->states.items[i], steps)));
        space_release(space, mark);
    }
    region_free_slots(space, steps, size);
    return found;
}

static region *copy_of(const struct solver *solver, const region *regions, region otherwise)
{
    region *copy = memory_new(solver->count, sizeof(region));
    for (int i = 0; i < solver->count; i++)
        region_store(solver->space, &copy[i], regions ? regions[i] : otherwise);
    return copy;
}

static void passes_free(struct space *space, pass_list *passes, int count);

static void pass_free(struct space *space, struct pass *pass, int count)
{
    region_free_slots(space, pass->assumed, count);
    region_free_slots(space, pass->found, count);
    passes_free(space, &pass->inner, count);
}

static void passes_free(struct space *space, pass_list *passes, int count)
{
    for (int i = 0; i < passes->count; i++)
        pass_free(space, &passes->items[i], count);
    free(passes->items);
    *passes = (pass_list){0};
}

static region changes_in(const struct solver *solver, const struct pass *pass, bool grows)
{
    region changed = REGION_EMPTY;
    for (int i = 0; i < solver->count; i++)
        changed = region_or(solver->space, changed,
                            region_minus(solver->space, (grows ? pass->found : pass->assumed)[i],
                                         (grows ? pass->assumed : pass->found)[i]));
    return changed;
}

static region near_to(const struct solver *solver, region changed)
{
    struct space *space = solver->space;
    const region universe = solver->parity->objective->universe;
    if (!space->ops->near)
        return universe;
    const region resting = region_and(space, changed, solver->parity->player.ends);
    return region_and(
        space, universe,
        region_or(space, resting, space_adopt(space, space->ops->near(space, changed))));
}

/* The last pass has the fixpoint. Of a greatest one, no other is needed. It goes on from the
 * passes that it is given. If it is stopped, only those of the outermost fixpoint are right. */
static pass_list solve_fixpoint(const struct solver *solver, int priority, pass_list passes)
{
    struct space *space = solver->space;
    const region universe = solver->parity->objective->universe;
    const bool grows = priority & 1;
    const int mark = space_mark(space);
    for (region changed = universe; passes.count == 0 || (changed && !watchdog_poll());) {
        const bool is_first = passes.count == 0;
        struct pass pass = {
            .assumed = copy_of(solver, is_first ? NULL : passes.items[passes.count - 1].found,
                               grows ? REGION_EMPTY : universe)};
        solver->assumed[priority] = pass.assumed;
        if (priority > solver->component->lowest) {
            pass.inner = solve_fixpoint(solver, priority - 1, (pass_list){0});
            assert(pass.inner.count > 0);
            pass.found =
                copy_of(solver, pass.inner.items[pass.inner.count - 1].found, REGION_EMPTY);
        } else {
            pass.found = apply_step(solver, is_first ? universe : near_to(solver, changed));
        }
        /* A pass that was cut short may be wrong, and the solver goes on from the one before. */
        if (priority == solver->component->highest && watchdog_poll()) {
            pass_free(space, &pass, solver->count);
            break;
        }
        if (!grows || !solver->parity->remembers)
            passes_free(space, &passes, solver->count);
        LIST_PUSH(passes, pass);
        space_release(space, mark);
        changed = changes_in(solver, &pass, grows);
    }
    space_release(space, mark);
    return passes;
}

static void solve_next_component(struct parity_solver *self)
{
    struct component *component = &self->components.items[self->solved];
    struct space *space = self->objective->space;
    const int count = component->states.count;
    const struct solver solver = {.parity = self,
                                  .space = space,
                                  .component = component,
                                  .count = count,
                                  .exits = memory_new(count, sizeof(region)),
                                  .assumed = memory_new(component->highest + 1, sizeof(region *))};
    for (int i = 0; i < count; i++) {
        const int mark = space_mark(space);
        region_store(space, &solver.exits[i], win_by_leaving(self, component->states.items[i]));
        space_release(space, mark);
    }
    if (component->highest >= 0)
        component->passes = solve_fixpoint(&solver, component->highest, component->passes);
    if (!watchdog_poll()) {
        const region *won = component->highest >= 0
                                ? component->passes.items[component->passes.count - 1].found
                                : solver.exits;
        for (int i = 0; i < count; i++)
            region_store(space, &self->won[component->states.items[i]], won[i]);
        if (!self->remembers)
            passes_free(space, &component->passes, count);
        self->solved++;
    }
    region_free_slots(space, solver.exits, count);
    free(solver.assumed);
}

static void find_components(struct parity_solver *self)
{
    const struct objective *objective = self->objective;
    int *targets = objective_targets(objective);
    self->component_of =
        components_find(objective_state_count(objective), objective->first.items, targets);
    LIST_RESERVE(self->components, objective_state_count(objective));
    for (int state = 0; state < objective_state_count(objective); state++) {
        while (self->components.count <= self->component_of[state])
            LIST_PUSH(self->components, (struct component){.lowest = -1, .highest = -1});
        struct component *component = &self->components.items[self->component_of[state]];
        self->places[state] = component->states.count;
        LIST_PUSH(component->states, state);
        OBJECTIVE_EDGES(edge, objective, state) {
            if (!stays(self, state, edge))
                continue;
            const int lowest = edge->awaits ? objective->hope_priority : edge->priority;
            if (component->lowest < 0 || lowest < component->lowest)
                component->lowest = lowest;
            if (edge->priority > component->highest)
                component->highest = edge->priority;
        }
    }
    free(targets);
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
                                   .places = memory_new(count, sizeof(int))};
    find_components(self);
    parity_solver_go_on(self, player);
    return self;
}

void parity_solver_go_on(struct parity_solver *self, struct parity_player player)
{
    self->player = player;
    while (self->solved < self->components.count && !watchdog_poll())
        solve_next_component(self);
}

void parity_solver_free(struct parity_solver *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->components.count; i++) {
        passes_free(self->objective->space, &self->components.items[i].passes,
                    self->components.items[i].states.count);
        free(self->components.items[i].states.items);
    }
    region_free_slots(self->objective->space, self->won, objective_state_count(self->objective));
    free(self->components.items);
    free(self->component_of);
    free(self->places);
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

/* At each priority, the first pass that found the state assumed less than any later one. */
struct aim parity_solver_aim(const struct parity_solver *self, int from, const struct edge *edge,
                             const uint64_t *state)
{
    const struct component *component = &self->components.items[self->component_of[from]];
    const pass_list *passes = &component->passes;
    if (!stays(self, from, edge))
        return parity_solver_safe_aim(self, edge);
    struct aim aim = {0};
    for (int priority = component->highest;; priority--) {
        int low = 0;
        for (int high = passes->count - 1; low < high;) {
            const int middle = (low + high) / 2;
            if (region_has(self->objective->space, passes->items[middle].found[self->places[from]],
                           state))
                high = middle;
            else
                low = middle + 1;
        }
        aim.hope = passes->items[low].assumed[self->places[edge->target]];
        if (priority == edge->priority)
            aim.within = aim.hope;
        if (priority == (edge->awaits ? self->objective->hope_priority : edge->priority))
            return aim;
        passes = &passes->items[low].inner;
    }
}
