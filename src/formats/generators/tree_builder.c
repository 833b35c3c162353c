/* Building a generated tree: its information sets by key, and its outcomes by payoffs. */
#include "tree_builder.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static const double LARGEST_NUMBER = 1e15;

struct tree_builder tree_builder_new(const char *title, const char *const *players)
{
    const struct tree_builder builder = {.tree = tree_new(title)};
    for (; *players; players++)
        tree_add_player(builder.tree, *players);
    return builder;
}

struct tree *tree_builder_end(struct tree_builder *builder, bool complete)
{
    for (int player = 0; player < TREE_MAX_PLAYERS; player++) {
        interner_free(&builder->keys[player]);
        free(builder->sets[player].items);
    }
    interner_free(&builder->outcomes);
    if (!complete) {
        tree_release(builder->tree);
        return NULL;
    }
    tree_finish(builder->tree);
    return builder->tree;
}

int tree_builder_find(const struct tree_builder *builder, int player, const void *key, size_t size)
{
    const int number = interner_find(&builder->keys[player], key, size);
    return number < 0 ? -1 : builder->sets[player].items[number];
}

int tree_builder_set(struct tree_builder *builder, int player, const void *key, size_t size,
                     const char *label, const char *signal, const char *const *actions)
{
    struct tree *tree = builder->tree;
    const int number = interner_add(&builder->keys[player], key, size);
    if (number < builder->sets[player].count)
        return builder->sets[player].items[number];
    const int set = tree_add_set(tree, player, number + 1, label);
    tree->sets.items[set].signal = signal ? names_intern(&tree->texts, signal) : 0;
    for (; *actions; actions++)
        tree_add_action(tree, *actions, (struct amount){0});
    LIST_PUSH(builder->sets[player], set);
    assert(builder->sets[player].count == builder->keys[player].count);
    return set;
}

void tree_builder_chance(struct tree_builder *builder, const char *const *actions,
                         const int *weights)
{
    struct tree *tree = builder->tree;
    int total = 0;
    for (int i = 0; actions[i]; i++)
        total += weights[i];
    const int set = tree_add_set(tree, TREE_CHANCE, ++builder->chance_sets, "");
    for (int i = 0; actions[i]; i++) {
        char *fraction = text_format("%d/%d", weights[i], total);
        const int spelling = names_intern(&tree->texts, fraction);
        tree_add_action(tree, actions[i], (struct amount){(double)weights[i] / total, spelling});
        free(fraction);
    }
    tree_add_node(tree, set, -1, 0);
}

static double rounded(double value)
{
    char digits[32];
    if (value == floor(value) && fabs(value) < LARGEST_NUMBER)
        /* The sum turns a negative zero into zero. */
        return value + 0.0;
    snprintf(digits, sizeof(digits), "%.15g", value);
    return strtod(digits, NULL);
}

void tree_builder_leaf(struct tree_builder *builder, const double *payoffs)
{
    struct tree *tree = builder->tree;
    const int outcome =
        interner_add(&builder->outcomes, payoffs, tree->players.count * sizeof(*payoffs));
    if (outcome == tree->outcome_labels.count) {
        struct amount amounts[TREE_MAX_PLAYERS];
        for (int player = 0; player < tree->players.count; player++)
            amounts[player] = (struct amount){.value = rounded(payoffs[player])};
        tree_add_outcome(tree, "", amounts);
    }
    tree_add_node(tree, -1, outcome, 0);
}

int tree_builder_numbers(const json_t *options, const char *name, double *numbers, int most,
                         struct error *error)
{
    const char *text = result_get_text(options, name);
    for (int count = 0; count < most; text++) {
        char *word = text_slice(text, strcspn(text, ","));
        const bool valid =
            text_to_number(word, &numbers[count]) && fabs(numbers[count]) <= LARGEST_NUMBER;
        text += strlen(word);
        free(word);
        if (!valid)
            break;
        count++;
        if (!*text)
            return count;
    }
    error_set(error, "%s= takes up to %d numbers with commas between, as in %s=2,1", name, most,
              name);
    return -1;
}
