/* Sparse vectors over a treeplex, with a bitmap of the information sets that are in use. */
#include "sparse.h"

#include <string.h>

static size_t word_count(const struct treeplex *treeplex)
{
    return (size_t)treeplex->set_count / 64 + 1;
}

struct sparse sparse_new(const struct treeplex *treeplex)
{
    return (struct sparse){treeplex, treeplex_vector(treeplex),
                           memory_new(word_count(treeplex), sizeof(uint64_t))};
}

void sparse_free(struct sparse *sparse)
{
    free(sparse->values);
    free(sparse->marks);
}

void sparse_add_all(struct sparse *sum, const struct sparse *part, double factor)
{
    sum->values[0] += factor * part->values[0];
    SPARSE_SETS(set, part)
        TREEPLEX_SEQUENCES(sequence, part->treeplex, set)
            sum->values[sequence] += factor * part->values[sequence];
    for (size_t word = 0; word < word_count(sum->treeplex); word++)
        sum->marks[word] |= part->marks[word];
}

double sparse_reset(struct sparse *sparse)
{
    const double value = sparse->values[0];
    sparse->values[0] = 0;
    memset(sparse->marks, 0, word_count(sparse->treeplex) * sizeof(uint64_t));
    return value;
}

double sparse_take_best(struct sparse *sparse)
{
    const struct treeplex *treeplex = sparse->treeplex;
    SPARSE_SETS(set, sparse) {
        double best = sparse->values[treeplex->first[set]];
        TREEPLEX_SEQUENCES(sequence, treeplex, set) {
            best = sparse->values[sequence] > best ? sparse->values[sequence] : best;
            sparse->values[sequence] = 0;
        }
        sparse_add(sparse, treeplex->parent[set], best);
    }
    return sparse_reset(sparse);
}
