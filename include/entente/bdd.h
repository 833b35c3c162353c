/* Binary decision diagrams, on BuDDy.
 *
 * Every operation returns a temporary, which stays valid until the `dd_release` or the end of the
 * `dd_guard` around it, so calls may be nested. To keep a diagram, `dd_store` it in a slot; store
 * DD_FALSE there to let it go. A zeroed slot is valid.
 *
 * All games share the variables, which are never reordered. By convention variable i, for each of a
 * game's agents, says that agent i is hired, and the variables of its states come after those. A
 * circuit puts its agents in an order of its own. */
#ifndef ENTENTE_BDD_H
#define ENTENTE_BDD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#include "entente/base/result.h"

typedef int dd;

enum { DD_FALSE, DD_TRUE };
enum { DD_BYTES_PER_NODE = 96 }; /* with its share of the caches */

/* Makes variables 0 to count - 1 available. Call it before any other function here, and outside any
 * guard, since it cannot be cut short. */
void dd_reserve(int count);

/* Ends the library, so that it begins again as in a new process. Every diagram is then invalid. */
void dd_shut_down(void);

/* Lets the table grow to so many nodes even if few are alive, since each collection empties the
 * caches. */
void dd_want_room(int nodes);

/* Runs `work`, and releases its temporaries. Returns false if the watchdog cut it short, which may
 * happen inside any operation: `work` must own no other memory, and store its results last. An
 * error in BuDDy, such as a lack of memory, cuts it short too. Outside a guard no limit applies and
 * an error ends the command, so only diagrams that are sure to be small may be made there. */
bool dd_guard(void (*work)(void *context), void *context);

/* The same, but it is also cut short soon after it has made so many nodes. */
bool dd_guard_within(void (*work)(void *context), void *context, long nodes);

int dd_mark(void);
void dd_release(int mark);

/* The same, but one stays a temporary, and is returned. */
dd dd_release_but(int mark, dd kept);
void dd_store(dd *slot, dd value);

/* Lets go of every slot, and frees the array. */
void dd_free_slots(dd *slots, int count);

dd dd_literal(int variable, bool value);
dd dd_not(dd f);
dd dd_and(dd f, dd g);
dd dd_or(dd f, dd g);
dd dd_minus(dd f, dd g);
dd dd_xor(dd f, dd g);
dd dd_choose(dd condition, dd then, dd otherwise);

/* `f` with the variables of a conjunction of literals fixed to their values there. */
dd dd_restrict(dd f, dd cube);

/* A diagram that agrees with `f` wherever `care` holds, and is no larger. */
dd dd_simplify(dd f, dd care);

/* `f` for some, or for all, values of the variables in a conjunction of positive literals. */
dd dd_exists(dd f, dd variables);
dd dd_forall(dd f, dd variables);
dd dd_and_exists(dd f, dd g, dd variables);
dd dd_implies_forall(dd f, dd g, dd variables);

/* A map from some variables to others. */
struct dd_renaming *dd_renaming_new(void);
void dd_renaming_add(struct dd_renaming *renaming, int from, int to);
void dd_renaming_free(struct dd_renaming *renaming);
dd dd_rename(dd f, struct dd_renaming *renaming);

/* The conjunction that gives each member of a set this value. */
dd dd_cube(const struct set *variables, bool value);

bool dd_implies(dd f, dd g);

/* The value of `f` when exactly the members of a set are true. */
bool dd_holds(dd f, const struct set *true_variables);

/* The same, where variable v stands for member order[v] of the set. */
bool dd_holds_in_order(dd f, const struct set *members, const int *order);

/* The true variables of the first assignment that satisfies `f`, of which none can be left out. */
void dd_first(dd f, struct set *true_variables);

/* The first variable that `f` tests; INT_MAX for a constant. */
int dd_top_variable(dd f);
int dd_size(dd f);

/* Nodes made since the library began: a measure of work. */
long dd_nodes_made(void);

/* Nodes that are referenced now, found by a collection. For tests. */
int dd_nodes_alive(void);

/* A diagram as plain data. Nodes 0 and 1 are false and true, and children precede their parents. */
struct dd_node {
    int variable, low, high;
    dd diagram; /* valid as long as the whole is */
};

struct dd_table {
    LIST(struct dd_node) nodes;
    int root;
};

/* The two constants get `end` as their variable, which must exceed all those that `f` uses. */
struct dd_table dd_flatten(dd f, int end);

/* A diagram as a flat list: the root, then the variable and two children of each node from 2 on. */
json_t *dd_to_json(dd f);

/* Stores the diagram in a slot. Returns false if the list is no diagram over the variables `first`
 * to `end` - 1, or if the watchdog cut in. */
bool dd_from_json(dd *slot, const json_t *list, int first, int end);

/* The exact number of assignments to variables first to end - 1 that satisfy `f`. */
void dd_count(mpz_t count, dd f, int first, int end);

/* The same for a table, over so many variables, among which are all that it uses. */
void dd_table_count(mpz_t count, const struct dd_table *table, int variables);

/* The least total weight of true variables that satisfies a table, with those variables in
 * `chosen`. Returns -1 if it is false. Weights are not negative. */
int64_t dd_table_cheapest(const struct dd_table *table, const int64_t *weights, struct set *chosen);

#endif
