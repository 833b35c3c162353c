/* The tables of what a session can hold, load and generate. */
#include <strings.h>

#include "worlds.h"

static const struct kind *const kinds[] = {
    &game_kind, &tree_kind, &world_kind, &class_kind, &machine_kind, &program_kind,
    &run_kind,  &play_kind, &walk_kind,  &match_kind, &outing_kind,  &result_kind};

static const struct option_spec edge_options[] = {
    {"start", OPTION_TEXT, NULL, .help = "the node where play begins"},
    {"goal", OPTION_TEXT, NULL, .help = "the node to reach, or any of `{a, b}`"},
    {0},
};

static const struct option_spec map_options[] = {
    {"scale", OPTION_INTEGER, "10", "pixels along a cell; by default 10", .least = 1, .most = 1000},
    {"agents", OPTION_INTEGER, "4", "the size of the team; by default 4", .least = 1,
     .most = TERRAIN_MAX_AGENTS},
    {"enemies", OPTION_INTEGER, "0", "how many to put on open ground at random",
     .most = TERRAIN_MAX_ENEMIES},
    {"seed", OPTION_INTEGER, "1", "of their places; by default 1", .most = 1e15},
    {0},
};

static const struct format formats[] = {
    {"strips", "a multi-agent STRIPS game", &game_kind, NULL, game_object_read_strips},
    {"csv", "an edge list: from,to,owner and perhaps cost", &game_kind, edge_options,
     game_object_read_edges},
    {"game", "a game in the rule language", &game_kind, NULL, game_object_read_rules, true},
    {"ispl", "an MCMAS model", &game_kind, NULL, game_object_read_ispl},
    {"efg", "a tree, in Gambit's format", &tree_kind, NULL, tree_object_read},
    {"nfg", "a table, in Gambit's format", &tree_kind, NULL, tree_object_read},
    {"world", "a world to explore", &world_kind, NULL, world_object_read},
    {"map", "a Moving AI map, as a world to explore", &world_kind, map_options, world_object_read},
    {"tiles", "a Tileworld", &world_kind, NULL, world_object_read},
    {"lisp", "programs for the agents of a Tileworld", &program_kind, NULL, program_object_read},
    {"machine", "a strategy as a machine", &machine_kind, NULL, machine_object_read},
};

static const struct generator *const generators[] = {
    &generator_random,  &generator_autistic, &generator_majority, &generator_hitting,
    &generator_routing, &generator_flipit,   &generator_pursuit,  &generator_kuhn,
    &generator_leduc,   &generator_tree,     &generator_terrain,  &generator_tileworld,
};

const struct kind *kind_at(int index)
{
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

const struct format *format_at(int index)
{
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

const struct generator *generator_at(int index)
{
    return index < COUNT_OF(generators) ? generators[index] : NULL;
}

const struct format *format_find(const char *extension)
{
    for (int i = 0; format_at(i); i++)
        if (strcasecmp(format_at(i)->extension, extension) == 0)
            return format_at(i);
    return NULL;
}

const struct generator *generator_find(const char *name, struct error *error)
{
    struct near_miss miss = {.word = name};
    for (int i = 0; generator_at(i); i++) {
        if (strcasecmp(generator_at(i)->name, name) == 0)
            return generator_at(i);
        near_miss_consider(&miss, generator_at(i)->name);
    }
    error_set(error, "unknown family '%s'%s", name,
              miss.best ? "" : "; `help generate` lists them");
    error_suggest(error, &miss);
    return NULL;
}
