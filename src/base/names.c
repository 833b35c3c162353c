/* A table of distinct names: a list, and a hash table with open addressing. */
#include "entente/base/names.h"

#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/random.h"

static uint64_t extend_hash(uint64_t hash, char byte)
{
    return hash * 257 + (unsigned char)byte;
}

/* The slot for the first bytes of a text, which have this hash. */
static int *probe(const struct names *names, const char *text, int length, uint64_t hash)
{
    for (hash = random_mix(hash);; hash++) {
        int *slot = &names->slots[hash & (names->slot_count - 1)];
        const char *name = *slot ? names_at(names, *slot - 1) : NULL;
        if (!name || (strncmp(name, text, length) == 0 && !name[length]))
            return slot;
    }
}

static int *slot_of(const struct names *names, const char *name)
{
    uint64_t hash = 0;
    int length = 0;
    while (name[length])
        hash = extend_hash(hash, name[length++]);
    return probe(names, name, length, hash);
}

int names_find(const struct names *names, const char *name)
{
    guard_check();
    return names->slot_count ? *slot_of(names, name) - 1 : -1;
}

int names_find_prefix(const struct names *names, const char *text, int most)
{
    int found = -1;
    uint64_t hash = 0;
    for (int length = 1; length <= most && length <= names->longest && text[length - 1]; length++) {
        hash = extend_hash(hash, text[length - 1]);
        const int slot = *probe(names, text, length, hash);
        if (slot)
            found = slot - 1;
    }
    return found;
}

int names_require(const struct names *names, const char *name, const char *noun,
                  struct error *error)
{
    const int number = names_find(names, name);
    if (number >= 0)
        return number;
    struct near_miss miss = {.word = name};
    for (int i = 0; i < names_count(names); i++)
        near_miss_consider(&miss, names_at(names, i));
    error_set(error, "unknown %s '%s'", noun, name);
    error_suggest(error, &miss);
    return -1;
}

static void grow(struct names *names)
{
    const int count = names->slot_count ? 2 * names->slot_count : 16;
    int *slots = memory_new(count, sizeof(int));
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (int i = 0; i < names_count(names); i++)
        *slot_of(names, names_at(names, i)) = i + 1;
}

int names_intern(struct names *names, const char *name)
{
    if (2 * names_count(names) >= names->slot_count)
        grow(names);
    int *slot = slot_of(names, name);
    if (!*slot) {
        LIST_PUSH(names->list, text_copy(name));
        *slot = names_count(names);
        const int length = (int)strlen(name);
        if (length > names->longest)
            names->longest = length;
    }
    return *slot - 1;
}

void names_free(struct names *names)
{
    text_list_clear(&names->list);
    free(names->slots);
    *names = (struct names){0};
}

text_list names_to_list(struct names *names)
{
    const text_list list = names->list;
    free(names->slots);
    *names = (struct names){0};
    return list;
}

void names_write_set(FILE *out, const struct names *names, const struct set *set, int most)
{
    int written = 0;
    fputc('{', out);
    SET_EACH(member, set) {
        fputs(written ? ", " : "", out);
        if (written++ == most) {
            fprintf(out, "and %d more", set_count(set) - most);
            break;
        }
        text_write_name(out, names_at(names, member));
    }
    fputc('}', out);
}

struct names names_copy(const struct names *names)
{
    struct names copy = {.slots = memory_copy(names->slots, names->slot_count, sizeof(int)),
                         .slot_count = names->slot_count,
                         .longest = names->longest};
    for (int i = 0; i < names_count(names); i++)
        LIST_PUSH(copy.list, text_copy(names_at(names, i)));
    return copy;
}
