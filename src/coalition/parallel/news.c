/* The news of a search as JSON. A set goes as the numbers of its members. */
#include "news.h"

struct told news_all(const struct seek *seek)
{
    return (struct told){.cores = seek->knowledge->cores.count,
                         .winners = seek->knowledge->winners.count,
                         .clauses = seek->clauses.count,
                         .upper = seek->upper};
}

static void add_set(json_t *message, const char *field, const struct set *set)
{
    json_t *members = json_array();
    SET_EACH(agent, set)
        json_array_append_new(members, json_integer(agent));
    if (!json_object_get(message, field))
        result_put(message, field, json_array());
    json_array_append_new(json_object_get(message, field), members);
}

void news_gather(const struct seek *seek, struct told *told, json_t *message)
{
    const struct knowledge *knowledge = seek->knowledge;
    for (int i = told->cores; i < knowledge->cores.count; i++)
        add_set(message, "cores", knowledge->cores.items[i]);
    for (int i = told->winners; i < knowledge->winners.count; i++)
        add_set(message, "winners", knowledge->winners.items[i]);
    for (int i = told->clauses; i < seek->clauses.count; i++) {
        add_set(message, "clause_members", seek->clauses.items[i].members);
        add_set(message, "clause_cores", seek->clauses.items[i].core);
    }
    if (seek->upper < told->upper) {
        json_object_del(message, "best");
        add_set(message, "best", seek->best);
        result_put(message, "upper", json_integer(seek->upper));
    }
    *told = news_all(seek);
}

/* Replaces a set by one of a field's. Returns false if there are not so many. */
static bool read_set(const json_t *message, const char *field, int index, struct set *set)
{
    const json_t *members = json_array_get(json_object_get(message, field), index);
    set_clear(set);
    for (size_t i = 0; i < json_array_size(members); i++)
        set_add(set, (int)json_integer_value(json_array_get(members, i)));
    return members != NULL;
}

void news_absorb(struct seek *seek, const json_t *message)
{
    struct set *set = set_new(seek->agent_count);
    for (int i = 0; read_set(message, "cores", i, set); i++)
        if (knowledge_add_core(seek->knowledge, set))
            seek_emit(seek, "core", set, "from a worker");
    for (int i = 0; read_set(message, "winners", i, set); i++)
        knowledge_add_winner(seek->knowledge, set);
    if (read_set(message, "best", 0, set))
        seek_offer(seek, set, json_integer_value(json_object_get(message, "upper")),
                   "from a worker");
    for (int i = 0; read_set(message, "clause_members", i, set); i++) {
        const struct clause clause = {.members = set_copy(set), .core = set_new(seek->agent_count)};
        read_set(message, "clause_cores", i, clause.core);
        LIST_PUSH(seek->clauses, clause);
    }
    free(set);
}
