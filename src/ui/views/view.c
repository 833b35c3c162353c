/* The table of views: what each suits, and when it is shown unasked. */
#include "entente/tree/payoff_grid.h"
#include "views.h"

/* Unasked, sets are listed for no more agents, and a finished run is charted with no fewer events.
 */
enum { MOST_COLUMNS = 100, LEAST_EVENTS = 8 };

bool scene_shows(const struct scene *scene, const char *what)
{
    return text_equal(result_get_text(scene->facts, "shows"), what);
}

static bool is_run(const struct scene *scene)
{
    return scene->run != NULL;
}

static bool has_seen(const struct scene *scene, const char *kind)
{
    return latest_event(scene->run, run_event_count(scene->run), kind) > 0;
}

/* A run that went to its end at once was asked only for its answer. */
static bool is_followed(const struct scene *scene)
{
    return !run_at_end(scene->run) || result_get_flag(scene->facts, "watched");
}

static bool has_power(const struct scene *scene)
{
    return json_object_size(json_object_get(scene->result, "banzhaf")) > 0;
}

static bool has_importance(const struct scene *scene)
{
    return json_object_size(json_object_get(scene->result, "importance")) > 0;
}

static bool has_figure(const struct scene *scene)
{
    return result_has(scene->result, "figure");
}

static bool is_search(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "search");
}

static bool is_small_search(const struct scene *scene)
{
    return is_search(scene) && result_has(scene->facts, "lattice");
}

static bool can_list(const struct scene *scene, const char *kind)
{
    const size_t agents = json_array_size(json_object_get(scene->facts, "agents"));
    return agents > 0 && agents <= MOST_COLUMNS && has_seen(scene, kind) &&
           (!result_get_flag(scene->facts, "deciding") || is_followed(scene));
}

static bool has_checks(const struct scene *scene)
{
    return can_list(scene, "check");
}

static bool has_cores(const struct scene *scene)
{
    return can_list(scene, "core");
}

static bool has_bounds(const struct scene *scene)
{
    return is_search(scene) || (is_run(scene) && result_has(scene->facts, "measure"));
}

static bool has_course(const struct scene *scene)
{
    return run_event_count(scene->run) >= (is_followed(scene) ? 2 : LEAST_EVENTS) &&
           !result_get_flag(scene->facts, "deciding");
}

static bool is_check(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "check");
}

static bool has_layers(const struct scene *scene)
{
    return is_followed(scene) || has_seen(scene, "layer");
}

static bool is_descent(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "descent");
}

static bool is_play(const struct scene *scene)
{
    return scene_shows(scene, "play");
}

static bool has_graph(const struct scene *scene)
{
    return scene->offers & EXHIBIT_DRAWING;
}

/* A game that was given as a graph is best seen so. A play needs its list of moves. */
static bool is_best_as_graph(const struct scene *scene)
{
    if (!is_run(scene) && !result_has(scene->facts, "shows") && result_has(scene->result, "moves"))
        return true;
    if (is_search(scene) && result_get_flag(scene->facts, "deciding") && !is_followed(scene))
        return false;
    return result_get_flag(scene->facts, "is_graph") &&
           (is_search(scene) || is_check(scene) || (!is_run(scene) && !is_play(scene)));
}

static bool is_budget(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "budget");
}

static bool is_race(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "commitment") && result_has(scene->facts, "count");
}

static bool has_gap(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "gap");
}

static bool is_evidence(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "evidence");
}

static bool is_at_a_state(const struct scene *scene)
{
    json_t *event = run_event(scene->run, scene->run->position);
    const bool has_values = result_has(event, "values");
    json_decref(event);
    return has_values;
}

static bool is_match(const struct scene *scene)
{
    return scene_shows(scene, "match");
}

static bool is_tree(const struct scene *scene)
{
    return scene_shows(scene, "tree");
}

static bool has_table(const struct scene *scene)
{
    return scene->offers & EXHIBIT_PAYOFFS;
}

static bool is_best_as_table(const struct scene *scene)
{
    return result_get_flag(scene->facts, "is_table") &&
           scene->tree->leaf_count <= PAYOFF_GRID_MAX_CELLS;
}

static bool is_terrain(const struct scene *scene)
{
    return scene_shows(scene, "terrain");
}

static bool is_board(const struct scene *scene)
{
    return scene_shows(scene, "board") || result_has(scene->facts, "grid");
}

static bool has_position(const struct scene *scene)
{
    return is_evidence(scene) ? is_at_a_state(scene) : !result_has(scene->result, "winning");
}

static void draw_board(struct area area, const struct scene *scene)
{
    (scene_shows(scene, "board") ? draw_tiles : draw_grid)(area, scene);
}

static bool is_evolution(const struct scene *scene)
{
    return is_run(scene) && scene_shows(scene, "evolution");
}

static bool has_machine(const struct scene *scene)
{
    return result_has(scene->facts, "machine");
}

static const struct view views[] = {
    {.name = "power",
     .summary = "each agent's indices, after `power`",
     .suits = has_power,
     .draw = draw_power,
     .is_of_result = true},
    {.name = "importance",
     .summary = "how much each agent matters to the goal, after `risk`",
     .suits = has_importance,
     .draw = draw_importance,
     .is_of_result = true},
    {.name = "curve",
     .summary = "the cost of the cheapest attack against the budget for fixes",
     .suits = is_budget,
     .draw = draw_curve,
     .is_of_result = true},
    {.name = "plot",
     .summary = "the figure of `plot` or `curve`",
     .suits = has_figure,
     .draw = draw_plot,
     .is_of_result = true},
    {.name = "board",
     .summary = "a Tileworld, or a game whose fluents range over a grid",
     .suits = is_board,
     .is_apt = has_position,
     .draw = draw_board,
     .needs = EXHIBIT_START},
    {.name = "graph",
     .summary = "a game's graph or circuit, around the answer or the play",
     .suits = has_graph,
     .is_apt = is_best_as_graph,
     .draw = draw_graph,
     .needs = EXHIBIT_DRAWING},
    {.name = "lattice",
     .summary = "every coalition of up to 8 agents, and what is known of it",
     .suits = is_small_search,
     .draw = draw_lattice},
    {.name = "checks",
     .summary = "a search's checks and cores as a grid of agents",
     .suits = is_search,
     .is_apt = has_checks,
     .draw = draw_checks},
    {.name = "cores",
     .summary = "the sets of which every winner has a member",
     .suits = is_search,
     .is_apt = has_cores,
     .draw = draw_cores},
    {.name = "race",
     .summary = "what the leader can get against each machine of a class",
     .suits = is_race,
     .draw = draw_race},
    {.name = "gap",
     .summary = "how far strategies are from an equilibrium, as it falls",
     .suits = has_gap,
     .draw = draw_gap},
    {.name = "fitness",
     .summary = "an evolution's fitness by generation, and its best programs",
     .suits = is_evolution,
     .draw = draw_evolution},
    {.name = "bounds",
     .summary = "the two bounds on a cost or a value, closing in",
     .suits = has_bounds,
     .is_apt = has_course,
     .draw = draw_bounds},
    {.name = "layers",
     .summary = "a check's won positions, layer by layer, and its barricade",
     .suits = is_check,
     .is_apt = has_layers,
     .draw = draw_layers},
    {.name = "descent",
     .summary = "how far the goal seems, as a search for a plan goes on",
     .suits = is_descent,
     .draw = draw_descent},
    {.name = "play",
     .summary = "a play's position, its legal moves and the moves so far",
     .suits = is_play,
     .draw = draw_play},
    {.name = "evidence",
     .summary = "the state that a witness or a counterexample has come to",
     .suits = is_evidence,
     .is_apt = is_at_a_state,
     .draw = draw_state},
    {.name = "match",
     .summary = "the state in a play with simultaneous moves, and who can choose what",
     .suits = is_match,
     .draw = draw_state},
    {.name = "table",
     .summary = "the payoffs in normal form, with best responses and equilibria",
     .suits = has_table,
     .is_apt = is_best_as_table,
     .draw = draw_table,
     .needs = EXHIBIT_PAYOFFS},
    {.name = "tree",
     .summary = "a tree from its root or from a play's node, with the current strategies",
     .suits = is_tree,
     .draw = draw_tree},
    {.name = "machine",
     .summary = "a machine's states and transitions, and in a play its present state",
     .suits = has_machine,
     .draw = draw_machine},
    {.name = "map",
     .summary = "a world, the team that explores it, and the latest auction",
     .suits = is_terrain,
     .draw = draw_terrain},
    {.name = "events",
     .summary = "any run's events",
     .suits = is_run,
     .is_apt = is_followed,
     .draw = draw_events},
};

const struct view *view_at(int index)
{
    return index < COUNT_OF(views) ? &views[index] : NULL;
}

const struct view *view_for(const struct scene *scene)
{
    for (const struct view *view = views; view < views + COUNT_OF(views); view++)
        if (view->suits(scene) && (!view->is_apt || view->is_apt(scene)))
            return view;
    return NULL;
}

void view_draw(const struct view *view, struct area area, const struct scene *scene)
{
    struct viewport *viewport = scene->viewport;
    area.canvas->is_cut = viewport->is_tall = viewport->is_outline = false;
    if (view->needs && scene->trouble)
        area_wrap(area, 0, STYLE_PLAIN, scene->trouble);
    else
        view->draw(area, scene);
    viewport->is_wide = area.canvas->is_cut;
    viewport->motion = MOTION_NONE;
}
