/* The names of a model in another language, for strategies to use. All named values have one type.
 * Where two things have one name, facts come first, then variables, values and agents. But where
 * only an agent will do, the name is the agent's: in a network, each node is both. And
 * `goal` is the game's goal, so a fact of that name needs quotes. */
#include <string.h>

#include "ground.h"

static const char QUOTED_GOAL[] = "(the fact goal)";

static void add_if_new(struct theory *self, const char *name, int type, int expression)
{
    if (!theory_find(self, name))
        theory_add_ready(self, name, type, expression);
}

static int adopt_enumeration(struct theory *self, int number, int type)
{
    struct model *model = self->model;
    const struct names *values = &model->variables.items[number].values;
    choice_list choices = {0};
    for (int i = 0; i < names_count(values); i++) {
        const int shared = names_intern(&self->types.items[type].values, names_at(values, i));
        LIST_PUSH(choices,
                  (struct choice){pool_equals(&model->pool, model_variable(model, number), i),
                                  pool_constant(&model->pool, shared)});
    }
    const int value = choice_merge(&model->pool, choices.items, choices.count).value;
    free(choices.items);
    return value;
}

static const char *short_name(const char *name)
{
    return strchr(name, '.') ? strchr(name, '.') + 1 : name;
}

/* A variable needs no agent before it if no other has its name. */
static void adopt_variables(struct theory *self, int named)
{
    struct model *model = self->model;
    struct names once = {0};
    struct names twice = {0};
    for (int i = 0; i < model->variables.count; i++) {
        const char *name = short_name(names_at(&model->variable_names, i));
        names_intern(names_find(&once, name) < 0 ? &once : &twice, name);
    }
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const char *name = names_at(&model->variable_names, i);
        const int type = variable->is_truth               ? TYPE_TRUTH
                         : names_count(&variable->values) ? named
                                                          : TYPE_NUMBER;
        const int value =
            type == named ? adopt_enumeration(self, i, named) : model_variable(model, i);
        add_if_new(self, name, type, value);
        if (names_find(&twice, short_name(name)) < 0)
            add_if_new(self, short_name(name), type, value);
    }
    names_free(&twice);
    names_free(&once);
}

static char *hidden_agent(const char *name)
{
    return text_format("(the agent %s)", name);
}

const char *theory_agent_symbol(const struct theory *self, const char *name)
{
    char *hidden = hidden_agent(name);
    const int symbol = names_find(&self->symbol_names, hidden);
    free(hidden);
    return symbol < 0 ? name : names_at(&self->symbol_names, symbol);
}

const char *theory_quoted_symbol(const struct theory *self, const char *name)
{
    return text_equal(name, "goal") && theory_find(self, QUOTED_GOAL) ? QUOTED_GOAL : name;
}

struct theory *theory_adopt(struct model *fork)
{
    struct theory *self = theory_new(fork);
    const int named = theory_add_type(self, "a variable");
    if (fork->goal >= 0)
        add_if_new(self, "goal", TYPE_TRUTH, fork->goal);
    for (int fact = 0; fact < fork->facts.count; fact++) {
        const char *name = names_at(&fork->fact_names, fact);
        add_if_new(self, text_equal(name, "goal") ? QUOTED_GOAL : name, TYPE_TRUTH,
                   fork->facts.items[fact]);
    }
    if (!fork->may_end)
        adopt_variables(self, named);
    for (int i = 0; i < names_count(&self->types.items[named].values); i++)
        add_if_new(self, names_at(&self->types.items[named].values, i), named,
                   pool_constant(&fork->pool, i));
    names_intern(&self->schema_names, "nop");
    for (int agent = 0; agent < fork->agents.count; agent++) {
        const char *name = names_at(&fork->agent_names, agent);
        names_intern(&self->types.items[TYPE_AGENT].values, name);
        char *symbol = theory_find(self, name) ? hidden_agent(name) : text_copy(name);
        add_if_new(self, symbol, TYPE_AGENT, pool_constant(&fork->pool, agent));
        free(symbol);
        LIST_PUSH(self->indices, agent + 1);
        for (int action = fork->idles; action < model_action_count(fork, agent); action++)
            names_intern(&self->schema_names, names_at(&fork->agents.items[agent].actions, action));
    }
    while (self->schemas.count < names_count(&self->schema_names))
        LIST_PUSH(self->schemas, (struct signature){0});
    *theory_find(self, "Agent") = (struct symbol){
        .kind = SYMBOL_SORT, .resolution = RESOLVED, .domain = type_domain(self, TYPE_AGENT)};
    return self;
}
