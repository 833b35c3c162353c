/* What the readers of circuits have in common: top gates, cycles, and the summary for `load`. */
#include "reading.h"

#include <assert.h>

#include "entente/base/map.h"

enum { NAMES_SHOWN = 8 };

struct set *circuit_find_inputs(const struct circuit *circuit)
{
    struct set *used = set_new(circuit->nodes.count);
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        for (int i = 0; i < gate->inputs.count; i++)
            set_add(used, literal_variable(gate->inputs.items[i].literal));
    }
    return used;
}

int_list circuit_find_tops(const struct circuit *circuit)
{
    struct set *used = circuit_find_inputs(circuit);
    int_list tops = {0};
    for (int node = 0; node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        if (!gate->is_agent && gate->name && !set_has(used, node))
            LIST_PUSH(tops, node);
    }
    free(used);
    return tops;
}

const char *circuit_find_repeat(const struct circuit *circuit, const int *literals, int count)
{
    struct map places = {0};
    const char *name = NULL;
    for (int i = 0; i < count && !name; i++)
        if (map_intern(&places, literals[i], i) != i)
            name = circuit_at(circuit, literals[i])->name;
    map_free(&places);
    return name;
}

/* A new text with the first names among some nodes. */
static char *join_names(const struct circuit *circuit, const int_list *nodes, const char *between)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int named = 0;
    for (int i = 0; i < nodes->count; i++) {
        const char *name = circuit->nodes.items[nodes->items[i]].name;
        if (!name || named++ >= NAMES_SHOWN)
            continue;
        fputs(named > 1 ? between : "", out);
        text_write_name(out, name);
    }
    if (named > NAMES_SHOWN)
        fprintf(out, "%s%d more", between, named - NAMES_SHOWN);
    return text_end(&builder);
}

int circuit_require_top(const struct circuit *circuit, const int_list *tops, const char *file,
                        const char *advice, struct error *error)
{
    assert(tops->count > 0);
    if (tops->count == 1)
        return tops->items[0];
    const struct place place = {.file = file, .line = circuit->nodes.items[tops->items[1]].line};
    char *names = join_names(circuit, tops, ", ");
    error_at(error, &place, -1, "there are %d top gates, which no other gate uses: %s; %s",
             tops->count, names, advice);
    free(names);
    return -1;
}

bool circuit_refuse_cycle(const struct circuit *circuit, const char *file, const char *advice,
                          struct error *error)
{
    const int_list cycle = circuit_find_cycle(circuit);
    if (cycle.count == 0)
        return true;
    /* Only a name can lead back into a formula, so the cycle has one. */
    int first = 0;
    while (!circuit->nodes.items[cycle.items[first]].name)
        first++;
    assert(first < cycle.count);
    const struct circuit_node *gate = &circuit->nodes.items[cycle.items[first]];
    char *names = join_names(circuit, &cycle, " -> ");
    error_at(error, &(struct place){.file = file, .line = gate->line}, -1,
             "the gate '%s' depends on itself, in the cycle %s -> %s; %s", gate->name, names,
             gate->name, advice);
    free(names);
    free(cycle.items);
    return false;
}

void circuit_summarize(struct circuit *circuit, const struct names *ignored, const char *format,
                       ...)
{
    const int agents = circuit_agent_count(circuit);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%d agent%s", agents, text_plural(agents));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    if (names_count(ignored) > 0) {
        struct set *all = set_new_full(names_count(ignored));
        fputs("; ignored ", out);
        names_write_set(out, ignored, all, NAMES_SHOWN);
        free(all);
    }
    char *summary = text_end(&builder);
    result_put(circuit->notes, "ignored", result_names(ignored));
    result_put_text(circuit->notes, "summary", summary);
    free(summary);
}

void circuit_summarize_gates(struct circuit *circuit, const struct names *ignored, const char *goal,
                             const char *remark)
{
    int gates = 0;
    for (int node = circuit_agent_count(circuit); node < circuit->nodes.count; node++)
        gates += circuit->nodes.items[node].name != NULL;
    result_put_number(circuit->notes, "gates", gates);
    result_put_text(circuit->notes, "goal", goal);
    circuit_summarize(circuit, ignored, ", %d gate%s; the goal is %s%s", gates, text_plural(gates),
                      goal, remark);
}
