/* Reads the body of Gambit's .efg format: the nodes of a tree, in preorder. A set is known by its
 * player and number, and an action by its position. A set or outcome that comes again may leave out
 * its details, but not change them. Probabilities are added up as exact fractions. */
#include <math.h>
#include <string.h>

#include "entente/base/map.h"
#include "lexer.h"

enum { NODES_BETWEEN_CHECKS = 1 << 16, MOST_DECIMALS = 1000 };

/* No rounding excuses a sum that is further from one than this. */
static const double WORST_ROUNDING = 0.025;

struct reader {
    struct lexer *lexer;
    struct tree *tree;
    struct map sets, outcomes;
    int rounded; /* sets whose probabilities were normalised */
    bool nodes_observe;
};

/* The actions of one node, as they are written. */
struct action_list {
    const char *begin;
    text_list labels, chances;
};

/* A word that `lexer_amount` has accepted, as a fraction. Returns its number of decimals. An
 * exponent may have any length, and past the limit the number is as good as zero. */
static int read_exactly(mpq_t number, const char *word)
{
    char *digits = text_copy(word + (*word == '+'));
    char *exponent = strpbrk(digits, "eE");
    const double power = exponent ? strtod(exponent + 1, NULL) : 0;
    int decimals = (int)fmin(fmax(-power, -MOST_DECIMALS), MOST_DECIMALS);
    if (exponent)
        *exponent = '\0';
    char *point = strchr(digits, '.');
    if (point) {
        decimals += (int)strlen(point + 1);
        memmove(point, point + 1, strlen(point));
    }
    mpq_set_str(number, digits, 10);
    if (decimals > 0)
        mpz_ui_pow_ui(mpq_denref(number), 10, decimals);
    for (int i = decimals; i < 0; i++)
        mpz_mul_ui(mpq_numref(number), mpq_numref(number), 10);
    mpq_canonicalize(number);
    free(digits);
    return decimals;
}

/* Adds up the probabilities, and returns how far rounding could have moved the sum. */
static double add_up(const struct action_list *list, mpq_t sum)
{
    mpq_t term;
    mpq_init(term);
    int finest = 0;
    for (int i = 0; i < list->chances.count; i++) {
        const int decimals = read_exactly(term, list->chances.items[i]);
        finest = decimals > finest ? decimals : finest;
        mpq_add(sum, sum, term);
    }
    mpq_clear(term);
    /* The last of seventeen digits is noise. */
    const double unit = fmax(pow(10, -finest), 1e-15);
    return finest ? fmin(WORST_ROUNDING, list->chances.count * unit * 0.499) : 0;
}

static struct amount share_of(struct tree *tree, const char *word, const mpq_t sum)
{
    mpq_t share;
    mpq_init(share);
    read_exactly(share, word);
    mpq_div(share, share, sum);
    char *fraction = memory_checked(mpq_get_str(NULL, 10, share));
    const struct amount amount = {
        mpq_get_d(share), names_intern(&tree->texts, mpq_cmp_ui(sum, 1, 1) ? fraction : word)};
    free(fraction);
    mpq_clear(share);
    return amount;
}

static bool check_sum(struct reader *reader, const struct action_list *list, mpq_t sum)
{
    const double slack = add_up(list, sum);
    if (mpq_cmp_ui(sum, 1, 1) == 0)
        return true;
    if (slack == 0 || fabs(mpq_get_d(sum) - 1) > slack)
        return lexer_fail(reader->lexer, list->begin, "the probabilities add up to %.12g, not 1",
                          mpq_get_d(sum));
    if (reader->rounded++ == 0)
        reader->tree->warning =
            text_format("rounded probabilities were scaled to add up to 1, first at line %d; "
                        "fractions such as 1/3 are exact",
                        lexer_line(reader->lexer, list->begin));
    return true;
}

static bool read_actions(struct lexer *lexer, bool of_chance, struct action_list *list)
{
    while (list->labels.count == 0 || !lexer_accept(lexer, '}')) {
        if (!lexer_string(lexer, "an action's name in quotes"))
            return false;
        LIST_PUSH(list->labels, text_copy(lexer->word.items));
        struct amount chance = {0};
        if (of_chance && !lexer_amount(lexer, "a probability", &chance))
            return false;
        if (chance.value < 0)
            return lexer_fail(lexer, lexer->begin, "a probability cannot be negative");
        if (of_chance)
            LIST_PUSH(list->chances, text_copy(lexer->word.items));
    }
    return true;
}

/* Scaling can make a fraction too long to be read again. The shares are then spelt as the longest
 * decimals that can be. The largest takes what is cut off, since Gambit wants a sum of 1. */
static void keep_readable(struct tree *tree, struct tree_action *actions, int count)
{
    enum { PLACES = LONGEST_NUMBER - 10 };
    bool too_long = false;
    int largest = 0;
    for (int i = 0; i < count; i++) {
        too_long |= strlen(tree_text(tree, actions[i].chance.spelling)) > LONGEST_NUMBER;
        largest = actions[i].chance.value > actions[largest].chance.value ? i : largest;
    }
    if (!too_long)
        return;
    mpq_t share;
    mpz_t one;
    mpz_t rest;
    mpz_t units;
    mpq_init(share);
    mpz_inits(one, rest, units, NULL);
    mpz_ui_pow_ui(one, 10, PLACES);
    mpz_set(rest, one);
    for (int turn = 1; turn <= count; turn++) {
        struct amount *chance = &actions[(largest + turn) % count].chance;
        read_exactly(share, tree_text(tree, chance->spelling));
        mpz_mul(units, mpq_numref(share), one);
        mpz_fdiv_q(units, units, mpq_denref(share));
        char spelling[LONGEST_NUMBER];
        gmp_snprintf(spelling, sizeof(spelling), "%Zde-%d", turn < count ? units : rest, PLACES);
        chance->spelling = names_intern(&tree->texts, spelling);
        mpz_sub(rest, rest, units);
    }
    mpq_clear(share);
    mpz_clears(one, rest, units, NULL);
}

/* A set that is being described for the first time has no actions yet. */
static bool apply_actions(struct reader *reader, int number, const struct action_list *list)
{
    struct tree *tree = reader->tree;
    const struct tree_set set = tree->sets.items[number];
    mpq_t sum;
    mpq_init(sum);
    if (list->chances.count > 0 && !check_sum(reader, list, sum)) {
        mpq_clear(sum);
        return false;
    }
    bool same = set.action_count == 0 || set.action_count == list->labels.count;
    for (int i = 0; same && i < list->labels.count; i++) {
        const struct amount chance =
            list->chances.count ? share_of(tree, list->chances.items[i], sum) : (struct amount){0};
        const char *label = list->labels.items[i];
        if (set.action_count == 0)
            tree_add_action(tree, label, chance);
        const struct tree_action *known = &tree->actions.items[set.first_action + i];
        same = known->chance.value == chance.value &&
               (!*label || !known->label || text_equal(label, tree_text(tree, known->label)));
    }
    mpq_clear(sum);
    if (set.action_count == 0)
        keep_readable(tree, &tree->actions.items[set.first_action], list->chances.count);
    if (same)
        return true;
    return lexer_fail(reader->lexer, list->begin,
                      "information set %d had other actions%s when it first came", set.number,
                      list->chances.count ? " or probabilities" : "");
}

static bool read_set(struct reader *reader, int player, int *set)
{
    struct lexer *lexer = reader->lexer;
    int number = 0;
    if (!lexer_count(lexer, "the number of an information set", &number))
        return false;
    const bool labelled = *lexer->at == '"';
    if (labelled && !lexer_string(lexer, "a label"))
        return false;
    *set = map_intern(&reader->sets, map_pair(player, number), reader->tree->sets.count);
    const bool fresh = *set == reader->tree->sets.count;
    if (fresh)
        tree_add_set(reader->tree, player, number, labelled ? lexer->word.items : "");
    struct action_list list = {.begin = lexer->at};
    if (fresh && *lexer->at != '{')
        return lexer_expected(lexer, "the actions of this new information set");
    if (!lexer_accept(lexer, '{'))
        return true;
    const bool valid =
        read_actions(lexer, player == TREE_CHANCE, &list) && apply_actions(reader, *set, &list);
    text_list_clear(&list.labels);
    text_list_clear(&list.chances);
    return valid;
}

static bool same_payoffs(const struct tree *tree, int outcome, const struct amount *payoffs)
{
    for (int player = 0; player < tree->players.count; player++)
        if (tree->payoffs.items[outcome * tree->players.count + player].value !=
            payoffs[player].value)
            return false;
    return true;
}

static bool read_outcome(struct reader *reader, int *outcome)
{
    struct lexer *lexer = reader->lexer;
    struct tree *tree = reader->tree;
    int number = 0;
    if (!lexer_count(lexer, "the number of an outcome", &number))
        return false;
    const char *where = lexer->begin;
    const bool labelled = *lexer->at == '"';
    if (labelled && !lexer_string(lexer, "a label"))
        return false;
    const int label = labelled ? names_intern(&tree->texts, lexer->word.items) : 0;
    *outcome = map_find(&reader->outcomes, number);
    if (number > 0 && *outcome < 0 && *lexer->at != '{')
        return lexer_expected(lexer, "the payoffs of this new outcome");
    if (!lexer_accept(lexer, '{'))
        return true;
    struct amount payoffs[TREE_MAX_PLAYERS] = {0};
    if (!lexer_payoffs(lexer, payoffs))
        return false;
    if (*outcome >= 0 && !same_payoffs(tree, *outcome, payoffs))
        return lexer_fail(lexer, where, "outcome %d had other payoffs when it first came", number);
    if (*outcome < 0)
        *outcome = tree_add_outcome(tree, tree_text(tree, label), payoffs);
    if (number > 0)
        map_intern(&reader->outcomes, number, *outcome);
    return true;
}

static bool read_player(struct lexer *lexer, int *player)
{
    const int count = lexer->tree->players.count;
    if (!lexer_count(lexer, "a player's number", player))
        return false;
    if (--*player >= 0 && *player < count)
        return true;
    return lexer_fail(lexer, lexer->begin, "the players are numbered from 1 to %d", count);
}

static bool read_node(struct reader *reader)
{
    struct lexer *lexer = reader->lexer;
    const bool is_leaf = lexer_keyword(lexer, "t");
    const bool is_choice = !is_leaf && lexer_keyword(lexer, "p");
    if (!is_leaf && !is_choice && !lexer_keyword(lexer, "c"))
        return lexer_expected(lexer, "a node: p, c or t");
    if (!lexer_string(lexer, "the node's name in quotes"))
        return false;
    const int label = names_intern(&reader->tree->texts, lexer->word.items);
    int player = TREE_CHANCE;
    int set = -1;
    int outcome = -1;
    if (is_choice && !read_player(lexer, &player))
        return false;
    if (!is_leaf && !read_set(reader, player, &set))
        return false;
    if (!read_outcome(reader, &outcome))
        return false;
    if (is_choice && reader->nodes_observe && !reader->tree->sets.items[set].signal)
        reader->tree->sets.items[set].signal = label;
    tree_add_node(reader->tree, set, outcome, label);
    const int count = reader->tree->nodes.count;
    if (count % NODES_BETWEEN_CHECKS == 0 && !tree_may_have(reader->tree, count, lexer->error))
        return lexer_blame(lexer, lexer->begin);
    return true;
}

bool gambit_read_efg_body(struct lexer *lexer)
{
    struct tree *tree = lexer->tree;
    struct reader reader = {.lexer = lexer, .tree = tree};
    bool valid = lexer_comment(lexer);
    reader.nodes_observe = strstr(tree_text(tree, tree->comment), GAMBIT_NODES_OBSERVE) != NULL;
    while (valid && !tree_is_complete(tree))
        valid = read_node(&reader);
    map_free(&reader.sets);
    map_free(&reader.outcomes);
    if (valid && *lexer->at)
        return lexer_expected(lexer, "the end of the file, as the tree is complete");
    return valid;
}
