/* What a name stands for: a variable, else a declared symbol, else a function of the language. */
#include <string.h>
#include <strings.h>

#include "check.h"

int find_local(const struct checker *self, const char *name)
{
    int slot = self->locals.count - 1;
    while (slot >= 0 && !text_equal(self->locals.items[slot]->name, name))
        slot--;
    return slot;
}

static bool is_unknown(const struct checker *self, const struct node *node)
{
    return node->kind == NODE_NAME && find_local(self, node->name) < 0 &&
           !theory_find(self->theory, node->name);
}

/* A new node that errors show in the place of another. */
static struct node *node_beside(const struct checker *self, enum node_kind kind,
                                const struct node *other)
{
    struct node *node = node_new(self->parser, kind, other->first);
    node->words = other->words;
    return node;
}

static bool calls(const struct node *node, const char *function)
{
    return strcasecmp(node->name, function) == 0 && node->parts.count > 0;
}

static bool has_arity(const struct checker *self, const struct node *node, int arity)
{
    return node->parts.count == arity ||
           node_fail(node, self->error, "'%s' takes %d argument%s, not %d", node->name, arity,
                     text_plural(arity), node->parts.count);
}

static bool check_arguments(struct checker *self, const struct node *node,
                            const struct signature *signature)
{
    bool valid = has_arity(self, node, signature->arity);
    for (int i = 0; valid && i < signature->arity; i++)
        valid = (node->kind == NODE_ACTION && node_part(node, i)->kind == NODE_ANY) ||
                check_typed(self, node_part(node, i), signature->domains[i].type);
    return valid;
}

bool check_action(struct checker *self, struct node *action)
{
    if (action->kind != NODE_NAME)
        return node_fail(action, self->error, "expected an action");
    action->value = names_require(&self->theory->schema_names, action->name, "action", self->error);
    if (action->value < 0)
        return node_blame(action, self->error);
    action->kind = NODE_ACTION;
    return action->parts.count == 0 ||
           check_arguments(self, action, &self->theory->schemas.items[action->value]);
}

bool is_last(const struct checker *self, const struct node *node)
{
    const struct symbol *own =
        node->kind == NODE_NAME ? theory_find(self->theory, node->name) : NULL;
    return node->kind == NODE_NAME && calls(node, "last") &&
           !(own && own->declaration && own->declaration->head->parts.count > 0);
}

bool check_last(struct checker *self, struct node *last)
{
    last->kind = NODE_LAST;
    self->has_refused = self->theory->acts_on_objects;
    if (self->has_refused)
        return node_fail(last, self->error,
                         "`last` would hold objects that the bound does not count; keep what you "
                         "need in a fluent");
    return check_use(self, last, USES_STATE | USES_LAST) && has_arity(self, last, 1) &&
           check_typed(self, node_part(last, 0), TYPE_AGENT);
}

/* `turn(a)` is short for `turn = a`. */
static bool check_turn(struct checker *self, struct node *node)
{
    struct node *turn = node_beside(self, NODE_NAME, node);
    turn->name = node->name;
    node->kind = NODE_EQUAL;
    LIST_PUSH(node->parts, node_part(node, 0));
    node->parts.items[0] = turn;
    return check_term(self, node);
}

static bool check_symbol(struct checker *self, struct node *node, struct symbol *symbol)
{
    if (!theory_resolve(self->theory, symbol, node, self->error))
        return false;
    if (symbol->kind == SYMBOL_SORT && (symbol->signature.arity == 0 || node->parts.count == 0))
        return node_fail(node, self->error, "'%s' is a sort, and a value is needed here",
                         node->name);
    if (text_equal(node->name, "turn") && node->parts.count == 1 && symbol->signature.arity == 0)
        return check_turn(self, node);
    node->kind = NODE_SYMBOL;
    node->value = names_find(&self->theory->symbol_names, node->name);
    node->type = symbol->domain.type;
    return check_arguments(self, node, &symbol->signature) && check_use(self, node, symbol->uses);
}

static bool check_next(struct checker *self, struct node *node)
{
    const int allowed = self->allowed;
    if (!check_use(self, node, USES_NEXT))
        return false;
    self->allowed &= ~(USES_NEXT | USES_LAST);
    const bool valid = check_term(self, node_part(node, 0));
    self->allowed = allowed;
    node->type = node_part(node, 0)->type;
    return valid;
}

static bool check_index(struct checker *self, const struct node *node)
{
    struct node *value = node_part(node, 0);
    return check_term(self, value) &&
           ((value->type >= TYPE_AGENT && !self->theory->types.items[value->type].unbounded) ||
            node_fail(value, self->error,
                      "only an agent or a named value of a finite sort has an index"));
}

static bool check_function(struct checker *self, struct node *node, enum node_kind kind)
{
    node->kind = kind;
    node->type = TYPE_NUMBER;
    if (!has_arity(self, node, 1))
        return false;
    if (kind == NODE_PAYOFF)
        return check_use(self, node, USES_STATE | USES_PAYOFF) &&
               check_typed(self, node_part(node, 0), TYPE_AGENT);
    return kind == NODE_NEXT    ? check_next(self, node)
           : kind == NODE_INDEX ? check_index(self, node)
                                : check_typed(self, node_part(node, 0), TYPE_NUMBER);
}

static struct node *add_binder(struct checker *self, struct node *fold, const char *name)
{
    struct node *binder = node_beside(self, NODE_BINDER, fold);
    binder->name = name;
    LIST_PUSH(fold->parts, binder);
    return binder;
}

/* Single letters that mean nothing else. */
static void bind_letters(struct checker *self, struct node *fold, const struct node *term)
{
    bool is_new = is_unknown(self, term) && term->parts.count == 0 && strlen(term->name) == 1;
    for (int i = 0; i < fold->parts.count; i++)
        is_new = is_new && !text_equal(node_part(fold, i)->name, term->name);
    if (is_new && names_find(&self->theory->schema_names, term->name) < 0)
        add_binder(self, fold, term->name)->first = term->first;
    for (int i = 0; term->kind != NODE_FOLD && i < term->parts.count; i++)
        bind_letters(self, fold, node_part(term, i));
}

/* `count(cookie)` is over all the instances, and `count(t does lift)` over every `t`. */
static bool bind_implicitly(struct checker *self, struct node *fold)
{
    static const char *const unspeakable[MOST_ARITY] = {"(1)", "(2)", "(3)", "(4)",
                                                        "(5)", "(6)", "(7)", "(8)"};
    struct node *body = fold->parts.items[--fold->parts.count];
    struct symbol *symbol =
        body->kind == NODE_NAME && body->parts.count == 0 && find_local(self, body->name) < 0
            ? theory_find(self->theory, body->name)
            : NULL;
    if (symbol && !theory_resolve(self->theory, symbol, body, self->error))
        return false;
    bind_letters(self, fold, body);
    for (int i = 0; symbol && i < symbol->signature.arity; i++) {
        struct node *argument = node_beside(self, NODE_NAME, body);
        argument->name = add_binder(self, fold, unspeakable[i])->name;
        LIST_PUSH(body->parts, argument);
    }
    LIST_PUSH(fold->parts, body);
    fold->kind = NODE_FOLD;
    return check_fold(self, fold);
}

static bool check_reduction(struct checker *self, struct node *node)
{
    node->value = fold_named(node->name);
    if (node->parts.count == 1)
        return bind_implicitly(self, node);
    node->kind = NODE_REDUCE;
    node->type = TYPE_NUMBER;
    for (int i = 0; i < node->parts.count; i++)
        if (!check_typed(self, node_part(node, i),
                         node->value == FOLD_COUNT ? TYPE_TRUTH : TYPE_NUMBER))
            return false;
    return true;
}

static bool refuse_name(const struct checker *self, const struct node *node)
{
    if (is_last(self, node))
        return node_fail(node, self->error,
                         "`last` can only be compared with an action, as in `last(a) = go`");
    if (names_find(&self->theory->schema_names, node->name) >= 0)
        return node_fail(node, self->error,
                         "'%s' is an action; it can follow `does` or `last(a) =`", node->name);
    if (text_equal(node->name, "turn"))
        return node_fail(node, self->error,
                         "there are no turns in this game; `agents a, b alternate` has them");
    for (int i = 0; self->last_fold && i < self->last_fold->parts.count - 1; i++)
        if (text_equal(node_part(self->last_fold, i)->name, node->name))
            return node_fail(node, self->error,
                             "'%s' is known only inside its quantifier; an effect needs its own, "
                             "as in `forall %s: if CONDITION then EFFECT`",
                             node->name, node->name);
    struct near_miss miss = {.word = node->name};
    for (int i = 0; i < self->locals.count; i++)
        near_miss_consider(&miss, self->locals.items[i]->name);
    for (int i = 0; i < self->theory->symbols.count; i++)
        near_miss_consider(&miss, names_at(&self->theory->symbol_names, i));
    node_fail(node, self->error, "unknown name '%s'", node->name);
    return error_suggest(self->error, &miss);
}

/* A symbol without parameters leaves the function of its name to be called. */
static bool hides_function(const struct symbol *symbol)
{
    return symbol && symbol->declaration &&
           (symbol->declaration->head->parts.count > 0 || symbol->kind == SYMBOL_SORT);
}

bool check_name(struct checker *self, struct node *name)
{
    static const char *const functions[] = {"next", "index", "abs", "payoff"};
    const int slot = find_local(self, name->name);
    if (slot >= 0 && name->parts.count == 0) {
        name->kind = NODE_LOCAL;
        name->value = slot;
        name->type = self->locals.items[slot]->domain.type;
        return true;
    }
    if (name->first->kind == WORD_QUOTED)
        name->name = theory_quoted_symbol(self->theory, name->name);
    struct symbol *symbol = theory_find(self->theory, name->name);
    for (int i = 0; !hides_function(symbol) && i < COUNT_OF(functions); i++)
        if (calls(name, functions[i]))
            return check_function(self, name, NODE_NEXT + i);
    if (!hides_function(symbol) && name->parts.count > 0 && fold_named(name->name) >= FOLD_COUNT)
        return check_reduction(self, name);
    return symbol ? check_symbol(self, name, symbol) : refuse_name(self, name);
}
