/* The inside of a playbook. */
#ifndef ENTENTE_RULES_PLAYBOOK_H
#define ENTENTE_RULES_PLAYBOOK_H

#include "ground.h"

enum { PLAYBOOK_MAX_REFERENCES = 100 };

struct playbook {
    struct theory *theory;
    struct model *fork;
    json_t *typed;
    struct map text_numbers;     /* by the address of a typed text */
    LIST(struct syntax *) texts; /* typed strategies, and formulas of machines */
};

/* A new syntax, which the playbook keeps, with its words scanned but not yet parsed; or NULL. */
struct syntax *playbook_scan(struct playbook *self, const struct place *place, int offset, int end,
                             struct error *error);

/* Where the strategy of a name is declared, or NULL. */
const struct syntax *playbook_find(struct playbook *self, const char *name, bool may_be_action,
                                   struct error *error);

/* Whether a declaration is that of a strategy of this name, for this agent. */
bool playbook_is_for(const struct playbook *self, const struct declaration *declaration,
                     const char *name, int agent);

/* A new array: for each number below `count`, where any guard with that value holds. */
int *join_by_value(struct pool *pool, const choice_list *choices, int count);

/* Adds what is prescribed to an agent's orders: an action as the value of each guard. */
void orders_add(struct orders *orders, struct model *fork, int agent, const choice_list *deeds);

#endif
