/* A play in the session. It is saved as its decisions, and solved again when it is next needed. */
#include "play_object.h"

#include "../render/chance.h"
#include "../render/render.h"
#include "archive.h"
#include "chance_object.h"
#include "entente/base/file.h"
#include "entente/sim/board_play.h"
#include "entente/solve/play.h"
#include "entente/solve/task_play.h"
#include "entente/tree/play.h"
#include "entente/tree/subtree.h"
#include "setup.h"
#include "task_object.h"
#include "trees.h"
#include "worlds.h"

static const struct play_object *play_object_of(const struct object *object)
{
    return (const struct play_object *)object;
}

struct play_object *play_object_new(struct object *subject)
{
    struct play_object *self = memory_new(1, sizeof(*self));
    *self = (struct play_object){.object.kind = &play_kind, .subject = subject};
    return self;
}

static struct play *new_draws(const struct play_object *self, const struct machine *machine,
                              struct error *error)
{
    struct chance_cache *cache = object_chance(self->subject, NULL, error);
    struct chance_query query = {0};
    struct play *play =
        cache && object_chance_goal(self->subject, cache, self->coalition, &query, error)
            ? chance_play_new(cache, &query, machine, self->seed, error)
            : NULL;
    chance_query_clear(&query);
    return play;
}

static struct play *new_rules(const struct play_object *self, struct error *error)
{
    const struct machine *machine = self->machine ? self->machine->machine : NULL;
    if (self->subject->kind == &tree_kind) {
        const struct tree_object *tree = (const struct tree_object *)self->subject;
        return tree_play_new(tree->tree, tree->strategy, machine, self->seed, error);
    }
    if (self->subject->kind == &world_kind)
        return board_play_new(((const struct world_object *)self->subject)->board, self->coalition,
                              error);
    if (self->subject->kind == &task_kind)
        return task_play_new(object_task(self->subject), self->coalition);
    if (object_has_chance_goal(self->subject))
        return new_draws(self, machine, error);
    const struct game_object *game = (const struct game_object *)self->subject;
    struct terms *terms = setup_terms(game, error);
    if (!terms)
        return NULL;
    const struct prices prices = {.units = terms->prices, .scale = terms->scale};
    struct play *play = self->is_concurrent
                            ? concurrent_play_new(game->arena, self->coalition, &prices, error)
                            : turn_play_new(game->arena, self->coalition, &prices, machine, error);
    terms_release(terms);
    return play;
}

bool play_object_begin(struct play_object *self, struct error *error)
{
    self->play = new_rules(self, error);
    if (!self->play)
        return false;
    self->play->control = (struct play_control){.agents = self->control,
                                                .start = self->picks_start,
                                                .outcomes = self->picks_outcomes,
                                                .team = self->moves_team};
    return true;
}

static json_t *scene(const struct object *object, const struct run **run)
{
    *run = NULL;
    return play_scene(play_object_of(object)->play);
}

/* NULL if the play has not been solved since it last changed. */
static const json_t *moves_of(const struct object *object)
{
    return json_object_get(play_object_of(object)->play->report, "moves");
}

static json_t *describe_length(const struct object *object)
{
    const long length = (long)json_array_size(moves_of(object));
    return json_sprintf("after %ld %s%s", length,
                        play_object_of(object)->is_concurrent ? "step" : "move",
                        text_plural(length));
}

static void describe(const struct object *object, json_t *result)
{
    json_t *length = describe_length(object);
    result_put(result, "summary",
               json_sprintf("a play of %s, %s", play_object_of(object)->subject->name,
                            json_string_value(length)));
    json_decref(length);
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(notes, json_sprintf("of %s", play_object_of(object)->subject->name));
    json_array_append_new(notes, describe_length(object));
}

static void show(FILE *out, const struct object *object)
{
    const json_t *report = play_object_of(object)->play->report;
    if (result_get_flag(report, "by_chance"))
        render_draws(out, moves_of(object), 0);
    else if (result_has(report, "start"))
        render_steps(out, report, 0);
    else
        render_moves(out, moves_of(object), 0);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    if (!moves_of(object))
        return error_set(error, "the play has not begun");
    if (file_has_extension(path, "plan"))
        return export_plan(out, moves_of(object), error);
    return export_value(out, moves_of(object), path, error);
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct play_object *self = play_object_of(object);
    json_t *saved = json_object();
    result_put(saved, "subject", archive_save_object(archive, self->subject));
    if (self->machine)
        result_put(saved, "machine", source_save(self->machine->source));
    result_put(saved, "coalition", result_members(self->play->agents, self->coalition));
    result_put(saved, "control", result_members(self->play->agents, self->control));
    result_put_flag(saved, "picks_start", self->picks_start);
    result_put_flag(saved, "picks_outcomes", self->picks_outcomes);
    result_put_flag(saved, "moves_team", self->moves_team);
    result_put_flag(saved, "concurrent", self->is_concurrent);
    result_put(saved, "seed", json_integer((json_int_t)self->seed));
    play_save(self->play, saved);
    return saved;
}

/* Older sessions have a form for each kind of subject. These add the present fields to one. */

static bool upgrade_tree_play(json_t *saved, const struct tree *tree)
{
    const long node = result_get_index(saved, "node");
    if (node < 0 || node >= tree->nodes.count)
        return false;
    int_list path = tree_path(tree, (int)node);
    for (int i = 0; i < path.count; i++)
        path.items[i] -= tree->sets.items[tree->actions.items[path.items[i]].set].first_action;
    result_put(saved, "decisions", result_integers(path.items, path.count));
    free(path.items);
    const json_t *flags = json_object_get(saved, "control"); /* by player, and last for chance */
    json_t *control = json_array();
    for (int player = 0; player < tree->players.count; player++)
        if (json_is_true(json_array_get(flags, player)))
            json_array_append_new(control, result_text(names_at(&tree->agents, player)));
    result_put_flag(saved, "picks_outcomes",
                    json_is_true(json_array_get(flags, tree->players.count)));
    result_put(saved, "control", control);
    return true;
}

static bool upgrade_board_play(json_t *saved, const struct board *board)
{
    const long bits = result_get_index(saved, "team");
    if (bits < 0 || bits >> board->agent_count)
        return false;
    json_t *team = json_array();
    for (int agent = 0; agent < board->agent_count; agent++)
        if (bits >> agent & 1)
            json_array_append_new(team, result_text(names_at(&board->agents, agent)));
    result_put(saved, "coalition", team);
    json_object_set(saved, "control", team);
    json_object_set(saved, "decisions", json_object_get(saved, "ways"));
    return true;
}

static bool upgrade(json_t *saved, const struct object *subject)
{
    if (subject->kind == &tree_kind)
        return upgrade_tree_play(saved, ((const struct tree_object *)subject)->tree);
    if (subject->kind == &world_kind)
        return upgrade_board_play(saved, ((const struct world_object *)subject)->board);
    if (subject->kind != &game_kind)
        return false;
    const json_t *moves = json_object_get(saved, "moves");
    result_put_flag(saved, "concurrent", !moves);
    if (!moves)
        return true;
    const struct names *actions = ((const struct game_object *)subject)->game->actions;
    json_t *labels = json_array();
    for (size_t i = 0; actions && i < json_array_size(moves); i++) {
        const char *name = json_string_value(json_array_get(moves, i));
        json_array_append_new(labels, json_integer(name ? names_find(actions, name) : -1));
    }
    result_put(saved, "decisions", labels);
    return true;
}

/* NULL if the subject cannot be played. */
static const struct names *agents_of(const struct object *subject)
{
    if (subject->kind == &tree_kind)
        return &((const struct tree_object *)subject)->tree->agents;
    if (subject->kind == &game_kind || subject->kind == &world_kind ||
        subject->kind == &task_kind || subject->kind == &chance_kind)
        return object_hiring(subject).agents;
    return NULL;
}

/* `saved` is a copy, which this may change. */
static bool read_saved(struct play_object *self, json_t *saved, struct archive *archive,
                       struct error *error)
{
    static const char *const verdicts[] = {"winning", "state", "mover", "choices"};
    const struct names *agents = agents_of(self->subject);
    if (!agents || (!result_has(saved, "concurrent") && !upgrade(saved, self->subject)))
        return false;
    if (result_has(saved, "machine")) {
        self->machine = (struct machine_object *)machine_kind.restore(
            json_object_get(saved, "machine"), archive, error);
        if (!self->machine)
            return false;
    }
    self->coalition = result_to_set(agents, json_object_get(saved, "coalition"));
    self->control = result_to_set(agents, json_object_get(saved, "control"));
    if (!self->control || (!self->coalition && self->subject->kind != &tree_kind))
        return false;
    self->picks_start = result_get_flag(saved, "picks_start");
    self->picks_outcomes = result_get_flag(saved, "picks_outcomes");
    self->moves_team = result_get_flag(saved, "moves_team");
    self->is_concurrent = result_get_flag(saved, "concurrent");
    if (self->is_concurrent &&
        (self->subject->kind != &game_kind ||
         !arena_needs_logic(((const struct game_object *)self->subject)->arena, NULL)))
        return false;
    self->seed = (uint64_t)json_integer_value(json_object_get(saved, "seed"));
    if (!play_object_begin(self, error))
        return false;

    /* Where the rules of winning have been corrected since, the stored verdicts go, and so do the
     * moves that are no longer legal. */
    json_t *report = json_object_get(saved, "report");
    if (self->is_concurrent && archive_discards(archive, self->subject, NULL))
        for (int i = 0; i < COUNT_OF(verdicts); i++)
            json_object_del(report, verdicts[i]);
    return play_restore(self->play, saved) || archive_discards(archive, self->subject, NULL);
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *subject =
        archive_restore_object(archive, json_object_get(saved, "subject"), error);
    if (!subject)
        return NULL;
    struct play_object *self = play_object_new(subject);
    json_t *copy = json_deep_copy(saved);
    const bool is_valid = read_saved(self, copy, archive, error);
    json_decref(copy);
    if (is_valid)
        return &self->object;
    object_free(&self->object);
    return NULL;
}

static void free_object(struct object *object)
{
    struct play_object *self = (struct play_object *)object;
    play_free(self->play);
    object_free(self->machine ? &self->machine->object : NULL);
    object_free(self->subject);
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
