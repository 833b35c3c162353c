/* What the generators of STRIPS games share. Agents are called a0, a1 and so on. */
#ifndef ENTENTE_GENERATORS_STRIPS_BUILDER_H
#define ENTENTE_GENERATORS_STRIPS_BUILDER_H

#include "entente/formats/generator.h"
#include "entente/game/strips.h"

struct rule_writer {
    FILE *out;
    int count;
};

/* An integer option, or `fallback` if it was not given. */
int generate_option(const json_t *options, const char *name, int fallback);

/* Writes a line such as `agents a0 a1 a2`. */
void generate_names(FILE *out, const char *keyword, const char *prefix, int count);

/* Begins the line of a rule. The caller adds its lists, and the next rule or the end closes it. */
FILE *generate_rule(struct rule_writer *rules, int owner, int next);

/* Adds lists that replace the proposition PREFIXfrom with PREFIXto. */
void generate_trade(FILE *out, const char *prefix, int from, int to);

#endif
