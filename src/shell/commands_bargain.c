/* The cheapest offers with which a coalition wins. */
#include "command.h"
#include "entente/offers.h"
#include "entente/seek.h"
#include "setup.h"

struct market {
    LIST(struct offer) offers;
    LIST(double) costs;
};

static bool list_offers(struct market *market, const struct game_object *game, struct error *error)
{
    json_t *offers = json_object_get(game->setup, "offers");
    const char *name = NULL;
    const json_t *terms = NULL;
    json_object_foreach(offers, name, terms) {
        struct set *moves = result_to_set(game->game->actions, json_object_get(terms, "moves"));
        const double cost = result_get_number(terms, "cost");
        if (!moves || cost < 0) {
            free(moves);
            return error_set(error, "the offer '%s' has a move that the game no longer has", name);
        }
        struct offer offer = {name, result_get_flag(terms, "allows")};
        SET_EACH(label, moves)
            LIST_PUSH(offer.labels, label);
        LIST_PUSH(market->offers, offer);
        LIST_PUSH(market->costs, cost);
        free(moves);
    }
    if (market->offers.count == 0 || market->offers.count > GAME_MAX_AGENTS)
        return error_set(error, "there must be from 1 to %d offers; `offer` makes one",
                         GAME_MAX_AGENTS);
    return true;
}

static struct run *search_market(const struct call *call, const struct game_object *game,
                                 const struct set *coalition, const struct market *market)
{
    const int count = market->offers.count;
    struct terms *terms = terms_new(
        &(struct tariff){.agent_count = count, .wages = market->costs.items}, call->error);
    struct oracle *oracle =
        terms ? offers_oracle(game->arena, coalition, market->offers.items, count,
                              result_get_text(call->options, "engine"), call->error)
              : NULL;
    struct knowledge *knowledge = knowledge_new(count);
    const struct seek_options options = {.method = "auto",
                                         .terms = terms,
                                         .seed = call_seed(call, call->options),
                                         .own_knowledge = true};
    struct run *run = oracle ? seek_start(oracle, knowledge, &options, call->error) : NULL;
    knowledge_release(knowledge);
    terms_release(terms);
    return run;
}

struct run *begin_bargain(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    struct set *coalition = game ? call_coalition(call, 0, game->game->agents) : NULL;
    struct market market = {0};
    struct run *run = coalition && list_offers(&market, game, call->error)
                          ? search_market(call, game, coalition, &market)
                          : NULL;
    if (run && !call->memo)
        call->memo = result_members(game->game->agents, coalition);
    for (int i = 0; i < market.offers.count; i++)
        free(market.offers.items[i].labels.items);
    free(market.offers.items);
    free(market.costs.items);
    free(coalition);
    return run;
}

/* The search's agents are the offers. This puts its answer in the game's terms. */
bool conclude_bargain(struct call *call, struct run_object *self)
{
    const struct game_object *game = (const struct game_object *)self->subject;
    json_t *taken = json_object_get(call->result, "coalition");
    struct set *moves[] = {set_new(names_count(game->game->actions)),
                           set_new(names_count(game->game->actions))};
    for (size_t i = 0; i < json_array_size(taken); i++) {
        const json_t *offer = json_object_get(json_object_get(game->setup, "offers"),
                                              json_string_value(json_array_get(taken, i)));
        struct set *own = result_to_set(game->game->actions, json_object_get(offer, "moves"));
        if (own)
            set_unite(moves[result_get_flag(offer, "allows")], own);
        free(own);
    }
    json_object_set(call->result, "offers", taken);
    json_object_set(call->result, "coalition", self->memo);
    for (int allows = 0; allows < COUNT_OF(moves); allows++) {
        result_put(call->result, allows ? "allowed" : "forbidden",
                   result_members(game->game->actions, moves[allows]));
        free(moves[allows]);
    }
    return true;
}

void render_bargain(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    if (result_has(result, "offers")) {
        render_field(out, done ? "Cheapest offers with which " : "Best offers so far with which ",
                     result, "coalition", " wins: ");
        render_field(out, "", result, "offers", "\n");
    } else if (done) {
        render_field(out, "", result, "coalition", " loses even with every offer.\n");
        return;
    }
    if (json_array_size(json_object_get(result, "forbidden")) > 0)
        render_field(out, "They forbid ", result, "forbidden", ".\n");
    if (json_array_size(json_object_get(result, "allowed")) > 0)
        render_field(out, "They allow ", result, "allowed", ".\n");
    render_bounds(out, result);
}
