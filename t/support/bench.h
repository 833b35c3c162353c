/* A session with a small random game in it, driven by commands, beside that game's plain form. */
#ifndef ENTENTE_BENCH_H
#define ENTENTE_BENCH_H

#include "entente/shell.h"
#include "plain.h"

struct bench {
    struct session *session;
    struct random random;
    struct strips *strips;
    struct plain_game plain;
    unsigned everyone;
    char *folder;
    json_t *result;
};

struct bench bench_new(uint64_t seed);
void bench_free(struct bench *bench);

/* Runs a command, which must succeed. The result is valid until the next. */
json_t *ask(struct bench *bench, const char *format, ...) PRINTF_LIKE(2);

/* Runs a command, and says whether it succeeds. */
bool bench_try(struct bench *bench, const char *line);

/* Loads a text as a file with this name, and says whether that succeeds. */
bool bench_load(struct bench *bench, const char *name, const char *text);

/* `{a0, a2}`, valid until the next call. */
const char *braces(unsigned coalition);

/* A proposition or its negation, at random, as a bit to test and as text. */
struct test {
    unsigned bit;
    bool value;
    char text[16];
};

struct test sample_test(struct bench *bench);
bool passes(const struct test *test, unsigned state);

#endif
