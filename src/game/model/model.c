/* Building, finishing and freeing a model: a concurrent game structure (Alur, Henzinger and
 * Kupferman, 2002) whose states are the values of variables. */
#include "entente/game/model.h"

#include <inttypes.h>

#include "entente/base/guard.h"
#include "entente/game/lexicon.h"
#include "entente/game/model_game.h"

/* Bounds on the search for an agent's way to wait. */
enum { MOST_WAITS_TRIED = 4, REFUTATION_BUDGET = 20000 };

static void describe(const struct game *game, json_t *result)
{
    const struct model *model = game->model;
    const int variables = model->variables.count - (model->hazards.count > 0);
    const int formulas = model->sentences.count;
    result_put_number(result, "variables", variables);
    result_put_number(result, "formulas", formulas);
    result_put(result, "facts", result_names(&model->fact_names));
    if (game->has_chance)
        result_put_flag(result, "chance", true);
    if (model->rewards.count > 0)
        result_put(result, "rewards", result_names(&model->reward_names));
    if (model->warning)
        result_put_text(result, "warning", model->warning);
    const int second = model->lexicon ? names_count(&model->labels) - 1 : formulas;
    result_put(result, "summary",
               json_sprintf("%d variable%s, %d %s%s%s%s%s", variables, text_plural(variables),
                            second, model->lexicon ? "action" : "formula", text_plural(second),
                            model->has_turns && model->agents.count > 1 ? ", in turns" : "",
                            game->has_chance ? ", with chance" : "",
                            model->fairness.count ? ", with fairness" : ""));
}

static void free_parts(struct model *model)
{
    for (int i = 0; i < model->agents.count; i++) {
        names_free(&model->agents.items[i].actions);
        free(model->agents.items[i].allowed.items);
        free(model->agents.items[i].seen.items);
        free(model->agents.items[i].prices.items);
        free(model->agents.items[i].tested);
    }
    for (int i = 0; i < model->variables.count; i++)
        names_free(&model->variables.items[i].values);
    for (int i = 0; i < model->blocks.count; i++) {
        for (int j = 0; j < model->blocks.items[i].lines.count; j++)
            free(model->blocks.items[i].lines.items[j].assignments.items);
        free(model->blocks.items[i].lines.items);
    }
    for (int i = model->parent ? model->parent->hazards.count : 0; i < model->hazards.count; i++) {
        error_clear(&model->hazards.items[i].error);
        free(model->hazards.items[i].ending);
    }
}

static void free_what_forks_borrow(struct model *model)
{
    for (int i = 0; i < model->fairness.count; i++)
        sentence_free(model->fairness.items[i]);
    for (int i = 0; i < model->sentences.count; i++)
        sentence_free(model->sentences.items[i]);
    if (model->lexicon)
        model->lexicon->ops->free(model->lexicon);
    set_list_clear(&model->groups);
    names_free(&model->group_names);
    free(model->fairness.items);
    free(model->sentences.items);
    free(model->wages.items);
    free(model->goal_text);
    free(model->warning);
}

static void free_model(struct game *game)
{
    struct model *model = game->model;
    model_shed(model);
    free_parts(model);
    if (model->parent)
        game_release(&model->parent->game);
    else
        free_what_forks_borrow(model);
    pool_free(&model->pool);
    names_free(&model->agent_names);
    names_free(&model->variable_names);
    names_free(&model->fact_names);
    names_free(&model->labels);
    free(model->agents.items);
    free(model->variables.items);
    free(model->blocks.items);
    free(model->factors.items);
    free(model->rewards.items);
    names_free(&model->reward_names);
    free(model->facts.items);
    free(model->hazards.items);
    free(model->prices.items);
    free(model->starts.items);
    free(model);
}

struct model *model_new(void)
{
    struct model *model = memory_new(1, sizeof(*model));
    model->ops = model_game_ops;
    model->ops.describe = describe;
    model->ops.free = free_model;
    model->game = (struct game){.ops = &model->ops,
                                .references = 1,
                                .agents = &model->agent_names,
                                .facts = &model->fact_names,
                                .actions = &model->labels,
                                .model = model};
    model->pool = pool_new();
    model->start = EXPRESSION_TRUE;
    model->goal = -1;
    return model;
}

int model_add_agent(struct model *model, const char *name)
{
    LIST_PUSH(model->agents, (struct model_agent){.green = EXPRESSION_TRUE, .payoff = {0, 1}});
    return names_intern(&model->agent_names, name);
}

int model_add_variable(struct model *model, const char *name, struct interval range)
{
    LIST_PUSH(model->variables,
              (struct variable){.range = range, .width = model_width(range.most - range.least)});
    return names_intern(&model->variable_names, name);
}

struct line *model_add_line(struct model *model, int guard, int number)
{
    struct block *block = &model->blocks.items[model->blocks.count - 1];
    LIST_PUSH(block->lines, (struct line){.guard = guard, .number = number});
    return &block->lines.items[block->lines.count - 1];
}

/* A hazard tries to give 1 to a variable that can only be 0, which loses the successor. */
static void guard_against_hazards(struct model *model)
{
    int_list conditions = {0};
    for (int i = model->parent ? model->parent->hazards.count : 0; i < model->hazards.count; i++)
        LIST_PUSH(conditions, model->hazards.items[i].condition);
    if (conditions.count > 0) {
        char *name = text_format("(hazard %d)", model->variables.count);
        const int alarm = model_add_variable(model, name, (struct interval){0, 0});
        model->variables.items[alarm].is_derived = true;
        LIST_PUSH(model->blocks, (struct block){0});
        struct line *line = model_add_line(
            model, pool_join(&model->pool, OP_OR, conditions.items, conditions.count), HAZARD_LINE);
        LIST_PUSH(line->assignments, (struct assignment){alarm, EXPRESSION_TRUE});
        free(name);
    }
    free(conditions.items);
}

char *model_unused_name(const struct names *taken, char *name)
{
    while (names_find(taken, name) >= 0) {
        char *longer = text_format("%s'", name);
        free(name);
        name = longer;
    }
    return name;
}

/* A name that no other label has: the action's, or if that is not its own, with the agent's. */
static void add_label(struct model *model, const char *agent, const char *action, bool is_shared)
{
    char *name = model_unused_name(&model->labels, is_shared ? text_format("%s.%s", agent, action)
                                                             : text_copy(action));
    names_intern(&model->labels, name);
    free(name);
}

static bool is_never_a_choice(struct model *model, const struct model_agent *agent, int action)
{
    struct pool *pool = &model->pool;
    const int *allowed = agent->allowed.items;
    const int before = pool_join(pool, OP_OR, allowed, action);
    const int after =
        pool_join(pool, OP_OR, allowed + action + 1, agent->allowed.count - action - 1);
    const int with_another =
        pool_apply(pool, OP_AND, allowed[action], pool_apply(pool, OP_OR, before, after));
    return pool_refutes(pool, with_another, REFUTATION_BUDGET);
}

/* ISPL has no word for waiting, but its `Other: {idle}` comes to the same. To miss one is safe:
 * that action then has a label like any other. */
static int find_wait(struct model *model, const struct model_agent *agent)
{
    if (model->idles)
        return 0;
    for (int action = 0, tried = 0; action < agent->allowed.count && tried < MOST_WAITS_TRIED;
         action++) {
        if (agent->tested && set_has(agent->tested, action))
            continue;
        if (is_never_a_choice(model, agent, action))
            return action;
        tried++;
    }
    return -1;
}

/* Gives each action but waiting a label and its price, and the last label to a step of waiting. */
static void label_actions(struct model *model)
{
    struct names seen = {0};
    struct names shared = {0};
    for (int number = 0; number < model->agents.count; number++) {
        struct model_agent *agent = &model->agents.items[number];
        /* A fork has the labels of its parent, so that prices and offers keep their meaning. */
        if (!model->parent)
            agent->wait = find_wait(model, agent);
        DISCARD(free, agent->tested);
        for (int action = 0; action < names_count(&agent->actions); action++) {
            const char *name = names_at(&agent->actions, action);
            if (action != agent->wait)
                names_intern(names_find(&seen, name) < 0 ? &seen : &shared, name);
        }
    }

    bool is_priced = false;
    for (int number = 0; number < model->agents.count; number++) {
        struct model_agent *agent = &model->agents.items[number];
        agent->first_label = names_count(&model->labels);
        for (int action = 0; action < names_count(&agent->actions); action++) {
            if (action == agent->wait)
                continue;
            const char *name = names_at(&agent->actions, action);
            const double price = action < agent->prices.count ? agent->prices.items[action] : 0;
            add_label(model, names_at(&model->agent_names, number), name,
                      names_find(&shared, name) >= 0);
            LIST_PUSH(model->prices, price);
            is_priced |= price > 0;
        }
    }
    add_label(model, NULL, "nop", false);
    LIST_PUSH(model->prices, 0);
    model->game.prices = is_priced ? model->prices.items : NULL;
    names_free(&shared);
    names_free(&seen);
}

/* No variable straddles two words of a packed state. */
static void pack_variables(struct model *model)
{
    int word = 0;
    int shift = 0;
    model->game.position_bound = 1;
    for (int i = 0; i < model->variables.count; i++) {
        struct variable *variable = &model->variables.items[i];
        if (shift + variable->width > 63) {
            word++;
            shift = 0;
        }
        variable->word = word;
        variable->shift = shift;
        shift += variable->width;
        model->game.position_bound *= (double)(variable->range.most - variable->range.least + 1);
    }
    model->game.state_words = word + 1;
}

bool model_finish(struct model *model, struct error *error)
{
    model->is_finished = true;
    guard_against_hazards(model);
    label_actions(model);
    pack_variables(model);
    model->still = model_stands_still(model);
    model->game.wages = model->wages.items;
    if (model->game.prices)
        names_intern(&model->reward_names, COST_REWARD);
    model->game.rewards = names_count(&model->reward_names) > 0 ? &model->reward_names : NULL;
    return model_check_size(model, error);
}

bool model_check_size(struct model *model, struct error *error)
{
    model->bit_count = model_count_bits(model);
    if (model->agents.count > GAME_MAX_AGENTS)
        return error_set(error, "a game has at most %d agents", GAME_MAX_AGENTS);
    if (model->bit_count > MODEL_MAX_BITS)
        return error_set(error, "the variables and actions take %d bits, and the limit is %d",
                         model->bit_count, MODEL_MAX_BITS);
    return true;
}

int model_count_bits(const struct model *model)
{
    int bits = 0;
    for (int i = 0; i < model->variables.count; i++)
        bits += model->variables.items[i].width;
    for (int agent = 0; agent < model->agents.count; agent++)
        bits += model_width(model_action_count(model, agent) - 1);
    return bits;
}

int model_variable(struct model *model, int variable)
{
    return pool_input(&model->pool, OP_VARIABLE, variable, model->variables.items[variable].range);
}

int model_does(struct model *model, int agent, int action)
{
    const struct interval range = {0, model_action_count(model, agent) - 1};
    struct model_agent *own = &model->agents.items[agent];
    if (!model->idles && !model->is_finished && !model->parent) {
        if (!own->tested)
            own->tested = set_new(model_action_count(model, agent));
        set_add(own->tested, action);
    }
    return pool_equals(&model->pool, pool_input(&model->pool, OP_ACTION, agent, range), action);
}

int model_stands_still(struct model *model)
{
    int_list waits = {0};
    for (int agent = 0; model->idles && agent < model->agents.count; agent++)
        LIST_PUSH(waits, model_does(model, agent, 0));
    const int all_wait =
        model->idles ? pool_join(&model->pool, OP_AND, waits.items, waits.count) : EXPRESSION_FALSE;
    free(waits.items);
    return pool_apply(&model->pool, OP_OR, model->forbidden, all_wait);
}

int model_fits(struct model *model, const struct assignment *assignment)
{
    struct pool *pool = &model->pool;
    const struct interval range = model->variables.items[assignment->variable].range;
    const int below =
        pool_apply(pool, OP_LESS, assignment->value, pool_constant(pool, range.least));
    const int above = pool_apply(pool, OP_LESS, pool_constant(pool, range.most), assignment->value);
    return pool_not(pool, pool_apply(pool, OP_OR, below, above));
}

json_t *model_describe_state(const struct model *model, const uint64_t *state,
                             const uint64_t *earlier)
{
    json_t *values = json_object();
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const int64_t value = variable_get(variable, state);
        if (earlier ? value != variable_get(variable, earlier)
                    : variable->width > 0 || !variable->is_derived)
            result_put(values, names_at(&model->variable_names, i),
                       variable->is_truth ? json_boolean(value)
                       : names_count(&variable->values)
                           ? result_text(names_at(&variable->values, (int)value))
                           : json_integer(value));
    }
    return values;
}

bool hazard_explain(const struct hazard *hazard, int64_t shown, struct error *error)
{
    error_assign(error, &hazard->error);
    free(error->message);
    error->message = hazard->shown < 0 ? text_format("%s%s", hazard->error.message,
                                                     hazard->ending ? hazard->ending : "")
                                       : text_format("%s%" PRId64 "%s", hazard->error.message,
                                                     shown, hazard->ending ? hazard->ending : "");
    return false;
}
