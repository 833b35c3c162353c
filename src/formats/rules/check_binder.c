/* Variables, and the sorts of those that are not given one. */
#include "check.h"

struct inference {
    struct checker *checker;
    struct node *binder;
    bool by_equality; /* the second resort */
};

static bool is_variable(const struct inference *self, const struct node *node)
{
    return node->kind == NODE_NAME && node->parts.count == 0 &&
           text_equal(node->name, self->binder->name);
}

/* A definition's parameter may have an empty one, which tells nothing. */
static void note_domain(const struct inference *self, struct domain domain)
{
    if (domain.range.least > domain.range.most)
        return;
    if (self->binder->has_domain)
        domain_widen(self->checker->theory, &self->binder->domain, &domain);
    else
        self->binder->domain = domain;
    self->binder->has_domain = true;
}

static bool is_argument(const struct inference *self, const struct node *call)
{
    bool found = false;
    for (int i = 0; i < call->parts.count; i++)
        found |= is_variable(self, node_part(call, i));
    return found;
}

static bool note_call(const struct inference *self, const struct node *call, bool is_action)
{
    struct theory *theory = self->checker->theory;
    struct symbol *symbol = is_action ? NULL : theory_find(theory, call->name);
    const int schema = is_action ? names_find(&theory->schema_names, call->name) : -1;
    if (symbol && !theory_resolve(theory, symbol, call, self->checker->error))
        return false;
    const struct signature *signature = schema >= 0 ? &theory->schemas.items[schema]
                                        : symbol    ? &symbol->signature
                                                    : NULL;
    for (int i = 0; signature && i < signature->arity && i < call->parts.count; i++)
        if (is_variable(self, node_part(call, i)))
            note_domain(self, signature->domains[i]);
    if ((!signature || signature->arity == 0) &&
        (is_last(self->checker, call) || text_equal(call->name, "turn") ||
         text_equal(call->name, "payoff")))
        note_domain(self, type_domain(theory, TYPE_AGENT));
    return true;
}

static bool note_equal(const struct inference *self, const struct node *other)
{
    struct theory *theory = self->checker->theory;
    const int slot = other->kind == NODE_NAME ? find_local(self->checker, other->name) : -1;
    struct symbol *symbol =
        other->kind == NODE_NAME && slot < 0 ? theory_find(theory, other->name) : NULL;
    if (symbol && !theory_resolve(theory, symbol, other, self->checker->error))
        return false;
    const int type = other->kind == NODE_SELF ? TYPE_AGENT
                     : symbol                 ? symbol->domain.type
                     : slot >= 0              ? self->checker->locals.items[slot]->domain.type
                                              : TYPE_NUMBER;
    if (symbol && symbol->kind == SYMBOL_FLUENT)
        note_domain(self, symbol->domain);
    else if (type != TYPE_NUMBER)
        note_domain(self, type_domain(theory, type));
    return true;
}

static bool names_action(const struct inference *self, const struct node *node, int part)
{
    if (node->kind == NODE_EQUAL || node->kind == NODE_UNEQUAL)
        return is_last(self->checker, node_part(node, 1 - part)) &&
               !is_last(self->checker, node_part(node, part));
    return (node->kind == NODE_DOES && part == 1) || (node->kind == NODE_MOVE && part == 0);
}

static bool search(const struct inference *self, const struct node *node, bool is_action)
{
    const bool equates =
        node->kind == NODE_EQUAL || node->kind == NODE_UNEQUAL || node->kind == NODE_ASSIGN;
    if (node->kind == NODE_NAME && !self->by_equality && is_argument(self, node) &&
        !note_call(self, node, is_action))
        return false;
    if (node->kind == NODE_DOES && is_variable(self, node_part(node, 0)))
        note_domain(self, type_domain(self->checker->theory, TYPE_AGENT));
    for (int i = 0; i < node->parts.count; i++) {
        if (equates && self->by_equality && is_variable(self, node_part(node, i)) &&
            !note_equal(self, node_part(node, 1 - i)))
            return false;
        if (!search(self, node_part(node, i), names_action(self, node, i)))
            return false;
    }
    return !node->filter || search(self, node->filter, false);
}

bool infer_domain(struct checker *self, struct node *binder, const struct node *scope)
{
    return search(&(struct inference){.checker = self, .binder = binder}, scope, false) &&
           (binder->has_domain || search(&(struct inference){self, binder, true}, scope, false));
}

static bool bring_into_scope(struct checker *self, struct node *binder)
{
    if (*binder->name && find_local(self, binder->name) >= 0)
        return node_fail(binder, self->error, "'%s' is a variable here already", binder->name);
    LIST_PUSH(self->locals, binder);
    return true;
}

bool check_parameters(struct checker *self, const struct node *head)
{
    for (int i = 0; i < head->parts.count; i++)
        if (!bring_into_scope(self, node_part(head, i)))
            return false;
    return true;
}

/* The ends of a range may depend on the variables before, and even on the state. */
static bool give_domain(struct checker *self, struct node *binder, const struct node *whole)
{
    struct node *sort = binder->sort;
    if (sort && sort->kind == NODE_RANGE) {
        const bool is_checked = sort->type == TYPE_NUMBER;
        binder->domain.type = sort->type = TYPE_NUMBER;
        return is_checked || (check_typed(self, node_part(sort, 0), TYPE_NUMBER) &&
                              check_typed(self, node_part(sort, 1), TYPE_NUMBER));
    }
    if (sort) {
        binder->has_domain = sort_domain(self->theory, sort, NULL, self->error);
        binder->domain = sort->domain;
        return binder->has_domain;
    }
    return infer_domain(self, binder, whole) &&
           (binder->has_domain ||
            node_fail(binder, self->error,
                      "nothing says which values '%s' has; give it a sort, as in `%s: 0..3`",
                      binder->name, binder->name));
}

bool check_binders(struct checker *self, const struct node *whole)
{
    for (int i = 0; i < whole->parts.count - 1; i++) {
        struct node *binder = node_part(whole, i);
        if (!give_domain(self, binder, whole) || !bring_into_scope(self, binder) ||
            (binder->filter && !check_typed(self, binder->filter, TYPE_TRUTH)))
            return false;
    }
    return true;
}

bool check_fold(struct checker *self, struct node *fold)
{
    const int outer = self->locals.count;
    const bool valid = check_binders(self, fold) &&
                       check_typed(self, node_part(fold, -1),
                                   fold->value <= FOLD_COUNT ? TYPE_TRUTH : TYPE_NUMBER);
    self->locals.count = outer;
    self->last_fold = fold;
    fold->type = fold->value < FOLD_COUNT ? TYPE_TRUTH : TYPE_NUMBER;
    return valid;
}
