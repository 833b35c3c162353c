/* ComproFlipIt, from Appendix A of the machines paper. Each round both players flip a node at once,
 * and then collect the rewards of the nodes that they hold. A player sees its points, and whether
 * it holds the node that it chose. */
#include <math.h>

#include "tree_builder.h"

enum { MOST_NODES = 12, DEFENDER = 0, ATTACKER = 1 };

static const char *coarse_name(int index)
{
    static const char *const names[] = {"points", "held", NULL};
    return names[index];
}

static const struct option_spec options[] = {
    {.name = "rewards", .type = OPTION_TEXT, .help = "each node's reward for a round, as `76,67`"},
    {.name = "costs", .type = OPTION_TEXT, .help = "what it costs to flip each node"},
    {.name = "nodes",
     .type = OPTION_INTEGER,
     .help = "draw the rewards and costs of so many nodes; 2 by default",
     .least = 1,
     .most = MOST_NODES},
    {.name = "rounds",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "number of rounds",
     .least = 1,
     .most = 100},
    {.name = "pass",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "a player may pass, for nothing"},
    {.name = "zero_sum",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "the defender gets minus the attacker's points"},
    {.name = "coarse",
     .type = OPTION_CHOICE,
     .fallback = "points",
     .help = "what machines observe: the last round's points, or the nodes that they hold",
     .choice = coarse_name},
    GENERATOR_SEED_OPTION,
    {0},
};

static const char *const NODE_NAMES[MOST_NODES] = {"n1", "n2", "n3", "n4",  "n5",  "n6",
                                                   "n7", "n8", "n9", "n10", "n11", "n12"};

/* Table 3 of the paper: the least and the most reward, and then cost. */
static const int NODE_TYPES[][4] = {
    {60, 100, 60, 100}, {60, 100, 30, 60}, {30, 60, 50, 90}, {10, 40, 10, 40}};

/* The pass is one more node, which nobody can hold. */
struct flipit {
    struct tree_builder builder;
    double rewards[MOST_NODES + 1], costs[MOST_NODES + 1];
    const char *actions[MOST_NODES + 2];
    int node_count, action_count;
    bool zero_sum, observes_held;
};

/* A player's view of the last round. */
struct observation {
    int set, choice; /* where it chose; -1 before the first round */
    bool holds;
    double points, total;
    double income; /* the rewards of the nodes that it holds */
};

/* Decimal rewards add up with an error, which must not tell equal points apart. */
static int set_after(struct flipit *game, int player, const struct observation *seen)
{
    int exponent = 0;
    const double fraction = frexp(seen->points, &exponent);
    const int64_t key[] = {seen->set, seen->choice, seen->holds, llround(ldexp(fraction, 40)),
                           exponent};
    int set = tree_builder_find(&game->builder, player, key, sizeof(key));
    if (set >= 0)
        return set;
    if (seen->set < 0)
        return tree_builder_set(&game->builder, player, key, sizeof(key), "", NULL, game->actions);
    const struct tree *tree = game->builder.tree;
    char *points = text_format("%.12g", seen->points + 0.0);
    /* A player knows the nodes that it holds only by what they bring, so that is their name. */
    char *signal =
        game->observes_held ? text_format("holds %.12g", seen->income) : text_copy(points);
    char *label = text_format("%s%s%c(%s)", tree_text(tree, tree->sets.items[seen->set].label),
                              game->actions[seen->choice], seen->holds ? '+' : '-', points);
    set = tree_builder_set(&game->builder, player, key, sizeof(key), label, signal, game->actions);
    free(label);
    free(signal);
    free(points);
    return set;
}

static struct observation observe(const struct flipit *game, int set, int choice, unsigned held,
                                  double total)
{
    double points = -game->costs[choice];
    double income = 0;
    for (int node = 0; node < game->node_count; node++) {
        const double reward = held >> node & 1 ? game->rewards[node] : 0;
        points += reward;
        income += reward;
    }
    return (struct observation){.set = set,
                                .choice = choice,
                                .holds = choice < game->node_count && held >> choice & 1,
                                .points = points,
                                .total = total + points,
                                .income = income};
}

static void add_rounds(struct flipit *game, int rounds, unsigned defended,
                       const struct observation *seen)
{
    if (rounds == 0) {
        const double attacker = seen[ATTACKER].total;
        tree_builder_leaf(&game->builder,
                          (double[]){game->zero_sum ? -attacker : seen[DEFENDER].total, attacker});
        return;
    }
    const int defender = set_after(game, DEFENDER, &seen[DEFENDER]);
    const int attacker = set_after(game, ATTACKER, &seen[ATTACKER]);
    tree_add_node(game->builder.tree, defender, -1, 0);
    for (int guarded = 0; guarded < game->action_count; guarded++) {
        tree_add_node(game->builder.tree, attacker, -1, 0);
        for (int hit = 0; hit < game->action_count; hit++) {
            /* A node that both flip stays with its holder. */
            const unsigned now =
                guarded == hit ? defended : (defended | 1U << guarded) & ~(1U << hit);
            const struct observation next[] = {
                observe(game, defender, guarded, now, seen[DEFENDER].total),
                observe(game, attacker, hit, ~now, seen[ATTACKER].total)};
            add_rounds(game, rounds - 1, now, next);
        }
    }
}

static bool read_nodes(struct flipit *game, const json_t *values, struct random *random,
                       struct error *error)
{
    const int wanted = (int)result_get_number(values, "nodes");
    if (!result_has(values, "rewards") && !result_has(values, "costs")) {
        game->node_count = wanted ? wanted : 2;
        for (int node = 0; node < game->node_count; node++) {
            const int *type = NODE_TYPES[random_below(random, COUNT_OF(NODE_TYPES))];
            game->rewards[node] = random_between(random, type[0], type[1]);
            game->costs[node] = random_between(random, type[2], type[3]);
        }
        return true;
    }
    game->node_count = tree_builder_numbers(values, "rewards", game->rewards, MOST_NODES, error);
    if (game->node_count < 0)
        return false;
    const int costs = tree_builder_numbers(values, "costs", game->costs, MOST_NODES, error);
    if (costs < 0)
        return false;
    if (costs == game->node_count && (!wanted || wanted == costs))
        return true;
    return error_set(error, "each node needs a reward and a cost, but there are %d and %d%s",
                     game->node_count, costs, wanted ? ", with another number in nodes=" : "");
}

static char *describe(const struct flipit *game)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int node = 0; node < game->node_count; node++)
        fprintf(out, "%s%s has reward %g and cost %g", node ? "; " : "", NODE_NAMES[node],
                game->rewards[node], game->costs[node]);
    return text_end(&builder);
}

static struct tree *build(const json_t *values, struct random *random, struct error *error)
{
    struct flipit game = {.zero_sum = result_get_flag(values, "zero_sum"),
                          .observes_held = text_equal(result_get_text(values, "coarse"), "held")};
    if (!read_nodes(&game, values, random, error))
        return NULL;
    for (; game.action_count < game.node_count; game.action_count++)
        game.actions[game.action_count] = NODE_NAMES[game.action_count];
    if (result_get_flag(values, "pass"))
        game.actions[game.action_count++] = "pass";
    const int rounds = (int)result_get_number(values, "rounds");
    char *title = text_format("ComproFlipIt %d%s/%d", game.node_count,
                              game.action_count > game.node_count ? "P" : "", rounds);
    char *comment = describe(&game);
    game.builder = tree_builder_new(title, (const char *[]){"Defender", "Attacker", NULL});
    game.builder.tree->comment = names_intern(&game.builder.tree->texts, comment);
    free(title);
    free(comment);
    double nodes = 1;
    for (int depth = 0; depth < 2 * rounds; depth++)
        nodes = nodes * game.action_count + 1;
    const bool fits = tree_may_have(game.builder.tree, nodes, error);
    if (fits) {
        LIST_RESERVE(game.builder.tree->nodes, (int)nodes);
        add_rounds(&game, rounds, 0, (struct observation[]){{.set = -1}, {.set = -1}});
    }
    return tree_builder_end(&game.builder, fits);
}

const struct generator generator_flipit = {
    .name = "flipit",
    .summary = "ComproFlipIt: a defender and an attacker flip the nodes of a network",
    .options = options,
    .build = build};
