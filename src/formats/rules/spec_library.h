/* The inside of a library of strategy specifications. */
#ifndef ENTENTE_RULES_SPEC_LIBRARY_H
#define ENTENTE_RULES_SPEC_LIBRARY_H

#include "ground.h"

enum { SPEC_MAX_REFERENCES = 100 };

struct spec_library {
    struct theory *theory;
    struct model *fork;
    json_t *typed;
    struct map text_numbers;     /* by the address of a typed text */
    LIST(struct syntax *) texts; /* typed strategies, and formulas of machines */
};

/* A new syntax, which the library keeps, with its words scanned but not yet parsed; or NULL. */
struct syntax *spec_library_scan(struct spec_library *self, const struct place *place, int offset,
                                 int end, struct error *error);

/* Where the strategy of a name is declared, or NULL. */
const struct syntax *spec_library_find(struct spec_library *self, const char *name,
                                       bool may_be_action, struct error *error);

/* Whether a declaration is that of a strategy of this name, for this agent. */
bool spec_is_for(const struct spec_library *self, const struct declaration *declaration,
                 const char *name, int agent);

/* A new array: for each number below `count`, where any guard with that value holds. */
int *join_by_value(struct pool *pool, const choice_list *choices, int count);

/* Adds what is prescribed to an agent's prescription: an action as the value of each guard. */
void prescription_add(struct prescription *prescription, struct model *fork, int agent,
                      const choice_list *actions);

#endif
