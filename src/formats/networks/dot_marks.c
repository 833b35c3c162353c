/* Marks an answer in a network's own DOT file. The marks are statements about nodes that the file
 * has already, put before its last brace, so its agents and moves keep their names and order. */
#include <assert.h>
#include <string.h>

#include "dot_parse.h"
#include "entente/formats/drawing.h"

/* It ends each such statement, which lets a later answer replace them. */
static const char TAG[] = " // marks an answer\n";

static const char *after_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at != '\0');
}

static const char *after_html(const char *at)
{
    int depth = 0;
    do
        depth += (*at == '<') - (*at == '>');
    while (*++at && depth > 0);
    return at;
}

/* The last brace that is outside every string and comment. */
static const char *closing_brace(const char *text)
{
    const char *brace = NULL;
    for (const char *at = text; *at;) {
        if (*at == '"') {
            at = after_string(at);
        } else if (*at == '<') {
            at = after_html(at);
        } else if (*at == '#' || text_starts_with(at, "//")) {
            at += strcspn(at, "\n");
        } else if (text_starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            brace = *at == '}' ? at : brace;
            at++;
        }
    }
    return brace;
}

/* Where the marks of an earlier answer begin, if they are the last thing before the brace. */
static const char *before_old_marks(const char *text, const char *brace)
{
    const ptrdiff_t length = sizeof(TAG) - 1;
    const char *end = brace;
    while (end - text > length && text_starts_with(end - length, TAG)) {
        const char *line = end - 1;
        while (line > text && line[-1] != '\n')
            line--;
        if (!text_starts_with(line, "  \""))
            break;
        end = line;
    }
    return end;
}

/* A new array of the marks of each node. */
static unsigned *marks_of_nodes(const struct edge_game *network, const struct marks *marks)
{
    unsigned *found = memory_new(names_count(&network->nodes), sizeof(*found));
    for (int node = 0; node < names_count(&network->nodes); node++) {
        const int owner = network->owners.items[node];
        if (owner == NO_OWNER)
            continue;
        if (names_find(&marks->answer, names_at(&network->agents, owner)) >= 0)
            found[node] |= MARK_MEMBER;
        if (names_find(&marks->block, names_at(&network->agents, owner)) >= 0)
            found[node] |= MARK_BLOCK;
    }
    for (int i = 0; i < marks->route.count; i++) {
        const int edge = names_find(&network->edges, marks->route.items[i]);
        if (edge < 0)
            continue;
        found[network->sources.items[edge]] |= MARK_ROUTE;
        found[network->targets.items[edge]] |= MARK_ROUTE;
    }
    return found;
}

/* A new text of the moves to forbid that leave a node. */
static char *forbidden_at(const struct edge_game *network, const struct marks *marks, int node)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = network->edges_of.first[node], count = 0; i < network->edges_of.first[node + 1];
         i++) {
        const char *move = names_at(&network->edges, network->edges_of.items[i]);
        if (names_find(&marks->moves, move) >= 0)
            fprintf(out, "%s%s", count++ ? ", " : "forbid ", move);
    }
    return text_end(&builder);
}

/* Within quotes, DOT has an escape only for the quote. An id that this cannot spell is not marked,
 * as it would become a new node. */
static void write_statement(FILE *out, char *id, unsigned marks, const char *forbidden)
{
    if (aghtmlstr(id) || strchr(id, '\n') || (!marks && !*forbidden))
        return;
    fputs("  \"", out);
    for (const char *at = id; *at; at++)
        fprintf(out, *at == '"' ? "\\%c" : "%c", *at);
    fputs("\" [xlabel=\"", out);
    text_write_label(out, forbidden);
    fputc('"', out);
    drawing_write_node_marks(out, marks, "solid");
    fprintf(out, "];%s", TAG);
}

bool dot_write_marked(FILE *out, const char *text, const struct edge_game *network,
                      const struct marks *marks, struct error *error)
{
    struct dot_file *parsed = dot_parse(text, NULL, error);
    if (!parsed)
        return false;
    const char *brace = closing_brace(text);
    assert(brace);
    const char *end = before_old_marks(text, brace);
    fwrite(text, 1, end - text, out);
    fputs(end[-1] == '\n' ? "" : "\n", out);
    unsigned *found = marks_of_nodes(network, marks);
    Agraph_t *graph = dot_graph(parsed);
    assert(agnnodes(graph) == names_count(&network->nodes));
    int number = 0;
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node), number++) {
        char *forbidden = forbidden_at(network, marks, number);
        write_statement(out, agnameof(node), found[number], forbidden);
        free(forbidden);
    }
    fputs(brace, out);
    free(found);
    dot_free(parsed);
    return true;
}
