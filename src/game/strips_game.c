/* A STRIPS model as a game. The whole game keeps every proposition, and its slice only those that
 * the goal or a rule reads. */
#include <math.h>

#include "strips_encoding.h"

struct strips_game {
    struct game game;
    struct strips *model;
    struct game *whole; /* of a slice: the game that owns the model */
    struct encoding encoding;
    struct bit_game bits;
    int_list goal;
    bool grouped;
};

static struct strips_game *compile(struct strips *model, const int_list *goal,
                                   const struct set *kept, bool grouped);

static void add_all(struct set *set, const int_list *members)
{
    for (int i = 0; i < members->count; i++)
        set_add(set, members->items[i]);
}

static struct game *make_slice(struct game *game, const int_list *goal, const int_list *kept,
                               bool grouped)
{
    struct strips *model = ((struct strips_game *)game)->model;
    struct set *read = set_new(names_count(&model->propositions));
    add_all(read, goal ? goal : &model->goal);
    add_all(read, kept);
    for (int i = 0; i < model->rules.count; i++)
        add_all(read, &model->rules.items[i].pre);
    struct strips_game *part = compile(model, goal ? goal : &model->goal, read, grouped);
    part->whole = game_keep(game);
    free(read);
    return &part->game;
}

static struct game *slice(struct game *game, const int_list *goal, const int_list *kept)
{
    return make_slice(game, goal, kept, ((const struct strips_game *)game)->grouped);
}

static int owner(const struct game *game, int label)
{
    return strips_of(game)->rules.items[label].owner;
}

static void describe(const struct game *game, json_t *result)
{
    const struct strips *model = strips_of(game);
    const int propositions = names_count(&model->propositions);
    const int rules = model->rules.count;
    result_put_number(result, "propositions", propositions);
    result_put_number(result, "rules", rules);
    result_put(result, "summary",
               json_sprintf("%d proposition%s, %d rule%s", propositions, text_plural(propositions),
                            rules, text_plural(rules)));
}

static void free_game(struct game *game)
{
    struct strips_game *self = (struct strips_game *)game;
    bit_game_free(&self->bits);
    encoding_free(&self->encoding);
    free(self->goal.items);
    if (self->whole)
        game_release(self->whole);
    else
        strips_free(self->model);
    free(self);
}

static const struct game_ops strips_ops = {
    .start = bit_game_start,
    .mover = bit_game_mover,
    .is_goal = bit_game_is_goal,
    .moves = bit_game_moves,
    .owner = owner,
    .holds = bit_game_holds,
    .symbolic = bit_game_symbolic,
    .locate = bit_game_locate,
    .fact_states = bit_game_fact_states,
    .slice = slice,
    .describe = describe,
    .free = free_game,
};

static struct strips_game *compile(struct strips *model, const int_list *goal,
                                   const struct set *kept, bool grouped)
{
    struct strips aimed = *model;
    aimed.goal = *goal;
    struct strips_game *self = memory_new(1, sizeof(*self));
    self->model = model;
    self->goal = *goal;
    LIST_DETACH(self->goal);
    self->grouped = grouped;
    self->encoding = encoding_new(&aimed, kept, grouped);
    self->bits = encoding_compile(&self->encoding, &aimed);
    self->game = (struct game){
        .ops = &strips_ops,
        .references = 1,
        .agents = &model->agents,
        .facts = &model->propositions,
        .actions = &model->rule_names,
        .state_words = bit_game_state_words(&self->bits),
        .start_count = 1,
        .position_bound = ldexp(self->bits.agent_count, self->bits.bit_count),
        .turn_based = true,
        .bits = &self->bits,
    };
    return self;
}

struct game *strips_game(struct strips *strips)
{
    struct set *all = set_new_full(names_count(&strips->propositions));
    struct strips_game *self = compile(strips, &strips->goal, all, true);
    free(all);
    return &self->game;
}

const struct strips *strips_of(const struct game *game)
{
    return game->ops == &strips_ops ? ((const struct strips_game *)game)->model : NULL;
}

struct game *strips_ungrouped(struct game *game)
{
    return make_slice(game, &((struct strips_game *)game)->goal, &(int_list){0}, false);
}

void strips_free(struct strips *strips)
{
    for (int i = 0; i < strips->rules.count; i++) {
        free(strips->rules.items[i].pre.items);
        free(strips->rules.items[i].add.items);
        free(strips->rules.items[i].del.items);
    }
    free(strips->rules.items);
    free(strips->start.items);
    free(strips->goal.items);
    names_free(&strips->agents);
    names_free(&strips->propositions);
    names_free(&strips->rule_names);
    free(strips);
}
