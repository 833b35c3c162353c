/* Effects, and the rules of strategies. */
#include "syntax.h"

static struct node *parse_effect(struct syntax *self);
static struct node *parse_rule(struct syntax *self);

/* A bare fluent becomes true, and one after `not` false. */
static struct node *parse_assignment(struct syntax *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_ASSIGN, words->next);
    const bool is_negated = words_accept(words, "not");
    if (!node_add(self, node, parse_call(self, "an effect, such as `x := 1`")))
        return NULL;
    names_intern(&self->targets, node_part(node, 0)->name);
    if (word_is(words->next, "=")) {
        words_expected(words, "':=' in an effect");
        return NULL;
    }
    if (!is_negated && words_accept(words, ":="))
        return node_add(self, node, parse_term(self));
    struct node *truth = node_new(self, NODE_TRUTH, node->first);
    truth->value = !is_negated;
    return node_add(self, node, truth);
}

static struct node *parse_conditional(struct syntax *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_WHEN, words->next++);
    const bool valid = node_add(self, node, parse_term(self)) && words_expect(words, "then") &&
                       node_add(self, node, parse_effect(self)) &&
                       (!words_accept(words, "else") || node_add(self, node, parse_effect(self)));
    if (!valid || !word_is(words->next, ",") || node_part(node, -1)->kind == NODE_ALL)
        return valid ? node : NULL;
    error_set(words->error,
              "it is not plain how far the `if` reaches; write ';' to end it here, or "
              "put its effects in parentheses");
    words_blame(words, words->next);
    return NULL;
}

static struct node *parse_each(struct syntax *self, struct node *(*statement)(struct syntax *self))
{
    struct node *node = node_new(self, NODE_EACH, self->words->next++);
    return parse_binders(self, node) ? node_add(self, node, statement(self)) : NULL;
}

static struct node *parse_group(struct syntax *self, struct node *(*all)(struct syntax *self))
{
    self->words->next++;
    struct node *group = all(self);
    return group && words_expect(self->words, ")") ? group : NULL;
}

static struct node *parse_effect(struct syntax *self)
{
    const struct word *word = self->words->next;
    struct node *effect = !words_descend(self->words) ? NULL
                          : word_is(word, "(")        ? parse_group(self, parse_effects)
                          : word_is(word, "if")       ? parse_conditional(self)
                          : word_is(word, "forall")   ? parse_each(self, parse_effect)
                                                      : parse_assignment(self);
    self->words->depth--;
    return effect;
}

struct node *parse_effects(struct syntax *self)
{
    struct node *all = node_new(self, NODE_ALL, self->words->next);
    do
        all = node_add(self, all, parse_effect(self));
    while (all && (words_accept(self->words, ",") || words_accept(self->words, ";")));
    return all;
}

static struct node *parse_test(struct syntax *self)
{
    struct node *node = node_new(self, NODE_WHEN, self->words->next++);
    return node_add(self, node, parse_term(self)) && words_expect(self->words, "do")
               ? node_add(self, node, parse_rule(self))
               : NULL;
}

static struct node *parse_move(struct syntax *self)
{
    words_accept(self->words, "do");
    struct node *node = node_new(self, NODE_MOVE, self->words->next);
    node = node_add(self, node, parse_call(self, "an action, `if` or `pick`"));
    return node && words_accept(self->words, "ensuring") ? node_add(self, node, parse_term(self))
                                                         : node;
}

static struct node *parse_rule(struct syntax *self)
{
    const struct word *word = self->words->next;
    struct node *rule = !words_descend(self->words) ? NULL
                        : word_is(word, "(")        ? parse_group(self, parse_rules)
                        : word_is(word, "if")       ? parse_test(self)
                        : word_is(word, "pick")     ? parse_each(self, parse_rule)
                                                    : parse_move(self);
    self->words->depth--;
    return rule;
}

struct node *parse_rules(struct syntax *self)
{
    words_accept(self->words, "|");
    struct node *all = node_new(self, NODE_ALL, self->words->next);
    do
        all = node_add(self, all, parse_rule(self));
    while (all && words_accept(self->words, "|"));
    return all;
}
