/* `recover`: listing earlier sittings, bringing one back, and letting one go. */
#include "recover.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "../render/render.h"
#include "../session/autosave.h"
#include "../session/change_log.h"
#include "../session/sittings.h"

static json_t *describe(const struct sitting *sitting, int number)
{
    char time[32];
    strftime(time, sizeof(time), "%Y-%m-%d %H:%M", localtime(&sitting->saved_at.tv_sec));
    json_t *content = change_log_peek(sitting->path);
    const json_t *objects = json_object_get(content, "objects");
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(objects); i++)
        json_array_append(names, json_object_get(json_array_get(objects, i), "name"));
    json_decref(content);
    return json_pack("{sisssbsoso}", "number", number, "time", time, "cut_off", sitting->cut_off,
                     "objects", names, "file", result_text(sitting->path));
}

static bool list(struct call *call, const sitting_list *sittings)
{
    json_t *entries = json_array();
    for (int i = 0; i < sittings->count; i++)
        json_array_append_new(entries, describe(&sittings->items[i], i + 1));
    result_put(call->result, "sittings", entries);
    return true;
}

/* The one of that number; or else the one last replaced, the last that was cut off, or the last. */
static const struct sitting *choose(const struct call *call, const sitting_list *sittings,
                                    bool to_discard)
{
    long number = 0;
    if (!call_count(call, 0, 1, &number))
        return NULL;
    if (call_argument(call, 0)) {
        if (number <= sittings->count)
            return &sittings->items[number - 1];
        call_fail(call, 0, "there is no sitting %ld; `recover list=yes` shows them", number);
        return NULL;
    }
    const char *replaced = to_discard ? NULL : autosave_replaced(call->session);
    for (int i = 0; replaced && i < sittings->count; i++)
        if (text_equal(sittings->items[i].path, replaced))
            return &sittings->items[i];
    for (int i = 0; i < sittings->count; i++)
        if (sittings->items[i].cut_off)
            return &sittings->items[i];
    if (!to_discard && sittings->count > 0)
        return &sittings->items[0];
    error_set(call->error,
              to_discard ? "no sitting was cut off" : "there is no earlier sitting to recover");
    return NULL;
}

static bool discard(struct call *call, const struct sitting *sitting)
{
    if (unlink(sitting->path) != 0)
        return error_set(call->error, "cannot delete %s: %s", sitting->path, strerror(errno));
    result_put_flag(call->result, "discarded", true);
    return true;
}

/* The file goes only once this sitting has a copy. One that did not open as it was is kept. */
static bool bring_back(struct call *call, const struct sitting *sitting)
{
    bool is_copied = false;
    if (!autosave_open(call, sitting->path, &is_copied))
        return false;
    struct error ignored = {0};
    if (is_copied && !result_has(call->result, "warning"))
        unlink(sitting->path);
    else if (is_copied && sitting->cut_off)
        free(sittings_set_aside(sitting->path, &ignored));
    error_clear(&ignored);
    return true;
}

bool execute_recover(struct call *call)
{
    const bool to_list = result_get_flag(call->options, "list");
    const bool to_discard = result_get_flag(call->options, "discard");
    if (to_list && (to_discard || call_argument(call, 0)))
        return error_set(call->error, "list=yes shows every sitting, and takes nothing else");
    sitting_list sittings = sittings_list();
    const struct sitting *chosen = to_list ? NULL : choose(call, &sittings, to_discard);
    bool done = false;
    if (to_list)
        done = list(call, &sittings);
    else if (chosen)
        done = to_discard ? discard(call, chosen) : bring_back(call, chosen);
    sittings_free(&sittings);
    return done;
}
