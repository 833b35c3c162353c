/* Equilibria in the making: the gap as it falls, and the race between a follower's machines. */
#include <math.h>

#include "entente/base/map.h"
#include "views.h"

enum { AXIS_WIDTH = 9, MOST_EVENTS = 4000, BAR_START = 27 };

void draw_gap(struct area area, const struct scene *scene)
{
    const int columns = area.width - AXIS_WIDTH - 1;
    const int rows = area.height - 1;
    if (columns < 1 || rows < 2)
        return;
    double *gaps = sample_field(scene->run, "gap", columns);
    double least = INFINITY;
    double most = 0;
    for (int i = 0; i < columns; i++) {
        least = gaps[i] > 0 ? fmin(least, gaps[i]) : least;
        most = fmax(most, gaps[i]);
    }
    const double top = most > 0 ? ceil(log10(most)) : 0;
    const double bottom = most > 0 ? fmin(floor(log10(least)), top - 1) : -1;
    put_axis(area_part(area, 0, 0, AXIS_WIDTH + 1, rows), pow(10, bottom), pow(10, top));
    for (int i = 0; i < columns; i++)
        area_put(area, AXIS_WIDTH + 1 + i,
                 gaps[i] == 0 ? rows - 1 : chart_row(log10(gaps[i]), bottom, top, rows), STYLE_BEST,
                 gaps[i] == 0 ? "0" : "*");
    json_t *event = run_event(scene->run, scene->run->position);
    area_print(area, 0, rows, STYLE_FAINT, "%s%s", result_get_text(event, "text"),
               result_has(event, "text") ? "; the scale is logarithmic" : "No iterations yet.");
    json_decref(event);
    free(gaps);
}

struct candidate {
    int member;
    double value; /* minus infinity if it is never a best response */
    bool solved;
};

typedef LIST(struct candidate) candidate_list;

static int best_first(const void *a, const void *b)
{
    const struct candidate *first = a;
    const struct candidate *second = b;
    return first->value != second->value ? (first->value < second->value ? 1 : -1)
                                         : first->member - second->member;
}

/* Each machine as its latest event has it. */
static candidate_list find_candidates(const struct run *run)
{
    candidate_list candidates = {0};
    struct map seen = {0};
    for (long number = run->position;
         number > run->forgotten && number > run->position - MOST_EVENTS; number--) {
        json_t *event = run_event(run, number);
        const int member = (int)result_get_index(event, "member");
        const struct candidate candidate = {
            .member = member,
            .value = result_has(event, "value") ? result_get_number(event, "value") : -INFINITY,
            .solved = !text_equal(run_event_kind(run, number), "bound")};
        if (member > 0 && map_intern(&seen, (uint64_t)member, candidates.count) == candidates.count)
            LIST_PUSH(candidates, candidate);
        json_decref(event);
    }
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(struct candidate), best_first);
    map_free(&seen);
    return candidates;
}

static void put_candidate(struct area area, int y, const struct candidate *candidate,
                          const double *range, double best)
{
    area_print(area, 0, y, STYLE_FAINT, "machine %-5d", candidate->member);
    if (isinf(candidate->value)) {
        area_put(area, 14, y, STYLE_LOSING, "is never a best response");
        return;
    }
    const bool beaten = candidate->value < best || (candidate->value == best && !candidate->solved);
    const enum style style = beaten ? STYLE_FAINT : candidate->solved ? STYLE_BEST : STYLE_ACCENT;
    const double share =
        range[1] > range[0] ? (candidate->value - range[0]) / (range[1] - range[0]) : 1;
    area_print(area, 14, y, style, "%s %.6g", candidate->solved ? " =" : "<=", candidate->value);
    area_repeat(area, BAR_START, y, style,
                beaten              ? "."
                : candidate->solved ? "#"
                                    : "=",
                1 + (int)(share * (area.width - BAR_START - 2)));
}

void draw_race(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    const double best =
        result_has(event, "lower_bound") ? result_get_number(event, "lower_bound") : -INFINITY;
    const candidate_list candidates = find_candidates(scene->run);
    const int shown = candidates.count < area.height - 1 ? candidates.count : area.height - 1;
    double range[] = {INFINITY, -INFINITY};
    for (int i = 0; i < shown && isfinite(candidates.items[i].value); i++) {
        range[0] = candidates.items[i].value;
        range[1] = candidates.items[0].value;
    }
    const int x =
        area_print(area, 0, 0, STYLE_PLAIN, "What the leader gets against each of %.0f machines",
                   result_get_number(scene->facts, "count"));
    if (isfinite(best))
        area_print(area, x, 0, STYLE_STRONG, "; the best is %.6g", best);
    for (int i = 0; i < shown; i++)
        put_candidate(area, i + 1, &candidates.items[i], range, best);
    free(candidates.items);
    json_decref(event);
}
