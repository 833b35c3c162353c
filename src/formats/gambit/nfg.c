/* Reads the body of Gambit's .nfg format: a game in normal form. It becomes a tree in which the
 * players choose in turn and see nothing. */
#include "lexer.h"

static bool add_counted_strategies(struct lexer *lexer, double profiles)
{
    int count = 0;
    if (!lexer_count(lexer, "a player's strategies, or their number", &count))
        return false;
    if (count == 0)
        return lexer_fail(lexer, lexer->begin, "a player needs a strategy");
    if (!tree_may_have(lexer->tree, profiles * count, lexer->error))
        return lexer_blame(lexer, lexer->begin);
    while (count-- > 0)
        tree_add_action(lexer->tree, "", (struct amount){0});
    return true;
}

static bool add_named_strategies(struct lexer *lexer)
{
    do {
        if (!lexer_string(lexer, "a strategy's name in quotes"))
            return false;
        tree_add_action(lexer->tree, lexer->word.items, (struct amount){0});
    } while (!lexer_accept(lexer, '}'));
    return true;
}

/* Gives each player a set. Returns the number of profiles, or 0. */
static int read_strategies(struct lexer *lexer)
{
    struct tree *tree = lexer->tree;
    double profiles = 1;
    double nodes = 1;
    if (!lexer_require(lexer, '{'))
        return 0;
    for (int player = 0; player < tree->players.count; player++) {
        tree_add_set(tree, player, 1, "");
        const bool valid = lexer_accept(lexer, '{') ? add_named_strategies(lexer)
                                                    : add_counted_strategies(lexer, profiles);
        if (!valid)
            return 0;
        profiles *= tree->sets.items[player].action_count;
        nodes += profiles;
        if (!tree_may_have(tree, nodes, lexer->error))
            return lexer_blame(lexer, lexer->begin);
    }
    return lexer_require(lexer, '}') ? (int)profiles : 0;
}

static bool check_count(struct lexer *lexer, long count, long wanted, const char *noun)
{
    if (count == wanted)
        return true;
    return lexer_fail(lexer, lexer->begin, "expected %ld %s, but there are %ld", wanted, noun,
                      count);
}

static bool read_payoff_list(struct lexer *lexer, int profiles, int_list *outcomes)
{
    const int players = lexer->tree->players.count;
    struct amount payoffs[TREE_MAX_PLAYERS] = {0};
    long count = 0;
    for (; *lexer->at; count++) {
        if (!lexer_amount(lexer, "a payoff", &payoffs[count % players]))
            return false;
        if ((count + 1) % players == 0 && outcomes->count < profiles)
            LIST_PUSH(*outcomes, tree_add_outcome(lexer->tree, "", payoffs));
    }
    return check_count(lexer, count, (long)profiles * players, "payoffs");
}

static bool read_outcome_list(struct lexer *lexer, int profiles, int_list *outcomes)
{
    struct tree *tree = lexer->tree;
    struct amount payoffs[TREE_MAX_PLAYERS] = {0};
    while (!lexer_accept(lexer, '}')) {
        if (!lexer_require(lexer, '{') || !lexer_string(lexer, "an outcome's name in quotes"))
            return false;
        const int label = names_intern(&tree->texts, lexer->word.items);
        if (!lexer_payoffs(lexer, payoffs))
            return false;
        tree_add_outcome(tree, tree_text(tree, label), payoffs);
    }
    for (int number = 0; *lexer->at;) {
        if (!lexer_count(lexer, "the number of an outcome", &number))
            return false;
        if (number > tree->outcome_labels.count)
            return lexer_fail(lexer, lexer->begin, "there are only %d outcomes",
                              tree->outcome_labels.count);
        LIST_PUSH(*outcomes, number - 1);
    }
    return check_count(lexer, outcomes->count, profiles, "outcome numbers");
}

/* In the file, the first player's strategy changes fastest. */
static void add_nodes(struct tree *tree, const int *outcomes, int player, int profile, int stride)
{
    if (player == tree->players.count) {
        tree_add_node(tree, -1, outcomes[profile], 0);
        return;
    }
    tree_add_node(tree, player, -1, 0);
    const int count = tree->sets.items[player].action_count;
    for (int i = 0; i < count; i++)
        add_nodes(tree, outcomes, player + 1, profile + i * stride, stride * count);
}

bool gambit_read_nfg_body(struct lexer *lexer)
{
    const int profiles = read_strategies(lexer);
    if (profiles == 0 || !lexer_comment(lexer))
        return false;
    int_list outcomes = {0};
    const bool valid = lexer_accept(lexer, '{') ? read_outcome_list(lexer, profiles, &outcomes)
                                                : read_payoff_list(lexer, profiles, &outcomes);
    if (valid && outcomes.items)
        add_nodes(lexer->tree, outcomes.items, 0, 0, 1);
    free(outcomes.items);
    return valid;
}
