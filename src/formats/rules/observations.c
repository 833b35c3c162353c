/* What each agent sees. Knowledge compares variables, so an observed formula gets one that follows
 * its value. */
#include "compiler.h"

static int add_observed(struct compiler *self, const struct node *item, int value)
{
    struct grounder *grounder = &self->grounder;
    struct model *model = grounder->model;
    struct text_builder builder;
    fprintf(text_begin(&builder), "%s sees ", names_at(&model->agent_names, grounder->self));
    words_write(builder.stream, item->words, item->first, item->end);
    char *name = text_end(&builder);
    int variable = names_find(&model->variable_names, name);
    if (variable < 0) {
        const struct domain domain =
            item->type == TYPE_NUMBER
                ? (struct domain){.type = TYPE_NUMBER,
                                  .range = pool_at(grounder->pool, value)->range}
                : type_domain(grounder->theory, item->type);
        struct rewriting after = {.pool = grounder->pool,
                                  .actions = NULL,
                                  .variable = compile_successor,
                                  .context = self};
        variable = add_typed_variable(grounder->theory, model, name, &domain);
        model->variables.items[variable].is_derived = true;
        model->start = pool_apply(
            grounder->pool, OP_AND, model->start,
            pool_apply(grounder->pool, OP_EQUAL, model_variable(model, variable), value));
        add_change(model, variable,
                   (struct choice){pool_not(grounder->pool, model_stands_still(model)),
                                   pool_rewrite(&after, value)});
        map_free(&after.done);
    }
    free(name);
    return variable;
}

static void observe_item(struct compiler *self, const struct node *item, int_list *seen)
{
    struct grounder *grounder = &self->grounder;
    if (item->kind == NODE_NAME) {
        const struct symbol *fluent = theory_find(grounder->theory, item->name);
        for (int i = 0; fluent->first_variable >= 0 && i < fluent->initial.count; i++)
            LIST_PUSH(*seen, fluent->first_variable + i);
        return;
    }
    int value = ground_term(grounder, item->kind == NODE_LAST ? node_part(item, 0) : item);
    if (item->kind == NODE_LAST && pool_at(grounder->pool, value)->operation != OP_CONSTANT)
        grounder->failed = !node_fail(item, grounder->error,
                                      "whose last action is seen cannot depend on the state");
    if (grounder->failed)
        return;
    if (item->kind == NODE_LAST)
        value =
            model_last_action(grounder->model, (int)pool_at(grounder->pool, value)->range.least);
    const struct expression observed = *pool_at(grounder->pool, value);
    if (observed.operation != OP_CONSTANT) {
        const int variable = observed.operation == OP_VARIABLE ? observed.operands[0]
                                                               : add_observed(self, item, value);
        LIST_PUSH(*seen, variable);
    }
}

/* The list begins with -1, to tell it from that of an agent who sees everything. */
static void observe(struct compiler *self, const struct declaration *declaration)
{
    int_list *seen = &self->grounder.model->agents.items[self->grounder.self].seen;
    if (seen->count == 0)
        LIST_PUSH(*seen, -1);
    for (int i = 0; i < declaration->body->parts.count; i++)
        observe_item(self, node_part(declaration->body, i), seen);
}

void compile_observations(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    const struct symbol *mover = theory_find(grounder->theory, "turn");
    const int turn = mover && mover->domain.type == TYPE_AGENT
                         ? names_find(&grounder->model->variable_names, "turn")
                         : -1;
    EACH_DECLARATION(declaration, grounder->theory->syntax, KEY_OBSERVE) {
        grounder->model->states_observations = true;
        ground_for(grounder, NULL, declaration->body);
        for_each_agent(self, declaration, observe);
    }
    for (int agent = 0; agent < grounder->model->agents.count; agent++) {
        int_list *seen = &grounder->model->agents.items[agent].seen;
        if (seen->count > 0)
            seen->items[0] = turn >= 0 ? turn : seen->items[--seen->count];
        else
            while (seen->count < self->update_count)
                LIST_PUSH(*seen, seen->count);
    }
}
