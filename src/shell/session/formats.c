/* The tables of what a session can hold, load and generate. */
#include <string.h>
#include <strings.h>

#include "chance_object.h"
#include "circuit_object.h"
#include "entente/formats/circuit_files.h"
#include "entente/formats/edge_list.h"
#include "entente/formats/network.h"
#include "entente/formats/payoff_matrix.h"
#include "entente/formats/pddl.h"
#include "information.h"
#include "machine_object.h"
#include "task_object.h"
#include "worlds.h"

static const struct kind *const kinds[] = {&game_kind,    &circuit_kind, &task_kind,  &chance_kind,
                                           &tree_kind,    &world_kind,   &class_kind, &machine_kind,
                                           &program_kind, &run_kind,     &play_kind,  &result_kind};

static const struct option_spec map_options[] = {
    {.name = "scale",
     .type = OPTION_INTEGER,
     .fallback = "10",
     .help = "pixels along a cell; by default 10",
     .least = 1,
     .most = 1000},
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "the size of the team; by default 4",
     .least = 1,
     .most = TERRAIN_MAX_AGENTS},
    {.name = "enemies",
     .type = OPTION_INTEGER,
     .fallback = "0",
     .help = "how many to put on open ground at random",
     .most = TERRAIN_MAX_ENEMIES},
    {.name = "seed",
     .type = OPTION_INTEGER,
     .fallback = "1",
     .help = "of their places; by default 1",
     .most = 1e15},
    {0},
};

static const struct option_spec network_options[] = {NETWORK_OPTIONS, {0}};

static const struct option_spec ispl_options[] = {INFORMATION_OPTION, {0}};

static bool is_graphml(const char *text, const json_t *typed)
{
    (void)typed;
    return strstr(text, "<graphml") && !strstr(text, "<opsa-mef");
}

static char *find_arcs(const char *path, const char *text, struct error *error)
{
    (void)text, (void)error;
    return mulval_find_arcs(path);
}

static const struct format formats[] = {
    {.name = "strips",
     .extension = "strips",
     .summary = "a multi-agent STRIPS game",
     .kind = &game_kind,
     .read = game_object_read_strips},
    {.name = "circuit",
     .extension = "circuit",
     .summary = "an attack tree or any other circuit of gates, as text",
     .kind = &circuit_kind,
     .options = circuit_text_options,
     .read = circuit_object_read_text},
    {.name = "vote",
     .extension = "csv",
     .summary = "a weighted vote, with quota= or rule=: a row for each member",
     .kind = &circuit_kind,
     .options = vote_options,
     .read = circuit_object_read_vote,
     .claims = vote_claims},
    {.name = "mulval",
     .extension = "csv",
     .summary = "an attack graph: MulVAL's VERTICES.CSV, with ARCS.CSV beside it",
     .kind = &circuit_kind,
     .options = mulval_options,
     .read = circuit_object_read_mulval,
     .claims = mulval_claims,
     .find_companion = find_arcs},
    {.name = "matrix",
     .extension = "csv",
     .summary = "a payoff matrix: a row and a column for each strategy",
     .kind = &tree_kind,
     .options = payoff_matrix_options,
     .read = tree_object_read_matrix,
     .claims = payoff_matrix_claims},
    {.name = "csv",
     .extension = "csv",
     .summary = "an edge list: from,to,owner and perhaps cost",
     .kind = &game_kind,
     .options = edge_list_options,
     .read = game_object_read_edges},
    {.name = "vote-tsv",
     .extension = "tsv",
     .summary = "the same as a weighted vote in .csv",
     .kind = &circuit_kind,
     .options = vote_options,
     .read = circuit_object_read_vote,
     .claims = vote_claims},
    {.name = "matrix-tsv",
     .extension = "tsv",
     .summary = "the same as a payoff matrix in .csv",
     .kind = &tree_kind,
     .options = payoff_matrix_options,
     .read = tree_object_read_matrix,
     .claims = payoff_matrix_claims},
    {.name = "tsv",
     .extension = "tsv",
     .summary = "the same as an edge list in .csv",
     .kind = &game_kind,
     .options = edge_list_options,
     .read = game_object_read_edges},
    {.name = "graphml",
     .extension = "graphml",
     .summary = "a network, in GraphML",
     .kind = &game_kind,
     .options = network_options,
     .read = game_object_read_graphml},
    {.name = "dot",
     .extension = "dot",
     .summary = "a network, in Graphviz's language",
     .kind = &game_kind,
     .options = network_options,
     .read = game_object_read_dot},
    {.name = "gv",
     .extension = "gv",
     .summary = "the same as .dot",
     .kind = &game_kind,
     .options = network_options,
     .read = game_object_read_dot},
    {.name = "graphml-xml",
     .extension = "xml",
     .summary = "the same as .graphml, if it is GraphML",
     .kind = &game_kind,
     .options = network_options,
     .read = game_object_read_graphml,
     .claims = is_graphml},
    {.name = "open-psa",
     .extension = "xml",
     .summary = "a fault tree, in Open-PSA's format",
     .kind = &circuit_kind,
     .options = open_psa_options,
     .read = circuit_object_read_open_psa},
    {.name = "pddl",
     .extension = "pddl",
     .summary = "a planning problem in PDDL or MA-PDDL, with its domain beside it",
     .kind = &task_kind,
     .options = pddl_options,
     .read = task_object_read,
     .find_companion = pddl_find_domain,
     .companion_option = "domain"},
    {.name = "game",
     .extension = "game",
     .summary = "a game in the rule language; it takes its parameters, and information=",
     .kind = &game_kind,
     .read = game_object_read_rules,
     .has_parameters = true},
    {.name = "ispl",
     .extension = "ispl",
     .summary = "an MCMAS model",
     .kind = &game_kind,
     .options = ispl_options,
     .read = game_object_read_ispl},
    {.name = "prism",
     .extension = "prism",
     .summary = "a PRISM game, MDP or Markov chain; it takes its constants, and props=",
     .kind = &chance_kind,
     .read = chance_object_read,
     .has_parameters = true,
     .companion_option = "props"},
    {.name = "smg",
     .extension = "smg",
     .summary = "the same as .prism",
     .kind = &chance_kind,
     .read = chance_object_read,
     .has_parameters = true,
     .companion_option = "props"},
    {.name = "nm",
     .extension = "nm",
     .summary = "the same as .prism",
     .kind = &chance_kind,
     .read = chance_object_read,
     .has_parameters = true,
     .companion_option = "props"},
    {.name = "pm",
     .extension = "pm",
     .summary = "the same as .prism",
     .kind = &chance_kind,
     .read = chance_object_read,
     .has_parameters = true,
     .companion_option = "props"},
    {.name = "efg",
     .extension = "efg",
     .summary = "a tree, in Gambit's format",
     .kind = &tree_kind,
     .read = tree_object_read},
    {.name = "nfg",
     .extension = "nfg",
     .summary = "a table, in Gambit's format",
     .kind = &tree_kind,
     .read = tree_object_read},
    {.name = "world",
     .extension = "world",
     .summary = "a world to explore",
     .kind = &world_kind,
     .read = world_object_read},
    {.name = "map",
     .extension = "map",
     .summary = "a Moving AI map, as a world to explore",
     .kind = &world_kind,
     .options = map_options,
     .read = world_object_read},
    {.name = "tiles",
     .extension = "tiles",
     .summary = "a Tileworld",
     .kind = &world_kind,
     .read = world_object_read},
    {.name = "lisp",
     .extension = "lisp",
     .summary = "programs for the agents of a Tileworld",
     .kind = &program_kind,
     .read = program_object_read},
    {.name = "machine",
     .extension = "machine",
     .summary = "a strategy as a machine",
     .kind = &machine_kind,
     .read = machine_object_read},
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

const struct format *format_named(const char *name)
{
    for (int i = 0; format_at(i); i++)
        if (text_equal(format_at(i)->name, name))
            return format_at(i);
    return NULL;
}

const struct format *format_find(const char *extension, const char *text, const json_t *typed)
{
    for (int i = 0; format_at(i); i++) {
        const struct format *format = format_at(i);
        if (strcasecmp(format->extension, extension) == 0 &&
            (!format->claims || (text && format->claims(text, typed))))
            return format;
    }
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
