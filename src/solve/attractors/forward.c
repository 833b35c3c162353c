/* Two forward searches of section 11.5 of the thesis: breadth first in a relaxed game, in which an
 * opponent has one move, for a core; and greedy best first on a path's wages, for a winner.
 * Where that drowns in a plateau, a STRIPS game is given to the search for plans. If that finds
 * none, it begins again depth first, by the moves that it has made least.
 */
#include "entente/solve/forward.h"

#include <string.h>

#include "../planning/game_plan.h"
#include "entente/base/guard.h"
#include "entente/base/heap.h"
#include "entente/game/bit_game.h"
#include "entente/game/states.h"
#include "entente/game/strips.h"

enum {
    RELAXED_POSITIONS = 5000,
    RELAXED_STARTS = 16,
    PATH_WORDS = 1 << 20, /* of states and sets, in all */
    EXPANSIONS_PER_STEP = 2000,
    HIRES_PER_GOAL_BIT = 1, /* more is greedier, and finds dearer winners */
};

/* How far from the goal a state seems: the goal's bits that are wrong, if the game has such. */
static int shortfall(const struct game *game, const uint64_t *state)
{
    return game->bits ? bit_game_shortfall(game, state) : 0;
}

static const uint64_t *successor(const struct game *game, const struct moves *moves, int index)
{
    return moves->successors.items + (size_t)index * game->state_words;
}

/* A coalition that picks its start needs one search from all of them, and else one from each. */
static int search_count(const struct game *game)
{
    return game->picks_start ? 1 : game->start_count;
}

static void add_starts(const struct game *game, int search, struct states *states)
{
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    const int last = game->picks_start ? game->start_count - 1 : search;
    for (int i = search; i <= last; i++) {
        game->ops->start(game, i, state);
        states_intern(states, state);
    }
    free(state);
}

/* An opponent goes back to a position that is known already if it can, and else away from the goal.
 */
static int spoiling_move(const struct game *game, const struct moves *moves,
                         const struct states *states)
{
    int worst = 0;
    for (int i = 0; i < moves->labels.count; i++) {
        const uint64_t *next = successor(game, moves, i);
        if (game->ops->is_goal(game, next))
            continue;
        if (states_find(states, next) >= 0)
            return i;
        if (game->ops->is_goal(game, successor(game, moves, worst)) ||
            shortfall(game, next) > shortfall(game, successor(game, moves, worst)))
            worst = i;
    }
    return worst;
}

static struct set *refute(const struct game *game, int search, const struct set *coalition,
                          long *work)
{
    struct states states = {.words = game->state_words};
    struct moves moves = {0};
    struct set *core = set_new(coalition->size);
    add_starts(game, search, &states);
    int next = 0;
    for (; next < states.count && states.count < RELAXED_POSITIONS &&
           !game->ops->is_goal(game, states_at(&states, next));
         next++) {
        const int mover = game->ops->mover(game, states_at(&states, next));
        game_moves(game, states_at(&states, next), &moves);
        const bool spoils = !set_has(coalition, mover) && moves.labels.count > 1;
        if (spoils) {
            set_add(core, mover);
            states_intern(&states, successor(game, &moves, spoiling_move(game, &moves, &states)));
        }
        for (int i = 0; !spoils && i < moves.labels.count; i++)
            states_intern(&states, successor(game, &moves, i));
        *work += 20L * moves.labels.count;
    }
    const bool refuted = next == states.count;
    states_clear(&states);
    moves_free(&moves);
    if (refuted)
        return core;
    free(core);
    return NULL;
}

struct set *refute_by_relaxation(const struct game *game, const struct set *coalition, long *work)
{
    struct set *core = NULL;
    for (int search = 0; !core && search < search_count(game) && search < RELAXED_STARTS; search++)
        core = refute(game, search, coalition, work);
    return core;
}

/* How a position was first reached. */
struct path {
    int parent, chooser; /* -1 if there is none, or if the move was forced */
    int label;           /* of that move, or -1 at a start */
    int64_t wages;
    struct set *hired;
};

struct path_search {
    struct game *game;
    const int64_t *wages;
    bool by_moves;
    int payee_count;
    int64_t bit_price;
    int paths_found;
    int *uses;              /* of each move, once the search is depth first; NULL before */
    struct game_plan *plan; /* while that is under way */
    struct states states;
    LIST(struct path) paths;
    heap open;
    struct moves moves;
};

static void forget_paths(struct path_search *search)
{
    while (search->paths.count > 0)
        free(search->paths.items[--search->paths.count].hired);
    search->open.count = 0;
    states_clear(&search->states);
}

static void begin_path(struct path_search *search)
{
    forget_paths(search);
    add_starts(search->game, search->paths_found, &search->states);
    for (int start = 0; start < search->states.count; start++) {
        LIST_PUSH(search->paths, (struct path){.parent = -1,
                                               .chooser = -1,
                                               .label = -1,
                                               .hired = set_new(search->payee_count)});
        heap_push(&search->open, (struct heap_entry){.item = start});
    }
}

static struct path_search *path_search_new(struct game *game, const int64_t *wages, bool by_moves)
{
    const int agents = names_count(by_moves ? game->actions : game->agents);
    struct path_search *search = memory_new(1, sizeof(*search));
    *search = (struct path_search){.game = game,
                                   .wages = wages,
                                   .by_moves = by_moves,
                                   .payee_count = agents,
                                   .states.words = game->state_words};
    for (int agent = 0; agent < agents; agent++)
        search->bit_price += wages[agent] > 0 ? wages[agent] : 0;
    search->bit_price = HIRES_PER_GOAL_BIT * (search->bit_price / agents) + 1;
    begin_path(search);
    return search;
}

void path_search_free(struct path_search *search)
{
    if (!search)
        return;
    forget_paths(search);
    free(search->paths.items);
    free(search->open.items);
    free(search->uses);
    game_plan_free(search->plan);
    moves_free(&search->moves);
    free(search);
}

static struct heap_entry priority(const struct path_search *search, const struct path *path,
                                  const uint64_t *state, int siblings_from)
{
    const int item = search->paths.count;
    if (search->uses)
        return (struct heap_entry){
            .key = -siblings_from, .tie = search->uses[path->label], .item = item};
    const int left = shortfall(search->game, state);
    const double estimate = (double)path->wages + (double)left * (double)search->bit_price;
    return (struct heap_entry){
        .key = estimate < 0x1p62 ? (int64_t)estimate : INT64_MAX, .tie = left, .item = item};
}

/* Who pays for one of the moves that were last listed, or -1. */
static int payee_of(const struct path_search *search, int mover, int move)
{
    if (search->by_moves)
        return search->moves.labels.items[move];
    return search->moves.labels.count > 1 ? mover : -1;
}

static void expand(struct path_search *search, int position)
{
    const struct game *game = search->game;
    const int mover = game->ops->mover(game, states_at(&search->states, position));
    game_moves(game, states_at(&search->states, position), &search->moves);
    const int siblings_from = search->paths.count;
    if (search->uses && search->paths.items[position].label >= 0)
        search->uses[search->paths.items[position].label]++;
    for (int i = 0; i < search->moves.labels.count; i++) {
        const uint64_t *next = successor(game, &search->moves, i);
        const int payee = payee_of(search, mover, i);
        if ((payee >= 0 && search->wages[payee] < 0) ||
            states_intern(&search->states, next) < search->paths.count)
            continue;
        const struct path *before = &search->paths.items[position];
        struct path path = {.parent = position,
                            .chooser = payee,
                            .label = search->moves.labels.items[i],
                            .wages = before->wages,
                            .hired = set_copy(before->hired)};
        if (payee >= 0 && !set_has(path.hired, payee)) {
            set_add(path.hired, payee);
            path.wages += search->wages[payee];
        }
        heap_push(&search->open, priority(search, &path, next, siblings_from));
        LIST_PUSH(search->paths, path);
    }
}

/* Plays the labels on the game itself, and counts the turns only if they lead to its goal. */
static bool replay(struct path_search *search, const int_list *labels, int *turns)
{
    const struct game *game = search->game;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    int_list payees = {0};
    game->ops->start(game, 0, state);
    for (int step = 0; step < labels->count && !game->ops->is_goal(game, state); step++) {
        game_moves(game, state, &search->moves);
        int move = search->moves.labels.count - 1;
        while (move >= 0 && search->moves.labels.items[move] != labels->items[step])
            move--;
        if (move < 0)
            break;
        LIST_PUSH(payees, payee_of(search, game->ops->mover(game, state), move));
        memcpy(state, successor(game, &search->moves, move), game->state_words * sizeof(*state));
    }
    const bool wins = game->ops->is_goal(game, state);
    for (int i = 0; wins && i < payees.count; i++)
        if (payees.items[i] >= 0)
            turns[payees.items[i]]++;
    free(payees.items);
    free(state);
    return wins;
}

/* Returns whether it has found a path. */
static bool work_on_plan(struct path_search *search, int *turns)
{
    int_list labels = {0};
    const enum verdict verdict = game_plan_step(search->plan, &labels);
    const bool wins = verdict == VERDICT_WINS && replay(search, &labels, turns);
    free(labels.items);
    if (verdict != VERDICT_PENDING)
        DISCARD(game_plan_free, search->plan);
    return wins;
}

static enum verdict path_search_step(struct path_search *search, int *turns)
{
    const struct game *game = search->game;
    if (search->plan)
        return work_on_plan(search, turns) ? VERDICT_WINS : VERDICT_PENDING;
    const long words = game->state_words + search->paths.items[0].hired->word_count + 4;
    for (int budget = EXPANSIONS_PER_STEP; budget > 0; budget--) {
        const bool is_full = search->paths.count * words > PATH_WORDS;
        if (search->open.count == 0 || (is_full && search->uses))
            return VERDICT_GAVE_UP;
        if (is_full) {
            search->uses = memory_new(names_count(game->actions), sizeof(int));
            begin_path(search);
            if (strips_of(game))
                search->plan = game_plan_new(search->game, search->wages, search->by_moves);
            return VERDICT_PENDING;
        }
        int position = heap_pop(&search->open).item;
        if (!game->ops->is_goal(game, states_at(&search->states, position))) {
            expand(search, position);
            continue;
        }
        for (; position >= 0; position = search->paths.items[position].parent)
            if (search->paths.items[position].chooser >= 0)
                turns[search->paths.items[position].chooser]++;
        if (++search->paths_found == search_count(game))
            return VERDICT_WINS;
        begin_path(search);
    }
    return VERDICT_PENDING;
}

enum verdict path_search_serve(struct path_search **slot, struct game *game, bool by_moves,
                               const int64_t *wages, int *turns)
{
    if (wages && !*slot)
        *slot = path_search_new(game, wages, by_moves);
    const enum verdict verdict = wages ? path_search_step(*slot, turns) : VERDICT_GAVE_UP;
    if (verdict != VERDICT_PENDING) {
        path_search_free(*slot);
        *slot = NULL;
    }
    return verdict;
}
