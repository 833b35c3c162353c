/* Reads costs, or odds, from a table with a column of names and a column of numbers. */
#ifndef ENTENTE_FORMATS_COST_SHEET_H
#define ENTENTE_FORMATS_COST_SHEET_H

#include "entente/base/names.h"
#include "entente/base/sheet.h"

struct cost_row {
    char *name; /* as the game spells it, or else a pattern with `*` in it */
    double cost;
    int line;
};

struct cost_sheet {
    /* The caller sets these. */
    const struct names *names;
    const char *noun; /* "agent" or "action" */
    bool has_odds;    /* in place of costs */
    struct sheet_options options;

    LIST(struct cost_row) rows;
    json_t *description; /* with the fields of `sheet_describe` */
};

/* The options that it heeds. */
extern const struct option_spec cost_sheet_options[], odds_sheet_options[];

/* The caller frees the sheet, whether or not this succeeds. */
bool cost_sheet_read(struct cost_sheet *costs, const char *text, const char *file,
                     struct error *error);
void cost_sheet_free(struct cost_sheet *costs);

#endif
