/* Reads a logical attack graph (Ou, Boyer and McQueen, 2006) from MulVAL's two tables.
 *
 * A vertex is `number,"text","OR|AND|LEAF",metric`: a derived fact, a rule, or a given fact. An arc
 * is `conclusion,premise,-1`, so arcs lead from the goal to the leaves. They may form cycles.
 */
#include <assert.h>
#include <dirent.h>
#include <string.h>
#include <strings.h>

#include "entente/base/file.h"
#include "entente/base/map.h"
#include "entente/base/sheet.h"
#include "entente/formats/circuit_files.h"
#include "reading.h"

enum { MOST_NUMBER = 999999999, BYTES_TO_CLAIM_BY = 4096, GOALS_SHOWN = 8 };

const struct option_spec mulval_options[] = {
    {.name = "goal",
     .type = OPTION_INTEGER,
     .fallback = "1",
     .help = "the number of the vertex to derive; by default 1",
     .most = MOST_NUMBER},
    {0},
};

struct vertex {
    int number, node;
    bool is_and;
};

struct reader {
    struct error *error;
    struct circuit *circuit;
    LIST(struct vertex) vertices;
    struct map places; /* from a vertex's number to its place among those */
    struct names facts;
    int_list fact_nodes;
    struct map arcs; /* pairs of nodes */
    struct names ignored;
};

/* Where the first row of data begins. Titles, headings and row numbers may come before it. */
struct corner {
    int row, column;
};

/* The number of a vertex, or -1. pandas may have added `.0` to it, and R writes 1e+05. */
static int number_in(const struct sheet *sheet, int row, int column)
{
    const char *cell = sheet_cell(sheet, row, column);
    const char *rest = cell + strspn(cell, "0123456789");
    /* Other decimals may be thousands, as in 1.000. */
    if (rest == cell || (*rest && !text_equal(rest, ".0") && !strpbrk(rest, "eE")))
        return -1;
    double number = 0;
    if (!text_to_number(cell, &number) || number > MOST_NUMBER || number != (int)number)
        return -1;
    return (int)number;
}

static bool is_vertex(const struct sheet *sheet, int row, int column)
{
    return number_in(sheet, row, column) >= 0 && number_in(sheet, row, column + 1) < 0 &&
           sheet_cell_is(sheet, row, column + 2, "or|and|leaf");
}

static bool is_arc(const struct sheet *sheet, int row, int column)
{
    return number_in(sheet, row, column) >= 0 && number_in(sheet, row, column + 1) >= 0 &&
           sheet_cell_is(sheet, row, column + 2, "-1");
}

/* Whether a row has any part of a vertex or an arc, and so is no title or header but data, however
 * faulty. */
static bool is_data(const struct sheet *sheet, int row, int column)
{
    return sheet_is_number(sheet_cell(sheet, row, column)) ||
           sheet_is_number(sheet_cell(sheet, row, column + 1)) ||
           sheet_cell_is(sheet, row, column + 2, "or|and|leaf|-1");
}

static bool find_corner(const struct sheet *sheet, bool (*fits)(const struct sheet *, int, int),
                        struct corner *corner)
{
    for (int row = 0; row < sheet->rows.count; row++) {
        for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
            if (!fits(sheet, row, column))
                continue;
            /* pandas numbers the columns, in a header that has nothing above the row numbers. */
            const bool has_index = *sheet_cell(sheet, row, column - 1) != 0;
            *corner = (struct corner){.column = column};
            while (!is_data(sheet, corner->row, column) ||
                   (has_index && !*sheet_cell(sheet, corner->row, column - 1)))
                corner->row++;
            return true;
        }
    }
    return false;
}

/* A single -1 may be a slip in an edge list, but MulVAL has one in every row, and no header. */
static bool has_only_arcs(const struct sheet *sheet)
{
    for (int row = 0; row < sheet->rows.count; row++)
        if (!is_arc(sheet, row, 0))
            return false;
    return sheet->rows.count > 1;
}

bool mulval_claims(const char *text, const json_t *typed)
{
    if (result_has(typed, "columns"))
        return false;
    const size_t skipped = strnlen(text, BYTES_TO_CLAIM_BY);
    char *beginning = text_slice(text, skipped + strcspn(text + skipped, "\r\n"));
    struct sheet sheet = {0};
    struct error error = {0};
    struct corner corner;
    /* The rows before a fault tell whose it is to report. */
    sheet_read(&sheet, beginning, NULL, NULL, &error);
    /* With a start, arcs are meant as an edge list, whose reader asks what the -1 is. */
    const bool is_ours = find_corner(&sheet, is_vertex, &corner) ||
                         (!result_has(typed, "start") && has_only_arcs(&sheet));
    error_clear(&error);
    sheet_free(&sheet);
    free(beginning);
    return is_ours;
}

/* A new path for a file beside another, in any letter case but best in this one; or NULL. */
static char *find_beside(const char *path, const char *name)
{
    char *folder = file_resolve(path, ".");
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    char *found = NULL;
    for (int i = 0; i < count; i++) {
        const char *entry = entries[i]->d_name;
        if (found ? text_equal(entry, name) : strcasecmp(entry, name) == 0) {
            free(found);
            found = file_resolve(path, entry);
        }
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return found;
}

char *mulval_find_arcs(const char *vertices_path)
{
    static const char WORD[] = "VERTICES";
    const char *slash = strrchr(vertices_path, '/');
    const char *name = slash ? slash + 1 : vertices_path;
    char *found = NULL;
    /* Several graphs may share a folder, as office-vertices.csv with office-arcs.csv. */
    for (const char *at = name; *at && !found; at++) {
        if (strncasecmp(at, WORD, strlen(WORD)) != 0)
            continue;
        char *twin = text_format("%.*sARCS%s", (int)(at - name), name, at + strlen(WORD));
        found = find_beside(vertices_path, twin);
        free(twin);
    }
    if (!found)
        found = find_beside(vertices_path, "ARCS.CSV");
    return found ? found : file_resolve(vertices_path, "ARCS.CSV");
}

/* The number in a cell, or -1 with an error. */
static int require_number(const struct reader *reader, const struct sheet *sheet, int row,
                          int column)
{
    const int number = number_in(sheet, row, column);
    if (number < 0)
        sheet_fail(sheet, row, reader->error, "expected the number of a vertex, not '%s'",
                   sheet_cell(sheet, row, column));
    return number;
}

/* Leaves with equal text are one fact. */
static int add_fact(struct reader *reader, const char *text, int line)
{
    const int fact = names_intern(&reader->facts, text);
    if (fact == reader->fact_nodes.count)
        LIST_PUSH(reader->fact_nodes, circuit_add_agent(reader->circuit, text, line));
    return reader->fact_nodes.items[fact];
}

static bool read_vertex(struct reader *reader, const struct sheet *sheet, int row, int column)
{
    const int number = require_number(reader, sheet, row, column);
    if (number < 0)
        return false;
    if (!sheet_cell_is(sheet, row, column + 2, "or|and|leaf"))
        return sheet_fail(sheet, row, reader->error, "a vertex is OR, AND or LEAF, not '%s'",
                          sheet_cell(sheet, row, column + 2));
    if (map_intern(&reader->places, number, reader->vertices.count) != reader->vertices.count)
        return sheet_fail(sheet, row, reader->error, "there is already a vertex %d", number);
    const char *text = sheet_cell(sheet, row, column + 1);
    const int line = sheet->rows.items[row].line;
    const int node = sheet_cell_is(sheet, row, column + 2, "leaf")
                         ? add_fact(reader, text, line)
                         : circuit_add_gate(reader->circuit, text, line);
    LIST_PUSH(reader->vertices,
              (struct vertex){.number = number,
                              .node = node,
                              .is_and = sheet_cell_is(sheet, row, column + 2, "and")});
    if (*sheet_cell(sheet, row, column + 3))
        names_intern(&reader->ignored, "metrics");
    return true;
}

static bool read_vertices(struct reader *reader, const struct sheet *sheet)
{
    struct corner corner;
    if (!find_corner(sheet, is_vertex, &corner))
        return error_at(reader->error, &(struct place){.file = sheet->file}, -1,
                        has_only_arcs(sheet)
                            ? "these are the arcs of a MulVAL attack graph; load the VERTICES.CSV "
                              "beside them"
                            : "there is no vertex, such as 1,\"execCode(web,root)\",\"OR\",0");
    for (int row = corner.row; row < sheet->rows.count; row++)
        if (!read_vertex(reader, sheet, row, corner.column))
            return false;
    return true;
}

/* The vertex that a cell of the arcs names, or NULL with an error. */
static const struct vertex *require_vertex(const struct reader *reader, const struct sheet *sheet,
                                           int row, int column)
{
    const int number = require_number(reader, sheet, row, column);
    if (number < 0)
        return NULL;
    const int place = map_find(&reader->places, number);
    if (place >= 0)
        return &reader->vertices.items[place];
    sheet_fail(sheet, row, reader->error,
               "there is no vertex %d; are both files of the same graph?", number);
    return NULL;
}

static bool read_arc(struct reader *reader, const struct sheet *sheet, int row, int column)
{
    const struct vertex *conclusion = require_vertex(reader, sheet, row, column);
    if (!conclusion)
        return false;
    const struct vertex *premise = require_vertex(reader, sheet, row, column + 1);
    if (!premise)
        return false;
    if (reader->circuit->nodes.items[conclusion->node].is_agent)
        return sheet_fail(
            sheet, row, reader->error,
            "vertex %d is a LEAF, which has no premise; an arc is `conclusion,premise,-1`",
            conclusion->number);
    const int known = reader->arcs.count;
    if (map_intern(&reader->arcs, map_pair(conclusion->node, premise->node), known) == known)
        circuit_connect(reader->circuit, conclusion->node, literal_of(premise->node), 1);
    return true;
}

static bool read_arcs(struct reader *reader, const struct sheet *sheet)
{
    struct corner corner = {0};
    /* Without its -1, an arc is just the first two numbers of a row. */
    if (!find_corner(sheet, is_arc, &corner))
        while (corner.row < sheet->rows.count && !is_data(sheet, corner.row, 0))
            corner.row++;
    for (int row = corner.row; row < sheet->rows.count; row++)
        if (!read_arc(reader, sheet, row, corner.column))
            return false;
    return true;
}

static bool read_table(struct reader *reader, const char *text, const char *file,
                       bool (*read)(struct reader *, const struct sheet *))
{
    struct sheet sheet = {0};
    const bool valid = sheet_read(&sheet, text, file, NULL, reader->error) && read(reader, &sheet);
    sheet_free(&sheet);
    return valid;
}

static bool set_thresholds(const struct reader *reader, const char *file)
{
    for (int i = 0; i < reader->vertices.count; i++) {
        const struct vertex *vertex = &reader->vertices.items[i];
        struct circuit_node *gate = &reader->circuit->nodes.items[vertex->node];
        if (gate->is_agent)
            continue;
        /* MulVAL writes no such vertex, and a rule without premises would hold for nothing. */
        if (gate->inputs.count == 0)
            return error_at(reader->error, &(struct place){.file = file, .line = gate->line}, -1,
                            "no arc gives vertex %d a premise; is ARCS.CSV complete, and of the "
                            "same graph?",
                            vertex->number);
        gate->threshold = vertex->is_and ? gate->total : 1;
    }
    return true;
}

/* A new remark on the other conclusions that nothing follows from, which `goal=` could choose. */
static char *other_goals(const struct reader *reader, const struct vertex *goal)
{
    const int_list tops = circuit_find_tops(reader->circuit);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int others = 0;
    /* Gates and their vertices are in the same order. */
    for (int i = 0, top = 0; i < reader->vertices.count && top < tops.count; i++) {
        const struct vertex *vertex = &reader->vertices.items[i];
        if (vertex->node != tops.items[top])
            continue;
        top++;
        if (vertex != goal && others++ < GOALS_SHOWN)
            fprintf(out, "%s%d", others == 1 ? "; other goals: " : ", ", vertex->number);
    }
    if (others > GOALS_SHOWN)
        fprintf(out, " and %d more", others - GOALS_SHOWN);
    free(tops.items);
    return text_end(&builder);
}

/* MulVAL writes no leaf that is not a premise, so such a one means that arcs were lost. */
static void warn_of_loose_leaves(const struct reader *reader, const struct vertex *goal)
{
    struct circuit *circuit = reader->circuit;
    struct set *used = circuit_find_inputs(circuit);
    for (int i = 0; i < reader->vertices.count; i++) {
        const struct vertex *vertex = &reader->vertices.items[i];
        if (vertex == goal || !circuit->nodes.items[vertex->node].is_agent ||
            set_has(used, vertex->node))
            continue;
        result_put(circuit->notes, "warning",
                   json_sprintf("no arc uses the leaf %d; is ARCS.CSV complete?", vertex->number));
        break;
    }
    free(used);
}

static bool read_graph(struct reader *reader, const struct mulval_files *files, long goal)
{
    if (!read_table(reader, files->vertices, files->vertices_file, read_vertices) ||
        !read_table(reader, files->arcs, files->arcs_file, read_arcs) ||
        !set_thresholds(reader, files->vertices_file))
        return false;
    const int place = map_find(&reader->places, goal);
    if (place < 0)
        return error_set(reader->error,
                         "there is no vertex %ld to be the goal; choose one with goal=NUMBER",
                         goal);
    assert(place < reader->vertices.count);
    const struct vertex *vertex = &reader->vertices.items[place];
    struct circuit *circuit = reader->circuit;
    warn_of_loose_leaves(reader, vertex);
    char *remark = other_goals(reader, vertex);
    const bool finished = circuit_finish(circuit, literal_of(vertex->node), true,
                                         files->vertices_file, reader->error);
    if (finished)
        circuit_summarize_gates(circuit, &reader->ignored, circuit_at(circuit, circuit->goal)->name,
                                remark);
    free(remark);
    return finished;
}

struct circuit *mulval_read(const struct mulval_files *files, const json_t *options,
                            struct error *error)
{
    struct reader reader = {.error = error, .circuit = circuit_new()};
    if (!read_graph(&reader, files, result_get_index(options, "goal"))) {
        circuit_release(reader.circuit);
        reader.circuit = NULL;
    }
    free(reader.vertices.items);
    map_free(&reader.places);
    names_free(&reader.facts);
    free(reader.fact_nodes.items);
    map_free(&reader.arcs);
    names_free(&reader.ignored);
    return reader.circuit;
}
