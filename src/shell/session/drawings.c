/* Turns a subject's findings into marks, and has it drawn with them. */
#include "drawings.h"

#include <limits.h>

#include "chance_object.h"
#include "circuit_object.h"
#include "findings.h"
#include "game_object.h"
#include "hiring.h"

enum {
    MOST_POSITIONS = 5000,
    NAMES_IN_LEGEND = 12,
    PAGE_NODES = 45,
    PAGE_EDGES = 100,
    PART_NODES = 28,
    PART_FAN = 2,
};

char *play_move_text(const json_t *move)
{
    if (!result_has(move, "actions"))
        return text_copy(result_get_text(move, "move"));
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *separator = "";
    const char *agent = NULL;
    const json_t *action = NULL;
    json_object_foreach(json_object_get(move, "actions"), agent, action) {
        fprintf(out, "%s%s=%s", separator, agent,
                json_is_string(action) ? json_string_value(action) : "");
        separator = " ";
    }
    return text_end(&builder);
}

static void mark_finding(struct marks *marks, struct names *names, const json_t *result,
                         const char *what)
{
    text_list members = result_to_texts(json_object_get(result, "coalition"));
    for (int i = 0; i < members.count; i++)
        names_intern(names, members.items[i]);
    text_list_clear(&members);
    if (names_count(names) == 0)
        return;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    struct set *all = set_new_full(names_count(names));
    fprintf(out, "%s %s: ", finding_is_proven(result) ? "The cheapest" : "The best known", what);
    names_write_set(out, names, all, NAMES_IN_LEGEND);
    fputs(", at cost ", out);
    result_write_value(out, json_object_get(result, "cost"));
    free(all);
    LIST_PUSH(marks->legend, text_end(&builder));
}

static void mark_route(struct marks *marks, const json_t *play)
{
    const json_t *moves = result_get_flag(play, "winning") ? json_object_get(play, "moves") : NULL;
    for (size_t i = 0; i < json_array_size(moves); i++)
        LIST_PUSH(marks->route, play_move_text(json_array_get(moves, i)));
}

struct marks object_marks(const struct object *subject, const json_t *play)
{
    struct marks marks = {0};
    mark_finding(&marks, &marks.answer, findings_get(subject, TOPIC_WINNER),
                 "winning coalition, in blue");
    mark_finding(&marks, &marks.block, findings_get(subject, TOPIC_BLOCK),
                 "block, with dashed orange borders");
    mark_finding(&marks, &marks.moves, findings_get(subject, TOPIC_MOVES),
                 "moves to forbid, as dashed orange arrows");
    mark_route(&marks, play);
    return marks;
}

void object_mark_route(struct marks *marks, const struct object *subject)
{
    if (subject->kind != &game_kind)
        return;
    struct error ignored = {0};
    json_t *winner = result_names(&marks->answer);
    struct problem *problem = object_problem_for(subject, AIM_WINNING, NULL, &ignored);
    struct set *coalition = problem ? result_to_set(problem->agents, winner) : NULL;
    struct run *run = coalition ? problem->ops->explain(problem, coalition, &ignored) : NULL;
    json_t *play = json_object();
    if (run && !run_advance(run, 0, NULL))
        run_report(run, play);
    mark_route(marks, play);
    json_decref(play);
    json_decref(winner);
    run_free(run);
    free(coalition);
    problem_free(problem);
    error_clear(&ignored);
}

static struct marks marks_with_play(const struct object *subject)
{
    struct marks marks = object_marks(subject, NULL);
    if (result_has(findings_get(subject, TOPIC_WINNER), "coalition"))
        object_mark_route(&marks, subject);
    return marks;
}

bool object_draw(struct drawing *drawing, const struct object *subject, const struct marks *marks,
                 struct drawing_options options, struct error *error)
{
    if (subject->kind == &circuit_kind) {
        *drawing = drawing_of_circuit(object_circuit(subject), marks, &options);
        return true;
    }
    if (object_prism_game(subject)) {
        options.adds_values = true;
        *drawing = drawing_of_game(object_prism_game(subject), marks, &options);
        return true;
    }
    const struct game_object *self = (const struct game_object *)subject;
    struct game *game = arena_drawing(self->arena, error);
    if (!game)
        return false;
    const struct hiring hiring = object_hiring(subject);
    double *prices = hiring_prices(&hiring);
    options.network = self->game == self->base ? edge_game_of(self->base) : NULL;
    options.prices = prices;
    *drawing = drawing_of_game(game, marks, &options);
    free(prices);
    game_release(game);
    return true;
}

bool object_draw_for_page(struct drawing *drawing, const struct object *subject,
                          const struct marks *marks, struct error *error)
{
    const struct drawing_options whole = {.most_nodes = PAGE_NODES, .is_brief = true};
    const struct drawing_options part = {
        .most_nodes = PART_NODES, .fan = PART_FAN, .is_brief = true};
    if (!object_draw(drawing, subject, marks, whole, error))
        return false;
    if (!drawing->is_partial && drawing->edges.count <= PAGE_EDGES)
        return true;
    drawing_clear(drawing);
    return object_draw(drawing, subject, marks, part, error);
}

static bool draw_whole(struct drawing *drawing, const struct object *subject,
                       const struct marks *marks, struct error *error)
{
    const struct drawing_options options = {
        .most_nodes = subject->kind == &circuit_kind ? INT_MAX : MOST_POSITIONS};
    if (!object_draw(drawing, subject, marks, options, error))
        return false;
    if (!drawing->is_partial)
        return true;
    if (watchdog_poll())
        return error_set(error, "cannot list the positions: %s", watchdog_reason());
    return error_set(error,
                     "the game has more than %d positions, which is the limit for this format",
                     MOST_POSITIONS);
}

bool object_write_drawing(FILE *out, const struct object *subject, struct error *error)
{
    /* A game that is too large is refused before it is solved for its play. */
    struct drawing drawing = {0};
    struct marks marks = object_marks(subject, NULL);
    bool is_drawn = draw_whole(&drawing, subject, &marks, error);
    if (is_drawn && subject->kind == &game_kind && findings_get(subject, TOPIC_WINNER)) {
        drawing_clear(&drawing);
        marks_clear(&marks);
        marks = marks_with_play(subject);
        is_drawn = draw_whole(&drawing, subject, &marks, error);
    }
    if (is_drawn)
        drawing_write_dot(out, &drawing, LAYOUT_PLAIN, &marks.legend);
    drawing_clear(&drawing);
    marks_clear(&marks);
    return is_drawn;
}

bool object_write_marked_source(FILE *out, const struct object *subject, struct error *error)
{
    const struct game_object *self = (const struct game_object *)subject;
    struct marks marks = marks_with_play(subject);
    bool is_written = true;
    if (marks.legend.count == 0)
        source_write(out, self->source);
    else
        is_written =
            dot_write_marked(out, self->source->text, edge_game_of(self->base), &marks, error);
    marks_clear(&marks);
    return is_written;
}
