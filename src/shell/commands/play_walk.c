/* Walking a tree move by move. */
#include <string.h>
#include <strings.h>

#include "../render/render.h"
#include "../session/trees.h"
#include "entente/tree/subtree.h"

static const struct tree_set *set_at(const struct walk_object *self, int node)
{
    const struct tree *tree = self->subject->tree;
    return tree->nodes.items[node].set < 0 ? NULL : &tree->sets.items[tree->nodes.items[node].set];
}

static bool is_users(const struct walk_object *self, const struct tree_set *set)
{
    return set_has(self->control,
                   set->player == TREE_CHANCE ? self->subject->tree->players.count : set->player);
}

/* The position of the machine's action, or -1 if it has none; else one drawn from the current
 * strategy. A node always gives the same draw, so that `undo` and a replay repeat it. */
static int advice(const struct walk_object *self)
{
    const struct tree_set *set = set_at(self, self->node);
    if (self->machine_player && set->player == self->machine_player->observations.player) {
        int action = 0;
        walk_object_state(self, &action);
        return action < 0 ? -1 : action - set->first_action;
    }
    struct random random = {random_mix(self->seed) + (uint64_t)self->node};
    double total = 0;
    int chosen = 0;
    for (int i = 0; i < set->action_count; i++) {
        const double given = tree_action_probability(self->subject->tree, self->subject->strategy,
                                                     set->first_action + i);
        const double share = isnan(given) ? 1 : given;
        total += share;
        chosen = share > 0 && random_chance(&random, share / total) ? i : chosen;
    }
    return chosen;
}

static void reply(struct walk_object *self)
{
    while (set_at(self, self->node) && !is_users(self, set_at(self, self->node)) &&
           advice(self) >= 0)
        self->node = tree_child(self->subject->tree, self->node, advice(self));
}

static bool report(struct call *call, struct walk_object *self, int told)
{
    const struct run *unused = NULL;
    json_t *scene = walk_kind.scene(&self->object, &unused);
    const json_t *rows = json_object_get(scene, "rows");
    const struct tree_set *set = set_at(self, self->node);
    json_t *choices = json_array();
    for (int i = 0; set && i < set->action_count; i++)
        json_array_append_new(
            choices,
            json_pack("{soso}", "move",
                      result_text(tree_action_name(self->subject->tree, set->first_action + i)),
                      "probability",
                      result_number(tree_action_probability(
                          self->subject->tree, self->subject->strategy, set->first_action + i))));
    static const char *const fields[] = {"mover", "set", "payoffs"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        json_object_set(call->result, fields[i],
                        json_object_get(json_array_get(rows, 0), fields[i]));
    result_put_text(call->result, "name", self->object.name);
    result_put_number(call->result, "node", self->node + 1);
    json_object_set(call->result, "moves", json_object_get(scene, "moves"));
    result_put(call->result, "choices", choices);
    result_put_number(call->result, "earlier", told);
    result_put_flag(call->result, "machine_stuck", set && !is_users(self, set));
    if (self->machine)
        result_put_text(
            call->result, "machine_state",
            names_at(&self->machine->machine->state_names, (int)result_get_index(scene, "state")));
    session_select(call->session, &self->object);
    json_decref(scene);
    return true;
}

/* The user moves whoever is listed, or else all but the machine. */
static bool read_control(const struct call *call, struct walk_object *self)
{
    const struct tree *tree = self->subject->tree;
    const char *list = call_argument(call, 0) ? call_argument(call, 0)
                       : result_has(call->options, "control")
                           ? result_get_text(call->options, "control")
                           : NULL;
    if (!list || strcasecmp(list, "all") == 0) {
        for (int player = 0; player <= tree->players.count; player++)
            if (list || !self->machine_player ||
                player != self->machine_player->observations.player)
                set_add(self->control, player);
        return true;
    }
    text_list words = arguments_split(list, &tree->agents);
    int player = 0;
    for (int i = 0; player >= 0 && i < words.count; i++) {
        player = text_equal(words.items[i], "chance")
                     ? tree->players.count
                     : tree_find_player(tree, words.items[i], call->error);
        if (player >= 0)
            set_add(self->control, player);
    }
    text_list_clear(&words);
    return player >= 0;
}

bool walk_begin(struct call *call)
{
    const struct object *subject = call->session->work.current[ROLE_SUBJECT];
    const bool has_machine = result_has(call->options, "machine");
    const struct machine_object *machine =
        has_machine ? call_machine(call, result_get_text(call->options, "machine")) : NULL;
    if ((has_machine && !machine) ||
        !session_may_name(call->session, call->name, &walk_kind, call->error))
        return false;
    struct walk_object *self = walk_object_new(
        (struct tree_object *)tree_kind.snapshot(subject),
        machine ? machine_object_read(machine->source, NULL, call->error) : NULL, call->error);
    if (!self || !read_control(call, self)) {
        object_free(self ? &self->object : NULL);
        return false;
    }
    if (self->machine_player)
        warn_of_unknown_names(call->result, self->machine_player);
    self->seed = call_seed(call, call->options);
    session_add_or_replace(call->session, &self->object, call->name, "play");
    reply(self);
    return report(call, self, 0);
}

static int depth_of(const struct walk_object *self)
{
    const int_list path = tree_path(self->subject->tree, self->node);
    free(path.items);
    return path.count;
}

static int read_move(const struct call *call, const struct walk_object *self)
{
    const struct tree *tree = self->subject->tree;
    const int position = tree_find_action(tree, tree->nodes.items[self->node].set,
                                          call_argument(call, 0), call->error);
    double number = 0;
    if (position < 0 && text_to_number(call_argument(call, 0), &number) && number >= 1 &&
        number <= set_at(self, self->node)->action_count && number == (int)number) {
        error_clear(call->error);
        return (int)number - 1;
    }
    if (position < 0)
        call_blame(call, 0);
    return position;
}

bool walk_move(struct call *call)
{
    struct walk_object *self = (struct walk_object *)call->session->work.current[ROLE_PLAY];
    if (!set_at(self, self->node))
        return error_set(call->error, "the play is over; `undo` takes a move back");
    const int position = call_argument(call, 0) ? read_move(call, self) : advice(self);
    if (position < 0)
        return !call_argument(call, 0) &&
               error_set(call->error, "the machine has no move here; name one");
    const int told = depth_of(self);
    self->node = tree_child(self->subject->tree, self->node, position);
    reply(self);
    return report(call, self, told);
}

bool walk_undo(struct call *call)
{
    struct walk_object *self = (struct walk_object *)call->session->work.current[ROLE_PLAY];
    const struct tree_node *nodes = self->subject->tree->nodes.items;
    long count = 0;
    if (!call_count(call, 0, 1, &count))
        return false;
    int found = -1;
    for (int node = nodes[self->node].parent; node >= 0 && count > 0; node = nodes[node].parent) {
        if (set_is_empty(self->control) || is_users(self, set_at(self, node))) {
            found = node;
            count--;
        }
    }
    if (found < 0)
        return error_set(call->error, "you have made no move yet");
    self->node = found;
    return report(call, self, depth_of(self));
}

void render_walk(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    render_moves(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    if (result_has(result, "machine_state"))
        fprintf(out, "The machine is in state %s%s.\n", result_get_text(result, "machine_state"),
                result_get_flag(result, "machine_stuck")
                    ? ", and has no move here, so it is up to you"
                    : "");
    if (result_has(result, "payoffs")) {
        render_payoffs(out, "The play is over", json_object_get(result, "payoffs"));
        return;
    }
    fprintf(out, "%s to move", result_get_text(result, "mover"));
    if (result_has(result, "set"))
        fprintf(out, " at [%s]", result_get_text(result, "set"));
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%s %zu %s", i ? "," : ":", i + 1, result_get_text(choice, "move"));
        if (result_has(choice, "probability"))
            fprintf(out, " (%.3g%%)", 100 * result_get_number(choice, "probability"));
    }
    fputc('\n', out);
}
