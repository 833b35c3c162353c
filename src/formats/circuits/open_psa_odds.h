/* The expressions by which an Open-PSA file gives its basic events their probabilities. */
#ifndef ENTENTE_OPEN_PSA_ODDS_H
#define ENTENTE_OPEN_PSA_ODDS_H

#include "../xml.h"

/* The parameters of a model, for a mission of so many hours. */
struct parameters *parameters_new(double mission_time);
void parameters_free(struct parameters *self);

/* Takes a <define-parameter>. The scope is its container's path with a dot at the end, and is
 * borrowed. A fault in it shows only when it is used. */
void parameters_define(struct parameters *self, const struct xml_element *element,
                       const char *scope, bool is_private);

/* The value of an expression, which must be from 0 to 1. An error points at its line. */
bool parameters_probability(struct parameters *self, const struct xml_element *expression,
                            const char *scope, double *probability, struct error *error);

#endif
