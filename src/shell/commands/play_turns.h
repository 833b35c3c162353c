/* What `play`, `move` and `undo` do on a game whose agents take turns. */
#ifndef ENTENTE_COMMANDS_PLAY_TURNS_H
#define ENTENTE_COMMANDS_PLAY_TURNS_H

#include "../call.h"
#include "../session/play_object.h"

bool turns_begin(struct call *call, const struct game_object *game);
bool turns_move(struct call *call);
bool turns_undo(struct call *call);
void render_turns(FILE *out, const json_t *result);

/* New sets, or NULL: the coalition that a play is about, and the agents that the user moves. */
struct set *call_play_coalition(struct call *call, const struct game_object *game,
                                const struct machine_object *machine);
struct set *call_play_control(const struct call *call, const struct names *agents,
                              const struct set *coalition);

#endif
