/* Offers as they are stated, by name and with a price, and the search for the cheapest that win. */
#ifndef ENTENTE_COALITION_BARGAIN_H
#define ENTENTE_COALITION_BARGAIN_H

#include "entente/base/run.h"
#include "entente/solve/arena.h"

struct priced_offer {
    char *name;
    double cost;
    bool allows; /* or else forbids */
    text_list moves;
};

typedef LIST(struct priced_offer) offer_list;

/* Takes over an offer, which replaces any of its name. */
void offers_put(offer_list *offers, struct priced_offer offer);
offer_list offers_copy(const offer_list *offers);
void offers_clear(offer_list *offers);

/* New terms in which the offers are the agents. */
struct terms *offers_terms(const offer_list *offers);

/* Whether their prices can be compared exactly with one more offer, if they can now. */
bool offers_stay_exact(const offer_list *offers, const struct priced_offer *offer,
                       struct error *error);

/* In results and in files, offers are {name: {"cost": cost, "allows": flag, "moves": [name]}}.
 * Restoring adds to a list, and fails if they are damaged. */
json_t *offers_save(const offer_list *offers);
bool offers_restore(offer_list *offers, json_t *saved);

struct bargain {
    const offer_list *offers;
    const struct names *moves; /* of the game */
    const struct set *coalition;
    const char *engine;
    uint64_t seed;
};

/* A search whose agents are the offers, or NULL if they do not suit the game. */
struct run *bargain_start(struct arena *arena, const struct bargain *request, struct error *error);

/* Adds to its result the `offers` that it takes, and the moves `forbidden` and `allowed`. */
void bargain_report(const offer_list *offers, const struct names *moves, json_t *result);

#endif
