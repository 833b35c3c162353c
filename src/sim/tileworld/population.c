/* A generation of genetic programming: tournament selection with one elite, lexicographic parsimony
 * pressure against bloat, and migration between populations as in the island model. */
#include "population.h"

#include <math.h>

#include "entente/base/adjacency.h"
#include "entente/base/map.h"

enum { MEMBERS_PER_MIGRANT = 10, SIZE_RIVALS = 4 };

struct population population_new(int agent, int count, int branches, struct breeder *breeder)
{
    const size_t programs = (size_t)count * branches;
    const struct population self = {.agent = agent,
                                    .count = count,
                                    .branches = branches,
                                    .programs = memory_new(programs, sizeof(struct program)),
                                    .offspring = memory_new(programs, sizeof(struct program)),
                                    .fitness = memory_new(count, sizeof(double)),
                                    .offspring_fitness = memory_new(count, sizeof(double))};
    for (size_t i = 0; i < programs; i++)
        breed_at_random(breeder, &self.programs[i]);
    for (int member = 0; member < count; member++)
        self.fitness[member] = NAN;
    return self;
}

void population_free(struct population *self)
{
    free(self->programs);
    free(self->offspring);
    free(self->fitness);
    free(self->offspring_fitness);
}

static int population_best(const struct population *self)
{
    int best = 0;
    for (int member = 1; member < self->count; member++)
        best = self->fitness[member] > self->fitness[best] ? member : best;
    return best;
}

/* Members of one fitness mostly behave alike. A tournament is among such niches, and not among
 * members, so that a crowd on one plateau does not drive out the others. */
struct niches {
    int count;
    struct adjacency members;
};

static struct niches niches_of(const struct population *self)
{
    struct map numbers = {0};
    int *keys = memory_new(self->count, sizeof(int));
    for (int member = 0; member < self->count; member++)
        keys[member] =
            map_intern(&numbers, (uint64_t)llround(self->fitness[member] * 1000), numbers.count);
    const struct niches niches = {numbers.count,
                                  adjacency_group(numbers.count, keys, NULL, self->count)};
    map_free(&numbers);
    free(keys);
    return niches;
}

static int size_of(const struct population *self, int member)
{
    int size = 0;
    for (int branch = 0; branch < self->branches; branch++)
        size += population_member(self, member)[branch].genes[0].size;
    return size;
}

/* Of a few in the winning niche it takes the smallest, which checks bloat. */
static int select_member(const struct population *self, const struct niches *niches,
                         struct random *random, int rounds)
{
    const int *first = niches->members.first;
    const int *members = niches->members.items;
    int best = random_below(random, niches->count);
    while (--rounds > 0) {
        const int rival = random_below(random, niches->count);
        if (self->fitness[members[first[rival]]] > self->fitness[members[first[best]]])
            best = rival;
    }
    int smallest = -1;
    for (int i = 0; i < SIZE_RIVALS; i++) {
        const int rival =
            members[first[best] + random_below(random, first[best + 1] - first[best])];
        smallest =
            smallest < 0 || size_of(self, rival) < size_of(self, smallest) ? rival : smallest;
    }
    return smallest;
}

/* One branch changes, and crosses only with the same branch of the father. */
static void breed_member(struct population *self, const struct niches *niches, int member,
                         struct breeder *breeder, const struct evolution_options *options)
{
    struct random *random = &breeder->random;
    const bool is_elite = member == 0;
    const int mother =
        is_elite ? population_best(self) : select_member(self, niches, random, options->tournament);
    /* One draw from [0, 1) chooses among crossover, mutation and plain copying. */
    const double lot = is_elite ? INFINITY : (double)(random_next(random) >> 11) * 0x1p-53;
    const int changed =
        lot < options->crossover + options->mutation ? random_below(random, self->branches) : -1;
    for (int branch = 0; branch < self->branches; branch++) {
        struct program *child = &self->offspring[(size_t)member * self->branches + branch];
        const struct program *own = population_member(self, mother) + branch;
        if (branch != changed) {
            program_copy(child, own);
        } else if (lot < options->crossover) {
            const int father = select_member(self, niches, random, options->tournament);
            breed_by_crossover(breeder, child, own, population_member(self, father) + branch);
        } else {
            breed_by_mutation(breeder, child, own);
        }
    }
    /* A copy keeps its fitness, unless it is for one agent, whose team may have changed. */
    self->offspring_fitness[member] =
        changed < 0 && self->agent == WHOLE_TEAM ? self->fitness[mother] : NAN;
}

void population_breed(struct population *self, struct breeder *breeder,
                      const struct evolution_options *options)
{
    struct niches niches = niches_of(self);
    for (int member = 0; member < self->count; member++)
        breed_member(self, &niches, member, breeder, options);
    *self = (struct population){.agent = self->agent,
                                .count = self->count,
                                .branches = self->branches,
                                .programs = self->offspring,
                                .offspring = self->programs,
                                .fitness = self->offspring_fitness,
                                .offspring_fitness = self->fitness};
    adjacency_free(&niches.members);
}

void population_migrate(struct population *to, const struct population *from,
                        struct breeder *breeder, const struct evolution_options *options)
{
    struct niches niches = niches_of(from);
    for (int i = 0; i * MEMBERS_PER_MIGRANT < to->count - 1; i++) {
        const int migrant = i ? select_member(from, &niches, &breeder->random, options->tournament)
                              : population_best(from);
        program_copy(population_member(to, to->count - 1 - i), population_member(from, migrant));
    }
    adjacency_free(&niches.members);
}
