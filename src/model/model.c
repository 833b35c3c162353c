#include "entente/model.h"

#include "entente/sentence.h"

static void describe(const struct game *game, json_t *result)
{
    const struct model *model = game->model;
    const int variables = model->variables.count;
    const int formulas = model->sentences.count;
    result_put_number(result, "variables", variables);
    result_put_number(result, "formulas", formulas);
    result_put(result, "facts", result_names(&model->fact_names));
    if (model->warning)
        result_put_text(result, "warning", model->warning);
    result_put(result, "summary",
               json_sprintf("%d variable%s, %d formula%s%s", variables, text_plural(variables),
                            formulas, text_plural(formulas),
                            model->fairness.count ? ", with fairness" : ""));
}

static void free_parts(struct model *model)
{
    for (int i = 0; i < model->agents.count; i++) {
        names_free(&model->agents.items[i].actions);
        free(model->agents.items[i].allowed.items);
        free(model->agents.items[i].seen.items);
    }
    for (int i = 0; i < model->variables.count; i++)
        names_free(&model->variables.items[i].values);
    for (int i = 0; i < model->blocks.count; i++) {
        for (int j = 0; j < model->blocks.items[i].lines.count; j++)
            free(model->blocks.items[i].lines.items[j].assignments.items);
        free(model->blocks.items[i].lines.items);
    }
    for (int i = 0; i < model->fairness.count; i++)
        sentence_free(model->fairness.items[i]);
    for (int i = 0; i < model->sentences.count; i++)
        sentence_free(model->sentences.items[i]);
}

static void free_model(struct game *game)
{
    struct model *model = game->model;
    free_parts(model);
    pool_free(&model->pool);
    names_free(&model->agent_names);
    names_free(&model->variable_names);
    names_free(&model->fact_names);
    names_free(&model->group_names);
    set_list_clear(&model->groups);
    free(model->agents.items);
    free(model->variables.items);
    free(model->blocks.items);
    free(model->facts.items);
    free(model->fairness.items);
    free(model->sentences.items);
    free(model->warning);
    free(model);
}

struct model *model_new(void)
{
    static const struct game_ops ops = {.describe = describe, .free = free_model};
    struct model *model = memory_new(1, sizeof(*model));
    model->game = (struct game){
        &ops, 1, &model->agent_names, &model->fact_names, &model->no_names, .model = model};
    model->pool = pool_new();
    model->start = EXPRESSION_TRUE;
    model->goal = -1;
    return model;
}

int model_add_agent(struct model *model, const char *name)
{
    LIST_PUSH(model->agents, (struct model_agent){.green = EXPRESSION_TRUE});
    return names_intern(&model->agent_names, name);
}

int model_add_variable(struct model *model, const char *name, struct interval range)
{
    LIST_PUSH(model->variables,
              (struct variable){range, .width = model_width(range.most - range.least)});
    return names_intern(&model->variable_names, name);
}

struct line *model_add_line(struct model *model, int guard, int number)
{
    struct block *block = &model->blocks.items[model->blocks.count - 1];
    LIST_PUSH(block->lines, (struct line){guard, .number = number});
    return &block->lines.items[block->lines.count - 1];
}

bool model_finish(struct model *model, struct error *error)
{
    int word = 0;
    int shift = 0;
    for (int i = 0; i < model->variables.count; i++) {
        struct variable *variable = &model->variables.items[i];
        if (shift + variable->width > 63) {
            word++;
            shift = 0;
        }
        variable->word = word;
        variable->shift = shift;
        shift += variable->width;
        model->bit_count += variable->width;
    }
    model->game.state_words = word + 1;
    for (int agent = 0; agent < model->agents.count; agent++)
        model->bit_count += model_width(model_action_count(model, agent) - 1);
    if (model->agents.count > GAME_MAX_AGENTS)
        return error_set(error, "a game has at most %d agents", GAME_MAX_AGENTS);
    return model->bit_count <= MODEL_MAX_BITS ||
           error_set(error, "the variables and actions take %d bits, and the limit is %d",
                     model->bit_count, MODEL_MAX_BITS);
}

int model_variable(struct model *model, int variable)
{
    return pool_input(&model->pool, OP_VARIABLE, variable, model->variables.items[variable].range);
}

int model_does(struct model *model, int agent, int action)
{
    const struct interval range = {0, model_action_count(model, agent) - 1};
    return pool_equals(&model->pool, pool_input(&model->pool, OP_ACTION, agent, range), action);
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
        if (!earlier || value != variable_get(variable, earlier))
            result_put(values, names_at(&model->variable_names, i),
                       variable->is_truth ? json_boolean(value)
                       : names_count(&variable->values)
                           ? result_text(names_at(&variable->values, (int)value))
                           : json_integer(value));
    }
    return values;
}
