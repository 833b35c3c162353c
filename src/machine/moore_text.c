/* Between a Moore machine's table and the .machine format. */
#include "entente/machine/moore.h"

void moore_labels_free(struct moore_labels *labels)
{
    free(labels->agents);
    text_list_clear(&labels->guards);
    text_list_clear(&labels->outputs);
}

/* A silent start can be left out if it always leads to a state that would stay put on the same
 * symbols. Returns that state, or else 0. */
static int true_start(const struct moore *moore)
{
    const struct moore_state *start = &moore->states.items[0];
    if (start->output != MOORE_SILENT || start->edge_count == 0)
        return 0;
    const int target = moore->edges.items[0].next;
    MOORE_EDGES(edge, moore, 0) {
        const int then = moore_next(moore, target, moore->edges.items[edge].symbol);
        if (moore->edges.items[edge].next != target || (then >= 0 && then != target))
            return 0;
    }
    return target;
}

static void write_state_name(FILE *out, const struct moore *moore, int state)
{
    const bool has_silent_start = moore->states.items[0].output == MOORE_SILENT;
    if (state == 0 && has_silent_start)
        fputs("start", out);
    else
        fprintf(out, "s%d", state - has_silent_start);
}

static int by_target(const void *a, const void *b)
{
    const struct moore_edge *first = a;
    const struct moore_edge *second = b;
    return first->next != second->next ? first->next - second->next
                                       : first->symbol - second->symbol;
}

/* Exclusive guards with one target are joined, and staying put needs no line. */
static void write_state(FILE *out, const struct moore *moore, const struct moore_labels *labels,
                        int state)
{
    const struct moore_state *here = &moore->states.items[state];
    fputs("state ", out);
    write_state_name(out, moore, state);
    fprintf(out, "\n%s", here->output == MOORE_SILENT ? "" : labels->outputs.items[here->output]);
    if (here->edge_count == 0)
        return;
    struct moore_edge *edges =
        memory_copy(moore->edges.items + here->first_edge, here->edge_count, sizeof(*edges));
    if (labels->exclusive)
        qsort(edges, here->edge_count, sizeof(*edges), by_target);
    for (int i = 0; i < here->edge_count; i++) {
        const char *guard = labels->guards.items[edges[i].symbol];
        if (labels->exclusive && edges[i].next == state)
            continue;
        if (labels->exclusive && i > 0 && edges[i].next == edges[i - 1].next) {
            fprintf(out, " or %s", guard);
        } else {
            fputs("  goto ", out);
            write_state_name(out, moore, edges[i].next);
            fprintf(out, "%s%s", *guard ? " if " : "", guard);
        }
        if (!labels->exclusive || i + 1 == here->edge_count || edges[i].next != edges[i + 1].next)
            fputc('\n', out);
    }
    free(edges);
}

char *moore_text(const struct moore *moore, const struct moore_labels *labels)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const int start = labels->exclusive ? true_start(moore) : 0;
    fprintf(out, "agents %s\n", labels->agents);
    write_state(out, moore, labels, start);
    for (int state = 1; state < moore->states.count; state++)
        if (state != start)
            write_state(out, moore, labels, state);
    return text_end(&builder);
}

int machine_intern_outputs(struct names *outputs, const struct machine *machine, int state,
                           const struct map *used)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < machine->states.items[state].outputs.count; i++) {
        const struct machine_output *output = &machine->states.items[state].outputs.items[i];
        if (used && map_find(used, map_pair(state, output->action)) < 0)
            continue;
        fputs("  ", out);
        machine_write_name(out, names_at(&machine->agents, output->agent));
        fputs(" does ", out);
        machine_write_name(out, names_at(&machine->actions, output->action));
        fprintf(out, "%s%s\n", output->guard ? " if " : "",
                output->guard ? output->guard->text : "");
    }
    char *lines = text_end(&builder);
    const int number = names_intern(outputs, lines);
    free(lines);
    return number;
}

static char *agents_text(const struct machine *machine)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < names_count(&machine->agents); agent++) {
        fputs(agent ? " " : "", out);
        machine_write_name(out, names_at(&machine->agents, agent));
    }
    return text_end(&builder);
}

void moore_from_machine(struct moore *moore, struct moore_labels *labels,
                        const struct machine *machine)
{
    struct names guards = {0};
    struct names outputs = {0};
    int *ranks = memory_new(machine->states.count, sizeof(int)); /* from 1, once reached */
    int_list reached = {0};
    LIST_PUSH(reached, 0);
    ranks[0] = 1;
    for (int i = 0; i < reached.count; i++) {
        const struct machine_state *state = &machine->states.items[reached.items[i]];
        moore_add_state(moore, machine_intern_outputs(&outputs, machine, reached.items[i], NULL));
        for (int j = 0; j < state->transitions.count; j++) {
            const struct machine_transition *move = &state->transitions.items[j];
            if (!ranks[move->next]) {
                LIST_PUSH(reached, move->next);
                ranks[move->next] = reached.count;
            }
            moore_add_edge(moore, names_intern(&guards, move->guard ? move->guard->text : ""),
                           ranks[move->next] - 1);
        }
    }
    *labels = (struct moore_labels){.agents = agents_text(machine),
                                    .guards = names_to_list(&guards),
                                    .outputs = names_to_list(&outputs)};
    free(reached.items);
    free(ranks);
}
