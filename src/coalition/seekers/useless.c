/* Definition 10: a check was useless if a later one found a smaller winner, or a larger loser. */
#include "entente/coalition/seek.h"

struct verdict_event {
    json_t *event;
    struct set *coalition;
    bool winning;
};

static bool settles(const struct verdict_event *later, const struct verdict_event *earlier)
{
    return later->winning == earlier->winning &&
           (later->winning ? set_within(later->coalition, earlier->coalition)
                           : set_within(earlier->coalition, later->coalition));
}

/* From the last event back. Whatever a useless check settles, a useful one does too. */
void seek_mark_useless(json_t *events, const json_t *agents)
{
    struct names names = {0};
    for (size_t i = 0; i < json_array_size(agents); i++)
        if (json_is_string(json_array_get(agents, i)))
            names_intern(&names, json_string_value(json_array_get(agents, i)));
    LIST(struct verdict_event) useful = {0};
    for (size_t i = json_array_size(events); i-- > 0;) {
        json_t *event = json_array_get(events, i);
        if (!result_has(event, "winning"))
            continue;
        const struct verdict_event check = {
            .event = event,
            .coalition = result_to_set(&names, json_object_get(event, "coalition")),
            .winning = result_get_flag(event, "winning")};
        if (!check.coalition)
            continue;
        int by = useful.count - 1;
        while (by >= 0 && !settles(&useful.items[by], &check))
            by--;
        if (by >= 0) {
            json_object_set(event, "useless_after",
                            json_object_get(useful.items[by].event, "number"));
            free(check.coalition);
        } else {
            LIST_PUSH(useful, check);
        }
    }
    for (int i = 0; i < useful.count; i++)
        free(useful.items[i].coalition);
    free(useful.items);
    names_free(&names);
}
