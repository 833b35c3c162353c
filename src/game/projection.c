/* The projection of a game on bits onto some of its variables, and the cases that the hidden ones
 * leave open in each position. */
#include "entente/game/projection.h"

#include <assert.h>
#include <string.h>

#include "entente/base/interner.h"

enum { MOST_CASES = 64, MOST_CASES_PER_MOVE = 8 };

struct setting {
    int variable, value;
};

typedef LIST(struct setting) setting_list;

/* A move's label is the number of its rule. */
struct projection {
    struct game game;
    struct bit_game bits;
    struct game *whole;
    const struct bit_variables *variables;
    setting_list *hidden; /* conditions of each rule */
    int *notes;           /* scratch: a number for each variable, or -1 */
};

/* Adds the values that a cube gives to the variables that are not visible, or to all. */
static void add_settings(setting_list *settings, const struct bit_variables *variables,
                         const cube *literals, const struct set *visible)
{
    for (int i = 0; i < literals->count; i++) {
        const struct literal literal = literals->items[i];
        const int variable = variables->of_bit[literal.bit];
        if (visible && set_has(visible, variable))
            continue;
        const int place = literal.bit - variables->list.items[variable].first_bit;
        if (place == 0)
            LIST_PUSH(*settings, (struct setting){.variable = variable});
        assert(settings->count > 0 && settings->items[settings->count - 1].variable == variable);
        settings->items[settings->count - 1].value |= literal.value << place;
    }
}

static void find_values(struct bit_variables *variables, const struct bit_game *bits)
{
    cube start = {0};
    for (int bit = 0; bit < bits->bit_count; bit++)
        LIST_PUSH(start, (struct literal){bit, set_has(bits->start, bit)});
    setting_list settings = {0};
    add_settings(&settings, variables, &start, NULL);
    for (int i = 0; i < bits->rules.count; i++)
        add_settings(&settings, variables, &bits->rules.items[i].effect, NULL);
    struct interner seen = {0};
    for (int i = 0; i < settings.count; i++) {
        const struct setting setting = settings.items[i];
        const int known = seen.count;
        if (interner_add(&seen, &setting, sizeof(setting)) == known)
            LIST_PUSH(variables->list.items[setting.variable].values, setting.value);
    }
    interner_free(&seen);
    free(settings.items);
    free(start.items);
}

/* Each fact is a value of one variable, and so shows where that lies. */
struct bit_variables bit_variables_of(const struct bit_game *bits)
{
    struct set *continuing = set_new(bits->bit_count);
    for (int fact = 0; fact < bits->facts.count; fact++)
        for (int i = 1; i < bits->facts.items[fact].count; i++)
            set_add(continuing, bits->facts.items[fact].items[i].bit);
    struct bit_variables variables = {.of_bit = memory_new(bits->bit_count, sizeof(int))};
    LIST_RESERVE(variables.list, bits->bit_count);
    for (int bit = 0; bit < bits->bit_count; bit++) {
        if (!set_has(continuing, bit))
            LIST_PUSH(variables.list, (struct bit_variable){.first_bit = bit});
        variables.of_bit[bit] = variables.list.count - 1;
    }
    free(continuing);
    struct bit_variable *list = variables.list.items;
    for (int i = 0; i < bits->goal.count; i++)
        list[variables.of_bit[bits->goal.items[i].bit]].is_in_goal = true;
    for (int rule = 0; rule < bits->rules.count; rule++)
        for (int i = 0; i < bits->rules.items[rule].guard.count; i++)
            list[variables.of_bit[bits->rules.items[rule].guard.items[i].bit]].is_read = true;
    find_values(&variables, bits);
    return variables;
}

void bit_variables_free(struct bit_variables *variables)
{
    for (int i = 0; i < variables->list.count; i++)
        free(variables->list.items[i].values.items);
    free(variables->list.items);
    free(variables->of_bit);
}

static cube visible_part(const cube *literals, const struct bit_variables *variables,
                         const struct set *visible)
{
    cube part = {0};
    for (int i = 0; i < literals->count; i++)
        if (set_has(visible, variables->of_bit[literals->items[i].bit]))
            LIST_PUSH(part, literals->items[i]);
    return part;
}

static void free_projection(struct game *game)
{
    struct projection *self = (struct projection *)game;
    for (int i = 0; i < self->bits.rules.count; i++)
        free(self->hidden[i].items);
    bit_game_free(&self->bits);
    game_release(self->whole);
    free(self->hidden);
    free(self->notes);
    free(self);
}

static const struct game_ops projection_ops = {.start = bit_game_start,
                                               .mover = bit_game_mover,
                                               .is_goal = bit_game_is_goal,
                                               .moves = bit_game_moves,
                                               .free = free_projection};

/* A hidden bit keeps its place in a state, and stays as it starts. */
struct game *projection_new(struct game *whole, const struct bit_variables *variables,
                            const struct set *visible)
{
    const struct bit_game *real = whole->bits;
    struct projection *self = memory_new(1, sizeof(*self));
    *self = (struct projection){.game = {.ops = &projection_ops,
                                         .references = 1,
                                         .agents = whole->agents,
                                         .state_words = whole->state_words,
                                         .start_count = 1,
                                         .position_bound = whole->position_bound,
                                         .turn_based = true,
                                         .bits = &self->bits},
                                .bits = {.agent_count = real->agent_count,
                                         .bit_count = real->bit_count,
                                         .first_mover = real->first_mover,
                                         .start = set_copy(real->start),
                                         .goal = visible_part(&real->goal, variables, visible),
                                         .goal_impossible = real->goal_impossible},
                                .variables = variables,
                                .hidden = memory_new(real->rules.count, sizeof(setting_list)),
                                .notes = memory_new(variables->list.count, sizeof(int))};
    memset(self->notes, -1, variables->list.count * sizeof(int));
    for (int i = 0; i < real->rules.count; i++) {
        const struct bit_rule *rule = &real->rules.items[i];
        LIST_PUSH(self->bits.rules,
                  (struct bit_rule){.label = i,
                                    .owner = rule->owner,
                                    .next = rule->next,
                                    .guard = visible_part(&rule->guard, variables, visible),
                                    .effect = visible_part(&rule->effect, variables, visible)});
        add_settings(&self->hidden[i], variables, &rule->guard, visible);
    }
    bit_game_index(&self->bits);
    self->whole = game_keep(whole);
    return &self->game;
}

static const setting_list *conditions_of(const struct graph *graph, int move)
{
    return &((const struct projection *)graph->game)->hidden[graph->labels.items[move]];
}

static int find_root(int *parents, int member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* Joins the moves that read one variable, whose note is left as the last of them. */
static struct adjacency group_moves(const struct graph *graph, int position, int *notes)
{
    const int first = graph->first_move.items[position];
    const int count = graph_degree(graph, position);
    int *parents = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++) {
        parents[i] = i;
        const setting_list *conditions = conditions_of(graph, first + i);
        for (int j = 0; j < conditions->count; j++) {
            int *reader = &notes[conditions->items[j].variable];
            if (*reader >= 0)
                parents[find_root(parents, *reader)] = i;
            *reader = i;
        }
    }
    for (int i = 0; i < count; i++)
        parents[i] = find_root(parents, i);
    struct adjacency groups = adjacency_group(count, parents, NULL, count);
    for (int i = 0; i < count; i++)
        groups.items[i] += first;
    free(parents);
    return groups;
}

static bool is_legal(const setting_list *conditions, const int *values)
{
    for (int i = 0; i < conditions->count; i++)
        if (values[conditions->items[i].variable] != conditions->items[i].value)
            return false;
    return true;
}

/* Clears the notes of the group's variables. A case's number has a digit for each of those. */
static void add_group(const struct graph *graph, const int *moves, int count, struct cases *cases)
{
    const struct projection *self = (const struct projection *)graph->game;
    const struct bit_variable *variables = self->variables->list.items;
    int_list read = {0};
    double case_count = 1;
    for (int i = 0; i < count; i++) {
        const setting_list *conditions = conditions_of(graph, moves[i]);
        for (int j = 0; j < conditions->count; j++) {
            const int variable = conditions->items[j].variable;
            if (self->notes[variable] < 0)
                continue;
            self->notes[variable] = -1;
            LIST_PUSH(read, variable);
            case_count *= variables[variable].values.count;
        }
    }
    const bool fits = case_count <= MOST_CASES && case_count <= MOST_CASES_PER_MOVE * count;
    for (int number = 0; fits && number < case_count; number++) {
        for (int i = 0, digits = number; i < read.count; i++) {
            const int_list *values = &variables[read.items[i]].values;
            self->notes[read.items[i]] = values->items[digits % values->count];
            digits /= values->count;
        }
        for (int i = 0; i < count; i++)
            if (is_legal(conditions_of(graph, moves[i]), self->notes))
                LIST_PUSH(cases->moves, moves[i]);
        LIST_PUSH(cases->first_move, cases->moves.count);
    }
    if (fits)
        LIST_PUSH(cases->first_case, cases->first_move.count - 1);
    for (int i = 0; i < read.count; i++)
        self->notes[read.items[i]] = -1;
    free(read.items);
}

void projection_list_cases(const struct graph *graph, int position, struct cases *cases)
{
    assert(graph->game->ops == &projection_ops);
    LIST_PUSH(cases->first_case, 0);
    LIST_PUSH(cases->first_move, 0);
    LIST_RESERVE(cases->moves, graph_degree(graph, position));
    struct adjacency groups =
        group_moves(graph, position, ((const struct projection *)graph->game)->notes);
    for (int i = 0; i < graph_degree(graph, position); i++)
        if (groups.first[i + 1] > groups.first[i])
            add_group(graph, groups.items + groups.first[i], groups.first[i + 1] - groups.first[i],
                      cases);
    adjacency_free(&groups);
}

void cases_free(struct cases *cases)
{
    free(cases->first_case.items);
    free(cases->first_move.items);
    free(cases->moves.items);
}
