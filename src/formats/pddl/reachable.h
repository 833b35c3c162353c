/* The facts and the instances of action schemas that can be reached if nothing is ever deleted. */
#ifndef ENTENTE_PDDL_REACHABLE_H
#define ENTENTE_PDDL_REACHABLE_H

#include "entente/base/interner.h"
#include "lifted.h"

struct reachable {
    const struct lifted *lifted;
    struct interner facts; /* each a predicate and its objects; those of the start come first */
    int initial_count;
    int_list instances; /* each a schema and its arguments */

    /* For whoever walks through a schema: the object of each variable, and room for one fact. */
    int binding[PDDL_MAX_VARIABLES];
    int *key;
};

/* Fails past the limits. The caller frees it in any case. */
bool reachable_find(struct reachable *self, const struct lifted *lifted, struct error *error);
void reachable_free(struct reachable *self);

/* The number of the fact that an atom is under the binding, or -1; or after adding it. */
int reachable_fact(struct reachable *self, const struct atom *atom);
int reachable_add(struct reachable *self, const struct atom *atom);

/* Whether an atom is of a predicate that nothing changes, and is false under the binding. */
bool reachable_refutes(struct reachable *self, const struct atom *atom);

/* Binds the variables of a `forall` to their first objects, or to the next. False after the last.
 */
bool reachable_bind(struct reachable *self, const struct schema *schema, struct extent variables,
                    bool is_first);

/* Says that a schema is past a limit, and returns false. */
bool reachable_refuse(const struct reachable *self, const struct schema *schema, const char *excess,
                      struct error *error);

#endif
