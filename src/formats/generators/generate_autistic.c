/* Agents who ignore each other. In turn, each works through the stages of a task of its own. Those
 * who can stall or slip back must be hired, and they are the only minimal winner. */
#include "strips_builder.h"

static const struct option_spec options[] = {
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "12",
     .help = "number of agents",
     .least = 1,
     .most = 1000},
    {.name = "stages",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "steps in each agent's task",
     .least = 1,
     .most = 9},
    {.name = "needed",
     .type = OPTION_INTEGER,
     .help = "agents who must be hired; half if left out",
     .most = 1000},
    GENERATOR_SEED_OPTION,
    {0},
};

static void write_stages(FILE *out, const char *keyword, int agents, int first, int last)
{
    fputs(keyword, out);
    for (int agent = 0; agent < agents; agent++)
        for (int stage = first; stage <= last; stage++)
            fprintf(out, " q%d_%d", agent, stage);
}

static void write_task(struct rule_writer *rules, int agent, int next, int stages, bool unreliable)
{
    char *prefix = text_format("q%d_", agent);
    for (int stage = 0; stage < stages; stage++) {
        generate_trade(generate_rule(rules, agent, next), prefix, stage, stage + 1);
        if (unreliable && stage == 0)
            fprintf(generate_rule(rules, agent, next), " pre %s0", prefix);
        else if (unreliable)
            generate_trade(generate_rule(rules, agent, next), prefix, stage, stage - 1);
    }
    fprintf(generate_rule(rules, agent, next), " pre %s%d", prefix, stages);
    free(prefix);
}

static bool write_game(FILE *out, const json_t *values, struct random *random, struct error *error)
{
    const int agents = generate_option(values, "agents", 0);
    const int stages = generate_option(values, "stages", 0);
    int needed = generate_option(values, "needed", agents / 2);
    if (needed > agents)
        return error_set(error, "needed=%d is more than the %d agents", needed, agents);
    generate_names(out, "agents", "a", agents);
    write_stages(out, "props", agents, 0, stages);
    write_stages(out, "\nstart a0", agents, 0, 0);
    write_stages(out, "\ngoal", agents, stages, stages);
    struct rule_writer rules = {.out = out};
    for (int agent = 0; agent < agents; agent++) {
        /* Selection sampling: every set of so many agents is as likely. */
        const bool unreliable = random_below(random, agents - agent) < needed;
        needed -= unreliable;
        write_task(&rules, agent, (agent + 1) % agents, stages, unreliable);
    }
    return true;
}

const struct generator generator_autistic = {
    .name = "autistic",
    .summary = "agents with separate tasks, some of whom can stall",
    .extension = "strips",
    .options = options,
    .write = write_game};
