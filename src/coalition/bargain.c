/* Priced offers. The cheapest with which a coalition wins are the cheapest winning coalition of a
 * problem whose agents are the offers, so the usual seeker finds them. */
#include "entente/coalition/bargain.h"

#include "entente/coalition/offers.h"
#include "entente/coalition/seek.h"

static struct priced_offer *find_offer(const offer_list *offers, const char *name)
{
    for (int i = 0; i < offers->count; i++)
        if (text_equal(offers->items[i].name, name))
            return &offers->items[i];
    return NULL;
}

void offers_put(offer_list *offers, struct priced_offer offer)
{
    struct priced_offer *old = find_offer(offers, offer.name);
    if (!old) {
        LIST_PUSH(*offers, offer);
        return;
    }
    free(old->name);
    text_list_clear(&old->moves);
    *old = offer;
}

offer_list offers_copy(const offer_list *offers)
{
    offer_list copy = *offers;
    LIST_DETACH(copy);
    for (int i = 0; i < copy.count; i++) {
        copy.items[i].name = text_copy(offers->items[i].name);
        copy.items[i].moves = text_list_copy(&offers->items[i].moves);
    }
    return copy;
}

void offers_clear(offer_list *offers)
{
    for (int i = 0; i < offers->count; i++) {
        free(offers->items[i].name);
        text_list_clear(&offers->items[i].moves);
    }
    free(offers->items);
    *offers = (offer_list){0};
}

/* New terms in which the offers are the agents. An `extra` offer, if any, is put among them. */
static struct terms *terms_with(const offer_list *offers, const struct priced_offer *extra)
{
    double *costs = memory_new(offers->count + 1, sizeof(double));
    int count = offers->count;
    for (int i = 0; i < count; i++)
        costs[i] = offers->items[i].cost;
    if (extra) {
        const struct priced_offer *old = find_offer(offers, extra->name);
        costs[old ? old - offers->items : count++] = extra->cost;
    }
    struct terms *terms = terms_new(&(struct tariff){.agent_count = count, .wages = costs});
    free(costs);
    return terms;
}

struct terms *offers_terms(const offer_list *offers)
{
    return terms_with(offers, NULL);
}

/* Prices from an old session that are not exact may take several commands to mend. */
bool offers_stay_exact(const offer_list *offers, const struct priced_offer *offer,
                       struct error *error)
{
    struct terms *after = terms_with(offers, offer);
    struct terms *before = after->rounding ? offers_terms(offers) : NULL;
    const bool is_spoilt = before && !before->rounding;
    if (is_spoilt)
        error_set(error, "%s", after->rounding);
    terms_release(before);
    terms_release(after);
    return !is_spoilt;
}

json_t *offers_save(const offer_list *offers)
{
    json_t *saved = json_object();
    for (int i = 0; i < offers->count; i++) {
        const struct priced_offer *offer = &offers->items[i];
        result_put(saved, offer->name,
                   json_pack("{sosbso}", "cost", result_number(offer->cost), "allows",
                             offer->allows, "moves", result_texts(&offer->moves)));
    }
    return saved;
}

bool offers_restore(offer_list *offers, json_t *saved)
{
    const char *name = NULL;
    const json_t *entry = NULL;
    json_object_foreach(saved, name, entry) {
        const json_t *moves = json_object_get(entry, "moves");
        const double cost = result_get_number(entry, "cost");
        if (!json_is_array(moves) || cost < 0)
            return false;
        LIST_PUSH(*offers, (struct priced_offer){.name = text_copy(name),
                                                 .cost = cost,
                                                 .allows = result_get_flag(entry, "allows"),
                                                 .moves = result_to_texts(moves)});
    }
    return true;
}

/* Adds an offer's moves to a set. Fails if the game lacks one, as it may after `reload`. */
static bool add_moves(struct set *labels, const struct priced_offer *offer,
                      const struct names *moves)
{
    for (int i = 0; i < offer->moves.count; i++) {
        const int label = names_find(moves, offer->moves.items[i]);
        if (label < 0)
            return false;
        set_add(labels, label);
    }
    return true;
}

/* Fills in each offer with its moves by number. */
static bool resolve_offers(const struct bargain *request, struct offer *resolved,
                           struct error *error)
{
    const int count = request->offers->count;
    for (int i = 0; i < count; i++) {
        const struct priced_offer *offer = &request->offers->items[i];
        struct set *labels = set_new(names_count(request->moves));
        const bool is_known = add_moves(labels, offer, request->moves);
        resolved[i] = (struct offer){.name = offer->name, .allows = offer->allows};
        SET_EACH(label, labels)
            LIST_PUSH(resolved[i].labels, label);
        free(labels);
        if (!is_known)
            return error_set(error, "the offer '%s' has a move that the game no longer has",
                             offer->name);
    }
    if (count == 0 || count > GAME_MAX_AGENTS)
        return error_set(error, "there must be from 1 to %d offers; `offer` makes one",
                         GAME_MAX_AGENTS);
    return true;
}

struct run *bargain_start(struct arena *arena, const struct bargain *request, struct error *error)
{
    const int count = request->offers->count;
    struct offer *resolved = memory_new(count, sizeof(*resolved));
    struct oracle *oracle = NULL;
    if (resolve_offers(request, resolved, error))
        oracle = offers_oracle(arena_of_moves(arena), request->coalition, resolved, count,
                               request->engine, error);
    for (int i = 0; i < count; i++)
        free(resolved[i].labels.items);
    free(resolved);
    if (!oracle)
        return NULL;
    struct terms *terms = offers_terms(request->offers);
    struct knowledge *knowledge = knowledge_new(count);
    const struct seek_options options = {
        .method = "auto", .terms = terms, .seed = request->seed, .own_knowledge = true};
    struct run *run = seek_start(oracle, knowledge, &options, error);
    knowledge_release(knowledge);
    terms_release(terms);
    return run;
}

void bargain_report(const offer_list *offers, const struct names *moves, json_t *result)
{
    json_t *taken = json_object_get(result, "coalition");
    struct set *forbidden = set_new(names_count(moves));
    struct set *allowed = set_new(names_count(moves));
    text_list names = result_to_texts(taken);
    for (int i = 0; i < names.count; i++) {
        const struct priced_offer *offer = find_offer(offers, names.items[i]);
        if (offer)
            add_moves(offer->allows ? allowed : forbidden, offer, moves);
    }
    json_object_set(result, "offers", taken);
    result_put(result, "forbidden", result_members(moves, forbidden));
    result_put(result, "allowed", result_members(moves, allowed));
    text_list_clear(&names);
    free(allowed);
    free(forbidden);
}
