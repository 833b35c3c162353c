/* `help` and the reference manual, both from the tables. */
#include <string.h>
#include <strings.h>

#include "../session/source.h"
#include "commands.h"
#include "glossary.h"
#include "help_search.h"

enum { HELP_WIDTH = 76, MANUAL_WIDTH = 100, LINE_WIDTH = 79, SCREEN_ROWS = 22 };
enum { KIND_WIDTH = 7, NAME_WIDTH = 12 };

static void write_paragraph(FILE *out, const char *text, int width)
{
    for (int column = 0; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > 0)
            fputc(column + length < width ? ' ' : '\n', out);
        column = column > 0 && column + length < width ? column + 1 + length : length;
        fprintf(out, "%.*s", length, text);
        text += length;
    }
    fputc('\n', out);
}

static void write_options(FILE *out, const struct option_spec *options, bool markdown)
{
    for (const struct option_spec *option = options; option && option->name; option++) {
        fprintf(out, markdown ? "- `%s=" : "  %s=", option->name);
        option_write_values(out, option);
        fprintf(out, markdown ? "`: %s" : "\n      %s", option->help);
        if (option->fallback)
            fprintf(out, " (default %s)", option->fallback);
        fputc('\n', out);
    }
}

static void write_views(FILE *out, const struct command *command, bool markdown)
{
    for (int i = 0; command->parameters[0].type == PARAMETER_VIEW && view_at(i); i++)
        fprintf(out, markdown ? "- `%s` shows %s\n" : "  %-10s %s\n", view_at(i)->name,
                view_at(i)->summary);
}

static void write_formats(FILE *out, const struct command *command, bool markdown)
{
    for (int i = 0; text_equal(command->name, "load") && format_at(i); i++) {
        fprintf(out, markdown ? "- `.%s`: %s\n" : "  .%-9s %s\n", format_at(i)->extension,
                format_at(i)->summary);
        for (const struct option_spec *option = format_at(i)->options; option && option->name;
             option++)
            fprintf(out, markdown ? "  - `%s=`: %s\n" : "    %s=  %s\n", option->name,
                    option->help);
    }
}

static void write_overview(FILE *out)
{
    for (int i = 0; command_group_at(i); i++) {
        fprintf(out, "%s\n", command_group_at(i)->title);
        for (const struct command *command = command_group_at(i)->commands; command->name;
             command++)
            fprintf(out, "  %-11s %s\n", command->name, command->summary);
    }
    fputs("`help COMMAND` gives its options and an example, and `help WORD` searches.\n", out);
}

static void write_command(FILE *out, const struct command *command)
{
    command_write_usage(out, command);
    fprintf(out, "\n  %s\n", command->summary);
    if (command->details) {
        fputc('\n', out);
        write_paragraph(out, command->details, HELP_WIDTH);
    }
    fputc('\n', out);
    write_options(
        out, command->parameters[0].type == PARAMETER_SETTING ? session_settings : command->options,
        false);
    for (int i = 0; command->parameters[0].type == PARAMETER_FAMILY && generator_at(i); i++)
        fprintf(out, "  %-10s %s\n%s", generator_at(i)->name, generator_at(i)->summary,
                generator_at(i + 1) ? "" : "`help FAMILY` gives its options.\n");
    write_views(out, command, false);
    write_formats(out, command, false);
    if (command->example)
        fprintf(out, "Example: %s\n", command->example);
}

static void write_generator(FILE *out, const struct generator *generator)
{
    fprintf(out, "generate %s [option=value...]\n  %s\n\n", generator->name, generator->summary);
    write_options(out, generator->options, false);
}

static void write_glossary(FILE *out)
{
    struct text_builder builder;
    FILE *list = text_begin(&builder);
    for (int i = 0; glossary_at(i); i++)
        fprintf(list, "%s%s", glossary_at(i)->word, glossary_at(i + 1) ? ", " : ".");
    char *words = text_end(&builder);
    write_paragraph(out, words, HELP_WIDTH);
    fputs("`help WORD` defines one.\n", out);
    free(words);
}

/* One row, which is cut short at a blank if it must be. */
static void write_match(FILE *out, const json_t *match)
{
    char *row =
        text_format("  %-*s %-*s %s", KIND_WIDTH, result_get_text(match, "kind"), NAME_WIDTH,
                    result_get_text(match, "name"), result_get_text(match, "summary"));
    int length = (int)strlen(row);
    const bool is_cut = length > LINE_WIDTH;
    if (is_cut)
        for (length = LINE_WIDTH - 3; length > 0 && row[length] != ' ';)
            length--;
    while (is_cut && strchr(",;:", row[length - 1]))
        length--;
    fprintf(out, "%.*s%s\n", length, row, is_cut ? "..." : "");
    free(row);
}

/* Fills what is left of a screen. A term that has been defined above is not listed again. */
static void write_matches(FILE *out, const json_t *matches, const struct definition *defined,
                          int rows)
{
    int left = 0;
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        if (defined && text_equal(result_get_text(match, "summary"), defined->meaning))
            continue;
        if (rows-- > 0)
            write_match(out, match);
        else
            left++;
    }
    if (left > 0)
        fprintf(out, "  and %d more; another word narrows the search\n", left);
    fputs("`help NAME` explains one; see also `help load`, `help view` and `help set`.\n", out);
}

/* Commands, families and terms are the words that a typo may have meant. */
static const char *nearest_topic(const char *word)
{
    struct near_miss miss = {.word = word};
    for (int i = 0; command_at(i); i++)
        near_miss_consider(&miss, command_at(i)->name);
    for (int i = 0; generator_at(i); i++)
        near_miss_consider(&miss, generator_at(i)->name);
    for (int i = 0; glossary_at(i); i++)
        near_miss_consider(&miss, glossary_at(i)->word);
    return miss.best;
}

static bool refuse_topic(const struct call *call, const char *topic)
{
    const struct near_miss miss = {.word = topic, .best = nearest_topic(topic)};
    error_set(call->error, "nothing in the help matches '%s'%s", topic,
              miss.best ? "" : "; `help` lists the commands, and `help glossary` the words");
    error_suggest(call->error, &miss);
    return call_blame(call, 0);
}

/* At the prompt a command may be shortened, unless the short form is itself a word of the help. */
static const struct command *abbreviated_command(const struct call *call, const char *topic,
                                                 const json_t *matches)
{
    if (!call->typed || result_get_flag(json_array_get(matches, 0), "whole"))
        return NULL;
    struct error ignored = {0};
    const struct command *command = command_find(topic, true, &ignored);
    error_clear(&ignored);
    return command;
}

static bool write_topic(FILE *out, const struct call *call, const char *topic)
{
    const struct definition *term = help_find_term(topic);
    json_t *matches = help_search(topic);
    result_put(call->result, "matches", matches);
    result_put_text(call->result, "definition", term ? term->meaning : NULL);
    struct error ignored = {0};
    const struct generator *generator = generator_find(topic, &ignored);
    error_clear(&ignored);
    const struct command *command = command_named(topic);
    if (!command && !term)
        command = abbreviated_command(call, topic, matches);
    if (!generator && !command && json_array_size(matches) == 0)
        return refuse_topic(call, topic);

    if (generator)
        write_generator(out, generator);
    else if (command)
        write_command(out, command);
    /* The definition comes last after a command, whose options may fill the screen. */
    if (term) {
        fputs(generator || command ? "\n" : "", out);
        write_paragraph(out, term->meaning, HELP_WIDTH);
    }
    if (generator || command || json_array_size(matches) == (term != NULL))
        return true;
    fputs(term ? "\n" : "", out);
    const int used = term ? 2 + (int)strlen(term->meaning) / (HELP_WIDTH - 10) : 0;
    write_matches(out, matches, term, SCREEN_ROWS - 2 - used);
    return true;
}

static char *join_words(const struct call *call)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; call_argument(call, i); i++)
        fprintf(out, "%s%s", i ? " " : "", call_argument(call, i));
    return text_end(&builder);
}

bool execute_help(struct call *call)
{
    char *topic = join_words(call);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    bool known = true;
    if (!call_argument(call, 0))
        write_overview(out);
    else if (strcasecmp(topic, "glossary") == 0)
        write_glossary(out);
    else
        known = write_topic(out, call, topic);
    result_put_built(call->result, "text", &builder);
    free(topic);
    return known;
}

static void write_manual_entry(FILE *out, const struct command *command)
{
    fprintf(out, "\n### %s\n\n    ", command->name);
    command_write_usage(out, command);
    fputs("\n\n", out);
    char *text = text_format("%c%s. %s", command->summary[0] - 'a' + 'A', command->summary + 1,
                             command->details ? command->details : "");
    write_paragraph(out, text, MANUAL_WIDTH);
    free(text);
    fputs(command->options || text_equal(command->name, "load") ? "\n" : "", out);
    write_options(out, command->options, true);
    write_views(out, command, true);
    write_formats(out, command, true);
    if (command->example)
        fprintf(out, "\nExample: `%s`\n", command->example);
}

void shell_write_reference(FILE *out)
{
    fputs("# Commands\n\n`make doc` writes this page from the command table. [Scripts](scripts.md) "
          "has the syntax, the\nresult fields and the program's options.\n",
          out);
    for (int i = 0; command_group_at(i); i++) {
        fprintf(out, "\n## %s\n", command_group_at(i)->title);
        for (const struct command *command = command_group_at(i)->commands; command->name;
             command++)
            write_manual_entry(out, command);
    }
    fputs("\n## Settings\n\n", out);
    write_options(out, session_settings, true);
    fputs("\n## Families\n", out);
    for (int i = 0; generator_at(i); i++) {
        fprintf(out, "\n`generate %s`: %s.\n\n", generator_at(i)->name, generator_at(i)->summary);
        write_options(out, generator_at(i)->options, true);
    }
    fputs("\n## Glossary\n\n| Word | Meaning |\n|---|---|\n", out);
    for (int i = 0; glossary_at(i); i++)
        fprintf(out, "| %s | %s |\n", glossary_at(i)->word, glossary_at(i)->meaning);
}
