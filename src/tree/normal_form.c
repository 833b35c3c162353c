/* The reduced normal form: listing the reduced strategies, naming them, and playing a profile.
 *
 * A player's nodes are grouped into *decisions*: those of one information set that follow the same
 * *history* of the player's own actions. With perfect recall the decisions are the sets. Without
 * it several share a set, and a strategy must act alike at all of them. The strategies are the
 * leaves of a backtracking search, which branches at the first decision that it meets of a set. */
#include "entente/tree/normal_form.h"

#include <assert.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/map.h"

struct decision {
    int set;
    int first_history; /* the one that its first action makes; the others follow */
};

struct search {
    const struct tree *tree;
    LIST(struct decision) decisions;
    int_list next;     /* of a history: the decision that the search meets after it, or -1 */
    int *choices;      /* of a set: one more than the position of its action, or 0 */
    int_list branches; /* the decisions at which the sets were given their actions */
    long visits;
};

static void add_decision(struct search *self, int set, int history)
{
    const int later = self->next.items[history];
    self->next.items[history] = self->decisions.count;
    LIST_PUSH(self->decisions, (struct decision){.set = set, .first_history = self->next.count});
    for (int i = 0; i < self->tree->sets.items[set].action_count; i++)
        LIST_PUSH(self->next, later);
}

/* The decisions after a history are met last to first, which gives the strategies the order that
 * they have in a class of all. */
static struct search search_new(const struct tree *tree, int player)
{
    struct search self = {.tree = tree, .choices = memory_new(tree->sets.count, sizeof(int))};
    struct map known = {0};
    /* The history that a node's first child has. */
    int *histories = memory_new(tree->nodes.count, sizeof(int));
    LIST_PUSH(self.next, -1);
    for (int i = 0; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        if (node->set < 0)
            continue;
        if (node->parent >= 0) {
            const struct tree_set *above = &tree->sets.items[tree->nodes.items[node->parent].set];
            histories[i] = histories[node->parent] +
                           (above->player == player ? node->branch - above->first_action : 0);
        }
        if (tree->sets.items[node->set].player != player)
            continue;
        const int decision =
            map_intern(&known, map_pair(histories[i], node->set), self.decisions.count);
        if (decision == self.decisions.count)
            add_decision(&self, node->set, histories[i]);
        histories[i] = self.decisions.items[decision].first_history;
    }
    free(histories);
    map_free(&known);
    return self;
}

static void search_free(struct search *self)
{
    free(self->decisions.items);
    free(self->next.items);
    free(self->choices);
    free(self->branches.items);
}

/* Completes a strategy from a decision on, with the first action wherever it is free to choose. */
static void descend(struct search *self, int number)
{
    for (; number >= 0; self->visits++) {
        const struct decision *decision = &self->decisions.items[number];
        if (!self->choices[decision->set]) {
            self->choices[decision->set] = 1;
            LIST_PUSH(self->branches, number);
        }
        number = self->next.items[decision->first_history + self->choices[decision->set] - 1];
    }
}

/* Moves to the next strategy. After the last, the search is as it was before the first. */
static bool advance(struct search *self)
{
    for (; self->branches.count > 0; self->branches.count--) {
        const int number = self->branches.items[self->branches.count - 1];
        const int set = self->decisions.items[number].set;
        if (self->choices[set]++ < self->tree->sets.items[set].action_count) {
            descend(self, number);
            return true;
        }
        self->choices[set] = 0;
    }
    return false;
}

/* Counts without listing, so that a refusal takes neither time nor memory. It stops one past
 * `most`, or when the moves pass their limit. */
static int count_up_to(const struct tree *tree, int player, int most, bool *has_too_many_moves)
{
    struct search search = search_new(tree, player);
    int count = 0;
    long moves = 0;
    descend(&search, search.next.items[0]);
    do {
        guard_check();
        moves += search.branches.count;
    } while (++count <= most && search.visits <= NORMAL_FORM_MAX_MOVES && advance(&search));
    search_free(&search);
    *has_too_many_moves = moves > NORMAL_FORM_MAX_MOVES || search.visits > NORMAL_FORM_MAX_MOVES;
    return count;
}

int normal_form_count(const struct tree *tree, int player, int most)
{
    bool has_too_many_moves = false;
    return count_up_to(tree, player, most, &has_too_many_moves);
}

static bool count_strategies(struct normal_form *form, int player, struct error *error)
{
    struct reduced_strategies *own = &form->players[player];
    const int most = NORMAL_FORM_MAX_CELLS / form->cell_count;
    bool has_too_many_moves = false;
    own->count = count_up_to(form->tree, player, most, &has_too_many_moves);
    if (own->count > most)
        return error_set(error, "the normal form has more than %d cells", NORMAL_FORM_MAX_CELLS);
    if (has_too_many_moves)
        return error_set(error, "the strategies of %s have more than %d moves in all",
                         names_at(&form->tree->agents, player), NORMAL_FORM_MAX_MOVES);
    own->stride = form->cell_count;
    form->cell_count *= own->count;
    return true;
}

static void list_strategies(struct normal_form *form, int player)
{
    struct reduced_strategies *own = &form->players[player];
    struct search search = search_new(form->tree, player);
    LIST_PUSH(own->first, 0);
    descend(&search, search.next.items[0]);
    do {
        for (int i = 0; i < search.branches.count; i++) {
            const int set = search.decisions.items[search.branches.items[i]].set;
            LIST_PUSH(own->actions,
                      form->tree->sets.items[set].first_action + search.choices[set] - 1);
        }
        LIST_PUSH(own->first, own->actions.count);
    } while (advance(&search));
    assert(own->first.count == own->count + 1);
    search_free(&search);
}

static void index_children(struct normal_form *form)
{
    const struct tree_node *nodes = form->tree->nodes.items;
    const int count = form->tree->nodes.count;
    form->first_child = memory_new(count, sizeof(int));
    form->children = memory_new(count, sizeof(int));
    for (int node = 0, filled = 0; node < count; node++) {
        form->first_child[node] = filled;
        for (int child = node + 1; child < nodes[node].end; child = nodes[child].end)
            form->children[filled++] = child;
    }
}

struct normal_form *normal_form_new(const struct tree *tree, struct error *error)
{
    struct normal_form *form = memory_new(1, sizeof(*form));
    *form = (struct normal_form){.tree = tree,
                                 .cell_count = 1,
                                 .players = memory_new(tree->players.count, sizeof(*form->players)),
                                 .taken = memory_new(tree->sets.count, sizeof(int))};
    for (int player = 0; player < tree->players.count; player++) {
        if (!count_strategies(form, player, error)) {
            normal_form_free(form);
            return NULL;
        }
    }
    for (int player = 0; player < tree->players.count; player++)
        list_strategies(form, player);
    index_children(form);
    return form;
}

void normal_form_free(struct normal_form *form)
{
    if (!form)
        return;
    for (int player = 0; player < form->tree->players.count; player++) {
        free(form->players[player].first.items);
        free(form->players[player].actions.items);
    }
    free(form->players);
    free(form->reached.items);
    free(form->first_child);
    free(form->children);
    free(form->taken);
    free(form->pending.items);
    free(form);
}

struct move {
    int index; /* of its set, among the player's */
    int action;
};

static int compare_moves(const void *a, const void *b)
{
    return ((const struct move *)a)->index - ((const struct move *)b)->index;
}

char *normal_form_label(const struct normal_form *form, int player, int strategy)
{
    const struct tree *tree = form->tree;
    const struct reduced_strategies *own = &form->players[player];
    const int count = own->first.items[strategy + 1] - own->first.items[strategy];
    struct move *moves = memory_new(count, sizeof(*moves));
    size_t size = 1;
    for (int i = 0; i < count; i++) {
        const int action = own->actions.items[own->first.items[strategy] + i];
        moves[i] = (struct move){.index = tree->sets.items[tree->actions.items[action].set].index,
                                 .action = action};
        size += strlen(tree_action_name(tree, action)) + 1;
    }
    qsort(moves, count, sizeof(*moves), compare_moves);
    char *label = memory_new(size, 1);
    char *end = label;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), tree_action_name(tree, moves[i].action));
    free(moves);
    return label;
}

struct names normal_form_names(const struct normal_form *form, int player)
{
    struct names names = {0};
    for (int strategy = 0; strategy < form->players[player].count; strategy++) {
        char *name = normal_form_label(form, player, strategy);
        while (names_intern(&names, *name ? name : "(no move)") != strategy) {
            char *longer = text_format("%s#%d", name, strategy + 1);
            free(name);
            name = longer;
        }
        free(name);
    }
    return names;
}

/* Sets that the strategies leave out keep their old actions, since no play comes to them. */
static long take_actions(struct normal_form *form, int cell)
{
    long work = 0;
    for (int player = 0; player < form->tree->players.count; player++) {
        const struct reduced_strategies *own = &form->players[player];
        const int *first = &own->first.items[normal_form_strategy(form, cell, player)];
        for (int i = first[0]; i < first[1]; i++, work++)
            form->taken[form->tree->actions.items[own->actions.items[i]].set] =
                own->actions.items[i];
    }
    return work;
}

long normal_form_play(struct normal_form *form, int cell)
{
    assert(cell >= 0 && cell < form->cell_count);
    const struct tree *tree = form->tree;
    long work = take_actions(form, cell);
    form->reached.count = form->pending.count = 0;
    LIST_PUSH(form->pending, (struct reached_node){.node = 0, .chance = 1});
    for (; form->pending.count > 0; work++) {
        const struct reached_node here = form->pending.items[--form->pending.count];
        const struct tree_node *node = &tree->nodes.items[here.node];
        if (node->outcome >= 0)
            LIST_PUSH(form->reached, here);
        if (node->set < 0)
            continue;
        const struct tree_set *set = &tree->sets.items[node->set];
        const int *children = &form->children[form->first_child[here.node]];
        if (set->player != TREE_CHANCE) {
            const int child = children[form->taken[node->set] - set->first_action];
            LIST_PUSH(form->pending, (struct reached_node){.node = child, .chance = here.chance});
            continue;
        }
        for (int i = 0; i < set->action_count; i++) {
            const double chance = tree->actions.items[set->first_action + i].chance.value;
            if (chance > 0)
                LIST_PUSH(form->pending, (struct reached_node){.node = children[i],
                                                               .chance = here.chance * chance});
        }
    }
    return work;
}

void normal_form_payoffs(struct normal_form *form, int cell, double *payoffs)
{
    const struct tree *tree = form->tree;
    const int players = tree->players.count;
    normal_form_play(form, cell);
    memset(payoffs, 0, players * sizeof(double));
    for (int i = 0; i < form->reached.count; i++) {
        const struct reached_node *here = &form->reached.items[i];
        const int outcome = tree->nodes.items[here->node].outcome;
        for (int player = 0; player < players; player++)
            payoffs[player] += here->chance * tree->payoffs.items[outcome * players + player].value;
    }
}
