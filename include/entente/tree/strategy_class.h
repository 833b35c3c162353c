/* A class of pure strategies of one player: small machines, a random sample, or all there are. */
#ifndef ENTENTE_TREE_STRATEGY_CLASS_H
#define ENTENTE_TREE_STRATEGY_CLASS_H

#include "entente/base/run.h"
#include "entente/tree/vocabulary.h"

enum { ROSTER_MAX_MEMBERS = 1000000 };

enum roster_kind { ROSTER_MACHINES, ROSTER_RANDOM, ROSTER_ALL };

struct roster {
    const struct tree *tree;
    int player, count;
    enum roster_kind kind;
    struct vocabulary vocabulary;
    struct moore *machines;
    uint64_t *seeds;    /* of random members */
    double *log_counts; /* for those, and for all */
};

/* These return a new class, or NULL. The tree must outlive it. */
struct roster *roster_of_all(const struct tree *tree, int player, struct error *error);
struct roster *roster_restore(const struct tree *tree, const json_t *saved);
void roster_free(struct roster *roster);

/* Replaces `pure` with a member's strategy. */
void roster_member(const struct roster *roster, int member, int_list *pure);

/* The most that a member gets against the others' part of a profile. */
double roster_best_payoff(const struct roster *roster, const double *profile);

/* The text of a member's machine, which the caller frees. */
char *roster_machine(const struct roster *roster, int member);

/* Replaces `pure` with a reduced strategy, each of which is as likely as any other. */
void roster_draw(const struct plex *plex, const double *log_counts, uint64_t seed, int_list *pure);

struct enumeration {
    int states;
    bool random; /* gives as many random strategies in their place */
    uint64_t seed;
};

/* Lists the machines, each strategy once with its fewest states. It takes over the vocabulary. The
 * product is what `roster_restore` reads. */
struct run *roster_enumerate(struct tree *tree, int player, struct vocabulary vocabulary,
                             const struct enumeration *options, struct error *error);

#endif
