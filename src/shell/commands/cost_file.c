/* Changing a table of costs or odds, by a file on disk or else by pairs that are typed. */
#include "cost.h"
#include "entente/base/file.h"
#include "entente/coalition/problem.h"
#include "entente/formats/cost_sheet.h"

/* The options follow the file's name, in what the command has taken as the rest of its line. */
static json_t *read_options(const struct call *call, const struct argument *file,
                            const struct option_spec *specs)
{
    argument_list words = {0};
    json_t *options = NULL;
    if (arguments_scan(&words, &call->place, file->end, call->error)) {
        struct call rest = *call;
        rest.pairs = words;
        while (rest.pairs.count > 0 && words.items[rest.pairs.count - 1].offset >= call->end)
            rest.pairs.count--;
        options = call_read_pairs(&rest, specs);
    }
    arguments_free(&words);
    return options;
}

static bool state_row(const struct cost_sheet *costs, const struct cost_row *row,
                      struct cost_table *stated, struct error *error)
{
    const char *key = cost_key(costs->names, row->name, costs->noun, error);
    if (!key)
        return false;
    if (row->cost > TERMS_MOST_COST)
        return error_set(error, "a cost may be at most %g", TERMS_MOST_COST);
    const double earlier = cost_table_put(stated, costs->names, key, row->cost);
    if (earlier >= 0 && earlier != row->cost)
        return error_set(error, "'%s' already has another %s", row->name,
                         costs->has_odds ? "probability" : "cost");
    return true;
}

static bool state_rows(const struct cost_sheet *costs, const char *path, struct cost_table *stated,
                       struct error *error)
{
    for (int i = 0; i < costs->rows.count; i++) {
        const struct cost_row *row = &costs->rows.items[i];
        if (!state_row(costs, row, stated, error))
            return error_locate(error, &(struct place){.file = path, .line = row->line}, -1);
    }
    return true;
}

static bool read_cost_file(const struct call *call, const struct argument *file,
                           const struct statement *stated)
{
    json_t *options =
        read_options(call, file, stated->has_odds ? odds_sheet_options : cost_sheet_options);
    if (!options)
        return false;
    struct cost_sheet costs = {.names = stated->names,
                               .noun = stated->noun,
                               .has_odds = stated->has_odds,
                               .options = sheet_options_of(options)};
    char *path = call_value_path(call, file);
    char *text = file_read(path, call->error);
    const bool valid = text && cost_sheet_read(&costs, text, path, call->error) &&
                       state_rows(&costs, path, stated->table, call->error);
    if (valid)
        json_object_update(call->result, costs.description);
    cost_sheet_free(&costs);
    json_decref(options);
    free(text);
    free(path);
    return valid || error_locate(call->error, &call->place, file->offset);
}

/* Whether all that is stated is a file's name, and perhaps options for it. */
static bool names_file(const struct call *call, const argument_list *words,
                       const struct names *names)
{
    const struct argument *first = &words->items[0];
    if (first->key || names_find(names, first->text) >= 0)
        return false;
    if (first->end == call->end)
        return true;
    struct error ignored = {0};
    const char *key = words->items[1].key;
    const bool has_option = key && options_find(cost_sheet_options, key, &ignored);
    error_clear(&ignored);
    return has_option;
}

static bool read_costs(const struct call *call, int index, const struct statement *stated)
{
    argument_list words = {0};
    bool valid =
        arguments_scan(&words, &call->place, call->arguments.items[index].offset, call->error);
    if (valid && names_file(call, &words, stated->names))
        valid = read_cost_file(call, &words.items[0], stated);
    else if (valid)
        valid = read_cost_pairs(call, &words, stated);
    arguments_free(&words);
    return valid;
}

static bool change_table(const struct call *call, int index, struct statement stated,
                         struct cost_table **table)
{
    stated.table = cost_table_new();
    if (!read_costs(call, index, &stated)) {
        cost_table_free(stated.table);
        return false;
    }
    cost_table_inherit(stated.table, *table);
    cost_table_free(*table);
    *table = stated.table;
    return true;
}

bool call_change_table(const struct call *call, int index, const struct names *names,
                       const char *noun, struct cost_table **table)
{
    return change_table(call, index, (struct statement){.names = names, .noun = noun}, table);
}

bool call_change_odds(const struct call *call, int index, const struct names *agents,
                      struct cost_table **table)
{
    return change_table(
        call, index, (struct statement){.names = agents, .noun = "agent", .has_odds = true}, table);
}
