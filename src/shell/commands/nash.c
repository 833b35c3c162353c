/* `nash`: which of its runs the options and the tree call for. */
#include "commands.h"
#include "entente/tree/general_sum.h"
#include "entente/tree/normal_equilibria.h"
#include "equilibrium.h"

enum method { AUTO, LP, CFR, CFR_BR, MACHINES, LEMKE, LOGIT };

static const char *method_name(int index)
{
    static const char *const names[] = {
        [AUTO] = "auto",         [LP] = "lp",       [CFR] = "cfr",     [CFR_BR] = "cfr-br",
        [MACHINES] = "machines", [LEMKE] = "lemke", [LOGIT] = "logit", NULL};
    return names[index];
}

static enum method method_of(const json_t *options)
{
    return option_choice_index(method_name, result_get_text(options, "method"));
}

static double gap_of(const json_t *options)
{
    return result_has(options, "gap") ? result_get_number(options, "gap") : -1;
}

static bool is_duel(const struct tree *tree)
{
    return tree->players.count == 2 && tree->constant_sum;
}

static bool is_for_duels(const struct tree *tree, const json_t *options)
{
    const enum method method = method_of(options);
    if (method == LP || method == CFR_BR || method == MACHINES || result_has(options, "classes"))
        return true;
    return is_duel(tree) && (method == AUTO || method == CFR) &&
           !result_get_flag(options, "subgame");
}

static void note_newest_class(struct call *call, const struct tree *tree)
{
    const struct workspace *work = &call->session->work;
    for (int i = work->objects.count - 1; i >= 0 && !call->memo; i--) {
        const struct class_object *other = (const struct class_object *)work->objects.items[i];
        if (other->object.kind == &class_kind && other->subject->tree == tree)
            call->memo = json_pack("[O]", other->members);
    }
}

static bool duel_suits(struct call *call, const struct tree *tree)
{
    const enum method method = method_of(call->options);
    const bool has_classes = result_has(call->options, "classes");
    if (has_classes && (method == LEMKE || method == LOGIT))
        return error_set(call->error, "method=%s cannot have classes=", method_name(method));
    if (!is_duel(tree) || result_get_flag(call->options, "subgame"))
        return error_set(call->error, "%s%s %s", has_classes ? "classes=" : "method=",
                         has_classes ? "" : method_name(method),
                         is_duel(tree) ? "cannot be combined with subgame=yes"
                                       : "needs two players and a constant sum; leave it out");
    if (method == MACHINES && !has_classes)
        note_newest_class(call, tree);
    if (method == MACHINES && !has_classes && !call->memo)
        return error_set(call->error, "method=machines needs a class; `machines` makes one");
    return true;
}

static struct run *begin_duel(struct call *call, struct tree *tree)
{
    static const enum nash_method methods[] = {[AUTO] = NASH_LP,
                                               [LP] = NASH_LP,
                                               [CFR] = NASH_CFR,
                                               [CFR_BR] = NASH_CFR_BR,
                                               [MACHINES] = NASH_MACHINES};
    if (!duel_suits(call, tree))
        return NULL;
    struct nash_options options = {.method = methods[method_of(call->options)],
                                   .gap = gap_of(call->options),
                                   .most_iterations =
                                       (long)result_get_number(call->options, "iterations")};
    return call_read_classes(call, tree, "classes", options.classes) ? nash_begin(tree, &options)
                                                                     : NULL;
}

static struct run *begin_general_sum(struct call *call, struct tree *tree)
{
    static const enum finding_method methods[] = {[AUTO] = FINDING_AUTO,
                                                  [CFR] = FINDING_CFR,
                                                  [LEMKE] = FINDING_LEMKE,
                                                  [LOGIT] = FINDING_LOGIT};
    const struct general_sum_options options = {
        .method = methods[method_of(call->options)],
        .is_subgame_perfect = result_get_flag(call->options, "subgame"),
        .gap = gap_of(call->options),
        .most_iterations = (long)result_get_number(call->options, "iterations"),
        .seed = call_seed(call, call->options)};
    if (options.method != FINDING_LEMKE || tree->players.count == 2)
        return general_sum_begin(tree, &options);
    error_set(call->error, "method=lemke is for two players, and this tree has %d",
              tree->players.count);
    return NULL;
}

/* The first option that has no meaning for a list, or NULL. */
static const char *option_against_list(const json_t *options)
{
    static const char *const names[] = {"gap", "iterations", "classes"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (result_has(options, names[i]))
            return names[i];
    if (result_get_flag(options, "subgame"))
        return "subgame";
    return method_of(options) == AUTO ? NULL : "method";
}

/* The normal form needs no perfect recall. With both options, the pure ones are all that is wanted.
 */
static struct run *begin_list(struct call *call)
{
    const struct tree_object *subject = session_tree(call->session, call->error);
    const bool are_pure = result_get_flag(call->options, "pure");
    const char *misfit = option_against_list(call->options);
    if (subject && misfit)
        error_set(call->error, "%s= cannot be combined with %s=yes", misfit,
                  are_pure ? "pure" : "all");
    if (!subject || misfit)
        return NULL;
    return (are_pure ? pure_equilibria_begin : extreme_equilibria_begin)(subject->tree,
                                                                         call->error);
}

struct run *begin_nash(struct call *call)
{
    if (result_get_flag(call->options, "all") || result_get_flag(call->options, "pure"))
        return begin_list(call);
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject)
        return NULL;
    return (is_for_duels(subject->tree, call->options) ? begin_duel
                                                       : begin_general_sum)(call, subject->tree);
}

bool conclude_nash(struct call *call, struct run_object *self)
{
    struct tree *tree = ((struct tree_object *)self->subject)->tree;
    json_t *result = call->result;
    if (result_has(result, "strategy") && !result_has(result, "payoffs"))
        constant_sum_complete(tree,
                              run_at_end(self->run) && !result_has(result, "failure") &&
                                  !result_has(result, "exploitability") &&
                                  text_equal(result_get_text(result, "method"), method_name(LP)),
                              result);
    return adopt_strategy(call, self);
}

const struct option_spec nash_options[] = {
    {.name = "all",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "list all the extreme equilibria of two players"},
    {.name = "pure",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "list all the equilibria in which nobody mixes"},
    {.name = "subgame",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "find one that is an equilibrium in every subgame too"},
    {.name = "method",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "auto is lp for two players with a constant sum, lemke for any other two, and logit "
             "with cfr for more; machines matches regrets over the newest class",
     .choice = method_name},
    {.name = "gap",
     .type = OPTION_NUMBER,
     .help = "stop once best responses gain no more in all; for regret matching it is by default "
             "about 0.1% of a typical payoff",
     .most = 1e300},
    {.name = "iterations",
     .type = OPTION_INTEGER,
     .help = "or stop after so many",
     .least = 1,
     .most = 1e15},
    CLASSES_OPTION,
    GENERATOR_SEED_OPTION,
    {0},
};
