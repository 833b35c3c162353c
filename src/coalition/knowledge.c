/* Known winners and cores, as lists and as the diagrams of all that they decide. */
#include "entente/knowledge.h"

struct knowledge *knowledge_new(int agent_count)
{
    struct knowledge *knowledge = memory_new(1, sizeof(*knowledge));
    knowledge->references = 1;
    knowledge->agent_count = agent_count;
    dd_reserve(agent_count);
    return knowledge;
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
    free(knowledge);
}

bool knowledge_wins(const struct knowledge *knowledge, const struct set *coalition)
{
    for (int i = knowledge->folded_winners; i < knowledge->winners.count; i++)
        if (set_within(knowledge->winners.items[i], coalition))
            return true;
    return dd_holds(knowledge->winning, coalition);
}

bool knowledge_loses(const struct knowledge *knowledge, const struct set *coalition)
{
    for (int i = knowledge->folded_cores; i < knowledge->cores.count; i++)
        if (!set_meets(knowledge->cores.items[i], coalition))
            return true;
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
    dd_store(&knowledge->winning,
             dd_or(knowledge->winning,
                   addition->winner ? dd_cube(addition->winner, true) : addition->winners));
    if (addition->complete) {
        dd_store(&knowledge->losing, dd_not(knowledge->winning));
        knowledge->folded_winners = knowledge->winners.count;
        knowledge->folded_cores = knowledge->cores.count;
        knowledge->complete = true;
    }
}

bool knowledge_add_family(struct knowledge *knowledge, dd winners, bool complete)
{
    return dd_guard(add_family, &(struct addition){knowledge, winners, complete});
}

bool knowledge_add_only_winner(struct knowledge *knowledge, const struct set *winner)
{
    return dd_guard(add_family, &(struct addition){knowledge, DD_FALSE, true, winner});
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
    if (knowledge->folded_winners < knowledge->winners.count)
        dd_guard(fold_winner, knowledge);
    else if (knowledge->folded_cores < knowledge->cores.count)
        dd_guard(fold_core, knowledge);
    else
        return true;
    return false;
}
