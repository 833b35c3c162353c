/* Upgrades the tables in a session of version 1. It holds them as their users wrote them, and its
 * knowledge, runs and plays are numbered by how that version read them. Today's reader may refuse
 * such a text or read another game from it. So the text is read once more by the old rules, and
 * replaced by a table that can be read in only one way. The old rules met only texts that they had
 * accepted, so they check nothing; the new table is checked when it is read. */
#include "upgrade.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/base/sheet.h"
#include "entente/formats/edge_list.h"

enum { LINES_TO_SAMPLE = 50, ROWS_ABOVE_HEADER = 20 };
enum { FROM, TO, OWNER, COST, EDGE_COLUMNS };
enum { KIND, NAME, GROUP, GROUP_COLUMNS };

/* The one that is in the most lines, where a comma between digits does not count. */
static char old_separator(const char *text)
{
    static const char separators[] = ";\t|,";
    int lines[sizeof(separators)] = {0};
    unsigned seen = 0;
    bool quoted = false;
    char previous = 0;
    for (int sampled = 0; *text && sampled < LINES_TO_SAMPLE; previous = *text++) {
        const bool in_number =
            *text == ',' && isdigit((unsigned char)previous) && isdigit((unsigned char)text[1]);
        const char *found = in_number ? NULL : strchr(separators, *text);
        quoted ^= *text == '"';
        if (found && !quoted && !(seen >> (found - separators) & 1)) {
            seen |= 1U << (found - separators);
            lines[found - separators]++;
        } else if (*text == '\n' || *text == '\r') {
            sampled += previous != '\n' && previous != '\r';
            seen = 0;
        }
    }
    int most = 0;
    for (int i = 1; separators[i]; i++)
        most = lines[i] > lines[most] ? i : most;
    return lines[most] > 0 ? separators[most] : ',';
}

/* Splits a text into cells, and sets the first column that has any. */
static void old_read(struct sheet *sheet, const char *text)
{
    struct sheet_options options = {0};
    struct error ignored = {0};
    if (strncasecmp(text, "sep=", 4) != 0 || !text[4] || !strchr("\r\n", text[5]))
        options.separator = old_separator(text);
    sheet_read(sheet, text, NULL, &options, &ignored);
    error_clear(&ignored);
    for (int row = 0; row < sheet->rows.count; row++) {
        int column = 0;
        while (!*sheet_cell(sheet, row, column))
            column++;
        if (row == 0 || column < sheet->first_column)
            sheet->first_column = column;
    }
}

/* The first column that is the earliest of some headings, or -1. */
static int old_find(const struct sheet *sheet, int row, const char *headings)
{
    int found = -1;
    while (*headings && found < 0) {
        char *heading = text_slice(headings, strcspn(headings, "|"));
        for (int column = sheet->rows.items[row].cell_count - 1; column >= 0; column--)
            if (sheet_cell_is(sheet, row, column, heading))
                found = column;
        headings += strlen(heading);
        headings += *headings == '|';
        free(heading);
    }
    return found;
}

/* In each cell the last mark was the decimal sign, unless it was the first one again. */
static void write_old_number(FILE *out, const char *text)
{
    const char *first = strpbrk(text, ".,");
    const char *last = first;
    for (const char *at = text; *at; at++)
        if (*at == '.' || *at == ',')
            last = at;
    const char *decimal = last != first && *last == *first ? NULL : last;
    char *plain = memory_new(strlen(text) + 1, 1);
    for (char *end = plain; *text; text++)
        if (text == decimal || strchr("0123456789+-eE", *text))
            *end++ = text == decimal ? '.' : *text;
    fprintf(out, "%.15g", strtod(plain, NULL));
    free(plain);
}

/* Returns the first row of edges. */
static int old_edge_columns(const struct sheet *sheet, int *columns)
{
    static const char *const headings[] = {"from|source|src", "to|target|dst|destination",
                                           "owner|agent|player", "cost|weight|price"};
    for (int row = 0; row < sheet->rows.count && row < ROWS_ABOVE_HEADER; row++) {
        for (int i = 0; i < EDGE_COLUMNS; i++)
            columns[i] = old_find(sheet, row, headings[i]);
        if (columns[FROM] >= 0 && columns[TO] >= 0 && columns[OWNER] >= 0)
            return row + 1;
    }
    for (int i = 0; i < EDGE_COLUMNS; i++)
        columns[i] = sheet->first_column + i;
    int row = 0;
    while (row < sheet->rows.count && !*sheet_cell(sheet, row, columns[TO]))
        row++;
    return row;
}

static char *restate_edges(const char *text)
{
    struct sheet sheet;
    int columns[EDGE_COLUMNS];
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    old_read(&sheet, text);
    fputs("from,to,owner,cost\n", out);
    for (int row = old_edge_columns(&sheet, columns); row < sheet.rows.count; row++) {
        for (int i = 0; i < COST; i++) {
            sheet_write_text(out, sheet_cell(&sheet, row, columns[i]));
            fputc(',', out);
        }
        write_old_number(out, sheet_cell(&sheet, row, columns[COST]));
        fputc('\n', out);
    }
    sheet_free(&sheet);
    return text_end(&builder);
}

/* A new text that is the same for the same game, or NULL if today's reader finds none. */
static char *read_today(const char *text, const json_t *options)
{
    struct error ignored = {0};
    struct game *game = edge_list_read(text, NULL, options, &ignored);
    error_clear(&ignored);
    if (!game)
        return NULL;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%d agents, %d moves\n", game_agent_count(game), names_count(game->actions));
    edge_list_write(out, game);
    game_release(game);
    return text_end(&builder);
}

/* Returns whether the text had to be replaced. Otherwise `show` still gives the user's own. */
static bool upgrade_edges(json_t *source)
{
    char *text = result_to_bytes(json_object_get(source, "text"));
    if (!text)
        return false;
    char *restated = restate_edges(text);
    char *meant = read_today(restated, json_object_get(source, "options"));
    char *found = read_today(text, json_object_get(source, "options"));
    const bool differs = !meant || !found || !text_equal(meant, found);
    if (differs)
        result_put(source, "text", result_bytes(restated));
    free(found);
    free(meant);
    free(restated);
    free(text);
    return differs;
}

/* Returns the first row of names. */
static int old_group_columns(const struct sheet *sheet, int *columns)
{
    static const char *const headings[] = {"kind|type", "name|label|observation",
                                           "group|class|abstract|as"};
    for (int row = 0; row < sheet->rows.count; row++) {
        for (int i = 0; i < GROUP_COLUMNS; i++)
            columns[i] = old_find(sheet, row, headings[i]);
        if (columns[NAME] >= 0 && columns[GROUP] >= 0)
            return row + 1;
    }
    int row = 0;
    while (row < sheet->rows.count && !*sheet_cell(sheet, row, sheet->first_column + 1))
        row++;
    if (row == sheet->rows.count)
        return row;
    const bool has_kinds = *sheet_cell(sheet, row, sheet->first_column + 2);
    columns[KIND] = has_kinds ? sheet->first_column : -1;
    columns[NAME] = sheet->first_column + has_kinds;
    columns[GROUP] = columns[NAME] + 1;
    return row + (old_find(sheet, row, headings[GROUP]) >= 0);
}

/* A run with `observe=` is begun again from the table in its memo. */
static void upgrade_observations(json_t *memo)
{
    char *text = result_to_bytes(json_object_get(memo, "observe"));
    if (!text)
        return;
    struct sheet sheet;
    int columns[GROUP_COLUMNS] = {0};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    old_read(&sheet, text);
    fputs("kind,name,group\n", out);
    for (int row = old_group_columns(&sheet, columns); row < sheet.rows.count; row++) {
        for (int i = 0; i < GROUP_COLUMNS; i++) {
            sheet_write_text(out, sheet_cell(&sheet, row, columns[i]));
            fputc(i == GROUP ? '\n' : ',', out);
        }
    }
    char *restated = text_end(&builder);
    result_put(memo, "observe", result_bytes(restated));
    free(restated);
    sheet_free(&sheet);
    free(text);
}

char *upgrade_from_version_1(json_t *content)
{
    size_t index = 0;
    json_t *saved = NULL;
    json_array_foreach(json_object_get(content, "objects"), index, saved)
        upgrade_observations(json_object_get(json_object_get(saved, "value"), "memo"));
    struct names files = {0};
    json_array_foreach(json_object_get(content, "shared"), index, saved)
        if (text_equal(result_get_text(saved, "format"), "csv") && upgrade_edges(saved))
            names_intern(&files, result_get_text(saved, "path"));
    if (names_count(&files) == 0)
        return NULL;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("`load` and `reload` would no longer read ", out);
    for (int i = 0; i < names_count(&files); i++)
        fprintf(out, "%s%s", i ? ", " : "", names_at(&files, i));
    fputs(" as this session did. It keeps the old reading, which `show` gives; load the file again "
          "to check it",
          out);
    names_free(&files);
    return text_end(&builder);
}
