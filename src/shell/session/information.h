/* What a command takes the agents of a game to see: `information=` and `memory=`. */
#ifndef ENTENTE_SHELL_INFORMATION_H
#define ENTENTE_SHELL_INFORMATION_H

#include "game_object.h"

struct call;
struct run_object;

/* The values of `information=`, then NULL. */
const char *information_name(int index);

// clang-format off
#define INFORMATION_OPTION                                                                         \
    {.name = "information", .type = OPTION_CHOICE,                                                 \
     .help = "whether strategies use only what their agents observe", .choice = information_name}

#define MEMORY_OPTION                                                                              \
    {.name = "memory", .type = OPTION_INTEGER,                                                     \
     .help = "strategies see only the present and so many steps before it", .most = MOST_MEMORY}
// clang-format on

/* The reading that a game's source gives it. */
enum reading game_own_reading(const struct game_object *game);

/* A new object of a source's options, without any that states the reading. */
json_t *source_parameters(const struct source *source);

/* Gives a game another reading, with what is known under that. */
void game_set_reading(struct game_object *game, enum reading reading);

/* What a command's options, which may be NULL, make of a game's reading. */
enum reading game_reading(const struct game_object *game, const json_t *options);
struct information game_information(const struct game_object *game, const json_t *options);

/* Fails if the options bound a memory that this subject cannot have bounded. */
bool object_allows_memory(const struct object *object, const json_t *options, struct error *error);

/* The game's arena under the options, which it must allow. The game keeps it. */
struct arena *game_arena(const struct game_object *game, const json_t *options);

/* Whether a result that was found with these options is of the subject's own reading. */
bool is_own_reading(const struct object *subject, const json_t *options, const json_t *result);

/* Adds `information`, and as they apply `assumed`, `memory` and `final`. Nothing is added where
 * every reading would give the same answer. */
void report_information(const struct object *subject, const json_t *options, json_t *result);

/* The same for a run, and then `conclude_or_fail`. */
bool conclude_informed(struct call *call, struct run_object *self);

#endif
