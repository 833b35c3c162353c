/* A circuit as clauses, by Plaisted and Greenbaum's encoding: a gate's variable implies that enough
 * of its inputs hold. A k-of-n gate becomes a sequential counter. */
#include "encoding.h"

#include <assert.h>

bool circuit_can_be_encoded(const struct circuit *circuit)
{
    return !circuit->has_weights && circuit_counter_cells(circuit) <= CIRCUIT_MAX_COUNTER_CELLS;
}

static void add_implication(struct sat *sat, int premise, int conclusion)
{
    if (premise != conclusion)
        sat_add_clause(sat, (int[]){-premise, conclusion}, 2);
}

/* After each input, counts[j] implies that j of the inputs so far hold. Only those counts are made
 * that can still reach the threshold. */
static void encode_counter(struct sat *sat, int gate, const int_list *inputs, int threshold)
{
    int *counts = memory_new(threshold + 1, sizeof(int));
    for (int i = 0; i < inputs->count; i++) {
        const int least = threshold - (inputs->count - 1 - i);
        for (int j = i + 1 < threshold ? i + 1 : threshold; j >= 1 && j >= least; j--) {
            const int count = sat_new_variable(sat);
            const int length = counts[j] ? 3 : 2;
            sat_add_clause(sat, (int[]){-count, inputs->items[i], counts[j]}, length);
            if (j > 1)
                add_implication(sat, count, counts[j - 1]);
            counts[j] = count;
        }
    }
    add_implication(sat, gate, counts[threshold]);
    free(counts);
}

static void encode_gate(struct sat *sat, const int *variables, const struct circuit *circuit,
                        int gate)
{
    const int64_t threshold = circuit_threshold(circuit, gate);
    const int variable = variables[gate];
    int_list inputs = {0};
    for (int i = 0; i < circuit_at(circuit, gate)->inputs.count; i++)
        LIST_PUSH(inputs, variables[circuit_input(circuit, gate, i).literal]);
    if (threshold > inputs.count) {
        sat_add_clause(sat, (int[]){-variable}, 1);
    } else if (threshold == inputs.count) {
        for (int i = 0; i < inputs.count; i++)
            add_implication(sat, variable, inputs.items[i]);
    } else if (threshold == 1) {
        LIST_PUSH(inputs, -variable);
        sat_add_clause(sat, inputs.items, inputs.count);
    } else if (threshold > 1) {
        encode_counter(sat, variable, &inputs, (int)threshold);
    }
    free(inputs.items);
}

/* How many wires read each node. */
static int *count_readers(const struct circuit *circuit)
{
    int *readers = memory_new(circuit->nodes.count, sizeof(int));
    readers[literal_variable(circuit->goal)]++;
    for (int node = 0; node < circuit->nodes.count; node++)
        for (int i = 0; i < circuit->nodes.items[node].inputs.count; i++)
            readers[literal_variable(circuit->nodes.items[node].inputs.items[i].literal)]++;
    return readers;
}

static void assign(int *variables, int literal, int variable)
{
    variables[literal] = variable;
    variables[literal_not(literal)] = -variable;
}

/* A gate that only one AND reads need hold only when that does, and so takes its variable. The cone
 * has the reader first. */
static void assign_gates(struct sat *sat, int *variables, const struct circuit *circuit,
                         const int_list *cone)
{
    int *readers = count_readers(circuit);
    for (int next = 0; next < cone->count; next++) {
        const int gate = cone->items[next];
        const struct circuit_node *node = circuit_at(circuit, gate);
        if (!variables[gate])
            assign(variables, gate, sat_new_variable(sat));
        if (circuit->has_negation || circuit_threshold(circuit, gate) != node->total)
            continue;
        for (int i = 0; i < node->inputs.count; i++) {
            const int input = circuit_input(circuit, gate, i).literal;
            if (!variables[input] && readers[literal_variable(input)] == 1)
                assign(variables, input, variables[gate]);
        }
    }
    free(readers);
}

int *circuit_encode(struct sat *sat, const struct circuit *circuit, int goal, const int *agents)
{
    assert(!circuit->has_weights);
    int *variables = memory_new(literal_of(circuit->nodes.count), sizeof(int));
    for (int agent = 0; agent < circuit_agent_count(circuit); agent++)
        assign(variables, literal_of(agent), agents ? agents[agent] : sat_new_variable(sat));
    int_list cone = circuit_cone(circuit, goal);
    assign_gates(sat, variables, circuit, &cone);
    for (int i = 0; i < cone.count; i++)
        if (!circuit_at(circuit, cone.items[i])->is_agent)
            encode_gate(sat, variables, circuit, cone.items[i]);
    sat_add_clause(sat, &variables[goal], 1);
    free(cone.items);
    return variables;
}
