/* Recursive descent for the statements of the rule language: effects, and the rules of strategies.
 */
#include "syntax.h"

static struct node *parse_effect(struct parser *self);
static struct node *parse_rule(struct parser *self);

/* A bare fluent becomes true, and one after `not` false. */
static struct node *parse_assignment(struct parser *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_ASSIGN, words->next);
    const bool is_negated = words_accept(words, "not");
    if (!node_add(self, node, parse_call(self, "an effect, such as `x := 1`")))
        return NULL;
    if (word_is(words->next, "="))
        return parser_expected(self, "':=' in an effect");
    if (!is_negated && words_accept(words, ":="))
        return node_add(self, node, parse_term(self));
    struct node *truth = node_new(self, NODE_TRUTH, node->first);
    truth->value = !is_negated;
    return node_add(self, node, truth);
}

static struct node *parse_conditional(struct parser *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_WHEN, words->next++);
    if (!node_add(self, node, parse_term(self)) || !words_expect(words, "then"))
        return NULL;
    if (!node_add(self, node, parse_effect(self)))
        return NULL;
    if (words_accept(words, "else") && !node_add(self, node, parse_effect(self)))
        return NULL;
    if (!word_is(words->next, ",") || node_part(node, -1)->kind == NODE_ALL)
        return node;
    words_fail(words, words->next,
               "it is not plain how far the `if` reaches; write ';' to end it here, or "
               "put its effects in parentheses");
    return NULL;
}

static struct node *parse_each(struct parser *self, struct node *(*statement)(struct parser *self))
{
    struct node *node = node_new(self, NODE_EACH, self->words->next++);
    return parse_binders(self, node) ? node_add(self, node, statement(self)) : NULL;
}

static struct node *parse_group(struct parser *self, struct node *(*all)(struct parser *self))
{
    self->words->next++;
    struct node *group = all(self);
    return group && words_expect(self->words, ")") ? group : NULL;
}

static struct node *parse_effect(struct parser *self)
{
    const struct word *word = self->words->next;
    struct node *effect = NULL;
    if (!words_descend(self->words))
        return NULL;
    if (word_is(word, "("))
        effect = parse_group(self, parse_effects);
    else if (word_is(word, "if"))
        effect = parse_conditional(self);
    else if (word_is(word, "forall"))
        effect = parse_each(self, parse_effect);
    else
        effect = parse_assignment(self);
    self->words->depth--;
    return effect;
}

struct node *parse_effects(struct parser *self)
{
    struct node *all = node_new(self, NODE_ALL, self->words->next);
    do
        all = node_add(self, all, parse_effect(self));
    while (all && (words_accept(self->words, ",") || words_accept(self->words, ";")));
    return all;
}

static struct node *parse_test(struct parser *self)
{
    struct node *node = node_new(self, NODE_WHEN, self->words->next++);
    if (!node_add(self, node, parse_term(self)) || !words_expect(self->words, "do"))
        return NULL;
    return node_add(self, node, parse_rule(self));
}

static struct node *parse_move(struct parser *self)
{
    words_accept(self->words, "do");
    struct node *node = node_new(self, NODE_MOVE, self->words->next);
    node = node_add(self, node, parse_call(self, "an action, `if` or `pick`"));
    return node && words_accept(self->words, "ensuring") ? node_add(self, node, parse_term(self))
                                                         : node;
}

static struct node *parse_rule(struct parser *self)
{
    const struct word *word = self->words->next;
    struct node *rule = NULL;
    if (!words_descend(self->words))
        return NULL;
    if (word_is(word, "("))
        rule = parse_group(self, parse_rules);
    else if (word_is(word, "if"))
        rule = parse_test(self);
    else if (word_is(word, "pick"))
        rule = parse_each(self, parse_rule);
    else
        rule = parse_move(self);
    self->words->depth--;
    return rule;
}

struct node *parse_rules(struct parser *self)
{
    words_accept(self->words, "|");
    struct node *all = node_new(self, NODE_ALL, self->words->next);
    do
        all = node_add(self, all, parse_rule(self));
    while (all && words_accept(self->words, "|"));
    return all;
}
