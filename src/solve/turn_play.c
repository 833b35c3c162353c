/* The rules of a play of a turn-based game. The game is solved for a coalition, and the ranks of
 * its attractor (solution.h) say of each move whether it wins, how soon and at what cost. */
#include "turn_play.h"

#include <assert.h>
#include <string.h>

static const struct turn_play *turn_play_of(const struct play *play)
{
    return (const struct turn_play *)play;
}

static const struct turn_position *now(const struct turn_play *self)
{
    assert(self->turns.count > 0);
    return &self->turns.items[self->turns.count - 1];
}

static int mover_at(const struct turn_play *self, int turn)
{
    return self->arena->whole->ops->mover(self->arena->whole, self->turns.items[turn].whole);
}

/* A coalition that loses from every start picks the one that is nearest the goal. */
static int default_start(const struct turn_play *self)
{
    const struct game *game = self->arena->game;
    const bool tries =
        game->picks_start && !game->lasting && !solution_start_rank(&self->solution).won;
    return solution_start(tries ? &self->cooperative : &self->solution);
}

static bool solve(struct play *play)
{
    struct turn_play *self = (struct turn_play *)play;
    if (!solution_step(&self->solution))
        return false;
    if (self->arena->game->lasting || solution_start_rank(&self->solution).won)
        return true;
    return solution_start_rank(&self->cooperative).won || solution_step(&self->cooperative);
}

/* Takes over the states. */
static void arrive(struct turn_play *self, uint64_t *whole, uint64_t *solved)
{
    const struct game *game = self->arena->game;
    LIST_PUSH(self->turns, (struct turn_position){.solved = solved, .label = -1});
    self->turns.items[self->turns.count - 1].whole = whole;
    game_moves(game, solved, &self->moves);
    if (game->ops->is_goal(game, solved))
        self->moves.labels.count = 0;
    self->play.length = self->turns.count - 1;
    self->play.decider = self->moves.labels.count ? mover_at(self, self->play.length) : PLAY_OVER;
    self->play.choices.count = 0;
    for (int i = 0; i < self->moves.labels.count; i++)
        LIST_PUSH(self->play.choices, self->moves.labels.items[i]);
}

static uint64_t *start_state(const struct game *game, int start)
{
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    game->ops->start(game, start, state);
    return state;
}

static void drop_turns(struct turn_play *self)
{
    for (; self->turns.count > 0; self->turns.count--) {
        free(now(self)->whole);
        free(now(self)->solved);
    }
}

static void begin_at(struct turn_play *self, int start)
{
    drop_turns(self);
    arrive(self, start_state(self->arena->whole, start), start_state(self->arena->game, start));
}

void turn_play_begin_in(struct play *play, const uint64_t *state)
{
    struct turn_play *self = (struct turn_play *)play;
    const struct game *game = self->arena->whole;
    uint64_t *other = start_state(game, 0);
    int start = 0;
    while (memcmp(other, state, game->state_words * sizeof(*state)) != 0) {
        start++;
        assert(start < game->start_count);
        game->ops->start(game, start, other);
    }
    free(other);
    begin_at(self, start);
}

static int index_of(const struct moves *moves, int label)
{
    for (int i = 0; i < moves->labels.count; i++)
        if (moves->labels.items[i] == label)
            return i;
    return -1;
}

/* The start of a play whose user does not pick one, or -1 until the game is solved. */
static int known_start(struct turn_play *self)
{
    const struct play *play = &self->play;
    const int count = self->arena->game->start_count;
    const long stored = result_index(play->start);
    if (stored >= 0 && stored < count)
        return (int)stored;
    /* An older session has only the moves, of which the first says where they began. */
    for (int start = 0; play->committed > 0 && start < count; start++) {
        begin_at(self, start);
        if (index_of(&self->moves, play->decisions.items[0].choice) >= 0)
            return start;
    }
    return play->is_solved ? default_start(self) : -1;
}

static void restart(struct play *play)
{
    struct turn_play *self = (struct turn_play *)play;
    const int count = self->arena->game->start_count;
    const int start = count == 1 ? 0 : play->control.start ? -1 : known_start(self);
    if (start >= 0) {
        json_t *stored = json_integer(start);
        json_decref(play->start);
        play->start = stored;
        begin_at(self, start);
        return;
    }
    drop_turns(self);
    play->decider = PLAY_START;
    play->length = 0;
    play_number_choices(play, play->control.start ? count : 0);
}

static uint64_t *successor(const struct game *game, const struct moves *moves, int label)
{
    const int index = index_of(moves, label);
    assert(index >= 0);
    return memory_copy(moves->successors.items + (size_t)index * game->state_words,
                       game->state_words, sizeof(uint64_t));
}

static void decide(struct play *play, int choice)
{
    struct turn_play *self = (struct turn_play *)play;
    if (play->decider == PLAY_START) {
        begin_at(self, choice);
        return;
    }
    uint64_t *solved = successor(self->arena->game, &self->moves, choice);
    game_moves(self->arena->whole, now(self)->whole, &self->moves);
    self->turns.items[play->length].label = choice;
    arrive(self, successor(self->arena->whole, &self->moves, choice), solved);
}

static json_t *describe_facts(const struct turn_play *self, const uint64_t *state)
{
    const struct game *game = self->arena->whole;
    int_list facts = {0};
    game_facts(game, state, &facts);
    json_t *names = json_array();
    for (int i = 0; i < facts.count; i++)
        json_array_append_new(names, result_text(names_at(game->facts, facts.items[i])));
    free(facts.items);
    return names;
}

/* A start is known by what is true there, which in a network is the name of its node. */
static char *name(const struct play *play, int choice)
{
    const struct turn_play *self = turn_play_of(play);
    if (play->decider != PLAY_START)
        return text_copy(names_at(self->arena->whole->actions, choice));
    uint64_t *state = start_state(self->arena->whole, choice);
    json_t *facts = describe_facts(self, state);
    char *text =
        result_format_value(json_array_size(facts) == 1 ? json_array_get(facts, 0) : facts);
    json_decref(facts);
    free(state);
    return text;
}

/* Among losing moves, both sides take the one nearest the goal, so that a play shows how far the
 * coalition can get. Where the goal is to last, a member holds out as long as it can. */
static bool prefers(const struct turn_play *self, int move, int other)
{
    const struct rank mine = solution_move_rank(&self->solution, &self->moves, move);
    const struct rank theirs = solution_move_rank(&self->solution, &self->moves, other);
    const bool member = set_has(self->solution.coalition, self->play.decider);
    if (mine.won || theirs.won)
        return member ? rank_better(mine, theirs) : rank_better(theirs, mine);
    if (self->arena->game->lasting)
        return member ? mine.distance > theirs.distance : mine.distance < theirs.distance;
    return rank_better(solution_move_rank(&self->cooperative, &self->moves, move),
                       solution_move_rank(&self->cooperative, &self->moves, other));
}

static int advise(const struct play *play)
{
    if (play->decider == PLAY_START)
        return default_start(turn_play_of(play));
    int best = 0;
    for (int i = 1; i < play->choices.count; i++)
        if (prefers(turn_play_of(play), i, best))
            best = i;
    return play->choices.items[best];
}

static int reply(const struct play *play)
{
    const struct machine *machine = turn_play_of(play)->machine;
    if (machine && names_find(&machine->agents, names_at(play->agents, play->decider)) >= 0)
        return turn_play_machine_choice(turn_play_of(play));
    return advise(play);
}

/* The latest earlier turn that had the present position, or -1. */
static int repeated_turn(const struct turn_play *self)
{
    int turn = self->play.length - 1;
    while (turn >= 0 && memcmp(self->turns.items[turn].solved, now(self)->solved,
                               self->arena->game->state_words * sizeof(uint64_t)) != 0)
        turn--;
    return turn;
}

static bool repeats_since(const struct play *play, int length)
{
    return repeated_turn(turn_play_of(play)) >= length;
}

bool turn_play_can_block(const struct play *play)
{
    const struct turn_play *self = turn_play_of(play);
    bool some_wins = false;
    for (int i = 0; i < self->moves.labels.count; i++)
        some_wins |= solution_move_rank(&self->solution, &self->moves, i).won;
    return some_wins && !solution_rank(&self->solution, now(self)->solved).won;
}

static void put_rank(json_t *fields, const struct turn_play *self, struct rank rank)
{
    const bool has_distance = rank.won && !self->arena->game->lasting && !self->prices.units;
    const bool has_cost = rank.won && self->prices.units;
    result_put_flag(fields, "winning", rank.won);
    result_put(fields, "within", has_distance ? result_number(rank.distance) : json_null());
    result_put(fields, "cost",
               has_cost ? result_number((double)rank.cost / self->prices.scale) : json_null());
}

/* A move that loses is given with one that would have won `instead`, if there was one. */
static json_t *describe_turn(const struct turn_play *self, int turn, struct moves *moves)
{
    const struct game *game = self->arena->game;
    const struct turn_position *position = &self->turns.items[turn];
    const bool winning = solution_rank(&self->solution, position[1].solved).won;
    const char *instead = NULL;
    game_moves(game, position->solved, moves);
    for (int i = 0; self->play.is_solved && !winning && !instead && i < moves->labels.count; i++)
        if (solution_move_rank(&self->solution, moves, i).won)
            instead = names_at(game->actions, moves->labels.items[i]);
    json_t *fields = json_object();
    result_put_number(fields, "number", turn + 1);
    result_put_flag(fields, "forced", moves->labels.count == 1);
    result_put_text(fields, "agent", names_at(game->agents, mover_at(self, turn)));
    result_put_flag(fields, "member", set_has(self->solution.coalition, mover_at(self, turn)));
    result_put_text(fields, "move", names_at(game->actions, position->label));
    result_put(fields, "facts", describe_facts(self, position->whole));
    result_put(fields, "winning", self->play.is_solved ? json_boolean(winning) : json_null());
    result_put_text(fields, "instead", instead);
    return fields;
}

static void report_position(const struct turn_play *self, json_t *result)
{
    const struct game *game = self->arena->game;
    const uint64_t *state = now(self)->solved;
    const bool is_won = game->ops->is_goal(game, state);
    const int repeated = repeated_turn(self);
    const int progress = game->ops->progress ? game->ops->progress(game, state) : AUTOMATON_MET;
    if (self->play.is_solved)
        put_rank(result, self, solution_rank(&self->solution, state));
    else if (self->play.decider == PLAY_OVER)
        result_put_flag(result, "winning", is_won);
    if (self->play.decider == PLAY_OVER)
        result_put_text(result, "state", is_won ? "won" : "lost");
    else
        result_put_text(result, "state", repeated >= 0 ? "looped" : "going");
    result_put_flag(result, "stays", is_won && progress >= 0);
    result_put_flag(result, "broken", progress == AUTOMATON_BROKEN);
    result_put(result, "repeats", repeated < 0 ? json_null() : result_number(repeated + 1));
    result_put_text(result, "mover", names_at(game->agents, mover_at(self, self->play.length)));
    result_put(result, "facts", describe_facts(self, now(self)->whole));
    result_put_flag(result, "machine_stuck",
                    self->machine && self->play.is_solved && play_is_stuck(&self->play));
}

/* A play that has been reopened is not solved yet, and then has its position but no outlook. */
static void report(const struct play *play, json_t *result)
{
    const struct turn_play *self = turn_play_of(play);
    const bool has_begun = play->decider != PLAY_START;
    result_put(result, "coalition", result_members(play->agents, self->solution.coalition));
    result_put(result, "winning", json_null());
    if (has_begun) {
        report_position(self, result);
    } else if (play->is_solved || play->control.start) {
        if (play->is_solved)
            put_rank(result, self, solution_start_rank(&self->solution));
        result_put_text(result, "state", "going");
        result_put_text(result, "picking", "start");
    }
    json_t *choices = play_describe_choices(play);
    for (int i = 0; play->is_solved && i < play->choices.count; i++)
        put_rank(json_array_get(choices, i), self,
                 has_begun ? solution_move_rank(&self->solution, &self->moves, i)
                           : solution_rank_of_start(&self->solution, i));
    result_put(result, "choices", choices);
    json_t *turns = json_array();
    struct moves moves = {0};
    for (int turn = 0; turn < play->length; turn++)
        json_array_append_new(turns, describe_turn(self, turn, &moves));
    moves_free(&moves);
    result_put(result, "moves", turns);
}

static void free_play(struct play *play)
{
    struct turn_play *self = (struct turn_play *)play;
    drop_turns(self);
    free(self->turns.items);
    moves_free(&self->moves);
    solution_end(&self->solution);
    solution_end(&self->cooperative);
    free(self->prices.units);
    arena_release(self->arena);
    free(self);
}

struct prices prices_copy(const struct prices *prices, const struct game *game)
{
    struct prices copy = *prices;
    if (prices->units)
        copy.units = memory_copy(prices->units, names_count(game->actions), sizeof(int64_t));
    return copy;
}

struct play *turn_play_new(struct arena *arena, const struct set *coalition,
                           const struct prices *prices, const struct machine *machine,
                           struct error *error)
{
    static const struct play_ops ops = {.view = "play",
                                        .solve = solve,
                                        .restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .advise = advise,
                                        .reply = reply,
                                        .repeats_since = repeats_since,
                                        .report = report,
                                        .free = free_play};
    arena = arena_of_moves(arena);
    if (!arena_allows_plays(arena, prices->units, error))
        return NULL;
    if (machine && !machine_suits(machine, arena->whole, error))
        return NULL;
    struct turn_play *self = memory_new(1, sizeof(*self));
    *self = (struct turn_play){.play = {.ops = &ops, .agents = arena->whole->agents},
                               .arena = arena_keep(arena),
                               .prices = prices_copy(prices, arena->game),
                               .machine = machine};
    struct set *everyone = set_new_full(coalition->size);
    solution_begin(&self->solution, arena, coalition, self->prices.units, ENGINE_AUTO);
    solution_begin(&self->cooperative, arena, everyone, NULL, ENGINE_AUTO);
    free(everyone);
    return &self->play;
}
