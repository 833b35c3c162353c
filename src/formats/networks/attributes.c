/* Gives the attributes of a GraphML or DOT file their meaning, and its nodes their names. */
#include "attributes.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

#include "entente/base/exact.h"
#include "entente/base/sheet.h"

static const char COST_WORDS[] = "cost|costs";

/* The number of the name that is this one in any letter case, or -1. */
static int find(const struct names *names, const char *name)
{
    int found = names_find(names, name);
    for (int i = 0; found < 0 && i < names_count(names); i++)
        if (strcasecmp(names_at(names, i), name) == 0)
            found = i;
    return found;
}

const char *attributes_label_name(const struct attributes *self, const struct names *ids,
                                  const char *prefix)
{
    bool is_numbered = find(&self->of_nodes, "label") < 0;
    for (int i = 0; is_numbered && i < names_count(ids); i++) {
        char *number = text_format("%s%d", prefix, i);
        is_numbered = text_equal(names_at(ids, i), number);
        free(number);
    }
    return is_numbered ? "name" : "label";
}

/* As with the headings of a table, the bare word beats a name that has it among others. */
static bool find_cost(const struct names *names, const char *whose, int *cost, struct error *error)
{
    *cost = find(names, "cost");
    if (*cost < 0)
        *cost = find(names, "costs");
    if (*cost >= 0)
        return true;
    for (int i = 0; i < names_count(names); i++) {
        if (!sheet_has_word(names_at(names, i), COST_WORDS))
            continue;
        if (*cost >= 0)
            return error_set(error,
                             "both '%s' and '%s' could be the cost of %s; rename the right "
                             "one to `cost`",
                             names_at(names, *cost), names_at(names, i), whose);
        *cost = i;
    }
    return true;
}

/* Where nodes and edges have an attribute of one name, the note says whose is meant. */
static void note_ignored(struct network *network, const char *name, const char *whose,
                         const struct names *others, int used, int also_used)
{
    const int twin = names_find(others, name);
    const bool is_used_there = twin >= 0 && (twin == used || twin == also_used);
    char *note = is_used_there ? text_format("%s %s", whose, name) : text_copy(name);
    network_note_ignored(network, note);
    free(note);
}

bool attributes_assign(struct attributes *self, const char *label, const char *direction,
                       struct network *network, struct error *error)
{
    const struct names *nodes = &self->of_nodes;
    const struct names *edges = &self->of_edges;
    self->label = find(nodes, label);
    self->owner = find(nodes, "owner");
    self->direction = direction ? names_find(edges, direction) : -1;
    if (!find_cost(edges, "an edge", &self->cost, error) ||
        !find_cost(nodes, "a node", &self->wage, error))
        return false;
    if (self->owner < 0 && find(edges, "owner") >= 0)
        return error_set(error, "the edges have an `owner`, but agents own nodes; give it to the "
                                "nodes, or rename it");

    for (int i = 0; i < names_count(nodes); i++) {
        const char *name = names_at(nodes, i);
        if (i == self->label || i == self->owner || i == self->wage)
            network_note_used(network,
                              i == self->label   ? "label"
                              : i == self->owner ? "owner"
                                                 : "wage",
                              name);
        else
            note_ignored(network, name, "node", edges, self->cost, self->direction);
    }
    for (int i = 0; i < names_count(edges); i++) {
        if (i == self->cost || i == self->direction)
            network_note_used(network, i == self->cost ? "cost" : "direction", names_at(edges, i));
        else
            note_ignored(network, names_at(edges, i), "edge", nodes, self->label, self->owner);
    }
    return true;
}

void attributes_free(struct attributes *self)
{
    names_free(&self->of_nodes);
    names_free(&self->of_edges);
}

/* igraph and networkx write a missing number as NaN. */
static bool is_missing(const char *text)
{
    return !*text || strcasecmp(text, "nan") == 0;
}

bool attributes_read_cost(const char *text, double *cost, struct error *error)
{
    *cost = 0;
    if (is_missing(text))
        return true;
    if (!text_to_number(text, cost))
        return error_set(error, "a cost is a number such as 1200.5, not '%s'", text);
    if (*cost < 0)
        return error_set(error, "a cost cannot be negative, as %s is", text);
    return exact_fits(text, "cost", error);
}

/* A new text with one blank for each run of blanks and line breaks, and none at the ends. */
static char *on_one_line(const char *text)
{
    static const char blanks[] = " \t\r\n";
    char *line = memory_new(strlen(text) + 1, 1);
    char *end = line;
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        if (end > line)
            *end++ = ' ';
        const size_t length = strcspn(text, blanks);
        end = mempcpy(end, text, length);
        text += length;
    }
    return line;
}

struct naming {
    struct names labels;
    int_list label_of; /* of each node */
    int_list bearer;   /* of each label: the node that goes by it, or -1 */
};

static bool goes_by_label(const struct naming *naming, int node)
{
    return naming->bearer.items[naming->label_of.items[node]] == node;
}

static struct naming choose_names(const struct labelled_node *nodes, int count)
{
    struct naming naming = {0};
    for (int node = 0; node < count; node++) {
        char *text = on_one_line(nodes[node].label);
        const int label = names_intern(&naming.labels, text);
        LIST_PUSH(naming.label_of, label);
        if (label == naming.bearer.count)
            LIST_PUSH(naming.bearer, *text ? node : -1);
        else
            naming.bearer.items[label] = -1;
        free(text);
    }
    /* The id that a node falls back to may be another's label, who then falls back in turn. */
    for (int node = 0; node < count; node++) {
        for (int next = goes_by_label(&naming, node) ? -1 : node; next >= 0;) {
            const int label = names_find(&naming.labels, nodes[next].id);
            if (label < 0)
                break;
            next = naming.bearer.items[label];
            naming.bearer.items[label] = -1;
        }
    }
    return naming;
}

static bool add_node(struct network *network, const struct naming *naming, int number,
                     const struct labelled_node *node, struct error *error)
{
    const char *label = names_at(&naming->labels, naming->label_of.items[number]);
    const bool by_label = goes_by_label(naming, number);
    const int added = network_add_node(network, by_label ? label : node->id, error);
    if (added < 0)
        return false;
    assert(added == number);
    if (*label)
        network_note_alias(network, number, by_label ? node->id : label, !by_label);
    char *owner = on_one_line(node->owner);
    const bool valid = !*owner || network_set_owner(network, number, owner, error);
    free(owner);
    if (!valid || is_missing(node->wage))
        return valid;
    double wage = 0;
    return attributes_read_cost(node->wage, &wage, error) &&
           network_set_wage(network, number, wage, error);
}

int attributes_add_nodes(struct network *network, const struct labelled_node *nodes, int count,
                         struct error *error)
{
    struct naming naming = choose_names(nodes, count);
    int added = 0;
    while (added < count && add_node(network, &naming, added, &nodes[added], error))
        added++;
    names_free(&naming.labels);
    free(naming.label_of.items);
    free(naming.bearer.items);
    return added;
}
