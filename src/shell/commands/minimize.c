/* `minimize`: a smaller machine that plays the same, in a tree or in any game. */
#include "../render/render.h"
#include "../session/trees.h"

/* Without a file, the fine observations serve where the coarse ones cannot. */
static struct run *minimize_in_tree(const struct call *call, const struct machine *machine,
                                    const struct tree *tree)
{
    struct machine_player *machine_player = machine_player_new(machine, tree, call->error);
    if (!machine_player)
        return NULL;
    warn_of_unknown_names(call->result, machine_player);
    struct abstraction abstraction = {0};
    const bool exact = !text_equal(result_get_text(call->options, "method"), "refine");
    const bool valid = call_read_abstraction(call, &abstraction, &machine_player->observations);
    struct run *run =
        valid ? minimize_begin(machine, machine_player, exact ? &abstraction : NULL, call->error)
              : NULL;
    if (valid && !run && exact && !result_has(call->memo, "observe")) {
        error_clear(call->error);
        abstraction_free(&abstraction);
        abstraction =
            abstraction_new(&machine_player->observations, machine_player->observations.fine);
        run = minimize_begin(machine, machine_player, &abstraction, call->error);
    }
    abstraction_free(&abstraction);
    machine_player_free(machine_player);
    return run;
}

/* The memo keeps its text, since the machine may be dropped before a saved run goes on. */
static bool note_machine(struct call *call)
{
    const struct machine_object *machine = call_machine(call, call_argument(call, 0));
    if (!machine)
        return call_blame(call, 0);
    if (!call_begin_memo(call, &machine_kind))
        return false;
    result_put(call->memo, "machine", result_bytes(machine->source->text));
    return true;
}

struct run *begin_minimize(struct call *call)
{
    const struct object *subject = session_current(call->session, NULL, call->error);
    if (!subject) {
        error_set(call->error, "a machine is minimised for a game; load the one that it plays");
        return NULL;
    }
    if (!call->memo && !note_machine(call))
        return NULL;
    char *text = result_to_bytes(json_object_get(call->memo, "machine"));
    struct machine *machine = text ? machine_read(text, NULL, call->error) : NULL;
    free(text);
    if (!machine)
        return NULL;
    struct run *run = NULL;
    if (subject->kind == &tree_kind)
        run = minimize_in_tree(call, machine, ((const struct tree_object *)subject)->tree);
    else if (text_equal(result_get_text(call->options, "method"), "exact"))
        session_tree(call->session, call->error); /* which says that this needs a tree */
    else
        run = minimize_begin(machine, NULL, NULL, call->error);
    machine_free(machine);
    return run;
}

/* A search that was stopped gives its best so far. */
bool keep_minimum(struct call *call, struct run_object *self)
{
    if (!run_at_end(self->run) && !result_has(call->result, "reason"))
        return true;
    return call_show_machine(call, text_copy(result_get_text(call->result, "machine")),
                             call_memo_name(call, self->memo, &machine_kind), "minimal");
}
