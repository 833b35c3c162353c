/* Reading the strategies and the formulas that a line names on the current game. */
#include "commitments.h"

#include "machine_object.h"
#include "setup.h"

struct commitment *call_commitment(const struct call *call, const struct game_object *game,
                                   const text_list *names)
{
    json_t *specs = setup_specs(game);
    struct commitment *commitment = commitment_new(game->setup->specs);
    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const struct object *object = session_find(call->session, name);
        /* A specification hides a machine of its name. */
        const bool is_machine =
            object && object->kind == &machine_kind && !json_object_get(specs, name);
        commitment_add(commitment, name,
                       is_machine ? ((const struct machine_object *)object)->source->text : NULL);
    }
    json_decref(specs);
    if (commitment_suits(commitment, game->base, call->error))
        return commitment;
    commitment_release(commitment);
    return NULL;
}

struct sentence *call_sentence(const struct call *call, const struct argument *text, bool as_goal,
                               struct space_cache **spaces)
{
    struct sentence *(*const read)(struct model *, const struct place *, int, int, struct error *) =
        as_goal ? sentence_read_goal : sentence_read;
    const struct game_object *game = session_game(call->session, call->error);
    struct space_cache *own = game ? arena_spaces(game->arena, call->error) : NULL;
    struct sentence *sentence =
        own ? read(space_cache_model(own), &call->place, text->offset, text->end, call->error)
            : NULL;
    *spaces = sentence ? space_cache_keep(own) : NULL;
    if (sentence || !own || !space_cache_model(own)->lexicon)
        return sentence;
    struct model *fork = model_fork(space_cache_model(own));
    error_clear(call->error);
    sentence = read(fork, &call->place, text->offset, text->end, call->error);
    if (!sentence)
        game_release(&fork->game);
    else if ((*spaces = space_cache_of_fork(fork, call->error)))
        return sentence;
    sentence_free(sentence);
    return NULL;
}
