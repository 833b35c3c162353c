/* Questions of chance about any game: reading them, and answering them on its states. */
#ifndef ENTENTE_SOLVE_CHANCE_H
#define ENTENTE_SOLVE_CHANCE_H

#include "entente/base/play.h"
#include "entente/base/run.h"
#include "entente/game/chance_query.h"
#include "entente/solve/goal.h"
#include "entente/solve/valuation.h"

struct arena;
struct machine;

/* A game, and its graph once that is needed. It is shared by counting, by all goals and coalitions.
 */
struct chance_cache {
    int references;
    struct game *game;
    struct chance_graph *graph; /* NULL until a question needs it */
    int users;                  /* who hold on to the graph */
};

struct chance_cache *chance_cache_new(struct game *game);
struct chance_cache *chance_cache_keep(struct chance_cache *self);
void chance_cache_release(struct chance_cache *self);

/* Frees the graph, unless it is in use. */
void chance_cache_shed(struct chance_cache *self);

/* That of an arena's model, which the arena keeps. */
struct chance_cache *arena_chance(struct arena *arena);

/* Whether a formula compares a probability, as `<<a>> P>=0.9 F p` does. */
bool formula_is_of_chance(struct goal_source source);

/* A goal has a threshold and no coalition, a verdict has both, and a value only the coalition. A
 * path has neither, though it may have a threshold. */
enum query_use { QUERY_GOAL, QUERY_VERDICT, QUERY_VALUE, QUERY_PATH };

/* Without a coalition it is for nobody. The caller clears the query in any case. */
bool chance_query_read(struct chance_query *query, struct game *game, struct goal_source source,
                       enum query_use use, struct error *error);

/* One without a text, for nobody, whose path goes on for ever. */
struct chance_query chance_query_of_no_goal(const struct game *game);
struct chance_query chance_query_copy(const struct chance_query *query);

/* Answers one query for any coalitions, and starts each from the bounds of the nearest ones before.
 */
struct appraiser {
    int references;
    struct chance_cache *cache;
    struct chance_query query;
    struct error failure; /* after which nothing is answered */
    long work;

    /* Of the coalition in hand, in the query's own terms. */
    double lower, upper;
    enum side_of_threshold side;
    struct valuation *valuation; /* NULL until it has begun, or if earlier bounds have settled it */

    struct set *safe, *target; /* NULL until the graph is complete */
    struct appraisal_state *state;
};

/* What is wanted of one coalition. */
struct appraisal {
    const struct set *coalition;
    double threshold; /* NAN for the value */
    bool keeps_strategies;
};

struct appraiser *appraiser_new(struct chance_cache *cache, const struct chance_query *query);
struct appraiser *appraiser_keep(struct appraiser *self);
void appraiser_release(struct appraiser *self);

/* A step does a little work, and says whether that is over, perhaps by a failure. */
void appraiser_ask(struct appraiser *self, struct appraisal appraisal);
bool appraiser_step(struct appraiser *self);

/* Does a little of listing the states, and says whether that is over. */
bool appraiser_prepare(struct appraiser *self);

/* After a threshold has been decided: whether the value is on the side that a sign asks for. */
bool appraiser_meets(const struct appraiser *self, enum comparison_sign sign);

/* With strategies: a state's value in the query's terms, with so many steps left. */
double appraiser_value_at(const struct appraiser *self, int state, long steps_left);

/* With strategies: the start that decides the value, and whether a play is over in a state. */
int appraiser_start(const struct appraiser *self);
bool appraiser_is_over(const struct appraiser *self, int state, long steps_left);

/* Adds `lower_bound` and `upper_bound`; and the `value`, which is null unless they are `final`. */
void appraiser_report(const struct appraiser *self, bool are_final, json_t *result);
json_t *appraiser_value(const struct appraiser *self);

/* A number as results have it: the text `inf` if it is infinite. */
json_t *chance_number(double number);

/* Counts the states. */
struct run *chance_reachable_start(struct chance_cache *cache);

/* Gives the value, or with a threshold the verdict as this `field`. With `makes_machine`, the run's
 * product is the coalition's strategy. */
struct value_options {
    const char *field;
    bool makes_machine;
};

struct run *value_start(struct chance_cache *cache, const struct chance_query *query,
                        struct value_options options);

/* Gives the `verdicts` of several, which must last as long as the cache. */
struct run *properties_start(struct chance_cache *cache, const chance_query_list *queries);

/* Gives the value, how each agent changes it, and the likeliest play. */
struct run *chance_explanation_start(struct chance_cache *cache, const struct chance_query *query);

/* A play in which outcomes are drawn from the seed. The machine may be NULL. Fails if that has
 * an agent or a fact that the game does not. */
struct play *chance_play_new(struct chance_cache *cache, const struct chance_query *query,
                             const struct machine *machine, uint64_t seed, struct error *error);

#endif
