/* A drawing in Graphviz's DOT language. Marks differ in their lines as well as in colour, so that
 * they can be told apart in grey. */
#include "entente/formats/drawing.h"

#include <string.h>

enum { LINE_LETTERS = 22, LONGEST_LINE = 34, MOST_LINES = 6 };

#define ANSWER_COLOUR "\"#0b62a4\""
#define BLOCK_COLOUR "\"#c2410c\""

void marks_clear(struct marks *marks)
{
    names_free(&marks->answer);
    names_free(&marks->block);
    names_free(&marks->moves);
    names_free(&marks->core);
    names_free(&marks->here);
    text_list_clear(&marks->route);
    text_list_clear(&marks->legend);
}

void drawing_clear(struct drawing *drawing)
{
    for (int i = 0; i < drawing->nodes.count; i++) {
        free(drawing->nodes.items[i].name);
        free(drawing->nodes.items[i].label);
        free(drawing->nodes.items[i].rule);
        free(drawing->nodes.items[i].owner);
    }
    for (int i = 0; i < drawing->edges.count; i++)
        free(drawing->edges.items[i].label);
    free(drawing->nodes.items);
    free(drawing->edges.items);
    *drawing = (struct drawing){0};
}

struct adjacency drawing_group_arrows(const struct drawing *drawing, bool by_target)
{
    int *ends = memory_new(drawing->edges.count, sizeof(*ends));
    for (int i = 0; i < drawing->edges.count; i++)
        ends[i] = by_target ? drawing->edges.items[i].to : drawing->edges.items[i].from;
    const struct adjacency groups =
        adjacency_group(drawing->nodes.count, ends, NULL, drawing->edges.count);
    free(ends);
    return groups;
}

unsigned drawing_node_marks(const struct drawing *drawing)
{
    unsigned marks = 0;
    for (int i = 0; i < drawing->nodes.count; i++)
        marks |= drawing->nodes.items[i].marks;
    return marks;
}

unsigned drawing_edge_marks(const struct drawing *drawing)
{
    unsigned marks = 0;
    for (int i = 0; i < drawing->edges.count; i++)
        marks |= drawing->edges.items[i].marks;
    return marks;
}

/* The bytes of the first line of a wrapped text. It ends after a comma if it can, else at a blank.
 */
static size_t line_length(const char *text)
{
    size_t at = 0;
    size_t after_comma = 0;
    size_t after_blank = 0;
    for (int letters = 0; text[at] && letters < LONGEST_LINE; letters++) {
        const bool is_comma = text[at] == ',';
        const bool is_blank = text[at] == ' ';
        for (at++; (text[at] & 0xc0) == 0x80;)
            at++;
        if (is_comma && letters >= LINE_LETTERS / 2)
            after_comma = at;
        if (is_blank && (letters <= LINE_LETTERS || !after_blank))
            after_blank = at;
    }
    if (!text[at] && (at <= LINE_LETTERS + 4 || !after_blank))
        return at;
    if (after_comma)
        return after_comma;
    return after_blank ? after_blank : at;
}

static void write_text(FILE *out, const char *text, enum drawing_layout layout)
{
    if (layout == LAYOUT_PLAIN) {
        text_write_label(out, text);
        return;
    }
    for (int lines = 0; *text && lines < MOST_LINES; lines++) {
        char *line = text_slice(text, line_length(text));
        fputs(lines ? "\\n" : "", out);
        text_write_label(out, line);
        text += strlen(line);
        text += *text == ' ';
        free(line);
    }
    fputs(*text ? "..." : "", out);
}

void drawing_write_node_marks(FILE *out, unsigned marks, const char *style)
{
    if (!marks)
        return;
    fprintf(out, ", style=\"%s%s%s\", penwidth=%s, color=%s", style,
            marks & MARK_MEMBER ? ",filled" : "", marks & MARK_BLOCK ? ",dashed" : "",
            marks == MARK_MEMBER ? "1" : "2.2", marks & MARK_BLOCK ? BLOCK_COLOUR : ANSWER_COLOUR);
    if (marks & MARK_MEMBER)
        fputs(", fillcolor=\"#cfe5f7\"", out);
}

static void write_node(FILE *out, const struct drawing *drawing, int number,
                       enum drawing_layout layout)
{
    const struct drawing_node *node = &drawing->nodes.items[number];
    const char *const lines[] = {node->name, node->label, node->rule};
    const char *separator = "";
    fprintf(out, "  n%d [label=\"", number);
    for (int i = 0; i < COUNT_OF(lines); i++) {
        if (!lines[i])
            continue;
        fputs(separator, out);
        write_text(out, lines[i], layout);
        separator = "\\n";
    }
    if (node->omitted > 0)
        fprintf(out, "%s(%d more not shown)", separator, node->omitted);
    /* An ellipse around a long name would take too much of a page. */
    const bool is_ellipse = node->is_leaf && layout == LAYOUT_PLAIN;
    const bool is_rounded = !drawing->is_circuit || (node->is_leaf && !is_ellipse);
    fprintf(out, "\"%s%s", is_ellipse ? ", shape=ellipse" : "",
            node->is_goal ? ", peripheries=2" : "");
    if (drawing->is_circuit && is_rounded && !node->marks)
        fputs(", style=rounded", out);
    /* That keeps a play in a straight line. */
    if (!drawing->is_circuit && drawing->is_partial && node->marks & MARK_ROUTE)
        fputs(", group=play", out);
    drawing_write_node_marks(out, node->marks, is_rounded ? "rounded" : "solid");
    fputs("];\n", out);
}

static void write_edge(FILE *out, const struct drawing_edge *edge, enum drawing_layout layout)
{
    const char *separator = " [";
    fprintf(out, "  n%d -> n%d", edge->from, edge->to);
    if (edge->label) {
        fputs(layout == LAYOUT_PLAIN ? " [label=\"" : " [label=\" ", out);
        write_text(out, edge->label, layout);
        fputc('"', out);
        separator = ", ";
    }
    if (edge->is_dashed || edge->marks & MARK_BLOCK) {
        fprintf(out, "%sstyle=dashed", separator);
        separator = ", ";
    }
    if (edge->marks) {
        fprintf(out, "%spenwidth=2.2, color=%s", separator,
                edge->marks & MARK_BLOCK ? BLOCK_COLOUR : ANSWER_COLOUR);
        separator = ", ";
    }
    fputs(*separator == ',' ? "];\n" : ";\n", out);
}

static void write_heading(FILE *out, const struct drawing *drawing, enum drawing_layout layout,
                          const text_list *legend)
{
    fputs(drawing->is_circuit
              ? "digraph circuit {\n  node [shape=box];\n  edge [dir=back];\n"
              : "digraph game {\n  node [shape=box, style=rounded];\n  start [shape=point];\n",
          out);
    if (layout != LAYOUT_PLAIN)
        fprintf(out,
                "  graph [rankdir=%s, nodesep=0.18, ranksep=0.3];\n"
                "  node [fontname=Helvetica, fontsize=11, height=0.3, color=\"#69737d\"];\n"
                "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=\"#8a939c\"];\n",
                layout == LAYOUT_PAGE_ACROSS ? "LR" : "TB");
    if (!legend || legend->count == 0)
        return;
    fputs("  label=\"", out);
    for (int i = 0; i < legend->count; i++) {
        text_write_label(out, legend->items[i]);
        fputs("\\n", out);
    }
    fputs("\";\n", out);
}

void drawing_write_dot(FILE *out, const struct drawing *drawing, enum drawing_layout layout,
                       const text_list *legend)
{
    write_heading(out, drawing, layout, legend);
    for (int i = 0; i < drawing->nodes.count; i++)
        if (drawing->nodes.items[i].is_start)
            fprintf(out, "  start -> n%d%s;\n", i,
                    drawing->picks_start ? " [label=\"may pick\"]" : "");
    for (int i = 0; i < drawing->nodes.count; i++)
        write_node(out, drawing, i, layout);
    for (int i = 0; i < drawing->edges.count; i++)
        write_edge(out, &drawing->edges.items[i], layout);
    fputs("}\n", out);
}
