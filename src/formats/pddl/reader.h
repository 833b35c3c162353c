/* What the parts of the PDDL reader share. */
#ifndef ENTENTE_PDDL_READER_H
#define ENTENTE_PDDL_READER_H

#include "lifted.h"

struct typing {
    int object, type;
};

struct pddl_reader {
    struct lifted *lifted;
    const struct sexp_tree *tree; /* that is being read */
    struct error *error;
    LIST(struct typing) typings;

    struct schema *schema;    /* that is being read, or NULL */
    LIST(const char *) scope; /* the name of each of its variables, or NULL once out of scope */
};

/* A name in a typed list. The type is a word, an `either`, or NULL. */
struct typed_name {
    const struct sexp *name, *type;
};

typedef LIST(struct typed_name) typed_list;

bool pddl_fail(const struct pddl_reader *self, const struct sexp *culprit, const char *format, ...)
    PRINTF_LIKE(3);

/* The number of a word in a table, or -1 with an error that suggests another. */
int pddl_require(const struct pddl_reader *self, const struct names *names, const struct sexp *word,
                 const char *noun);

/* Appends the names from `first` up to `end`, as in `a b - t c`. The caller frees the list. */
bool pddl_read_typed(const struct pddl_reader *self, const struct sexp *first,
                     const struct sexp *end, typed_list *list);

/* The number of a type that has been declared, or of a new one for an `either`; or -1. */
int pddl_read_type(struct pddl_reader *self, const struct sexp *type);

/* Each takes a whole section. */
bool pddl_read_types(struct pddl_reader *self, const struct sexp *section);
bool pddl_read_objects(struct pddl_reader *self, const struct sexp *section);
bool pddl_read_predicates(struct pddl_reader *self, const struct sexp *section);
bool pddl_read_action(struct pddl_reader *self, const struct sexp *section);
bool pddl_read_init(struct pddl_reader *self, const struct sexp *section);
bool pddl_read_goal(struct pddl_reader *self, const struct sexp *section);

/* Declares `object` and `=`. */
void pddl_declare_builtins(struct lifted *lifted);

/* Gives each type its members. */
void pddl_sort_objects(const struct pddl_reader *self);

#endif
