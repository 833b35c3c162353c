/* Finds the domain that belongs to a PDDL problem. A folder may hold one domain for all its
 * problems, several domains, or one for each problem, which then often share a name. So the name
 * narrows the search, and the numbers in the files' names decide among the rest. */
#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "entente/base/file.h"
#include "entente/base/sexp.h"
#include "entente/formats/pddl.h"

enum { OPENING_SIZE = 32768 };

/* Where it is looked for, as seen from the problem. */
static const char *const FOLDERS[] = {"", "../", "../domain/"};

static bool scanned_is(const struct sexp_scanner *scanner, const char *word)
{
    return (int)strlen(word) == scanner->length &&
           strncasecmp(sexp_scanned(scanner), word, scanner->length) == 0;
}

/* A new copy of the word after the first `( KEYWORD` that lies two brackets deep, or NULL. */
static char *name_after(const char *text, const char *keyword)
{
    struct sexp_scanner scanner = sexp_scanner_new(text, NULL);
    char *name = NULL;
    for (int depth = 0; !name && scanner.length > 0;) {
        const bool opens = scanned_is(&scanner, "(");
        depth += opens - scanned_is(&scanner, ")");
        sexp_scan(&scanner);
        if (opens && depth == 2 && scanned_is(&scanner, keyword)) {
            sexp_scan(&scanner);
            name = text_slice(sexp_scanned(&scanner), scanner.length);
        }
    }
    line_reader_free(&scanner.lines);
    return name;
}

/* The name of the domain that a file defines, or NULL. Only the one that is chosen is read whole.
 */
static char *domain_in(const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!stream)
        return NULL;
    char opening[OPENING_SIZE];
    opening[fread(opening, 1, sizeof(opening) - 1, stream)] = 0;
    fclose(stream);
    return name_after(file_skip_byte_order_mark(opening), "domain");
}

/* How many numbers the domain's file name has, if the problem's begins with the same; else -1. */
static int shared_numbers(const char *domain, const char *problem)
{
    static const char DIGITS[] = "0123456789";
    for (int count = 0;; count++) {
        domain += strcspn(domain, DIGITS);
        problem += strcspn(problem, DIGITS);
        const size_t length = strspn(domain, DIGITS);
        if (length == 0)
            return count;
        if (strspn(problem, DIGITS) != length || strncmp(domain, problem, length) != 0)
            return -1;
        domain += length;
        problem += length;
    }
}

struct search {
    const char *path, *wanted;
    char *stem;
    char *best, *rival; /* a rival suits as well as the best */
    int best_rank;
};

/* How well a domain's file suits, or 0. Some problems misname their domain, so `domain.pddl` may
 * have any name. */
static int rank_of(const struct search *self, const char *stem, const char *name)
{
    enum { PLAIN = 1, BY_NUMBERS = 2, BY_STEM = 1000 };
    const bool is_plain = strcasecmp(stem, "domain") == 0;
    if (!self->wanted || strcasecmp(name, self->wanted) != 0)
        return is_plain ? PLAIN : 0;
    const int numbers = shared_numbers(stem, self->stem);
    if (numbers < 0)
        return 0; /* it may well be that of another problem */
    if (strlen(stem) == strlen(self->stem) + strlen("-domain") && strcasestr(stem, self->stem))
        return BY_STEM;
    return BY_NUMBERS + 2 * numbers + is_plain;
}

static void consider(struct search *self, const char *folder, const char *file)
{
    char *relative = text_format("%s%s", folder, file);
    char *path = file_resolve(self->path, relative);
    char *stem = file_stem(file);
    char *name = domain_in(path);
    const int rank = name ? rank_of(self, stem, name) : 0;
    if (rank > 0 && rank >= self->best_rank) {
        free(self->rival);
        self->rival = rank == self->best_rank ? text_copy(self->best) : NULL;
        free(self->best);
        self->best = text_copy(path);
        self->best_rank = rank;
    }
    free(name);
    free(stem);
    free(path);
    free(relative);
}

static int is_pddl(const struct dirent *entry)
{
    return file_has_extension(entry->d_name, "pddl");
}

static void search_folder(struct search *self, const char *folder)
{
    char *path = file_resolve(self->path, *folder ? folder : ".");
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_pddl, alphasort);
    for (int i = 0; i < count; i++) {
        consider(self, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(path);
}

char *pddl_find_domain(const char *path, const char *text, struct error *error)
{
    char *own = name_after(text, "domain");
    char *problem = name_after(text, "problem");
    const bool needs_one = problem && !own;
    free(own);
    free(problem);
    if (!needs_one)
        return NULL;
    char *wanted = name_after(text, ":domain");
    struct search search = {.path = path, .wanted = wanted, .stem = file_stem(path)};
    for (int i = 0; !search.best && i < COUNT_OF(FOLDERS); i++)
        search_folder(&search, FOLDERS[i]);
    if (search.rival)
        error_set(error, "both %s and %s could be the domain of %s; choose with domain=FILE",
                  search.rival, search.best, path);
    else if (!search.best)
        error_set(error, "no file beside %s is plainly its domain '%s'; name it with domain=FILE",
                  path, wanted ? wanted : "");
    if (search.rival) {
        free(search.best);
        search.best = NULL;
    }
    free(search.rival);
    free(search.stem);
    free(wanted);
    return search.best;
}
