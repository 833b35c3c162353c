/* The reachable states of a model, as something to compute with. The logic is written once, on
 * *regions*, which an engine keeps as bits or as diagrams.
 *
 * An operation returns a temporary, valid until the `space_release` around it; `region_store` keeps
 * one. Once the watchdog has stopped the work, operations may return anything, and the caller must
 * discard what it has computed. */
#ifndef ENTENTE_GAME_SPACE_H
#define ENTENTE_GAME_SPACE_H

#include "entente/base/watchdog.h"
#include "entente/game/model.h"

typedef int region;

enum { REGION_EMPTY };

/* Some agents who take an action of the same name. */
struct chooser {
    bool ours;
    int_list agents;
    bool if_hired; /* its one agent is ours only where it is hired: see diagram_space.h */
};

/* The order in which a step's actions are chosen, with each agent once. The outcome is chosen last,
 * and never by us. */
typedef LIST(struct chooser) move_order;

void move_order_add(move_order *order, bool ours, int agent);
void move_order_free(move_order *order);

/* A coalition, which may be NULL for none, and then the others. */
move_order move_order_of(const struct model *model, const struct set *coalition);

/* The condition under which every chooser has something to choose. */
int move_order_able(struct model *model, const move_order *order);

/* A state, and the actions so far: -1 for an agent that has yet to choose. */
struct moment {
    const uint64_t *state;
    const int *actions;
};

/* What ends a step badly for our side: an outcome in the target. If it `needs_hope`, so does a
 * choice after which no reply has an outcome in `hope`. Then outcomes that are not `possible` do
 * not count, and a chooser cannot take an action that has no others. */
struct threat {
    region target;
    bool needs_hope;
    region hope, possible;
};

enum mixture { MIX_BOTH, MIX_EITHER, MIX_FIRST_ONLY };

struct space;

/* Those that return a region give up a reference to it. */
struct space_ops {
    const char *name;
    void (*keep)(struct space *space, region kept);
    void (*drop)(struct space *space, region dropped);
    region (*mix)(struct space *space, enum mixture mixture, region first, region second);
    region (*where)(struct space *space, int condition);

    /* The states of `within` from which the others can carry out a threat. Where some chooser is
     * stuck, this may say either. */
    region (*spoil)(struct space *space, const move_order *order, struct threat threat,
                    region within);

    /* The states that agree on some variables with one of a region. */
    region (*alike)(struct space *space, const struct set *variables, region known);

    /* At least the states with a step into a region. A space whose equal regions always have the
     * same number may leave it out. */
    region (*near)(struct space *space, region target);

    bool (*spoils_at)(struct space *space, const move_order *order, struct moment moment,
                      struct threat threat);
    region (*single)(struct space *space, const uint64_t *state);
    bool (*has)(struct space *space, region whole, const uint64_t *state);
    void (*pick)(struct space *space, region whole, uint64_t *state);
    void (*count)(struct space *space, region whole, mpz_t count);

    /* Does a little of the search for the reachable states, and says whether it is over. */
    bool (*explore)(struct space *space);
    void (*free)(struct space *space);
};

struct space {
    const struct space_ops *ops;
    struct model *model;
    region all, starts;
    int lost_line;        /* one that can leave a variable's range, or 0 */
    double states_known;  /* the symbolic engine has reached at least so many */
    const char *obstacle; /* why the search cannot go on, or NULL */
    int_list temporaries;
};

int space_mark(const struct space *space);
void space_release(struct space *space, int mark);

/* Makes a temporary of a reference. */
region space_adopt(struct space *space, region owned);

/* Store REGION_EMPTY in a slot to let its region go. A zeroed slot is valid. */
void region_store(struct space *space, region *slot, region value);
void region_free_slots(struct space *space, region *slots, int count);

region region_and(struct space *space, region first, region second);
region region_or(struct space *space, region first, region second);
region region_minus(struct space *space, region first, region second);
region region_where(struct space *space, int condition);
region region_spoil(struct space *space, const move_order *order, struct threat threat,
                    region within);
bool region_spoils_at(struct space *space, const move_order *order, struct moment moment,
                      struct threat threat);

/* The states of `within` that have a step into the target. */
region region_before(struct space *space, region target, region within);
bool region_has(struct space *space, region whole, const uint64_t *state);

/* The number of states, as a decimal string. */
json_t *region_count(struct space *space, region whole);

/* A member of a region that is not empty. The caller frees it. */
uint64_t *region_pick(struct space *space, region whole);

/* The operations of a space whose regions are diagrams. */
void diagram_keep(struct space *space, region kept);
void diagram_drop(struct space *space, region dropped);
region diagram_mix(struct space *space, enum mixture mixture, region first, region second);

/* A model with what the engines have worked out. It is shared by counting, and keeps the model. */
struct space_cache *space_cache_new(struct model *model);
struct space_cache *space_cache_keep(struct space_cache *spaces);
void space_cache_release(struct space_cache *spaces);
struct model *space_cache_model(const struct space_cache *spaces);

/* Takes a step towards the space of an engine (auto, explicit or symbolic), and returns it once it
 * is explored. It lives as long as the space cache. Here auto is the explicit engine as it runs in
 * a race, where it also finds out how much is left to list. */
struct space *space_cache_prepare(struct space_cache *spaces, const char *engine);

/* Whether the explicit engine has found every state, and at least about how much effort it needs.
 */
bool space_cache_is_listed(const struct space_cache *spaces);
double space_cache_effort_left(const struct space_cache *spaces);

/* Frees the explicit engine's states, unless it has found them all. */
void space_cache_drop_listing(struct space_cache *spaces);

#endif
