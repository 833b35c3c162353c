/* Checks a bound by cases, on a game that is given as its graph. The side that is to be bounded
 * needs only one move at each node, so every answer falls under one case at each split. A case that
 * is not split has a packing. Its cores need no regions, since the game is solved again for them,
 * 64 at a time in the bits of a word. */
#include "audit.h"
#include "entente/game/graph.h"

enum { LANES = 64 };
enum standing { OPEN, TAKEN, LEFT_OUT };

#define ALL_LANES (~UINT64_C(0))

static const char MALFORMED[] = "its cases are not those of this game";

/* A split on the way to the case in hand. */
struct frame {
    long first;
    int count, child;
    int agent;       /* or -1 for a split by moves */
    int first_move;  /* of the node, among all the moves and then the starts */
    int_list groups; /* the child that keeps each of its moves */
};

struct case_checker {
    const struct audit *audit;
    struct graph *graph;
    struct set *met,
        *safe; /* NULL until the graph is complete; a play goes on only where it is safe */
    const uint64_t *state;

    LIST(struct frame) path;
    long current;
    int next_core;
    amount spent;             /* on those who are taken */
    enum standing *standings; /* of each agent */
    amount *loads;            /* likewise */
    uint64_t *absent;         /* likewise: the lanes whose core has it */
    int *closures;            /* of each move and start: how many splits have taken it away */

    int *marks; /* of each position; 0 between uses */
    uint64_t *won;
    int_list cone;
};

static dd atom(const void *context, int fact)
{
    const struct case_checker *self = context;
    const struct game *game = self->graph->game;
    return fact < 0 ? game->ops->is_goal(game, self->state) : *self->state == (uint64_t)fact;
}

static void label_positions(struct case_checker *self)
{
    const struct graph *graph = self->graph;
    const struct formula *goal = self->audit->claim.goal;
    const int agents = game_agent_count(graph->game);
    self->standings = memory_new(agents, sizeof(enum standing));
    self->loads = memory_new(agents, sizeof(amount));
    self->absent = memory_new(agents, sizeof(uint64_t));
    self->closures = memory_new(graph->targets.count + graph->starts.count, sizeof(int));
    self->marks = memory_new(graph->states.count, sizeof(int));
    self->won = memory_new(graph->states.count, sizeof(uint64_t));
    self->safe = set_new(graph->states.count);
    self->met = set_new(graph->states.count);
    dd *scratch = memory_new(goal ? goal->terms.count : 1, sizeof(dd));
    for (int position = 0; position < graph->states.count; position++) {
        self->state = graph_state(graph, position);
        const struct goal_status status = audit_goal_status(self->audit, atom, self, scratch);
        if (status.met)
            set_add(self->met, position);
        else if (status.safe && graph_degree(graph, position) > 0)
            set_add(self->safe, position);
    }
    free(scratch);
}

/* The lanes in which an agent plays for the goal, if the answer has all whom it may. */
static uint64_t playing(const struct case_checker *self, int agent)
{
    const struct claim *claim = &self->audit->claim;
    if (set_has(claim->always, agent) || set_has(claim->never, agent))
        return set_has(claim->always, agent) ? ALL_LANES : 0;
    const bool is_out = self->standings[agent] == LEFT_OUT || set_has(claim->barred, agent);
    const uint64_t in_answer = is_out ? 0 : ~self->absent[agent];
    return claim->is_block ? ~in_answer : in_answer;
}

static int end_of(const struct graph *graph, int move)
{
    return move < graph->targets.count ? graph->targets.items[move]
                                       : graph->starts.items[move - graph->targets.count];
}

/* Who chooses among some moves. Only the answer's side is kept from those that are closed. */
struct choice {
    int first, end;
    uint64_t for_goal;
};

static struct choice choice_at(const struct case_checker *self, int position)
{
    const struct graph *graph = self->graph;
    if (position < 0)
        return (struct choice){.first = graph->targets.count,
                               .end = graph->targets.count + graph->starts.count,
                               .for_goal = graph->game->picks_start ? ALL_LANES : 0};
    return (struct choice){.first = graph->first_move.items[position],
                           .end = graph->first_move.items[position + 1],
                           .for_goal = playing(self, graph->movers.items[position])};
}

static uint64_t open_lanes(const struct case_checker *self, struct choice choice, int move)
{
    if (self->closures[move] == 0)
        return ALL_LANES;
    return self->audit->claim.is_block ? choice.for_goal : ~choice.for_goal;
}

static uint64_t lanes_won(const struct case_checker *self, int position)
{
    const struct choice choice = choice_at(self, position);
    uint64_t some = 0;
    uint64_t all = ALL_LANES;
    for (int move = choice.first; move < choice.end; move++) {
        const uint64_t open = open_lanes(self, choice, move);
        some |= self->won[end_of(self->graph, move)] & open;
        all &= self->won[end_of(self->graph, move)] | ~open;
    }
    return (choice.for_goal & some) | (~choice.for_goal & all);
}

static void reach_on(struct case_checker *self, int position)
{
    const struct choice choice = choice_at(self, position);
    for (int move = choice.first; move < choice.end; move++) {
        const int end = end_of(self->graph, move);
        if (self->marks[end] || !open_lanes(self, choice, move))
            continue;
        self->won[end] = set_has(self->met, end) ? ALL_LANES : 0;
        self->marks[end] = set_has(self->safe, end);
        if (self->marks[end])
            LIST_PUSH(self->cone, end);
    }
}

/* The lanes in which the answer's side fails, by the least fixed point on what a play can reach. It
 * means nothing if the watchdog objects. */
static uint64_t lanes_failed(struct case_checker *self)
{
    self->cone.count = 0;
    reach_on(self, -1);
    for (int i = 0; i < self->cone.count; i++)
        reach_on(self, self->cone.items[i]);
    for (bool changed = true; changed && !watchdog_poll();) {
        changed = false;
        for (int i = self->cone.count - 1; i >= 0; i--) {
            const uint64_t won = lanes_won(self, self->cone.items[i]);
            changed |= won != self->won[self->cone.items[i]];
            self->won[self->cone.items[i]] = won;
        }
    }
    for (int i = 0; i < self->cone.count; i++)
        self->marks[self->cone.items[i]] = 0;
    return self->audit->claim.is_block ? lanes_won(self, -1) : ~lanes_won(self, -1);
}

static int agent_of(const struct case_checker *self, const json_t *number)
{
    const long agent = result_index(number);
    return agent < game_agent_count(self->graph->game) ? (int)agent : -1;
}

static bool is_core(const struct case_checker *self, const json_t *core)
{
    for (size_t i = 1; i < json_array_size(core); i++)
        if (agent_of(self, json_array_get(core, i)) < 0)
            return false;
    return json_integer_value(json_array_get(core, 0)) > 0;
}

static void put_lanes(struct case_checker *self, const json_t *cores, int count, bool is_absent)
{
    for (int lane = 0; lane < count; lane++) {
        const json_t *core = json_array_get(cores, self->next_core + lane);
        for (size_t i = 1; i < json_array_size(core); i++) {
            uint64_t *absent = &self->absent[agent_of(self, json_array_get(core, i))];
            *absent = is_absent ? *absent | UINT64_C(1) << lane : 0;
        }
    }
}

/* Weak duality, as for any packing. Those who are taken have been paid for, and bear nothing. */
static bool reaches(struct case_checker *self, const json_t *cores, amount cost)
{
    amount sum = self->spent;
    bool fits = true;
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t number = 0; number < json_array_size(cores); number++) {
            const json_t *core = json_array_get(cores, number);
            const amount share = json_integer_value(json_array_get(core, 0));
            sum += sign > 0 ? share : 0;
            for (size_t i = 1; i < json_array_size(core); i++) {
                const int agent = agent_of(self, json_array_get(core, i));
                self->loads[agent] += sign * share;
                fits &= self->standings[agent] == OPEN &&
                        self->loads[agent] <= self->audit->wages[agent];
            }
        }
    }
    return fits && sum >= cost;
}

/* Returns whether the case is done with. One that no answer falls under needs no packing. */
static bool check_cores(struct audit *audit, const json_t *cores)
{
    struct case_checker *self = audit->cases;
    const int left = (int)json_array_size(cores) - self->next_core;
    const int count = left < LANES ? left : LANES;
    if (left == 0) {
        if (!reaches(self, cores, audit->cost) && !lanes_failed(self) && !watchdog_poll())
            audit->flaw = "one of its cases leaves room for a cheaper coalition";
        return !watchdog_poll();
    }
    for (int lane = 0; lane < count; lane++)
        if (!is_core(self, json_array_get(cores, self->next_core + lane)))
            audit->flaw = MALFORMED;
    if (audit->flaw)
        return false;
    put_lanes(self, cores, count, true);
    const uint64_t failed = lanes_failed(self);
    put_lanes(self, cores, count, false);
    if (watchdog_poll())
        return false;
    if (~failed << (LANES - count))
        audit->flaw = "in one of its cases the goal can be met without any agent of a core";
    self->next_core += count;
    audit->case_cores += count;
    return false;
}

/* -1 if no play comes to a node of that name. */
static int position_of(const struct case_checker *self, const json_t *name)
{
    const int node =
        json_is_string(name) ? names_find(self->graph->game->facts, json_string_value(name)) : -1;
    return node < 0 ? -1 : states_find(&self->graph->states, &(uint64_t){node});
}

static void mark_ways(struct case_checker *self, const json_t *ways, bool is_marked)
{
    for (size_t way = 0; way < json_array_size(ways); way++) {
        for (size_t i = 0; i < json_array_size(json_array_get(ways, way)); i++) {
            const int end = position_of(self, json_array_get(json_array_get(ways, way), i));
            if (end >= 0)
                self->marks[end] = is_marked ? (int)way + 1 : 0;
        }
    }
}

/* Each move goes to one child, and to the first unless a way names its end. */
static bool read_split(struct case_checker *self, struct frame *frame, const json_t *split)
{
    if (result_has(split, "agent")) {
        frame->agent = agent_of(self, json_object_get(split, "agent"));
        frame->count = 2;
        return frame->agent >= 0 && self->standings[frame->agent] == OPEN;
    }
    const int position = position_of(self, json_object_get(split, "node"));
    if (position < 0 && result_has(split, "node"))
        return false;
    const json_t *ways = json_object_get(split, "ways");
    const struct choice choice = choice_at(self, position);
    frame->count = 1 + (int)json_array_size(ways);
    frame->first_move = choice.first;
    mark_ways(self, ways, true);
    for (int move = choice.first; move < choice.end; move++)
        LIST_PUSH(frame->groups, self->marks[end_of(self->graph, move)]);
    mark_ways(self, ways, false);
    return true;
}

/* Takes on what the frame's child assumes, or with a sign of -1 gives it up. */
static void assume(struct case_checker *self, const struct frame *frame, int sign)
{
    for (int i = 0; i < frame->groups.count; i++)
        self->closures[frame->first_move + i] += frame->groups.items[i] == frame->child ? 0 : sign;
    if (frame->agent < 0)
        return;
    self->standings[frame->agent] = sign < 0 ? OPEN : frame->child == 0 ? LEFT_OUT : TAKEN;
    self->spent += frame->child == 0 ? 0 : sign * self->audit->wages[frame->agent];
}

/* Goes on to the next case, depth first. Returns false if there is none. */
static bool move_on(struct case_checker *self)
{
    self->next_core = 0;
    for (; self->path.count > 0; self->path.count--) {
        struct frame *frame = &self->path.items[self->path.count - 1];
        assume(self, frame, -1);
        if (++frame->child < frame->count) {
            assume(self, frame, 1);
            self->current = frame->first + frame->child;
            return true;
        }
        free(frame->groups.items);
    }
    return false;
}

bool audit_cases(struct audit *audit)
{
    if (!audit->cases) {
        audit->cases = memory_new(1, sizeof(*audit->cases));
        *audit->cases =
            (struct case_checker){.audit = audit, .graph = graph_new(audit->claim.game)};
        audit->cases->graph->passes_goals = true;
    }
    struct case_checker *self = audit->cases;
    if (!self->met) {
        if (graph_explore(self->graph))
            label_positions(self);
        return false;
    }
    const json_t *entry = json_array_get(json_object_get(audit->proof, "cases"), self->current);
    if (result_has(entry, "cores"))
        return check_cores(audit, json_object_get(entry, "cores")) && !move_on(self);

    LIST_PUSH(self->path, (struct frame){.first = result_get_index(entry, "first"), .agent = -1});
    struct frame *frame = &self->path.items[self->path.count - 1];
    if (frame->first <= self->current || !read_split(self, frame, entry)) {
        audit->flaw = MALFORMED;
        return true;
    }
    assume(self, frame, 1);
    self->current = frame->first;
    return false;
}

void case_checker_free(struct case_checker *self)
{
    if (!self)
        return;
    graph_free(self->graph);
    for (int i = 0; i < self->path.count; i++)
        free(self->path.items[i].groups.items);
    void *const blocks[] = {
        self->met,      self->safe,  self->path.items, self->standings,  self->loads, self->absent,
        self->closures, self->marks, self->won,        self->cone.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
