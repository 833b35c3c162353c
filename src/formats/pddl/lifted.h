/* A PDDL domain and problem as they are read: action schemas over typed variables, and objects. */
#ifndef ENTENTE_PDDL_LIFTED_H
#define ENTENTE_PDDL_LIFTED_H

#include "entente/base/sexp.h"
#include "entente/formats/pddl.h"

enum { TYPE_OBJECT = 0, PREDICATE_EQUAL = 0 };

/* A term is an object's number, or for variable v of its schema, ~v. */
struct atom {
    int predicate;
    bool is_negated;
    int terms; /* where its own begin among all the terms */
};

struct type {
    int_list parents;
    struct set *members; /* the objects of it and its subtypes, once all are declared */
};

struct predicate {
    int arity;
    bool is_added, is_deleted;
    bool is_hired;
    const struct sexp *harm; /* a place where its being true may be a drawback, or NULL */
    bool harms_goal;         /* that place is in the problem */
};

enum effect_kind { EFFECT_LITERAL, EFFECT_AND, EFFECT_FORALL, EFFECT_WHEN, EFFECT_ONEOF };

struct effect {
    enum effect_kind kind;
    struct extent atoms;     /* the literal, or the condition */
    struct extent variables; /* that it quantifies */
    int first, next;         /* its first part, and the one after itself; or -1 */
    const struct sexp *source;
};

struct schema {
    const struct sexp *name;
    int_list types; /* of its parameters, and then of the variables that its effects quantify */
    int parameter_count;
    bool has_agent; /* as its first parameter */
    struct extent precondition;
    int effect;
};

struct lifted {
    struct sexp_tree problem_tree, own_domain_tree;
    const struct sexp_tree *domain_tree; /* one of those */

    struct names type_names, objects, predicate_names, schema_names;
    LIST(struct type) types;
    LIST(struct predicate) predicates;
    LIST(struct schema) schemas;
    LIST(struct effect) effects;
    LIST(struct atom) atoms;
    int_list terms;
    struct extent init, goal;
    bool has_action_costs;

    struct set *hired; /* the objects that are agents */
};

/* The caller frees it in any case. */
bool lifted_read(struct lifted *self, const struct pddl_files *files, struct error *error);
void lifted_free(struct lifted *self);

/* Marks the objects and predicates that are for hire. Without `names`, those are the `:agent`s. */
bool lifted_hire(struct lifted *self, const char *names, struct error *error);

/* A new task, or NULL if it is beyond the limits. */
struct task *lifted_ground(const struct lifted *self, struct error *error);

#endif
