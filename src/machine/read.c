/* Reads the .machine format, line by line. A first pass collects the agents and states, so that a
 * `goto` may name a later state. */
#include <strings.h>

#include "entente/base/scanner.h"
#include "entente/machine/machine.h"

#define QUOTING "a name with blanks or commas needs quotes"

struct reader {
    struct machine *machine;
    struct line_reader lines;
    token_list tokens;
    int state; /* that the line belongs to, or -1 */
    struct error *error;
};

void machine_write_name(FILE *out, const char *name)
{
    if (strcasecmp(name, "does") == 0)
        text_write_quoted(out, name);
    else
        formula_write_name(out, name);
}

static bool fail_at(const struct reader *reader, int index)
{
    return tokens_blame(&reader->tokens, index, &reader->lines.place, reader->error);
}

static bool expected(const struct reader *reader, int index, const char *what)
{
    error_set(reader->error, "expected %s", what);
    return fail_at(reader, index);
}

static bool declare(const struct reader *reader, struct names *names, int index)
{
    const int count = names_count(names);
    const char *name = reader->tokens.items[index].text;
    if (names_intern(names, name) == count)
        return true;
    error_set(reader->error, "'%s' is declared twice", name);
    return fail_at(reader, index);
}

static bool is_output(const struct reader *reader)
{
    return reader->tokens.count > 1 && token_is(&reader->tokens.items[1], "does");
}

static bool read_declaration(struct reader *reader)
{
    const token_list *tokens = &reader->tokens;
    for (int i = 0; i < tokens->count; i++)
        if (!text_is_utf8(tokens->items[i].text))
            return expected(reader, i, "UTF-8 text; save the file as UTF-8");
    if (is_output(reader))
        return true;
    for (int i = 1; token_is(&tokens->items[0], "agents") && i < tokens->count; i++)
        if (!declare(reader, &reader->machine->agents, i))
            return false;
    if (!token_is(&tokens->items[0], "state"))
        return true;
    if (tokens->count != 2)
        return expected(reader, tokens->count < 2 ? 1 : 2, "one name after `state`; " QUOTING);
    LIST_PUSH(reader->machine->states, (struct machine_state){0});
    return declare(reader, &reader->machine->state_names, 1);
}

static bool read_guard(const struct reader *reader, int index, struct formula **guard)
{
    const token_list *tokens = &reader->tokens;
    if (index == tokens->count)
        return true;
    if (!token_is(&tokens->items[index], "if") || index + 1 == tokens->count)
        return expected(reader, index, "`if` and a condition, or the end of the line; " QUOTING);
    const struct grammar grammar = {.open_vocabulary = &reader->machine->facts};
    *guard = formula_read(&reader->lines.place, tokens->items[index + 1].offset,
                          tokens->items[tokens->count - 1].end, &grammar, reader->error);
    return *guard != NULL;
}

static bool read_output(const struct reader *reader, struct machine_state *state)
{
    struct machine *machine = reader->machine;
    const token_list *tokens = &reader->tokens;
    if (tokens->count < 3)
        return expected(reader, 2, "an action");
    struct machine_output output = {
        .agent = names_require(&machine->agents, tokens->items[0].text, "agent", reader->error),
        .action = names_intern(&machine->actions, tokens->items[2].text)};
    if (output.agent < 0)
        return fail_at(reader, 0);
    const bool valid = read_guard(reader, 3, &output.guard);
    LIST_PUSH(state->outputs, output);
    return valid;
}

static bool read_transition(const struct reader *reader, struct machine_state *state)
{
    if (reader->tokens.count < 2)
        return expected(reader, 1, "a state");
    struct machine_transition transition = {.next = names_require(&reader->machine->state_names,
                                                                  reader->tokens.items[1].text,
                                                                  "state", reader->error)};
    if (transition.next < 0)
        return fail_at(reader, 1);
    const bool valid = read_guard(reader, 2, &transition.guard);
    LIST_PUSH(state->transitions, transition);
    return valid;
}

static bool read_rule(struct reader *reader)
{
    const struct token *first = &reader->tokens.items[0];
    if (!is_output(reader) && (token_is(first, "agents") || token_is(first, "state"))) {
        reader->state += token_is(first, "state");
        return true;
    }
    if (!is_output(reader) && !token_is(first, "goto"))
        return expected(
            reader, 0,
            "`agents`, `state`, `goto`, `AGENT does ACTION` or # for a comment; " QUOTING);
    if (reader->state < 0)
        return expected(reader, 0, "a `state` line first");
    struct machine_state *state = &reader->machine->states.items[reader->state];
    return is_output(reader) ? read_output(reader, state) : read_transition(reader, state);
}

static bool read_pass(struct reader *reader, const char *text,
                      bool (*read_line)(struct reader *reader))
{
    static const struct token_syntax syntax = {.separators = ",;", .symbols = ""};
    reader->lines.rest = text;
    reader->lines.place.line = 0;
    while (line_reader_next(&reader->lines)) {
        if (!tokens_scan(&reader->tokens, &reader->lines.place, 0, &syntax, reader->error))
            return false;
        if (reader->tokens.count > 0 && !read_line(reader))
            return false;
    }
    return true;
}

struct machine *machine_read(const char *text, const char *file, struct error *error)
{
    struct reader reader = {.machine = memory_new(1, sizeof(struct machine)),
                            .lines.place.file = file,
                            .state = -1,
                            .error = error};
    bool valid = read_pass(&reader, text, read_declaration) && read_pass(&reader, text, read_rule);
    if (valid && reader.state < 0)
        valid = error_at(error, &(struct place){.file = file, .line = 1}, -1,
                         "a machine needs a `state` line");
    line_reader_free(&reader.lines);
    tokens_free(&reader.tokens);
    if (valid)
        return reader.machine;
    machine_free(reader.machine);
    return NULL;
}
