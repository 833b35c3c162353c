/* The words of a line: plain ones, coalitions in braces, and `key=value` pairs. */
#ifndef ENTENTE_SHELL_ARGUMENTS_H
#define ENTENTE_SHELL_ARGUMENTS_H

#include "entente/base/names.h"

struct call;

struct argument {
    char *key;  /* of `key=text`, else NULL */
    char *text; /* without quotes; for a coalition or the rest of the line, as typed */
    int offset, value_offset;
    bool quoted;
    int end;
};

typedef LIST(struct argument) argument_list;

/* Splits a line into arguments, with no regard to the command. */
bool arguments_scan(argument_list *arguments, const struct place *place, int offset,
                    struct error *error);
void arguments_free(argument_list *arguments);

/* Of a call's words, adds those that no parameter could take to the name before them. */
void arguments_join_names(argument_list *words, const struct call *call);

/* The words of `a,b` or `{a, b}`. Text that is one of the `names`, which may be NULL, stays whole.
 */
text_list arguments_split(const char *text, const struct names *names);

#endif
