/* Random STRIPS games. Each agent's first rule passes the turn round a ring, so all can move. */
#include "strips_builder.h"

static const struct option_spec options[] = {
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "12",
     .help = "number of agents",
     .least = 1,
     .most = GAME_MAX_AGENTS},
    {.name = "props",
     .type = OPTION_INTEGER,
     .help = "propositions; as many as agents if left out",
     .least = 4,
     .most = STRIPS_MAX_PROPOSITIONS},
    {.name = "rules",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "rules for each agent",
     .least = 1,
     .most = 100},
    {.name = "free",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "how many of those have no precondition",
     .most = 100},
    {.name = "goals",
     .type = OPTION_INTEGER,
     .help = "propositions in the goal; a quarter if left out",
     .least = 1,
     .most = STRIPS_MAX_PROPOSITIONS},
    {.name = "ring",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "agents always move in a fixed circular order"},
    GENERATOR_SEED_OPTION,
    {0},
};

static void write_some(FILE *out, const char *keyword, const int *propositions, int count)
{
    fputs(keyword, out);
    for (int i = 0; i < count; i++)
        fprintf(out, " p%d", propositions[i]);
}

static void write_lists(FILE *out, bool guarded, int *urn, int count, struct random *random)
{
    if (guarded) {
        random_sample(random, urn, count, 2);
        write_some(out, " pre", urn, random_between(random, 1, 2));
    }
    random_sample(random, urn, count, 4);
    write_some(out, " add", urn, random_between(random, 1, 2));
    write_some(out, " del", urn + 2, random_between(random, 1, 2));
}

static bool write_game(FILE *out, const json_t *values, struct random *random, struct error *error)
{
    const int agents = generate_option(values, "agents", 0);
    const int count = generate_option(values, "props", agents < 4 ? 4 : agents);
    const int goals = generate_option(values, "goals", count / 4);
    if (goals > count)
        return error_set(error, "goals=%d is more than the %d propositions", goals, count);
    generate_names(out, "agents", "a", agents);
    generate_names(out, "props", "p", count);
    int *urn = random_urn(count);
    random_sample(random, urn, count, count);
    write_some(out, "start a0", urn + goals, (count - goals) * 2 / 5);
    write_some(out, "\ngoal", urn, goals);
    struct rule_writer rules = {.out = out};
    for (int agent = 0; agent < agents; agent++) {
        for (int i = 0; i < generate_option(values, "rules", 0); i++) {
            const bool in_ring = i == 0 || result_get_flag(values, "ring");
            generate_rule(&rules, agent,
                          in_ring ? (agent + 1) % agents : random_below(random, agents));
            write_lists(out, i >= generate_option(values, "free", 0), urn, count, random);
        }
    }
    free(urn);
    return true;
}

const struct generator generator_random = {.name = "random",
                                           .summary =
                                               "rules drawn at random: hard, and without structure",
                                           .extension = "strips",
                                           .options = options,
                                           .write = write_game};
