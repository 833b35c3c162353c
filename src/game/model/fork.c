/* Forks: copies of a model that keep more of its plays, such as last actions or a hazard's alarm.
 */
#include "entente/game/model.h"
#include "entente/syntax/words.h"

static void detach_parts(struct model *fork)
{
    for (int i = 0; i < fork->agents.count; i++) {
        struct model_agent *agent = &fork->agents.items[i];
        agent->actions = names_copy(&agent->actions);
        LIST_DETACH(agent->allowed);
        LIST_DETACH(agent->seen);
        LIST_DETACH(agent->prices);
    }
    for (int i = 0; i < fork->variables.count; i++)
        fork->variables.items[i].values = names_copy(&fork->variables.items[i].values);
    for (int i = 0; i < fork->blocks.count; i++) {
        LIST_DETACH(fork->blocks.items[i].lines);
        for (int j = 0; j < fork->blocks.items[i].lines.count; j++)
            LIST_DETACH(fork->blocks.items[i].lines.items[j].assignments);
    }
}

struct model *model_fork(struct model *model)
{
    struct model *fork = memory_copy(model, 1, sizeof(*model));
    fork->game = (struct game){.ops = &fork->ops,
                               .references = 1,
                               .agents = &fork->agent_names,
                               .facts = &fork->fact_names,
                               .actions = &fork->labels,
                               .has_chance = model->game.has_chance,
                               .model = fork};
    fork->parent = game_keep(&model->game)->model;
    fork->pool.numbers = interner_copy(&model->pool.numbers);
    fork->pool.overflowed = false;
    fork->agent_names = names_copy(&model->agent_names);
    fork->variable_names = names_copy(&model->variable_names);
    fork->fact_names = names_copy(&model->fact_names);
    fork->reward_names = names_copy(&model->reward_names);
    fork->labels = (struct names){0};
    fork->prices.count = fork->starts.count = fork->bit_count = 0;
    fork->stepper = NULL;
    fork->is_finished = false;
    LIST_DETACH(fork->pool.all);
    LIST_DETACH(fork->agents);
    LIST_DETACH(fork->variables);
    LIST_DETACH(fork->blocks);
    LIST_DETACH(fork->factors);
    LIST_DETACH(fork->rewards);
    LIST_DETACH(fork->facts);
    LIST_DETACH(fork->hazards);
    LIST_DETACH(fork->prices);
    LIST_DETACH(fork->starts);
    detach_parts(fork);
    return fork;
}

/* Where there is no waiting, the value after the last action's stands for none. */
static int add_last_action(struct model *model, int agent, const char *name)
{
    struct pool *pool = &model->pool;
    const int count = model_action_count(model, agent);
    const int none = model->idles ? 0 : count;
    const int last = model_add_variable(model, name, (struct interval){0, count - model->idles});
    struct names *values = &model->variables.items[last].values;
    *values = names_copy(&model->agents.items[agent].actions);
    if (!model->idles)
        names_intern(values, "(none)");
    model->start = pool_apply(pool, OP_AND, model->start,
                              pool_equals(pool, model_variable(model, last), none));
    LIST_PUSH(model->blocks, (struct block){0});
    struct line *line = model_add_line(model, pool_not(pool, model_stands_still(model)), 0);
    const int action = pool_input(pool, OP_ACTION, agent, (struct interval){0, count - 1});
    LIST_PUSH(line->assignments, (struct assignment){last, action});
    return last;
}

static char *name_of_last_action(const struct model *model, int agent)
{
    struct text_builder builder;
    fputs("last(", text_begin(&builder));
    words_write_name(builder.stream, names_at(&model->agent_names, agent));
    fputc(')', builder.stream);
    return text_end(&builder);
}

bool model_keeps_last_action(const struct model *model, int agent)
{
    char *name = name_of_last_action(model, agent);
    const bool keeps = names_find(&model->variable_names, name) >= 0;
    free(name);
    return keeps;
}

int model_last_action(struct model *model, int agent)
{
    char *name = name_of_last_action(model, agent);
    int last = names_find(&model->variable_names, name);
    if (last < 0 && !model->is_finished)
        last = add_last_action(model, agent, name);
    free(name);
    return last < 0 ? -1 : model_variable(model, last);
}

struct model *model_exposing_hazards(struct model *model)
{
    struct model *fork = model_fork(model);
    struct pool *pool = &fork->pool;
    int happens = EXPRESSION_FALSE;
    for (int i = 0; i < fork->blocks.count; i++) {
        const struct block *block = &fork->blocks.items[i];
        for (int j = 0; j < block->lines.count; j++)
            if (block->lines.items[j].number == HAZARD_LINE)
                happens = pool_apply(pool, OP_OR, happens, block->lines.items[j].guard);
    }
    /* Then no line fires, so the step keeps its successor. */
    for (int i = 0; i < fork->blocks.count; i++) {
        for (int j = 0; j < fork->blocks.items[i].lines.count; j++) {
            struct line *line = &fork->blocks.items[i].lines.items[j];
            line->guard = pool_apply(pool, OP_AND, line->guard, pool_not(pool, happens));
        }
    }
    char *name = model_unused_name(&fork->fact_names, text_copy("(hazard)"));
    const int alarm = model_add_variable(fork, name, (struct interval){0, 1});
    fork->variables.items[alarm].is_derived = true;
    LIST_PUSH(fork->blocks, (struct block){0});
    struct line *line = model_add_line(fork, happens, 0);
    LIST_PUSH(line->assignments, (struct assignment){alarm, EXPRESSION_TRUE});
    fork->start =
        pool_apply(pool, OP_AND, fork->start, pool_not(pool, model_variable(fork, alarm)));
    names_intern(&fork->fact_names, name);
    free(name);
    LIST_PUSH(fork->facts, model_variable(fork, alarm));
    fork->fairness.count = 0;
    /* One bit more than a model that was not too large does no harm. */
    struct error ignored = {0};
    model_finish(fork, &ignored);
    error_clear(&ignored);
    return fork;
}
