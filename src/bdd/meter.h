/* The count of the steps inside BuDDy's operations. */
#ifndef ENTENTE_BDD_METER_H
#define ENTENTE_BDD_METER_H

/* To be called before BuDDy starts. `on_poll` is called often during a long operation, where a
 * collection might have begun, so that it may jump out. */
void meter_start(void (*on_poll)(void));

/* Counts a step of a recursion, and may poll. */
void meter_step(void);

/* The library's own, after a step is counted. */
int bdd_makenode(unsigned level, int low, int high);

/* Empties the cache of relational products, for a collection or a new start. */
void product_forget(void);

#endif
