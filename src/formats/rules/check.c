/* The types of terms. */
#include "check.h"
#include "fraction.h"

struct checker checker_begin(struct theory *theory, struct parser *parser, int allowed,
                             struct error *error)
{
    return (struct checker){.theory = theory, .parser = parser, .error = error, .allowed = allowed};
}

void checker_end(struct checker *self)
{
    free(self->locals.items);
}

bool check_use(struct checker *self, const struct node *node, int uses)
{
    static const char *const reasons[] = {
        "depends on the state, and a constant is needed here",
        "needs an agent as `self`, and there is none here",
        "depends on the last action, which cannot be used here",
        "depends on the actions of this step, which only effects, `on`, `next` and `forbid` can",
        "depends on the next state, which only `next` and `forbid` can",
        "depends on a payoff, which only goals, strategies and questions can"};
    self->used |= uses;
    const int refused = uses & ~self->allowed;
    return !refused || node_fail(node, self->error, "this %s", reasons[__builtin_ctz(refused)]);
}

static char *describe_type(const struct theory *theory, int type)
{
    static const char *const plain[] = {"a truth value", "a number", "an agent"};
    return type < COUNT_OF(plain) ? text_copy(plain[type])
                                  : text_format("a value of %s", theory->types.items[type].name);
}

bool check_typed(struct checker *self, struct node *term, int type)
{
    if (type == TYPE_AGENT && term->kind == NODE_NAME && find_local(self, term->name) < 0)
        term->name = theory_agent_symbol(self->theory, term->name);
    if (!check_term(self, term))
        return false;
    if (term->type == type)
        return true;
    char *wanted = describe_type(self->theory, type);
    char *found = describe_type(self->theory, term->type);
    node_fail(term, self->error, "expected %s, and this is %s", wanted, found);
    free(found);
    free(wanted);
    return false;
}

static bool check_parts(struct checker *self, struct node *node, int parts, int whole)
{
    for (int i = 0; i < node->parts.count; i++)
        if (!check_typed(self, node_part(node, i), parts))
            return false;
    node->type = whole;
    return true;
}

/* A value, or a tuple of them. */
static bool check_comparable(struct checker *self, struct node *node)
{
    for (int i = 0; node->kind == NODE_TUPLE && i < node->parts.count; i++)
        if (!check_term(self, node_part(node, i)))
            return false;
    return node->kind == NODE_TUPLE || check_term(self, node);
}

static bool check_alike(struct checker *self, struct node *node, const struct node *checked)
{
    if (checked->kind != NODE_TUPLE)
        return check_typed(self, node, checked->type);
    if (node->kind != NODE_TUPLE || node->parts.count != checked->parts.count)
        return node_fail(node, self->error, "expected %d values in parentheses",
                         checked->parts.count);
    for (int i = 0; i < node->parts.count; i++)
        if (!check_typed(self, node_part(node, i), node_part(checked, i)->type))
            return false;
    return true;
}

static bool check_equality(struct checker *self, const struct node *node)
{
    if (is_last(self, node_part(node, 1)) && !is_last(self, node_part(node, 0))) {
        struct node *action = node_part(node, 0);
        node->parts.items[0] = node_part(node, 1);
        node->parts.items[1] = action;
    }
    struct node *left = node_part(node, 0);
    struct node *right = node_part(node, 1);
    if (is_last(self, left))
        return check_last(self, left) &&
               (is_last(self, right) ? check_last(self, right) : check_action(self, right));
    return check_comparable(self, left) && check_alike(self, right, left);
}

static bool check_membership(struct checker *self, const struct node *node)
{
    struct node *left = node_part(node, 0);
    struct node *right = node_part(node, 1);
    if (right->kind == NODE_RANGE)
        return check_typed(self, left, TYPE_NUMBER) &&
               check_parts(self, right, TYPE_NUMBER, TYPE_NUMBER);
    if (right->kind != NODE_SET || right->value)
        return sort_domain(self->theory, right, NULL, self->error) &&
               check_typed(self, left, right->domain.type);
    bool valid = check_comparable(self, left);
    for (int i = 0; valid && i < right->parts.count; i++)
        valid = check_alike(self, node_part(right, i), left);
    return valid;
}

static bool check_if(struct checker *self, struct node *node)
{
    const bool valid = check_typed(self, node_part(node, 0), TYPE_TRUTH) &&
                       check_term(self, node_part(node, 1)) &&
                       check_typed(self, node_part(node, 2), node_part(node, 1)->type);
    node->type = node_part(node, 1)->type;
    return valid;
}

static bool check_operator(struct checker *self, struct node *node)
{
    const enum node_kind kind = node->kind;
    if (kind == NODE_NEGATE || kind >= NODE_ADD)
        return check_parts(self, node, TYPE_NUMBER, TYPE_NUMBER);
    if (kind <= NODE_AND)
        return check_parts(self, node, TYPE_TRUTH, TYPE_TRUTH);
    if (kind <= NODE_UNEQUAL)
        return check_equality(self, node);
    if (kind <= NODE_AT_LEAST)
        return check_parts(self, node, TYPE_NUMBER, TYPE_TRUTH);
    if (kind == NODE_IN)
        return check_membership(self, node);
    return check_use(self, node, USES_ACTIONS) &&
           check_typed(self, node_part(node, 0), TYPE_AGENT) &&
           check_action(self, node_part(node, 1));
}

/* Decimals belong to the arithmetic of a fraction, or of a comparison that may be of payoffs. */
static bool check_decimal(struct checker *self, struct node *node)
{
    const struct node *whole = node;
    while (whole != self->fraction && whole->parent && fraction_has_operand(whole->parent, whole))
        whole = whole->parent;
    const bool is_compared =
        whole->parent && node_is_comparison(whole->parent) && self->allowed & USES_PAYOFF;
    if (whole != self->fraction && !is_compared)
        return node_fail(node, self->error,
                         "numbers are whole, except in a probability, a payoff, a reward, or a "
                         "cost that is one number");
    return check_parts(self, node, TYPE_NUMBER, TYPE_NUMBER);
}

/* `define p = 1/3` is 0, which nobody means as a probability. */
bool check_fraction(struct checker *self, struct node *term, bool is_exact)
{
    self->fraction = term;
    const bool valid = check_typed(self, term, TYPE_NUMBER);
    self->fraction = NULL;
    if (!valid || !(is_exact || fraction_find(term, NODE_DECIMAL)))
        return valid;
    const struct node *name = fraction_find_rounding(self->theory, term);
    return !name ||
           node_fail(name, self->error,
                     "'%s' is a whole number, so its division rounds down; divide here instead",
                     name->name);
}

/* A name that has been checked before keeps its meaning. */
static bool check_kind(struct checker *self, struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        node->type = TYPE_NUMBER;
        return true;
    case NODE_SELF:
        node->type = TYPE_AGENT;
        return check_use(self, node, USES_SELF);
    case NODE_NAME:
        return check_name(self, node);
    case NODE_FOLD:
        return check_fold(self, node);
    case NODE_IF:
        return check_if(self, node);
    case NODE_DECIMAL:
    case NODE_PERCENT:
        return check_decimal(self, node);
    case NODE_ANY:
        return node_fail(node, self->error, "`_` stands only for an argument of an action");
    case NODE_TUPLE:
    case NODE_SET:
        return node_fail(node, self->error,
                         "expected one value; several can only be compared, with `=` or `in`");
    default:
        return node->kind < NODE_NOT || check_operator(self, node);
    }
}

bool check_term(struct checker *self, struct node *term)
{
    if (self->theory->depth > THEORY_MAX_DEPTH)
        return node_fail(term, self->error, "the definitions nest too deep");
    self->theory->depth++;
    const bool valid = check_kind(self, term);
    self->theory->depth--;
    return valid;
}
