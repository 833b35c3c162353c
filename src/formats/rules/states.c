/* A plain concurrent game structure: named states with labels, and a table for each. */
#include "compiler.h"

static bool add_labels(struct theory *self, int state, struct error *error)
{
    struct pool *pool = &self->model->pool;
    struct names labels = {0};
    LIST(int_list) places = {0};
    bool valid = true;
    EACH_DECLARATION(declaration, self->syntax, KEY_STATE) {
        for (int i = 0; valid && i < declaration->head->parts.count; i++) {
            const struct node *label = node_part(declaration->head, i);
            const int number = names_intern(&labels, label->name);
            if (!places.items || number == places.count)
                LIST_PUSH(places, (int_list){0});
            LIST_PUSH(places.items[number],
                      pool_apply(pool, OP_EQUAL, state,
                                 theory_find(self, declaration->head->name)->expression));
            valid = theory_may_declare(self, label, label->name, error);
        }
    }
    for (int i = 0; i < places.count; i++) {
        const int holds = pool_join(pool, OP_OR, places.items[i].items, places.items[i].count);
        if (valid) {
            theory_add_ready(self, names_at(&labels, i), TYPE_TRUTH, holds);
            names_intern(&self->model->fact_names, names_at(&labels, i));
            LIST_PUSH(self->model->facts, holds);
        }
        free(places.items[i].items);
    }
    free(places.items);
    names_free(&labels);
    return valid;
}

bool declare_states(struct theory *self, struct error *error)
{
    struct model *model = self->model;
    const struct node *last = NULL;
    int type = -1;
    EACH_DECLARATION(declaration, self->syntax, KEY_STATE) {
        last = declaration->head;
        type = type < 0 ? theory_add_type(self, "State") : type;
        if (!theory_add_value(self, last, last->name, type, error))
            return false;
    }
    if (!last)
        return true;
    if (!theory_may_declare(self, last, "State", error) ||
        !theory_may_declare(self, last, "state", error))
        return false;
    const struct domain states = type_domain(self, type);
    const int state = model_variable(model, add_typed_variable(self, model, "state", &states));
    theory_add(self, "State",
               (struct symbol){.kind = SYMBOL_SORT, .resolution = RESOLVED, .domain = states});
    theory_add_ready(self, "state", type, state);
    model->start =
        pool_apply(&model->pool, OP_AND, model->start, pool_equals(&model->pool, state, 0));
    return add_labels(self, state, error);
}

static struct choice compile_row(struct grounder *grounder, const struct node *row, int here)
{
    for (int agent = 0; agent < row->parts.count - 1; agent++)
        if (node_part(row, agent)->kind != NODE_ANY)
            here = pool_apply(grounder->pool, OP_AND, here,
                              ground_action_is(grounder, agent, false, node_part(row, agent)));
    return (struct choice){here, ground_term(grounder, node_part(row, -1))};
}

/* The first row that fits is taken. */
void compile_states(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    const struct theory *theory = grounder->theory;
    choice_list rows = {0};
    EACH_DECLARATION(state, theory->syntax, KEY_STATE) {
        const int here =
            pool_apply(grounder->pool, OP_EQUAL, theory_find(theory, "state")->expression,
                       theory_find(theory, state->head->name)->expression);
        ground_for(grounder, "state", state->head);
        for (int i = 0; i < state->statement->parts.count; i++)
            LIST_PUSH(rows, compile_row(grounder, node_part(state->statement, i), here));
    }
    const struct choice change = choice_merge(grounder->pool, rows.items, rows.count);
    LIST_PUSH(grounder->guards, change.guard);
    if (rows.count > 0)
        add_effect(self, names_find(&grounder->model->variable_names, "state"), change.value, NULL);
    grounder->guards.count--;
    free(rows.items);
}
