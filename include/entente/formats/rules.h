/* The rule language, and specifications of strategies. doc/rules.md is the reference. */
#ifndef ENTENTE_FORMATS_RULES_H
#define ENTENTE_FORMATS_RULES_H

#include "entente/game/model.h"
#include "entente/machine/machine.h"

/* Reads a .game file, with the parameters that are `given` as an object of texts. Its hazards have
 * yet to be looked for. `file` names the text in errors. */
struct model *rules_read(const char *text, const char *file, json_t *given, struct error *error);

/* The new text of a .game file, in which the parameters that were `given` have their values as
 * defaults. */
char *rules_text(const struct model *model, const json_t *given);

/* New objects, which are empty for a model of another language: each parameter with its value, and
 * each strategy of the file with its text. */
json_t *rules_parameters(const struct model *model);
json_t *rules_strategies(const struct model *model);

/* The strategies that can be named on a fork of any model: those of its file, and those that are
 * `typed`, an object of texts, which hide them. It adds to the fork, which must outlive it. */
struct spec_library *spec_library_new(struct model *fork, json_t *typed);
void spec_library_free(struct spec_library *self);

/* What some strategies say. Where there are several for one agent, it is a choice among them. */
struct prescription {
    int_list *does; /* by agent and action: where that is prescribed. Empty for a free agent */
    int agent_count;
    LIST(struct prescribed_rule) rules;
};

struct prescribed_rule {
    int agent;
    int condition; /* under which it prescribes anything */
    char *text;    /* its action, and where that is written */
};

struct prescription prescription_new(const struct model *model);
void prescription_free(struct prescription *prescription);

/* Checks `NAME for AGENTS RULES` in a line. Returns the name, which the library owns, or NULL. */
const char *spec_check(struct spec_library *self, const struct place *place, int offset, int end,
                       struct error *error);

/* These add to the prescription. A machine's memory becomes a variable of the fork. */
bool spec_follow(struct spec_library *self, const char *name, struct prescription *prescription,
                 struct error *error);
bool spec_follow_machine(struct spec_library *self, const struct machine *machine,
                         struct prescription *prescription, struct error *error);

/* For each of an agent's actions, where it is possible, and prescribed or nothing is. */
void prescription_permit(const struct prescription *prescription, struct model *fork, int agent,
                         int *permitted);

/* Where something is prescribed for an agent. */
int prescription_applies(const struct prescription *prescription, struct model *fork, int agent);

/* Leaves the agents that it speaks of only what it permits, in place of any earlier prescription.
 */
void prescription_impose(const struct prescription *prescription, struct model *fork);

/* Writes an agent's part of a strategy that has been followed, as one choice among flat rules.
 * Fails if that is too large. */
bool spec_write_standard(FILE *out, struct spec_library *self, const char *name, int agent,
                         struct error *error);

/* These write a model's action, and one of its features or the opposite, as a strategy has them. */
struct feature;
void rules_write_action(FILE *out, const struct model *model, const char *action);
void rules_write_feature(FILE *out, const struct model *model, const struct feature *feature,
                         bool holds);

#endif
