/* A literal is a variable or its negation, as one number. The variables of a circuit are its nodes,
 * and those of a planning task its facts. */
#ifndef ENTENTE_GAME_LITERAL_H
#define ENTENTE_GAME_LITERAL_H

#include <stdbool.h>

static inline int literal_of(int variable)
{
    return 2 * variable;
}

static inline int literal_not(int literal)
{
    return literal ^ 1;
}

static inline int literal_variable(int literal)
{
    return literal >> 1;
}

static inline bool literal_is_negated(int literal)
{
    return literal & 1;
}

#endif
