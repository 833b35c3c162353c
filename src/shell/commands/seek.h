/* `seek` and `block`, and the options that they share with `check`. */
#ifndef ENTENTE_COMMANDS_SEEK_H
#define ENTENTE_COMMANDS_SEEK_H

#include "../session/hiring.h"
#include "../session/information.h"
#include "commands.h"

// clang-format off
#define BARRICADES_OPTION                                                                          \
    {.name = "barricades", .type = OPTION_FLAG, .fallback = "yes",                                 \
     .help = "learn from who blocks a losing coalition"}

#define CACHE_SIZE_OPTION                                                                          \
    {.name = "cache-size", .type = OPTION_NUMBER,                                                  \
     .help = "megabytes for the game's cache, which starts with 16", .least = 1e-6, .most = 1e6}
// clang-format on

/* The first few are only for `block`. */
enum { BLOCK_OPTION_COUNT = 2 };

extern const struct option_spec search_options[];

struct checker_options call_checker_options(const struct call *call);
struct run *begin_seek(struct call *call);
struct run *begin_block(struct call *call);
bool conclude_seek(struct call *call, struct run_object *self);
bool conclude_block(struct call *call, struct run_object *self);

#endif
