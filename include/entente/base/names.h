/* A table of distinct names, numbered in the order they were added. */
#ifndef ENTENTE_BASE_NAMES_H
#define ENTENTE_BASE_NAMES_H

#include "entente/base/error.h"
#include "entente/base/memory.h"
#include "entente/base/set.h"

/* A zeroed table is empty. */
struct names {
    text_list list;
    int *slots; /* open addressing: a name's number plus one */
    int slot_count;
    int longest; /* in bytes */
};

/* The name's number, or -1. */
int names_find(const struct names *names, const char *name);

/* The longest name of at most so many bytes with which a text begins, or -1. */
int names_find_prefix(const struct names *names, const char *text, int most);

/* As `names_find`, but a miss sets "unknown NOUN 'name'" with the nearest name as a suggestion. */
int names_require(const struct names *names, const char *name, const char *noun,
                  struct error *error);

/* The name's number, after adding a copy of it if it is new. */
int names_intern(struct names *names, const char *name);
struct names names_copy(const struct names *names);
void names_free(struct names *names);

/* Gives up the names, and leaves the table empty. */
text_list names_to_list(struct names *names);

/* Writes `{a, b}`, eliding the members after the first `most`. */
void names_write_set(FILE *out, const struct names *names, const struct set *set, int most);

static inline int names_count(const struct names *names)
{
    return names->list.count;
}

static inline const char *names_at(const struct names *names, int number)
{
    return names->list.items[number];
}

#endif
