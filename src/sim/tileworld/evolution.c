/* The run of `evolve`: generational genetic programming, with the breeding strategies of section 2.
 *
 * A homogeneous team shares one program, and a heterogeneous one has a branch for each agent.
 * Co-evolution has a population for each agent, whose members are tried in the best team so far.
 * With migration it has one more, the Homo-type, whose programs are for all agents alike. */
#include <math.h>

#include "population.h"
#include "snapshot.h"

enum { STEPS_PER_SLICE = 20000 };

struct evolution {
    struct run run;
    struct board *board;
    struct evolution_options options;
    struct breeder breeder;
    LIST(struct population) populations;
    int generation, population, member; /* the next to try */
    long evaluations;
    struct programs champion;
    double best, told;
    bool is_evolved;
    struct planner *planner; /* for the optimum, or NULL */
};

const char *breeding_name(int index)
{
    static const char *const names[] = {"homogeneous", "heterogeneous", "coevolution", "isolated",
                                        NULL};
    return names[index];
}

static void evaluate_member(struct evolution *self, const struct population *population, int member)
{
    const struct program *team[BOARD_MAX_AGENTS] = {0};
    const struct program *own = population_member(population, member);
    for (int agent = 0; agent < self->board->agent_count; agent++)
        team[agent] = population->agent == WHOLE_TEAM ? own + agent % population->branches
                      : agent == population->agent    ? own
                                                      : &self->champion.each[agent];
    population->fitness[member] = programs_try(team, self->board, self->options.limit);
    self->evaluations++;
    if (population->fitness[member] <= self->best)
        return;
    self->best = population->fitness[member];
    for (int agent = 0; agent < self->champion.count; agent++)
        if (team[agent] != &self->champion.each[agent])
            program_copy(&self->champion.each[agent], team[agent]);
}

/* Returns whether the generation is complete. */
static bool evaluate_some(struct evolution *self)
{
    for (int work = 0; self->population < self->populations.count;
         self->population++, self->member = 0) {
        const struct population *population = &self->populations.items[self->population];
        for (; self->member < population->count; self->member++, work += self->options.limit + 1) {
            if (work > STEPS_PER_SLICE)
                return false;
            if (isnan(population->fitness[self->member]))
                evaluate_member(self, population, self->member);
        }
    }
    return true;
}

/* `moves` may be NULL. */
static struct snapshot run_champion(const struct evolution *self, json_t *moves)
{
    struct snapshot snapshot = snapshot_at_start(&self->board->start);
    while (snapshot.step < self->options.limit &&
           board_tiles_left(self->board, &snapshot.placement) > 0) {
        snapshot_run_programs(&snapshot, self->board, &self->champion);
        if (moves)
            json_array_append_new(moves, snapshot_moves(&snapshot, self->board));
    }
    return snapshot;
}

static json_t *champion_text(const struct evolution *self)
{
    struct text_builder builder;
    programs_write(text_begin(&builder), &self->champion);
    char *text = text_end(&builder);
    json_t *value = json_string(text);
    free(text);
    return value;
}

static void tell_generation(struct evolution *self)
{
    const struct snapshot end = run_champion(self, NULL);
    const int left = board_tiles_left(self->board, &end.placement);
    double sum = 0;
    double size = 0;
    int members = 0;
    for (const struct population *population = self->populations.items;
         population < self->populations.items + self->populations.count; population++) {
        members += population->count;
        for (int i = 0; i < population->count * population->branches; i++) {
            sum += population->fitness[i / population->branches] / population->branches;
            size += (double)population->programs[i].genes[0].size / population->branches;
        }
    }
    json_t *fields =
        json_pack("{sisfsfsfsbsi}", "generation", self->generation, "best", self->best, "mean",
                  sum / members, "size", size / members, "solved", left == 0, "steps", end.step);
    result_put(fields, "text",
               json_sprintf("generation %d: best %.0f (%s %d %s%s), mean %.0f", self->generation,
                            self->best, left ? "leaves" : "clears in", left ? left : end.step,
                            left ? "tile" : "step", text_plural(left ? left : end.step),
                            sum / members));
    if (self->best > self->told)
        result_put(fields, "program", champion_text(self));
    self->told = self->best;
    run_tell(&self->run, "generation", fields);
}

/* The Homo-type is the last, so that migrants come from the generation that was tried. */
static void breed(struct evolution *self)
{
    for (int i = 0; i < self->populations.count; i++) {
        population_breed(&self->populations.items[i], &self->breeder, &self->options);
        if (self->options.breeding == BREEDING_COEVOLUTION && i + 1 < self->populations.count)
            population_migrate(&self->populations.items[i],
                               &self->populations.items[self->populations.count - 1],
                               &self->breeder, &self->options);
    }
    self->generation++;
    self->population = 0;
}

static bool step(struct run *run)
{
    struct evolution *self = (struct evolution *)run;
    if (!self->is_evolved && evaluate_some(self)) {
        tell_generation(self);
        self->is_evolved = self->generation == self->options.generations;
        if (!self->is_evolved)
            breed(self);
    }
    if (!self->is_evolved)
        return false;
    if (self->planner && !planner_step(self->planner))
        return false;
    run->product = champion_text(self);
    return true;
}

static void report(const struct run *run, json_t *result)
{
    const struct evolution *self = (const struct evolution *)run;
    json_t *moves = json_array();
    const struct snapshot end = run_champion(self, moves);
    result_put_text(result, "breeding", breeding_name(self->options.breeding));
    result_put_flag(result, "solved", board_tiles_left(self->board, &end.placement) == 0);
    result_put_number(result, "steps", end.step);
    result_put_number(result, "tiles_left", board_tiles_left(self->board, &end.placement));
    result_put_number(result, "fitness",
                      board_fitness(self->board, &end.placement, end.step, self->options.limit));
    result_put_number(result, "generations", self->generation);
    result_put_number(result, "evaluations", (double)self->evaluations);
    result_put(result, "moves", moves);
    result_put(result, "program", champion_text(self));
    if (self->planner && run->finished)
        snapshot_report_optimum(self->planner, self->board, &end, self->options.limit, result);
}

static void set_scene(const struct run *run, json_t *scene)
{
    (void)run;
    result_put_text(scene, "shows", "evolution");
}

static void free_evolution(struct run *run)
{
    struct evolution *self = (struct evolution *)run;
    for (int i = 0; i < self->populations.count; i++)
        population_free(&self->populations.items[i]);
    free(self->populations.items);
    planner_free(self->planner);
    board_release(self->board);
    free(self);
}

/* Without migration the Homo-type could help nobody, so it is left out; the others keep their size.
 */
static void create_populations(struct evolution *self)
{
    const enum breeding breeding = self->options.breeding;
    const int agents = self->board->agent_count;
    const bool is_divided = breeding >= BREEDING_COEVOLUTION;
    const int count =
        is_divided ? (self->options.population + agents) / (agents + 1) : self->options.population;
    for (int agent = 0; is_divided && agent < agents; agent++)
        LIST_PUSH(self->populations, population_new(agent, count, 1, &self->breeder));
    if (breeding != BREEDING_ISOLATED)
        LIST_PUSH(self->populations,
                  population_new(WHOLE_TEAM, count, breeding == BREEDING_HETEROGENEOUS ? agents : 1,
                                 &self->breeder));
    self->champion.count = breeding == BREEDING_HOMOGENEOUS ? 1 : agents;
    for (int agent = 0; agent < self->champion.count; agent++)
        breed_at_random(&self->breeder, &self->champion.each[agent]);
}

struct run *evolution_start(struct board *board, const struct evolution_options *options)
{
    static const char *const kinds[] = {"generation", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .free = free_evolution,
                                         .set_scene = set_scene};
    struct evolution *self = memory_new(1, sizeof(*self));
    *self =
        (struct evolution){.run = {.type = &type},
                           .board = board_keep(board),
                           .options = *options,
                           .breeder = {.random = {options->seed},
                                       .terminals = GENE_AGENT - GENE_TILE + board->agent_count - 1,
                                       .most = options->size},
                           .generation = 1,
                           .best = -INFINITY,
                           .told = -INFINITY};
    create_populations(self);
    self->planner = options->compares ? planner_new(board, &board->start, 0, NO_DEADLINE) : NULL;
    return &self->run;
}
