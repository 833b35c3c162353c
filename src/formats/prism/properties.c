/* PRISM's properties as questions of chance. One operator P or R over one temporal operator is
 * read, and an operand of that may be a bound on another probability. Any other property is refused
 * by name, and a mistake in one that is read is an error. */
#include <math.h>

#include "program.h"

struct reader {
    struct prism_game *game;
    struct parser *parser;
    struct words *words;
    struct scope scope;
    struct names named; /* the properties that have names */
    struct chance_query *query;
    int nesting;
};

enum { MOST_NESTING = 16 };

enum direction { UNSTATED, LEAST, GREATEST };

/* Whatever returns false here has either refused the query or set an error. */
static bool refuse(const struct reader *self, const char *what)
{
    self->query->refusal = text_format("%s is not supported", what);
    return false;
}

static bool refuse_for(const struct reader *self, const char *reason)
{
    self->query->refusal = text_copy(reason);
    return false;
}

/* What an operator is called, unless it is a P, an R or a coalition. */
static const char *operator_name(const struct word *word)
{
    static const struct {
        const char *text, *name;
    } names[] = {
        {.text = "S", .name = "the steady-state operator S"},
        {.text = "E", .name = "the path quantifier E"},
        {.text = "A", .name = "the path quantifier A"},
        {.text = "filter", .name = "a filter"},
        {.text = "multi", .name = "a multi-objective query"},
        {.text = "[", .name = "the dual coalition operator [[ ]]"},
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        if (word_is_exactly(word, names[i].text))
            return names[i].name;
    return NULL;
}

static bool read_constant(struct reader *self, enum value_type type, double *value)
{
    /* In `F<=k (p)`, k is no function. */
    const struct word *word = self->words->next;
    const bool is_alone = word->kind == WORD_NAME && word_is(word + 1, "(") &&
                          names_find(&self->game->symbols.names, word->text) >= 0;
    const struct node *node = is_alone ? node_new(self->parser, NODE_NAME, self->words->next++)
                                       : parse_at(self->parser, PRECEDENCE_SUM);
    return node && prism_evaluate(&self->scope, node, type, value);
}

/* A name, or a number from 1. */
static int read_member(struct reader *self, const struct names *names, const char *noun)
{
    struct words *words = self->words;
    const struct word *word = words->next;
    if (word_is_name(word) && (word->kind == WORD_QUOTED || names == &self->game->players)) {
        const int found = names_require(names, words->next++->text, noun, words->error);
        if (found < 0)
            words_blame(words, word);
        return found;
    }
    double number = 0;
    if (!read_constant(self, VALUE_INT, &number))
        return -1;
    if (number >= 1 && number <= names_count(names))
        return (int)number - 1;
    words_fail(words, word, "there is no %s %.0f; the model has %d", noun, number,
               names_count(names));
    return -1;
}

static void add_everyone(struct set *coalition)
{
    for (int i = 0; i < coalition->size; i++)
        set_add(coalition, i);
}

static bool read_coalition(struct reader *self)
{
    struct words *words = self->words;
    for (const struct word *word = words->next; word->kind != WORD_END && !word_is(word, ">>");
         word++)
        if (word_is(word, ":"))
            return refuse(self, "an equilibrium of several coalitions");
    if (take(words, "*")) {
        add_everyone(self->query->coalition);
    } else if (!word_is(words->next, ">>")) {
        do {
            const int player = read_member(self, &self->game->players, "player");
            if (player < 0)
                return false;
            set_add(self->query->coalition, player);
        } while (take(words, ","));
    }
    return words_expect(words, ">>");
}

static bool read_structure(struct reader *self)
{
    struct words *words = self->words;
    if (word_is(words->next, "("))
        return refuse(self, "a reward operator with a modifier in parentheses");
    self->query->reward = 0;
    if (!take(words, "{"))
        return self->game->rewards.count > 0 ||
               words_fail(words, words->next - 1, "the model has no rewards");
    self->query->reward = read_member(self, &self->game->structures, "reward structure");
    if (self->query->reward < 0)
        return false;
    if (word_is(words->next, "/") || word_is(words->next + 1, "/"))
        return refuse(self, "a ratio of rewards");
    if (word_is(words->next, ",") || word_is(words->next + 1, "{"))
        return refuse(self, "a discounted reward");
    return words_expect(words, "}");
}

static bool read_threshold(struct reader *self)
{
    static const char *const signs[] = {
        [SIGN_AT_LEAST] = ">=", [SIGN_ABOVE] = ">", [SIGN_AT_MOST] = "<=", [SIGN_BELOW] = "<"};
    struct words *words = self->words;
    struct chance_query *query = self->query;
    if (take(words, "="))
        return words_expect(words, "?");
    for (enum comparison_sign sign = SIGN_AT_LEAST; sign <= SIGN_BELOW; sign++) {
        if (!take(words, signs[sign]))
            continue;
        const struct word *word = words->next;
        query->sign = sign;
        if (!read_constant(self, VALUE_DOUBLE, &query->threshold))
            return false;
        if (query->reward != NO_REWARD)
            return isfinite(query->threshold) ||
                   words_fail(words, word, "this is not a finite number");
        return (query->threshold >= 0 && query->threshold <= 1) ||
               words_fail(words, word, "a probability lies from 0 to 1, and this is %g",
                          query->threshold);
    }
    return words_expected(words, "'=?' or a bound such as '>=0.9'");
}

/* All that comes before the path. */
static bool read_operator(struct reader *self)
{
    struct words *words = self->words;
    struct chance_query *query = self->query;
    const bool has_coalition = take(words, "<<");
    if (has_coalition && !read_coalition(self))
        return false;
    if (operator_name(words->next))
        return refuse(self, operator_name(words->next));
    if (words->next->kind != WORD_NAME || !prism_is_operator(words->next))
        return refuse(self, "a multi-objective query");
    const char *name = words->next++->text;
    if (*name == 'R' && !read_structure(self))
        return false;
    if (*name == 'P' && word_is(words->next, "("))
        return refuse(self, "a probability operator with a modifier in parentheses");
    const char *suffix = name[1] || words->next->kind != WORD_NAME ? name + 1 : words->next++->text;
    const enum direction direction = text_equal(suffix, "min")   ? LEAST
                                     : text_equal(suffix, "max") ? GREATEST
                                                                 : UNSTATED;
    if (*suffix && direction == UNSTATED)
        return refuse(self, "a pair of directions, as in Pmaxmin,");
    if (!read_threshold(self))
        return false;
    if (query->sign == SIGN_NONE && direction == UNSTATED && self->game->type != PRISM_DTMC)
        return refuse_for(
            self, "`=?` has no meaning where there are choices; ask for `min=?` or `max=?`");
    if (query->sign != SIGN_NONE && direction != UNSTATED)
        return refuse(self, "a bound after `min` or `max`");
    query->minimizes =
        direction == LEAST || query->sign == SIGN_AT_MOST || query->sign == SIGN_BELOW;

    /* Without a coalition, a bound must hold under all strategies, so everyone opposes it. In an
     * MDP, `max` and `min` are always the scheduler's. */
    if (query->sign == SIGN_NONE && (!has_coalition || self->game->type == PRISM_MDP))
        add_everyone(query->coalition);
    return true;
}

static bool is_temporal(const struct word *word)
{
    static const char *const operators[] = {"X", "F", "G", "U", "W", "R"};
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (word_is_exactly(word, operators[i]))
            return true;
    return false;
}

/* Why the reward operator that begins a path is refused, or NULL. */
static const char *reward_refusal(const struct word *word)
{
    if (word_is_exactly(word, "C"))
        return "the cumulative reward C";
    if (word_is_exactly(word, "I"))
        return "the instantaneous reward I";
    if (word_is_exactly(word, "S"))
        return "the long-run reward S";
    if (word_is_exactly(word, "Fc"))
        return "the reward operator Fc";
    return word_is_exactly(word, "F0") ? "the reward operator F0" : NULL;
}

/* If an operand that is just a probability begins at a word, the word after it; or else NULL. */
static const struct word *nested_end(const struct word *first, const struct word *end)
{
    const struct word *word = first;
    while (word_is(word, "("))
        word++;
    const long parentheses = word - first;
    if (!word_is(word, "<<") && !word_is_exactly(word, "P"))
        return NULL;
    while (word < end && !word_is(word, "["))
        word++;
    if (word >= end)
        return NULL;
    word = prism_closing(word);
    for (long i = 0; i < parentheses; i++)
        if (word >= end || !word_is(++word, ")"))
            return NULL;
    return word < end && (word + 1 == end || word_is_exactly(word + 1, "U")) ? word + 1 : NULL;
}

/* Why the words of a path are refused, or NULL. */
static const char *path_refusal(const struct reader *self, const struct word *first,
                                const struct word *end)
{
    const struct word *temporal = NULL;
    bool is_ltl = false;
    int open = 0;
    for (const struct word *word = first; word < end; word++) {
        const bool begins_operand =
            word == first || word[-1].kind != WORD_SIGN || word_is(word - 1, ")");
        const struct word *after = begins_operand ? nested_end(word, end) : NULL;
        if (after) {
            word = after - 1;
            continue;
        }
        const bool is_release = word_is_exactly(word, "R") && word > first &&
                                (word[-1].kind != WORD_SIGN || word_is(word - 1, ")")) &&
                                !is_temporal(word - 1);
        if (prism_is_operator(word) && !is_release)
            return "a nested operator that is not a whole operand, or is no probability,";
        if (word_is(word, "{"))
            return "a filter";
        if (word->kind == WORD_QUOTED && names_find(&self->named, word->text) >= 0 &&
            names_find(&self->game->labels.names, word->text) < 0)
            return "a reference to another property";
        open += word_is(word, "(") - word_is(word, ")");
        if (!is_temporal(word))
            continue;
        if (word_is(word + 1, "^"))
            return "a bound on the reward along a path";
        const bool is_prefix = word_is(word, "X") || word_is(word, "F") || word_is(word, "G");
        is_ltl |= temporal || open > 0 || (is_prefix && word > first);
        temporal = word;
    }
    if (is_ltl || !temporal)
        return is_ltl ? "a path formula of LTL" : "a path without a temporal operator";
    if (word_is(temporal, "W") || word_is(temporal, "R"))
        return word_is(temporal, "W") ? "the weak until W" : "the release operator R";
    const bool is_bounded = word_is(temporal + 1, "<=") || word_is(temporal + 1, "<");
    if (self->query->reward != NO_REWARD && (!word_is(temporal, "F") || is_bounded))
        return "a reward along any path but `F p`";

    if (word_is(temporal + 1, ">=") || word_is(temporal + 1, ">") || word_is(temporal + 1, "=") ||
        word_is(temporal + 1, "["))
        return "a lower bound on the steps";
    return NULL;
}

static bool read_steps(struct reader *self)
{
    struct words *words = self->words;
    const bool is_strict = take(words, "<");
    if (!is_strict && !take(words, "<="))
        return true;
    double steps = 0;
    if (!read_constant(self, VALUE_INT, &steps))
        return false;
    self->query->steps = (long)steps - is_strict;
    return self->query->steps >= 0 || refuse_for(self, "no number of steps is within its bound");
}

static struct chance_query blank_query(const struct reader *self)
{
    return (struct chance_query){.coalition = set_new(names_count(&self->game->players)),
                                 .safe = CONDITION_TRUE,
                                 .target = CONDITION_TRUE,
                                 .steps = NO_STEP_BOUND,
                                 .reward = NO_REWARD};
}

static bool read_path(struct reader *self);

static bool read_nested(const struct reader *self, const struct word *after,
                        struct chance_query **inner)
{
    if (self->nesting == MOST_NESTING)
        return refuse(self, "nesting deeper than 16");
    const struct chance_query blank = blank_query(self);
    struct reader reader = *self;
    reader.query = *inner = memory_copy(&blank, 1, sizeof(blank));
    reader.nesting++;
    while (word_is(self->words->next, "("))
        self->words->next++;
    if (!read_operator(&reader) || !read_path(&reader))
        return reader.query->refusal && refuse_for(self, reader.query->refusal);
    if (reader.query->sign == SIGN_NONE || reader.query->reward != NO_REWARD)
        return refuse(self, "a nested operator that is no bound on a probability");
    self->words->next = after;
    return true;
}

static bool read_operand(struct reader *self, const struct word *end, bool is_target)
{
    struct chance_query *query = self->query;
    const struct word *after = nested_end(self->words->next, end);
    if (after)
        return read_nested(self, after, is_target ? &query->inner_target : &query->inner_safe);
    int *condition = is_target ? &query->target : &query->safe;
    const struct node *node = parse_term(self->parser);
    *condition = node ? prism_compile(&self->scope, node, VALUE_BOOL) : NO_CODE;
    return *condition != NO_CODE;
}

static bool read_path(struct reader *self)
{
    struct words *words = self->words;
    struct chance_query *query = self->query;
    const struct word *end = prism_closing(words->next);
    if (!words_expect(words, "["))
        return false;
    while (word_is(words->next, "(") && prism_closing(words->next) == end - 1) {
        if (!words_descend(words))
            return false;
        words->next++;
        end--;
    }
    words->depth = 0;
    const char *refusal = query->reward != NO_REWARD ? reward_refusal(words->next) : NULL;
    refusal = refusal ? refusal : path_refusal(self, words->next, end);
    if (refusal)
        return refuse(self, refusal);
    query->is_safety = take(words, "G");
    query->is_next = !query->is_safety && take(words, "X");
    if (query->is_next) {
        query->steps = 1;
    } else if (!query->is_safety && !take(words, "F")) {
        if (!read_operand(self, end, false))
            return false;
        if (!take(words, "U"))
            return words_expected(words, "an operator or 'U'");
    }
    if ((!query->is_next && !read_steps(self)) || !read_operand(self, end, !query->is_safety))
        return false;
    return words->next == end || words_expected(words, "an operator or the end of the path");
}

static bool read_property(struct reader *self, const struct written_property *property)
{
    const struct node *body = property->body;
    struct text_builder builder;
    words_write(text_begin(&builder), self->words, (property->name ? property->name : body)->first,
                body->end);
    *self->query = blank_query(self);
    self->query->text = text_end(&builder);
    while (body->kind == NODE_TUPLE)
        body = node_part(body, 0);
    if (body->kind != NODE_MODAL)
        return refuse(self, "a property that is not a single operator P or R");
    self->words->next = body->first;
    return read_operator(self) && read_path(self);
}

bool prism_read_properties(struct prism_game *self, const struct prism_source *source,
                           struct parser *parser, struct error *error)
{
    struct reader reader = {.game = self,
                            .parser = parser,
                            .words = parser->words,
                            .scope = {.game = self, .error = error, .labels = LABELS_QUOTED}};
    for (int i = 0; i < source->properties.count; i++)
        if (source->properties.items[i].name)
            names_intern(&reader.named, source->properties.items[i].name->name);
    bool is_read = true;
    for (int i = 0; is_read && i < source->properties.count; i++) {
        LIST_PUSH(self->properties, (struct chance_query){0});
        reader.query = &self->properties.items[i];
        is_read = read_property(&reader, &source->properties.items[i]) || reader.query->refusal;
    }
    names_free(&reader.named);
    return is_read;
}
