/* Formulas, numbers, sorts and binders. */
#include <string.h>
#include <strings.h>

#include "syntax.h"

enum level { IFF, IMPLIES, OR, AND, COMPARISON, SUM, PRODUCT, PREFIX };

static const struct infix {
    const char *sign;
    enum node_kind kind;
    enum level level;
} INFIXES[] = {
    {"<->", NODE_IFF, IFF},
    {"->", NODE_IMPLIES, IMPLIES},
    {"or", NODE_OR, OR},
    {"||", NODE_OR, OR},
    {"|", NODE_OR, OR},
    {"and", NODE_AND, AND},
    {"&&", NODE_AND, AND},
    {"&", NODE_AND, AND},
    {"=", NODE_EQUAL, COMPARISON},
    {"==", NODE_EQUAL, COMPARISON},
    {"!=", NODE_UNEQUAL, COMPARISON},
    {"<>", NODE_UNEQUAL, COMPARISON},
    {"<", NODE_LESS, COMPARISON},
    {"<=", NODE_AT_MOST, COMPARISON},
    {">", NODE_GREATER, COMPARISON},
    {">=", NODE_AT_LEAST, COMPARISON},
    {"in", NODE_IN, COMPARISON},
    {"does", NODE_DOES, COMPARISON},
    {"+", NODE_ADD, SUM},
    {"-", NODE_SUBTRACT, SUM},
    {"*", NODE_MULTIPLY, PRODUCT},
    {"/", NODE_DIVIDE, PRODUCT},
    {"%", NODE_MODULO, PRODUCT},
    {"mod", NODE_MODULO, PRODUCT},
};

static struct node *parse_at(struct syntax *self, enum level level);

static const struct infix *infix_at(const struct syntax *self, const struct word *word)
{
    for (int i = 0; i < COUNT_OF(INFIXES); i++)
        if (word_is(word, INFIXES[i].sign))
            return self->at_prompt || !word_is(word, "|") ? &INFIXES[i] : NULL;
    return NULL;
}

int fold_named(const char *name)
{
    static const char *const names[] = {"forall", "exists", "count", "sum", "xor", "min", "max"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}

struct node *parse_list(struct syntax *self, struct node *whole,
                        struct node *(*item)(struct syntax *self))
{
    do
        whole = whole ? node_add(self, whole, item(self)) : NULL;
    while (whole && words_accept(self->words, ","));
    return whole;
}

static struct node *close_with(const struct syntax *self, struct node *node, const char *sign)
{
    if (!node || !words_expect(self->words, sign))
        return NULL;
    node->end = self->words->next;
    return node;
}

/* The longest of another language's names that the next words spell, or NULL. */
static const char *take_spelling(const struct syntax *self)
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

struct node *parse_name(struct syntax *self, const char *what)
{
    const struct word *first = self->words->next;
    const char *spelling = take_spelling(self);
    if (!spelling && (!word_is_name(first) || word_is_reserved(first))) {
        words_expected(self->words, what);
        return NULL;
    }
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

static struct node *parse_fold(struct syntax *self, struct node *node)
{
    node->kind = NODE_FOLD;
    node->value = fold_named(node->name);
    return parse_binders(self, node) ? node_add(self, node, parse_term(self)) : NULL;
}

struct node *parse_call(struct syntax *self, const char *what)
{
    struct node *node = parse_name(self, what);
    if (!node || !words_accept(self->words, "("))
        return node;
    if (fold_named(node->name) >= 0 && has_binders(self->words->next))
        return close_with(self, parse_fold(self, node), ")");
    return close_with(
        self, word_is(self->words->next, ")") ? node : parse_list(self, node, parse_term), ")");
}

static struct node *parse_number(struct syntax *self)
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
static struct node *parse_set(struct syntax *self)
{
    struct words *words = self->words;
    struct node *set = node_new(self, NODE_SET, words->next++);
    while (set && !word_is(words->next, "}") && !word_is(words->next, "..")) {
        set = node_add(self, set, parse_term(self));
        if (set && !words_accept(words, ","))
            return close_with(self, set, "}");
    }
    if (set && words_accept(words, "..")) {
        words_accept(words, ".");
        set->value = true;
    }
    return close_with(self, set, "}");
}

static struct node *parse_parenthesis(struct syntax *self)
{
    struct node *tuple = node_new(self, NODE_TUPLE, self->words->next++);
    if (!close_with(self, parse_list(self, tuple, parse_term), ")"))
        return NULL;
    struct node *whole = tuple->parts.count == 1 ? node_part(tuple, 0) : tuple;
    whole->first = tuple->first;
    whole->end = tuple->end;
    return whole;
}

static struct node *parse_if(struct syntax *self)
{
    struct node *node = node_new(self, NODE_IF, self->words->next++);
    const bool valid = node_add(self, node, parse_term(self)) &&
                       words_expect(self->words, "then") &&
                       node_add(self, node, parse_term(self)) && words_expect(self->words, "else");
    return valid ? node_add(self, node, parse_term(self)) : NULL;
}

static struct node *parse_operand(struct syntax *self)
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
    if (words_accept(words, "not") || words_accept(words, "!"))
        return node_add(self, node_new(self, NODE_NOT, word), parse_at(self, COMPARISON));
    if (words_accept(words, "-"))
        return node_add(self, node_new(self, NODE_NEGATE, word), parse_at(self, PREFIX));
    if (words_accept(words, "self") || words_accept(words, "_"))
        return node_new(self, word_is(word, "_") ? NODE_ANY : NODE_SELF, word);
    if (!words_accept(words, "true") && !words_accept(words, "false"))
        return parse_call(self, "a formula or a value");
    struct node *truth = node_new(self, NODE_TRUTH, word);
    truth->value = word_is(word, "true");
    return truth;
}

static struct node *parse_right(struct syntax *self, const struct infix *infix)
{
    if (infix->kind == NODE_IN)
        return parse_sort(self);
    return parse_at(self, infix->level + (infix->kind != NODE_IMPLIES));
}

static struct node *parse_at(struct syntax *self, enum level level)
{
    const struct word *first = self->words->next;
    struct node *left = words_descend(self->words) ? parse_operand(self) : NULL;
    const struct infix *infix = NULL;
    struct node *chain = NULL;
    while (left && (infix = infix_at(self, self->words->next)) && infix->level >= level) {
        if (chain && infix->level == COMPARISON && chain->kind >= NODE_EQUAL &&
            chain->kind <= NODE_DOES) {
            error_set(self->words->error, "comparisons do not chain; join them with `and`");
            words_blame(self->words, self->words->next);
            return NULL;
        }
        self->words->next++;
        if (!chain || chain->kind != infix->kind || (infix->level != AND && infix->level != OR))
            chain = node_add(self, node_new(self, infix->kind, first), left);
        left = chain ? node_add(self, chain, parse_right(self, infix)) : NULL;
    }
    self->words->depth--;
    return left;
}

struct node *parse_term(struct syntax *self)
{
    return parse_at(self, IFF);
}

struct node *parse_comparison(struct syntax *self)
{
    return parse_at(self, COMPARISON);
}

struct node *parse_sort(struct syntax *self)
{
    const struct word *first = self->words->next;
    struct node *least = parse_at(self, SUM);
    if (!least || !words_accept(self->words, ".."))
        return least;
    struct node *range = node_add(self, node_new(self, NODE_RANGE, first), least);
    return range ? node_add(self, range, parse_at(self, SUM)) : NULL;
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

struct node *parse_binder(struct syntax *self)
{
    struct words *words = self->words;
    const struct word *name = words->next;
    struct node *binder = parse_name(self, "a name for a variable");
    const struct infix *infix = infix_at(self, words->next);
    if (!binder)
        return NULL;
    binder->kind = NODE_BINDER;
    if (word_is(words->next, "in") || (word_is(words->next, ":") && begins_sort(words->next + 1))) {
        words->next++;
        return (binder->sort = parse_sort(self)) ? binder : NULL;
    }
    if (!infix || infix->level != COMPARISON)
        return binder;
    words->next = name;
    return (binder->filter = parse_comparison(self)) ? binder : NULL;
}

void share_sorts(const struct node *whole)
{
    for (int i = whole->parts.count - 2; i >= 0; i--)
        if (!node_part(whole, i)->sort && !node_part(whole, i)->filter)
            node_part(whole, i)->sort = node_part(whole, i + 1)->sort;
}

struct node *parse_binders(struct syntax *self, struct node *whole)
{
    if (!parse_list(self, whole, parse_binder))
        return NULL;
    share_sorts(whole);
    return words_accept(self->words, ":") || words_accept(self->words, ".") ||
                   words_expected(self->words, "':' or '.' after the variables")
               ? whole
               : NULL;
}
