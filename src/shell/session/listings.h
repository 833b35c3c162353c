/* What the lists of long coalitions need beside the names. */
#ifndef ENTENTE_SHELL_LISTINGS_H
#define ENTENTE_SHELL_LISTINGS_H

#include "session.h"

/* Adds `listings` to a result about a subject, if a long set in it has an order of play or members
 * that differ in cost. */
void report_listings(const struct object *subject, json_t *result);

#endif
