/* The table of views, the plain list of events, and shared pieces. */
#include "views.h"

long latest_event(const struct run *run, long number, const char *kind)
{
    for (; number > run->forgotten; number--)
        if (text_equal(run_event_kind(run, number), kind))
            return number;
    return 0;
}

int put_value(struct area area, int x, int y, enum style style, const json_t *value)
{
    char *text = result_format_value(value);
    x = area_put(area, x, y, style, text);
    free(text);
    return x;
}

const char *verdict_word(const struct run *run, bool wins)
{
    if (result_get_flag(run->scene, "blocking"))
        return wins ? "blocks" : "fails";
    return wins ? "wins" : "loses";
}

void put_standing(struct area area, const struct run *run)
{
    json_t *event = run_event(run, run->position);
    json_t *best = run_event(run, latest_event(run, run->position, "improvement"));
    const json_t *lower = json_object_get(event, "lower_bound");
    const json_t *upper = json_object_get(event, "upper_bound");
    const bool has_answer = latest_event(run, run->position, "answer") > 0;
    const bool blocking = result_get_flag(run->scene, "blocking");
    int x = 0;
    if (!upper && result_get_flag(run->scene, "deciding")) {
        area_put(area, 0, 0, STYLE_PLAIN,
                 run_at_end(run) ? "Every coalition is decided" : "Deciding every coalition");
    } else if (json_is_null(lower)) {
        area_put(area, 0, 0, STYLE_LOSING,
                 has_answer ? "There is no other answer"
                 : blocking ? "Nothing blocks"
                            : "No coalition wins");
    } else if (json_is_number(upper)) {
        const bool proven = json_equal(lower, upper);
        x = area_put(area, 0, 0, STYLE_PLAIN,
                     proven ? "The least cost is " : "The least cost is from ");
        if (!proven)
            x = area_put(area, put_value(area, x, 0, STYLE_STRONG, lower), 0, STYLE_PLAIN, " to ");
        x = area_put(area, put_value(area, x, 0, STYLE_STRONG, upper), 0, STYLE_PLAIN, ": ");
        put_value(area, x, 0, STYLE_BEST, json_object_get(best, "coalition"));
    } else {
        x = area_put(area, 0, 0, STYLE_PLAIN,
                     has_answer ? "No next answer yet"
                     : blocking ? "No block yet"
                                : "No winner yet");
        if (json_number_value(lower) != 0)
            put_value(area, area_put(area, x, 0, STYLE_PLAIN, "; none costs less than "), 0,
                      STYLE_STRONG, lower);
    }
    json_decref(best);
    json_decref(event);
}

int put_legend(struct area area, int x, int y, enum style style, const char *sign,
               const char *meaning)
{
    if (x + text_width(sign) + 1 + text_width(meaning) > area.width)
        return area.width;
    return area_print(area, area_put(area, x, y, style, sign), y, STYLE_FAINT, " %s", meaning) + 2;
}

/* After `back`, some of the events that lie ahead are shown too. */
static void draw_events(struct area area, const struct scene *scene)
{
    const struct run *run = scene->run;
    const long wanted = run->position + area.height / 3;
    const long last = wanted < run_event_count(run) ? wanted : run_event_count(run);
    const long first = last - area.height < run->forgotten ? run->forgotten : last - area.height;
    if (run_event_count(run) == 0)
        area_put(area, 0, 0, STYLE_FAINT, "No events yet.");
    for (int y = 0; y < area.height && first + y < run_event_count(run); y++) {
        const long number = first + y + 1;
        json_t *event = run_event(run, number);
        area_print(area, 0, y,
                   number == run->position  ? STYLE_STRONG
                   : number > run->position ? STYLE_FAINT
                                            : STYLE_PLAIN,
                   "%c%4ld %-11s %s", number == run->position ? '>' : ' ', number,
                   result_get_text(event, "kind"), result_get_text(event, "text"));
        json_decref(event);
    }
}

static bool shows(const struct scene *scene, const char *what)
{
    return text_equal(result_get_text(scene->facts, "shows"), what);
}

static bool is_run(const struct scene *scene)
{
    return scene->run != NULL;
}

static bool is_search(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "search");
}

static bool is_small_search(const struct scene *scene)
{
    return is_search(scene) && result_has(scene->facts, "lattice");
}

static bool is_check(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "check");
}

static bool is_descent(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "descent");
}

static bool is_play(const struct scene *scene)
{
    return shows(scene, "play");
}

static bool has_bounds(const struct scene *scene)
{
    return is_search(scene) || (is_run(scene) && result_has(scene->facts, "measure"));
}

static bool is_budget(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "budget");
}

static bool is_race(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "commitment") && result_has(scene->facts, "count");
}

static bool has_gap(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "gap");
}

static bool is_evidence(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "evidence");
}

static bool is_match(const struct scene *scene)
{
    return shows(scene, "match");
}

static bool is_tree(const struct scene *scene)
{
    return shows(scene, "tree");
}

static bool is_terrain(const struct scene *scene)
{
    return shows(scene, "terrain");
}

static bool is_board(const struct scene *scene)
{
    return shows(scene, "board");
}

static bool is_evolution(const struct scene *scene)
{
    return is_run(scene) && shows(scene, "evolution");
}

static bool has_machine(const struct scene *scene)
{
    return result_has(scene->facts, "machine");
}

static const struct view views[] = {
    {"lattice", "every coalition of up to 8 agents, and what is known of it", is_small_search,
     draw_lattice},
    {"checks", "a search's checks as a grid of agents", is_search, draw_search},
    {"cores", "the sets of which every winner has a member", is_search, draw_cores},
    {"curve", "the cost of the cheapest attack against the budget for fixes", is_budget,
     draw_curve},
    {"race", "what the leader can get against each machine of a class", is_race, draw_race},
    {"gap", "how far strategies are from an equilibrium, as it falls", has_gap, draw_gap},
    {"board", "a Tileworld, with each agent's mode and target", is_board, draw_board},
    {"fitness", "an evolution's fitness by generation, and its best programs", is_evolution,
     draw_evolution},
    {"bounds", "the two bounds on a cost or a value, closing in", has_bounds, draw_bounds},
    {"layers", "a check's won positions, layer by layer, and its barricade", is_check, draw_layers},
    {"descent", "how far the goal seems, as a search for a plan goes on", is_descent, draw_descent},
    {"play", "a play's position, its legal moves and the moves so far", is_play, draw_play},
    {"evidence", "the state that a witness or a counterexample has come to", is_evidence,
     draw_evidence},
    {"match", "the state in a play with simultaneous moves, and who can choose what", is_match,
     draw_match},
    {"tree", "a tree from its root or from a play's node, with the current strategies", is_tree,
     draw_tree},
    {"machine", "a machine's states and transitions, and in a play its present state", has_machine,
     draw_machine},
    {"map", "a world, the team that explores it, and the latest auction", is_terrain, draw_terrain},
    {"events", "any run's events", is_run, draw_events},
};

const struct view *view_at(int index)
{
    return index < COUNT_OF(views) ? &views[index] : NULL;
}
