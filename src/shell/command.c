/* The command table: the groups in the order of `help`, and finding a command by its name. */
#include "command.h"

#include <string.h>
#include <strings.h>

#include "commands/chance.h"
#include "commands/commands.h"

static const struct command_group groups[] = {
    {.title = "Games and other objects", .commands = object_commands},
    {.title = "Printing and writing", .commands = export_commands},
    {.title = "Coalitions", .commands = coalition_commands},
    {.title = "Costs and goals", .commands = setup_commands},
    {.title = "Buying moves", .commands = bargain_commands},
    {.title = "Explanations", .commands = analysis_commands},
    {.title = "Risk", .commands = risk_commands},
    {.title = "Proofs", .commands = proof_commands},
    {.title = "Reports", .commands = report_commands},
    {.title = "Logic", .commands = logic_commands},
    {.title = "Chance", .commands = chance_commands},
    {.title = "Writing strategies", .commands = spec_commands},
    {.title = "Verifying and finding strategies", .commands = verify_commands},
    {.title = "From a game to a tree", .commands = unroll_commands},
    {.title = "Equilibria of trees", .commands = equilibrium_commands},
    {.title = "Dominance", .commands = dominance_commands},
    {.title = "Classes of machines", .commands = class_commands},
    {.title = "Machines in trees", .commands = machine_commands},
    {.title = "Worlds", .commands = world_commands},
    {.title = "Tileworlds", .commands = tiles_commands},
    {.title = "Playing", .commands = play_commands},
    {.title = "Experiments", .commands = sweep_commands},
    {.title = "Statistics", .commands = statistics_commands},
    {.title = "Stepping", .commands = run_commands},
    {.title = "Views", .commands = view_commands},
    {.title = "Sessions and first steps", .commands = session_commands},
    {.title = "Scripts and settings", .commands = script_commands},
};

const struct command_group *command_group_at(int index)
{
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}

const struct command *command_at(int index)
{
    for (int i = 0; i < COUNT_OF(groups); i++)
        for (const struct command *command = groups[i].commands; command->name; command++)
            if (index-- == 0)
                return command;
    return NULL;
}

const struct parameter *command_parameter(const struct command *command, int index)
{
    return index < MOST_PARAMETERS && command->parameters[index].name ? &command->parameters[index]
                                                                      : NULL;
}

const struct command *command_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(groups); i++)
        for (const struct command *command = groups[i].commands; command->name; command++)
            if (strcasecmp(command->name, name) == 0)
                return command;
    return NULL;
}

static bool abbreviates(const char *word, const struct command *command)
{
    return *word && strncasecmp(word, command->name, strlen(word)) == 0;
}

static void refuse_ambiguous(const char *word, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0, written = 0; command_at(i); i++)
        if (abbreviates(word, command_at(i)))
            fprintf(out, "%s%s", written++ ? ", " : "", command_at(i)->name);
    char *candidates = text_end(&builder);
    error_set(error, "'%s' could be any of %s", word, candidates);
    free(candidates);
}

const struct command *command_find(const char *name, bool abbreviated, struct error *error)
{
    const struct command *exact = command_named(name);
    if (exact)
        return exact;
    const struct command *longer = NULL;
    int longer_count = 0;
    for (int i = 0; abbreviated && command_at(i); i++) {
        if (abbreviates(name, command_at(i))) {
            longer = command_at(i);
            longer_count++;
        }
    }
    if (longer_count == 1)
        return longer;
    if (longer_count > 1) {
        refuse_ambiguous(name, error);
        return NULL;
    }
    struct near_miss miss = {.word = name};
    for (int i = 0; command_at(i); i++)
        near_miss_consider(&miss, command_at(i)->name);
    error_set(error, "unknown command '%s'%s", name,
              miss.best ? "" : "; `help` lists the commands");
    error_suggest(error, &miss);
    return NULL;
}

void command_write_usage(FILE *out, const struct command *command)
{
    fputs(command->name, out);
    for (int i = 0; command_parameter(command, i); i++)
        fprintf(out, command->parameters[i].optional ? " [%s]" : " %s",
                command->parameters[i].name);
    if (command->pairs)
        fprintf(out, " [%s...]", command->pairs);
    for (const struct option_spec *option = command->options; option && option->name; option++)
        fprintf(out, " [%s=]", option->name);
    if (command->makes_object)
        fputs(" [as NAME]", out);
}
