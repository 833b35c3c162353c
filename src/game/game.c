/* What all games on states share: their reference counts, and lists of moves and facts. */
#include "entente/game/game.h"

#include <string.h>

struct game *game_keep(struct game *game)
{
    game->references++;
    return game;
}

void game_release(struct game *game)
{
    if (game && --game->references == 0)
        game->ops->free(game);
}

void game_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    moves->labels.count = 0;
    moves->successors.count = 0;
    moves->chances.count = 0;
    moves->fault = NULL;
    moves->is_partial = false;
    game->ops->moves(game, state, moves);
}

void game_actions(const struct game *game, const uint64_t *state, int label, int_list *actions)
{
    actions->count = 0;
    if (game->ops->list_actions)
        game->ops->list_actions(game, state, label, actions);
    else
        LIST_PUSH(*actions, label);
}

void game_facts(const struct game *game, const uint64_t *state, int_list *facts)
{
    facts->count = 0;
    if (game->ops->list_facts) {
        game->ops->list_facts(game, state, facts);
        return;
    }
    for (int fact = 0; fact < names_count(game->facts); fact++)
        if (game->ops->holds(game, state, fact))
            LIST_PUSH(*facts, fact);
}

uint64_t *moves_add(struct moves *moves, int label, const uint64_t *state, int state_words)
{
    LIST_PUSH(moves->labels, label);
    LIST_RESERVE(moves->successors, moves->successors.count + state_words);
    uint64_t *successor = moves->successors.items + moves->successors.count;
    moves->successors.count += state_words;
    return memcpy(successor, state, state_words * sizeof(*state));
}

bool moves_have_one_outcome(const struct moves *moves)
{
    for (int i = 1; i < moves->labels.count; i++)
        if (moves->labels.items[i] == moves->labels.items[i - 1])
            return false;
    return true;
}

void moves_free(struct moves *moves)
{
    free(moves->labels.items);
    free(moves->successors.items);
    free(moves->chances.items);
}
