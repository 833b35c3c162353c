/* A play of a tree in the session. */
#include "../render/render.h"
#include "archive.h"
#include "entente/tree/subtree.h"
#include "play_object.h"
#include "trees.h"

static const struct walk_object *walk_of(const struct object *object)
{
    return (const struct walk_object *)object;
}

struct walk_object *walk_object_new(struct tree_object *subject, struct object *machine,
                                    struct error *error)
{
    struct walk_object *self = memory_new(1, sizeof(*self));
    *self = (struct walk_object){.object = {.kind = &walk_kind},
                                 .subject = subject,
                                 .control = set_new(subject->tree->players.count + 1),
                                 .machine = (struct machine_object *)machine};
    if (machine)
        self->machine_player = machine_player_new(self->machine->machine, subject->tree, error);
    if (!machine || self->machine_player)
        return self;
    object_free(&self->object);
    return NULL;
}

int walk_object_state(const struct walk_object *self, int *action)
{
    const struct tree *tree = self->subject->tree;
    const int player = self->machine_player->observations.player;
    const int_list path = tree_path(tree, self->node);
    int state = 0;
    for (int i = 0; i <= path.count; i++) {
        const int set = i < path.count ? tree->actions.items[path.items[i]].set
                                       : tree->nodes.items[self->node].set;
        const int sequence =
            set >= 0 && tree->sets.items[set].player == player
                ? machine_player_move(self->machine_player, tree->sets.items[set].index, &state)
                : -1;
        *action = sequence < 0 ? -1 : tree_action_of(tree, player, sequence);
    }
    free(path.items);
    return state;
}

static json_t *scene(const struct object *object, const struct run **run)
{
    const struct walk_object *self = walk_of(object);
    json_t *facts = subtree_describe(self->subject->tree, self->subject->strategy, self->node);
    int action = 0;
    if (self->machine) {
        result_put(facts, "machine", machine_describe(self->machine->machine));
        result_put_number(facts, "state", walk_object_state(self, &action));
    }
    *run = NULL;
    return facts;
}

static void describe(const struct object *object, json_t *result)
{
    const struct walk_object *self = walk_of(object);
    const int_list path = tree_path(self->subject->tree, self->node);
    put_play_summary(result, &self->subject->object, path.count, "move");
    free(path.items);
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(notes, json_sprintf("of %s", walk_of(object)->subject->object.name));
}

static void show(FILE *out, const struct object *object)
{
    json_t *moves = tree_describe_path(walk_of(object)->subject->tree, walk_of(object)->node);
    render_moves(out, moves, 0);
    json_decref(moves);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    json_t *moves = tree_describe_path(walk_of(object)->subject->tree, walk_of(object)->node);
    const bool written = export_value(out, moves, path, error);
    json_decref(moves);
    return written;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct walk_object *self = walk_of(object);
    json_t *control = json_array();
    for (int player = 0; player <= self->subject->tree->players.count; player++)
        json_array_append_new(control, json_boolean(set_has(self->control, player)));
    return json_pack("{so*sososIsi}", "machine",
                     self->machine ? source_save(self->machine->source) : NULL, "subject",
                     archive_save_object(archive, &self->subject->object), "control", control,
                     "seed", (json_int_t)self->seed, "node", self->node);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct tree_object *subject =
        tree_object_restore(archive, json_object_get(saved, "subject"), error);
    struct object *machine =
        result_has(saved, "machine")
            ? machine_kind.restore(json_object_get(saved, "machine"), archive, error)
            : NULL;
    const long node = result_get_index(saved, "node");
    if (!subject || (!machine && result_has(saved, "machine")) || node < 0 ||
        node >= subject->tree->nodes.count) {
        object_free(subject ? &subject->object : NULL);
        object_free(machine);
        return NULL;
    }
    struct walk_object *self = walk_object_new(subject, machine, error);
    if (!self)
        return NULL;
    for (int player = 0; player <= subject->tree->players.count; player++)
        if (json_is_true(json_array_get(json_object_get(saved, "control"), player)))
            set_add(self->control, player);
    self->seed = (uint64_t)result_get_index(saved, "seed");
    self->node = (int)node;
    return &self->object;
}

static void free_object(struct object *object)
{
    struct walk_object *self = (struct walk_object *)object;
    machine_player_free(self->machine_player);
    object_free(self->machine ? &self->machine->object : NULL);
    object_free(&self->subject->object);
    free(self->control);
    free(self);
}

const struct kind walk_kind = {.name = "walk",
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
