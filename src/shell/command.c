#include "command.h"

#include <string.h>
#include <strings.h>

#include "commands/commands.h"

static const struct command_group groups[] = {
    {"Games and other objects", object_commands},
    {"Printing and writing", export_commands},
    {"Coalitions", coalition_commands},
    {"Costs and goals", setup_commands},
    {"Buying moves", bargain_commands},
    {"Explanations", analysis_commands},
    {"Proofs", proof_commands},
    {"Logic", logic_commands},
    {"Writing strategies", spec_commands},
    {"Verifying and finding strategies", verify_commands},
    {"From a game to a tree", unroll_commands},
    {"Equilibria of trees", equilibrium_commands},
    {"Classes of machines", class_commands},
    {"Machines in trees", machine_commands},
    {"Worlds", world_commands},
    {"Tileworlds", tiles_commands},
    {"Playing", play_commands},
    {"Experiments", sweep_commands},
    {"Statistics", statistics_commands},
    {"Stepping", run_commands},
    {"Views", view_commands},
    {"Sessions and first steps", session_commands},
    {"Scripts and settings", script_commands},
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
    const struct command *longer = NULL;
    int longer_count = 0;
    for (int i = 0; command_at(i); i++) {
        if (strcasecmp(command_at(i)->name, name) == 0)
            return command_at(i);
        if (abbreviated && abbreviates(name, command_at(i))) {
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
    for (int i = 0; i < MOST_PARAMETERS && command->parameters[i].name; i++)
        fprintf(out, command->parameters[i].optional ? " [%s]" : " %s",
                command->parameters[i].name);
    if (command->pairs)
        fprintf(out, " [%s...]", command->pairs);
    for (const struct option_spec *option = command->options; option && option->name; option++)
        fprintf(out, " [%s=]", option->name);
    if (command->makes_object)
        fputs(" [as NAME]", out);
}
