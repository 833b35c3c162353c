/* The operators of tree-based genetic programming (Koza, 1992): ramped half and half, subtree
 * crossover and subtree mutation. A tree is an array in prefix order, so a subtree is a stretch of
 * it. */
#include "variation.h"

#include <assert.h>
#include <string.h>

enum { LEAST_DEPTH = 2, MOST_DEPTH = 5, MUTATION_DEPTH = 3, TRIES = 8 };

void program_copy(struct program *to, const struct program *from)
{
    memcpy(to->genes, from->genes, from->genes[0].size * sizeof(struct gene));
}

/* Writes a tree of at most `room` symbols, and returns its size. */
static int grow(struct breeder *self, struct gene *root, int depth, bool is_full, int room)
{
    int symbol = random_below(&self->random, is_full ? GENE_TILE : GENE_TILE + self->terminals);
    if (depth == 0 || gene_arity(symbol) >= room)
        symbol = GENE_TILE + random_below(&self->random, self->terminals);
    /* Each later argument is left room for one symbol. */
    int size = 1;
    for (int later = gene_arity(symbol) - 1; later >= 0; later--)
        size += grow(self, root + size, depth - 1, is_full, room - size - later);
    *root = (struct gene){(uint8_t)symbol, (uint8_t)size};
    return size;
}

void breed_at_random(struct breeder *self, struct program *child)
{
    const int depth = random_between(&self->random, LEAST_DEPTH, MOST_DEPTH);
    grow(self, child->genes, depth, random_chance(&self->random, 0.5), self->most);
}

static void replace_subtree(struct program *child, const struct program *mother, int place,
                            const struct gene *subtree)
{
    const struct gene *genes = mother->genes;
    const int after = place + genes[place].size;
    assert(genes[0].size - genes[place].size + subtree->size <= PROGRAM_MAX_SIZE);
    memcpy(child->genes, genes, place * sizeof(*genes));
    memcpy(child->genes + place, subtree, subtree->size * sizeof(*genes));
    memcpy(child->genes + place + subtree->size, genes + after,
           (genes[0].size - after) * sizeof(*genes));
    /* Down from the root, only the ancestors of the place change their size. */
    for (int i = 0; i < place;) {
        const bool is_ancestor = i + genes[i].size > place;
        if (is_ancestor)
            child->genes[i].size = (uint8_t)(genes[i].size + subtree->size - genes[place].size);
        i += is_ancestor ? 1 : genes[i].size;
    }
}

static int room_at(const struct breeder *self, const struct program *mother, int place)
{
    return self->most - mother->genes[0].size + mother->genes[place].size;
}

void breed_by_crossover(struct breeder *self, struct program *child, const struct program *mother,
                        const struct program *father)
{
    for (int i = 0; i < TRIES; i++) {
        const int place = random_below(&self->random, mother->genes[0].size);
        const struct gene *subtree =
            &father->genes[random_below(&self->random, father->genes[0].size)];
        if (subtree->size <= room_at(self, mother, place)) {
            replace_subtree(child, mother, place, subtree);
            return;
        }
    }
    program_copy(child, mother);
}

void breed_by_mutation(struct breeder *self, struct program *child, const struct program *mother)
{
    const int place = random_below(&self->random, mother->genes[0].size);
    struct program subtree;
    grow(self, subtree.genes, MUTATION_DEPTH, false, room_at(self, mother, place));
    replace_subtree(child, mother, place, subtree.genes);
}
