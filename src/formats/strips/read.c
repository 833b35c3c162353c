/* Reads the .strips format: a turn-based game whose moves are STRIPS rules, with precondition, add
 * and delete lists. A first pass collects the names, so lines may come in any order. */
#include "entente/game/strips.h"

#include "entente/base/scanner.h"

static const struct token_syntax syntax = {.separators = ",;", .symbols = ""};

struct reader {
    struct strips *strips;
    struct line_reader lines;
    token_list tokens;
    int at; /* the next token */
    struct error *error;
    int start_line, goal_line;
    struct set *listed; /* the propositions of the list being read */
};

static const struct token *peek(const struct reader *reader)
{
    return reader->at < reader->tokens.count ? &reader->tokens.items[reader->at] : NULL;
}

static bool blame_next(const struct reader *reader)
{
    return tokens_blame(&reader->tokens, reader->at, &reader->lines.place, reader->error);
}

PRINTF_LIKE(2) static bool fail(const struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(reader->error, format, arguments);
    va_end(arguments);
    return blame_next(reader);
}

static bool expected(const struct reader *reader, const char *what)
{
    if (!peek(reader))
        return fail(reader, "expected %s before the end of the line", what);
    return fail(reader, "expected %s, not '%s'", what, peek(reader)->text);
}

static bool declare(struct reader *reader, struct names *names, const char *noun, int limit)
{
    const char *name = peek(reader)->text;
    const int count = names_count(names);
    if (!*name || !text_is_utf8(name))
        return fail(reader, *name ? "this name is not UTF-8; save the file as UTF-8"
                                  : "a name cannot be empty");
    if (count == limit)
        return fail(reader, "a game may have at most %d %ss", limit, noun);
    if (names_intern(names, name) < count)
        return fail(reader, "the %s '%s' is declared twice", noun, name);
    reader->at++;
    return true;
}

static bool declare_all(struct reader *reader, struct names *names, const char *noun, int limit)
{
    while (peek(reader))
        if (!declare(reader, names, noun, limit))
            return false;
    return true;
}

static bool read_agents(struct reader *reader)
{
    return declare_all(reader, &reader->strips->agents, "agent", GAME_MAX_AGENTS);
}

static bool read_propositions(struct reader *reader)
{
    return declare_all(reader, &reader->strips->propositions, "proposition",
                       STRIPS_MAX_PROPOSITIONS);
}

static bool read_agent(struct reader *reader, int *agent)
{
    if (!peek(reader))
        return expected(reader, "an agent");
    *agent = names_require(&reader->strips->agents, peek(reader)->text, "agent", reader->error);
    if (*agent < 0)
        return blame_next(reader);
    reader->at++;
    return true;
}

/* Adds the next token to a list whose members are marked in `listed`. */
static bool read_proposition(struct reader *reader, int_list *list)
{
    const char *name = peek(reader)->text;
    const int proposition =
        names_require(&reader->strips->propositions, name, "proposition", reader->error);
    if (proposition < 0)
        return blame_next(reader);
    if (set_has(reader->listed, proposition))
        return fail(reader, "'%s' is in this list twice", name);
    set_add(reader->listed, proposition);
    LIST_PUSH(*list, proposition);
    reader->at++;
    return true;
}

static void begin_list(struct reader *reader, const int_list *list)
{
    set_clear(reader->listed);
    for (int i = 0; i < list->count; i++)
        set_add(reader->listed, list->items[i]);
}

static bool read_rest(struct reader *reader, int_list *list)
{
    begin_list(reader, list);
    while (peek(reader))
        if (!read_proposition(reader, list))
            return false;
    return true;
}

static bool only_once(struct reader *reader, int *line)
{
    const struct token *keyword = &reader->tokens.items[0];
    if (*line)
        return error_at(reader->error, &reader->lines.place, keyword->offset,
                        "there is already a '%s' line, line %d", keyword->text, *line);
    *line = reader->lines.place.line;
    return true;
}

static bool read_start(struct reader *reader)
{
    if (!only_once(reader, &reader->start_line) ||
        !read_agent(reader, &reader->strips->first_mover))
        return false;
    return read_rest(reader, &reader->strips->start);
}

static bool read_goal(struct reader *reader)
{
    return only_once(reader, &reader->goal_line) && read_rest(reader, &reader->strips->goal);
}

/* Consumes a keyword of a rule. In another letter case, a proposition of that name comes first. */
static bool accept(struct reader *reader, const char *keyword, bool in_list)
{
    const struct token *token = peek(reader);
    if (!token_is(token, keyword))
        return false;
    const bool reserved = text_equal(token->text, keyword) && !text_equal(keyword, "owner") &&
                          !text_equal(keyword, "next");
    if (in_list && !reserved && names_find(&reader->strips->propositions, token->text) >= 0)
        return false;
    reader->at++;
    return true;
}

/* Reads one keyword or one proposition. `list` is the list that is open, if any. */
static bool read_rule_item(struct reader *reader, struct strips_rule *rule, int_list **list)
{
    const char *const keywords[] = {"pre", "add", "del"};
    int_list *const lists[] = {&rule->pre, &rule->add, &rule->del};
    for (int i = 0; i < COUNT_OF(keywords); i++) {
        if (accept(reader, keywords[i], *list)) {
            *list = lists[i];
            begin_list(reader, *list);
            return true;
        }
    }
    int *agent = NULL;
    if (rule->owner < 0 && accept(reader, "owner", *list))
        agent = &rule->owner;
    else if (rule->next < 0 && accept(reader, "next", *list))
        agent = &rule->next;
    if (agent) {
        *list = NULL;
        return read_agent(reader, agent);
    }
    if (*list)
        return read_proposition(reader, *list);
    return expected(reader, rule->owner < 0  ? "'owner'"
                            : rule->next < 0 ? "'next'"
                                             : "'pre', 'add' or 'del'");
}

static bool read_rule(struct reader *reader)
{
    struct strips *strips = reader->strips;
    if (!peek(reader))
        return expected(reader, "the name of the rule");
    if (!declare(reader, &strips->rule_names, "rule", STRIPS_MAX_RULES))
        return false;
    LIST_PUSH(strips->rules, (struct strips_rule){.owner = -1, .next = -1});
    struct strips_rule *rule = &strips->rules.items[strips->rules.count - 1];
    int_list *list = NULL;
    while (peek(reader))
        if (!read_rule_item(reader, rule, &list))
            return false;
    if (rule->owner < 0 || rule->next < 0)
        return expected(reader, rule->owner < 0 ? "'owner'" : "'next'");
    return true;
}

static const struct {
    const char *keyword;
    bool declares;
    bool (*read)(struct reader *reader);
} statements[] = {
    {.keyword = "rule", .read = read_rule},
    {.keyword = "agents", .declares = true, .read = read_agents},
    {.keyword = "props", .declares = true, .read = read_propositions},
    {.keyword = "start", .read = read_start},
    {.keyword = "goal", .read = read_goal},
};

static bool read_statement(struct reader *reader, bool declaring)
{
    const struct token *keyword = &reader->tokens.items[0];
    reader->at = 1;
    for (int i = 0; i < COUNT_OF(statements); i++)
        if (token_is(keyword, statements[i].keyword))
            return statements[i].declares == declaring ? statements[i].read(reader) : true;
    struct near_miss miss = {.word = keyword->text};
    for (int i = 0; i < COUNT_OF(statements); i++)
        near_miss_consider(&miss, statements[i].keyword);
    error_at(reader->error, &reader->lines.place, keyword->offset,
             "a line begins with agents, props, start, goal, rule or # for a comment, not '%s'",
             keyword->text);
    return error_suggest(reader->error, &miss);
}

static bool read_pass(struct reader *reader, const char *text, bool declaring)
{
    reader->lines.rest = text;
    reader->lines.place.line = 0;
    while (line_reader_next(&reader->lines)) {
        if (!tokens_scan(&reader->tokens, &reader->lines.place, 0, &syntax, reader->error))
            return false;
        if (reader->tokens.count > 0 && !read_statement(reader, declaring))
            return false;
    }
    return true;
}

static bool missing_line(const struct reader *reader, const char *example)
{
    const struct place *last = &reader->lines.place;
    const struct place end = {.file = last->file, .line = last->line ? last->line : 1};
    return error_at(reader->error, &end, -1, "the game needs a line such as '%s'", example);
}

static bool read_model(struct reader *reader, const char *text)
{
    if (!read_pass(reader, text, true))
        return false;
    if (names_count(&reader->strips->agents) == 0)
        return missing_line(reader, "agents alice bob");
    reader->listed = set_new(names_count(&reader->strips->propositions));
    if (!read_pass(reader, text, false))
        return false;
    if (!reader->start_line)
        return missing_line(reader, "start AGENT PROPOSITION...");
    if (!reader->goal_line)
        return missing_line(reader, "goal PROPOSITION...");
    return true;
}

struct strips *strips_read(const char *text, const char *file, struct error *error)
{
    struct reader reader = {
        .strips = memory_new(1, sizeof(struct strips)), .lines.place.file = file, .error = error};
    const bool valid = read_model(&reader, text);
    line_reader_free(&reader.lines);
    tokens_free(&reader.tokens);
    free(reader.listed);
    if (valid)
        return reader.strips;
    strips_free(reader.strips);
    return NULL;
}
