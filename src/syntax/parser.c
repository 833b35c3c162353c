/* Operator-precedence parsing by precedence climbing, over the tables of a dialect.
 *
 * A call reads an operand and then each operator that binds at least as tightly as it was asked
 * for. So only parentheses, prefixes and right sides recurse, and `words_descend` bounds those. */
#include "entente/syntax/parser.h"

#include <assert.h>
#include <ctype.h>

static const struct notation *look_up(const struct dialect *dialect, const struct word *word,
                                      bool as_prefix)
{
    const int initial = word->text[0] | 0x20;
    for (int i = 0; i < COUNT_OF(dialect->tables); i++) {
        for (const struct notation *row = dialect->tables[i]; row && row->text; row++) {
            if ((row->text[0] | 0x20) != initial || (row->fixity == PREFIX) != as_prefix)
                continue;
            if (isupper((unsigned char)row->text[0]) ? word_is_exactly(word, row->text)
                                                     : word_is(word, row->text))
                return row;
        }
    }
    return NULL;
}

const struct notation *parser_prefix(const struct parser *self, const struct word *word)
{
    return look_up(self->dialect, word, true);
}

const struct notation *parser_infix(const struct parser *self, const struct word *word)
{
    return look_up(self->dialect, word, false);
}

static struct node *parse_operand(struct parser *self)
{
    const struct dialect *dialect = self->dialect;
    const struct notation *prefix = parser_prefix(self, self->words->next);
    if (!prefix || (dialect->spells_name && dialect->spells_name(self)))
        return dialect->operand(self);
    struct node *node = node_new(self, prefix->kind, self->words->next++);
    return node_add(self, node, parse_at(self, prefix->precedence));
}

struct node *parse_infixes(struct parser *self, struct node *left, enum precedence least)
{
    struct words *words = self->words;
    const struct notation *previous = NULL;
    while (left) {
        const struct notation *infix = parser_infix(self, words->next);
        if (!infix || infix->precedence < least)
            break;
        const bool chains = previous && previous->precedence == infix->precedence;
        if (chains && infix->fixity == INFIX_ALONE) {
            words_fail(words, words->next, "comparisons do not chain; join them with `and`");
            return NULL;
        }
        previous = infix;
        words->next++;
        if (!chains || infix->fixity != INFIX_FLAT)
            left = node_add(self, node_new(self, infix->kind, left->first), left);
        if (!left)
            break;
        assert(left->kind == infix->kind);

        /* The right side may hold the same operator again only if that groups to the right. */
        const enum precedence tighter = infix->precedence + (infix->fixity != INFIX_RIGHT);
        left = node_add(self, left,
                        self->dialect->right_side
                            ? self->dialect->right_side(self, infix->kind, tighter)
                            : parse_at(self, tighter));
    }
    return left;
}

struct node *parse_at(struct parser *self, enum precedence least)
{
    struct node *whole = NULL;
    if (words_descend(self->words))
        whole = parse_infixes(self, parse_operand(self), least);
    self->words->depth--;
    return whole;
}

struct node *parse_term(struct parser *self)
{
    return parse_at(self, PRECEDENCE_LOOSEST);
}

struct node *parse_parenthesised(struct parser *self)
{
    struct node *node = node_new(self, NODE_TUPLE, self->words->next++);
    if (!node_add(self, node, parse_term(self)))
        return NULL;
    if (!word_is(self->words->next, ")"))
        return parser_expected(self, "an operator or ')'");
    return parse_closing(self, node, ")");
}

struct node *parse_list(struct parser *self, struct node *whole,
                        struct node *(*item)(struct parser *self))
{
    while (whole) {
        whole = node_add(self, whole, item(self));
        if (whole && !words_accept(self->words, ","))
            break;
    }
    return whole;
}

struct node *parse_closing(const struct parser *self, struct node *node, const char *sign)
{
    if (!node || !words_expect(self->words, sign))
        return NULL;
    node->end = self->words->next;
    return node;
}

struct node *parser_expected(const struct parser *self, const char *what)
{
    words_expected(self->words, what);
    return NULL;
}
