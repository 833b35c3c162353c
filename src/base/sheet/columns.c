/* Gives the columns of a table their roles, by `columns=` or by the words of their headings. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "parts.h"

static bool is_letter(unsigned char character)
{
    return isalpha(character) || character >= 0x80;
}

/* A new text of the words in lower case, with a blank around each: ` from node 2 ` for `fromNode2`.
 */
static char *split_words(const char *text, size_t length)
{
    char *words = memory_new(2 * length + 3, 1);
    char *end = words;
    *end++ = ' ';
    unsigned char previous = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char own = text[i];
        const bool continues = isdigit(own) ? isdigit(previous)
                                            : is_letter(own) && is_letter(previous) &&
                                                  !(isupper(own) && islower(previous));
        if (!continues && end[-1] != ' ')
            *end++ = ' ';
        if (isdigit(own) || is_letter(own))
            *end++ = (char)(own < 0x80 ? tolower(own) : own);
        previous = own;
    }
    if (end[-1] != ' ')
        *end = ' ';
    return words;
}

/* The place among the phrases of the first that a text has, or is if `whole`; or -1. */
static int rank_of(const char *text, const char *phrases, bool whole)
{
    char *words = split_words(text, strlen(text));
    int found = -1;
    for (int rank = 0; found < 0 && *phrases; rank++) {
        const size_t length = strcspn(phrases, "|");
        char *phrase = split_words(phrases, length);
        if (whole ? text_equal(words, phrase) : strstr(words, phrase) != NULL)
            found = rank;
        free(phrase);
        phrases += length + (phrases[length] == '|');
    }
    free(words);
    return found;
}

bool sheet_has_word(const char *text, const char *phrases)
{
    return rank_of(text, phrases, false) >= 0;
}

int sheet_find(const struct sheet *sheet, int row, const char *phrases)
{
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++)
        if (sheet_has_word(sheet_cell(sheet, row, column), phrases))
            return column;
    return -1;
}

int sheet_column_of(const struct sheet *sheet, int role)
{
    for (int column = 0; column < sheet->columns.count; column++)
        if (sheet->columns.items[column].role == role)
            return column;
    return -1;
}

/* Of whole headings the best is taken. Those with other words in them all fit alike. */
static bool claim(struct sheet *sheet, int role, const struct sheet_role *wanted, bool whole,
                  struct error *error)
{
    if (!wanted->headings || sheet_column_of(sheet, role) >= 0)
        return true;
    int best = -1;
    int best_rank = 0;
    int rival = -1;
    for (int column = sheet->first_column; column < sheet->columns.count; column++) {
        const int rank = rank_of(sheet_heading(sheet, column), wanted->headings, whole);
        if (rank < 0 || sheet->columns.items[column].role >= 0)
            continue;
        if (best < 0 || (whole && rank < best_rank)) {
            best = column;
            best_rank = rank;
            rival = -1;
        } else if (!whole || rank == best_rank) {
            rival = column;
        }
    }
    if (rival >= 0)
        return sheet_fail(sheet, -1, error,
                          "both '%s' and '%s' may be the `%s` column; give each column its role "
                          "with columns=, and `-` for one to ignore",
                          sheet_heading(sheet, best), sheet_heading(sheet, rival), wanted->name);
    if (best >= 0)
        sheet->columns.items[best].role = role;
    return true;
}

bool sheet_claim_column(struct sheet *sheet, int role, const char *name, const char *headings,
                        struct error *error)
{
    const struct sheet_role wanted = {.name = name, .headings = headings};
    return claim(sheet, role, &wanted, true, error) && claim(sheet, role, &wanted, false, error);
}

static int count_roles(const struct sheet_role *roles)
{
    int count = 0;
    while (roles[count].name)
        count++;
    return count;
}

/* A new text, as in `from,to,owner`. */
static char *list_roles(const struct sheet_role *roles)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int role = 0; roles[role].name; role++)
        fprintf(out, "%s%s", role ? ", " : "", roles[role].name);
    return text_end(&builder);
}

static bool give_role(struct sheet *sheet, const struct sheet_role *roles, int column,
                      const char *name, struct error *error)
{
    if (text_equal(name, "-"))
        return true;
    for (int role = 0; roles[role].name; role++) {
        if (strcasecmp(roles[role].name, name) != 0)
            continue;
        if (!roles[role].may_repeat && sheet_column_of(sheet, role) >= 0)
            return error_set(error, "columns= has `%s` twice", roles[role].name);
        sheet->columns.items[column].role = role;
        return true;
    }
    char *known = list_roles(roles);
    error_set(error, "columns= gives each column a role, not '%s'; there are %s, and `-` for none",
              name, known);
    free(known);
    return false;
}

static bool take_given_roles(struct sheet *sheet, const struct sheet_role *roles,
                             struct error *error)
{
    const char *rest = sheet->options.columns;
    int count = 1;
    for (const char *at = rest; *at; at++)
        count += *at == ',';
    /* The user may or may not count the column that numbers the rows, so all must be given. */
    const int width = sheet->columns.count - sheet->first_column;
    const bool has_index = sheet->index_column >= 0;
    const int first = sheet->first_column - (has_index && count == width + 1);
    if (sheet->first_row < sheet->rows.count &&
        (first + count > sheet->columns.count ||
         (count < width && (has_index || !sheet->header_line))))
        return sheet_fail(sheet, -1, error, "columns= gives %d role%s, but there %s %d column%s",
                          count, text_plural(count), width == 1 ? "is" : "are", width,
                          text_plural(width));
    sheet_widen(sheet, first + count);
    for (int column = first; column < first + count; column++) {
        rest += strspn(rest, " ");
        char *name = text_slice(rest, strcspn(rest, ", "));
        const bool is_valid = give_role(sheet, roles, column, name, error);
        free(name);
        if (!is_valid)
            return false;
        rest += strcspn(rest, ",");
        rest += *rest == ',';
    }
    return true;
}

/* Cells beyond the last role are then too many for `sheet_fits`. */
static void take_roles_in_order(struct sheet *sheet, int role_count)
{
    while (sheet->columns.count > sheet->first_column + role_count)
        free(sheet->columns.items[--sheet->columns.count].heading);
    for (int column = sheet->first_column; column < sheet->columns.count; column++)
        sheet->columns.items[column].role = column - sheet->first_column;
}

bool sheet_find_columns(struct sheet *sheet, const struct sheet_role *roles, struct error *error)
{
    const int count = count_roles(roles);
    if (sheet->options.columns)
        return take_given_roles(sheet, roles, error);
    if (!sheet->header_line) {
        take_roles_in_order(sheet, count);
        return true;
    }
    for (int role = 0; role < count; role++)
        if (!claim(sheet, role, &roles[role], true, error))
            return false;
    for (int role = count - 1; role >= 0; role--)
        if (!claim(sheet, role, &roles[role], false, error))
            return false;
    return true;
}

bool sheet_require_columns(const struct sheet *sheet, const struct sheet_role *roles,
                           struct error *error)
{
    int role = 0;
    while (roles[role].name && (!roles[role].is_required || sheet_column_of(sheet, role) >= 0))
        role++;
    if (!roles[role].name)
        return true;
    if (sheet->options.columns)
        return error_set(error, "columns= lacks `%s`", roles[role].name);
    if (!sheet->header_line)
        return sheet_fail(sheet, -1, error,
                          "this table has no column for `%s`; if its cells were not told apart, "
                          "say separator=",
                          roles[role].name);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int column = sheet->first_column; column < sheet->columns.count; column++)
        fprintf(out, "%s'%s'", column > sheet->first_column ? ", " : "",
                sheet_heading(sheet, column));
    char *headings = text_end(&builder);
    char *known = list_roles(roles);
    sheet_fail(sheet, -1, error,
               "none of the headings %s says `%s`; give each column its role with columns=, "
               "using %s, and `-` for one to ignore",
               headings, roles[role].name, known);
    free(known);
    free(headings);
    return false;
}

char *sheet_spell_columns(const struct sheet *sheet, const struct sheet_role *roles)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int column = sheet->first_column; column < sheet->columns.count; column++) {
        const int role = sheet->columns.items[column].role;
        fprintf(out, "%s%s", column > sheet->first_column ? "," : "",
                role < 0 ? "-" : roles[role].name);
    }
    return text_end(&builder);
}

static bool is_blank_column(const struct sheet *sheet, int column)
{
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (*sheet_cell(sheet, row, column))
            return false;
    return !*sheet_heading(sheet, column);
}

void sheet_describe(const struct sheet *sheet, const struct sheet_role *roles, json_t *result)
{
    json_t *used = json_object();
    json_t *ignored = json_array();
    for (int column = 0; column < sheet->columns.count; column++) {
        const int role = sheet->columns.items[column].role;
        char *name = sheet_column_name(sheet, column);
        if (role >= 0 && !result_has(used, roles[role].name))
            result_put_text(used, roles[role].name, name);
        else if (role < 0 && column != sheet->index_column && !is_blank_column(sheet, column))
            json_array_append_new(ignored, result_text(name));
        free(name);
    }
    result_put(result, "used", used);
    result_put(result, "ignored", ignored);
}
