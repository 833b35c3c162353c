/* The files that circuits are read from and written to. Each reader returns a finished circuit, or
 * NULL with an error at its line. `file` names the text in errors, and may be NULL. */
#ifndef ENTENTE_FORMATS_CIRCUIT_FILES_H
#define ENTENTE_FORMATS_CIRCUIT_FILES_H

#include "entente/base/option.h"
#include "entente/game/circuit.h"

/* A fault tree in the Open-PSA Model Exchange Format. */
extern const struct option_spec open_psa_options[];
struct circuit *open_psa_read(const char *text, const char *file, const json_t *options,
                              struct error *error);

/* An attack graph in MulVAL's two tables. */
struct mulval_files {
    const char *vertices, *vertices_file;
    const char *arcs, *arcs_file;
};

extern const struct option_spec mulval_options[];
struct circuit *mulval_read(const struct mulval_files *files, const json_t *options,
                            struct error *error);

/* Whether a table is either of the two, by its first rows and the options as they were typed. */
bool mulval_claims(const char *text, const json_t *typed);

/* A new path for the arcs that belong to these vertices. The file may not exist. */
char *mulval_find_arcs(const char *vertices_path);

/* A weighted vote: a table with a row for each member, and a quota or a rule among the options. */
extern const struct option_spec vote_options[];
struct circuit *vote_read(const char *text, const char *file, const json_t *options,
                          struct error *error);
bool vote_claims(const char *text, const json_t *typed);

/* The text form. What is written reads back with the same agents, wages, odds and function. */
extern const struct option_spec circuit_text_options[];
struct circuit *circuit_text_read(const char *text, const char *file, const json_t *options,
                                  struct error *error);
void circuit_text_write(FILE *out, const struct circuit *circuit);

/* Whether a word without quotes is a name in the text form, and no keyword, number or sign. */
bool circuit_text_is_bare(const char *name);

#endif
