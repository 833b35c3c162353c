/* Reads `<<a, b>> P>=0.9 safe U<=k target` and its kin. Only the frame is read here: the conditions
 * within it are in the game's own language. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/base/scanner.h"
#include "entente/game/model.h"
#include "entente/solve/chance.h"

enum { MOST_STEPS = 1000000 };

/* What is left to read of a line. */
struct cursor {
    const struct place *place;
    int at, end;
    struct error *error;
};

static const char *rest_of(const struct cursor *self)
{
    return self->place->text + self->at;
}

static void trim(struct cursor *self)
{
    while (self->at < self->end && isblank((unsigned char)*rest_of(self)))
        self->at++;
    while (self->end > self->at && isblank((unsigned char)self->place->text[self->end - 1]))
        self->end--;
}

static bool accept(struct cursor *self, const char *sign)
{
    const int length = (int)strlen(sign);
    if (self->end - self->at < length || strncmp(rest_of(self), sign, length) != 0)
        return false;
    self->at += length;
    trim(self);
    return true;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

static bool is_word_at(const struct cursor *self, int at, const char *word)
{
    const int after = at + (int)strlen(word);
    const char *text = self->place->text;
    return after <= self->end && strncmp(text + at, word, after - at) == 0 &&
           (at == self->at || !is_in_name(text[at - 1])) &&
           (after == self->end || !is_in_name(text[after]));
}

/* The byte after the quotation or the brackets that begin at a byte; or else just the next. */
static int skip(const struct cursor *self, int at)
{
    const char *text = self->place->text;
    bool is_quoted = false;
    int depth = 0;
    do {
        at += is_quoted && text[at] == '\\';
        is_quoted ^= text[at] == '"' && (at == self->at || text[at - 1] != '\\');
        depth += !is_quoted && (text[at] == '(' || text[at] == '[');
        depth -= !is_quoted && (text[at] == ')' || text[at] == ']');
    } while (++at < self->end && (is_quoted || depth > 0));
    return at;
}

/* The byte at which `>>` closes the coalition that the cursor is within, or -1. */
static int end_of_coalition(const struct cursor *self)
{
    for (int at = self->at; at + 1 < self->end; at = skip(self, at))
        if (text_starts_with(self->place->text + at, ">>"))
            return at;
    return -1;
}

static enum comparison_sign accept_sign(struct cursor *self)
{
    static const char *const signs[] = {
        [SIGN_AT_LEAST] = ">=", [SIGN_ABOVE] = ">", [SIGN_AT_MOST] = "<=", [SIGN_BELOW] = "<"};
    struct cursor ahead = *self;
    if (!is_word_at(self, self->at, "P") || !accept(&ahead, "P"))
        return SIGN_NONE;
    for (int sign = SIGN_AT_LEAST; sign < COUNT_OF(signs); sign++) {
        if (accept(&ahead, signs[sign])) {
            *self = ahead;
            return sign;
        }
    }
    return SIGN_NONE;
}

/* A new text of the number that comes next, which may be empty. */
static char *take_numeral(struct cursor *self)
{
    const char *text = rest_of(self);
    int length = (int)strspn(text, "0123456789./%");
    if (length > 0 && tolower((unsigned char)text[length]) == 'e' && text[length + 1] == '-')
        length += 2 + (int)strspn(text + length + 2, "0123456789");
    length = length < self->end - self->at ? length : self->end - self->at;
    self->at += length;
    trim(self);
    return text_slice(text, length);
}

/* A game may have a variable P, but a comparison of that is not followed by another operand. */
bool formula_is_of_chance(struct goal_source source)
{
    static const char *const infixes[] = {"and", "or", "U", "R", "mod", "in", "AND", "OR"};
    if (!source.place.text)
        return false;
    struct cursor self = {.place = &source.place, .at = source.offset, .end = source.end};
    trim(&self);
    if (accept(&self, "<<") && end_of_coalition(&self) >= 0) {
        self.at = end_of_coalition(&self);
        accept(&self, ">>");
    }
    if (accept_sign(&self) == SIGN_NONE)
        return false;
    char *numeral = take_numeral(&self);
    bool is_followed = *numeral && self.at < self.end && !strchr("&|+-*/<>=)", *rest_of(&self));
    free(numeral);
    for (int i = 0; i < COUNT_OF(infixes); i++)
        is_followed &= !is_word_at(&self, self.at, infixes[i]);
    return is_followed;
}

static bool add_members(const struct game *game, const struct token *token, struct set *coalition,
                        struct error *error)
{
    const int group = game->model ? names_find(&game->model->group_names, token->text) : -1;
    const bool is_agent = names_find(game->agents, token->text) >= 0;
    if (!is_agent && group >= 0) {
        set_unite(coalition, game->model->groups.items[group]);
    } else if (!is_agent && (token_is(token, "*") || token_is(token, "all"))) {
        for (int agent = 0; agent < coalition->size; agent++)
            set_add(coalition, agent);
    } else {
        const int agent = names_require(game->agents, token->text, "agent", error);
        if (agent < 0)
            return false;
        set_add(coalition, agent);
    }
    return true;
}

static bool read_coalition(struct cursor *self, const struct game *game, struct set *coalition)
{
    static const struct token_syntax syntax = {.separators = ",{}", .symbols = ""};
    const int end = end_of_coalition(self);
    if (end < 0)
        return error_at(self->error, self->place, self->end, "expected '>>'");
    char *line = text_slice(self->place->text, end);
    token_list tokens = {0};
    bool is_valid =
        tokens_scan(&tokens, &(struct place){.text = line}, self->at, &syntax, self->error);
    for (int i = 0; is_valid && i < tokens.count; i++)
        is_valid = add_members(game, &tokens.items[i], coalition, self->error) ||
                   error_locate(self->error, self->place, tokens.items[i].offset);
    tokens_free(&tokens);
    free(line);
    self->at = end;
    return is_valid && accept(self, ">>");
}

static bool read_threshold(struct cursor *self, struct chance_query *query, enum query_use use)
{
    const int first = self->at;
    query->sign = accept_sign(self);
    if (query->sign != SIGN_NONE && use == QUERY_VALUE)
        return error_at(self->error, self->place, first,
                        "`value` takes just the path; `holds` compares its probability");
    if (query->sign == SIGN_NONE && (use == QUERY_GOAL || use == QUERY_VERDICT))
        return error_at(self->error, self->place, first,
                        "in a game of chance, say how likely it must be, as in P>=0.9 F p");
    if (query->sign == SIGN_NONE)
        return true;
    const int at = self->at;
    char *numeral = take_numeral(self);
    const bool is_valid = text_to_probability(numeral, &query->threshold);
    free(numeral);
    query->minimizes = query->sign == SIGN_AT_MOST || query->sign == SIGN_BELOW;
    return is_valid || error_at(self->error, self->place, at,
                                "expected a probability from 0 to 1, such as 0.99, 99%% or 2/3");
}

static bool read_steps(struct cursor *self, struct chance_query *query)
{
    if (!accept(self, "<="))
        return true;
    const int at = self->at;
    char *numeral = take_numeral(self);
    double steps = -1;
    const bool is_valid =
        text_to_number(numeral, &steps) && steps <= MOST_STEPS && steps == (int)steps;
    free(numeral);
    query->steps = is_valid ? (long)steps : NO_STEP_BOUND;
    return is_valid ||
           error_at(self->error, self->place, at, "expected a number of steps, at most 1,000,000");
}

static bool read_condition(struct cursor part, struct game *game, int *condition)
{
    trim(&part);
    if (part.at == part.end)
        return error_at(part.error, part.place, part.at, "expected a condition");
    *condition = game->ops->read_condition(game, part.place, part.at, part.end, part.error);
    return *condition >= 0;
}

static bool read_path(struct cursor *self, struct game *game, struct chance_query *query)
{
    while (self->at < self->end && strchr("([", *rest_of(self)) &&
           skip(self, self->at) == self->end && strchr(")]", self->place->text[self->end - 1])) {
        self->at++;
        self->end--;
        trim(self);
    }
    int until = self->at;
    while (until < self->end && !is_word_at(self, until, "U"))
        until = skip(self, until);
    query->is_safety = until >= self->end && is_word_at(self, self->at, "G");
    query->is_next = until >= self->end && is_word_at(self, self->at, "X");
    if (until < self->end) {
        struct cursor left = *self;
        left.end = self->at = until;
        if (!read_condition(left, game, &query->safe))
            return false;
    } else if (!query->is_safety && !query->is_next && !is_word_at(self, self->at, "F")) {
        return error_at(
            self->error, self->place, self->at,
            "expected X p, F p, G p or p U q, the last three perhaps with a bound as in F<=10 p");
    }
    self->at++;
    trim(self);
    if (query->is_next)
        query->steps = 1;
    return (query->is_next || read_steps(self, query)) &&
           read_condition(*self, game, query->is_safety ? &query->safe : &query->target);
}

struct chance_query chance_query_of_no_goal(const struct game *game)
{
    return (struct chance_query){.coalition = set_new(game_agent_count(game)),
                                 .safe = CONDITION_TRUE,
                                 .target = CONDITION_TRUE,
                                 .is_safety = true,
                                 .steps = NO_STEP_BOUND,
                                 .reward = NO_REWARD};
}

bool chance_query_read(struct chance_query *query, struct game *game, struct goal_source source,
                       enum query_use use, struct error *error)
{
    struct cursor self = {
        .place = &source.place, .at = source.offset, .end = source.end, .error = error};
    trim(&self);
    *query = chance_query_of_no_goal(game);
    query->text = text_slice(rest_of(&self), self.end - self.at);
    const int first = self.at;
    if (!game->ops->read_condition)
        return error_set(error, "this game has no questions of chance");
    if (accept(&self, "<<")) {
        if (use == QUERY_GOAL || use == QUERY_PATH)
            return error_at(error, self.place, first,
                            "this is for every coalition, so it names none");
        if (!read_coalition(&self, game, query->coalition))
            return false;
    }
    return read_threshold(&self, query, use) && read_path(&self, game, query);
}

static struct chance_query *copy_inner(const struct chance_query *inner)
{
    if (!inner)
        return NULL;
    const struct chance_query copy = chance_query_copy(inner);
    return memory_copy(&copy, 1, sizeof(copy));
}

struct chance_query chance_query_copy(const struct chance_query *query)
{
    struct chance_query copy = *query;
    copy.text = query->text ? text_copy(query->text) : NULL;
    copy.refusal = query->refusal ? text_copy(query->refusal) : NULL;
    copy.coalition = query->coalition ? set_copy(query->coalition) : NULL;
    copy.inner_safe = copy_inner(query->inner_safe);
    copy.inner_target = copy_inner(query->inner_target);
    return copy;
}
