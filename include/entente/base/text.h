/* Small operations on strings. Those that return `char *` give the caller a new one. */
#ifndef ENTENTE_BASE_TEXT_H
#define ENTENTE_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

char *text_copy(const char *text);
char *text_slice(const char *text, size_t length);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

bool text_equal(const char *a, const char *b);
bool text_equal_or_null(const char *a, const char *b); /* NULL equals only itself */
bool text_starts_with(const char *text, const char *prefix);
bool text_is_utf8(const char *text);

/* Whether the whole text fits a pattern, in which `*` is any text and nothing else is special. */
bool text_matches(const char *text, const char *pattern);

/* Parses the whole of `text` as a finite decimal number. */
bool text_to_number(const char *text, double *number);

/* The same for one from 0 to 1, which may also be a fraction or a percentage. */
bool text_to_probability(const char *text, double *probability);

/* "s" unless the count is one. */
const char *text_plural(long count);

/* Writes a name so that the tokenizer reads it back, in quotes if it needs them. */
void text_write_name(FILE *out, const char *name);
void text_write_quoted(FILE *out, const char *text);

/* Writes text within a quoted label of a DOT file, so that Graphviz shows it as it is. */
void text_write_label(FILE *out, const char *text);

/* Writes text within an XML element or attribute. What XML cannot hold becomes a blank. */
void text_write_xml(FILE *out, const char *text);

/* Writes text with its control characters, bar tab and newline, spelt out as ^[ or \x9b. */
void text_write_visible(FILE *out, const char *text);

/* Collects what is written to `stream` in a string. It must not move while open. */
struct text_builder {
    FILE *stream;
    char *text;
    size_t size;
};

FILE *text_begin(struct text_builder *builder);
char *text_end(struct text_builder *builder);

/* Finds the candidate that a mistyped word most likely meant. Start with only `word` set. */
struct near_miss {
    const char *word;
    const char *best; /* NULL while nothing is near */
    int distance;
};

void near_miss_consider(struct near_miss *miss, const char *candidate);

#endif
