/* The text of the commands that step through runs. */
#include "render.h"

void render_events(FILE *out, const json_t *events)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        fprintf(out, "%4.0f %-11s %s", result_get_number(event, "number"),
                result_get_text(event, "kind"), result_get_text(event, "text"));
        if (result_has(event, "useless_after"))
            render_field(out, " [useless after ", event, "useless_after", "]");
        fputc('\n', out);
    }
}

void render_start(FILE *out, const json_t *result)
{
    fprintf(out, "%s is paused. `step` advances it, and `continue` finishes it.\n",
            result_get_text(result, "run"));
}

void render_advance(FILE *out, const json_t *result)
{
    if (!result_get_flag(result, "shown"))
        render_events(out, json_object_get(result, "events"));
    if (text_equal(result_get_text(result, "status"), "paused") && !result_has(result, "reason"))
        return;
    json_t *as_started = json_deep_copy(result);
    result_put_text(as_started, "command", result_get_text(result, "started"));
    json_object_del(as_started, "started");
    json_object_del(as_started, "events");
    render_result(out, as_started);
    json_decref(as_started);
}

void render_position(FILE *out, const json_t *result)
{
    json_t *events = json_pack("[O]", json_object_get(result, "event"));
    if (result_has(result, "event"))
        render_events(out, events);
    else
        fputs("Before the first recorded event.\n", out);
    json_decref(events);
}

void render_trace(FILE *out, const json_t *result)
{
    if (result_get_number(result, "forgotten") > 0)
        render_field(out, "The first ", result, "forgotten",
                     " events were dropped; `set trace MEGABYTES` keeps more.\n");
    else if (json_array_size(json_object_get(result, "events")) == 0)
        fputs("No events are recorded.\n", out);
    render_events(out, json_object_get(result, "events"));
}

void render_runs(FILE *out, const json_t *result)
{
    render_objects(out, json_object_get(result, "runs"), "There are no runs.");
}
