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

static struct node *parse_probability(struct parser *self)
{
    if (word_is(self->words->next, "else"))
        return node_new(self, NODE_ANY, self->words->next++);
    const struct dialect *dialect = self->dialect;
    self->dialect = &TERMS_OF_CHANCE;
    struct node *probability = parse_term(self);
    self->dialect = dialect;
    return probability;
}

static struct node *parse_outcome(struct parser *self)
{
    struct words *words = self->words;
    struct node *outcome = node_new(self, NODE_OUTCOME, words->next);
    if (!node_add(self, outcome, parse_probability(self)))
        return NULL;
    if (!words_accept(words, ":"))
        return parser_expected(self, "':' and the effects of this outcome, or ': nothing'");
    const struct word *first = words->next;
    if (!word_is(first, "nothing") || !(word_is(first + 1, "|") || word_is(first + 1, "}")))
        return node_add(self, outcome, parse_effects(self));
    return node_add(self, outcome, node_new(self, NODE_ALL, words->next++));
}

static struct node *parse_draw(struct parser *self)
{
    struct words *words = self->words;
    struct node *draw = node_new(self, NODE_DRAW, words->next);
    draw->value = word_is(words->next, "weights");
    words->next += 2;
    words_accept(words, "|");
    do {
        const bool has_binders = word_is(words->next, "each") && word_is_name(words->next + 1);
        draw = node_add(self, draw,
                        has_binders ? parse_each(self, parse_outcome) : parse_outcome(self));
    } while (draw && words_accept(words, "|"));
    if (draw && !word_is(words->next, "}"))
        return parser_expected(self, "'|' and another outcome, or '}'");
    return parse_closing(self, draw, "}");
}

/* No fluent is followed by a brace, so `chance` and `weights` remain free as names. */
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
    else if ((word_is(word, "chance") || word_is(word, "weights")) && word_is(word + 1, "{"))
        effect = parse_draw(self);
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
