/* `stackelberg` and `efce`, and the table of the commands about equilibria of a tree, perhaps over
 * classes of machines. */
#include <strings.h>

#include "../render/normal_form.h"
#include "../render/render.h"
#include "commands.h"
#include "equilibrium.h"

static const char *stackelberg_method(int index)
{
    static const char *const names[] = {"auto", "bound", "lp", "milp", "correlation", NULL};
    return names[index];
}

static const char *scope_name(int index)
{
    static const char *const names[] = {"game", "class", NULL};
    return names[index];
}

static int choice_of(const struct call *call, const char *option, const char *(*choice)(int index))
{
    return option_choice_index(choice, result_get_text(call->options, option));
}

static const struct tree_object *two_player_tree(const struct call *call)
{
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject || subject->tree->players.count == 2)
        return subject;
    error_set(call->error,
              "`%s` is for two players, and this tree has %d; `efce` is for any number",
              call->command->name, subject->tree->players.count);
    return NULL;
}

/* A saved run has its classes in the memo, so that they may be dropped. */
static bool note_classes(struct call *call, const struct tree *tree, const char *option)
{
    if (call->memo)
        return true;
    call->memo = json_array();
    const char *list = result_get_text(call->options, option);
    text_list names = {0};
    if (session_find(call->session, list))
        LIST_PUSH(names, text_copy(list));
    else
        names = arguments_split(list, NULL);
    bool valid = true;
    for (int i = 0; valid && i < names.count; i++) {
        const struct class_object *named = call_class(call, names.items[i], tree);
        valid = named && json_array_append(call->memo, named->members) == 0;
    }
    text_list_clear(&names);
    return valid;
}

static void free_classes(const struct tree *tree, struct strategy_class **classes)
{
    for (int player = 0; player < tree->players.count; player++)
        strategy_class_free(classes[player]);
}

static bool add_class(const struct call *call, const struct tree *tree, const json_t *members,
                      struct strategy_class **classes)
{
    struct strategy_class *added = strategy_class_restore(tree, members);
    if (!added || added->count == 0) {
        error_set(call->error, "the class is empty: no machine so small can play this tree");
    } else if (classes[added->player]) {
        error_set(call->error, "two of the classes are for %s",
                  names_at(&tree->agents, added->player));
    } else {
        classes[added->player] = added;
        return true;
    }
    strategy_class_free(added);
    return false;
}

bool call_read_classes(struct call *call, const struct tree *tree, const char *option,
                       struct strategy_class **classes)
{
    if (!note_classes(call, tree, option))
        return false;
    for (size_t i = 0; i < json_array_size(call->memo); i++) {
        if (!add_class(call, tree, json_array_get(call->memo, i), classes)) {
            free_classes(tree, classes);
            return false;
        }
    }
    return true;
}

static bool choose_leader(const struct call *call, const struct tree *tree,
                          struct strategy_class *const *classes,
                          struct stackelberg_options *options)
{
    options->leader =
        result_has(call->options, "leader")
            ? tree_find_player(tree, result_get_text(call->options, "leader"), call->error)
            : classes[0] != NULL;
    if (options->leader < 0)
        return false;
    if (classes[options->leader])
        return error_set(call->error, "follower= needs a class for %s",
                         names_at(&tree->agents, 1 - options->leader));
    options->followers = classes[1 - options->leader];
    if (options->followers && options->method == STACKELBERG_CORRELATION)
        return error_set(call->error,
                         "method=correlation is for the exact equilibrium; leave out follower=");
    if (options->within_class && !options->followers)
        return error_set(call->error, "response=class needs follower=CLASS");
    return true;
}

static struct run *begin_stackelberg(struct call *call)
{
    const struct tree_object *subject = two_player_tree(call);
    struct strategy_class *classes[2] = {0};
    struct stackelberg_options options = {.method = choice_of(call, "method", stackelberg_method),
                                          .within_class =
                                              choice_of(call, "response", scope_name) == 1};
    if (!subject || !call_read_classes(call, subject->tree, "follower", classes))
        return NULL;
    if (!choose_leader(call, subject->tree, classes, &options)) {
        free_classes(subject->tree, classes);
        return NULL;
    }
    /* These methods go through the follower's strategies one by one. */
    if (!options.followers &&
        (options.method == STACKELBERG_BOUND || options.method == STACKELBERG_LP)) {
        options.followers = strategy_class_of_all(subject->tree, 1 - options.leader, call->error);
        if (!options.followers)
            return NULL;
    }
    return stackelberg_begin(subject->tree, subject->bound_cache, &options);
}

bool adopt_strategy(struct call *call, struct run_object *self)
{
    if (!conclude_or_fail(call, self))
        return false;
    session_set_strategy(call->session, self->subject, json_object_get(call->result, "strategy"));
    return true;
}

/* The follower's response is kept as a machine, once the run has ended or been stopped. */
static bool adopt_commitment(struct call *call, struct run_object *self)
{
    if (!adopt_strategy(call, self))
        return false;
    if (!result_has(call->result, "machine") ||
        (!run_at_end(self->run) && !result_has(call->result, "reason")))
        return true;
    const struct object *machine = call_keep_machine(
        call, text_copy(result_get_text(call->result, "machine")), NULL, "response");
    if (!machine)
        return false;
    json_t *size = json_object();
    object_describe(machine, size);
    result_put(call->result, "response", size);
    return true;
}

/* `maximize=` is `welfare`, one player, or a weight for each. */
static bool read_weights(const struct call *call, const struct tree *tree,
                         struct efce_options *options)
{
    const char *text = options->leader < 0 ? "welfare" : result_get_text(call->options, "leader");
    if (result_has(call->options, "maximize"))
        text = result_get_text(call->options, "maximize");
    text_list words = arguments_split(text, &tree->agents);
    const bool is_welfare = strcasecmp(text, "welfare") == 0;
    const int favoured =
        words.count == 1 && !is_welfare ? tree_find_player(tree, words.items[0], call->error) : -1;
    bool valid =
        is_welfare || favoured >= 0 || (words.count > 1 && words.count == tree->players.count);
    for (int player = 0; valid && player < tree->players.count; player++) {
        options->weights[player] = is_welfare || player == favoured;
        valid = words.count == 1 || text_to_number(words.items[player], &options->weights[player]);
    }
    if (!valid && words.count != 1)
        error_set(call->error,
                  "maximize= takes welfare, a player, or %d weights with commas between",
                  tree->players.count);
    text_list_clear(&words);
    return valid;
}

static struct run *begin_efce(struct call *call)
{
    const struct tree_object *subject = call_solvable_tree(call);
    struct efce_options options = {.leader = -1,
                                   .within_class = choice_of(call, "deviations", scope_name) == 1};
    if (!subject)
        return NULL;
    if (result_has(call->options, "leader")) {
        options.leader =
            tree_find_player(subject->tree, result_get_text(call->options, "leader"), call->error);
        if (options.leader < 0)
            return NULL;
    }
    if (!read_weights(call, subject->tree, &options) ||
        !call_read_classes(call, subject->tree, "classes", options.classes))
        return NULL;
    return efce_begin(subject->tree, &options, call->error);
}

static const struct option_spec stackelberg_options[] = {
    {.name = "leader",
     .type = OPTION_TEXT,
     .help = "who commits: player 1, unless the follower's class is for player 1"},
    {.name = "follower",
     .type = OPTION_TEXT,
     .help = "the class that the follower plays from; without one, the equilibrium is exact"},
    {.name = "response",
     .type = OPTION_CHOICE,
     .fallback = "game",
     .help = "where the follower's machine must be a best response",
     .choice = scope_name},
    {.name = "method",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "auto is bound with a class, and else correlation; lp and milp are the paper's",
     .choice = stackelberg_method},
    {0},
};

static const struct option_spec efce_options[] = {
    {.name = "maximize",
     .type = OPTION_TEXT,
     .help = "welfare (the default), a player, or a weight for each, as `1,0.5`"},
    {.name = "leader",
     .type = OPTION_TEXT,
     .help = "a player who is bound to obey, and by default is the one to maximize"},
    CLASSES_OPTION,
    {.name = "deviations",
     .type = OPTION_CHOICE,
     .fallback = "game",
     .help = "where a player with a class may look for something better",
     .choice = scope_name},
    {0},
};

const struct command equilibrium_commands[] = {
    {.name = "stackelberg",
     .options = stackelberg_options,
     .summary = "find the leader's best commitment",
     .details = "The follower breaks ties in the leader's favour. Its strategy is kept as the "
                "machine `response`. "
                "With response=class the value may be higher, but a follower who leaves the class "
                "takes the "
                "exploitability off it.",
     .example = "stackelberg follower=small",
     .shows_subject = true,
     .begin = begin_stackelberg,
     .conclude = adopt_commitment,
     .render = render_stackelberg},
    {.name = "nash",
     .options = nash_options,
     .summary = "find a Nash equilibrium of a tree or a table, or list them",
     .details =
         "It becomes the current strategies. The gap is what best responses would gain in all, "
         "within the classes if there are any. With a constant sum, the value is player 1's.",
     .example = "nash subgame=yes",
     .shows_subject = true,
     .begin = begin_nash,
     .conclude = conclude_nash,
     .render = render_nash,
     .rows = equilibria_rows},
    {.name = "efce",
     .options = efce_options,
     .summary = "find the best correlated equilibrium, for any number of players",
     .details = "A device draws a strategy for each player, and recommends its moves one at a "
                "time. No one gains by disobeying.",
     .example = "efce maximize=1",
     .shows_subject = true,
     .begin = begin_efce,
     .conclude = adopt_strategy,
     .render = render_efce},
    {.name = "evaluate",
     .parameters = {{.name = "SOURCE", .type = PARAMETER_OBJECT, .optional = true},
                    {.name = "SOURCE", .type = PARAMETER_OBJECT, .optional = true}},
     .options = strategy_sheet_options,
     .pairs = "PLAYER=SOURCE",
     .summary = "give the payoffs of strategies, and the best responses to them",
     .details = "A source is a machine, a kept result, a .csv file or `uniform`; `PLAYER=best` is "
                "a best response to "
                "the rest. Other players keep their current strategies, which are the last ones "
                "found or evaluated, "
                "and at first uniform.",
     .example = "evaluate 1=best 2=mine",
     .shows_subject = true,
     .execute = execute_evaluate,
     .render = render_evaluation},
    {0},
};
