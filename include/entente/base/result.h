/* A result is one tree of JSON values. Text, JSON, CSV and `assert` all read it. */
#ifndef ENTENTE_BASE_RESULT_H
#define ENTENTE_BASE_RESULT_H

#include <stdio.h>

#include <gmp.h>
#include <jansson.h>

#include "entente/base/names.h"

/* These return a new reference. */
json_t *result_text(const char *text);   /* null for NULL; bytes that are not UTF-8 become ? */
json_t *result_number(double number);    /* an integer if it is whole, null if not finite */
json_t *result_count(const mpz_t count); /* a decimal string, since counts pass 2^53 */
json_t *result_members(const struct names *names, const struct set *set); /* null for NULL */
json_t *result_names(const struct names *names);
json_t *result_texts(const text_list *texts);
json_t *result_integers(const int *numbers, int count);

/* An error with all its parts, and back. The second returns false. */
json_t *result_error(const struct error *error);
bool result_to_error(const json_t *value, struct error *error);

/* Takes over the reference to `value`. */
void result_put(json_t *result, const char *field, json_t *value);
void result_put_text(json_t *result, const char *field, const char *text);
void result_put_built(json_t *result, const char *field,
                      struct text_builder *builder); /* ends it */
void result_put_number(json_t *result, const char *field, double number);
void result_put_flag(json_t *result, const char *field, bool flag);

/* A missing field reads as "", 0 or false. */
const char *result_get_text(const json_t *result, const char *field);
double result_get_number(const json_t *result, const char *field);
bool result_get_flag(const json_t *result, const char *field);

/* A whole number from 0 to 2^53, or else -1. */
long result_index(const json_t *value);
long result_get_index(const json_t *result, const char *field);

/* The set that a list of names stands for, or NULL if one is unknown or it is no list. */
struct set *result_to_set(const struct names *names, const json_t *members);

/* A new list of the texts in a list of values. What is no text reads as "". */
text_list result_to_texts(const json_t *values);

/* Any bytes as a value, and back as a new string or NULL. For files that must lose nothing. */
json_t *result_bytes(const char *bytes);
char *result_to_bytes(const json_t *value);

/* Whether the field is present and not null. */
bool result_has(const json_t *result, const char *field);

/* One line of JSON. */
void result_write_json(FILE *out, const json_t *value);

/* A value as people write it: `3`, `yes`, `none`, `{a, b}`. */
void result_write_value(FILE *out, const json_t *value);

/* The same as a new text. */
char *result_format_value(const json_t *value);

/* The same two, but with `true` and `false`, as models and tables spell them. */
void result_write_literal(FILE *out, const json_t *value);
char *result_format_literal(const json_t *value);

#endif
