/* The text of machines that play trees, and of classes of them. */
#include <string.h>

#include "render.h"

enum { LINES_SHOWN = 40 };

void render_machine(FILE *out, const json_t *result)
{
    const char *text = result_get_text(result, "machine");
    int lines = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    fprintf(out, "%s: %s\n%s", result_get_text(result, "name"), result_get_text(result, "summary"),
            lines <= LINES_SHOWN ? text : "");
}

void render_consistent(FILE *out, const json_t *result)
{
    if (result_get_flag(result, "consistent"))
        fputs("Consistent: the machine has a legal action wherever it can get to.\n", out);
    else
        fprintf(out, "Not consistent: %s.\n", result_get_text(result, "flaw"));
    if (json_array_size(json_object_get(result, "unknown")) > 0)
        render_field(out, "It waits for ", result, "unknown", ", which this tree never shows.\n");
}

void render_equivalent(FILE *out, const json_t *result)
{
    const json_t *actions = json_object_get(result, "actions");
    if (result_has(result, "status"))
        render_comparison(out, result);
    else if (result_get_flag(result, "equivalent"))
        fputs("Equivalent: they play the same strategy in this tree.\n", out);
    else
        fprintf(out, "Not equivalent: at [%s] the first plays %s and the second %s.\n",
                result_get_text(result, "set"), json_string_value(json_array_get(actions, 0)),
                json_string_value(json_array_get(actions, 1)));
}

void render_minimum(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    render_machine(out, result);
    render_field(out, "Acting states: from ", result, "states_before", "");
    render_field(out, " to ", result, "acting_states", "");
    if (!result_has(result, "lower_bound"))
        fputs(", by refinement.\n", out);
    else if (done)
        fputs(", and no machine with these observations has fewer.\n", out);
    else
        render_field(out, "; none has fewer than ", result, "lower_bound", ".\n");
}

void render_class(FILE *out, const json_t *result)
{
    if (!render_status(out, result) || !result_has(result, "summary")) {
        render_field(out, "Found ", result, "count", " so far.\n");
        return;
    }
    const long observations = result_get_index(result, "observations");
    const char *strategies = result_get_text(result, "strategies");
    const int digits = (int)strlen(strategies);
    fprintf(out, "%s: %s, with %ld observation%s; of ", result_get_text(result, "name"),
            result_get_text(result, "summary"), observations, text_plural(observations));
    if (result_get_number(result, "count") == 0)
        fputs("its strategies, none is so simple. Try more states or observations.\n", out);
    else if (digits > 12)
        fprintf(out, "about %c.%ce%d strategies\n", strategies[0], strategies[1], digits - 1);
    else
        fprintf(out, "%s strateg%s\n", strategies, text_equal(strategies, "1") ? "y" : "ies");
}
