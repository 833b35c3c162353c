/* Gives names their meanings and terms their types, or says where that fails. Everything is checked
 * once, whether or not any instance of it is ever needed. */
#ifndef ENTENTE_RULES_CHECK_H
#define ENTENTE_RULES_CHECK_H

#include "theory.h"

struct checker {
    struct theory *theory;
    struct parser *parser; /* owns any new nodes */
    struct error *error;
    node_list locals;             /* binders, by slot */
    const struct node *last_fold; /* whose variables have gone out of scope, or NULL */
    const struct node *fraction;  /* the term in hand that need not be whole, or NULL */
    int allowed, used;
    bool has_refused; /* what it failed at is a limit, and no mistake */
};

struct checker checker_begin(struct theory *theory, struct parser *parser, int allowed,
                             struct error *error);
void checker_end(struct checker *self);

bool check_term(struct checker *self, struct node *term);
bool check_typed(struct checker *self, struct node *term, int type);
bool check_name(struct checker *self, struct node *name);
bool check_fold(struct checker *self, struct node *fold);

/* A number that need not be whole. Unless it `is_exact`, it is whole if it has no decimal. */
bool check_fraction(struct checker *self, struct node *term, bool is_exact);

/* An action with arguments, any of which may be `_`, or a bare name for all of its instances. */
bool check_action(struct checker *self, struct node *action);

/* `last(a)`, which has no type. The first says whether a node is that. */
bool is_last(const struct checker *self, const struct node *node);
bool check_last(struct checker *self, struct node *last);

/* Fails if that is not allowed here. */
bool check_use(struct checker *self, const struct node *node, int uses);

/* These bring variables into scope: a head's, and all but the last part of a node. The caller takes
 * them off `locals` again. */
bool check_parameters(struct checker *self, const struct node *head);
bool check_binders(struct checker *self, const struct node *whole);

/* Gives a binder the values of the places where its name is an argument, if there are any. */
bool infer_domain(struct checker *self, struct node *binder, const struct node *scope);

/* The slot of a variable, or -1. */
int find_local(const struct checker *self, const char *name);

/* Any of those that do not declare a symbol. */
bool check_declaration(struct theory *theory, struct syntax *syntax,
                       struct declaration *declaration, struct error *error);

#endif
