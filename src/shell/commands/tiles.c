/* The commands on a Tileworld: an episode, `evolve` and `plan`. */
#include "../render/render.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "../session/worlds.h"
#include "commands.h"
#include "entente/solve/knowledge.h"

enum { REACTIVE_LIMIT = 500, PROGRAM_LIMIT = 50 };

bool call_team(const struct call *call, const struct board *board, unsigned *team)
{
    struct set *coalition = call_argument(call, 0) ? call_coalition(call, 0, &board->agents)
                                                   : set_new_full(board->agent_count);
    if (!coalition)
        return false;
    SET_EACH(agent, coalition)
        *team |= 1U << agent;
    free(coalition);
    return true;
}

/* The memo keeps the text, since the program may be dropped before a saved run goes on. */
static bool read_programs(struct call *call, struct programs *programs)
{
    if (!call->memo) {
        const struct object *object = session_require_kind(
            call->session, result_get_text(call->options, "program"), &program_kind, call->error);
        if (!object)
            return false;
        call->memo = result_bytes(((const struct program_object *)object)->source->text);
    }
    char *text = result_to_bytes(call->memo);
    const bool valid = programs_read(programs, text ? text : "", NULL, call->error);
    free(text);
    return valid;
}

struct run *begin_episode(struct call *call)
{
    const json_t *given = call->options;
    const bool has_program = result_has(given, "program");
    const int approach =
        result_has(given, "strategy")
            ? option_choice_index(approach_name, result_get_text(given, "strategy"))
            : APPROACH_NEAREST;
    struct programs programs = {0};
    if (approach < 0 || (has_program && result_has(given, "strategy"))) {
        error_set(call->error,
                  "a Tileworld takes strategy=nearest, strategy=clockwise, or else program=NAME");
        return NULL;
    }
    if (has_program && !read_programs(call, &programs))
        return NULL;
    struct episode_options options = {.programs = has_program ? &programs : NULL,
                                      .approach = approach,
                                      .limit = has_program ? PROGRAM_LIMIT : REACTIVE_LIMIT,
                                      .compares = result_get_flag(given, "optimum"),
                                      .seed = call_seed(call, given)};
    if (result_has(given, "steps"))
        options.limit = (int)result_get_number(given, "steps");
    return episode_start(session_tileworld_if_any(call->session)->board, &options);
}

static struct run *begin_evolve(struct call *call)
{
    const struct world_object *world = session_tileworld(call->session, call->error);
    const json_t *given = call->options;
    if (!world || !call_note_name(call, &program_kind))
        return NULL;
    const struct evolution_options options = {
        .breeding = option_choice_index(breeding_name, result_get_text(given, "breeding")),
        .population = (int)result_get_number(given, "population"),
        .generations = (int)result_get_number(given, "generations"),
        .limit = (int)result_get_number(given, "steps"),
        .size = (int)result_get_number(given, "size"),
        .tournament = (int)result_get_number(given, "tournament"),
        .crossover = result_get_number(given, "crossover"),
        .mutation = result_get_number(given, "mutation"),
        .compares = result_get_flag(given, "optimum"),
        .seed = call_seed(call, given)};
    if (options.crossover + options.mutation <= 1 + 1e-9)
        return evolution_start(world->board, &options);
    error_set(
        call->error,
        "crossover= and mutation= are shares of the offspring, so together they are at most 1");
    return NULL;
}

static bool keep_champion(struct call *call, struct run_object *self)
{
    if (!self->run->product)
        return true;
    struct object *champion =
        source_read((struct source){.format = format_named("lisp"),
                                    .text = text_copy(json_string_value(self->run->product))},
                    NULL, call->error);
    if (!champion)
        return false;
    session_add_or_replace(call->session, champion, call_memo_name(call, self->memo, &program_kind),
                           "champion");
    result_put_text(call->result, "name", champion->name);
    return true;
}

static struct run *begin_plan(struct call *call)
{
    const struct world_object *world = session_tileworld(call->session, call->error);
    unsigned team = 0;
    return world && call_team(call, world->board, &team) ? planning_start(world->board, team)
                                                         : NULL;
}

static const struct option_spec evolve_options[] = {
    {.name = "breeding",
     .type = OPTION_CHOICE,
     .fallback = "heterogeneous",
     .help =
         "one program for all, one for each, or a population for each, with or without migration",
     .choice = breeding_name},
    {.name = "population",
     .type = OPTION_INTEGER,
     .fallback = "1024",
     .help = "its members",
     .least = 2,
     .most = 50000},
    {.name = "generations",
     .type = OPTION_INTEGER,
     .fallback = "100",
     .help = "the first, random one included",
     .least = 1,
     .most = 1e6},
    {.name = "steps",
     .type = OPTION_INTEGER,
     .fallback = "50",
     .help = "that a team has to clear the board",
     .least = 1,
     .most = 10000},
    {.name = "size",
     .type = OPTION_INTEGER,
     .fallback = "200",
     .help = "the most symbols in a program",
     .least = 1,
     .most = PROGRAM_MAX_SIZE},
    {.name = "tournament",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "how many rivals there are for each parent",
     .least = 1,
     .most = 100},
    {.name = "crossover",
     .type = OPTION_NUMBER,
     .fallback = "0.6",
     .help = "its share of the offspring",
     .most = 1},
    {.name = "mutation",
     .type = OPTION_NUMBER,
     .fallback = "0.35",
     .help = "its share; the rest are copies",
     .most = 1},
    {.name = "optimum",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "compare with the shortest plan"},
    GENERATOR_SEED_OPTION,
    {0},
};

const struct command tiles_commands[] = {
    {.name = "evolve",
     .options = evolve_options,
     .summary = "breed programs for the agents of a Tileworld",
     .details = "The best are kept as `champion`, or as you name them.",
     .example = "evolve breeding=coevolution generations=20",
     .makes_object = true,
     .begin = begin_evolve,
     .conclude = keep_champion,
     .render = render_evolve},
    {.name = "plan",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION, .optional = true}},
     .summary = "find the fewest steps that clear a Tileworld, and prove it so",
     .details = "The others are taken off the board. `back` and `step` move through the plan. A "
                "search that is stopped gives its best plan and a lower bound.",
     .example = "plan {1}",
     .begin = begin_plan,
     .render = render_plan},
    {0},
};
