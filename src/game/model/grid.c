/* Finds a board in the names and the ranges of a model's variables. */
#include "entente/game/grid.h"

#include <ctype.h>
#include <string.h>

struct extent {
    struct interval rows, columns;
};

static void take_in(struct interval *range, struct interval more)
{
    range->least = more.least < range->least ? more.least : range->least;
    range->most = more.most > range->most ? more.most : range->most;
}

/* The first place where a word stands in a variable's name, before any arguments; or NULL. */
static const char *find_word(const char *name, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = name; *at && *at != '('; at++)
        if (strncmp(at, word, length) == 0 && !isalpha((unsigned char)at[length]) &&
            (at == name || !isalpha((unsigned char)at[-1])))
            return at;
    return NULL;
}

/* A new text of what is left of a name without a word, and without the punctuation around that. */
static char *name_without(const char *name, const char *word, size_t length)
{
    const char *after = word + length + strspn(word + length, "_(");
    int before = (int)(word - name);
    while (before > 0 && strchr("._", name[before - 1]))
        before--;
    return text_format("%.*s%s%.*s", before, name, before && *after ? " " : "",
                       (int)strcspn(after, ")"), after);
}

static bool is_coordinate(const struct variable *variable)
{
    return names_count(&variable->values) == 0 && variable->range.least > -GRID_MAX_SIDE &&
           variable->range.most <= GRID_MAX_SIDE;
}

/* Returns whether the variable is the column of a piece. */
static bool add_piece(json_t *pieces, struct extent *extent, const struct model *model,
                      int variable, const char *const words[2])
{
    const char *name = names_at(&model->variable_names, variable);
    const char *word = find_word(name, words[0]);
    if (!word)
        return false;
    char *other =
        text_format("%.*s%s%s", (int)(word - name), name, words[1], word + strlen(words[0]));
    const int row = names_find(&model->variable_names, other);
    const bool is_piece = row >= 0 && is_coordinate(&model->variables.items[variable]) &&
                          is_coordinate(&model->variables.items[row]);
    if (is_piece) {
        char *own = name_without(name, word, strlen(words[0]));
        json_array_append_new(pieces, json_pack("{sososo}", "name", result_text(own), "row",
                                                result_text(other), "column", result_text(name)));
        take_in(&extent->columns, model->variables.items[variable].range);
        take_in(&extent->rows, model->variables.items[row].range);
        free(own);
    }
    free(other);
    return is_piece;
}

/* The first number is the row, unless the board has x and y. */
static void add_cell(json_t *cells, struct extent *extent, const char *name, bool rises)
{
    const char *at = strchr(name, '(');
    if (!at || text_starts_with(name, "last("))
        return;
    long numbers[2] = {0};
    int count = 0;
    struct text_builder builder;
    FILE *layer = text_begin(&builder);
    fprintf(layer, "%.*s", (int)(at - name), name);
    for (; *at == '(' || *at == ','; at += 1 + strcspn(at + 1, ",)")) {
        char *end = NULL;
        const long number = strtol(at + 1, &end, 10);
        if (end == at + 1 || !*end || !strchr(",)", *end))
            fprintf(layer, " %.*s", (int)strcspn(at + 1, ",)"), at + 1);
        else if (count++ < 2)
            numbers[count - 1] = number;
    }
    char *text = text_end(&builder);
    if (count == 2) {
        const long row = numbers[rises];
        const long column = numbers[!rises];
        json_array_append_new(cells, json_pack("{sososIsI}", "variable", result_text(name), "layer",
                                               result_text(text), "row", (json_int_t)row, "column",
                                               (json_int_t)column));
        take_in(&extent->rows, (struct interval){row, row});
        take_in(&extent->columns, (struct interval){column, column});
    }
    free(text);
}

static bool is_side(struct interval range)
{
    return range.least <= range.most && (double)range.most - (double)range.least <= GRID_MAX_SIDE;
}

static json_t *describe_side(struct interval range)
{
    return json_pack("[II]", (json_int_t)range.least, (json_int_t)range.most);
}

json_t *model_grid(const struct model *model)
{
    static const char *const pairs[][2] = {{"x", "y"}, {"col", "row"}, {"column", "row"}};
    const struct interval nothing = {.least = INT64_MAX, .most = INT64_MIN};
    struct extent extent = {.rows = nothing, .columns = nothing};
    json_t *pieces = json_array();
    json_t *cells = json_array();
    bool rises = false;
    for (int variable = 0; variable < model->variables.count; variable++)
        for (int pair = 0; pair < COUNT_OF(pairs); pair++)
            rises |= add_piece(pieces, &extent, model, variable, pairs[pair]) && pair == 0;
    for (int variable = 0; variable < model->variables.count; variable++)
        add_cell(cells, &extent, names_at(&model->variable_names, variable), rises);

    json_t *grid = NULL;
    if (is_side(extent.rows) && is_side(extent.columns))
        grid = json_pack("{sososbsOsO}", "rows", describe_side(extent.rows), "columns",
                         describe_side(extent.columns), "rises", rises, "cells", cells, "pieces",
                         pieces);
    json_decref(cells);
    json_decref(pieces);
    return grid;
}
