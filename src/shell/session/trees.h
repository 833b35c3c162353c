/* Trees in the session, and the objects that go with them. */
#ifndef ENTENTE_SESSION_TREES_H
#define ENTENTE_SESSION_TREES_H

#include "entente/tree/equilibrium.h"
#include "entente/tree/machine_player.h"
#include "machine_object.h"
#include "run_object.h"

struct tree_object {
    struct object object;
    struct source *source;
    struct tree *tree;
    struct bound_cache *bound_cache;
    json_t *strategy; /* the current one, by player, or NULL; it is replaced and never changed */
};

struct tree_object *session_tree(const struct session *session, struct error *error);

/* The current tree, which must have perfect recall. */
struct tree_object *call_solvable_tree(const struct call *call);

/* Makes these the current strategies of the object that a snapshot was taken of, if it is still
 * there. */
void session_set_strategy(const struct session *session, const struct object *snapshot,
                          json_t *strategy);

/* The tree that is part of a saved object, or NULL. */
struct tree_object *tree_object_restore(struct archive *archive, const json_t *saved,
                                        struct error *error);

struct class_object {
    struct object object;
    struct tree_object *subject; /* a snapshot */
    json_t *members;             /* as `strategy_class_restore` reads them */
    struct strategy_class *strategy_class;
};

/* Takes over the snapshot, even if it fails. */
struct class_object *class_object_new(struct tree_object *subject, json_t *members);

/* The class with this name, which must have been made for the tree. */
const struct class_object *call_class(const struct call *call, const char *name,
                                      const struct tree *tree);

/* The result may be NULL. */
void warn_of_unknown_names(json_t *result, const struct machine_player *machine_player);

/* A machine object's machine player for a tree, and its strategy. The caller frees the machine
 * player. */
struct machine_player *call_machine_player(const struct call *call,
                                           const struct machine_object *machine,
                                           const struct tree *tree, int_list *pure);

/* Sets the part of a profile that a source gives for one player, or for all if that is -1: a
 * machine, a kept result, `uniform` or a CSV file. */
bool call_read_strategy(const struct call *call, const struct argument *source,
                        const struct tree *tree, int player, double *profile);

bool execute_evaluate(struct call *call);

/* The current strategies, and uniform ones where there are none. The caller frees the profile. */
double *tree_object_profile(const struct tree_object *self);

/* Draws a tree object as SVG: its normal form, or else its extensive form. */
bool tree_object_write_figure(FILE *out, const struct object *object, bool as_table,
                              struct error *error);

/* Does as `call_note_name`, and adds the text of the file of `observe=`. */
bool call_begin_memo(struct call *call, const struct kind *kind);

/* Reads that text from the memo. */
bool call_read_abstraction(const struct call *call, struct abstraction *abstraction,
                           const struct observations *observations);

/* Keeps a machine, turns the view to it and describes it. It takes over the text. */
bool call_show_machine(struct call *call, char *text, const char *name, const char *hint);

struct run *begin_minimize(struct call *call);
bool keep_minimum(struct call *call, struct run_object *self);

/* clang-format off */
#define OBSERVE_OPTIONS                                                                            \
    {.name = "observe", .type = OPTION_TEXT,                                                       \
     .help = "a CSV file that groups observations, sets and actions"},                             \
    SHEET_COLUMNS_OPTION("kind,name,group"), SHEET_SEPARATOR_OPTION, SHEET_HEADER_OPTION
/* clang-format on */

/* For a command that may read strategies from a file. */
extern const struct option_spec strategy_sheet_options[];

#endif
