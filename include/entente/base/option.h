/* Typed `name=value` options. One table entry drives parsing, help and completion. */
#ifndef ENTENTE_BASE_OPTION_H
#define ENTENTE_BASE_OPTION_H

#include "entente/base/error.h"
#include "entente/base/result.h"

enum option_type { OPTION_FLAG, OPTION_INTEGER, OPTION_NUMBER, OPTION_CHOICE, OPTION_TEXT };

/* A table of options ends with an entry that has no name. */
struct option_spec {
    const char *name;
    enum option_type type;
    const char *fallback; /* as a user would type it; NULL if the option may stay unset */
    const char *help;
    double least, most;
    const char *(*choice)(int index); /* the values of a choice, then NULL */
};

/* Values are kept as the fields of a result. This is a new one that holds the fallbacks. */
json_t *options_new(const struct option_spec *table);

/* The entry with this name, or NULL with an error that suggests one. */
const struct option_spec *options_find(const struct option_spec *table, const char *name,
                                       struct error *error);

bool option_parse(const struct option_spec *option, const char *text, json_t *values,
                  struct error *error);

/* The values that can be listed (of a choice or a flag), then NULL. */
const char *option_value_at(const struct option_spec *option, int index);

/* The position of `value` among the option's values, in any letter case, or -1. */
int option_choice_index(const char *(*choice)(int index), const char *value);

/* Writes `yes|no`, `N` or the like. */
void option_write_values(FILE *out, const struct option_spec *option);

#endif
