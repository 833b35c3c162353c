/* Reads a network from GraphML, as yEd, Gephi, networkx and igraph write it. A <data> element
 * belongs to an attribute through a <key>, whose id differs from file to file. Nested graphs, which
 * are yEd's groups, are flattened. */
#include "../xml.h"
#include "attributes.h"
#include "entente/formats/graph_files.h"

typedef LIST(const struct xml_element *) element_list;

/* The nodes or the edges. networkx gives one attribute several keys if its values differ in type.
 */
struct domain {
    element_list elements;
    struct names keys;         /* by id */
    element_list declarations; /* of each key; NULL if the file has none */
    int_list attribute_of;     /* of each key; -1 while it is unused, or if it is for drawing */
    struct names *attributes;
    LIST(const char *) defaults; /* of each attribute */
};

struct reader {
    struct domain nodes, edges;
    struct attributes attributes;
    struct names ids; /* of the nodes, as they are numbered in the network */
    struct network *network;
    bool all_undirected;
    const char *file;
    struct error *error;
};

static bool is(const struct xml_element *element, const char *name)
{
    return text_equal(element->name, name);
}

/* The first element of this name at any depth below another, or NULL. */
static const struct xml_element *find_below(const struct xml_element *element, const char *name)
{
    for (const struct xml_element *child = element->first_child; child;
         child = child->next_sibling) {
        const struct xml_element *found = is(child, name) ? child : find_below(child, name);
        if (found)
            return found;
    }
    return NULL;
}

static const struct xml_element *find_child(const struct xml_element *element, const char *name)
{
    const struct xml_element *child = element->first_child;
    while (child && !is(child, name))
        child = child->next_sibling;
    return child;
}

static const char *attribute_or(const struct xml_element *element, const char *name,
                                const char *fallback)
{
    const char *value = xml_attribute(element, name);
    return value ? value : fallback;
}

static bool fail(const struct reader *reader, const struct xml_element *element, const char *format,
                 ...) PRINTF_LIKE(3);

static bool fail(const struct reader *reader, const struct xml_element *element, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(reader->error, format, arguments);
    va_end(arguments);
    return xml_blame(element, reader->file, reader->error);
}

/* Keys. */

static int add_key(struct domain *domain, const char *id, const struct xml_element *declaration)
{
    const int key = names_intern(&domain->keys, id);
    if (key == domain->declarations.count) {
        LIST_PUSH(domain->declarations, declaration);
        LIST_PUSH(domain->attribute_of, -1);
    }
    return key;
}

/* Makes a key's attribute known, unless the key holds yEd's drawing. */
static int use_key(struct domain *domain, int key)
{
    const struct xml_element *declaration = domain->declarations.items[key];
    if (domain->attribute_of.items[key] >= 0)
        return domain->attribute_of.items[key];
    if (declaration &&
        (xml_attribute(declaration, "yfiles.type") || xml_attribute(declaration, "y:attr.uri")))
        return -1;
    const char *id = names_at(&domain->keys, key);
    const int attribute = names_intern(
        domain->attributes, declaration ? attribute_or(declaration, "attr.name", id) : id);
    if (attribute == domain->defaults.count)
        LIST_PUSH(domain->defaults, "");
    domain->attribute_of.items[key] = attribute;
    return attribute;
}

static bool declare_key(const struct reader *reader, struct domain *domain, const char *noun,
                        const struct xml_element *element)
{
    const char *scope = attribute_or(element, "for", "all");
    const char *id = xml_attribute(element, "id");
    if (!text_equal(scope, "all") && !text_equal(scope, noun))
        return true;
    if (!id)
        return fail(reader, element, "this <key> has no id");
    const int key = add_key(domain, id, element);
    if (!text_equal(attribute_or(domain->declarations.items[key], "attr.name", id),
                    attribute_or(element, "attr.name", id)))
        return fail(reader, element, "there is already a key '%s' for %ss", id, noun);
    const struct xml_element *fallback = find_child(element, "default");
    const int attribute = fallback && *fallback->text ? use_key(domain, key) : -1;
    if (attribute >= 0)
        domain->defaults.items[attribute] = fallback->text;
    return true;
}

/* A key that is used without being declared is its own name. */
static void find_attributes(struct domain *domain)
{
    for (int i = 0; i < domain->elements.count; i++)
        for (const struct xml_element *data = domain->elements.items[i]->first_child; data;
             data = data->next_sibling)
            if (is(data, "data") && *data->text && xml_attribute(data, "key"))
                use_key(domain, add_key(domain, xml_attribute(data, "key"), NULL));
}

/* The element's <data> for an attribute, or NULL. */
static const struct xml_element *data_of(const struct domain *domain,
                                         const struct xml_element *element, int attribute)
{
    for (const struct xml_element *data = element->first_child; data && attribute >= 0;
         data = data->next_sibling) {
        const int key =
            is(data, "data") ? names_find(&domain->keys, attribute_or(data, "key", "")) : -1;
        if (key >= 0 && domain->attribute_of.items[key] == attribute)
            return data;
    }
    return NULL;
}

static const char *value_of(const struct domain *domain, const struct xml_element *element,
                            int attribute)
{
    const struct xml_element *data = data_of(domain, element, attribute);
    if (data)
        return data->text;
    return attribute >= 0 ? domain->defaults.items[attribute] : "";
}

/* Structure. */

/* Takes in the keys, nodes and edges below the root, a graph, a node or an edge. */
static bool collect(struct reader *reader, const struct xml_element *parent)
{
    for (const struct xml_element *child = parent->first_child; child;
         child = child->next_sibling) {
        if (is(child, "hyperedge"))
            return fail(reader, child, "hyperedges are not read; put a node in the place of each");
        if (is(child, "locator"))
            return fail(reader, child, "a <locator> points to another file, which is not read");
        if (is(child, "key")) {
            if (!declare_key(reader, &reader->nodes, "node", child))
                return false;
            if (!declare_key(reader, &reader->edges, "edge", child))
                return false;
            continue;
        }
        if (!is(child, "node") && !is(child, "edge") && !is(child, "graph"))
            continue;
        if (!is(child, "graph") && !is(parent, "graph"))
            return fail(reader, child, "this <%s> is not directly within a <graph>", child->name);
        if (is(child, "node"))
            LIST_PUSH(reader->nodes.elements, child);
        if (is(child, "edge"))
            LIST_PUSH(reader->edges.elements, child);
        if (!collect(reader, child))
            return false;
    }
    return true;
}

static bool check_root(const struct reader *reader, const struct xml_element *root)
{
    if (!is(root, "graphml"))
        return fail(reader, root, "this is no GraphML: it begins with <%s>", root->name);
    const struct xml_element *graph = find_child(root, "graph");
    if (!graph)
        return fail(reader, root, "there is no <graph>");
    for (const struct xml_element *next = graph->next_sibling; next; next = next->next_sibling)
        if (is(next, "graph"))
            return fail(reader, next, "this is a second <graph>, and a file may have only one");
    return true;
}

/* Nodes. */

/* A node that holds a graph is a mere frame, unless an edge ends at it. */
static void drop_frames(struct reader *reader)
{
    element_list *nodes = &reader->nodes.elements;
    struct names ends = {0};
    int kept = 0;
    for (int i = 0; i < nodes->count; i++) {
        const bool is_group = find_child(nodes->items[i], "graph") != NULL;
        const bool needs_ends = is_group && names_count(&ends) == 0;
        for (int j = 0; needs_ends && j < reader->edges.elements.count; j++) {
            names_intern(&ends, attribute_or(reader->edges.elements.items[j], "source", ""));
            names_intern(&ends, attribute_or(reader->edges.elements.items[j], "target", ""));
        }
        if (!is_group || names_find(&ends, attribute_or(nodes->items[i], "id", "")) >= 0)
            nodes->items[kept++] = nodes->items[i];
    }
    nodes->count = kept;
    names_free(&ends);
}

static bool read_ids(struct reader *reader)
{
    const element_list *nodes = &reader->nodes.elements;
    for (int i = 0; i < nodes->count; i++) {
        const char *id = attribute_or(nodes->items[i], "id", "");
        if (!*id)
            return fail(reader, nodes->items[i], "this <node> has no id");
        const int first = names_intern(&reader->ids, id);
        if (first < i)
            return fail(reader, nodes->items[i], "the node of line %d has the id '%s' too",
                        nodes->items[first]->line, id);
    }
    return true;
}

/* The label that yEd or yEd Live draws on a node, or "". */
static const char *drawn_label(const struct xml_element *node)
{
    for (const struct xml_element *data = node->first_child; data; data = data->next_sibling) {
        if (!is(data, "data"))
            continue;
        const struct xml_element *label = find_below(data, "NodeLabel");
        if (!label)
            label = find_below(data, "Label.Text");
        if (label)
            return label->text;
        label = find_below(data, "Label");
        if (label)
            return attribute_or(label, "Text", "");
    }
    return "";
}

static bool read_nodes(const struct reader *reader)
{
    const element_list *elements = &reader->nodes.elements;
    struct labelled_node *nodes = memory_new(elements->count, sizeof(*nodes));
    for (int i = 0; i < elements->count; i++) {
        const struct xml_element *element = elements->items[i];
        const char *label = value_of(&reader->nodes, element, reader->attributes.label);
        nodes[i] = (struct labelled_node){
            .id = names_at(&reader->ids, i),
            .label = *label ? label : drawn_label(element),
            .owner = value_of(&reader->nodes, element, reader->attributes.owner),
            .wage = value_of(&reader->nodes, element, reader->attributes.wage)};
    }
    const int added = attributes_add_nodes(reader->network, nodes, elements->count, reader->error);
    free(nodes);
    if (added < elements->count)
        return xml_blame(elements->items[added], reader->file, reader->error);
    return true;
}

/* Edges. */

static int read_end(const struct reader *reader, const struct xml_element *edge, const char *end)
{
    const char *id = xml_attribute(edge, end);
    const int node = id ? names_find(&reader->ids, id) : -1;
    if (!id)
        fail(reader, edge, "this <edge> has no %s", end);
    else if (node < 0)
        fail(reader, edge, "the %s '%s' is the id of no <node>", end, id);
    return node;
}

static bool read_direction(const struct reader *reader, const struct xml_element *edge,
                           bool *undirected)
{
    const char *own = xml_attribute(edge, "directed");
    if (own) {
        *undirected = text_equal(own, "false") || text_equal(own, "0");
        if (!*undirected && !text_equal(own, "true") && !text_equal(own, "1"))
            return fail(reader, edge, "`directed` is true or false, not '%s'", own);
        return true;
    }
    /* Other programs disagree on what a graph without a default is, so none is assumed. */
    const struct xml_element *graph = edge->parent;
    while (!xml_attribute(graph, "edgedefault") && graph->parent)
        graph = graph->parent;
    const char *usual =
        attribute_or(graph, "edgedefault", reader->all_undirected ? "undirected" : "");
    *undirected = text_equal(usual, "undirected");
    if (!*undirected && !text_equal(usual, "directed"))
        return fail(reader, edge->parent,
                    "this <graph> needs edgedefault=\"directed\" or edgedefault=\"undirected\"");
    return true;
}

/* yEd calls every edge directed, so its arrows have the last word, as `dir` has in DOT. */
static void follow_arrows(const struct xml_element *element, struct network_edge *edge)
{
    const struct xml_element *arrows = find_below(element, "Arrows");
    if (!arrows)
        return;
    const bool leads_back = !text_equal(attribute_or(arrows, "source", "none"), "none");
    const bool leads_on = !text_equal(attribute_or(arrows, "target", "none"), "none");
    edge->undirected = leads_back == leads_on;
    if (leads_back && !leads_on) {
        const int from = edge->to;
        edge->to = edge->from;
        edge->from = from;
    }
}

static bool read_edge(const struct reader *reader, const struct xml_element *element)
{
    struct network_edge edge = {.from = read_end(reader, element, "source"), .line = element->line};
    if (edge.from < 0)
        return false;
    edge.to = read_end(reader, element, "target");
    if (edge.to < 0 || !read_direction(reader, element, &edge.undirected))
        return false;
    if (!attributes_read_cost(value_of(&reader->edges, element, reader->attributes.cost),
                              &edge.cost, reader->error)) {
        const struct xml_element *data = data_of(&reader->edges, element, reader->attributes.cost);
        return xml_blame(data ? data : element, reader->file, reader->error);
    }
    follow_arrows(element, &edge);
    if (!network_add_edge(reader->network, edge, reader->error))
        return xml_blame(element, reader->file, reader->error);
    return true;
}

static bool read_network(struct reader *reader, const struct xml_element *root)
{
    if (!check_root(reader, root) || !collect(reader, root))
        return false;
    drop_frames(reader);
    if (!read_ids(reader))
        return false;
    find_attributes(&reader->nodes);
    find_attributes(&reader->edges);
    const char *label = attributes_label_name(&reader->attributes, &reader->ids, "n");
    if (!attributes_assign(&reader->attributes, label, NULL, reader->network, reader->error))
        return xml_blame(root, reader->file, reader->error);
    if (!read_nodes(reader))
        return false;
    for (int i = 0; i < reader->edges.elements.count; i++)
        if (!read_edge(reader, reader->edges.elements.items[i]))
            return false;
    return true;
}

static void domain_free(struct domain *domain)
{
    names_free(&domain->keys);
    free(domain->elements.items);
    free(domain->declarations.items);
    free(domain->attribute_of.items);
    free(domain->defaults.items);
}

struct game *graphml_read(const char *text, const char *file, const json_t *options,
                          struct error *error)
{
    struct xml_element *root = xml_read(text, file, error);
    if (!root)
        return NULL;
    struct reader reader = {.nodes.attributes = &reader.attributes.of_nodes,
                            .edges.attributes = &reader.attributes.of_edges,
                            .network = network_new(NETWORK_MAY_REFUSE, file),
                            .all_undirected = result_get_flag(options, "undirected"),
                            .file = file,
                            .error = error};
    const bool valid = read_network(&reader, root);
    domain_free(&reader.nodes);
    domain_free(&reader.edges);
    attributes_free(&reader.attributes);
    names_free(&reader.ids);
    xml_free(root);
    if (valid)
        return network_finish(reader.network, options, error);
    network_free(reader.network);
    return NULL;
}
