/* Checks regions that are lists of positions: a winner's by its ranking function, and a loser's as
 * a trap. The proof's table is first turned into a graph, by the game's own rules. A
 * state is the mover and then the true propositions, or for an edge list the node. */
#include <string.h>

#include "audit.h"
#include "entente/game/states.h"

enum { OUTSIDE = -1 };

struct node {
    int mover;
    bool met, safe;
    int_list successors; /* OUTSIDE for one that is not in the table */
    int_list labels;
};

struct table {
    const struct audit *audit;
    struct states states;
    struct node *nodes;
    int_list starts;
    long *ranks;        /* of each position in the region at hand; -1 for the others */
    struct set *listed; /* the propositions that the proof has */
    const uint64_t *state;
};

static bool has_fact(const uint64_t *state, int fact)
{
    return state[1 + fact / 64] >> (fact % 64) & 1;
}

static void put_facts(const struct table *table, uint64_t *state, const int_list *facts, bool value)
{
    for (int i = 0; i < facts->count; i++)
        if (set_has(table->listed, facts->items[i]) && has_fact(state, facts->items[i]) != value)
            state[1 + facts->items[i] / 64] ^= UINT64_C(1) << (facts->items[i] % 64);
}

static bool has_facts(const uint64_t *state, const int_list *facts)
{
    for (int i = 0; i < facts->count; i++)
        if (!has_fact(state, facts->items[i]))
            return false;
    return true;
}

static dd atom(const void *context, int fact)
{
    const struct table *table = context;
    const struct strips *strips = table->audit->strips;
    const struct game *game = table->audit->claim.game;
    if (strips)
        return fact < 0 ? has_facts(table->state, &strips->goal) : has_fact(table->state, fact);
    return fact < 0 ? game->ops->is_goal(game, table->state) : *table->state == (uint64_t)fact;
}

/* An entry is the mover and then facts. Returns false if it is no position, or not a new one. */
static bool add_position(struct table *table, const json_t *entry, uint64_t *state)
{
    const struct audit *audit = table->audit;
    const struct game *game = audit->claim.game;
    const long mover = result_index(json_array_get(entry, 0));
    memset(state, 0, table->states.words * sizeof(*state));
    state[0] = mover;
    for (size_t i = 1; i < json_array_size(entry); i++) {
        const long fact = result_index(json_array_get(entry, i));
        if (fact < 0 || fact >= audit->facts.count)
            return false;
        if (audit->strips)
            put_facts(table, state, &(int_list){&audit->facts.items[fact], 1, 1}, true);
        else
            state[0] = audit->facts.items[fact];
    }
    if (mover < 0 || mover >= game_agent_count(game))
        return false;
    if (!audit->strips && (json_array_size(entry) != 2 || game->ops->mover(game, state) != mover))
        return false;
    const int count = table->states.count;
    return states_intern(&table->states, state) == count;
}

static void follow_rules(const struct table *table, struct node *node,
                         const struct adjacency *rules_of, uint64_t *next)
{
    node->mover = (int)table->state[0];
    for (int i = rules_of->first[node->mover]; i < rules_of->first[node->mover + 1]; i++) {
        const struct strips_rule *rule = &table->audit->strips->rules.items[rules_of->items[i]];
        if (!has_facts(table->state, &rule->pre))
            continue;
        memcpy(next, table->state, table->states.words * sizeof(*next));
        next[0] = rule->next;
        put_facts(table, next, &rule->add, true);
        put_facts(table, next, &rule->del, false);
        LIST_PUSH(node->successors, states_find(&table->states, next));
        LIST_PUSH(node->labels, rules_of->items[i]);
    }
}

static void follow_edges(const struct table *table, struct node *node, struct moves *moves)
{
    const struct game *game = table->audit->claim.game;
    node->mover = game->ops->mover(game, table->state);
    game_moves(game, table->state, moves);
    for (int i = 0; i < moves->labels.count; i++) {
        LIST_PUSH(node->successors, states_find(&table->states, &moves->successors.items[i]));
        LIST_PUSH(node->labels, moves->labels.items[i]);
    }
}

static void connect(struct table *table, uint64_t *state)
{
    const struct audit *audit = table->audit;
    const struct strips *strips = audit->strips;
    struct adjacency rules_of = strips ? audit_rules_by_owner(strips) : (struct adjacency){0};
    dd *scratch = memory_new(audit->claim.goal ? audit->claim.goal->terms.count : 1, sizeof(dd));
    struct moves moves = {0};
    for (int i = 0; i < table->states.count; i++) {
        table->state = states_at(&table->states, i);
        const struct goal_status status = audit_goal_status(audit, atom, table, scratch);
        table->nodes[i] = (struct node){.met = status.met, .safe = status.safe};
        if (strips)
            follow_rules(table, &table->nodes[i], &rules_of, state);
        else
            follow_edges(table, &table->nodes[i], &moves);
    }
    memset(state, 0, table->states.words * sizeof(*state));
    if (strips) {
        state[0] = strips->first_mover;
        put_facts(table, state, &strips->start, true);
        LIST_PUSH(table->starts, states_find(&table->states, state));
    }
    for (int i = 0; !strips && i < audit->claim.game->start_count; i++) {
        audit->claim.game->ops->start(audit->claim.game, i, state);
        LIST_PUSH(table->starts, states_find(&table->states, state));
    }
    moves_free(&moves);
    free(scratch);
    adjacency_free(&rules_of);
}

static void *begin(struct audit *audit)
{
    const json_t *entries = json_object_get(audit->proof, "positions");
    struct table *table = memory_new(1, sizeof(*table));
    *table = (struct table){.audit = audit,
                            .nodes = memory_new(json_array_size(entries), sizeof(struct node)),
                            .ranks = memory_new(json_array_size(entries), sizeof(long)),
                            .listed = set_new(names_count(audit->claim.game->facts))};
    table->states.words = 1 + (audit->strips ? table->listed->word_count : 0);
    for (int i = 0; i < audit->facts.count; i++)
        set_add(table->listed, audit->facts.items[i]);
    uint64_t *state = memory_new(table->states.words, sizeof(*state));
    for (size_t i = 0; !audit->flaw && i < json_array_size(entries); i++)
        if (!add_position(table, json_array_get(entries, i), state))
            audit->flaw =
                "its table has an entry that is no position of this game, or is there twice";
    connect(table, state);
    free(state);
    return table;
}

/* Entries are positions, or pairs of a position and a rank. Returns whether they have the
 * starts: one if the side that the region is for picks the start, and else all. */
static bool read_region(struct table *table, const json_t *region, bool ranked)
{
    memset(table->ranks, -1, table->states.count * sizeof(long));
    for (size_t i = 0; i < json_array_size(region); i++) {
        const json_t *entry = json_array_get(region, i);
        const long position = result_index(ranked ? json_array_get(entry, 0) : entry);
        const long rank = ranked ? result_index(json_array_get(entry, 1)) : 0;
        if (position < 0 || position >= table->states.count || rank < 0)
            return false;
        table->ranks[position] = rank;
    }
    int present = 0;
    for (int i = 0; i < table->starts.count; i++)
        present += table->starts.items[i] != OUTSIDE && table->ranks[table->starts.items[i]] >= 0;
    const bool picks = ranked == table->audit->claim.game->picks_start;
    return picks ? present > 0 : present == table->starts.count;
}

/* Whether the players can force a move to a rank below a limit or, unless `inwards`, to none such.
 */
static bool can_force(const struct table *table, const struct node *node, const struct set *players,
                      long limit, bool inwards)
{
    bool some = false;
    bool all = true;
    for (int i = 0; i < node->successors.count; i++) {
        if (!audit_permits(table->audit, players, node->labels.items[i]))
            continue;
        const int next = node->successors.items[i];
        const bool is_below =
            next != OUTSIDE && table->ranks[next] >= 0 && table->ranks[next] < limit;
        some |= is_below == inwards;
        all &= is_below == inwards;
    }
    return node->safe && some && (all || audit_is_member(table->audit, players, node->mover));
}

static bool check_winner(struct audit *audit, const struct set *players, const json_t *region)
{
    struct table *table = audit->inspection;
    if (!read_region(table, region, true))
        audit->flaw = WINNER_LACKS_START;
    for (int i = 0; !audit->flaw && i < table->states.count; i++) {
        const struct node *node = &table->nodes[i];
        if (table->ranks[i] >= 0 && !node->met &&
            !can_force(table, node, players, table->ranks[i], true))
            audit->flaw = WINNER_CANNOT_FORCE;
    }
    return true;
}

static bool check_loser(struct audit *audit, const struct set *players, const json_t *region)
{
    struct table *table = audit->inspection;
    if (!read_region(table, region, false))
        audit->flaw = CORE_LACKS_START;
    for (int i = 0; !audit->flaw && i < table->states.count; i++) {
        const struct node *node = &table->nodes[i];
        if (table->ranks[i] >= 0 && (node->met || can_force(table, node, players, 1, false)))
            audit->flaw = CORE_CANNOT_HOLD;
    }
    return true;
}

static void end(void *inspection)
{
    struct table *table = inspection;
    for (int i = 0; i < table->states.count; i++) {
        free(table->nodes[i].successors.items);
        free(table->nodes[i].labels.items);
    }
    states_clear(&table->states);
    free(table->nodes);
    free(table->starts.items);
    free(table->ranks);
    free(table->listed);
    free(table);
}

const struct inspector position_inspector = {.begin = begin,
                                             .check_winner = check_winner,
                                             .check_loser = check_loser,
                                             .check_bound = audit_bound,
                                             .end = end};
