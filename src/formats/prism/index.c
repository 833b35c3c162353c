/* A decision tree for each module of a PRISM model, so that a state tries only the guards that may
 * hold in it. A node branches on the variable that rules out the most commands, going by the
 * conjuncts of their guards that bound it. Each subtree gets a share of a budget of entries, which
 * keeps the whole in proportion to the model. */
#include "program.h"

enum {
    WIDEST = 4096,
    DEEPEST = 8,
    ENTRIES_PER_COMMAND = 256,
    MOST_ENTRIES = 1 << 22,
    MOST_BOUNDS = 32
};

struct indexer {
    struct prism_game *game;
    int_list bounds, first_bound; /* of each command, and the end */
    double *gains;                /* of each variable; all zero between uses */
    bool *is_fixed;               /* by a node above */
};

static const struct op *bound_at(const struct indexer *self, int index)
{
    return &self->game->code.items[self->bounds.items[index]];
}

/* The variable that rules out the most commands on average, or -1 if none is worth a node. */
static int choose_variable(struct indexer *self, const int_list *commands, double budget)
{
    const int *first = self->first_bound.items;
    for (int i = 0; i < commands->count; i++) {
        for (int j = first[commands->items[i]]; j < first[commands->items[i] + 1]; j++) {
            const struct op *bound = bound_at(self, j);
            self->gains[bound->last_variable] +=
                1 - (bound->to - bound->from + 1.0) / (bound->field.span + 1.0);
        }
    }
    int best = -1;
    double most = 0.9;
    for (int i = 0; i < commands->count; i++) {
        for (int j = first[commands->items[i]]; j < first[commands->items[i] + 1]; j++) {
            const int variable = bound_at(self, j)->last_variable;
            const double width = bound_at(self, j)->field.span + 1.0;
            const double gain = self->gains[variable];
            self->gains[variable] = 0;
            const bool fits = width <= WIDEST && width * (2 + commands->count - gain) <= budget;
            if (gain > most && fits && !self->is_fixed[variable]) {
                best = variable;
                most = gain;
            }
        }
    }
    return best;
}

/* The commands that each value of a variable allows, as a new array of lists. */
static int_list *split(const struct indexer *self, const int_list *commands, int variable)
{
    const uint32_t span = self->game->variables.items[variable].field.span;
    int_list *parts = memory_new(span + 1, sizeof(*parts));
    for (int i = 0; i < commands->count; i++) {
        const int command = commands->items[i];
        uint32_t from = 0;
        uint32_t to = span;
        for (int j = self->first_bound.items[command]; j < self->first_bound.items[command + 1];
             j++) {
            const struct op *bound = bound_at(self, j);
            if (bound->last_variable != variable)
                continue;
            from = bound->from > from ? bound->from : from;
            to = bound->to < to ? bound->to : to;
        }
        for (uint32_t value = from; value <= to; value++)
            LIST_PUSH(parts[value], command);
    }
    return parts;
}

static int build(struct indexer *self, const int_list *commands, double budget, int depth)
{
    struct prism_game *game = self->game;
    const int variable = depth < DEEPEST ? choose_variable(self, commands, budget) : -1;
    struct index_node node = {.is_leaf = variable < 0, .first = game->entries.count};
    if (!node.is_leaf)
        node.field = game->variables.items[variable].field;
    const int width = node.is_leaf ? commands->count : (int)node.field.span + 1;
    for (int i = 0; i < width; i++)
        LIST_PUSH(game->entries, node.is_leaf ? commands->items[i] : 0);
    node.end = game->entries.count;
    if (!node.is_leaf) {
        int_list *parts = split(self, commands, variable);
        double total = 0;
        for (int i = 0; i < width; i++)
            total += parts[i].count + 1;
        self->is_fixed[variable] = true;
        for (int i = 0; i < width; i++) {
            const int child =
                build(self, &parts[i], (budget - width) * (parts[i].count + 1) / total, depth + 1);
            game->entries.items[node.first + i] = child;
            free(parts[i].items);
        }
        self->is_fixed[variable] = false;
        free(parts);
    }
    LIST_PUSH(game->index, node);
    return game->index.count - 1;
}

void prism_index_commands(struct prism_game *self)
{
    struct indexer indexer = {.game = self,
                              .gains = memory_new(self->variables.count, sizeof(double)),
                              .is_fixed = memory_new(self->variables.count, sizeof(bool))};
    LIST_PUSH(indexer.first_bound, 0);
    for (int i = 0; i < self->commands.count; i++) {
        code_list_bounds(&self->code, self->commands.items[i].guard, &indexer.bounds);
        if (indexer.bounds.count > indexer.first_bound.items[i] + MOST_BOUNDS)
            indexer.bounds.count = indexer.first_bound.items[i] + MOST_BOUNDS;
        LIST_PUSH(indexer.first_bound, indexer.bounds.count);
    }
    const double share = self->commands.count > MOST_ENTRIES / ENTRIES_PER_COMMAND
                             ? (double)MOST_ENTRIES / self->commands.count
                             : ENTRIES_PER_COMMAND;
    int_list commands = {0};
    for (int module = 0; module < names_count(&self->modules); module++) {
        commands.count = 0;
        for (int i = self->first_command.items[module]; i < self->first_command.items[module + 1];
             i++) {
            const struct op *guard = &self->code.items[self->commands.items[i].guard];
            if (guard->kind != OP_CONSTANT || guard->value != 0)
                LIST_PUSH(commands, i);
        }
        const int root = build(&indexer, &commands, share * commands.count, 0);
        LIST_PUSH(self->roots, root);
    }
    free(commands.items);
    free(indexer.bounds.items);
    free(indexer.first_bound.items);
    free(indexer.gains);
    free(indexer.is_fixed);
}
