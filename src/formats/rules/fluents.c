/* A fluent's instances: their values at the start, and the variables of those that can change. */
#include "check.h"
#include "ground.h"

enum { MOST_INSTANCES = 1000000 };

static bool has_open_parameter(const struct symbol *fluent)
{
    bool is_open = false;
    for (int i = 0; i < fluent->signature.arity; i++)
        is_open |= fluent->signature.domains[i].is_open;
    return is_open;
}

static bool check_instances(struct checker *self, const struct symbol *fluent,
                            const struct node *set)
{
    const struct signature *signature = &fluent->signature;
    if (fluent->domain.type != TYPE_TRUTH || signature->arity == 0 || set->value)
        return node_fail(set, self->error,
                         "a set lists the arguments for which a relation holds; for any of some "
                         "values, write `any`");
    for (int i = 0; i < set->parts.count; i++) {
        struct node *item = node_part(set, i);
        if (signature->arity > 1 &&
            (item->kind != NODE_TUPLE || item->parts.count != signature->arity))
            return node_fail(item, self->error, "expected %d values in parentheses",
                             signature->arity);
        for (int j = 0; j < signature->arity; j++)
            if (!check_typed(self, signature->arity > 1 ? node_part(item, j) : item,
                             signature->domains[j].type))
                return false;
    }
    return true;
}

static bool check_initial(struct checker *self, const struct symbol *fluent)
{
    const struct node *head = fluent->declaration->head;
    struct node *initial = fluent->declaration->body;
    if (!initial)
        return fluent->domain.type == TYPE_TRUTH ||
               node_fail(head, self->error,
                         "'%s' needs `initially` and a value, or `initially any`", head->name);
    if (initial->kind == NODE_SET)
        return check_instances(self, fluent, initial);
    if (initial->kind != NODE_ANY && initial->kind != NODE_TUPLE)
        return check_parameters(self, head) && check_typed(self, initial, fluent->domain.type);
    if (has_open_parameter(fluent) || (initial->kind == NODE_ANY && fluent->domain.is_open))
        return node_fail(initial, self->error,
                         "a fluent of an unbounded sort needs a start that is fully known");
    if (initial->kind == NODE_TUPLE && initial->parts.count != signature_size(&fluent->signature))
        return node_fail(initial, self->error, "'%s' has %.0f instances, and these are %d values",
                         head->name, signature_size(&fluent->signature), initial->parts.count);
    for (int i = 0; i < initial->parts.count; i++)
        if (!check_typed(self, node_part(initial, i), fluent->domain.type))
            return false;
    return true;
}

int fluent_initial(struct grounder *self, const struct symbol *fluent, const int64_t *values)
{
    const struct node *initial = fluent->declaration->body;
    if (!initial || initial->kind == NODE_SET)
        return EXPRESSION_FALSE;
    const struct frame outer = frame_enter_values(self, values, fluent->signature.arity);
    const int value = ground_term(self, initial);
    frame_leave(self, outer);
    return value;
}

static void mark_instances(struct grounder *self, struct symbol *fluent, const struct node *set)
{
    for (int i = 0; i < set->parts.count; i++) {
        struct node *item = node_part(set, i);
        struct node call = fluent->signature.arity > 1
                               ? *item
                               : (struct node){.parts = {.items = &item, .count = 1}};
        call.name = fluent->declaration->head->name;
        struct tuples one = tuples_of(self, &fluent->signature, &call);
        tuples_require(self, &one, &call);
        if (tuples_next(self, &one))
            fluent->initial.items[one.instance] = EXPRESSION_TRUE;
    }
}

static void list_initial(struct grounder *self, struct symbol *fluent)
{
    const struct node *initial = fluent->declaration->body;
    const enum node_kind kind = initial ? initial->kind : NODE_SET;
    for (struct tuples each = tuples_of(self, &fluent->signature, NULL);
         tuples_next(self, &each);) {
        const struct node *term =
            kind == NODE_TUPLE ? node_part(initial, (int)each.instance) : initial;
        const int value = kind == NODE_ANY     ? -1
                          : kind == NODE_TUPLE ? ground_term(self, term)
                                               : fluent_initial(self, fluent, each.values);
        LIST_PUSH(fluent->initial, value);
        if (term && value >= 0 &&
            ground_member(self->pool, value, &fluent->domain) != EXPRESSION_TRUE) {
            char *name = instance_name(self->theory, fluent->declaration->head->name,
                                       &fluent->signature, each.values);
            ground_range_hazard(self, term, value, &fluent->domain,
                                text_format("%s would begin as ", name));
            free(name);
        }
    }
    if (initial && kind == NODE_SET && !self->failed)
        mark_instances(self, fluent, initial);
}

static void add_variables(struct grounder *self, struct symbol *fluent)
{
    struct model *model = self->model;
    int_list start = {0};
    fluent->first_variable = model->variables.count;
    fluent->uses = USES_STATE;
    for (struct tuples each = tuples_of(self, &fluent->signature, NULL);
         tuples_next(self, &each);) {
        char *name = instance_name(self->theory, fluent->declaration->head->name,
                                   &fluent->signature, each.values);
        const int variable =
            model_variable(model, add_typed_variable(self->theory, model, name, &fluent->domain));
        const int initial = fluent->initial.items[each.instance];
        LIST_PUSH(start, initial < 0 ? ground_member(self->pool, variable, &fluent->domain)
                                     : pool_apply(self->pool, OP_EQUAL, variable, initial));
        free(name);
    }
    model->start = pool_apply(self->pool, OP_AND, model->start,
                              pool_join(self->pool, OP_AND, start.items, start.count));
    free(start.items);
}

static bool can_vary(const struct theory *theory, const struct symbol *fluent)
{
    const struct declaration *declaration = fluent->declaration;
    return fluent->axiom || names_find(&theory->syntax.targets, declaration->head->name) >= 0 ||
           (declaration->body && declaration->body->kind == NODE_ANY);
}

static bool has_room(const struct theory *theory, const struct symbol *fluent, struct error *error)
{
    const struct node *head = fluent->declaration->head;
    const double count = signature_size(&fluent->signature);
    const struct interval range = fluent->domain.range;
    const int width =
        model_width(range.most - (fluent->domain.type == TYPE_NUMBER ? range.least : 0));
    double bits = count * (width ? width : 1);
    for (int i = 0; i < theory->model->variables.count; i++)
        bits += theory->model->variables.items[i].width;
    if (can_vary(theory, fluent) && bits > MODEL_MAX_BITS)
        return node_fail(
            head, error,
            "the fluent '%s' has %.15g instances, which take a state past the limit of 8,000 bits",
            head->name, count);
    return count <= MOST_INSTANCES ||
           node_fail(head, error, "the fluent '%s' has %.15g instances, and the limit is 1,000,000",
                     head->name, count);
}

bool resolve_fluent(struct theory *self, struct symbol *symbol, struct error *error)
{
    const struct declaration *declaration = symbol->declaration;
    if (!head_signature(self, declaration->head, &symbol->signature, error) ||
        (declaration->sort &&
         !sort_domain(self, declaration->sort, declaration->head->name, error)))
        return false;
    symbol->domain = declaration->sort ? declaration->sort->domain : type_domain(self, TYPE_TRUTH);
    struct checker checker = checker_begin(self, &self->syntax.parser, 0, error);
    struct grounder grounder = grounder_begin(self, self->model, error);
    const int hazards = self->model->hazards.count;
    grounder.failed = !has_room(self, symbol, error) || !check_initial(&checker, symbol);
    ground_for(&grounder, "fluent", declaration->head);
    list_initial(&grounder, symbol);
    if (refuse_sure_hazard(&grounder, hazards) && can_vary(self, symbol))
        add_variables(&grounder, symbol);
    checker_end(&checker);
    grounder_end(&grounder);
    return !grounder.failed;
}
