/* The names that the current subject knows, and the options that take them. */
#include "vocabulary.h"

#include <strings.h>

#include "chance_object.h"
#include "game_object.h"
#include "hiring.h"
#include "trees.h"

static const struct names *find_names(const struct session *session, enum name_kind kind)
{
    const struct object *subject = session->work.current[ROLE_SUBJECT];
    if (kind == NAMES_OF_AGENTS && subject && subject->kind == &tree_kind)
        return &((const struct tree_object *)subject)->tree->agents;
    if (kind == NAMES_OF_AGENTS)
        return object_hiring(subject).agents;
    if (kind == NAMES_OF_ACTIONS)
        return object_hiring(subject).actions;
    const struct game *game =
        object_prism_game(subject) ? object_prism_game(subject) : session_game_if_any(session);
    if (kind == NAMES_OF_REWARDS && game)
        return game->rewards;
    return kind == NAMES_OF_FACTS && game ? game->facts : NULL;
}

const struct names *session_vocabulary(const struct session *session, enum name_kind kind)
{
    static const struct names none = {0};
    const struct names *names = find_names(session, kind);
    return names ? names : &none;
}

enum name_kind option_name_kind(const char *option)
{
    static const struct {
        const char *name;
        enum name_kind kind;
    } options[] = {
        {.name = "control", .kind = NAMES_OF_AGENTS},  {.name = "leader", .kind = NAMES_OF_AGENTS},
        {.name = "maximize", .kind = NAMES_OF_AGENTS}, {.name = "player", .kind = NAMES_OF_AGENTS},
        {.name = "players", .kind = NAMES_OF_AGENTS},  {.name = "allow", .kind = NAMES_OF_ACTIONS},
        {.name = "forbid", .kind = NAMES_OF_ACTIONS},  {.name = "goal", .kind = NAMES_OF_FILE},
        {.name = "start", .kind = NAMES_OF_FILE},      {.name = "weights", .kind = NAMES_OF_FILE},
        {.name = "reward", .kind = NAMES_OF_REWARDS},
    };
    for (int i = 0; i < COUNT_OF(options); i++)
        if (strcasecmp(options[i].name, option) == 0)
            return options[i].kind;
    return NAMES_OF_NOTHING;
}
