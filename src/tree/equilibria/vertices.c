/* Lexicographic reverse search. The simplex method first finds a basis of the face, the root, and
 * the objective is replaced by one whose only optimum is there. From every other basis, the rule of
 * the least index then has one path to the root. Those paths are a tree, which is walked depth
 * first by undoing their pivots, so no basis need be remembered. */
#include "vertices.h"

#include <assert.h>
#include <limits.h>
#include <math.h>

/* The levels of the path have dictionaries of their own, which saves the pivot on the way back,
 * until those have so many entries together. */
enum { MOST_KEPT_ENTRIES = 1 << 20 };

static struct dictionary *dictionary_of_depth(struct vertex_search *self, int depth)
{
    if (depth == self->dictionaries.count)
        LIST_PUSH(self->dictionaries, dictionary_new());
    return self->dictionaries.items[depth];
}

struct dictionary *vertex_search_reset(struct vertex_search *self, int rows, int columns)
{
    struct dictionary *root = dictionary_of_depth(self, 0);
    dictionary_reset(root, rows, columns);
    self->path.count = self->columns.count = 0;
    interner_free(&self->degenerate);
    return root;
}

void vertex_search_free(struct vertex_search *self)
{
    for (int i = 0; i < self->dictionaries.count; i++)
        dictionary_free(self->dictionaries.items[i]);
    free(self->dictionaries.items);
    free(self->path.items);
    free(self->columns.items);
    interner_free(&self->degenerate);
}

/* A vertex is known by its positive variables. If all basic ones are, it has no other basis. */
static bool is_new_vertex(struct vertex_search *self, const struct dictionary *basis)
{
    int row = 0;
    while (row < basis->rows && mpz_sgn(dictionary_value(basis, row)) > 0)
        row++;
    if (row == basis->rows)
        return true;
    const int variables = basis->rows + basis->columns;
    for (int first = 0; first < variables; first += CHAR_BIT) {
        unsigned char bits = 0;
        for (int variable = first; variable < first + CHAR_BIT && variable < variables; variable++)
            if (basis->place[variable] < 0 &&
                mpz_sgn(dictionary_value(basis, ~basis->place[variable])) > 0)
                bits = (unsigned char)(bits | 1U << (variable - first));
        interner_draft(&self->degenerate, &bits, 1);
    }
    const int known = self->degenerate.count;
    return interner_close(&self->degenerate) == known;
}

static enum vertex_outcome enter(struct vertex_search *self, struct dictionary *basis)
{
    LIST_PUSH(self->path, (struct search_level){.dictionary = basis, .column = -1});
    return is_new_vertex(self, basis) ? VERTEX_FOUND : VERTEX_BUSY;
}

static enum vertex_outcome seek_root(struct vertex_search *self)
{
    struct dictionary *root = self->dictionaries.items[0];
    const int entering = dictionary_entering(root);
    if (entering >= 0) {
        dictionary_pivot(root, root, dictionary_leaving(root, entering), entering);
        return VERTEX_BUSY;
    }
    if (mpz_sgn(dictionary_value(root, root->rows)) != 0)
        return VERTEX_NONE_LEFT;
    /* A column with a cost would leave the face. The new objective falls with every other. */
    for (int column = 0; column < root->columns; column++) {
        if (mpz_sgn(dictionary_cost(root, column)) == 0)
            LIST_PUSH(self->columns, column);
        mpz_set(dictionary_cost(root, column), root->determinant);
    }
    dictionary_anchor(root);
    return enter(self, root);
}

/* Whether the rule of the least index would undo a pivot: no variable before the one that leaves
 * may raise the objective afterwards. */
static bool is_undone(const struct vertex_search *self, struct dictionary *basis, int row,
                      int column)
{
    for (int i = 0; i < self->columns.count; i++) {
        const int other = self->columns.items[i];
        if (other != column && basis->nonbasic[other] < basis->basic[row] &&
            dictionary_compare(basis, dictionary_cost(basis, other),
                               dictionary_at(basis, row, column), dictionary_cost(basis, column),
                               dictionary_at(basis, row, other)) < 0)
            return false;
    }
    return true;
}

/* Moves a level on to the pivot that leads to its next child. Its `column` is a position among
 * those of the face. */
static bool find_child(const struct vertex_search *self, struct search_level *level)
{
    while (++level->column < self->columns.count) {
        const int column = self->columns.items[level->column];
        if (mpz_sgn(dictionary_cost(level->dictionary, column)) <= 0)
            continue;
        level->row = dictionary_leaving(level->dictionary, column);
        if (is_undone(self, level->dictionary, level->row, column))
            return true;
    }
    return false;
}

enum vertex_outcome vertex_search_step(struct vertex_search *self)
{
    const int depth = self->path.count;
    if (depth == 0)
        return seek_root(self);
    struct search_level *level = &self->path.items[depth - 1];
    struct dictionary *basis = level->dictionary;
    if (find_child(self, level)) {
        const bool has_room = (double)depth * basis->rows * basis->columns <= MOST_KEPT_ENTRIES;
        struct dictionary *child = has_room ? dictionary_of_depth(self, depth) : basis;
        dictionary_pivot(child, basis, level->row, self->columns.items[level->column]);
        return enter(self, child);
    }
    if (depth == 1)
        return VERTEX_NONE_LEFT;
    const struct search_level *parent = level - 1;
    if (parent->dictionary == basis)
        dictionary_pivot(basis, basis, parent->row, self->columns.items[parent->column]);
    self->path.count--;
    return VERTEX_BUSY;
}

double vertex_search_probe(struct vertex_search *self, struct random *random, double *budget)
{
    assert(self->path.count == 1 && self->path.items[0].column < 0);
    struct dictionary *basis = self->path.items[0].dictionary;
    double estimate = 0;
    double width = 1; /* of the tree at this depth, if all were like the walk */
    for (;;) {
        *budget -= vertex_search_work(basis->rows, basis->columns);
        if (*budget < 0)
            return INFINITY;
        struct search_level level = {.dictionary = basis, .column = -1};
        struct search_level chosen = level;
        int children = 0;
        while (find_child(self, &level))
            if (random_below(random, ++children) == 0)
                chosen = level;
        estimate += width;
        if (children == 0)
            return estimate;
        width *= children;
        basis = dictionary_of_depth(self, 1);
        dictionary_pivot(basis, chosen.dictionary, chosen.row, self->columns.items[chosen.column]);
    }
}
