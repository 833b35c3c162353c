/* Reads a network from a graph in Graphviz's DOT language. cgraph has already spelt out chains,
 * groups, subgraphs and defaults. */
#include <string.h>

#include "attributes.h"
#include "dot_parse.h"
#include "entente/formats/graph_files.h"

typedef LIST(Agsym_t *) symbol_list;

struct reader {
    struct dot_file *file;
    Agraph_t *graph;
    struct attributes attributes;
    symbol_list of_nodes, of_edges; /* as the attributes are numbered */
    struct names ids;               /* of the nodes, as they are numbered in the network */
    struct network *network;
    struct error *error;
};

static void list_attributes(Agraph_t *graph, int kind, struct names *names, symbol_list *symbols)
{
    for (Agsym_t *symbol = agnxtattr(graph, kind, NULL); symbol;
         symbol = agnxtattr(graph, kind, symbol)) {
        names_intern(names, symbol->name);
        LIST_PUSH(*symbols, symbol);
    }
}

static const char *value_of(void *object, const symbol_list *symbols, int attribute)
{
    return attribute < 0 ? "" : agxget(object, symbols->items[attribute]);
}

/* The bytes of the entity at `text`, or 0. Writes its character. */
static size_t write_entity(FILE *out, const char *text)
{
    static const struct {
        const char *name;
        char character;
    } entities[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}};
    for (int i = 0; *text == '&' && i < COUNT_OF(entities); i++) {
        if (text_starts_with(text, entities[i].name)) {
            fputc(entities[i].character, out);
            return strlen(entities[i].name);
        }
    }
    return 0;
}

/* A new text: the label as Graphviz draws it. HTML and records are layouts, and so no names. */
static char *label_of(const struct reader *reader, Agnode_t *node)
{
    if (reader->attributes.label < 0)
        return text_copy("");
    char *label = agxget(node, reader->of_nodes.items[reader->attributes.label]);
    const char *shape =
        value_of(node, &reader->of_nodes, names_find(&reader->attributes.of_nodes, "shape"));
    if (aghtmlstr(label) || text_equal(label, "\\N") ||
        (strstr(shape, "record") && strpbrk(label, "|{<")))
        return text_copy("");
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    /* A label that is too long is refused anyway, and \N could make it vast. */
    for (const char *at = label; *at && ftell(out) <= 16L * NETWORK_MAX_NAME;) {
        const size_t entity = write_entity(out, at);
        at += entity;
        if (entity)
            continue;
        const bool is_escaped = at[0] == '\\' && at[1];
        at += is_escaped;
        if (is_escaped && (*at == 'N' || *at == 'G'))
            fputs(*at == 'N' ? agnameof(node) : agnameof(reader->graph), out);
        else
            fputc(is_escaped && strchr("nlr", *at) ? ' ' : *at, out);
        at++;
    }
    return text_end(&builder);
}

/* Graphviz keeps ids that begin with % for itself, and forgets those that a file gives it. */
static bool read_ids(struct reader *reader)
{
    for (Agnode_t *node = agfstnode(reader->graph); node; node = agnxtnode(reader->graph, node)) {
        if (*agnameof(node) == '%') {
            error_set(reader->error, "the id of a node cannot begin with %%; make that its label");
            return dot_blame(reader->file, NULL, reader->error);
        }
        names_intern(&reader->ids, agnameof(node));
    }
    return true;
}

static bool read_nodes(const struct reader *reader)
{
    LIST(struct labelled_node) nodes = {0};
    text_list labels = {0};
    for (Agnode_t *node = agfstnode(reader->graph); node; node = agnxtnode(reader->graph, node)) {
        const char *id = names_at(&reader->ids, nodes.count);
        char *label = label_of(reader, node);
        LIST_PUSH(labels, label);
        LIST_PUSH(nodes, (struct labelled_node){
                             .id = id,
                             .label = label,
                             .owner = value_of(node, &reader->of_nodes, reader->attributes.owner),
                             .wage = value_of(node, &reader->of_nodes, reader->attributes.wage)});
    }
    const int added =
        attributes_add_nodes(reader->network, nodes.items, nodes.count, reader->error);
    text_list_clear(&labels);
    free(nodes.items);
    if (added == nodes.count)
        return true;
    Agnode_t *node = agfstnode(reader->graph);
    for (int i = 0; i < added; i++)
        node = agnxtnode(reader->graph, node);
    return dot_blame(reader->file, agnameof(node), reader->error);
}

/* `dir` says where an edge's arrows are, and so which way it leads. */
static bool read_edge(const struct reader *reader, Agedge_t *written)
{
    const char *cost = value_of(written, &reader->of_edges, reader->attributes.cost);
    const char *direction = value_of(written, &reader->of_edges, reader->attributes.direction);
    if (!*direction)
        direction = agisdirected(reader->graph) ? "forward" : "none";
    const bool is_back = text_equal(direction, "back");
    const int tail = names_find(&reader->ids, agnameof(agtail(written)));
    const int head = names_find(&reader->ids, agnameof(aghead(written)));
    struct network_edge edge = {.from = is_back ? head : tail,
                                .to = is_back ? tail : head,
                                .undirected =
                                    text_equal(direction, "both") || text_equal(direction, "none")};
    if (!edge.undirected && !is_back && !text_equal(direction, "forward")) {
        error_set(reader->error, "`dir` is forward, back, both or none, not '%s'", direction);
        return dot_blame(reader->file, direction, reader->error);
    }
    if (!attributes_read_cost(cost, &edge.cost, reader->error))
        return dot_blame(reader->file, cost, reader->error);
    return network_add_edge(reader->network, edge, reader->error);
}

static int by_sequence(const void *a, const void *b)
{
    Agedge_t *const *first = a;
    Agedge_t *const *second = b;
    return (int)AGSEQ(*first) - (int)AGSEQ(*second);
}

/* cgraph keeps edges by node, and moves are numbered in the order of the file. */
static bool read_edges(const struct reader *reader)
{
    LIST(Agedge_t *) edges = {0};
    for (Agnode_t *node = agfstnode(reader->graph); node; node = agnxtnode(reader->graph, node))
        for (Agedge_t *edge = agfstout(reader->graph, node); edge;
             edge = agnxtout(reader->graph, edge))
            LIST_PUSH(edges, edge);
    if (edges.count > 0)
        qsort(edges.items, edges.count, sizeof(Agedge_t *), by_sequence);
    bool valid = true;
    for (int i = 0; valid && i < edges.count; i++)
        valid = read_edge(reader, edges.items[i]);
    free(edges.items);
    return valid;
}

static bool read_network(struct reader *reader)
{
    list_attributes(reader->graph, AGNODE, &reader->attributes.of_nodes, &reader->of_nodes);
    list_attributes(reader->graph, AGEDGE, &reader->attributes.of_edges, &reader->of_edges);
    if (!read_ids(reader))
        return false;
    const char *label = attributes_label_name(&reader->attributes, &reader->ids, "");
    if (!attributes_assign(&reader->attributes, label, "dir", reader->network, reader->error))
        return dot_blame(reader->file, NULL, reader->error);
    if (!read_nodes(reader))
        return false;
    return read_edges(reader);
}

struct game *dot_read(const char *text, const char *file, const json_t *options,
                      struct error *error)
{
    struct dot_file *parsed = dot_parse(text, file, error);
    if (!parsed)
        return NULL;
    struct reader reader = {.file = parsed,
                            .graph = dot_graph(parsed),
                            .network = network_new(NETWORK_MAY_REFUSE, file),
                            .error = error};
    const bool valid = read_network(&reader);
    attributes_free(&reader.attributes);
    free(reader.of_nodes.items);
    free(reader.of_edges.items);
    names_free(&reader.ids);
    dot_free(parsed);
    if (valid)
        return network_finish(reader.network, options, error);
    network_free(reader.network);
    return NULL;
}
