/* Knowledge in saved sessions. The losers' diagram is left out, as it follows from the rest. */
#include "entente/solve/knowledge.h"

#include <assert.h>

/* A list that has been handed out is never changed, so a longer one takes its place. */
static void save_sets(json_t **saved, const set_list *sets)
{
    const int known = (int)json_array_size(*saved);
    assert(known <= sets->count);
    if (*saved && known == sets->count)
        return;
    json_t *lists = *saved ? json_copy(*saved) : json_array();
    for (int i = known; i < sets->count; i++) {
        json_t *members = json_array();
        SET_EACH(agent, sets->items[i])
            json_array_append_new(members, json_integer(agent));
        json_array_append_new(lists, members);
    }
    json_decref(*saved);
    *saved = lists;
}

json_t *knowledge_save(const struct knowledge *knowledge)
{
    struct saved_knowledge *lists = knowledge->saved;
    save_sets(&lists->winners, &knowledge->winners);
    save_sets(&lists->cores, &knowledge->cores);
    if (!lists->winning || lists->diagram != knowledge->winning) {
        json_t *winning = dd_to_json(knowledge->winning);
        json_decref(lists->winning);
        lists->winning = winning;
        dd_store(&lists->diagram, knowledge->winning);
    }
    json_t *saved = json_pack("{sOsOsOsb}", "winners", lists->winners, "cores", lists->cores,
                              "winning", lists->winning, "complete", knowledge->complete);
    if (knowledge->complete)
        result_put(saved, "order", result_integers(knowledge->order, knowledge->agent_count));
    return saved;
}

/* Without a list, the agents are in their own order. */
static bool restore_order(struct knowledge *knowledge, const json_t *order)
{
    if (!order)
        return true;
    struct set *seen = set_new(knowledge->agent_count);
    for (int variable = 0; variable < knowledge->agent_count; variable++) {
        const long agent = result_index(json_array_get(order, variable));
        if (agent < 0 || agent >= knowledge->agent_count)
            break;
        knowledge->order[variable] = (int)agent;
        set_add(seen, (int)agent);
    }
    const bool is_permutation = set_count(seen) == knowledge->agent_count;
    free(seen);
    return is_permutation && knowledge->complete;
}

static bool restore_sets(set_list *sets, const json_t *lists, int size)
{
    for (size_t i = 0; i < json_array_size(lists); i++) {
        const json_t *members = json_array_get(lists, i);
        LIST_PUSH(*sets, set_new(size));
        for (size_t j = 0; j < json_array_size(members); j++) {
            const long agent = result_index(json_array_get(members, j));
            if (agent < 0 || agent >= size)
                return false;
            set_add(sets->items[i], (int)agent);
        }
    }
    return json_is_array(lists);
}

bool knowledge_restore(struct knowledge *knowledge, const json_t *saved)
{
    const int size = knowledge->agent_count;
    if (!restore_sets(&knowledge->winners, json_object_get(saved, "winners"), size))
        return false;
    if (!restore_sets(&knowledge->cores, json_object_get(saved, "cores"), size))
        return false;
    /* Diagrams once had no limit. The lists hold without them. */
    if (!knowledge_has_diagrams(knowledge))
        return true;
    if (!dd_from_json(&knowledge->winning, json_object_get(saved, "winning"), 0, size))
        return false;
    if (result_get_flag(saved, "complete"))
        knowledge_complete(knowledge, knowledge->winning, knowledge->order);
    return restore_order(knowledge, json_object_get(saved, "order"));
}
