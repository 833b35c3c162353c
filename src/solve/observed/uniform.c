/* Decides a coalition under imperfect information, by the first of these that settles it:
 *
 * - a short search for strategies without memory, which are the easiest to read;
 * - the game in which the members pool what they see. To lose that is final, and if they all see
 *   alike it is their real game;
 * - each group of members who see alike, with perfect recall and against all others;
 * - a complete search with bounded memory.
 *
 * With a stated bound only the searches can win. Without one, a coalition thus wins if one of its
 * groups does with perfect recall, or all of it with MEMORY_OF_SEVERAL. Both only get easier as
 * members join, so winning is monotone. */
#include "uniform.h"

#include <assert.h>

#include "entente/base/guard.h"

/* The budget of an attempt that may be given up. */
enum { LEAST_BUDGET = 200000, BUDGET_PER_EDGE = 20 };

enum { NAMES_IN_A_SENTENCE = 12 };

static const char NOT_BUCHI[] =
    "with perfect recall of observations, a goal that needs something to stop for ever, as `F G p` "
    "does, is not decided; memory=K decides it for strategies with bounded memory";

struct uniform_solver *uniform_solver_new(struct uniform_goal goal, struct information information,
                                          const int_list *members, const int_list *starts)
{
    assert(members->count > 0);
    struct uniform_solver *self = memory_new(1, sizeof(*self));
    *self = (struct uniform_solver){
        .goal = goal, .information = information, .members = *members, .starts = *starts};
    LIST_DETACH(self->members);
    LIST_DETACH(self->starts);
    for (int member = 0; member < members->count; member++) {
        int first = 0;
        while (first < member &&
               (self->groups.items[first] != first ||
                !view_graph_sees_alike(goal.graph, members->items[first], members->items[member])))
            first++;
        LIST_PUSH(self->groups, first);
    }
    self->whole = team_game_new(goal, members, starts);
    return self;
}

static void enter(struct uniform_solver *self, enum uniform_stage stage)
{
    DISCARD(window_search_free, self->search);
    DISCARD(knowledge_sets_free, self->sets);
    DISCARD(team_game_free, self->part);
    self->stage = stage;
}

void uniform_solver_free(struct uniform_solver *self)
{
    if (!self)
        return;
    enter(self, UNIFORM_DONE);
    team_game_free(self->whole);
    json_decref(self->news);
    free(self->members.items);
    free(self->starts.items);
    free(self->groups.items);
    free(self);
}

static void conclude(struct uniform_solver *self, bool wins, bool is_final)
{
    self->wins = wins;
    self->is_final = is_final;
    self->stage = UNIFORM_DONE;
}

static bool is_one_group(const struct uniform_solver *self)
{
    for (int member = 0; member < self->groups.count; member++)
        if (self->groups.items[member] != 0)
            return false;
    return true;
}

static long budget_of(const struct uniform_solver *self)
{
    const struct buchi_game *game = &self->whole->game;
    return LEAST_BUDGET + (long)BUDGET_PER_EDGE * (game->targets.count + game->target_ends.count);
}

static void tell(struct uniform_solver *self, const struct team_game *team, bool wins, json_t *how)
{
    const struct names *agents = &self->goal.graph->model->agent_names;
    struct set *members = set_new(names_count(agents));
    for (int i = 0; i < team->members.count; i++)
        set_add(members, team->members.items[i]);
    struct text_builder builder;
    names_write_set(text_begin(&builder), agents, members, NAMES_IN_A_SENTENCE);
    fprintf(builder.stream, " %s %s", wins ? "wins" : "loses", json_string_value(how));
    char *text = text_end(&builder);
    self->news = json_pack("{sosbso}", "coalition", result_members(agents, members), "winning",
                           wins, "text", result_text(text));
    free(text);
    free(members);
    json_decref(how);
}

/* Takes a step of a search. If that finds strategies, the solver is done. */
static enum search_state search(struct uniform_solver *self, int memory)
{
    if (!self->search)
        self->search = window_search_new(self->whole, memory);
    self->memory = memory;
    const enum search_state state = window_search_step(self->search);
    if (state == SEARCH_GOING)
        return state;
    const long failures = window_search_failures(self->search);
    tell(self, self->whole, state == SEARCH_FOUND,
         json_sprintf("with memory %d, after %ld dead end%s", memory, failures,
                      text_plural(failures)));
    result_put_number(self->news, "dead_ends", (double)failures);
    if (state == SEARCH_FOUND)
        conclude(self, true, true);
    else
        self->least_memory = memory + 1;
    return state;
}

static void glance(struct uniform_solver *self)
{
    const enum search_state state = search(self, 0);
    if (state == SEARCH_EXHAUSTED ||
        (state == SEARCH_GOING && window_search_work(self->search) > budget_of(self)))
        enter(self, UNIFORM_POOLING);
}

/* Takes a step of a game on knowledge sets, and says whether it is solved. */
static bool recall(struct uniform_solver *self, const struct team_game *team, bool is_pooled)
{
    if (!self->sets)
        self->sets = knowledge_sets_new(team);
    if (!knowledge_sets_step(self->sets))
        return false;
    const bool wins = knowledge_sets_win(self->sets);
    const int count = self->sets->sets.count;
    if (!wins || team->is_buchi)
        tell(self, team, wins,
             json_sprintf("with perfect recall%s, on %d knowledge set%s",
                          is_pooled ? " if its members pool what they see" : "", count,
                          text_plural(count)));
    return true;
}

static void pool(struct uniform_solver *self)
{
    const bool is_real = is_one_group(self);
    const bool decides = is_real && !self->information.is_bounded;
    const enum uniform_stage next =
        self->information.is_bounded ? UNIFORM_SEARCHING : UNIFORM_RECALLING;
    if (!recall(self, self->whole, !is_real)) {
        if (!decides && self->sets->work > budget_of(self))
            enter(self, next);
    } else if (!knowledge_sets_win(self->sets)) {
        conclude(self, false, true);
    } else if (decides && self->whole->is_buchi) {
        conclude(self, true, true);
    } else {
        enter(self, next);
    }
}

static void begin_group(struct uniform_solver *self)
{
    int_list members = {0};
    for (int member = 0; member < self->members.count; member++)
        if (self->groups.items[member] == self->group)
            LIST_PUSH(members, self->members.items[member]);
    self->part = team_game_new(self->goal, &members, &self->starts);
    free(members.items);
}

static void try_group(struct uniform_solver *self)
{
    if (!self->part)
        begin_group(self);
    if (!team_game_step(self->part))
        return;
    if (team_game_may_win(self->part)) {
        if (!recall(self, self->part, false))
            return;
        if (knowledge_sets_win(self->sets) && self->part->is_buchi) {
            conclude(self, true, true);
            return;
        }
        /* The optimistic game says nothing, so only a search can still give a verdict. */
        if (knowledge_sets_win(self->sets))
            self->failure = NOT_BUCHI;
    }
    do
        self->group++;
    while (self->group < self->members.count && self->groups.items[self->group] != self->group);
    enter(self, self->group < self->members.count ? UNIFORM_RECALLING : UNIFORM_SEARCHING);
}

static void search_fully(struct uniform_solver *self)
{
    const int memory = self->information.is_bounded ? self->information.memory : MEMORY_OF_SEVERAL;
    if (memory < self->least_memory)
        conclude(self, false, false);
    else
        search(self, memory);
}

bool uniform_solver_step(struct uniform_solver *self)
{
    DISCARD(json_decref, self->news);
    switch (self->stage) {
    case UNIFORM_BUILDING:
        if (team_game_step(self->whole))
            enter(self, UNIFORM_GLANCING);
        break;
    case UNIFORM_GLANCING:
        glance(self);
        break;
    case UNIFORM_POOLING:
        pool(self);
        break;
    case UNIFORM_RECALLING:
        try_group(self);
        break;
    case UNIFORM_SEARCHING:
        search_fully(self);
        break;
    case UNIFORM_DONE:
        break;
    }
    if (self->wins)
        self->failure = NULL;
    return self->stage == UNIFORM_DONE;
}

/* A member's place in the team that has won on knowledge sets, or -1. */
static int place_in_team(const struct uniform_solver *self, int member)
{
    const int_list *team = &self->sets->team->members;
    for (int place = 0; place < team->count; place++)
        if (team->items[place] == self->members.items[member])
            return place;
    return -1;
}

static bool remembers(const struct uniform_solver *self, int member)
{
    return self->search ? self->memory > 0 : place_in_team(self, member) >= 0;
}

int uniform_solver_recall(struct uniform_solver *self, int member, int before, int state)
{
    assert(self->wins);
    const bool begins = before == RECALL_AT_START;
    if (!remembers(self, member))
        return RECALL_AT_START;
    if (self->search)
        return window_search_recall(self->search, member, begins ? WINDOW_AT_START : before, state);
    return knowledge_sets_recall(self->sets, begins ? SET_AT_START : before, state);
}

int uniform_solver_option(const struct uniform_solver *self, int member, int memory, int state)
{
    if (self->search && self->memory == 0)
        memory = window_search_recall(self->search, member, WINDOW_AT_START, state);
    if (self->search)
        return window_search_option(self->search, memory);
    const int choice = knowledge_sets_choice(self->sets, memory);
    if (choice < 0)
        return -1;
    /* Where the play rests, a member may have no action at all. */
    const int_list *team = &self->sets->team->members;
    for (int place = 0; place < team->count; place++)
        if (view_at(self->goal.graph, state, team->items[place])->option_count == 0)
            return -1;
    return team_game_option(self->sets->team, state, choice, place_in_team(self, member));
}
