/* Packets cross layers of routers, one after another. Some routers can drop a packet, and some are
 * busy after each packet, so that a sender must wait for them. */
#include "strips_builder.h"

static const struct option_spec options[] = {
    {.name = "layers",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "layers of routers",
     .least = 2,
     .most = 64},
    {.name = "width",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "routers in each layer",
     .least = 2,
     .most = 64},
    {.name = "packets",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "packets to deliver",
     .least = 1,
     .most = 100},
    {.name = "lossy",
     .type = OPTION_NUMBER,
     .fallback = "0.4",
     .help = "chance that a router can drop packets",
     .most = 1},
    {.name = "slow",
     .type = OPTION_NUMBER,
     .fallback = "0.25",
     .help = "chance that a router gets busy",
     .most = 1},
    GENERATOR_SEED_OPTION,
    {0},
};

struct network {
    struct rule_writer rules;
    int width, routers, packets;
    struct set *slow;
    int *urn;
};

static void write_slow(const struct network *network, const char *prefix)
{
    SET_EACH(router, network->slow)
        fprintf(network->rules.out, " %s%d", prefix, router);
}

static void write_header(const struct network *network)
{
    FILE *out = network->rules.out;
    generate_names(out, "agents", "a", network->routers);
    generate_names(out, "props", "sent", network->packets + 1);
    fputs("props", out);
    write_slow(network, "idle");
    write_slow(network, "busy");
    fputs("\nstart a0 sent0", out);
    write_slow(network, "idle");
    fprintf(out, "\ngoal sent%d", network->packets);
}

static void write_link(struct network *network, int from, int to)
{
    FILE *out = generate_rule(&network->rules, from, to);
    if (!set_has(network->slow, to))
        return;
    fprintf(out, " pre idle%d add busy%d del idle%d", to, to, to);
    fprintf(generate_rule(&network->rules, from, from), " pre busy%d add idle%d del busy%d", to, to,
            to);
}

static void write_router(struct network *network, int router, bool lossy, struct random *random)
{
    if (lossy) {
        FILE *out = generate_rule(&network->rules, router, router);
        fputs(" del", out);
        for (int sent = 0; sent <= network->packets; sent++)
            fprintf(out, " sent%d", sent);
    }
    random_sample(random, network->urn, network->width, 2);
    const int next_layer = router - router % network->width + network->width;
    write_link(network, router, next_layer + network->urn[0]);
    write_link(network, router, next_layer + network->urn[1]);
}

static bool write_game(FILE *out, const json_t *values, struct random *random, struct error *error)
{
    (void)error;
    const int width = generate_option(values, "width", 0);
    const int routers = width * generate_option(values, "layers", 0);
    struct network network = {.rules = {.out = out},
                              .width = width,
                              .routers = routers,
                              .packets = generate_option(values, "packets", 0),
                              .slow = set_new(routers),
                              .urn = random_urn(width)};
    for (int router = width; router < routers; router++)
        if (random_chance(random, result_get_number(values, "slow")))
            set_add(network.slow, router);
    write_header(&network);
    for (int router = 0; router < routers - width; router++)
        write_router(&network, router, random_chance(random, result_get_number(values, "lossy")),
                     random);
    for (int sent = 0; sent < network.packets; sent++) {
        const int entry = random_below(random, width);
        for (int router = routers - width; router < routers; router++)
            generate_trade(generate_rule(&network.rules, router, entry), "sent", sent, sent + 1);
    }
    free(network.slow);
    free(network.urn);
    return true;
}

const struct generator generator_routing = {
    .name = "routing",
    .summary = "packets cross layers of routers, some of them lossy",
    .extension = "strips",
    .options = options,
    .write = write_game};
