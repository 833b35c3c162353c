/* The tables of the command files, and the steps that several commands share. */
#ifndef ENTENTE_SHELL_COMMANDS_H
#define ENTENTE_SHELL_COMMANDS_H

#include "../call.h"
#include "entente/solve/goal.h"
#include "entente/syntax/formula.h"

struct problem;

extern const struct command object_commands[], export_commands[], coalition_commands[],
    setup_commands[], bargain_commands[], analysis_commands[], proof_commands[], play_commands[],
    logic_commands[], spec_commands[], verify_commands[], unroll_commands[], class_commands[],
    machine_commands[], equilibrium_commands[], run_commands[], view_commands[], session_commands[],
    script_commands[], world_commands[], tiles_commands[], sweep_commands[], statistics_commands[];
extern const struct command risk_commands[];
extern const struct command report_commands[];
extern const struct command dominance_commands[];

// clang-format off
#define ENGINE_OPTION                                                                              \
    {.name = "engine", .type = OPTION_CHOICE, .fallback = "auto",                                  \
     .help = "explicit lists the positions, and auto lets the engines race",                       \
     .choice = checker_engine_name}
// clang-format on

/* The object that the first argument names, or else the current one. */
struct object *call_object(const struct call *call);

/* A new text of the formula in an argument, or NULL if it is not valid. */
char *call_formula_text(const struct call *call, int index, struct grammar grammar);

/* An argument as a goal, which is read where it stands in the line. */
struct goal_source call_goal_source(const struct call *call, int index);

/* Whether the first argument is the word `reset`. */
bool call_asks_reset(const struct call *call);
const char *reset_word(int index);

/* The coalition in the first argument, or without one the cheapest, or everyone if none wins. */
struct set *call_coalition_or_cheapest(struct call *call, const struct problem *problem);

/* The current problem, for a command that checks or explains one coalition. */
struct problem *call_problem_of_coalitions(const struct call *call);

/* Adds an object as `session_add` does, turns the view to it and describes it. Fails if it is NULL.
 */
bool call_add_object(struct call *call, struct object *object, const char *name, const char *hint);

/* Loads a file with the call's pairs as its options, and describes it in the result. */
bool call_load(struct call *call, const char *path);

#define EXAMPLES_MISSING "the examples are not installed beside the program"

/* The bundled examples by name, and the file of one or NULL. The caller frees them. */
text_list example_names(void);
char *example_path(const char *name, struct error *error);

/* What `disjoint` does, and `equivalent` on a game. */
bool compare_specifications(struct call *call);

bool execute_replay(struct call *call);
bool execute_assert(struct call *call);
bool execute_help(struct call *call);

/* Makes what the view needs again, for a command that moves a run while the user watches. */
void shell_renew_view(struct session *session);

#endif
