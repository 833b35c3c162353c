/* The dialect of ISPL's conditions and assigned values, with the precedences of MCMAS. */
#include "entente/syntax/dialects.h"
#include "operators.h"

/* Unlike in other dialects, `&` and `|` bind tighter than a comparison, and comparisons chain. */
static const struct notation OWN[] = {
    {"=", NODE_EQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"and", NODE_AND, PRECEDENCE_AND, INFIX_FLAT},
    {"or", NODE_OR, PRECEDENCE_OR, INFIX_FLAT},
    {"==", NODE_EQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"<>", NODE_UNEQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"!=", NODE_UNEQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"<", NODE_LESS, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"<=", NODE_AT_MOST, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {">", NODE_GREATER, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {">=", NODE_AT_LEAST, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"|", NODE_OR, PRECEDENCE_BIT_OR, INFIX_LEFT},
    {"^", NODE_XOR, PRECEDENCE_BIT_OR, INFIX_LEFT},
    {"&", NODE_AND, PRECEDENCE_BIT_AND, INFIX_LEFT},
    {"!", NODE_NOT, PRECEDENCE_NOT, PREFIX},
    {"~", NODE_NOT, PRECEDENCE_SIGN, PREFIX},
    {0},
};

static struct node *parse_operand(struct parser *self)
{
    struct words *words = self->words;
    const struct word *word = words->next;
    if (word_is(word, "("))
        return parse_parenthesised(self);
    if (word->kind == WORD_NUMBER) {
        words->next++;
        return node_new(self, NODE_NUMBER, word);
    }
    if (!word_is_name(word))
        return parser_expected(self, "a variable or a value");
    const bool is_member = word_is(word + 1, ".") && word_is_name(word + 2);
    words->next += is_member ? 3 : 1;
    return node_new(self, is_member ? NODE_MEMBER : NODE_NAME, word);
}

const struct dialect ISPL_CONDITIONS = {.tables = {OWN, ARITHMETIC}, .operand = parse_operand};
