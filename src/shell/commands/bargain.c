/* Offers, and the cheapest of them with which a coalition wins. */
#include "../render/information.h"
#include "../render/render.h"
#include "../session/information.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "commands.h"
#include "cost.h"

static bool read_offer(const struct call *call, const struct names *actions,
                       struct priced_offer *offer)
{
    const char *name = call_argument(call, 0);
    const bool allows = result_has(call->options, "allow");
    if (allows == result_has(call->options, "forbid"))
        return error_set(call->error,
                         "an offer needs either forbid= or allow=, with moves as `{a, b}`");
    if (!*name || !text_is_utf8(name))
        return error_set(call->error, "a name must be UTF-8 text, and not empty");
    struct set *moves = call_option_set(call, allows ? "allow" : "forbid", actions, "move");
    if (!moves)
        return false;
    *offer = (struct priced_offer){.name = text_copy(name),
                                   .cost = result_get_number(call->options, "cost"),
                                   .allows = allows};
    SET_EACH(move, moves)
        LIST_PUSH(offer->moves, text_copy(names_at(actions, move)));
    free(moves);
    return true;
}

/* Offers bear on nothing else in a setup, so one that is not shared is changed in place. That keeps
 * a script of thousands of them from copying all the earlier ones each time. */
static offer_list *own_offers(struct game_object *game)
{
    if (game->setup->references > 1) {
        struct setup *setup = setup_copy(game->setup);
        setup_release(game->setup);
        game->setup = setup;
    }
    return &game->setup->offers;
}

static bool add_offer(const struct call *call, struct game_object *game)
{
    offer_list added = {0};
    LIST_PUSH(added, (struct priced_offer){0});
    const bool is_valid = read_offer(call, game->game->actions, added.items) &&
                          call_option_is_exact(call, "cost", call->error) &&
                          offers_stay_exact(&game->setup->offers, added.items, call->error);
    if (is_valid) {
        result_put(call->result, "offers", offers_save(&added));
        result_put_text(call->result, "name", added.items[0].name);
        offers_put(own_offers(game), added.items[--added.count]);
    }
    offers_clear(&added);
    return is_valid;
}

static bool offer(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 0) && !call_asks_reset(call))
        return add_offer(call, game);
    if (call_asks_reset(call))
        offers_clear(own_offers(game));
    result_put(call->result, "offers", offers_save(&game->setup->offers));
    result_put_text(call->result, "name", NULL);
    return true;
}

static struct run *begin_bargain(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return NULL;
    struct set *coalition = call_coalition(call, 0, game->game->agents);
    if (!coalition)
        return NULL;
    if (!call->memo)
        call->memo = result_members(game->game->agents, coalition);
    const struct bargain request = {.offers = &game->setup->offers,
                                    .moves = game->game->actions,
                                    .coalition = coalition,
                                    .engine = result_get_text(call->options, "engine"),
                                    .seed = call_seed(call, call->options)};
    struct run *run = bargain_start(game_arena(game, call->options), &request, call->error);
    free(coalition);
    return run;
}

/* The search's agents are the offers. This puts its answer in the game's terms. */
static bool conclude_bargain(struct call *call, struct run_object *self)
{
    const struct game_object *game = (const struct game_object *)self->subject;
    bargain_report(&game->setup->offers, game->game->actions, call->result);
    json_object_set(call->result, "coalition", self->memo);
    report_information(self->subject, self->options, call->result);
    return true;
}

static void render_bargain_informed(FILE *out, const json_t *result)
{
    render_bargain(out, result);
    render_information(out, result);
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

static const struct option_spec bargain_options[] = {
    ENGINE_OPTION, INFORMATION_OPTION, GENERATOR_SEED_OPTION, {0}};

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
     .render = render_bargain_informed},
    {0},
};
