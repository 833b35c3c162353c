/* The positions of a game as a drawing. They are made as they are met, first along the marked play
 * and then breadth first, so a part of any game can be drawn. */
#include <assert.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "entente/formats/drawing.h"
#include "entente/game/states.h"

/* A drawing with a fan keeps so many moves at each end of a long play. */
enum { ROUTE_END = 8, LONGEST_POSITION = 60, MOST_STARTS_TRIED = 1000 };

enum { EFFORT_PER_MOVE = 1500 };

struct step {
    int from, to, label; /* the first two are among the route's states */
};

struct drafter {
    const struct game *game;
    const struct marks *marks;
    const struct drawing_options *options;
    struct drawing drawing;
    struct states states; /* numbered as the nodes are */
    struct moves moves;
    struct states visited; /* by the route */
    LIST(struct step) route;
    int skipped; /* of its steps, after the first ROUTE_END */
};

static char *move_text(const struct game *game, const uint64_t *state, int label)
{
    if (game->ops->mover(game, state) != GAME_EVERYONE)
        return text_copy(names_at(game->actions, label));
    struct text_builder builder;
    game->ops->write_joint_action(text_begin(&builder), game, state, label);
    return text_end(&builder);
}

static const uint64_t *successor(const struct drafter *self, int move)
{
    return self->moves.successors.items + (size_t)move * self->game->state_words;
}

/* A play of a model has `agent=action` where the turn-based game has `agent.action`. */
static bool is_named(const char *move, const char *name)
{
    const size_t agent = strcspn(name, "=");
    return text_equal(move, name) ||
           (name[agent] && strncmp(move, name, agent) == 0 && move[agent] == '.' &&
            text_equal(move + agent + 1, name + agent + 1));
}

/* The move of this name, or -1 if there is none or it has several outcomes. */
static int find_move(struct drafter *self, const uint64_t *state, const char *name)
{
    game_moves(self->game, state, &self->moves);
    int found = -1;
    int matches = 0;
    for (int move = 0; move < self->moves.labels.count; move++) {
        char *text = move_text(self->game, state, self->moves.labels.items[move]);
        if (is_named(text, name)) {
            found = move;
            matches++;
        }
        free(text);
    }
    return matches == 1 && !self->moves.is_partial ? found : -1;
}

static bool follow_from(struct drafter *self, int start)
{
    uint64_t *state = memory_new(self->game->state_words, sizeof(*state));
    self->game->ops->start(self->game, start, state);
    int from = states_intern(&self->visited, state);
    free(state);
    self->route.count = 0;
    for (int i = 0; i < self->marks->route.count; i++) {
        const int move =
            find_move(self, states_at(&self->visited, from), self->marks->route.items[i]);
        if (move < 0)
            return false;
        const int to = states_intern(&self->visited, successor(self, move));
        LIST_PUSH(self->route,
                  (struct step){.from = from, .to = to, .label = self->moves.labels.items[move]});
        from = to;
    }
    return true;
}

/* The play is known only by its moves, so it is marked only if they allow no other reading. */
static void find_route(struct drafter *self)
{
    int found = 0;
    int matches = 0;
    if (self->marks->route.count == 0 || self->game->start_count > MOST_STARTS_TRIED)
        return;
    for (int start = 0; start < self->game->start_count && matches < 2; start++) {
        if (follow_from(self, start)) {
            found = start;
            matches++;
        }
    }
    if (matches != 1 || !follow_from(self, found))
        self->route.count = 0;
}

/* A new text of the facts of a state, less those of another, which may be NULL. */
static char *facts_text(const struct game *game, const uint64_t *state, const uint64_t *less)
{
    int_list facts = {0};
    int_list others = {0};
    if (less)
        game_facts(game, less, &others);
    game_facts(game, state, &facts);
    /* Only now, since a model names its facts as it meets them. */
    struct set *excluded = set_new(names_count(game->facts));
    for (int i = 0; i < others.count; i++)
        set_add(excluded, others.items[i]);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0, written = 0; i < facts.count; i++)
        if (!set_has(excluded, facts.items[i]))
            fprintf(out, "%s%s", written++ ? ", " : "", names_at(game->facts, facts.items[i]));
    free(facts.items);
    free(others.items);
    free(excluded);
    return text_end(&builder);
}

/* Takes over a text of facts, and returns a new one with the values of the variables before them.
 */
static char *with_values(const struct game *game, const uint64_t *state, char *facts)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    json_t *values = game->ops->describe_state(game, state);
    const char *separator = "";
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(values, name, value) {
        fprintf(out, "%s%s = ", separator, name);
        result_write_literal(out, value);
        separator = ", ";
    }
    fprintf(out, "%s%s", *facts ? separator : "", facts);
    json_decref(values);
    free(facts);
    return text_end(&builder);
}

static char *position_text(struct drafter *self, const uint64_t *state, const uint64_t *before)
{
    char *whole = facts_text(self->game, state, NULL);
    if (self->options->adds_values)
        whole = with_values(self->game, state, whole);
    if (!self->options->is_brief || self->options->is_for_screen || !before ||
        strlen(whole) <= LONGEST_POSITION)
        return whole;
    char *added = facts_text(self->game, state, before);
    char *lost = facts_text(self->game, before, state);
    if (!text_equal(added, whole)) {
        free(whole);
        whole = *added ? text_format("+ %s", added)
                       : text_format(*lost ? "no longer %s" : "as before%s", lost);
        self->drawing.has_changes = true;
    }
    free(added);
    free(lost);
    return whole;
}

/* The node of a state, which is added if there is room; else -1. */
static int node_of(struct drafter *self, const uint64_t *state, const uint64_t *before)
{
    const int known = states_find(&self->states, state);
    if (known >= 0 || self->states.count >= self->options->most_nodes)
        return known;
    const struct drawing_node node = {.name = position_text(self, state, before),
                                      .is_goal = self->game->ops->is_goal(self->game, state)};
    LIST_PUSH(self->drawing.nodes, node);
    return states_intern(&self->states, state);
}

static void place_route(struct drafter *self)
{
    const int length = self->route.count;
    const int skipped =
        self->options->fan && !self->options->is_for_screen && length > 2 * ROUTE_END + 1
            ? length - 2 * ROUTE_END
            : 0;
    self->skipped = skipped;
    for (int i = 0; i < length; i++) {
        const bool is_gap = skipped && i == ROUTE_END;
        const uint64_t *before = states_at(&self->visited, self->route.items[i].from);
        i += is_gap ? skipped - 1 : 0;
        const int from = node_of(self, before, NULL);
        const int to = node_of(self, states_at(&self->visited, self->route.items[i].to), before);
        if (from < 0 || to < 0)
            return;
        assert(self->drawing.nodes.items);
        self->drawing.nodes.items[from].marks |= MARK_ROUTE;
        self->drawing.nodes.items[to].marks |= MARK_ROUTE;
        if (self->marks->is_play && i + 1 == length)
            self->drawing.nodes.items[to].marks |= MARK_HERE;
        if (!is_gap)
            continue;
        LIST_PUSH(self->drawing.edges,
                  (struct drawing_edge){.from = from,
                                        .to = to,
                                        .label = text_format("%d more moves", skipped),
                                        .is_dashed = true,
                                        .marks = MARK_ROUTE});
        self->drawing.is_partial = true;
    }
}

/* Only the starts have nodes so far. One is marked if no other has the facts of the play. */
static void mark_start_of_play(struct drafter *self)
{
    int found = 0;
    int matches = 0;
    int_list facts = {0};
    for (int node = 0; node < self->drawing.nodes.count; node++) {
        game_facts(self->game, states_at(&self->states, node), &facts);
        bool is_same = facts.count == names_count(&self->marks->here);
        for (int i = 0; i < facts.count; i++)
            is_same &=
                names_find(&self->marks->here, names_at(self->game->facts, facts.items[i])) >= 0;
        if (is_same || self->drawing.nodes.count == 1) {
            found = node;
            matches++;
        }
    }
    free(facts.items);
    if (matches == 1)
        self->drawing.nodes.items[found].marks |= MARK_HERE | MARK_ROUTE;
}

static void place_starts(struct drafter *self)
{
    uint64_t *state = memory_new(self->game->state_words, sizeof(*state));
    const int fan = self->options->fan;
    for (int start = 0; start < self->game->start_count; start++) {
        self->game->ops->start(self->game, start, state);
        const int node =
            fan && start >= fan ? states_find(&self->states, state) : node_of(self, state, NULL);
        assert(node < self->drawing.nodes.count && (node < 0 || self->drawing.nodes.items));
        if (node >= 0)
            self->drawing.nodes.items[node].is_start = true;
        else
            self->drawing.is_partial = true;
    }
    free(state);
    if (self->marks->is_play && self->marks->route.count == 0)
        mark_start_of_play(self);
}

static unsigned marks_of_move(const struct drafter *self, const uint64_t *state, int label,
                              const char *text)
{
    unsigned marks = names_find(&self->marks->moves, text) >= 0 ? MARK_BLOCK : 0;
    if (self->marks->question == ASKS_OF_BLOCK && names_find(&self->marks->core, text) >= 0)
        marks |= MARK_CORE;
    const int from = self->route.count > 0 ? states_find(&self->visited, state) : -1;
    for (int i = 0; from >= 0 && i < self->route.count; i++)
        if (self->route.items[i].from == from && self->route.items[i].label == label &&
            (i < ROUTE_END || i >= ROUTE_END + self->skipped))
            marks |= MARK_ROUTE;
    return marks;
}

/* Gives an arrow its brief label, and says whether it is worth drawing. Those of its node begin at
 * `first`. */
static bool abridge(struct drafter *self, struct drawing_edge *edge, bool is_joint, int first)
{
    const struct edge_game *network = self->options->network;
    const int label = network ? names_find(&network->edges, edge->label) : -1;
    if (label >= 0) {
        const bool is_refusal = label >= names_count(&network->edges) - network->refusal_count;
        free(edge->label);
        edge->label = edge->price > 0 ? text_format("%.15g", edge->price) : NULL;
        self->drawing.has_prices |= edge->price > 0;
        self->drawing.nodes.items[edge->from].may_stay |= is_refusal;
        return edge->marks || !is_refusal;
    }
    if (!is_joint || edge->marks)
        return true;
    if (!self->options->is_for_screen)
        DISCARD(free, edge->label);
    watchdog_count(self->drawing.edges.count - first);
    for (int i = first; edge->to >= 0 && i < self->drawing.edges.count; i++)
        if (self->drawing.edges.items[i].to == edge->to)
            return false;
    return edge->to != edge->from;
}

static void name_mover(struct drafter *self, int position, int mover)
{
    struct drawing_node *node = &self->drawing.nodes.items[position];
    const char *agent = names_at(self->game->agents, mover);
    node->owner = text_copy(agent);
    if (self->options->is_brief && !self->options->is_for_screen &&
        game_agent_count(self->game) == 1)
        return;
    if (names_find(&self->marks->core, agent) >= 0)
        node->marks |= MARK_CORE;
    if (!self->options->is_brief || !text_equal(agent, node->name))
        node->rule = text_format("%s to move", agent);
    if (names_find(&self->marks->answer, agent) >= 0)
        node->marks |= MARK_MEMBER;
    if (names_find(&self->marks->block, agent) >= 0)
        node->marks |= MARK_BLOCK;
}

static double price_of(const struct drafter *self, const uint64_t *state, int label)
{
    if (!self->options->prices)
        return 0;
    int_list actions = {0};
    double price = 0;
    game_actions(self->game, state, label, &actions);
    for (int i = 0; i < actions.count; i++)
        price += self->options->prices[actions.items[i]];
    free(actions.items);
    return price;
}

static void add_chance(struct drawing_edge *edge, const struct moves *moves, int move)
{
    if (move >= moves->chances.count || moves->chances.items[move] == 1)
        return;
    char *label = text_format("%s%s%.3g%%", edge->label, *edge->label ? " " : "",
                              100 * moves->chances.items[move]);
    free(edge->label);
    edge->label = label;
}

static void expand(struct drafter *self, int position, const uint64_t *state)
{
    game_moves(self->game, state, &self->moves);
    watchdog_count((long)EFFORT_PER_MOVE * self->moves.labels.count);
    self->drawing.is_partial |= self->moves.is_partial;
    if (self->moves.labels.count == 0)
        return;
    const int mover = self->game->ops->mover(self->game, state);
    self->drawing.is_reachability &= mover >= 0 && moves_have_one_outcome(&self->moves);
    if (mover >= 0)
        name_mover(self, position, mover);
    /* A part shows the play, and one step to its sides. */
    if (self->options->fan && self->route.count > 0 &&
        !(self->drawing.nodes.items[position].marks & MARK_ROUTE)) {
        self->drawing.nodes.items[position].omitted =
            self->options->is_for_screen ? self->moves.labels.count : 0;
        self->drawing.is_partial = true;
        return;
    }
    const int first = self->drawing.edges.count;
    for (int move = 0, unmarked = 0; move < self->moves.labels.count; move++) {
        const int label = self->moves.labels.items[move];
        struct drawing_edge edge = {.from = position,
                                    .to = states_find(&self->states, successor(self, move)),
                                    .label = move_text(self->game, state, label)};
        edge.marks = marks_of_move(self, state, label, edge.label);
        edge.price = mover >= 0 ? price_of(self, state, label) : 0;
        add_chance(&edge, &self->moves, move);
        if (self->options->is_brief && !abridge(self, &edge, mover == GAME_EVERYONE, first)) {
            free(edge.label);
            continue;
        }
        const bool fits = edge.marks || !self->options->fan || unmarked < self->options->fan;
        edge.to = fits ? node_of(self, successor(self, move), state) : -1;
        if (edge.to >= 0) {
            unmarked += !edge.marks;
            LIST_PUSH(self->drawing.edges, edge);
            continue;
        }
        free(edge.label);
        self->drawing.nodes.items[position].omitted++;
        self->drawing.is_partial = true;
    }
}

struct drawing drawing_of_game(const struct game *game, const struct marks *marks,
                               const struct drawing_options *options)
{
    struct drafter self = {.game = game,
                           .marks = marks,
                           .options = options,
                           .drawing.picks_start = game->picks_start,
                           .drawing.is_reachability =
                               !game->lasting && !game->has_chance && !game->ops->wins_by_staying,
                           .drawing.is_network = options->network != NULL,
                           .states.words = game->state_words,
                           .visited.words = game->state_words};
    find_route(&self);
    place_route(&self);
    place_starts(&self);
    int position = 0;
    /* A drawing that was to be whole is of no use once it is not. */
    for (; position < self.states.count && (options->fan || !self.drawing.is_partial) &&
           !watchdog_poll();
         position++) {
        /* Adding a state may move the others. */
        uint64_t *state =
            memory_copy(states_at(&self.states, position), game->state_words, sizeof(*state));
        if (!self.drawing.nodes.items[position].is_goal)
            expand(&self, position, state);
        free(state);
    }
    self.drawing.is_partial |= position < self.states.count;
    states_clear(&self.states);
    states_clear(&self.visited);
    moves_free(&self.moves);
    free(self.route.items);
    return self.drawing;
}
