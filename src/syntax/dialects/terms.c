/* The dialect of the rule language's terms: formulas, numbers, sorts and binders. It looks up no
 * names, since a file may declare them in any order. */
#include <string.h>
#include <strings.h>

#include "entente/syntax/dialects.h"
#include "operators.h"

static const struct notation OWN[] = {
    {"in", NODE_IN, PRECEDENCE_COMPARISON, INFIX_ALONE},
    {"does", NODE_DOES, PRECEDENCE_COMPARISON, INFIX_ALONE},
    {"mod", NODE_MODULO, PRECEDENCE_PRODUCT, INFIX_LEFT},
    {0},
};

static const struct notation REMAINDER[] = {
    {"%", NODE_MODULO, PRECEDENCE_PRODUCT, INFIX_LEFT},
    {0},
};

int fold_named(const char *name)
{
    static const char *const names[] = {"forall", "exists", "count", "sum", "xor", "min", "max"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}

/* The longest of another language's names that the next words spell, or NULL. */
static const char *take_spelling(const struct parser *self)
{
    const struct word *first = self->words->next;
    const struct word *end = first;
    const char *name = NULL;
    for (int i = 0; i < COUNT_OF(self->spellings) && self->spellings[i]; i++) {
        const int found = words_take(self->words, self->spellings[i]);
        name = self->words->next > end ? names_at(self->spellings[i], found) : name;
        end = self->words->next > end ? self->words->next : end;
        self->words->next = first;
    }
    self->words->next = end;
    return name;
}

struct node *parse_name(struct parser *self, const char *what)
{
    const struct word *first = self->words->next;
    const char *spelling = take_spelling(self);
    if (!spelling && (!word_is_name(first) || word_is_reserved(first)))
        return parser_expected(self, what);
    self->words->next += !spelling;
    struct node *node = node_new(self, NODE_NAME, first);
    node->name = spelling ? spelling : first->text;
    if (*node->name && text_is_utf8(node->name))
        return node;
    node_fail(node, self->words->error, "a name must be UTF-8 text, and not empty");
    return NULL;
}

/* Whether the arguments that begin here have a colon of their own. */
static bool has_binders(const struct word *word)
{
    for (int open = 0; word->kind != WORD_END && open >= 0; word++) {
        if (open == 0 && (word_is(word, ":") || word_is(word, "forall") || word_is(word, "exists")))
            return word_is(word, ":");
        open += word_is(word, "(") - word_is(word, ")");
    }
    return false;
}

static struct node *parse_fold(struct parser *self, struct node *node)
{
    node->kind = NODE_FOLD;
    node->value = fold_named(node->name);
    return parse_binders(self, node) ? node_add(self, node, parse_term(self)) : NULL;
}

struct node *parse_call(struct parser *self, const char *what)
{
    struct node *node = parse_name(self, what);
    if (!node || !words_accept(self->words, "("))
        return node;
    if (fold_named(node->name) >= 0 && has_binders(self->words->next))
        return parse_closing(self, parse_fold(self, node), ")");
    return parse_closing(
        self, word_is(self->words->next, ")") ? node : parse_list(self, node, parse_term), ")");
}

static struct node *parse_number(struct parser *self)
{
    struct node *node = node_new(self, NODE_NUMBER, self->words->next++);
    const struct word *after = self->words->next;
    if (word_is(after, ".") && after[1].kind == WORD_NUMBER &&
        after[1].offset == after[-1].end + 1) {
        node->kind = NODE_DECIMAL;
        self->words->next += 2;
    }
    node->end = self->words->next;
    node->value = strtoll(node->name, NULL, 10);
    if (strlen(node->name) <= MOST_DIGITS)
        return node;
    node_fail(node, self->words->error, "a number has at most %d digits", MOST_DIGITS);
    return NULL;
}

/* It may end with three dots. */
static struct node *parse_set(struct parser *self)
{
    struct words *words = self->words;
    struct node *set = node_new(self, NODE_SET, words->next++);
    while (set && !word_is(words->next, "}") && !word_is(words->next, "..")) {
        set = node_add(self, set, parse_term(self));
        if (set && !words_accept(words, ","))
            return parse_closing(self, set, "}");
    }
    if (set && words_accept(words, "..")) {
        words_accept(words, ".");
        set->value = true;
    }
    return parse_closing(self, set, "}");
}

static struct node *parse_parenthesis(struct parser *self)
{
    struct node *tuple = node_new(self, NODE_TUPLE, self->words->next++);
    if (!parse_closing(self, parse_list(self, tuple, parse_term), ")"))
        return NULL;
    struct node *whole = tuple->parts.count == 1 ? node_part(tuple, 0) : tuple;
    whole->first = tuple->first;
    whole->end = tuple->end;
    return whole;
}

static struct node *parse_if(struct parser *self)
{
    struct node *node = node_new(self, NODE_IF, self->words->next++);
    if (!node_add(self, node, parse_term(self)) || !words_expect(self->words, "then"))
        return NULL;
    if (!node_add(self, node, parse_term(self)) || !words_expect(self->words, "else"))
        return NULL;
    return node_add(self, node, parse_term(self));
}

static struct node *parse_operand(struct parser *self)
{
    struct words *words = self->words;
    const struct word *word = words->next;
    if (word->kind == WORD_NUMBER)
        return parse_number(self);
    if (word_is(word, "(") || word_is(word, "{"))
        return word_is(word, "(") ? parse_parenthesis(self) : parse_set(self);
    if (word_is(word, "if"))
        return parse_if(self);
    if (words_accept(words, "forall") || words_accept(words, "exists"))
        return parse_fold(self, node_new(self, NODE_FOLD, word));
    if (words_accept(words, "self") || words_accept(words, "_"))
        return node_new(self, word_is(word, "_") ? NODE_ANY : NODE_SELF, word);
    if (!words_accept(words, "true") && !words_accept(words, "false"))
        return parse_call(self, "a formula or a value");
    struct node *truth = node_new(self, NODE_TRUTH, word);
    truth->value = word_is(word, "true");
    return truth;
}

static struct node *parse_right_side(struct parser *self, enum node_kind kind,
                                     enum precedence least)
{
    return kind == NODE_IN ? parse_sort(self) : parse_at(self, least);
}

const struct dialect TERMS_IN_A_FILE = {
    .tables = {CONNECTIVES, NEGATION, COMPARISONS, ARITHMETIC, OWN, REMAINDER},
    .operand = parse_operand,
    .right_side = parse_right_side,
    .is_shallow = true};

const struct dialect TERMS_AT_THE_PROMPT = {
    .tables = {CONNECTIVES, NEGATION, COMPARISONS, ARITHMETIC, OWN, REMAINDER, BAR},
    .operand = parse_operand,
    .right_side = parse_right_side,
    .is_shallow = true};

static struct node *parse_percentage(struct parser *self)
{
    struct node *operand = parse_operand(self);
    if (!operand || !words_accept(self->words, "%"))
        return operand;
    return node_add(self, node_new(self, NODE_PERCENT, operand->first), operand);
}

const struct dialect TERMS_OF_CHANCE = {
    .tables = {CONNECTIVES, NEGATION, COMPARISONS, ARITHMETIC, OWN},
    .operand = parse_percentage,
    .right_side = parse_right_side,
    .is_shallow = true};

struct node *parse_sort(struct parser *self)
{
    const struct word *first = self->words->next;
    struct node *least = parse_at(self, PRECEDENCE_SUM);
    if (!least || !words_accept(self->words, ".."))
        return least;
    struct node *range = node_add(self, node_new(self, NODE_RANGE, first), least);
    return range ? node_add(self, range, parse_at(self, PRECEDENCE_SUM)) : NULL;
}

/* Whether a word carries on a sum, within so many parentheses. */
static bool continues_sum(const struct word *word, int open)
{
    if (word->kind == WORD_SIGN)
        return !word->text[1] && strchr(open ? "+-*/%()," : "+-*/%()", *word->text);
    return word_is(word, "mod") || word_is(word - 1, "mod") ||
           (word[-1].kind == WORD_SIGN && !word_is(word - 1, ")"));
}

/* After a name and a colon comes its sort or the body. A body is never a lone name, since it
 * mentions the name before. */
static bool begins_sort(const struct word *word)
{
    if (word_is(word, "{") ||
        (word_is_name(word) &&
         (word_is(word + 1, ".") || word_is(word + 1, ":") || word_is(word + 1, ","))))
        return true;
    for (int open = 0; word->kind != WORD_END && !word_is_reserved(word); word++) {
        open += word_is(word, "(") - word_is(word, ")");
        if (!continues_sum(word, open))
            break;
    }
    return word_is(word, "..");
}

/* `x`, `x: Sort`, `x in Sort`, or a filter such as `x > 0`. */
static struct node *parse_binder(struct parser *self)
{
    struct words *words = self->words;
    struct node *binder = parse_name(self, "a name for a variable");
    if (!binder)
        return NULL;
    binder->kind = NODE_BINDER;
    if (word_is(words->next, "in") || (word_is(words->next, ":") && begins_sort(words->next + 1))) {
        words->next++;
        binder->sort = parse_sort(self);
        return binder->sort ? binder : NULL;
    }
    const struct notation *infix = parser_infix(self, words->next);
    if (!infix || infix->precedence != PRECEDENCE_COMPARISON)
        return binder;
    words->next = binder->first;
    binder->filter = parse_at(self, PRECEDENCE_COMPARISON);
    return binder->filter ? binder : NULL;
}

void share_sorts(const struct node *whole)
{
    for (int i = whole->parts.count - 2; i >= 0; i--)
        if (!node_part(whole, i)->sort && !node_part(whole, i)->filter)
            node_part(whole, i)->sort = node_part(whole, i + 1)->sort;
}

struct node *parse_binders(struct parser *self, struct node *whole)
{
    if (!parse_list(self, whole, parse_binder))
        return NULL;
    share_sorts(whole);
    if (words_accept(self->words, ":") || words_accept(self->words, "."))
        return whole;
    return parser_expected(self, "':' or '.' after the variables");
}
