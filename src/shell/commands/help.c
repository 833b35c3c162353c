/* `help` and the reference manual, both from the tables. */
#include <string.h>

#include "../session/source.h"
#include "commands.h"

enum { HELP_WIDTH = 76, MANUAL_WIDTH = 100 };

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
    fputs("`help COMMAND` gives its options and an example.\n", out);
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

static bool write_topic(FILE *out, const struct call *call, const char *topic)
{
    const struct generator *generator = generator_find(topic, call->error);
    if (generator) {
        fprintf(out, "generate %s [option=value...]\n  %s\n\n", generator->name,
                generator->summary);
        write_options(out, generator->options, false);
        return true;
    }
    const struct command *command = command_find(topic, call->typed, call->error);
    if (command)
        write_command(out, command);
    return command || call_blame(call, 0);
}

bool execute_help(struct call *call)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    bool known = true;
    if (call_argument(call, 0))
        known = write_topic(out, call, call_argument(call, 0));
    else
        write_overview(out);
    result_put_built(call->result, "text", &builder);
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
}
