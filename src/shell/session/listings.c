/* Finds the order of the play and the members' costs, for the long coalitions of a result. */
#include "listings.h"

#include "../render/listing.h"
#include "circuit_object.h"
#include "entente/game/circuit.h"
#include "entente/game/edge_game.h"
#include "entente/solve/play_order.h"
#include "game_object.h"
#include "hiring.h"
#include "task_object.h"

/* For all the orders of one result. Past it, sets keep the declared order. */
enum { MOST_WORK = 5000000 };

struct lister {
    const struct object *subject;
    struct hiring hiring;
    const json_t *result;
    long work;
};

/* In a result about blocks, the attacks are the sets that are hired. */
static bool is_taken_away(const struct lister *self, const char *field)
{
    const bool is_attack = text_equal(field, "core") || text_equal(field, "needs") ||
                           text_equal(field, "attack") || text_equal(field, "attack_moves");
    return !is_attack && (result_get_flag(self->result, "blocking") ||
                          text_equal(result_get_text(self->result, "command"), "block"));
}

/* The members in the order of the moves that the result itself shows. */
static int_list order_of_moves(const struct lister *self, const struct set *coalition)
{
    const json_t *moves = json_object_get(self->result, "moves");
    struct set *waiting = set_copy(coalition);
    int_list order = {0};
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const int agent =
            names_find(self->hiring.agents, result_get_text(json_array_get(moves, i), "agent"));
        if (agent < 0 || !set_has(waiting, agent))
            continue;
        set_remove(waiting, agent);
        LIST_PUSH(order, agent);
    }
    free(waiting);
    return order;
}

/* The subject, if it is given as a graph and has its own goal. */
static const struct edge_game *graph_of(const struct lister *self)
{
    if (self->subject->kind != &game_kind || self->hiring.setup->goal)
        return NULL;
    return edge_game_of(((const struct game_object *)self->subject)->game);
}

/* Whether a set that is not taken away has moves in place of agents. */
static bool is_of_moves(const struct lister *self, const char *field)
{
    return text_equal(field, "attack_moves") ||
           (text_equal(result_get_text(self->result, "what"), "moves") &&
            !text_equal(field, "attack"));
}

static int_list order_of(struct lister *self, const struct set *coalition, const char *field)
{
    if (is_of_moves(self, field))
        return graph_of(self) ? edge_game_route_order(graph_of(self), coalition) : (int_list){0};
    if (text_equal(field, "coalition") && result_get_flag(self->result, "winning")) {
        const int_list shown = order_of_moves(self, coalition);
        if (shown.count > 0)
            return shown;
    }
    if (object_task(self->subject))
        return task_play_order(object_task(self->subject), coalition, &self->work, MOST_WORK);
    /* The gates of an attack graph are steps in time, and those of other circuits are not. */
    if (self->subject->kind->source(self->subject)->format->read == circuit_object_read_mulval)
        return circuit_play_order(object_circuit(self->subject), coalition, &self->work, MOST_WORK);
    const struct edge_game *graph = graph_of(self);
    return graph ? edge_game_play_order(graph, coalition, &self->work, MOST_WORK) : (int_list){0};
}

static bool may_win(const struct lister *self, const char *field)
{
    if (text_equal(field, "core") || text_equal(field, "needs"))
        return result_get_flag(self->result, "blocking");
    if (text_equal(field, "coalition"))
        return !json_is_false(json_object_get(self->result, "winning"));
    return text_starts_with(field, "attack") || text_equal(field, "minimal") ||
           text_equal(field, "cheapest") || text_equal(field, "used");
}

/* Members that take no part in the play come last. */
static json_t *in_order(struct lister *self, const json_t *members, const char *field)
{
    const struct names *all = is_of_moves(self, field) ? self->hiring.actions : self->hiring.agents;
    struct set *rest = all ? result_to_set(all, members) : NULL;
    if (!rest)
        return NULL;
    const int_list order = order_of(self, rest, field);
    json_t *names = order.count > 0 ? json_array() : NULL;
    for (int i = 0; i < order.count; i++) {
        json_array_append_new(names, result_text(names_at(all, order.items[i])));
        set_remove(rest, order.items[i]);
    }
    for (int agent = set_next(rest, 0); names && agent >= 0; agent = set_next(rest, agent + 1))
        json_array_append_new(names, result_text(names_at(all, agent)));
    free(order.items);
    free(rest);
    return names;
}

/* A new list of the members' costs, or NULL unless each has one and some differ. */
static json_t *costs_of(const json_t *members, const struct names *names, const double *costs)
{
    json_t *list = json_array();
    bool differ = false;
    for (size_t i = 0; i < json_array_size(members); i++) {
        const int number =
            costs ? names_find(names, json_string_value(json_array_get(members, i))) : -1;
        if (number < 0) {
            differ = false;
            break;
        }
        json_array_append_new(list, result_number(costs[number]));
        differ |= costs[number] != json_number_value(json_array_get(list, 0));
    }
    if (differ)
        return list;
    json_decref(list);
    return NULL;
}

/* A cost formula gives no member a cost of its own. */
static json_t *list_costs(const struct lister *self, const json_t *members, const char *field)
{
    const struct hiring *hiring = &self->hiring;
    const struct names *names = hiring->agents;
    struct names blockable = {0};
    double *costs = NULL;
    if (is_taken_away(self, field)) {
        if (!hiring->setup->block)
            return NULL;
        blockable = hiring_blockable(hiring);
        names = &blockable;
        costs = cost_table_list(hiring->setup->block, names, NULL, 1);
    } else if (is_of_moves(self, field)) {
        names = hiring->actions;
        costs = hiring_prices(hiring);
    } else if (!hiring->setup->formula) {
        costs = hiring_wages(hiring);
    }
    json_t *list = costs_of(members, names, costs);
    names_free(&blockable);
    free(costs);
    return list;
}

void report_listings(const struct object *subject, json_t *result)
{
    struct lister self = {.subject = subject, .hiring = object_hiring(subject), .result = result};
    json_t *sets = self.hiring.agents ? result_long_sets(result) : NULL;
    json_t *listings = json_array();
    const char *text = NULL;
    const json_t *set = NULL;
    json_object_foreach(sets, text, set) {
        const char *field = result_get_text(set, "field");
        json_t *members = json_object_get(set, "members");
        json_t *order = may_win(&self, field) && !is_taken_away(&self, field)
                            ? in_order(&self, members, field)
                            : NULL;
        json_t *costs = list_costs(&self, order ? order : members, field);
        if (order || costs)
            json_array_append_new(listings, json_pack("{sOso*so*}", "members", members, "order",
                                                      order, "costs", costs));
    }
    if (json_array_size(listings) > 0)
        json_object_set(result, "listings", listings);
    json_decref(listings);
    json_decref(sets);
}
