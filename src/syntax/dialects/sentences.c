/* The dialects of sentences: LTL, CTL*, ATL*, knowledge and Strategy Logic at the prompt, and the
 * four logics of an ISPL file, which differ in what binds tighter.
 *
 * An atom is a fact, or else a comparison in the model's own dialect. Facts may look like operators
 * or hold signs, so these dialects look names up as they go. */
#include <string.h>

#include "entente/syntax/dialects.h"
#include "lookahead.h"
#include "operators.h"

/* A strategy that a quantifier has introduced. Its place in the scope is a local's slot. */
struct variable {
    const struct word *name;
    bool is_played, is_in_a_term;
};

struct context {
    struct sentence_grammar *grammar;
    LIST(struct variable) scope;
};

static struct context *context_of(const struct parser *self)
{
    return self->context;
}

static struct sentence_grammar *grammar_of(const struct parser *self)
{
    return context_of(self)->grammar;
}

static bool is_fact(const struct parser *self, const struct word *word)
{
    return names_find(grammar_of(self)->facts, word->text) >= 0;
}

/* A leaf of the words from `first` up to here. NULL if the value is -1. */
static struct node *leaf(struct parser *self, enum node_kind kind, const struct word *first,
                         int value)
{
    if (value < 0)
        return NULL;
    struct node *node = node_new(self, kind, first);
    node->value = value;
    return node;
}

/* Names that look like operators. */

/* Whether the next words spell a fact that only looks like an operator and its operand, as
 * `A-1` or `X Factor` does: one of its later words could not follow an operator. */
static bool spells_fact(const struct parser *self)
{
    const struct sentence_grammar *grammar = grammar_of(self);
    struct words ahead = *self->words;
    if (grammar->has_terms || grammar->logic != LOGIC_PROMPT ||
        words_take(&ahead, grammar->facts) < 0)
        return false;
    for (const struct word *word = self->words->next + 1; word < ahead.next; word++) {
        const bool may_follow =
            word->kind == WORD_SIGN
                ? strchr("()!<>[],&|", *word->text) || word_is(word, "->")
                : word_is_reserved(word) || ahead_spells_operators(word) || is_fact(self, word);
        if (!may_follow)
            return true;
    }
    return false;
}

/* An ISPL file may have a fact called `not`. */
static bool spells_name(const struct parser *self)
{
    return spells_fact(self) ||
           (grammar_of(self)->logic != LOGIC_PROMPT && is_fact(self, self->words->next));
}

/* Agents. */

/* With terms, an agent may also be a bound name or a member of a family, which only a checker can
 * tell. So a call that reaches as far as the `plain` name, if there is one, is kept beside it. */
static struct node *add_call(struct parser *self, const struct word *first, struct node *plain)
{
    struct words *words = self->words;
    if (!grammar_of(self)->has_terms)
        return plain;
    const struct words before = *words;
    const struct dialect *own = self->dialect;
    struct error ignored = {0};
    words->next = first;
    words->error = &ignored;
    self->dialect = &TERMS_AT_THE_PROMPT;
    struct node *call = parse_call(self, "an agent");
    self->dialect = own;
    *words = before;
    error_clear(&ignored);
    if (!call || call->end < words->next)
        return plain;
    if (call->end > words->next) {
        plain = node_new(self, NODE_AGENT, first);
        plain->value = -1;
    }
    words->next = call->end;
    return node_add(self, plain, call);
}

/* An agent, a group or `all`. In an ISPL file, a group comes before an agent of the same name. */
static struct node *parse_member(struct parser *self, bool prefers_group)
{
    const struct sentence_grammar *grammar = grammar_of(self);
    struct words *words = self->words;
    const struct word *first = words->next;
    struct node *member = NULL;
    if (!prefers_group || grammar->has_terms)
        member = leaf(self, NODE_AGENT, first, words_take(words, grammar->agents));
    if (!member)
        member = leaf(self, NODE_GROUP, first, words_take(words, grammar->groups));
    if (!member && words_accept(words, "all"))
        member = node_new(self, NODE_ANY, first);
    member = add_call(self, first, member);
    if (member)
        return member;
    return leaf(self, NODE_AGENT, first, words_require(words, grammar->agents, "agent or group"));
}

/* Adds members to a node, with or without commas, and moves past a closing sign. */
static bool parse_members(struct parser *self, struct node *whole, const char *closing,
                          bool prefers_group)
{
    struct words *words = self->words;
    if (words_accept(words, closing))
        return true;
    do {
        if (!node_add(self, whole, parse_member(self, prefers_group)))
            return false;
    } while (words_accept(words, ",") || word_is_name(words->next));
    return words_expect(words, closing);
}

/* <<a, b>>, <group>, and their duals in square brackets. The lexer cuts <<>> as <, <> and >. */
static struct node *parse_coalition(struct parser *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_COALITION, words->next++);
    const bool is_dual = word_is(node->first, "[");
    const char *closing = is_dual ? "]" : ">";
    const bool is_double = words_accept(words, is_dual ? "[" : "<");
    const bool is_empty = !is_dual && !is_double && words_accept(words, "<>");
    node->value = is_dual;
    if (!is_empty && !parse_members(self, node, closing, !is_double))
        return NULL;
    if ((is_double || is_empty) && !words_expect(words, closing))
        return NULL;
    return node_add(self, node, parse_at(self, PRECEDENCE_NOT));
}

static struct node *parse_modal(struct parser *self, enum modality modality)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_MODAL, words->next);
    const bool of_group = modality != MODALITY_K && modality != MODALITY_O;
    node->value = modality;
    words->next += 2;
    const bool has_agents = words_accept(words, "{")
                                ? parse_members(self, node, "}", of_group)
                                : node_add(self, node, parse_member(self, of_group)) != NULL;
    if (!has_agents || !words_expect(words, ","))
        return NULL;
    return parse_closing(self, node_add(self, node, parse_term(self)), ")");
}

/* Strategies. */

static int find_strategy(const struct parser *self, const struct word *word)
{
    const struct context *context = context_of(self);
    for (int slot = context->scope.count - 1; word_is_name(word) && slot >= 0; slot--)
        if (text_equal(context->scope.items[slot].name->text, word->text))
            return slot;
    return -1;
}

static struct node *parse_strategy(struct parser *self)
{
    const struct word *word = self->words->next;
    const int slot = find_strategy(self, word);
    if (!word_is_name(word))
        return parser_expected(self, "a strategy");
    if (slot < 0)
        words_fail(self->words, word, "no %s introduces the strategy '%s'",
                   grammar_of(self)->logic == LOGIC_SLK ? "quantifier" : "`exists` or `forall`",
                   word->text);
    self->words->next++;
    return leaf(self, NODE_LOCAL, word, slot);
}

/* From a name on. Each name gets a quantifier of its own. */
static struct node *parse_quantified(struct parser *self, enum fold fold, const struct word *first)
{
    struct context *context = context_of(self);
    struct words *words = self->words;
    const struct word *name = words->next;
    if (!word_is_name(name))
        return parser_expected(self, "a name for the strategy");
    if (!words_descend(words))
        return NULL;
    struct node *node = leaf(self, NODE_STRATEGY, first, (int)fold);
    struct node *body = NULL;
    node->name = words->next++->text;
    LIST_PUSH(context->scope, (struct variable){.name = name});
    if (words_accept(words, ","))
        body = parse_quantified(self, fold, words->next);
    else if (words_expect(words, "."))
        body = parse_term(self);
    const struct variable variable = context->scope.items[--context->scope.count];
    words->depth--;
    if (variable.is_played || !variable.is_in_a_term)
        return node_add(self, node, body);
    words_fail(words, name,
               "this makes '%s' a strategy, which nobody plays; a value needs its sort, as in "
               "`%s: 0..9.`",
               name->text, name->text);
    return NULL;
}

/* MCMAS-SLK's `<<x>>` and `[[x]]` bind as tightly as a negation. */
static struct node *parse_slk_quantified(struct parser *self)
{
    struct context *context = context_of(self);
    const struct word *first = self->words->next;
    const struct word *name = first + 2;
    struct node *node =
        leaf(self, NODE_STRATEGY, first, word_is(first, "<") ? FOLD_EXISTS : FOLD_FORALL);
    node->name = name->text;
    self->words->next = name + 3;
    LIST_PUSH(context->scope, (struct variable){.name = name});
    struct node *body = parse_at(self, PRECEDENCE_NOT);
    context->scope.count--;
    return node_add(self, node, body);
}

/* From after the comma of `(agent, strategy) formula`. */
static struct node *parse_binding(struct parser *self, const struct word *open, struct node *agent)
{
    struct node *node = node_add(self, node_new(self, NODE_BIND, open), agent);
    if (!node_add(self, node, parse_strategy(self)) || !words_expect(self->words, ")"))
        return NULL;
    if (!node_add(self, node, parse_at(self, PRECEDENCE_NOT)))
        return NULL;
    context_of(self)->scope.items[node_part(node, 1)->value].is_played = true;
    return node;
}

/* With terms, `n = 3` with an `n` that nobody plays is more likely about objects. */
static bool compares_strategies(const struct parser *self, const struct word *word)
{
    const int slot = find_strategy(self, word);
    return slot >= 0 && ahead_is_equality(word + 1) &&
           (!grammar_of(self)->has_terms || find_strategy(self, word + 2) >= 0 ||
            context_of(self)->scope.items[slot].is_played);
}

static struct node *parse_sameness(struct parser *self)
{
    struct node *node = node_new(self, NODE_SAME, self->words->next);
    node_add(self, node, parse_strategy(self));
    node->value = *self->words->next++->text != '=';
    return node_add(self, node, parse_strategy(self));
}

/* Atoms. */

/* A formula of one state, in the model's own dialect. */
static struct node *parse_embedded(struct parser *self, enum precedence least)
{
    const bool has_terms = grammar_of(self)->has_terms;
    const struct dialect *own = self->dialect;
    struct node *atom = node_new(self, NODE_ATOM, self->words->next);
    self->dialect = has_terms ? &TERMS_AT_THE_PROMPT : &ISPL_CONDITIONS;
    struct node *inner = parse_at(self, least);
    self->dialect = own;
    for (const struct word *word = atom->first; has_terms && word < self->words->next; word++) {
        const int slot = find_strategy(self, word);
        if (slot >= 0)
            context_of(self)->scope.items[slot].is_in_a_term = true;
    }
    return node_add(self, atom, inner);
}

/* A quantifier over objects whose body speaks of a single state is just a term. */
static struct node *parse_over_objects(struct parser *self)
{
    if (ahead_speaks_of_one_state(self->words->next))
        return parse_embedded(self, PRECEDENCE_LOOSEST);
    const struct dialect *own = self->dialect;
    struct node *node = node_new(self, NODE_FOLD, self->words->next++);
    node->value = fold_named(node->name);
    self->dialect = &TERMS_AT_THE_PROMPT;
    node = parse_binders(self, node);
    self->dialect = own;
    return node ? node_add(self, node, parse_term(self)) : NULL;
}

static struct node *parse_colour(struct parser *self)
{
    struct words *words = self->words;
    const struct word *first = words->next;
    const int agent = words_require(words, grammar_of(self)->agents, "agent");
    if (agent < 0)
        return NULL;
    words->next += 2;
    struct node *green = leaf(self, NODE_GREEN, first, agent);
    if (word_is(first + 2, "GreenStates"))
        return green;
    return node_add(self, node_new(self, NODE_NOT, first), green);
}

static struct node *parse_atom(struct parser *self)
{
    const struct sentence_grammar *grammar = grammar_of(self);
    struct words *words = self->words;
    const struct word *word = words->next;
    const struct word *after = word + 1;
    if (compares_strategies(self, word))
        return parse_sameness(self);

    /* Something else that is called `goal` needs quotes, unless it goes on. */
    const int fact = words_take(words, grammar->facts);
    if (grammar->reserves_goal && word_is_exactly(word, "goal") && words->next <= after &&
        !ahead_continues_comparison(after) && !word_is(after, "(") && !word_is(after, ".")) {
        words->next = after;
        return node_new(self, NODE_GOAL, word);
    }
    if (fact >= 0 && !ahead_continues_comparison(words->next) &&
        (!grammar->has_terms || word->kind == WORD_QUOTED))
        return leaf(self, NODE_FACT, word, fact);

    words->next = word;
    if (grammar->has_terms)
        return parse_embedded(self, PRECEDENCE_COMPARISON);
    if (words_accept(words, "true") || words_accept(words, "false"))
        return leaf(self, NODE_TRUTH, word, word_is(word, "true"));
    if (grammar->has_goal && words_accept(words, "goal"))
        return node_new(self, NODE_GOAL, word);
    if (word_is(after, ".") && (word_is(word + 2, "RedStates") || word_is(word + 2, "GreenStates")))
        return parse_colour(self);
    if (word_is(word, "-") || word_is(after, ".") || ahead_continues_comparison(after))
        return parse_embedded(self, PRECEDENCE_COMPARISON);
    return leaf(self, NODE_FACT, word, words_require(words, grammar->facts, "fact"));
}

/* A parenthesis opens a binding, a comparison or a formula. */
static struct node *parse_parenthesis(struct parser *self)
{
    const struct sentence_grammar *grammar = grammar_of(self);
    struct words *words = self->words;
    const struct word *open = words->next++;
    const struct word *after = ahead_past_closing(open);
    struct node *agent = leaf(self, NODE_AGENT, open + 1, words_take(words, grammar->agents));
    agent = add_call(self, open + 1, agent);

    /* What a binding governs may begin with `<`, `!` or `-`, as the rest of a comparison does. */
    const bool is_tuple = grammar->has_terms && ahead_continues_comparison(after) &&
                          (ahead_is_equality(after) || find_strategy(self, words->next + 1) < 0);
    if (!is_tuple && agent && words_accept(words, ","))
        return parse_binding(self, open, agent);
    words->next = open + 1;
    if (!is_tuple && word_is(open + 2, ",") && !spells_fact(self))
        return words_require(words, grammar->agents, "agent") < 0 ? NULL
                                                                  : parser_expected(self, "','");
    words->next = open;
    return ahead_continues_comparison(after) ? parse_embedded(self, PRECEDENCE_COMPARISON)
                                             : parse_parenthesised(self);
}

/* Time. */

static bool is_path_formula(const struct node *node)
{
    for (; node_is_infix(node); node = node_part(node, 0)) {
        if (node->kind == NODE_UNTIL || node->kind == NODE_RELEASE)
            return true;
        for (int i = 1; i < node->parts.count; i++)
            if (is_path_formula(node_part(node, i)))
                return true;
    }
    if (node->kind == NODE_NOT || node->kind == NODE_TUPLE)
        return is_path_formula(node_part(node, 0));
    return node->kind == NODE_TEMPORAL && !strchr("AE", *node->name);
}

/* The operand of a temporal operator. MCMAS reads `F p and q` as `F (p and q)` in CTL*, and its
 * files must keep their verdicts. */
static struct node *parse_timed(struct parser *self, enum precedence least)
{
    struct sentence_grammar *grammar = grammar_of(self);
    struct node *operand = parse_at(self, least);
    if (!operand || grammar->logic != LOGIC_CTL_STAR || word_is(operand->first, "!"))
        return operand;
    const struct notation *following = parser_infix(self, self->words->next);
    if (!following || following->precedence < PRECEDENCE_IMPLIES ||
        following->precedence > PRECEDENCE_AND || is_path_formula(operand))
        return operand;
    LIST_PUSH(grammar->captured, self->words->next);
    operand = words_descend(self->words) ? parse_infixes(self, operand, PRECEDENCE_IMPLIES) : NULL;
    self->words->depth--;
    return operand;
}

/* The same, after a bound on the steps if there is one. */
static struct node *parse_bounded(struct parser *self, enum precedence least)
{
    struct words *words = self->words;
    if (!word_is(words->next, "<="))
        return parse_timed(self, least);
    struct node *node = node_new(self, NODE_BOUND, words->next++);
    const struct word *steps = words->next;
    if (steps->kind != WORD_NUMBER || word_is(steps + 1, ".")) {
        words_fail(words, steps, "a bound is a whole number of steps, as in `F<=10 p`");
        return NULL;
    }
    node->value = strtoll(steps->text, NULL, 10);
    if (node->value > MOST_BOUNDED_STEPS) {
        error_set(words->error, "a bound may be at most %d steps", MOST_BOUNDED_STEPS);
        words_refuse(words, steps);
        return NULL;
    }
    words->next++;
    return node_add(self, node, parse_timed(self, least));
}

static struct node *parse_temporal(struct parser *self)
{
    struct node *node = node_new(self, NODE_TEMPORAL, self->words->next++);
    const char last = node->name[strlen(node->name) - 1];
    if (strchr("FG", last))
        return node_add(self, node, parse_bounded(self, PRECEDENCE_NOT));
    if (word_is(self->words->next, "<=")) {
        words_fail(self->words, self->words->next, "only F, G, U and R take a bound");
        return NULL;
    }
    return node_add(self, node, (last == 'X' ? parse_timed : parse_at)(self, PRECEDENCE_NOT));
}

static struct node *parse_right_side(struct parser *self, enum node_kind kind,
                                     enum precedence least)
{
    return (kind == NODE_UNTIL || kind == NODE_RELEASE ? parse_bounded : parse_at)(self, least);
}

static struct node *parse_operand(struct parser *self)
{
    const bool has_terms = grammar_of(self)->has_terms;
    const struct word *word = self->words->next;
    const int modality = ahead_modality(word);
    if (spells_fact(self))
        return parse_atom(self);
    if (grammar_of(self)->logic == LOGIC_SLK && ahead_is_slk_quantifier(word))
        return parse_slk_quantified(self);
    if (word_is(word, "<") || word_is(word, "["))
        return parse_coalition(self);
    if (word_is(word, "("))
        return parse_parenthesis(self);
    if (modality >= 0)
        return parse_modal(self, modality);
    if (has_terms && ahead_is_quantifier(word) && !ahead_introduces_strategies(word))
        return parse_over_objects(self);
    if (ahead_is_quantifier(word) && !is_fact(self, word))
        return parse_quantified(self, fold_named(word->text), self->words->next++);

    /* Letters such as AG are a name if the game may have it and no operand follows. */
    const bool may_be_name =
        is_fact(self, word) || (has_terms && ahead_continues_comparison(word + 1));
    if (ahead_is_temporal(word) || (ahead_spells_operators(word) && !may_be_name))
        return parse_temporal(self);
    return parse_atom(self);
}

/* In MCMAS, `U` binds loosest in CTL and ATL, and tighter than `!` in LTL and CTL*. */
static const struct notation BRANCHING_TIME[] = {
    {"U", NODE_UNTIL, PRECEDENCE_LOOSEST, INFIX_LEFT},
    {"R", NODE_RELEASE, PRECEDENCE_LOOSEST, INFIX_LEFT},
    {0},
};

/* In MCMAS-SLK it binds loosest too, but groups to the right. */
static const struct notation STRATEGIC_TIME[] = {
    {"U", NODE_UNTIL, PRECEDENCE_LOOSEST, INFIX_RIGHT},
    {"R", NODE_RELEASE, PRECEDENCE_LOOSEST, INFIX_RIGHT},
    {0},
};

static const struct notation LINEAR_TIME[] = {
    {"U", NODE_UNTIL, PRECEDENCE_UNTIL, INFIX_LEFT},
    {"R", NODE_RELEASE, PRECEDENCE_UNTIL, INFIX_LEFT},
    {"!", NODE_NOT, PRECEDENCE_UNTIL, PREFIX},
    {"not", NODE_NOT, PRECEDENCE_UNTIL, PREFIX},
    {0},
};

#define LOGIC(...)                                                                                 \
    {                                                                                              \
        .tables = {CONNECTIVES, BAR, __VA_ARGS__}, .operand = parse_operand,                       \
        .spells_name = spells_name, .right_side = parse_right_side                                 \
    }

static const struct dialect LOGICS[] = {
    [LOGIC_PROMPT] = LOGIC(NEGATION, UNTIL),
    [LOGIC_CTL] = LOGIC(NEGATION, BRANCHING_TIME),
    [LOGIC_LTL] = LOGIC(LINEAR_TIME),
    [LOGIC_CTL_STAR] = LOGIC(LINEAR_TIME),
    [LOGIC_SLK] = LOGIC(NEGATION, STRATEGIC_TIME),
};

struct node *parse_sentence(struct parser *self, struct sentence_grammar *grammar)
{
    struct context context = {.grammar = grammar};
    self->dialect = &LOGICS[grammar->logic];
    self->context = &context;
    struct node *root = parse_term(self);
    self->context = NULL;
    free(context.scope.items);
    return root;
}
