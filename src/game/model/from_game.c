/* A turn-based game as a model, for the model checker. Rules on bits keep their bits; any other
 * game becomes one variable for its position in the explicit graph. */
#include "entente/base/watchdog.h"
#include "entente/game/bit_game.h"
#include "entente/game/graph.h"
#include "entente/game/model.h"

enum { MOST_MOVES = 200000 };

struct move {
    int label, owner, guard;
};

static void add_agents(struct model *model, const struct game *game)
{
    char *waits = model_unused_name(game->actions, text_copy("(waits)"));
    for (int agent = 0; agent < game_agent_count(game); agent++) {
        model_add_agent(model, names_at(game->agents, agent));
        names_intern(&model->agents.items[agent].actions, waits);
        LIST_PUSH(model->agents.items[agent].allowed, EXPRESSION_FALSE);
        LIST_PUSH(model->agents.items[agent].prices, 0);
        if (game->wages)
            LIST_PUSH(model->wages, game->wages[agent]);
    }
    LIST_PUSH(model->blocks, (struct block){0});
    free(waits);
}

/* Returns the number of the action, which is allowed where the guard holds. */
static int allow(struct model *model, const struct game *game, struct move move)
{
    struct model_agent *agent = &model->agents.items[move.owner];
    const int action = names_intern(&agent->actions, names_at(game->actions, move.label));
    if (action == agent->allowed.count) {
        LIST_PUSH(agent->allowed, EXPRESSION_FALSE);
        LIST_PUSH(agent->prices, game->prices ? game->prices[move.label] : 0);
    }
    agent->allowed.items[action] =
        pool_apply(&model->pool, OP_OR, agent->allowed.items[action], move.guard);
    return action;
}

static int cube_condition(struct model *model, const cube *literals)
{
    int_list tests = {0};
    for (int i = 0; i < literals->count; i++)
        LIST_PUSH(tests, pool_equals(&model->pool, model_variable(model, literals->items[i].bit),
                                     literals->items[i].value));
    const int condition = pool_join(&model->pool, OP_AND, tests.items, tests.count);
    free(tests.items);
    return condition;
}

/* A bit has the name of a fact that is just that bit, if there is one. */
static void add_bits(struct model *model, const struct game *game)
{
    const struct bit_game *bits = game->bits;
    const char **names = memory_new(bits->bit_count, sizeof(char *));
    cube start = {0};
    for (int fact = 0; fact < bits->facts.count; fact++)
        if (bits->facts.items[fact].count == 1 && bits->facts.items[fact].items[0].value)
            names[bits->facts.items[fact].items[0].bit] = names_at(game->facts, fact);
    for (int bit = 0; bit < bits->bit_count; bit++) {
        char *name = names[bit] ? text_copy(names[bit])
                                : model_unused_name(game->facts, text_format("(bit %d)", bit));
        model_add_variable(model, name, (struct interval){0, 1});
        model->variables.items[bit].is_truth = true;
        LIST_PUSH(start, (struct literal){bit, set_has(bits->start, bit)});
        free(name);
    }
    model->start = cube_condition(model, &start);
    for (int fact = 0; fact < bits->facts.count; fact++)
        LIST_PUSH(model->facts, bits->facts.items[fact].count
                                    ? cube_condition(model, &bits->facts.items[fact])
                                    : EXPRESSION_FALSE);
    model->goal = bits->goal_impossible ? EXPRESSION_FALSE : cube_condition(model, &bits->goal);
    free(start.items);
    free(names);
}

static void translate_bits(struct model *model, const struct game *game)
{
    const struct bit_game *bits = game->bits;
    struct pool *pool = &model->pool;
    add_bits(model, game);
    char *name = model_unused_name(game->facts, text_copy("(mover)"));
    const int mover = model_add_variable(model, name, (struct interval){0, bits->agent_count - 1});
    free(name);
    const int turn = model_variable(model, mover);
    model->start =
        pool_apply(pool, OP_AND, model->start, pool_equals(pool, turn, bits->first_mover));
    for (int agent = 0; agent < bits->agent_count; agent++) {
        names_intern(&model->variables.items[mover].values, names_at(game->agents, agent));
        model->agents.items[agent].allowed.items[0] =
            pool_not(pool, pool_equals(pool, turn, agent));
    }
    int *actions = memory_new(bits->rules.count, sizeof(int));
    for (int i = 0; i < bits->rules.count; i++) {
        const struct bit_rule *rule = &bits->rules.items[i];
        const int guard = pool_apply(pool, OP_AND, pool_equals(pool, turn, rule->owner),
                                     cube_condition(model, &rule->guard));
        actions[i] = allow(model, game, (struct move){rule->label, rule->owner, guard});
    }
    for (int i = 0; i < bits->rules.count; i++) {
        const struct bit_rule *rule = &bits->rules.items[i];
        struct line *line = model_add_line(model, model_does(model, rule->owner, actions[i]), 0);
        LIST_PUSH(line->assignments, (struct assignment){mover, pool_constant(pool, rule->next)});
        for (int j = 0; j < rule->effect.count; j++)
            LIST_PUSH(line->assignments,
                      (struct assignment){rule->effect.items[j].bit, rule->effect.items[j].value});
    }
    free(actions);
}

/* Takes over some conditions, and returns their disjunction. */
static int any_of(struct model *model, int_list conditions)
{
    const int any = pool_join(&model->pool, OP_OR, conditions.items, conditions.count);
    free(conditions.items);
    return any;
}

/* Each fact, each agent's turn and the goal become a disjunction of positions. */
static void translate_positions(struct model *model, const struct graph *graph)
{
    const struct game *game = graph->game;
    struct names *position_names = &model->variables.items[0].values;
    int_list *where_true = memory_new(names_count(game->facts), sizeof(int_list));
    int_list *turns = memory_new(game_agent_count(game), sizeof(int_list));
    int_list goals = {0};
    int_list facts = {0};
    for (int position = 0; position < graph->states.count; position++) {
        const uint64_t *state = graph_state(graph, position);
        const int here = pool_equals(&model->pool, model_variable(model, 0), position);
        game_facts(game, state, &facts);
        if (facts.count == 1 && names_count(position_names) == position)
            names_intern(position_names, names_at(game->facts, facts.items[0]));
        for (int i = 0; i < facts.count; i++)
            LIST_PUSH(where_true[facts.items[i]], here);
        LIST_PUSH(turns[graph->movers.items[position]], here);
        if (game->ops->is_goal(game, state))
            LIST_PUSH(goals, here);
    }
    /* Positions have names only if each has a fact of its own. */
    if (names_count(position_names) < graph->states.count)
        names_free(position_names);

    for (int fact = 0; fact < names_count(game->facts); fact++)
        LIST_PUSH(model->facts, any_of(model, where_true[fact]));
    for (int agent = 0; agent < game_agent_count(game); agent++)
        model->agents.items[agent].allowed.items[0] =
            pool_not(&model->pool, any_of(model, turns[agent]));
    model->goal = any_of(model, goals);
    free(facts.items);
    free(turns);
    free(where_true);
}

static void translate_graph(struct model *model, const struct graph *graph)
{
    struct pool *pool = &model->pool;
    model_add_variable(model, "(position)", (struct interval){0, graph->states.count - 1});
    const int variable = model_variable(model, 0);
    int_list starts = {0};
    for (int i = 0; i < graph->starts.count; i++)
        LIST_PUSH(starts, pool_equals(pool, variable, graph->starts.items[i]));
    model->start = any_of(model, starts);
    model->picks_start = graph->game->picks_start;
    translate_positions(model, graph);

    /* An agent needs all its actions before a line can speak of one. */
    struct move *moves = memory_new(graph->targets.count, sizeof(*moves));
    int *actions = memory_new(graph->targets.count, sizeof(int));
    for (int position = 0, move = 0; position < graph->states.count; position++) {
        for (; move < graph->first_move.items[position + 1]; move++) {
            moves[move] = (struct move){.label = graph->labels.items[move],
                                        .owner = graph->movers.items[position],
                                        .guard = pool_equals(pool, variable, position)};
            actions[move] = allow(model, graph->game, moves[move]);
        }
    }
    for (int move = 0; move < graph->targets.count; move++) {
        struct line *line =
            model_add_line(model, model_does(model, moves[move].owner, actions[move]), 0);
        LIST_PUSH(line->assignments,
                  (struct assignment){0, pool_constant(pool, graph->targets.items[move])});
    }
    free(actions);
    free(moves);
}

static bool translate_by_listing(struct model *model, struct game *game, struct error *error)
{
    struct graph *graph = graph_new(game);
    graph->passes_goals = true;
    while (!graph_explore(graph) && graph->targets.count <= MOST_MOVES && !watchdog_poll())
        continue;
    const bool is_listed = graph->complete && graph->targets.count <= MOST_MOVES;
    if (is_listed)
        translate_graph(model, graph);
    else if (graph->targets.count > MOST_MOVES)
        error_set(error, "the logic takes an edge list of at most %d moves", MOST_MOVES);
    else
        error_set(error, "cannot list the positions: %s", watchdog_reason());
    graph_free(graph);
    return is_listed;
}

struct model *model_of_game(struct game *game, struct error *error)
{
    if (game_agent_count(game) > GAME_MAX_AGENTS) {
        error_set(error, "the logic takes an edge list of at most %d agents", GAME_MAX_AGENTS);
        return NULL;
    }
    struct model *model = model_new();
    model->may_end = model->idles = model->has_turns = model->takes_turns = true;
    add_agents(model, game);
    for (int fact = 0; fact < names_count(game->facts); fact++)
        names_intern(&model->fact_names, names_at(game->facts, fact));
    if (game->bits)
        translate_bits(model, game);
    if ((game->bits || translate_by_listing(model, game, error)) && model_finish(model, error))
        return model;
    game_release(&model->game);
    return NULL;
}
