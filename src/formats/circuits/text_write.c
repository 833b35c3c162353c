/* Writes a circuit in its text form, from the goal down.
 *
 * A gate with a name gets a definition. One without is written in place, unless it is shared or too
 * deep; then it is given a name too. So the text grows only as the circuit does. */
#include <assert.h>
#include <string.h>

#include "decimal.h"
#include "entente/base/exact.h"
#include "entente/formats/circuit_files.h"

enum { DEEPEST_IN_PLACE = 8, LINE_WIDTH = 72 };

struct writer {
    const struct circuit *circuit;
    FILE *out;
    int column;
    int *uses;
    struct names taken;
    int_list copies; /* of each taken name: the last number that was added to tell it apart */
    int *names;      /* of each node among those, plus one; 0 until it has one */
    int_list queue;  /* the gates that have been named, and need definitions */
};

static void put(struct writer *writer, const char *text)
{
    fputs(text, writer->out);
    writer->column += (int)strlen(text);
}

static void end_line(struct writer *writer)
{
    fputc('\n', writer->out);
    writer->column = 0;
}

/* A blank, or a new line if this one is full. */
static void put_space(struct writer *writer)
{
    if (writer->column < LINE_WIDTH) {
        put(writer, " ");
        return;
    }
    end_line(writer);
    put(writer, "    ");
}

static void put_name(struct writer *writer, const char *name)
{
    if (circuit_text_is_bare(name))
        text_write_name(writer->out, name);
    else
        text_write_quoted(writer->out, name);
    writer->column += (int)strlen(name);
}

static void put_decimal(struct writer *writer, int64_t digits, int places)
{
    char *text = decimal_format((struct decimal){.digits = digits, .places = places});
    put(writer, text);
    free(text);
}

static void put_label(struct writer *writer, const char *label)
{
    if (!label)
        return;
    put(writer, " label ");
    text_write_quoted(writer->out, label);
    writer->column += (int)strlen(label);
}

/* Gives a node its own name if that is free, and otherwise a numbered one. */
static void name_node(struct writer *writer, int node)
{
    const char *own = writer->circuit->nodes.items[node].name;
    char *stem = text_copy(own && *own ? own : "part");
    for (char *at = strpbrk(stem, "\r\n"); at; at = strpbrk(at, "\r\n"))
        *at = ' ';
    const int first = names_intern(&writer->taken, stem);
    int name = first;
    while (name < writer->copies.count) {
        char *numbered = text_format("%s/%d", stem, ++writer->copies.items[first]);
        name = names_intern(&writer->taken, numbered);
        free(numbered);
    }
    LIST_PUSH(writer->copies, 1);
    writer->names[node] = name + 1;
    free(stem);
}

static const char *name_of(const struct writer *writer, int node)
{
    assert(writer->taken.list.items && writer->names[node] > 0 &&
           writer->names[node] <= names_count(&writer->taken));
    return names_at(&writer->taken, writer->names[node] - 1);
}

/* Whether a gate is written with `of`. A threshold out of reach is allowed only with weights. */
static bool has_weights(const struct circuit_node *gate)
{
    return gate->total != gate->inputs.count || gate->decimals > 0 || gate->threshold > gate->total;
}

static bool is_junction(const struct circuit_node *gate)
{
    return gate->inputs.count > 0 && !has_weights(gate) &&
           (gate->threshold == 1 || gate->threshold == gate->total);
}

static void put_formula(struct writer *writer, const struct circuit_node *gate, int depth);

static void put_literal(struct writer *writer, int literal, int depth)
{
    const int node = literal_variable(literal);
    const struct circuit_node *gate = circuit_at(writer->circuit, literal);
    if (!writer->names[node] &&
        (gate->name || writer->uses[node] > 1 || depth > DEEPEST_IN_PLACE)) {
        name_node(writer, node);
        LIST_PUSH(writer->queue, node);
    }
    put(writer, literal_is_negated(literal) ? "not " : "");
    if (writer->names[node]) {
        put_name(writer, name_of(writer, node));
        return;
    }
    const bool has_brackets = is_junction(gate) && (depth > 0 || literal_is_negated(literal));
    put(writer, has_brackets ? "(" : "");
    put_formula(writer, gate, depth);
    put(writer, has_brackets ? ")" : "");
}

static void put_formula(struct writer *writer, const struct circuit_node *gate, int depth)
{
    if (gate->inputs.count == 0) {
        put(writer, gate->threshold == 0 ? "true" : "false");
        return;
    }
    if (is_junction(gate)) {
        for (int i = 0; i < gate->inputs.count; i++) {
            if (i > 0) {
                put_space(writer);
                put(writer, gate->threshold == 1 ? "or " : "and ");
            }
            put_literal(writer, gate->inputs.items[i].literal, depth + 1);
        }
        return;
    }
    put_decimal(writer, gate->threshold, gate->decimals);
    put(writer, " of (");
    for (int i = 0; i < gate->inputs.count; i++) {
        if (i > 0) {
            put(writer, ",");
            put_space(writer);
        }
        put_literal(writer, gate->inputs.items[i].literal, depth + 1);
        if (has_weights(gate)) {
            put(writer, ": ");
            put_decimal(writer, gate->inputs.items[i].weight, gate->decimals);
        }
    }
    put(writer, ")");
}

static void put_wage(struct writer *writer, double wage)
{
    char *text = text_format(" cost %.15g", wage);
    put(writer, text);
    free(text);
}

/* Odds that a law has given need all their digits to read back the same. */
static void put_odds(struct writer *writer, double odds)
{
    int64_t digits = 0;
    char *text =
        text_format(" odds %.*g", exact_places(odds, &digits) < 0 ? 17 : EXACT_DIGITS, odds);
    put(writer, text);
    free(text);
}

/* Those with a label get a line each. */
static void put_agents(struct writer *writer)
{
    for (int agent = 0; agent < circuit_agent_count(writer->circuit); agent++) {
        const struct circuit_node *node = &writer->circuit->nodes.items[agent];
        if (writer->column > 0 && (node->label || writer->column >= LINE_WIDTH))
            end_line(writer);
        put(writer, writer->column > 0 ? ", " : node->label ? "agent " : "agents ");
        name_node(writer, agent);
        put_name(writer, node->name);
        if (node->wage != 1)
            put_wage(writer, node->wage);
        if (node->odds >= 0)
            put_odds(writer, node->odds);
        put_label(writer, node->label);
        if (node->label)
            end_line(writer);
    }
    if (writer->column > 0)
        end_line(writer);
}

void circuit_text_write(FILE *out, const struct circuit *circuit)
{
    struct writer writer = {.circuit = circuit,
                            .out = out,
                            .uses = memory_new(circuit->nodes.count, sizeof(int)),
                            .names = memory_new(circuit->nodes.count, sizeof(int))};
    writer.uses[literal_variable(circuit->goal)]++;
    for (int node = 0; node < circuit->nodes.count; node++)
        for (int i = 0; i < circuit->nodes.items[node].inputs.count; i++)
            writer.uses[literal_variable(circuit->nodes.items[node].inputs.items[i].literal)]++;

    put_agents(&writer);
    end_line(&writer);
    put(&writer, "goal ");
    put_literal(&writer, circuit->goal, 0);
    end_line(&writer);
    for (int i = 0; i < writer.queue.count; i++) {
        const struct circuit_node *gate = &circuit->nodes.items[writer.queue.items[i]];
        put_name(&writer, name_of(&writer, writer.queue.items[i]));
        put_label(&writer, gate->label);
        put(&writer, " = ");
        put_formula(&writer, gate, 0);
        end_line(&writer);
    }
    free(writer.uses);
    free(writer.names);
    names_free(&writer.taken);
    free(writer.copies.items);
    free(writer.queue.items);
}
