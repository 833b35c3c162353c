/* Extensive-form observations (Definition 3.2 of the machines paper): what a player has learnt
 * since its last move. They are read off the labels of its information sets, or else made of the
 * others' moves in between. */
#include <string.h>

#include "entente/base/interner.h"
#include "entente/base/map.h"
#include "entente/tree/abstraction.h"

enum { PATHS_NAMED = 3, MOVES_NAMED = 6 };

/* The others' moves that lead to a node, since the player's own last. */
struct path {
    uint64_t hash; /* only orders the paths in a name, which saved machines refer to */
    int number;    /* the same for the same moves */
    int index, node;
};

typedef LIST(struct path) path_list;

static const struct tree_set *set_at(const struct observations *self, int index)
{
    return &self->tree->sets.items[observations_player(self)->sets.items[index]];
}

static int intern_valid(struct names *names, const char *text)
{
    json_t *valid = result_text(text);
    char *line = text_copy(json_string_value(valid));
    for (char *at = line; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    const int number = names_intern(names, line);
    json_decref(valid);
    free(line);
    return number;
}

/* What a set's label adds to that of the set before; or all of it, if it does not begin with
 * that. */
static const char *label_suffix(const struct tree *tree, const struct tree_set *set)
{
    const char *label = tree_text(tree, set->label);
    const int before = set->last_action < 0 ? -1 : tree->actions.items[set->last_action].set;
    const char *old = before < 0 ? "" : tree_text(tree, tree->sets.items[before].label);
    label += text_starts_with(label, old) ? strlen(old) : 0;
    return label + strspn(label, " \t\r\n");
}

static bool follows_others(const struct observations *self, int node)
{
    const struct tree *tree = self->tree;
    return node > 0 &&
           tree->sets.items[tree->nodes.items[tree->nodes.items[node].parent].set].player !=
               self->player;
}

static int by_set_and_hash(const void *a, const void *b)
{
    const struct path *first = a;
    const struct path *second = b;
    if (first->index != second->index)
        return first->index - second->index;
    if (first->hash != second->hash)
        return first->hash > second->hash ? 1 : -1;
    return first->number != second->number ? first->number - second->number
                                           : first->node - second->node;
}

/* The paths to the sets that have no observation yet, in order and without repeats. */
static path_list collect_paths(const struct observations *self)
{
    const struct tree *tree = self->tree;
    uint64_t *hashes = memory_new(tree->nodes.count, sizeof(*hashes));
    int *numbers = memory_new(tree->nodes.count, sizeof(*numbers));
    struct map extensions = {0};
    path_list paths = {0};
    for (int i = 0; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        if (node->set < 0)
            continue;
        const struct tree_set *set = &tree->sets.items[node->set];
        if (follows_others(self, i)) {
            const int move = tree->actions.items[node->branch].name;
            hashes[i] = random_mix(hashes[node->parent] + move);
            numbers[i] = map_intern(&extensions, map_pair(numbers[node->parent], move),
                                    extensions.count + 1);
        }
        if (set->player == self->player && self->fine[set->index] < 0)
            LIST_PUSH(paths,
                      (struct path){
                          .hash = hashes[i], .number = numbers[i], .index = set->index, .node = i});
    }
    map_free(&extensions);
    free(numbers);
    free(hashes);
    if (paths.count > 1)
        qsort(paths.items, paths.count, sizeof(struct path), by_set_and_hash);
    int kept = 0;
    for (int i = 0; i < paths.count; i++)
        if (i == 0 || paths.items[i].index != paths.items[kept - 1].index ||
            paths.items[i].number != paths.items[kept - 1].number)
            paths.items[kept++] = paths.items[i];
    paths.count = kept;
    return paths;
}

static void write_path(FILE *out, const struct observations *self, int node)
{
    int moves[MOVES_NAMED];
    int count = 0;
    for (; count < MOVES_NAMED && follows_others(self, node); count++) {
        moves[count] = self->tree->nodes.items[node].branch;
        node = self->tree->nodes.items[node].parent;
    }
    if (count == 0)
        fputs(node == 0 ? "start" : "nothing", out);
    else if (follows_others(self, node))
        fputs(".. ", out);
    while (count-- > 0)
        fprintf(out, "%s%s", tree_action_name(self->tree, moves[count]), count ? " " : "");
}

/* A name that had to be shortened may be taken, and then gets a number. */
static int name_paths(struct observations *self, const struct path *paths, int count)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < count && i < PATHS_NAMED; i++) {
        fputs(i ? "|" : "", out);
        write_path(out, self, paths[i].node);
    }
    fputs(count > PATHS_NAMED ? "|.." : "", out);
    fflush(out);
    if (names_find(&self->names, builder.text) >= 0)
        fprintf(out, " #%d", set_at(self, paths[0].index)->number);
    char *name = text_end(&builder);
    const int number = intern_valid(&self->names, name);
    free(name);
    return number;
}

/* Sets that are reached by the same moves of the others get the same observation. */
static void observe_moves(struct observations *self)
{
    const path_list paths = collect_paths(self);
    struct interner known = {0};
    int_list names = {0}; /* of each known set of paths */
    LIST_RESERVE(names, 1);
    for (int first = 0, end = 0; first < paths.count; first = end) {
        for (; end < paths.count && paths.items[end].index == paths.items[first].index; end++)
            interner_draft_int(&known, paths.items[end].number);
        const int number = interner_close(&known);
        if (number == names.count)
            LIST_PUSH(names, name_paths(self, paths.items + first, end - first));
        self->fine[paths.items[first].index] = names.items[number];
    }
    interner_free(&known);
    free(names.items);
    free(paths.items);
}

/* Sets that follow the same action must look different, or no machine could play every strategy. */
static void tell_siblings_apart(struct observations *self)
{
    const struct treeplex *treeplex = self->treeplex;
    struct map taken = {0};
    for (int index = 0; index < treeplex->set_count; index++) {
        while (map_intern(&taken, map_pair(treeplex->parent[index], self->fine[index]), index) !=
               index) {
            char *name = text_format("%s #%d", names_at(&self->names, self->fine[index]),
                                     set_at(self, index)->number);
            self->fine[index] = names_intern(&self->names, name);
            free(name);
        }
    }
    map_free(&taken);
}

struct observations observations_new(const struct tree *tree, int player)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    struct observations self = {.tree = tree,
                                .player = player,
                                .treeplex = treeplex,
                                .coarse = memory_new(treeplex->set_count, sizeof(int)),
                                .fine = memory_new(treeplex->set_count, sizeof(int))};
    bool unlabelled = false;
    for (int index = 0; index < treeplex->set_count; index++) {
        const char *suffix = label_suffix(tree, set_at(&self, index));
        self.fine[index] = *suffix && *suffix != '#' ? intern_valid(&self.names, suffix) : -1;
        unlabelled |= self.fine[index] < 0;
    }
    if (unlabelled)
        observe_moves(&self);
    if (names_count(&self.names) > 0)
        tell_siblings_apart(&self);
    for (int index = 0; index < treeplex->set_count; index++) {
        const int signal = set_at(&self, index)->signal;
        self.coarse[index] =
            signal ? intern_valid(&self.names, tree_text(tree, signal)) : self.fine[index];
    }
    return self;
}

void observations_free(struct observations *self)
{
    names_free(&self->names);
    free(self->coarse);
    free(self->fine);
}
