/* `dominance`: iterated removal of dominated strategies from the normal form of a tree. */
#include "../render/normal_form.h"
#include "../session/trees.h"
#include "commands.h"
#include "entente/tree/normal_equilibria.h"

static struct run *begin_dominance(struct call *call)
{
    const struct tree_object *subject = session_tree(call->session, call->error);
    if (!subject)
        return NULL;
    return dominance_begin(subject->tree, result_get_flag(call->options, "weak"), call->error);
}

static const struct option_spec dominance_options[] = {
    {.name = "weak",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "also remove what is never better and sometimes worse; equilibria may go with it"},
    {0},
};

const struct command dominance_commands[] = {
    {.name = "dominance",
     .options = dominance_options,
     .summary = "remove dominated strategies, round by round",
     .details = "It works on the reduced normal form, in exact arithmetic. Each round removes "
                "every strategy that a pure or mixed one dominates against what the others have "
                "left. Another order of weak removal may leave other strategies.",
     .example = "dominance weak=yes",
     .shows_subject = true,
     .begin = begin_dominance,
     .render = render_dominance,
     .rows = dominance_rows},
    {0},
};
