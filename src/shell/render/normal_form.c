/* Lists of equilibria, and of dominated strategies, as text and as rows. */
#include "normal_form.h"

#include <string.h>

#include "entente/ui/canvas.h"
#include "render.h"

enum { WIDTH = 80, INDENT = 6, LONGEST_FRACTION = 15 };
enum { EQUILIBRIA_SHOWN = 12, REMOVALS_SHOWN = 20, SURVIVORS_SHOWN = 20 };

/* A line that is broken between its phrases. */
struct line {
    FILE *out;
    int column;
};

/* Takes over the phrase. One column is left for the mark that may follow it. */
static void add_phrase(struct line *line, const char *mark, char *phrase)
{
    const int width = text_width(phrase);
    line->column += fprintf(line->out, "%s", mark);
    if (line->column > INDENT && line->column + 1 + width >= WIDTH) {
        fprintf(line->out, "\n%*s", INDENT, "");
        line->column = INDENT;
    } else if (line->column > 0) {
        fputc(' ', line->out);
        line->column++;
    }
    fputs(phrase, line->out);
    line->column += width;
    free(phrase);
}

/* A new text of a field: its fraction, unless there is none or it is too long to take in. */
static char *amount_text(const json_t *numbers, const json_t *fractions, const char *field)
{
    const char *fraction = result_get_text(fractions, field);
    if (*fraction && strlen(fraction) <= LONGEST_FRACTION)
        return text_copy(fraction);
    return text_format("%.10g", result_get_number(numbers, field));
}

/* The shares are all fractions, or else all decimals. */
static void add_mixture(struct line *line, json_t *shares, const json_t *fractions)
{
    const char *mark = "";
    const char *strategy = NULL;
    const json_t *unused = NULL;
    json_object_foreach(shares, strategy, unused)
        if (strlen(result_get_text(fractions, strategy)) > LONGEST_FRACTION)
            fractions = NULL;
    json_object_foreach(shares, strategy, unused) {
        char *share = amount_text(shares, fractions, strategy);
        add_phrase(line, mark,
                   json_object_size(shares) > 1 ? text_format("%s (%s)", strategy, share)
                                                : text_copy(strategy));
        free(share);
        mark = ",";
    }
}

static void render_equilibrium(FILE *out, const json_t *equilibrium, size_t number)
{
    const json_t *exact = json_object_get(equilibrium, "exact");
    json_t *mixtures = json_object_get(equilibrium, "mixtures");
    const char *player = NULL;
    json_t *shares = NULL;
    bool is_first = true;
    json_object_foreach(mixtures, player, shares) {
        struct line line = {
            .out = out, .column = is_first ? fprintf(out, "%2zu.", number) : fprintf(out, "   ")};
        char *payoff = amount_text(json_object_get(equilibrium, "payoffs"),
                                   json_object_get(exact, "payoffs"), player);
        add_phrase(&line, "", text_format("%s gets %s with", player, payoff));
        add_mixture(&line, shares, json_object_get(json_object_get(exact, "mixtures"), player));
        fputc('\n', out);
        free(payoff);
        is_first = false;
    }
}

void render_equilibria(FILE *out, const json_t *result)
{
    render_status(out, result);
    const json_t *equilibria = json_object_get(result, "equilibria");
    const long found = result_get_index(result, "found");
    const char *kind = result_get_text(result, "method");
    const bool is_complete = result_has(result, "count");
    if (found <= 0) {
        fprintf(out, is_complete ? "There is no %s equilibrium.\n" : "No %s equilibrium so far.\n",
                kind);
        return;
    }
    for (size_t i = 0; i < json_array_size(equilibria) && i < EQUILIBRIA_SHOWN; i++)
        render_equilibrium(out, json_array_get(equilibria, i), i + 1);
    if (json_array_size(equilibria) > EQUILIBRIA_SHOWN)
        fprintf(out, "    and %zu more; `export result FILE.csv` writes them all\n",
                json_array_size(equilibria) - EQUILIBRIA_SHOWN);
    fprintf(out, "%ld %s %s%s.\n", found, kind, found == 1 ? "equilibrium" : "equilibria",
            is_complete ? "" : " so far");
}

/* A new text of a whole mixture, for one cell of a sheet. */
static json_t *mixture_cell(json_t *shares, const json_t *fractions)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *separator = "";
    const char *strategy = NULL;
    const json_t *unused = NULL;
    json_object_foreach(shares, strategy, unused) {
        fprintf(out, "%s%s", separator, strategy);
        if (json_object_size(shares) > 1)
            fprintf(out, " (%s)", result_get_text(fractions, strategy));
        separator = ", ";
    }
    char *text = text_end(&builder);
    json_t *cell = result_text(text);
    free(text);
    return cell;
}

json_t *equilibria_rows(const json_t *result)
{
    const json_t *equilibria = json_object_get(result, "equilibria");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(equilibria); i++) {
        const json_t *equilibrium = json_array_get(equilibria, i);
        const json_t *exact = json_object_get(equilibrium, "exact");
        json_t *mixtures = json_object();
        const char *player = NULL;
        json_t *shares = NULL;
        json_object_foreach(json_object_get(equilibrium, "mixtures"), player, shares)
            result_put(
                mixtures, player,
                mixture_cell(shares, json_object_get(json_object_get(exact, "mixtures"), player)));
        json_t *row = json_object();
        result_put_number(row, "equilibrium", (double)i + 1);
        json_object_set(row, "payoffs", json_object_get(equilibrium, "payoffs"));
        result_put(row, "mixtures", mixtures);
        if (exact)
            json_object_set(row, "exact.payoffs", json_object_get(exact, "payoffs"));
        json_array_append_new(rows, row);
    }
    return rows;
}

static void render_removals(FILE *out, const json_t *removals)
{
    long round = 0;
    for (size_t i = 0; i < json_array_size(removals) && i < REMOVALS_SHOWN; i++) {
        const json_t *removal = json_array_get(removals, i);
        if (result_get_index(removal, "round") != round) {
            round = result_get_index(removal, "round");
            fprintf(out, "Round %ld\n", round);
        }
        struct line line = {.out = out, .column = fprintf(out, " ")};
        add_phrase(&line, "", text_format("%s:", result_get_text(removal, "player")));
        add_phrase(&line, "", text_copy(result_get_text(removal, "strategy")));
        add_phrase(&line, "", text_copy("is dominated by"));
        add_mixture(&line, json_object_get(removal, "by"), json_object_get(removal, "exact"));
        fputc('\n', out);
    }
    if (json_array_size(removals) > REMOVALS_SHOWN)
        fprintf(out, "  and %zu more; `export result FILE.csv` writes them all\n",
                json_array_size(removals) - REMOVALS_SHOWN);
}

void render_dominance(FILE *out, const json_t *result)
{
    render_status(out, result);
    const json_t *removals = json_object_get(result, "removals");
    const bool is_complete = result_has(result, "remaining");
    if (is_complete && json_array_size(removals) == 0) {
        fprintf(out, "No strategy is %s dominated.\n",
                result_get_flag(result, "weak") ? "weakly" : "strictly");
        return;
    }
    render_removals(out, removals);
    const char *player = NULL;
    const json_t *names = NULL;
    json_object_foreach(json_object_get(result, "survivors"), player, names) {
        const size_t count = json_array_size(names);
        struct line line = {.out = out};
        add_phrase(&line, "",
                   text_format("%s keeps %zu of %ld%s:", player, count,
                               result_get_index(json_object_get(result, "strategies"), player),
                               is_complete ? "" : " so far"));
        for (size_t i = 0; i < count && i < SURVIVORS_SHOWN; i++)
            add_phrase(&line, i ? "," : "", result_format_value(json_array_get(names, i)));
        if (count > SURVIVORS_SHOWN)
            add_phrase(&line, "", text_format("and %zu more", count - SURVIVORS_SHOWN));
        fputc('\n', out);
    }
}

/* A row for each strategy. A survivor has no round. */
json_t *dominance_rows(const json_t *result)
{
    const json_t *removals = json_object_get(result, "removals");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(removals); i++) {
        const json_t *removal = json_array_get(removals, i);
        json_t *row = json_object();
        result_put_text(row, "player", result_get_text(removal, "player"));
        result_put_text(row, "strategy", result_get_text(removal, "strategy"));
        result_put_number(row, "round", result_get_number(removal, "round"));
        result_put(row, "dominated_by",
                   mixture_cell(json_object_get(removal, "by"), json_object_get(removal, "exact")));
        json_array_append_new(rows, row);
    }
    const char *player = NULL;
    const json_t *names = NULL;
    json_object_foreach(json_object_get(result, "survivors"), player, names)
        for (size_t i = 0; i < json_array_size(names); i++)
            json_array_append_new(rows,
                                  json_pack("{sssOsnsn}", "player", player, "strategy",
                                            json_array_get(names, i), "round", "dominated_by"));
    return rows;
}
