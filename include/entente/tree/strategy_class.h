/* A class of pure strategies of one player: small machines, a random sample, or all there are. */
#ifndef ENTENTE_TREE_STRATEGY_CLASS_H
#define ENTENTE_TREE_STRATEGY_CLASS_H

#include "entente/base/run.h"
#include "entente/tree/abstraction.h"

enum { STRATEGY_CLASS_MAX_MEMBERS = 1000000 };

enum strategy_class_kind { STRATEGY_CLASS_MACHINES, STRATEGY_CLASS_RANDOM, STRATEGY_CLASS_ALL };

struct strategy_class {
    const struct tree *tree;
    int player, count;
    enum strategy_class_kind kind;
    struct abstraction abstraction;
    struct moore *machines;
    uint64_t *seeds;    /* of random members */
    double *log_counts; /* for those, and for all */
};

/* These return a new class, or NULL. The tree must outlive it. The first two give all of a player's
 * strategies, unless there are more than can be listed, or than `most`. */
struct strategy_class *strategy_class_of_all(const struct tree *tree, int player,
                                             struct error *error);
struct strategy_class *strategy_class_of_few(const struct tree *tree, int player, int most);
struct strategy_class *strategy_class_restore(const struct tree *tree, const json_t *saved);
void strategy_class_free(struct strategy_class *self);

/* Replaces `pure` with a member's strategy. */
void strategy_class_member(const struct strategy_class *self, int member, int_list *pure);

/* The most that a member gets against the others' part of a profile. */
double strategy_class_best_payoff(const struct strategy_class *self, const double *profile);

/* The text of a member's machine, which the caller frees. */
char *strategy_class_machine(const struct strategy_class *self, int member);

/* Replaces `pure` with a reduced strategy, each of which is as likely as any other. */
void strategy_class_draw(const struct treeplex *treeplex, const double *log_counts, uint64_t seed,
                         int_list *pure);

struct enumeration {
    int states;
    bool random; /* gives as many random strategies in their place */
    uint64_t seed;
    bool planar; /* only machines whose transition graph is planar */
};

/* Lists the machines, each strategy once with its fewest states. It takes over the abstraction. The
 * product is what `strategy_class_restore` reads. */
struct run *strategy_class_enumerate(struct tree *tree, int player, struct abstraction abstraction,
                                     const struct enumeration *options, struct error *error);

#endif
