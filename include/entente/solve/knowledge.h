/* What is known of one problem's coalitions: the supersets of known winners win, and whatever
 * avoids a known core loses.
 *
 * Both closed sets are diagrams, but a diagram of thousands of cores can be far larger than their
 * list. So facts are listed as they come, and folded into the diagrams when someone needs those. */
#ifndef ENTENTE_SOLVE_KNOWLEDGE_H
#define ENTENTE_SOLVE_KNOWLEDGE_H

#include "entente/base/run.h"
#include "entente/bdd.h"

/* Operations on a diagram recurse once for each variable. With more agents there are only lists. */
enum { KNOWLEDGE_MOST_VARIABLES = 30000 };

struct knowledge {
    int references;
    int agent_count;
    set_list winners, cores; /* these only grow */
    dd winning, losing;
    int folded_winners, folded_cores; /* how many of each list the diagrams hold */
    bool complete; /* `winning` decides every coalition, and `losing` is not used */

    /* The agent that each variable stands for. It changes only as the knowledge becomes complete.
     */
    int *order;
    struct dd_table family; /* a complete `winning`, once someone has needed it */

    /* The lists as they were last saved, since a sitting saves after each command. */
    struct saved_knowledge {
        json_t *winners, *cores, *winning;
        dd diagram; /* that `winning` lists */
    } * saved;
};

struct knowledge *knowledge_new(int agent_count);
struct knowledge *knowledge_keep(struct knowledge *knowledge);
void knowledge_release(struct knowledge *knowledge);

static inline bool knowledge_has_diagrams(const struct knowledge *knowledge)
{
    return knowledge->agent_count <= KNOWLEDGE_MOST_VARIABLES;
}

/* The same, with an error that names what needs them. */
bool knowledge_require_diagrams(const struct knowledge *knowledge, const char *user,
                                struct error *error);

bool knowledge_wins(const struct knowledge *knowledge, const struct set *coalition);
bool knowledge_loses(const struct knowledge *knowledge, const struct set *coalition);

/* These copy the set, and return whether it was news. */
bool knowledge_add_winner(struct knowledge *knowledge, const struct set *coalition);
bool knowledge_add_core(struct knowledge *knowledge, const struct set *core);

/* Adds an upward closed family of winners; if it is `complete`, all others lose. Returns false if
 * the watchdog cut that short. */
bool knowledge_add_family(struct knowledge *knowledge, dd winners, bool complete);

/* The same for the whole family, in which variable v stands for agent order[v]. */
void knowledge_complete(struct knowledge *knowledge, dd winners, const int *order);

/* The same for the supersets of the only minimal winner. */
bool knowledge_add_only_winner(struct knowledge *knowledge, const struct set *winner);

/* For diagrams in the knowledge's order: the coalitions that have all of some agents, or none; and
 * a coalition of the least wages, which are returned, or -1. */
dd knowledge_cube(const struct knowledge *knowledge, const struct set *agents, bool value);
int64_t knowledge_cheapest(struct knowledge *knowledge, dd coalitions, const int64_t *wages,
                           struct set *chosen);

/* Of a complete knowledge, which keeps it. */
const struct dd_table *knowledge_family(struct knowledge *knowledge);

/* Fills a new knowledge with all that another of the same problem holds. */
void knowledge_copy(struct knowledge *knowledge, const struct knowledge *other);

/* All that is known, and the same put into a new knowledge. */
json_t *knowledge_save(const struct knowledge *knowledge);
bool knowledge_restore(struct knowledge *knowledge, const json_t *saved);

/* A few words on how much is known. */
json_t *knowledge_summary(const struct knowledge *knowledge);

/* Folds one more fact. Returns true if there was none left. */
bool knowledge_fold(struct knowledge *knowledge);

/* A run that counts the winning, losing and unknown coalitions. */
struct run *knowledge_count(struct knowledge *knowledge);

/* Draws the lattice of coalitions for Graphviz. Returns false if there are too many. */
bool knowledge_write_dot(FILE *out, const struct knowledge *knowledge, const struct names *agents,
                         struct error *error);

#endif
