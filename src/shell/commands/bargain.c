/* Offers, and the cheapest of them with which a coalition wins. */
#include <math.h>

#include "../render/render.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "../session/sittings.h"
#include "commands.h"
#include "cost.h"
#include "entente/coalition/offers.h"
#include "entente/coalition/seek.h"

struct market {
    LIST(struct offer) offers;
    LIST(double) costs;
};

/* Whether the prices of some offers can be compared exactly. */
static bool are_exact(json_t *offers, struct error *error)
{
    LIST(double) costs = {0};
    const char *name = NULL;
    const json_t *entry = NULL;
    json_object_foreach(offers, name, entry)
        LIST_PUSH(costs, fabs(result_get_number(entry, "cost")));
    struct terms *terms =
        terms_new(&(struct tariff){.agent_count = costs.count, .wages = costs.items});
    const bool exact = !terms->rounding;
    if (!exact && error)
        error_set(error, "%s", terms->rounding);
    terms_release(terms);
    free(costs.items);
    return exact;
}

static json_t *with_offer(const struct call *call, const struct game_object *game)
{
    const bool allows = result_has(call->options, "allow");
    if (allows == result_has(call->options, "forbid")) {
        error_set(call->error, "an offer needs either forbid= or allow=, with moves as `{a, b}`");
        return NULL;
    }
    if (!*call_argument(call, 0) || !text_is_utf8(call_argument(call, 0))) {
        error_set(call->error, "a name must be UTF-8 text, and not empty");
        return NULL;
    }
    struct set *moves =
        call_option_set(call, allows ? "allow" : "forbid", game->game->actions, "move");
    if (!moves)
        return NULL;
    json_t *offers = json_object();
    json_object_update(offers, json_object_get(game->setup, "offers"));
    result_put(offers, call_argument(call, 0),
               json_pack("{sOsbso}", "cost", json_object_get(call->options, "cost"), "allows",
                         allows, "moves", result_members(game->game->actions, moves)));
    free(moves);
    /* Prices from an old session that are not exact may take several commands to mend. */
    if (call_option_is_exact(call, "cost", call->error) &&
        (!are_exact(json_object_get(game->setup, "offers"), NULL) ||
         are_exact(offers, call->error)))
        return setup_with(game->setup, "offers", offers);
    json_decref(offers);
    return NULL;
}

static bool offer(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 0)) {
        json_t *setup = call_asks_reset(call) ? setup_with(game->setup, "offers", NULL)
                                              : with_offer(call, game);
        if (!setup || !setup_apply(game, setup, call->error))
            return false;
    }
    json_t *offers = json_object();
    json_object_update(offers, json_object_get(game->setup, "offers"));
    result_put(call->result, "offers", offers);
    result_put_text(call->result, "name", call_asks_reset(call) ? NULL : call_argument(call, 0));
    return true;
}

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
        struct offer entry = {.name = name, .allows = result_get_flag(terms, "allows")};
        SET_EACH(label, moves)
            LIST_PUSH(entry.labels, label);
        LIST_PUSH(market->offers, entry);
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
    struct terms *terms =
        terms_new(&(struct tariff){.agent_count = count, .wages = market->costs.items});
    struct oracle *oracle =
        offers_oracle(arena_of_moves(game->arena), coalition, market->offers.items, count,
                      result_get_text(call->options, "engine"), call->error);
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

static struct run *begin_bargain(struct call *call)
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
static bool conclude_bargain(struct call *call, struct run_object *self)
{
    const struct game_object *game = (const struct game_object *)self->subject;
    json_t *taken = json_object_get(call->result, "coalition");
    struct set *moves[] = {set_new(names_count(game->game->actions)),
                           set_new(names_count(game->game->actions))};
    for (size_t i = 0; i < json_array_size(taken); i++) {
        const json_t *terms = json_object_get(json_object_get(game->setup, "offers"),
                                              json_string_value(json_array_get(taken, i)));
        struct set *own = result_to_set(game->game->actions, json_object_get(terms, "moves"));
        if (own)
            set_unite(moves[result_get_flag(terms, "allows")], own);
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

static const struct option_spec offer_options[] = {
    {.name = "cost",
     .type = OPTION_NUMBER,
     .fallback = "1",
     .help = "its price",
     .most = TERMS_MOST_COST},
    {.name = "forbid",
     .type = OPTION_TEXT,

     .help = "the opponents' moves that it takes away, as `{a, b}`"},
    {.name = "allow",
     .type = OPTION_TEXT,

     .help = "the coalition's moves that are barred without it"},
    {0},
};

static const struct option_spec bargain_options[] = {ENGINE_OPTION, GENERATOR_SEED_OPTION, {0}};

const struct command bargain_commands[] = {
    {.name = "offer",
     .parameters =
         {{.name = "NAME", .type = PARAMETER_WORD, .optional = true, .words = reset_word}},
     .options = offer_options,
     .summary = "name a priced set of moves, for `bargain`",
     .details = "Without a name it lists the offers, and `offer reset` removes them.",
     .example = "offer insurance cost=2 forbid={lose_parcel}",
     .execute = offer,
     .render = render_offers},
    {.name = "bargain",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION}},
     .options = bargain_options,
     .summary = "find the cheapest offers with which a coalition wins",
     .details =
         "Nobody else can be hired, and only the offers cost anything. An opponent whose every "
         "legal move is forbidden gives up.",
     .example = "bargain {factory, port}",
     .begin = begin_bargain,
     .conclude = conclude_bargain,
     .render = render_bargain},
    {0},
};
