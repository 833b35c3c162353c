/* The reduction from hitting set to the cheapest winning coalition. The members of each set are
 * asked in turn. Any of them can move play on to the next set, and the last can end it, so a winner
 * has a member of every set. */
#include "strips_builder.h"

static const struct option_spec options[] = {
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "20",
     .help = "number of agents",
     .least = 1,
     .most = GAME_MAX_AGENTS},
    {.name = "sets",
     .type = OPTION_INTEGER,
     .fallback = "30",
     .help = "number of sets",
     .least = 1,
     .most = STRIPS_MAX_PROPOSITIONS - 1},
    {.name = "size",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "agents in each set; 2 gives vertex cover",
     .least = 1,
     .most = 50},
    GENERATOR_SEED_OPTION,
    {0},
};

static void write_set(struct rule_writer *rules, int number, const int *members, int size,
                      int following)
{
    for (int i = 0; i < size; i++) {
        generate_trade(generate_rule(rules, members[i], following), "s", number, number + 1);
        if (i + 1 < size)
            fprintf(generate_rule(rules, members[i], members[i + 1]), " pre s%d", number);
        else
            fprintf(generate_rule(rules, members[i], members[i]), " pre s%d del s%d", number,
                    number);
    }
}

static bool write_game(FILE *out, const json_t *values, struct random *random, struct error *error)
{
    const int agents = generate_option(values, "agents", 0);
    const int sets = generate_option(values, "sets", 0);
    const int size = generate_option(values, "size", 0);
    if (size > agents)
        return error_set(error, "size=%d is more than the %d agents", size, agents);
    generate_names(out, "agents", "a", agents);
    generate_names(out, "props", "s", sets + 1);
    int *urn = random_urn(agents);
    random_sample(random, urn, agents, size);
    fprintf(out, "start a%d s0\ngoal s%d", urn[0], sets);
    struct rule_writer rules = {.out = out};
    for (int number = 0; number < sets; number++) {
        int *members = memory_copy(urn, size, sizeof(int));
        random_sample(random, urn, agents, size);
        write_set(&rules, number, members, size, urn[0]);
        free(members);
    }
    free(urn);
    return true;
}

const struct generator generator_hitting = {.name = "hitting",
                                            .summary =
                                                "a winner must have a member of each of some sets",
                                            .extension = "strips",
                                            .options = options,
                                            .write = write_game};
