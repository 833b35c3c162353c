/* The bound of an unbounded sort, as a hazard. An object is in use where it is an argument or the
 * value of a fluent that is not as it was at the start. */
#include "compiler.h"

/* `uses` has a list of conditions for each value of the type. */
static void add_uses(struct grounder *grounder, const struct symbol *fluent, int type,
                     int_list *uses)
{
    struct pool *pool = grounder->pool;
    const bool has_objects = fluent->domain.type == type;
    for (struct tuples each = tuples_of(grounder, &fluent->signature, NULL);
         tuples_next(grounder, &each);) {
        const int value =
            model_variable(grounder->model, fluent->first_variable + (int)each.instance);
        const int initial = fluent->initial.items[each.instance];
        if (initial < 0)
            return;
        const int has_changed = pool_not(pool, pool_apply(pool, OP_EQUAL, value, initial));
        for (int i = 0; i < fluent->signature.arity; i++)
            if (fluent->signature.domains[i].type == type)
                LIST_PUSH(uses[each.values[i]], has_changed);
        for (int object = 0;
             has_objects && object <= fluent->domain.range.most && ground_spend(grounder, 1);
             object++)
            LIST_PUSH(uses[object],
                      pool_apply(pool, OP_AND, has_changed, pool_equals(pool, value, object)));
    }
}

static void compile_bound(struct grounder *grounder, int number)
{
    const struct theory *theory = grounder->theory;
    const struct type *type = &theory->types.items[number];
    const int count = names_count(&type->values);
    int_list *uses = memory_new(count, sizeof(int_list));
    int_list used = {0};
    ground_for(grounder, "sort", type->unbounded->head);
    for (int i = 0; i < theory->symbols.count; i++)
        if (theory->symbols.items[i]->kind == SYMBOL_FLUENT &&
            theory->symbols.items[i]->first_variable >= 0)
            add_uses(grounder, theory->symbols.items[i], number, uses);
    for (int object = 0; object < count; object++) {
        if (object >= type->named)
            LIST_PUSH(used,
                      pool_join(grounder->pool, OP_OR, uses[object].items, uses[object].count));
        free(uses[object].items);
    }
    const int total = pool_join(grounder->pool, OP_ADD, used.items, used.count);
    ground_hazard(
        grounder, type->unbounded->body,
        pool_apply(grounder->pool, OP_LESS, pool_constant(grounder->pool, type->bound), total),
        text_format("the bound of %s is broken: the objects in use come to ", type->name), total,
        NULL);
    free(used.items);
    free(uses);
}

void compile_bounds(struct compiler *self)
{
    for (int type = 0; type < self->grounder.theory->types.count; type++)
        if (self->grounder.theory->types.items[type].unbounded)
            compile_bound(&self->grounder, type);
}
