/* One round of voting. A counter holds the votes so far, and play stops after the last voter. */
#include "strips_builder.h"

static const struct option_spec options[] = {
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "9",
     .help = "number of voters",
     .least = 1,
     .most = 1001},
    {.name = "quota",
     .type = OPTION_INTEGER,
     .help = "votes needed; more than half if left out",
     .least = 1,
     .most = 1001},
    GENERATOR_SEED_OPTION,
    {0},
};

static bool write_game(FILE *out, const json_t *values, struct random *random, struct error *error)
{
    (void)random;
    const int agents = generate_option(values, "agents", 0);
    const int quota = generate_option(values, "quota", agents / 2 + 1);
    if (quota > agents)
        return error_set(error, "quota=%d is more than the %d voters", quota, agents);
    generate_names(out, "agents", "a", agents);
    generate_names(out, "props", "c", quota + 1);
    fprintf(out, "start a0 c0\ngoal c%d", quota);
    struct rule_writer rules = {.out = out};
    for (int agent = 0; agent + 1 < agents; agent++) {
        for (int votes = 0; votes <= agent && votes < quota; votes++)
            generate_trade(generate_rule(&rules, agent, agent + 1), "c", votes, votes + 1);
        generate_rule(&rules, agent, agent + 1);
    }
    generate_trade(generate_rule(&rules, agents - 1, agents - 1), "c", quota - 1, quota);
    generate_rule(&rules, agents - 1, agents - 1);
    return true;
}

const struct generator generator_majority = {.name = "majority",
                                             .summary =
                                                 "a vote that passes with a quota of the agents",
                                             .extension = "strips",
                                             .options = options,
                                             .write = write_game};
