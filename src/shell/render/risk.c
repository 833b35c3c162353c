/* The text and the rows of `risk`. */
#include "entente/ui/canvas.h"
#include "render.h"

enum { NAME_WIDTH = 24, AGENTS_SHOWN = 30 };

static const struct {
    const char *field, *heading;
    int width;
} COLUMNS[] = {
    {.field = "odds", .heading = "Odds", .width = 10},
    {.field = "importance", .heading = "Birnbaum", .width = 10},
    {.field = "criticality", .heading = "Criticality", .width = 11},
    {.field = "fussell_vesely", .heading = "Fussell-Vesely", .width = 14},
};

static json_t *cell_of(const json_t *result, int column, const char *agent)
{
    return json_object_get(json_object_get(result, COLUMNS[column].field), agent);
}

/* Without an agent, the headings. A name too long for its column comes last, and the width is then
 * 0, so that the numbers stay in line. */
static void render_row(FILE *out, const json_t *result, const char *agent, int width)
{
    if (width > 0)
        fprintf(out, "%s%*s", agent ? agent : "", width - (agent ? text_width(agent) : 0), "");
    for (int i = 0; i < COUNT_OF(COLUMNS); i++) {
        if (!result_has(result, COLUMNS[i].field))
            continue;
        if (agent && json_is_number(cell_of(result, i, agent)))
            fprintf(out, " %*.4g", COLUMNS[i].width, json_number_value(cell_of(result, i, agent)));
        else
            fprintf(out, " %*s", COLUMNS[i].width, agent ? "none" : COLUMNS[i].heading);
    }
    if (width == 0 && agent)
        fprintf(out, "  %s", agent);
    fputc('\n', out);
}

static void render_agents(FILE *out, const json_t *result)
{
    json_t *importance = json_object_get(result, "importance");
    const char *agent = NULL;
    const json_t *unused = NULL;
    int width = 0;
    int shown = 0;
    json_object_foreach(importance, agent, unused)
        if (shown++ < AGENTS_SHOWN && text_width(agent) > width)
            width = text_width(agent);
    if (shown == 0)
        return;
    width = width > NAME_WIDTH ? 0 : width;
    render_row(out, result, NULL, width);
    shown = 0;
    json_object_foreach(importance, agent, unused)
        if (shown++ < AGENTS_SHOWN)
            render_row(out, result, agent, width);
    if (shown > AGENTS_SHOWN)
        fprintf(out, "and %d more; `export result FILE.csv` writes them all\n",
                shown - AGENTS_SHOWN);
}

/* A run that is stopped late has its probability already. */
void render_risk(FILE *out, const json_t *result)
{
    render_status(out, result);
    if (!result_has(result, "probability"))
        return;
    render_fixed(out, result);
    const double complement = result_get_number(result, "complement");
    if (complement > 0 && complement < 1e-4)
        fprintf(out, "The goal is met with probability 1 - %.6g.\n", complement);
    else
        fprintf(out, "The goal is met with probability %.6g.\n",
                result_get_number(result, "probability"));
    render_agents(out, result);
    if (result_has(result, "no_fussell_vesely"))
        fprintf(out, "Fussell-Vesely is left out: %s.\n",
                result_get_text(result, "no_fussell_vesely"));
}

json_t *risk_rows(const json_t *result)
{
    json_t *rows = json_array();
    const char *agent = NULL;
    const json_t *unused = NULL;
    json_object_foreach(json_object_get(result, "importance"), agent, unused) {
        json_t *row = json_pack("{ss}", "agent", agent);
        for (int i = 0; i < COUNT_OF(COLUMNS); i++) {
            json_t *cell = cell_of(result, i, agent);
            json_object_set(row, COLUMNS[i].field, cell ? cell : json_null());
        }
        json_object_set(row, "probability", json_object_get(result, "probability"));
        json_array_append_new(rows, row);
    }
    return rows;
}
