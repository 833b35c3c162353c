/* The states that satisfy a PRISM model's `init`, by backtracking over its variables in order. The
 * conjuncts that bound a variable narrow its range, and a partial state is dropped as soon as the
 * condition is false of it in three-valued logic. */
#include <string.h>

#include "entente/base/guard.h"
#include "program.h"

enum { MOST_STEPS = 200000000 };

enum truth { IS_FALSE, IS_UNKNOWN, IS_TRUE };

struct search {
    struct prism_game *game;
    struct evaluation evaluation;
    uint64_t *state;
    uint32_t *from, *to; /* of each variable */
    double steps;
};

/* With only the first so many variables known. */
static enum truth judge(struct search *self, int condition, int known)
{
    const struct op *op = &self->evaluation.code[condition];
    self->steps += op->last_variable < known ? op->size : 1;
    if (op->last_variable < known)
        return code_holds(&self->evaluation, condition) ? IS_TRUE : IS_FALSE;
    if (op->kind == OP_NOT)
        return IS_TRUE - judge(self, op->parts[0], known);
    if (op->kind != OP_AND && op->kind != OP_OR)
        return IS_UNKNOWN;
    const enum truth decisive = op->kind == OP_AND ? IS_FALSE : IS_TRUE;
    const enum truth left = judge(self, op->parts[0], known);
    if (left == decisive)
        return left;
    const enum truth right = judge(self, op->parts[1], known);
    return right == decisive || right == left ? right : IS_UNKNOWN;
}

static bool may_start(struct search *self, int known)
{
    const struct prism_game *game = self->game;
    self->evaluation.failure = NULL;
    self->steps++;
    const bool is_whole = known == game->variables.count;
    if (!is_whole && (known == 0 || self->from[known - 1] == self->to[known - 1]))
        return true;

    /* What has no value in a partial state may never be reached in a whole one. */
    return judge(self, game->is_start, known) != IS_FALSE || self->evaluation.failure;
}

static void narrow(struct search *self)
{
    const struct prism_game *game = self->game;
    for (int i = 0; i < game->variables.count; i++)
        self->to[i] = game->variables.items[i].field.span;
    int_list bounds = {0};
    code_list_bounds(&game->code, game->is_start, &bounds);
    for (int i = 0; i < bounds.count; i++) {
        const struct op *bound = &game->code.items[bounds.items[i]];
        if (bound->from > self->from[bound->last_variable])
            self->from[bound->last_variable] = bound->from;
        if (bound->to < self->to[bound->last_variable])
            self->to[bound->last_variable] = bound->to;
    }
    free(bounds.items);
}

static bool add_start(struct search *self, const struct node *source, struct error *error)
{
    struct prism_game *game = self->game;
    const int words = game->game.state_words;
    if (self->evaluation.failure) {
        code_explain(self->evaluation.failure, error);
        return prism_note_state(game, self->state, error);
    }
    if (game->game.start_count == PRISM_MAX_STARTS || game->starts.count > PRISM_MAX_WORDS)
        return node_fail(source, error, "this holds in more than %d states, which is the limit",
                         game->game.start_count);
    LIST_RESERVE(game->starts, game->starts.count + words);
    memcpy(game->starts.items + game->starts.count, self->state, words * sizeof(uint64_t));
    game->starts.count += words;
    game->game.start_count++;
    return true;
}

static bool search(struct search *self, const struct node *source, struct error *error)
{
    const struct prism_game *game = self->game;
    const struct variable *variables = game->variables.items;
    for (int known = 0; self->steps <= MOST_STEPS;) {
        guard_check();
        const bool may = may_start(self, known);
        if (may && known < game->variables.count) {
            field_set(&variables[known].field, self->state, self->from[known]);
            known++;
            continue;
        }
        if (may && !add_start(self, source, error))
            return false;
        while (known > 0 &&
               field_get(&variables[known - 1].field, self->state) >= self->to[known - 1])
            known--;
        if (known == 0)
            return game->game.start_count > 0 || node_fail(source, error, "this holds in no state");
        const struct field *field = &variables[known - 1].field;
        field_set(field, self->state, field_get(field, self->state) + 1);
    }
    return node_fail(
        source, error,
        "there are too many states to try for this; bound more variables by constants");
}

bool prism_list_starts(struct prism_game *self, const struct node *source, struct error *error)
{
    uint64_t *state = memory_new(self->game.state_words, sizeof(*state));
    struct search starts = {.game = self,
                            .evaluation = {.code = self->code.items, .state = state},
                            .state = state,
                            .from = memory_new(self->variables.count, sizeof(uint32_t)),
                            .to = memory_new(self->variables.count, sizeof(uint32_t))};
    narrow(&starts);
    const bool is_listed = search(&starts, source, error);
    free(state);
    free(starts.from);
    free(starts.to);
    return is_listed;
}
