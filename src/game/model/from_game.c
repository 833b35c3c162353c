/* Turn-based games as models. Rules on bits keep their bits; any other game becomes one variable
 * for its position. */
#include "entente/base/watchdog.h"
#include "entente/game/bit_game.h"
#include "entente/game/model.h"
#include "entente/game/states.h"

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

struct chart {
    struct states positions;
    int start_count; /* those positions come first */
    int_list sources, labels, targets;
};

static bool explore(struct chart *chart, const struct game *game)
{
    struct moves moves = {0};
    uint64_t *start = memory_new(game->state_words, sizeof(*start));
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, start);
        states_intern(&chart->positions, start);
    }
    chart->start_count = chart->positions.count;
    for (int at = 0; at < chart->positions.count && chart->labels.count <= MOST_MOVES; at++) {
        game_moves(game, states_at(&chart->positions, at), &moves);
        for (int i = 0; i < moves.labels.count; i++) {
            LIST_PUSH(chart->sources, at);
            LIST_PUSH(chart->labels, moves.labels.items[i]);
            LIST_PUSH(chart->targets,
                      states_intern(&chart->positions,
                                    moves.successors.items + (size_t)i * game->state_words));
        }
    }
    moves_free(&moves);
    free(start);
    return chart->labels.count <= MOST_MOVES;
}

/* Lists of conditions: one for each fact, then for each agent's turn, and last for the goal. */
static void translate_labels(struct model *model, const struct game *game,
                             const struct chart *chart)
{
    const int fact_count = names_count(game->facts);
    const int count = fact_count + game_agent_count(game) + 1;
    int_list *cases = memory_new(count, sizeof(int_list));
    int_list facts = {0};
    for (int at = 0; at < chart->positions.count; at++) {
        const uint64_t *state = states_at(&chart->positions, at);
        game_facts(game, state, &facts);
        if (facts.count == 1 && names_count(&model->variables.items[0].values) == at)
            names_intern(&model->variables.items[0].values, names_at(game->facts, facts.items[0]));
        LIST_PUSH(facts, fact_count + game->ops->mover(game, state));
        if (game->ops->is_goal(game, state))
            LIST_PUSH(facts, count - 1);
        for (int i = 0; i < facts.count; i++)
            LIST_PUSH(cases[facts.items[i]],
                      pool_equals(&model->pool, model_variable(model, 0), at));
    }
    if (names_count(&model->variables.items[0].values) < chart->positions.count)
        names_free(&model->variables.items[0].values);
    for (int i = 0; i < count; i++) {
        model->goal = pool_join(&model->pool, OP_OR, cases[i].items, cases[i].count);
        if (i < fact_count)
            LIST_PUSH(model->facts, model->goal);
        else if (i < count - 1)
            model->agents.items[i - fact_count].allowed.items[0] =
                pool_not(&model->pool, model->goal);
        free(cases[i].items);
    }
    free(facts.items);
    free(cases);
}

static void translate_chart(struct model *model, const struct game *game, struct chart *chart)
{
    struct pool *pool = &model->pool;
    model_add_variable(model, "(position)", (struct interval){0, chart->positions.count - 1});
    const int position = model_variable(model, 0);
    int_list starts = {0};
    for (int start = 0; start < chart->start_count; start++)
        LIST_PUSH(starts, pool_equals(pool, position, start));
    model->start = pool_join(pool, OP_OR, starts.items, starts.count);
    model->picks_start = game->picks_start;
    free(starts.items);
    translate_labels(model, game, chart);
    for (int i = 0; i < chart->labels.count; i++) {
        const int guard = pool_equals(pool, position, chart->sources.items[i]);
        chart->sources.items[i] =
            game->ops->mover(game, states_at(&chart->positions, chart->sources.items[i]));
        chart->labels.items[i] = allow(
            model, game, (struct move){chart->labels.items[i], chart->sources.items[i], guard});
    }
    for (int i = 0; i < chart->labels.count; i++) {
        struct line *line = model_add_line(
            model, model_does(model, chart->sources.items[i], chart->labels.items[i]), 0);
        LIST_PUSH(line->assignments,
                  (struct assignment){0, pool_constant(pool, chart->targets.items[i])});
    }
}

struct model *model_of_game(struct game *game, struct error *error)
{
    struct model *model = model_new();
    struct chart chart = {.positions.words = game->state_words};
    bool valid = true;
    model->may_end = model->idles = model->takes_turns = true;
    add_agents(model, game);
    if (game->bits)
        translate_bits(model, game);
    else if ((valid = explore(&chart, game)))
        translate_chart(model, game, &chart);
    else
        error_set(error, "the logic takes an edge list of at most %d moves", MOST_MOVES);
    for (int fact = 0; fact < names_count(game->facts); fact++)
        names_intern(&model->fact_names, names_at(game->facts, fact));
    states_clear(&chart.positions);
    free(chart.sources.items);
    free(chart.labels.items);
    free(chart.targets.items);
    if (valid && model_finish(model, error))
        return model;
    game_release(&model->game);
    return NULL;
}
