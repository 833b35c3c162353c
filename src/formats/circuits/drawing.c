/* A circuit as a drawing for Graphviz, with the goal on top as in a fault tree. */
#include "decimal.h"
#include "entente/formats/circuit_files.h"

static void write_weight(FILE *out, const struct circuit_node *gate, int64_t weight)
{
    char *text = decimal_format((struct decimal){.digits = weight, .places = gate->decimals});
    fputs(text, out);
    free(text);
}

static bool has_weights(const struct circuit_node *gate)
{
    return gate->total != gate->inputs.count || gate->decimals > 0;
}

static void write_connective(FILE *out, const struct circuit_node *gate)
{
    if (gate->inputs.count == 0) {
        fputs(gate->threshold == 0 ? "TRUE" : "FALSE", out);
    } else if (!has_weights(gate) && (gate->threshold == 1 || gate->threshold == gate->total)) {
        fputs(gate->threshold == 1 ? "OR" : "AND", out);
    } else {
        write_weight(out, gate, gate->threshold);
        fputs(" of ", out);
        write_weight(out, gate, gate->total);
    }
}

static void write_node(FILE *out, const struct circuit *circuit, int number)
{
    const struct circuit_node *node = &circuit->nodes.items[number];
    fprintf(out, "  n%d [label=\"", number);
    if (node->name)
        text_write_label(out, node->name);
    if (node->label) {
        fputs("\\n", out);
        text_write_label(out, node->label);
    }
    /* A gate that only passes on its one input is neither AND nor OR. */
    if (!node->is_agent && (node->inputs.count != 1 || node->threshold != 1 || has_weights(node))) {
        fputs(node->name ? "\\n" : "", out);
        write_connective(out, node);
    }
    fprintf(out, "\"%s%s];\n", node->is_agent ? ", shape=ellipse" : "",
            circuit->goal == literal_of(number) ? ", peripheries=2" : "");
}

static void write_wires(FILE *out, const struct circuit_node *gate, int number)
{
    for (int i = 0; i < gate->inputs.count; i++) {
        const struct wire wire = gate->inputs.items[i];
        fprintf(out, "  n%d -> n%d", number, literal_node(wire.literal));
        if (literal_is_negated(wire.literal)) {
            fputs(" [label=\"not\", style=dashed]", out);
        } else if (has_weights(gate)) {
            fputs(" [label=\"", out);
            write_weight(out, gate, wire.weight);
            fputs("\"]", out);
        }
        fputs(";\n", out);
    }
}

void circuit_dot_write(FILE *out, const struct circuit *circuit)
{
    fputs("digraph circuit {\n  node [shape=box];\n  edge [dir=back];\n", out);
    if (literal_is_negated(circuit->goal))
        fprintf(out, "  goal [label=\"NOT\", peripheries=2];\n  goal -> n%d;\n",
                literal_node(circuit->goal));
    for (int node = 0; node < circuit->nodes.count; node++)
        write_node(out, circuit, node);
    for (int node = 0; node < circuit->nodes.count; node++)
        write_wires(out, &circuit->nodes.items[node], node);
    fputs("}\n", out);
}
