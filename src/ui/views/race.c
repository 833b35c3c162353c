/* The race between a follower's machines: a bar from zero for what the leader gets against each. */
#include <math.h>

#include "chart.h"
#include "entente/base/map.h"
#include "views.h"

enum { MOST_EVENTS = 4000, VALUE_COLUMN = 14, BAR_COLUMN = 28 };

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
                          const struct axis *axis, int width, double best)
{
    area_print(area, 0, y, STYLE_FAINT, "machine %d", candidate->member);
    if (isinf(candidate->value)) {
        area_put(area, VALUE_COLUMN, y, STYLE_LOSING, "is never a best response");
        return;
    }
    const bool beaten = candidate->value < best || (candidate->value == best && !candidate->solved);
    const enum style style = beaten ? STYLE_FAINT : candidate->solved ? STYLE_BEST : STYLE_ACCENT;
    const int zero = BAR_COLUMN + chart_column(axis, 0, width);
    int tip = BAR_COLUMN + chart_column(axis, candidate->value, width);
    /* Only zero has no bar. */
    if (tip == zero)
        tip += (candidate->value > 0) - (candidate->value < 0);
    area_print(area, VALUE_COLUMN, y, style, "%s %.6g",
               candidate->solved ? " =" : "<=", candidate->value);
    area_repeat(area, MIN(zero + 1, tip), y, style,
                beaten              ? sign_of("░", ".")
                : candidate->solved ? sign_of("█", "#")
                                    : sign_of("▒", "="),
                abs(tip - zero));
    area_post(area, zero, y, STYLE_FAINT, 1);
}

void draw_race(struct area area, const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    const double best =
        result_has(event, "lower_bound") ? result_get_number(event, "lower_bound") : -INFINITY;
    const int x =
        area_print(area, 0, 0, STYLE_PLAIN, "What the leader gets against each of %.0f machines",
                   result_get_number(scene->facts, "count"));
    if (isfinite(best))
        area_print(area, x, 0, STYLE_STRONG, "; the best is %.6g", best);

    const candidate_list candidates = find_candidates(scene->run);
    const int width = MAX(2, area.width - BAR_COLUMN - 1);
    struct axis axis = {0};
    for (int i = 0; i < candidates.count && isfinite(candidates.items[i].value); i++) {
        axis.least = fmin(axis.least, candidates.items[i].value);
        axis.most = fmax(axis.most, candidates.items[i].value);
    }
    axis = axis_with_ticks(axis, width / CHART_COLUMNS_PER_TICK, false);
    const struct window window =
        window_open(area_part(area, 0, 1, area.width, area.height - 1 - CHART_SCALE_ROWS),
                    scene->viewport, candidates.count, 0);
    for (int i = window.first; candidates.items && i < window.end; i++)
        put_candidate(window.area, i, &candidates.items[i], &axis, width, best);
    if (candidates.count > 0)
        chart_put_scale(rows_from(area, 1 + window.height), BAR_COLUMN, width, &axis);
    free(candidates.items);
    json_decref(event);
}
