/* Lays out long coalitions as lists. Renderers write every set on its line, as `{a, b}`. Where one
 * passes the margin, the line says "these 12" instead and the members follow it, in the order and
 * with the costs of the result's `listings`. */
#include "listing.h"

#include <string.h>

#include "entente/ui/canvas.h"

/* A set that is no wider than the second stays on its line, however long the words before it. */
enum { MARGIN = 78, ALWAYS_INLINE = 48, INDENT = 4, GUTTER = 3 };
enum { MOST_SETS = 1000, MOST_RECORDS = 100 };

static const char *const SET_FIELDS[] = {
    "coalition", "core",      "barricade", "blockers", "other_choosers", "attack",
    "missing",   "used",      "part",      "minimal",  "cheapest",       "needs",
    "essential", "dummies",   "demanded",  "barred",   "attack_moves",   "offers",
    "allowed",   "forbidden", "lacking",   "unreached"};

/* Adds a set, or those of a list or an object of sets, by their texts. */
static void add_sets(json_t *sets, const char *field, json_t *value)
{
    const char *key = NULL;
    json_t *inner = NULL;
    json_object_foreach(value, key, inner)
        add_sets(sets, field, inner);
    for (size_t i = 0; json_is_array(json_array_get(value, i)); i++)
        add_sets(sets, field, json_array_get(value, i));
    if (!json_is_string(json_array_get(value, 0)) || json_array_size(value) < 2 ||
        json_object_size(sets) >= MOST_SETS)
        return;
    char *text = result_format_value(value);
    if (text_width(text) > ALWAYS_INLINE && !json_object_get(sets, text))
        result_put(sets, text, json_pack("{sssO}", "field", field, "members", value));
    free(text);
}

static void add_fields(json_t *sets, const json_t *record)
{
    for (int i = 0; i < COUNT_OF(SET_FIELDS); i++)
        add_sets(sets, SET_FIELDS[i], json_object_get(record, SET_FIELDS[i]));
}

/* The answer itself comes before its rivals, of which there may be too many. */
json_t *result_long_sets(const json_t *result)
{
    static const char *const lists[] = {"ranking", "curve"};
    json_t *sets = json_object();
    add_fields(sets, result);
    add_fields(sets, json_object_get(result, "attackers"));
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const json_t *records = json_object_get(result, lists[i]);
        for (size_t j = 0; j < json_array_size(records) && j < MOST_RECORDS; j++)
            add_fields(sets, json_array_get(records, j));
    }
    const char *member = NULL;
    const json_t *rival = NULL;
    json_object_foreach(json_object_get(result, "without"), member, rival)
        add_fields(sets, rival);
    return sets;
}

/* A list to be written: a set, and what the result knows of it. */
struct listing {
    const json_t *names; /* in the order to be shown */
    const json_t *costs; /* of each of those, or NULL */
    bool is_ordered;
};

static struct listing listing_of(const json_t *set, const json_t *result)
{
    const json_t *members = json_object_get(set, "members");
    const json_t *listings = json_object_get(result, "listings");
    for (size_t i = 0; i < json_array_size(listings); i++) {
        const json_t *known = json_array_get(listings, i);
        if (!json_equal(json_object_get(known, "members"), members))
            continue;
        const json_t *order = json_object_get(known, "order");
        return (struct listing){.names = order ? order : members,
                                .costs = json_object_get(known, "costs"),
                                .is_ordered = order != NULL};
    }
    return (struct listing){.names = members};
}

/* On a row of its own a member follows its cost, which so stays in line. In columns it is written
 * as `cost` writes it, and a number says how the columns are read. */
static char *cell_of(const struct listing *listing, size_t index, bool in_columns, int cost_width)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    char *cost = result_format_value(json_array_get(listing->costs, index));
    if (in_columns && listing->is_ordered)
        fprintf(out, "%*zu. ", snprintf(NULL, 0, "%zu", json_array_size(listing->names)),
                index + 1);
    if (!in_columns && listing->costs)
        fprintf(out, "%*s  ", cost_width, cost);
    const char *name = json_string_value(json_array_get(listing->names, index));
    text_write_name(out, name ? name : "");
    if (in_columns && listing->costs)
        fprintf(out, "=%s", cost);
    free(cost);
    return text_end(&builder);
}

static int widest_cost(const json_t *costs)
{
    int width = 0;
    for (size_t i = 0; i < json_array_size(costs); i++) {
        char *cost = result_format_value(json_array_get(costs, i));
        width = text_width(cost) > width ? text_width(cost) : width;
        free(cost);
    }
    return width;
}

/* Short names go down one column and then down the next, as `ls` has them. */
static void write_members(FILE *out, const struct listing *listing, int indent)
{
    const int count = (int)json_array_size(listing->names);
    const int cost_width = widest_cost(listing->costs);
    text_list cells = {0};
    int width = 0;
    for (int i = 0; i < count; i++) {
        LIST_PUSH(cells, cell_of(listing, i, true, cost_width));
        width = text_width(cells.items[i]) > width ? text_width(cells.items[i]) : width;
    }
    const int fitting = (MARGIN - indent + GUTTER) / (width + GUTTER);
    const int columns = fitting < 3 ? 1 : fitting;
    for (int i = 0; columns == 1 && i < count; i++) {
        free(cells.items[i]);
        cells.items[i] = cell_of(listing, i, false, cost_width);
    }
    const int rows = (count + columns - 1) / columns;
    for (int row = 0; row < rows; row++) {
        int pending = indent;
        for (int i = row; i < count; i += rows) {
            fprintf(out, "%*s%s", pending, "", cells.items[i]);
            pending = width + GUTTER - text_width(cells.items[i]);
        }
        fputc('\n', out);
    }
    text_list_clear(&cells);
}

static void write_remarks(FILE *out, const struct listing *listing)
{
    fputs(listing->is_ordered ? ", in the order of the play" : "", out);
    fputs(listing->costs ? ", with costs" : "", out);
}

/* The set whose text begins here, or NULL. Sets the length of that text. */
static const json_t *set_at(const char *at, json_t *sets, size_t *length)
{
    const char *text = NULL;
    const json_t *set = NULL;
    json_object_foreach(*at == '{' ? sets : NULL, text, set) {
        if (text_starts_with(at, text)) {
            *length = strlen(text);
            return set;
        }
    }
    return NULL;
}

static bool passes_margin(const char *line, const char *end)
{
    char *part = text_slice(line, end - line);
    const bool passes = text_width(part) > MARGIN;
    free(part);
    return passes;
}

static void write_line(FILE *out, const char *line, json_t *sets, const json_t *result);

/* Writes a line in which the set from `at` to `rest` is too long. A sentence that begins with the
 * set follows the list. Another sentence after the set's own gets a line of its own. */
static void fold(FILE *out, const char *line, const char *at, const char *rest, const json_t *set,
                 json_t *sets, const json_t *result)
{
    const struct listing listing = listing_of(set, result);
    const size_t count = json_array_size(listing.names);
    const bool is_subject = at == line && *rest == ' ';
    const bool is_item = at > line && at == line + strspn(line, " 0123456789.");
    const bool ends_sentence = !*rest || (*rest == '.' && (!rest[1] || rest[1] == ' '));
    const char *noun = is_item ? "These" : ends_sentence ? "these" : "this set of";
    /* A label that ends in a colon keeps it for the list. */
    const bool is_labelled = ends_sentence && at - line > 2 && text_starts_with(at - 2, ": ");
    if (is_subject)
        fprintf(out, "The set has %zu members", count);
    else if (is_labelled)
        fprintf(out, "%.*s (%zu", (int)(at - line) - 2, line, count);
    else
        fprintf(out, "%.*s%s %zu", (int)(at - line), line, noun, count);
    if (is_subject || ends_sentence) {
        write_remarks(out, &listing);
        fputs(is_labelled ? "):\n" : ":\n", out);
    } else {
        write_line(out, rest, sets, result);
    }
    write_members(out, &listing, is_item ? 2 * INDENT : INDENT);
    if (is_subject) {
        char *sentence = text_format("It%s", rest);
        write_line(out, sentence, sets, result);
        free(sentence);
    } else if (ends_sentence && *rest && rest[1]) {
        write_line(out, rest + 2, sets, result);
    }
}

static void write_line(FILE *out, const char *line, json_t *sets, const json_t *result)
{
    for (const char *at = line; *at; at++) {
        size_t length = 0;
        const json_t *set = set_at(at, sets, &length);
        if (set && passes_margin(line, at + length)) {
            fold(out, line, at, at + length, set, sets, result);
            return;
        }
    }
    fprintf(out, "%s\n", line);
}

void render_with_lists(FILE *out, const char *text, const json_t *result)
{
    json_t *sets = result_long_sets(result);
    while (json_object_size(sets) > 0 && strchr(text, '\n')) {
        char *line = text_slice(text, strcspn(text, "\n"));
        write_line(out, line, sets, result);
        text += strlen(line) + 1;
        free(line);
    }
    fputs(text, out);
    json_decref(sets);
}
