/* Following specifications and machines on a fork of a game. A commitment is imposed by taking from
 * its agents the actions that it does not permit, so every later question sees an ordinary game. */
#include "follow.h"

static bool follow_machine(struct spec_library *library, const char *text,
                           struct prescription *prescription, struct error *error)
{
    struct machine *machine = machine_read(text, NULL, error);
    if (!machine)
        return false;
    const bool valid = spec_follow_machine(library, machine, prescription, error);
    machine_free(machine);
    return valid;
}

bool commitment_follow(const struct commitment *self, struct model *fork,
                       struct prescription *prescription, struct error *error)
{
    struct spec_library *library = spec_library_new(fork, self->specs);
    bool valid = true;
    for (int i = 0; valid && i < self->names.count; i++) {
        if (self->machines.items[i])
            valid = follow_machine(library, self->machines.items[i], prescription, error);
        else
            valid = spec_follow(library, self->names.items[i], prescription, error);
    }
    spec_library_free(library);
    return valid;
}

/* A rule that can apply to none of its agents is likely a slip, such as an argument out of range.
 */
static const struct prescribed_rule *idle_rule(const struct prescription *prescription)
{
    struct names applying = {0};
    const struct prescribed_rule *idle = NULL;
    for (int i = 0; i < prescription->rules.count; i++)
        if (prescription->rules.items[i].condition != EXPRESSION_FALSE)
            names_intern(&applying, prescription->rules.items[i].text);
    for (int i = 0; !idle && i < prescription->rules.count; i++)
        if (names_find(&applying, prescription->rules.items[i].text) < 0)
            idle = &prescription->rules.items[i];
    names_free(&applying);
    return idle;
}

static void take_notes(json_t *notes, const struct prescription *prescription,
                       const struct model *fork)
{
    const struct prescribed_rule *idle = idle_rule(prescription);
    json_t *bound = json_array();
    for (int agent = 0; agent < prescription->agent_count; agent++)
        if (prescription->does[agent].count > 0)
            json_array_append_new(bound, result_text(names_at(&fork->agent_names, agent)));
    json_object_clear(notes);
    result_put(notes, "coalition", bound);
    if (idle)
        result_put(
            notes, "warning",
            json_sprintf("%s is never possible, so that rule prescribes nothing", idle->text));
}

struct model *fork_committed(struct game *base, const commitment_list *commitments, json_t *notes,
                             struct error *error)
{
    struct model *model = base->model ? game_keep(base)->model : model_of_game(base, error);
    if (!model)
        return NULL;
    struct model *fork = model_fork(model);
    bool valid = true;
    game_release(&model->game);
    for (int i = 0; valid && commitments && i < commitments->count; i++) {
        struct prescription prescription = prescription_new(fork);
        valid = commitment_follow(commitments->items[i], fork, &prescription, error);
        prescription_impose(&prescription, fork);
        fork->is_committed = true;
        if (notes)
            take_notes(notes, &prescription, fork);
        prescription_free(&prescription);
    }
    if (valid)
        return fork;
    game_release(&fork->game);
    return NULL;
}

struct space_cache *space_cache_of_fork(struct model *fork, struct error *error)
{
    struct space_cache *spaces = model_finish(fork, error) ? space_cache_new(fork) : NULL;
    game_release(&fork->game);
    return spaces;
}

char *specification_check(struct game *base, const struct place *place, int offset, int end,
                          struct error *error)
{
    struct model *fork = fork_committed(base, NULL, NULL, error);
    if (!fork)
        return NULL;
    struct spec_library *library = spec_library_new(fork, NULL);
    const char *name = spec_check(library, place, offset, end, error);
    char *copy = name ? text_copy(name) : NULL;
    spec_library_free(library);
    game_release(&fork->game);
    return copy;
}

char *specification_standard_form(struct game *base, json_t *specs, const char *name,
                                  struct error *error)
{
    struct model *fork = fork_committed(base, NULL, NULL, error);
    if (!fork)
        return NULL;
    struct spec_library *library = spec_library_new(fork, specs);
    struct prescription prescription = prescription_new(fork);
    struct text_builder builder;
    bool valid = spec_follow(library, name, &prescription, error);
    text_begin(&builder);
    for (int agent = 0; valid && agent < prescription.agent_count; agent++)
        if (prescription.does[agent].count > 0)
            valid = spec_write_standard(builder.stream, library, name, agent, error);
    char *text = text_end(&builder);
    prescription_free(&prescription);
    spec_library_free(library);
    game_release(&fork->game);
    if (valid)
        return text;
    free(text);
    return NULL;
}
