#include "entente/solve/play.h"

#include <assert.h>
#include <string.h>

#include "entente/solve/solution.h"

/* A position is followed in two games at once: the user's, which has every fact to show, and the
 * one that is solved. */
struct turn {
    uint64_t *whole, *solved;
    int label; /* of the move that was made from it */
};

struct play {
    struct arena *arena;
    struct prices prices;
    struct solution solution;
    struct solution hope; /* for everyone together: where a beaten coalition would like to go */
    LIST(struct turn) turns;
    struct moves moves; /* of the last turn */
    bool knows_start;   /* until then, the first turn has a stand-in */
};

static const struct turn *now(const struct play *play)
{
    return &play->turns.items[play->turns.count - 1];
}

static void list_moves(struct play *play)
{
    const struct game *game = play->arena->game;
    game_moves(game, now(play)->solved, &play->moves);
    if (game->ops->is_goal(game, now(play)->solved))
        play->moves.labels.count = 0;
}

static void begin_at(struct play *play, int start)
{
    assert(play_length(play) == 0);
    const struct arena *arena = play->arena;
    arena->whole->ops->start(arena->whole, start, play->turns.items[0].whole);
    arena->game->ops->start(arena->game, start, play->turns.items[0].solved);
    list_moves(play);
}

struct prices prices_copy(const struct prices *prices, const struct game *game)
{
    return (struct prices){
        prices->units ? memory_copy(prices->units, names_count(game->actions), sizeof(int64_t))
                      : NULL,
        prices->scale};
}

struct play *play_new(struct arena *arena, const struct set *coalition, const struct prices *prices,
                      struct error *error)
{
    if (!arena_allows_plays(arena, prices->units, error))
        return NULL;
    struct play *play = memory_new(1, sizeof(*play));
    play->arena = arena_keep(arena);
    play->prices = prices_copy(prices, arena->game);
    struct set *everyone = set_new_full(coalition->size);
    solution_begin(&play->solution, arena, coalition, play->prices.units, ENGINE_AUTO);
    solution_begin(&play->hope, arena, everyone, NULL, ENGINE_AUTO);
    free(everyone);
    LIST_PUSH(play->turns,
              (struct turn){.whole = memory_new(arena->whole->state_words, sizeof(uint64_t)),
                            .solved = memory_new(arena->game->state_words, sizeof(uint64_t)),
                            .label = -1});
    begin_at(play, 0);
    return play;
}

void play_free(struct play *play)
{
    if (!play)
        return;
    for (int i = 0; i < play->turns.count; i++) {
        free(play->turns.items[i].whole);
        free(play->turns.items[i].solved);
    }
    free(play->turns.items);
    moves_free(&play->moves);
    solution_end(&play->solution);
    solution_end(&play->hope);
    free(play->prices.units);
    arena_release(play->arena);
    free(play);
}

bool play_prepare(struct play *play)
{
    const struct game *game = play->arena->game;
    if (!solution_step(&play->solution))
        return false;
    const bool needs_hope = !game->lasting && !solution_start_rank(&play->solution).won;
    if (needs_hope && !solution_start_rank(&play->hope).won && !solution_step(&play->hope))
        return false;
    /* A coalition that loses from every start picks the one that is nearest the goal. */
    if (!play->knows_start)
        begin_at(play,
                 solution_start(needs_hope && game->picks_start ? &play->hope : &play->solution));
    play->knows_start = true;
    return true;
}

/* The latest earlier turn that had the present position, or -1. */
static int repeated_turn(const struct play *play)
{
    int turn = play_length(play) - 1;
    while (turn >= 0 && memcmp(play->turns.items[turn].solved, now(play)->solved,
                               play->arena->game->state_words * sizeof(uint64_t)) != 0)
        turn--;
    return turn;
}

bool play_repeats_since(const struct play *play, int turn)
{
    return repeated_turn(play) >= turn;
}

enum play_state play_state(const struct play *play)
{
    const struct game *game = play->arena->game;
    if (game->ops->is_goal(game, now(play)->solved))
        return PLAY_WON;
    if (play->moves.labels.count == 0)
        return PLAY_LOST;
    return repeated_turn(play) >= 0 ? PLAY_LOOPED : PLAY_GOING;
}

int play_mover(const struct play *play)
{
    return play_mover_at(play, play_length(play));
}

const int_list *play_choices(const struct play *play)
{
    return &play->moves.labels;
}

/* Among losing moves, both sides take the one nearest the goal, so that a play shows how far the
 * coalition can get. */
static bool prefers(const struct play *play, int move, int other)
{
    const struct rank mine = solution_move_rank(&play->solution, &play->moves, move);
    const struct rank theirs = solution_move_rank(&play->solution, &play->moves, other);
    const bool member = set_has(play->solution.coalition, play_mover(play));
    if (!mine.won && !theirs.won && play->arena->game->lasting)
        return member ? mine.distance > theirs.distance : mine.distance < theirs.distance;
    if (!mine.won && !theirs.won)
        return rank_better(solution_move_rank(&play->hope, &play->moves, move),
                           solution_move_rank(&play->hope, &play->moves, other));
    return member ? rank_better(mine, theirs) : rank_better(theirs, mine);
}

int play_advice(const struct play *play)
{
    int best = 0;
    for (int i = 1; i < play->moves.labels.count; i++)
        best = prefers(play, i, best) ? i : best;
    return play->moves.labels.items[best];
}

bool play_can_block(const struct play *play)
{
    bool some_wins = false;
    for (int i = 0; i < play->moves.labels.count; i++)
        some_wins |= solution_move_rank(&play->solution, &play->moves, i).won;
    return some_wins && !solution_rank(&play->solution, now(play)->solved).won;
}

static uint64_t *successor(const struct game *game, const struct moves *moves, int label)
{
    for (int i = 0; i < moves->labels.count; i++)
        if (moves->labels.items[i] == label)
            return memory_copy(moves->successors.items + (size_t)i * game->state_words,
                               game->state_words, sizeof(uint64_t));
    return NULL;
}

bool play_move(struct play *play, int label)
{
    const struct game *game = play->arena->game;
    uint64_t *solved = successor(game, &play->moves, label);
    /* A saved play is replayed before it is solved, and its first move says where it began. */
    for (int start = 0; !solved && !play->knows_start && start < game->start_count; start++) {
        begin_at(play, start);
        solved = successor(game, &play->moves, label);
    }
    if (!solved)
        return false;
    play->knows_start = true;
    game_moves(play->arena->whole, now(play)->whole, &play->moves);
    play->turns.items[play->turns.count - 1].label = label;
    LIST_PUSH(play->turns,
              (struct turn){successor(play->arena->whole, &play->moves, label), solved, -1});
    list_moves(play);
    return true;
}

void play_undo(struct play *play)
{
    free(now(play)->whole);
    free(now(play)->solved);
    play->turns.count--;
    list_moves(play);
}

int play_length(const struct play *play)
{
    return play->turns.count - 1;
}

int play_label_at(const struct play *play, int turn)
{
    return play->turns.items[turn].label;
}

int play_mover_at(const struct play *play, int turn)
{
    return play->arena->whole->ops->mover(play->arena->whole, play->turns.items[turn].whole);
}

void play_facts_at(const struct play *play, int turn, int_list *facts)
{
    game_facts(play->arena->whole, play->turns.items[turn].whole, facts);
}

static json_t *describe_facts(const struct play *play, int turn)
{
    int_list facts = {0};
    play_facts_at(play, turn, &facts);
    json_t *names = json_array();
    for (int i = 0; i < facts.count; i++)
        json_array_append_new(names,
                              result_text(names_at(play->arena->whole->facts, facts.items[i])));
    free(facts.items);
    return names;
}

static void put_rank(json_t *fields, const struct play *play, struct rank rank)
{
    result_put_flag(fields, "winning", rank.won);
    result_put(fields, "within",
               rank.won && !play->arena->game->lasting && !play->prices.units
                   ? result_number(rank.distance)
                   : json_null());
    result_put(fields, "cost",
               rank.won && play->prices.units
                   ? result_number((double)rank.cost / play->prices.scale)
                   : json_null());
}

static json_t *describe_choices(const struct play *play, const struct moves *moves)
{
    json_t *choices = json_array();
    for (int i = 0; i < moves->labels.count; i++) {
        json_t *choice = json_object();
        result_put_text(choice, "move",
                        names_at(play->arena->whole->actions, moves->labels.items[i]));
        put_rank(choice, play, solution_move_rank(&play->solution, moves, i));
        json_array_append_new(choices, choice);
    }
    return choices;
}

/* A move that loses is given with one that would have won `instead`, if there was one. */
static json_t *describe_turn(const struct play *play, int turn, struct moves *moves)
{
    const struct game *game = play->arena->game;
    const bool winning = solution_rank(&play->solution, play->turns.items[turn + 1].solved).won;
    const char *instead = NULL;
    game_moves(game, play->turns.items[turn].solved, moves);
    for (int i = 0; !winning && !instead && i < moves->labels.count; i++)
        if (solution_move_rank(&play->solution, moves, i).won)
            instead = names_at(game->actions, moves->labels.items[i]);
    json_t *fields = json_object();
    result_put_number(fields, "number", turn + 1);
    result_put_flag(fields, "forced", moves->labels.count == 1);
    result_put_text(fields, "agent", names_at(game->agents, play_mover_at(play, turn)));
    result_put_flag(fields, "member", set_has(play->solution.coalition, play_mover_at(play, turn)));
    result_put_text(fields, "move", names_at(game->actions, play_label_at(play, turn)));
    result_put(fields, "facts", describe_facts(play, turn));
    result_put_flag(fields, "winning", winning);
    result_put_text(fields, "instead", instead);
    return fields;
}

void play_report(const struct play *play, json_t *result)
{
    static const char *const states[] = {"going", "won", "lost", "looped"};
    const struct game *game = play->arena->game;
    const int repeated = repeated_turn(play);
    result_put(result, "coalition", result_members(game->agents, play->solution.coalition));
    put_rank(result, play, solution_rank(&play->solution, now(play)->solved));
    result_put_text(result, "state", states[play_state(play)]);
    const int progress =
        game->ops->progress ? game->ops->progress(game, now(play)->solved) : AUTOMATON_MET;
    result_put_flag(result, "stays", progress >= 0 && play_state(play) == PLAY_WON);
    result_put_flag(result, "broken", progress == AUTOMATON_BROKEN);
    result_put(result, "repeats", repeated < 0 ? json_null() : result_number(repeated + 1));
    result_put_text(result, "mover", names_at(game->agents, play_mover(play)));
    result_put(result, "facts", describe_facts(play, play_length(play)));
    result_put(result, "choices", describe_choices(play, &play->moves));
    json_t *turns = json_array();
    struct moves moves = {0};
    for (int turn = 0; turn < play_length(play); turn++)
        json_array_append_new(turns, describe_turn(play, turn, &moves));
    moves_free(&moves);
    result_put(result, "moves", turns);
}
