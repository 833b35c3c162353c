/* What a machine can tell apart in a tree, and what it can do there. */
#ifndef ENTENTE_TREE_VOCABULARY_H
#define ENTENTE_TREE_VOCABULARY_H

#include "entente/base/random.h"
#include "entente/base/sheet.h"
#include "entente/machine/moore.h"
#include "entente/tree/tree.h"

/* Three names are true at a set of a player: its coarse observation, its fine one, and `#NUMBER`.
 *
 * The fine one is what the set's label adds to that of the set before it, or without a label, what
 * the others did in between. It differs between sets that follow the same action. The coarse one
 * is the generator's, or else the fine one. */
struct senses {
    const struct tree *tree; /* it has perfect recall */
    int player;
    struct names names;
    int *coarse, *fine; /* by the set's index */
};

struct senses senses_new(const struct tree *tree, int player);
void senses_free(struct senses *senses);

static inline const struct tree_player *senses_player(const struct senses *senses)
{
    return &senses->tree->players.items[senses->player];
}

/* Abstract observations and actions. No set has two actions that are one in the abstract. */
struct vocabulary {
    int *observations; /* by the set's index */
    int *actions;      /* by sequence */
    int observation_count, action_count;
};

/* Sets with the same mark are one observation, and actions with the same name one action. */
struct vocabulary vocabulary_new(const struct senses *senses, const int *marks);
void vocabulary_free(struct vocabulary *vocabulary);

/* The coarse vocabulary, changed by the text of a CSV file if there is one. The caller frees it,
 * whether or not this succeeds. */
bool vocabulary_read(struct vocabulary *vocabulary, const struct senses *senses, const char *text,
                     const char *file, const struct sheet_options *options, struct error *error);

/* The number of observations, less that of a lone first set if it never comes again. */
int vocabulary_choices(const struct vocabulary *vocabulary, const struct senses *senses);

/* Merges so many random pairs of those observations. That often leaves some that hardly ever come,
 * unless one of each pair is the rarest. */
void vocabulary_merge(struct vocabulary *vocabulary, const struct senses *senses, int merges,
                      bool rarest_first, struct random *random);

struct legend vocabulary_legend(const struct vocabulary *vocabulary, const struct senses *senses);

json_t *vocabulary_save(const struct vocabulary *vocabulary, const struct treeplex *treeplex);
bool vocabulary_restore(struct vocabulary *vocabulary, const struct treeplex *treeplex,
                        const json_t *saved);

/* The canonical machine of a pure strategy: a state for each history of observations. Returns -1,
 * or else the index of a set whose action the observations cannot give. The caller frees the table.
 */
int vocabulary_unfold(const struct vocabulary *vocabulary, const struct treeplex *treeplex,
                      const int_list *pure, struct moore *machine);

/* The strategy that a table plays. Fails if it has no legal action somewhere. */
bool vocabulary_play(const struct vocabulary *vocabulary, const struct treeplex *treeplex,
                     const struct moore *machine, int_list *pure);

#endif
