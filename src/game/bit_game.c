/* The explicit side of a game on bits. A packed state holds the mover, and then the bits. */
#include "entente/game/bit_game.h"

#include <string.h>

#include "entente/base/watchdog.h"
#include "entente/game/symbolic.h"

enum { MOVER_BITS = 16, MOVER_MASK = (1 << MOVER_BITS) - 1, EFFORT_PER_RULE = 6 };

_Static_assert(GAME_MAX_AGENTS <= (int)MOVER_MASK, "a packed state must hold any mover");

void bit_game_index(struct bit_game *bits)
{
    const int count = bits->rules.count;
    int *owners = memory_new(count, sizeof(int));
    int *nexts = memory_new(count, sizeof(int));
    int *last_source = memory_new(bits->agent_count, sizeof(int));
    for (int i = 0; i < count; i++)
        owners[i] = bits->rules.items[i].owner;
    bits->rules_of = adjacency_group(bits->agent_count, owners, NULL, count);
    for (int i = 0; i < count; i++) {
        const struct bit_rule *rule = &bits->rules.items[bits->rules_of.items[i]];
        owners[i] = rule->owner;
        nexts[i] = last_source[rule->next] == rule->owner + 1 ? -1 : rule->next;
        last_source[rule->next] = rule->owner + 1;
    }
    bits->sources = adjacency_group(bits->agent_count, nexts, owners, count);
    free(last_source);
    free(nexts);
    free(owners);
}

void bit_game_free(struct bit_game *bits)
{
    for (int i = 0; i < bits->rules.count; i++) {
        free(bits->rules.items[i].guard.items);
        free(bits->rules.items[i].effect.items);
    }
    for (int i = 0; i < bits->facts.count; i++)
        free(bits->facts.items[i].items);
    free(bits->facts.items);
    free(bits->rules.items);
    free(bits->goal.items);
    free(bits->start);
    adjacency_free(&bits->rules_of);
    adjacency_free(&bits->sources);
}

int bit_game_state_words(const struct bit_game *bits)
{
    return (MOVER_BITS + bits->bit_count + 63) / 64;
}

static void put_bit(uint64_t *state, int bit, bool value)
{
    const int at = bit + MOVER_BITS;
    state[at >> 6] = (state[at >> 6] & ~(UINT64_C(1) << (at & 63))) | (uint64_t)value << (at & 63);
}

static bool get_bit(const uint64_t *state, int bit)
{
    const int at = bit + MOVER_BITS;
    return state[at >> 6] >> (at & 63) & 1;
}

static bool satisfies(const uint64_t *state, const cube *condition)
{
    for (int i = 0; i < condition->count; i++)
        if (get_bit(state, condition->items[i].bit) != condition->items[i].value)
            return false;
    return true;
}

void bit_game_start(const struct game *game, int index, uint64_t *state)
{
    (void)index;
    memset(state, 0, game->state_words * sizeof(*state));
    state[0] = game->bits->first_mover;
    SET_EACH(bit, game->bits->start)
        put_bit(state, bit, true);
}

int bit_game_mover(const struct game *game, const uint64_t *state)
{
    (void)game;
    return (int)(state[0] & MOVER_MASK);
}

bool bit_game_is_goal(const struct game *game, const uint64_t *state)
{
    return !game->bits->goal_impossible && satisfies(state, &game->bits->goal);
}

void bit_game_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct bit_game *bits = game->bits;
    const int mover = bit_game_mover(game, state);
    watchdog_count((long)EFFORT_PER_RULE *
                   (bits->rules_of.first[mover + 1] - bits->rules_of.first[mover]));
    for (int i = bits->rules_of.first[mover]; i < bits->rules_of.first[mover + 1]; i++) {
        const struct bit_rule *rule = &bits->rules.items[bits->rules_of.items[i]];
        if (!satisfies(state, &rule->guard))
            continue;
        uint64_t *successor = moves_add(moves, rule->label, state, game->state_words);
        successor[0] = (successor[0] & ~(uint64_t)MOVER_MASK) | rule->next;
        for (int j = 0; j < rule->effect.count; j++)
            put_bit(successor, rule->effect.items[j].bit, rule->effect.items[j].value);
    }
}

bool bit_game_holds(const struct game *game, const uint64_t *state, int fact)
{
    const cube *condition = &game->bits->facts.items[fact];
    return condition->count > 0 && satisfies(state, condition);
}

int bit_game_locate(const struct game *game, const struct symbolic_game *form,
                    const uint64_t *state, struct set *variables)
{
    for (int bit = 0; bit < game->bits->bit_count; bit++)
        if (get_bit(state, bit))
            set_add(variables, form->first_variable + bit);
    return bit_game_mover(game, state);
}

int bit_game_shortfall(const struct game *game, const uint64_t *state)
{
    const cube *goal = &game->bits->goal;
    int wrong = 0;
    for (int i = 0; i < goal->count; i++)
        wrong += get_bit(state, goal->items[i].bit) != goal->items[i].value;
    return wrong;
}
