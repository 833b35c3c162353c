/* `machines` and `member`: the class of a player's small machines, and one out of it. */
#include <math.h>

#include "../render/render.h"
#include "../session/trees.h"
#include "commands.h"

enum { USUAL_STATES = 2 };

/* How far to merge observations, for `observations=` or else `coarsen=`. */
static struct merging merging_for(const json_t *options, const struct abstraction *abstraction,
                                  const struct observations *observations)
{
    const bool with_start = result_get_flag(options, "merge_start");
    const bool to_count = result_has(options, "observations");
    const int count = with_start ? abstraction->observation_count
                                 : abstraction_mergeable(abstraction, observations);
    const double merges = to_count
                              ? count - result_get_number(options, "observations")
                              : floor(result_get_number(options, "coarsen") * (count - 1) + 1e-9);
    return (struct merging){
        .merges = (int)fmax(merges, 0), .rarest_first = to_count, .with_start = with_start};
}

/* The planar class of Observation 2 has logarithmically many states. */
static int states_for(const json_t *options, const struct treeplex *treeplex)
{
    if (result_has(options, "states"))
        return (int)result_get_number(options, "states");
    if (!result_get_flag(options, "planar"))
        return USUAL_STATES;
    return treeplex->set_count < 2 ? 1 : ilogb(treeplex->set_count);
}

static struct run *begin_machines(struct call *call)
{
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject)
        return NULL;
    int player = subject->tree->players.count > 1 ? 1 : 0;
    if (result_has(call->options, "player"))
        player =
            tree_find_player(subject->tree, result_get_text(call->options, "player"), call->error);
    if (player < 0 || (!call->memo && !call_begin_memo(call, &class_kind)))
        return NULL;
    if (result_has(call->options, "observations") && result_has(call->options, "coarsen")) {
        error_set(call->error,
                  "observations= and coarsen= both say how far to merge; give one of them");
        return NULL;
    }
    const struct enumeration options = {
        .states = states_for(call->options, &subject->tree->players.items[player].treeplex),
        .random = result_get_flag(call->options, "random"),
        .seed = call_seed(call, call->options),
        .planar = result_get_flag(call->options, "planar")};
    struct observations observations = observations_new(subject->tree, player);
    struct abstraction abstraction = {0};
    if (!call_read_abstraction(call, &abstraction, &observations)) {
        abstraction_free(&abstraction);
        observations_free(&observations);
        return NULL;
    }
    const struct merging merging = merging_for(call->options, &abstraction, &observations);
    abstraction_merge(&abstraction, &observations, &merging, &(struct random){options.seed});
    result_put_number(call->memo, "observations",
                      abstraction_mergeable(&abstraction, &observations));
    observations_free(&observations);
    return strategy_class_enumerate(subject->tree, player, abstraction, &options, call->error);
}

static bool keep_class(struct call *call, struct run_object *self)
{
    json_object_set(call->result, "observations", json_object_get(self->memo, "observations"));
    if (!self->run->product)
        return true;
    struct class_object *made = class_object_new(
        (struct tree_object *)tree_kind.snapshot(self->subject), self->run->product);
    session_add_or_replace(call->session, &made->object,
                           call_memo_name(call, self->memo, &class_kind), "class");
    object_describe(&made->object, call->result);
    return true;
}

static bool member(struct call *call)
{
    const struct class_object *whole = call_class(call, call_argument(call, 0), NULL);
    long number = 0;
    if (!whole)
        return call_blame(call, 0);
    if (!call_count(call, 1, 1, &number) ||
        !session_may_name(call->session, call->name, &machine_kind, call->error))
        return false;
    if (number > whole->strategy_class->count)
        return call_fail(call, 1, "'%s' has only %d", whole->object.name,
                         whole->strategy_class->count);
    return call_show_machine(call, strategy_class_machine(whole->strategy_class, (int)number - 1),
                             call->name, "member");
}

static const struct option_spec machines_options[] = {
    {.name = "player", .type = OPTION_TEXT, .help = "by number or name; by default the second"},
    {.name = "states",
     .type = OPTION_INTEGER,
     .help = "the most acting states; by default 2, or if planar, log2 of the player's sets",
     .least = 1,
     .most = 1000},
    {.name = "planar",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "only machines whose transitions can be drawn without a crossing"},
    {.name = "observations",
     .type = OPTION_INTEGER,
     .help = "merge the rarest observation into a random other, down to so many",
     .least = 1,
     .most = 1e9},
    {.name = "coarsen",
     .type = OPTION_NUMBER,
     .help = "or merge random pairs, this share of the way to one: the paper's xi",
     .most = 1},
    {.name = "merge_start",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "count and merge the observation at a lone first set too, though it tells nothing"},
    OBSERVE_OPTIONS,
    {.name = "random",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "give as many random strategies instead, as a control"},
    GENERATOR_SEED_OPTION,
    {0},
};

const struct command class_commands[] = {
    {.name = "machines",
     .options = machines_options,
     .summary = "make the class of a player's small machines",
     .details = "Each strategy is there once, with a machine of the fewest states. A search that "
                "would be hopeless is refused, with an estimate of its size.",
     .example = "machines player=2 states=2 observations=2 as small",
     .makes_object = true,
     .begin = begin_machines,
     .conclude = keep_class,
     .render = render_class},
    {.name = "member",
     .parameters = {{.name = "CLASS", .type = PARAMETER_OBJECT}, {.name = "N"}},
     .summary = "take one machine out of a class",
     .example = "member small 3",
     .makes_object = true,
     .execute = member,
     .render = render_machine},
    {0},
};
