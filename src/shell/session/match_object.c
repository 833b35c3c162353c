/* A play of a model in the session. */
#include "../render/render.h"
#include "archive.h"
#include "models.h"
#include "play_object.h"

static const struct match_object *match_of(const struct object *object)
{
    return (const struct match_object *)object;
}

struct match_object *match_object_new(struct object *subject, struct set *coalition,
                                      struct set *control, struct error *error)
{
    struct match_object *self = memory_new(1, sizeof(*self));
    *self = (struct match_object){.object = {.kind = &match_kind},
                                  .subject = (struct game_object *)subject,
                                  .coalition = coalition,
                                  .control = control};
    self->goal = coalition && control ? arena_goal(self->subject->arena, error) : NULL;
    if (!self->goal) {
        object_free(&self->object);
        return NULL;
    }
    self->checker =
        model_checker_new(arena_spaces(self->subject->arena, error),
                          &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT});
    model_checker_ask_goal(self->checker, self->goal, coalition);
    return self;
}

static json_t *scene(const struct object *object, const struct run **run)
{
    json_t *facts = json_pack("{ss}", "shows", "match");
    json_object_update(facts, match_of(object)->report);
    *run = NULL;
    return facts;
}

static void describe(const struct object *object, json_t *result)
{
    const size_t length = json_array_size(json_object_get(match_of(object)->report, "moves"));
    put_play_summary(result, &match_of(object)->subject->object, (int)length, "step");
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(notes, json_sprintf("of %s", match_of(object)->subject->object.name));
}

static void show(FILE *out, const struct object *object)
{
    if (match_of(object)->report)
        render_steps(out, match_of(object)->report, 0);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    const json_t *moves = json_object_get(match_of(object)->report, "moves");
    return moves ? export_value(out, moves, path, error)
                 : error_set(error, "the play has not begun");
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct match_object *self = match_of(object);
    const struct game *game = self->subject->game;
    json_t *start = json_array();
    for (int i = 0; self->start && i < game->model->variables.count; i++)
        json_array_append_new(
            start, json_integer(variable_get(&game->model->variables.items[i], self->start)));
    return json_pack("{sosososososo*so}", "subject",
                     archive_save_object(archive, &self->subject->object), "coalition",
                     result_members(game->agents, self->coalition), "control",
                     result_members(game->agents, self->control), "start", start, "decisions",
                     result_integers(self->decisions.items, self->decisions.count), "report",
                     json_deep_copy(self->report), "users",
                     result_integers(self->users.items, self->users.count));
}

static void restore_start(struct match_object *self, const json_t *values)
{
    const struct model *model = self->subject->game->model;
    if (json_array_size(values) == 0)
        return;
    self->start = memory_new(model->game.state_words, sizeof(uint64_t));
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const int64_t value = json_integer_value(json_array_get(values, i));
        if (value >= variable->range.least && value <= variable->range.most)
            variable_put(variable, self->start, value);
    }
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *subject =
        archive_restore_object(archive, json_object_get(saved, "subject"), error);
    if (!subject || subject->kind != &game_kind || !((struct game_object *)subject)->game->model) {
        object_free(subject);
        return NULL;
    }
    const struct names *agents = ((const struct game_object *)subject)->game->agents;
    struct match_object *self =
        match_object_new(subject, result_to_set(agents, json_object_get(saved, "coalition")),
                         result_to_set(agents, json_object_get(saved, "control")), error);
    if (!self)
        return NULL;
    const json_t *lists[] = {json_object_get(saved, "decisions"), json_object_get(saved, "users")};
    for (int which = 0; which < 2; which++)
        for (size_t i = 0; i < json_array_size(lists[which]); i++)
            LIST_PUSH(*(which ? &self->users : &self->decisions),
                      (int)(labs(result_index(json_array_get(lists[which], i))) & INT32_MAX));
    restore_start(self, json_object_get(saved, "start"));
    self->report = json_deep_copy(json_object_get(saved, "report"));
    static const char *const verdicts[] = {"winning", "state", "mover", "choices"};
    for (int i = 0; i < COUNT_OF(verdicts) && archive_discards(archive, subject, NULL); i++)
        json_object_del(self->report, verdicts[i]);
    return &self->object;
}

static void free_object(struct object *object)
{
    struct match_object *self = (struct match_object *)object;
    model_play_free(self->match);
    model_checker_free(self->checker);
    sentence_free(self->goal);
    object_free(&self->subject->object);
    json_decref(self->report);
    free(self->coalition);
    free(self->control);
    free(self->start);
    free(self->decisions.items);
    free(self->users.items);
    free(self);
}

const struct kind match_kind = {.name = "match",
                                .group = "Plays",
                                .role = ROLE_PLAY,
                                .save = save,
                                .restore = restore,
                                .describe = describe,
                                .add_notes = add_notes,
                                .show = show,
                                .export = export,
                                .free = free_object,
                                .scene = scene};
