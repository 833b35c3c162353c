/* Turns a table of positions and answers into a short list of guarded rules, of which the first
 * that applies is taken. The list is right on every position of the table, and says nothing of
 * others. */
#ifndef ENTENTE_SYNTHESIS_DECISION_LIST_H
#define ENTENTE_SYNTHESIS_DECISION_LIST_H

#include "entente/game/bit_game.h"

struct example {
    const int_list *facts;   /* that hold */
    const int_list *options; /* the answers that a rule could give here */
    int answer;              /* -1 if no rule may apply */
};

struct guarded_rule {
    int answer;
    cube guard; /* of facts */
};

struct decision_list;

/* It keeps a pointer to the examples. Unless the rules are ordered, any that applies may be taken.
 */
struct decision_list *decision_list_new(const struct example *examples, int count, int answer_count,
                                        int fact_count, bool is_ordered);
void decision_list_free(struct decision_list *decisions);

/* The next rule, valid until the next call, or NULL at the end. */
const struct guarded_rule *decision_list_next(struct decision_list *decisions);

/* Whether it ended early, since examples with different answers have the same facts. */
bool decision_list_is_stuck(const struct decision_list *decisions);

#endif
