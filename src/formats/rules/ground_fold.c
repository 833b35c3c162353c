/* Variables: their values in turn, in quantifiers, sums and statements. */
#include "ground.h"

struct binding {
    const struct node *whole;
    visitor *visit;
    void *context;
};

/* The ends of a binder's range, as expressions; or -1 where it has a domain. */
struct ends {
    int least, most;
};

static void bind_from(struct grounder *self, const struct binding *binding, int index,
                      struct ends before);

static void bind_value(struct grounder *self, const struct binding *binding, int index,
                       struct ends ends, int64_t value)
{
    struct pool *pool = self->pool;
    const struct node *filter = node_part(binding->whole, index)->filter;
    const int constant = pool_constant(pool, value);
    LIST_PUSH(self->locals, constant);
    const int guard = filter           ? ground_term(self, filter)
                      : ends.least < 0 ? EXPRESSION_TRUE
                                       : ground_between(pool, constant, ends.least, ends.most);
    LIST_PUSH(self->guards, guard);
    if (guard != EXPRESSION_FALSE)
        bind_from(self, binding, index + 1, ends);
    self->guards.count--;
    self->locals.count--;
}

/* A range that several binders share is worked out for the first. */
static struct ends ends_of(struct grounder *self, const struct node *whole, int index,
                           struct ends before)
{
    const struct node *binder = node_part(whole, index);
    if (binder->has_domain)
        return (struct ends){-1, -1};
    if (index > 0 && node_part(whole, index - 1)->sort == binder->sort)
        return before;
    const int least = ground_term(self, node_part(binder->sort, 0));
    return (struct ends){least, ground_term(self, node_part(binder->sort, 1))};
}

static void bind_from(struct grounder *self, const struct binding *binding, int index,
                      struct ends before)
{
    const struct node *binder = node_part(binding->whole, index);
    if (index == binding->whole->parts.count - 1) {
        binding->visit(self, binder, binding->context);
        return;
    }
    const struct ends ends = ends_of(self, binding->whole, index, before);
    struct domain domain = binder->domain;
    if (ends.least >= 0)
        domain.range = (struct interval){pool_at(self->pool, ends.least)->range.least,
                                         pool_at(self->pool, ends.most)->range.most};
    domain.range.most += domain.is_open ? self->anonymous + 1 : 0;
    const double size = domain_size(&domain);
    self->depth++;
    ground_spend(self, size > 0 ? size : 0);
    for (int64_t place = 0; (double)place < size && !self->failed; place++) {
        const bool is_new = domain.is_open && place == domain.range.most;
        self->anonymous += is_new;
        bind_value(self, binding, index, ends, domain_value(&domain, place));
        self->anonymous -= is_new;
    }
    self->depth--;
}

void ground_bindings(struct grounder *self, const struct node *whole, visitor *visit, void *context)
{
    bind_from(self, &(struct binding){whole, visit, context}, 0, (struct ends){0});
}

static void visit_statement(struct grounder *self, const struct node *statement, void *context)
{
    const struct binding *leaves = context;
    ground_statement(self, statement, leaves->visit, leaves->context);
}

void ground_statement(struct grounder *self, const struct node *statement, visitor *visit,
                      void *context)
{
    if (!ground_spend(self, 1))
        return;
    if (statement->kind == NODE_EACH) {
        ground_bindings(self, statement, visit_statement, &(struct binding){NULL, visit, context});
    } else if (statement->kind == NODE_ALL) {
        for (int i = 0; i < statement->parts.count; i++)
            ground_statement(self, node_part(statement, i), visit, context);
    } else if (statement->kind == NODE_WHEN) {
        int guard = ground_term(self, node_part(statement, 0));
        for (int i = 1; i < statement->parts.count; i++, guard = pool_not(self->pool, guard)) {
            LIST_PUSH(self->guards, guard);
            if (guard != EXPRESSION_FALSE)
                ground_statement(self, node_part(statement, i), visit, context);
            self->guards.count--;
        }
    } else {
        visit(self, statement, context);
    }
}

struct folding {
    const struct node *fold;
    int first_guard, anonymous;
    choice_list terms;
};

static void add_term(struct grounder *self, const struct node *term, void *context)
{
    struct folding *folding = context;
    const enum fold fold = (enum fold)folding->fold->value;
    const int value = ground_term(self, term);
    if (self->anonymous > folding->anonymous && fold >= FOLD_COUNT && fold <= FOLD_XOR)
        ground_hazard(self, folding->fold, pool_not(self->pool, pool_equals(self->pool, value, 0)),
                      text_copy("this would take in unboundedly many objects"), -1, NULL);
    if (fold == FOLD_XOR && pool_at(self->pool, value)->range.least < 0)
        ground_hazard(self, term, pool_apply(self->pool, OP_LESS, value, 0),
                      text_copy("xor would be given "), value,
                      text_copy(", and takes no negative number"));
    LIST_PUSH(folding->terms, (struct choice){ground_guards(self, folding->first_guard), value});
}

/* A bit of the answer is the parity of the sum of the operands shifted down to it. */
static int fold_xor(struct pool *pool, const int_list *values)
{
    int64_t most = 0;
    for (int i = 0; i < values->count; i++)
        most |= pool_at(pool, values->items[i])->range.most > 0
                    ? pool_at(pool, values->items[i])->range.most
                    : 0;
    int_list shifted = {0};
    int sum = 0;
    for (int64_t weight = 1; weight <= most; weight *= 2) {
        const int constant = pool_constant(pool, weight);
        shifted.count = 0;
        for (int i = 0; i < values->count; i++)
            LIST_PUSH(shifted, pool_apply(pool, OP_DIVIDE, values->items[i], constant));
        const int bit = ground_modulo(pool, pool_join(pool, OP_ADD, shifted.items, shifted.count),
                                      pool_constant(pool, 2));
        sum = pool_apply(pool, OP_ADD, sum, pool_apply(pool, OP_MULTIPLY, bit, constant));
    }
    free(shifted.items);
    return sum;
}

static struct choice fold_extreme(struct pool *pool, enum fold fold, const struct choice *terms,
                                  int count)
{
    if (count <= 1)
        return choice_merge(pool, terms, count);
    const struct choice a = fold_extreme(pool, fold, terms, count / 2);
    const struct choice b = fold_extreme(pool, fold, terms + count / 2, count - count / 2);
    const int is_better = fold == FOLD_MIN ? pool_apply(pool, OP_LESS, a.value, b.value)
                                           : pool_apply(pool, OP_LESS, b.value, a.value);
    const int takes_first = pool_apply(pool, OP_AND, a.guard,
                                       pool_apply(pool, OP_OR, pool_not(pool, b.guard), is_better));
    return (struct choice){pool_apply(pool, OP_OR, a.guard, b.guard),
                           pool_if(pool, takes_first, a.value, b.value)};
}

static int combine(struct grounder *self, const struct node *node, const choice_list *terms)
{
    struct pool *pool = self->pool;
    const enum fold fold = (enum fold)node->value;
    if (fold >= FOLD_MIN) {
        const struct choice best = fold_extreme(pool, fold, terms->items, terms->count);
        ground_hazard(self, node, pool_not(pool, best.guard),
                      text_copy("this would have no values to choose from"), -1, NULL);
        return best.value;
    }
    int_list values = {0};
    for (int i = 0; i < terms->count; i++)
        LIST_PUSH(values,
                  pool_if(pool, terms->items[i].guard, terms->items[i].value, fold == FOLD_FORALL));
    const int whole = fold == FOLD_XOR ? fold_xor(pool, &values)
                                       : pool_join(pool,
                                                   fold == FOLD_FORALL   ? OP_AND
                                                   : fold == FOLD_EXISTS ? OP_OR
                                                                         : OP_ADD,
                                                   values.items, values.count);
    free(values.items);
    return whole;
}

int ground_fold(struct grounder *self, const struct node *fold)
{
    struct folding folding = {
        .fold = fold, .first_guard = self->guards.count, .anonymous = self->anonymous};
    if (fold->kind == NODE_FOLD)
        ground_bindings(self, fold, add_term, &folding);
    for (int i = 0; fold->kind == NODE_REDUCE && i < fold->parts.count; i++)
        add_term(self, node_part(fold, i), &folding);
    const int whole = self->failed ? EXPRESSION_FALSE : combine(self, fold, &folding.terms);
    free(folding.terms.items);
    return whole;
}
