/* What the names of a game mean. A symbol is resolved when it is first needed, so declarations may
 * come in any order. */
#ifndef ENTENTE_RULES_THEORY_H
#define ENTENTE_RULES_THEORY_H

#include "entente/formats/rules.h"
#include "entente/game/lexicon.h"
#include "syntax.h"

enum { TYPE_TRUTH, TYPE_NUMBER, TYPE_AGENT };
enum { THEORY_MAX_DEPTH = 4000 };

/* What a formula may depend on, beside constants. */
enum {
    USES_STATE = 1,
    USES_SELF = 2,
    USES_LAST = 4,
    USES_ACTIONS = 8,
    USES_NEXT = 16,
    USES_PAYOFF = 32,
};

/* The values of an unbounded type are those with names, and then stand-ins for the others. */
struct type {
    char *name;
    struct names values;
    int named;
    const struct declaration *unbounded; /* or NULL */
    int bound;
};

enum symbol_kind { SYMBOL_READY, SYMBOL_SORT, SYMBOL_FLUENT, SYMBOL_DEFINITION };
enum resolution { UNRESOLVED, RESOLVING, RESOLVED };

struct signature {
    int arity;
    struct domain domains[MOST_ARITY];
};

struct symbol {
    enum symbol_kind kind;
    struct declaration *declaration; /* NULL if the language supplies it */
    enum resolution resolution;
    struct signature signature; /* a family of agents has its numbers as one */
    struct domain domain;       /* of its values */
    int uses;
    int expression; /* if it is ready */

    /* Of a fluent, whose instances are numbered with the last argument as the lowest digit. */
    int_list initial;   /* expressions, with -1 for any */
    int first_variable; /* -1 if it never changes */
    const struct declaration *axiom;
};

struct theory {
    struct lexicon lexicon;
    struct model *model; /* the one that is being built or asked about */
    char *text, *file;
    struct syntax syntax;
    json_t *parameters; /* as they are given, and in the end their values */

    LIST(struct type) types;
    struct names symbol_names, schema_names;
    LIST(struct symbol *) symbols;
    LIST(struct signature) schemas; /* of all the actions with one name */
    int_list indices;               /* of each agent, in its family or else among all */
    LIST(int64_t *) unions;         /* the members of widened domains */
    bool acts_on_objects, has_fractional_payoffs;
    int depth;
};

#define EACH_DECLARATION(each, syntax, wanted)                                                     \
    for (struct declaration *each = next_declaration(&(syntax), NULL, wanted); each;               \
         (each) = next_declaration(&(syntax), each, wanted))

/* It has the types and sorts that every game has. */
struct theory *theory_new(struct model *model);
void theory_free(struct theory *self);

/* A new one with the names of a model in another language. Its expressions are those of the fork.
 */
struct theory *theory_adopt(struct model *fork);

/* The symbol that a name stands for where an agent is expected: mostly, the name itself. */
const char *theory_agent_symbol(const struct theory *self, const char *name);

/* The symbol that a name in quotes stands for. */
const char *theory_quoted_symbol(const struct theory *self, const char *name);

/* The model's own, or NULL. */
struct theory *theory_of(const struct model *model);

/* NULL if there is none. */
struct symbol *theory_find(const struct theory *self, const char *name);

/* The name must be new. */
struct symbol *theory_add(struct theory *self, const char *name, struct symbol symbol);
struct symbol *theory_add_ready(struct theory *self, const char *name, int type, int expression);
int theory_add_type(struct theory *self, const char *name);
bool theory_add_value(struct theory *self, const struct node *node, const char *name, int type,
                      struct error *error);

/* Fails if a name that a node declares is taken. */
bool theory_may_declare(const struct theory *self, const struct node *node, const char *name,
                        struct error *error);

/* Gives every declared name its meaning, and the model its agents and variables. */
bool theory_declare(struct theory *self, struct error *error);

/* `use` is where it is needed. */
bool theory_resolve(struct theory *self, struct symbol *symbol, const struct node *use,
                    struct error *error);
bool resolve_agents(struct theory *self, struct error *error);
bool resolve_sort(struct theory *self, struct symbol *symbol, struct error *error);
bool resolve_fluent(struct theory *self, struct symbol *symbol, struct error *error);
bool declare_states(struct theory *self, struct error *error);

/* Gives a sort's node its domain. Unknown names in a set become values of a type with the `name`,
 * unless that is NULL. */
bool sort_domain(struct theory *self, struct node *sort, const char *name, struct error *error);

/* Gives the parameters of a head their domains, and lists those. */
bool head_signature(struct theory *self, const struct node *head, struct signature *signature,
                    struct error *error);

/* A new set of a declaration's agents, or NULL. */
struct set *theory_agents(struct theory *self, const struct declaration *declaration,
                          struct error *error);

/* Checks a term of a type, or of any if that is -1, and works it out. */
bool theory_constant(struct theory *self, struct node *term, int type, int64_t *value,
                     struct error *error);

/* Whether each name that the file's strategies use is an action's or another strategy's. */
bool spec_check_names(const struct theory *theory, struct error *error);

struct domain type_domain(const struct theory *self, int type);

/* Writes it as a sort that reads back. */
void write_domain(FILE *out, const struct theory *self, const struct domain *domain);

/* A new name such as `eat(1,2)`. */
char *instance_name(const struct theory *self, const char *name, const struct signature *signature,
                    const int64_t *values);

/* Adds a variable for the values of a domain to a model. */
int add_typed_variable(const struct theory *self, struct model *model, const char *name,
                       const struct domain *domain);

double domain_size(const struct domain *domain);
double signature_size(const struct signature *signature);
int64_t domain_value(const struct domain *domain, int64_t place);

/* The place of the first value that is no less. */
int64_t domain_place(const struct domain *domain, int64_t value);

/* Widens a domain to have another of the same type. Returns false if the types differ. */
bool domain_widen(struct theory *self, struct domain *domain, const struct domain *other);

/* The values of an instance. */
void signature_values(const struct signature *signature, long instance, int64_t *values);

#endif
