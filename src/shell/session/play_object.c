/* A play in the session. It is saved as its moves, and solved again when it is next needed. */
#include "play_object.h"

#include "../render/render.h"
#include "archive.h"

struct play_object *play_object_new(struct object *subject, struct set *coalition,
                                    struct set *control, struct error *error)
{
    struct play_object *self = memory_new(1, sizeof(*self));
    *self = (struct play_object){.object = {.kind = &play_kind},
                                 .subject = (struct game_object *)subject,
                                 .coalition = coalition,
                                 .control = control};
    if (coalition && control)
        self->play = game_object_play(self->subject, coalition, error);
    if (self->play)
        return self;
    object_free(&self->object);
    return NULL;
}

bool play_object_use(struct play_object *self, struct object *machine, struct error *error)
{
    if (machine && machine->kind != &machine_kind)
        object_free(machine);
    else
        self->machine = (struct machine_object *)machine;
    return self->machine && machine_suits(self->machine->machine, self->subject->game, error);
}

static json_t *scene(const struct object *object, const struct run **run)
{
    const struct play_object *self = (const struct play_object *)object;
    json_t *facts = json_pack("{ss}", "shows", "play");
    if (self->solved)
        play_report(self->play, facts);
    *run = NULL;
    return facts;
}

void put_play_summary(json_t *result, const struct object *subject, int length, const char *unit)
{
    result_put(result, "summary",
               json_sprintf("a play of %s, after %d %s%s", subject->name, length, unit,
                            text_plural(length)));
}

static void describe(const struct object *object, json_t *result)
{
    const struct play_object *self = (const struct play_object *)object;
    put_play_summary(result, &self->subject->object, play_length(self->play), "move");
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct play_object *self = (const struct play_object *)object;
    const int length = play_length(self->play);
    json_array_append_new(notes, json_sprintf("of %s", self->subject->object.name));
    json_array_append_new(notes, json_sprintf("after %d move%s", length, text_plural(length)));
}

static json_t *moves_of(const struct object *object)
{
    json_t *report = json_object();
    play_report(((const struct play_object *)object)->play, report);
    json_t *moves = json_incref(json_object_get(report, "moves"));
    json_decref(report);
    for (size_t i = 0; !((const struct play_object *)object)->solved && i < json_array_size(moves);
         i++) {
        result_put(json_array_get(moves, i), "winning", json_null());
        result_put(json_array_get(moves, i), "instead", json_null());
    }
    return moves;
}

static void show(FILE *out, const struct object *object)
{
    json_t *moves = moves_of(object);
    render_moves(out, moves, 0);
    json_decref(moves);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    json_t *moves = moves_of(object);
    const bool written = export_value(out, moves, path, error);
    json_decref(moves);
    return written;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct play_object *self = (const struct play_object *)object;
    const struct game *game = self->subject->game;
    json_t *moves = json_array();
    for (int turn = 0; turn < play_length(self->play); turn++)
        json_array_append_new(
            moves, result_text(names_at(game->actions, play_label_at(self->play, turn))));
    return json_pack("{so*sosososo}", "machine",
                     self->machine ? source_save(self->machine->source) : NULL, "subject",
                     archive_save_object(archive, &self->subject->object), "coalition",
                     result_members(game->agents, self->coalition), "control",
                     result_members(game->agents, self->control), "moves", moves);
}

static bool replay(struct play_object *self, const json_t *moves)
{
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const char *name = json_string_value(json_array_get(moves, i));
        if (!name || !play_move(self->play, names_find(self->subject->game->actions, name)))
            return false;
    }
    return true;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *subject =
        archive_restore_object(archive, json_object_get(saved, "subject"), error);
    if (!subject || subject->kind != &game_kind) {
        object_free(subject);
        return NULL;
    }
    const struct names *agents = ((const struct game_object *)subject)->game->agents;
    struct play_object *self =
        play_object_new(subject, result_to_set(agents, json_object_get(saved, "coalition")),
                        result_to_set(agents, json_object_get(saved, "control")), error);
    const json_t *machine = json_object_get(saved, "machine");
    if (self &&
        (replay(self, json_object_get(saved, "moves")) ||
         archive_discards(archive, subject, NULL)) &&
        (!machine || play_object_use(self, source_restore(machine, error), error)))
        return &self->object;
    object_free(self ? &self->object : NULL);
    return NULL;
}

static void free_object(struct object *object)
{
    struct play_object *self = (struct play_object *)object;
    play_free(self->play);
    object_free(self->machine ? &self->machine->object : NULL);
    object_free(&self->subject->object);
    free(self->coalition);
    free(self->control);
    free(self);
}

const struct kind play_kind = {.name = "play",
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
