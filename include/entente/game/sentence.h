/* Formulas of the logic: time, paths, coalitions, strategies and knowledge. A sentence is a list of
 * clauses, each after its operands. The reader spells out `->`, `A` and `[[ ]]` by their duals,
 * and a bound on steps by `X`; the steps then share their operands. */
#ifndef ENTENTE_GAME_SENTENCE_H
#define ENTENTE_GAME_SENTENCE_H

#include "entente/game/model.h"
#include "entente/syntax/words.h"

enum form {
    FORM_ATOM,
    FORM_SAME, /* two strategies take the same action now */
    FORM_NOT,
    FORM_AND,
    FORM_OR,
    FORM_IFF,

    FORM_NEXT,
    FORM_UNTIL,
    FORM_RELEASE,

    /* These make a path formula one of states. The first two forget the bindings. */
    FORM_SOME,
    FORM_CAN,
    FORM_OUTCOMES, /* every play that the bindings allow */

    FORM_EXISTS,
    FORM_FORALL,
    FORM_BIND,

    FORM_EVERYBODY_KNOWS,
    FORM_DISTRIBUTED,
    FORM_COMMON,
    FORM_OUGHT,
};

struct clause {
    enum form form;
    int left, right; /* the only operand is the left one; -1 for none */
    int expression;  /* of an atom */
    int strategy; /* of a quantifier, a binding or a comparison; the first of a coalition's own */
    int other;    /* the second strategy of a comparison */
    struct set *agents;
    int countdown; /* of a bounded operator with some steps left: its clause for one step, or 0 */
    int depth;
    int size; /* its clauses, with a shared one as often as it is used; at most INT32_MAX */
    bool is_path, has_strategies;
    int oldest_used, introduced_before; /* strategies; it has a free one if the first is less */
    int begin, end;                     /* in the text */
    bool is_dual;                       /* its text says the opposite, as `A` does of a FORM_SOME */
    int hazard;                         /* of an atom: where it has no meaning */
};

/* A variable, or a member's own strategy in a coalition. */
struct strategy {
    char *name;
    struct set *agents; /* all that are bound to it anywhere */
};

struct sentence {
    char *text;
    LIST(struct clause) clauses;
    LIST(struct strategy) strategies;
    int root;
    char *
        refusal; /* why a file's formula could not be read, or NULL; its clauses then say nothing */
    char *warning; /* of its reader, or NULL */
    bool is_mcmas; /* an ISPL file's own, which keeps MCMAS's reading of dead ends and fairness */
    bool is_slk;   /* written for the memoryless, uniform strategies of MCMAS-SLK */
    bool endless;  /* only plays that go on for ever count, as in MCMAS's LTL and CTL* */
};

/* A new sentence that is one atom. */
struct sentence *sentence_of_condition(int condition);

/* Reads a line from one byte to another. A formula of paths is taken to speak of them all. */
struct sentence *sentence_read(struct model *model, const struct place *place, int offset, int end,
                               struct error *error);

/* The same for a formula of the model's file. One that is refused, as opposed to mistaken, is kept
 * with its `refusal`, so that it does not hide the others. */
struct sentence *sentence_read_own(struct model *model, const struct place *place, int offset,
                                   int end, struct error *error);

/* Reads a goal: a sentence whose root is a FORM_CAN around the text, for no coalition yet. A
 * formula of states is a goal that is met or missed at the start. */
struct sentence *sentence_read_goal(struct model *model, const struct place *place, int offset,
                                    int end, struct error *error);
/* The same for a whole text, or without one for the goal of the model's file. */
struct sentence *model_read_goal(struct model *model, const char *text, struct error *error);
void sentence_free(struct sentence *sentence);

/* What is found out while clauses are turned into conditions. Zero it first. */
struct state_formula {
    int hazard;           /* where one of their atoms has no meaning */
    const char *obstacle; /* what was more than Boolean logic, as in "a temporal operator" */
};

/* A clause as a condition on the state, or -1 if it has an obstacle. */
int sentence_state_formula(struct pool *pool, const struct sentence *sentence, int number,
                           struct state_formula *found);

static inline const struct clause *sentence_at(const struct sentence *sentence, int clause)
{
    return &sentence->clauses.items[clause];
}

#endif
