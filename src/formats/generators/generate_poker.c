/* Kuhn poker (Kuhn 1950) and Leduc hold'em (Southey and others 2005), with the suits merged. Both
 * have an ante of one. */
#include <string.h>

#include "tree_builder.h"

enum { MOST_RANKS = 13, LONGEST_HISTORY = 24 };

static const char *const RANKS[MOST_RANKS] = {"2", "3", "4", "5", "6", "7", "8",
                                              "9", "T", "J", "Q", "K", "A"};

static const struct option_spec options[] = {
    {.name = "ranks",
     .type = OPTION_INTEGER,
     .fallback = "3",
     .help = "ranks in the deck",
     .least = 2,
     .most = MOST_RANKS},
    {0},
};

struct poker {
    struct tree_builder builder;
    const char *const *ranks;
    int rank_count, copies;
    int rounds, most_bets, first_bet;
};

struct hand {
    int cards[3], dealt; /* each player's, and the board's */
    int stakes[2];
    int round, bets, turn;
    char history[LONGEST_HISTORY];
};

static void add_betting(struct poker *game, struct hand hand);

static struct hand noted(struct hand hand, const char *news)
{
    const size_t length = strlen(hand.history);
    snprintf(hand.history + length, sizeof(hand.history) - length, "%s", news);
    return hand;
}

static void add_deal(struct poker *game, struct hand hand)
{
    const char *names[MOST_RANKS + 1] = {0};
    int weights[MOST_RANKS] = {0};
    int ranks[MOST_RANKS] = {0};
    int count = 0;
    for (int rank = 0; rank < game->rank_count; rank++) {
        weights[count] = game->copies;
        for (int i = 0; i < hand.dealt; i++)
            weights[count] -= hand.cards[i] == rank;
        if (weights[count] > 0) {
            names[count] = game->ranks[rank];
            ranks[count++] = rank;
        }
    }
    tree_builder_chance(&game->builder, names, weights);
    for (int i = 0; i < count; i++) {
        struct hand next = hand.dealt == 2 ? noted(noted(noted(hand, "/"), names[i]), "/") : hand;
        next.cards[next.dealt++] = ranks[i];
        if (next.dealt < 2)
            add_deal(game, next);
        else
            add_betting(game, next);
    }
}

static void pay(struct poker *game, int amount)
{
    tree_builder_leaf(&game->builder, (double[]){amount, -amount});
}

static int strength(const struct hand *hand, int player)
{
    return hand->cards[player] +
           (hand->dealt == 3 && hand->cards[player] == hand->cards[2] ? MOST_RANKS : 0);
}

static void end_round(struct poker *game, struct hand hand)
{
    const int lead = strength(&hand, 0) - strength(&hand, 1);
    hand.bets = hand.turn = 0;
    if (++hand.round < game->rounds)
        add_deal(game, hand);
    else
        pay(game, ((lead > 0) - (lead < 0)) * hand.stakes[0]);
}

static void add_decision(struct poker *game, const struct hand *hand, int player)
{
    char *label = text_format("%s:%s", game->ranks[hand->cards[player]], hand->history);
    const int key = names_intern(&game->builder.tree->texts, label);
    const char *const opening[] = {"check", "bet", NULL};
    const char *const answer[] = {"fold", "call", hand->bets < game->most_bets ? "raise" : NULL,
                                  NULL};
    const int set = tree_builder_set(&game->builder, player, &key, sizeof(key), label, NULL,
                                     hand->bets ? answer : opening);
    tree_add_node(game->builder.tree, set, -1, 0);
    free(label);
}

/* A decision, and its subtrees in the order of its actions. */
static void add_betting(struct poker *game, struct hand hand)
{
    const int player = hand.turn++ % 2;
    add_decision(game, &hand, player);
    /* Fold. */
    if (hand.bets > 0)
        pay(game, player == 0 ? -hand.stakes[0] : hand.stakes[1]);
    /* Check or call, which ends the round unless it opens it. */
    hand.stakes[player] = hand.stakes[1 - player];
    if (hand.turn > 1)
        end_round(game, noted(hand, "c"));
    else
        add_betting(game, noted(hand, "c"));
    /* Bet or raise. */
    hand.stakes[player] += game->first_bet << hand.round;
    if (++hand.bets <= game->most_bets)
        add_betting(game, noted(hand, "r"));
}

/* A short deck ends with the king. */
static struct tree *build(struct poker game, const char *title, const json_t *values)
{
    game.builder = tree_builder_new(title, (const char *[]){"Player 1", "Player 2", NULL});
    game.rank_count = (int)result_get_number(values, "ranks");
    game.ranks = RANKS + (game.rank_count < MOST_RANKS ? MOST_RANKS - 1 - game.rank_count : 0);
    add_deal(&game, (struct hand){.stakes = {1, 1}});
    return tree_builder_end(&game.builder, true);
}

static struct tree *build_kuhn(const json_t *values, struct random *random, struct error *error)
{
    (void)random, (void)error;
    return build((struct poker){.copies = 1, .rounds = 1, .most_bets = 1, .first_bet = 1},
                 "Kuhn poker", values);
}

static struct tree *build_leduc(const json_t *values, struct random *random, struct error *error)
{
    (void)random, (void)error;
    return build((struct poker){.copies = 2, .rounds = 2, .most_bets = 2, .first_bet = 2},
                 "Leduc poker", values);
}

const struct generator generator_kuhn = {.name = "kuhn",
                                         .summary = "Kuhn poker: one card each, and one bet",
                                         .options = options,
                                         .build = build_kuhn};
const struct generator generator_leduc = {.name = "leduc",
                                          .summary = "Leduc poker: a board card, and two rounds",
                                          .options = options,
                                          .build = build_leduc};
