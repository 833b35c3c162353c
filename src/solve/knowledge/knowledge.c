/* Known winners and cores, as lists and as the diagrams of all that they decide. */
#include "entente/solve/knowledge.h"

#include <assert.h>
#include <string.h>

struct knowledge *knowledge_new(int agent_count)
{
    struct knowledge *knowledge = memory_new(1, sizeof(*knowledge));
    knowledge->references = 1;
    knowledge->agent_count = agent_count;
    knowledge->order = memory_new(agent_count, sizeof(int));
    for (int agent = 0; agent < agent_count; agent++)
        knowledge->order[agent] = agent;
    knowledge->saved = memory_new(1, sizeof(*knowledge->saved));
    dd_reserve(knowledge_has_diagrams(knowledge) ? agent_count : 0);
    return knowledge;
}

bool knowledge_require_diagrams(const struct knowledge *knowledge, const char *user,
                                struct error *error)
{
    if (knowledge_has_diagrams(knowledge))
        return true;
    return error_set(
        error, "%s needs a decision diagram, which may have %d agents or moves, and there are %d",
        user, KNOWLEDGE_MOST_VARIABLES, knowledge->agent_count);
}

struct knowledge *knowledge_keep(struct knowledge *knowledge)
{
    knowledge->references++;
    return knowledge;
}

void knowledge_release(struct knowledge *knowledge)
{
    if (!knowledge || --knowledge->references > 0)
        return;
    set_list_clear(&knowledge->winners);
    set_list_clear(&knowledge->cores);
    dd_store(&knowledge->winning, DD_FALSE);
    dd_store(&knowledge->losing, DD_FALSE);
    dd_store(&knowledge->saved->diagram, DD_FALSE);
    json_decref(knowledge->saved->winners);
    json_decref(knowledge->saved->cores);
    json_decref(knowledge->saved->winning);
    free(knowledge->saved);
    free(knowledge->order);
    free(knowledge->family.nodes.items);
    free(knowledge);
}

bool knowledge_wins(const struct knowledge *knowledge, const struct set *coalition)
{
    for (int i = knowledge->folded_winners; i < knowledge->winners.count; i++)
        if (set_within(knowledge->winners.items[i], coalition))
            return true;
    return dd_holds_in_order(knowledge->winning, coalition, knowledge->order);
}

bool knowledge_loses(const struct knowledge *knowledge, const struct set *coalition)
{
    if (knowledge->complete)
        return !knowledge_wins(knowledge, coalition);
    /* There may be very many cores, and the first word mostly settles each without a call. */
    for (int i = knowledge->folded_cores; i < knowledge->cores.count; i++) {
        const struct set *core = knowledge->cores.items[i];
        if (!(core->word_count > 0 && core->words[0] & coalition->words[0]) &&
            !set_meets(core, coalition))
            return true;
    }
    return dd_holds(knowledge->losing, coalition);
}

bool knowledge_add_winner(struct knowledge *knowledge, const struct set *coalition)
{
    if (knowledge_wins(knowledge, coalition))
        return false;
    LIST_PUSH(knowledge->winners, set_copy(coalition));
    return true;
}

bool knowledge_add_core(struct knowledge *knowledge, const struct set *core)
{
    struct set *outsiders = set_complement(core);
    const bool news = !knowledge_loses(knowledge, outsiders);
    if (news)
        LIST_PUSH(knowledge->cores, set_copy(core));
    free(outsiders);
    return news;
}

void knowledge_complete(struct knowledge *knowledge, dd winners, const int *order)
{
    if (knowledge->complete)
        return;
    memmove(knowledge->order, order, knowledge->agent_count * sizeof(int));
    dd_store(&knowledge->winning, winners);
    dd_store(&knowledge->losing, DD_FALSE);
    knowledge->folded_winners = knowledge->winners.count;
    knowledge->folded_cores = knowledge->cores.count;
    knowledge->complete = true;
}

struct addition {
    struct knowledge *knowledge;
    dd winners;
    bool complete;
    const struct set *winner; /* whose supersets stand in for `winners`, or NULL */
};

static void add_family(void *context)
{
    const struct addition *addition = context;
    struct knowledge *knowledge = addition->knowledge;
    if (knowledge->complete)
        return;
    dd_store(&knowledge->winning,
             dd_or(knowledge->winning,
                   addition->winner ? dd_cube(addition->winner, true) : addition->winners));
    if (addition->complete)
        knowledge_complete(knowledge, knowledge->winning, knowledge->order);
}

bool knowledge_add_family(struct knowledge *knowledge, dd winners, bool complete)
{
    return dd_guard(
        add_family,
        &(struct addition){.knowledge = knowledge, .winners = winners, .complete = complete});
}

bool knowledge_add_only_winner(struct knowledge *knowledge, const struct set *winner)
{
    return dd_guard(add_family,
                    &(struct addition){.knowledge = knowledge, .complete = true, .winner = winner});
}

dd knowledge_cube(const struct knowledge *knowledge, const struct set *agents, bool value)
{
    dd cube = DD_TRUE;
    for (int variable = knowledge->agent_count - 1; variable >= 0; variable--)
        if (set_has(agents, knowledge->order[variable]))
            cube = dd_and(dd_literal(variable, value), cube);
    return cube;
}

const struct dd_table *knowledge_family(struct knowledge *knowledge)
{
    assert(knowledge->complete);
    if (knowledge->family.nodes.count == 0)
        knowledge->family = dd_flatten(knowledge->winning, knowledge->agent_count);
    return &knowledge->family;
}

int64_t knowledge_cheapest(struct knowledge *knowledge, dd coalitions, const int64_t *wages,
                           struct set *chosen)
{
    const int count = knowledge->agent_count;
    const bool is_kept = knowledge->complete && coalitions == knowledge->winning;
    const struct dd_table table =
        is_kept ? *knowledge_family(knowledge) : dd_flatten(coalitions, count);
    int64_t *weights = memory_new(count, sizeof(int64_t));
    for (int variable = 0; variable < count; variable++)
        weights[variable] = wages[knowledge->order[variable]];
    struct set *variables = set_new(count);
    const int64_t least = dd_table_cheapest(&table, weights, variables);
    if (least >= 0)
        set_clear(chosen);
    SET_EACH(variable, variables)
        set_add(chosen, knowledge->order[variable]);
    free(variables);
    free(weights);
    if (!is_kept)
        free(table.nodes.items);
    return least;
}

void knowledge_copy(struct knowledge *knowledge, const struct knowledge *other)
{
    for (int i = 0; i < other->winners.count; i++)
        LIST_PUSH(knowledge->winners, set_copy(other->winners.items[i]));
    for (int i = 0; i < other->cores.count; i++)
        LIST_PUSH(knowledge->cores, set_copy(other->cores.items[i]));
    dd_store(&knowledge->winning, other->winning);
    dd_store(&knowledge->losing, other->losing);
    knowledge->folded_winners = other->folded_winners;
    knowledge->folded_cores = other->folded_cores;
    knowledge->complete = other->complete;
    memcpy(knowledge->order, other->order, other->agent_count * sizeof(int));
}

json_t *knowledge_summary(const struct knowledge *knowledge)
{
    const int winners = knowledge->winners.count;
    const int cores = knowledge->cores.count;
    if (knowledge->complete)
        return json_string("knows every winner");
    if (winners + cores == 0)
        return json_string("knows nothing yet");
    return json_sprintf("knows %d winner%s, %d core%s", winners, text_plural(winners), cores,
                        text_plural(cores));
}

static void fold_winner(void *context)
{
    struct knowledge *knowledge = context;
    const dd supersets = dd_cube(knowledge->winners.items[knowledge->folded_winners], true);
    dd_store(&knowledge->winning, dd_or(knowledge->winning, supersets));
    knowledge->folded_winners++;
}

static void fold_core(void *context)
{
    struct knowledge *knowledge = context;
    const dd avoiders = dd_cube(knowledge->cores.items[knowledge->folded_cores], false);
    dd_store(&knowledge->losing, dd_or(knowledge->losing, avoiders));
    knowledge->folded_cores++;
}

bool knowledge_fold(struct knowledge *knowledge)
{
    assert(knowledge_has_diagrams(knowledge));
    if (knowledge->folded_winners < knowledge->winners.count)
        dd_guard(fold_winner, knowledge);
    else if (knowledge->folded_cores < knowledge->cores.count)
        dd_guard(fold_core, knowledge);
    else
        return true;
    return false;
}
