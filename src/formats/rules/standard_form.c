/* The standard form of a strategy (Definition 12), as text. */
#include "spec_library.h"

enum { MOST_BYTES = 10000000 };

/* The picks and tests around the rule in hand. */
struct flattening {
    FILE *out;
    struct spec_library *library;
    int agent, visits;
    node_list binders, tests;
    text_list names;          /* of the binders */
    LIST(const char *) route; /* the strategies that led here */
    bool is_too_large;
};

static bool mentions(const struct node *node, const char *name)
{
    for (const struct word *word = node->first; word < node->end; word++)
        if (text_equal(word->text, name))
            return true;
    return false;
}

/* A pick moves in front of the tests around it, where its variable would hide a name of theirs. So
 * it would in a sort that is written again for the `next` variable. */
static char *harmless_name(const struct flattening *self, const struct node *binder,
                           const struct node *next)
{
    bool clashes =
        binder->sort && binder->sort == next->sort && mentions(binder->sort, binder->name);
    for (int i = 0; i < self->tests.count; i++)
        clashes |= mentions(self->tests.items[i], binder->name);
    char *name = text_copy(binder->name);
    for (int suffix = 2; clashes; suffix++) {
        free(name);
        name = text_format("%s_%d", binder->name, suffix);
        clashes = names_find(&binder->words->texts, name) >= 0;
        for (int i = 0; i < self->tests.count; i++)
            clashes |= mentions(self->tests.items[i], name);
    }
    return name;
}

/* Whether a word of a node is a variable. */
static bool is_variable_at(const struct node *node, const struct word *word)
{
    bool found = node->kind == NODE_LOCAL && node->first <= word && word < node->end;
    for (int i = 0; !found && i < node->parts.count; i++)
        found = is_variable_at(node_part(node, i), word);
    return found || (node->sort && is_variable_at(node->sort, word)) ||
           (node->filter && is_variable_at(node->filter, word));
}

static const char *new_name_at(const struct flattening *self, const struct node *node,
                               const struct word *word)
{
    for (int i = 0; i < self->binders.count; i++) {
        const struct node *binder = self->binders.items[i];
        if (!text_equal(self->names.items[i], binder->name) && binder->words == node->words &&
            word >= binder->first && text_equal(word->text, binder->name) &&
            is_variable_at(node, word))
            return self->names.items[i];
    }
    return NULL;
}

static void write_node(const struct flattening *self, const struct node *node)
{
    for (const struct word *word = node->first; word < node->end; word++) {
        const char *name = new_name_at(self, node, word);
        fputs(word > node->first && word->offset > word[-1].end ? " " : "", self->out);
        if (name)
            words_write_name(self->out, name);
        else
            words_write(self->out, node->words, word, word + 1);
    }
}

static void write_binders(const struct flattening *self)
{
    for (int i = 0; i < self->binders.count; i++) {
        const struct node *binder = self->binders.items[i];
        fputs(i ? ", " : " pick ", self->out);
        words_write_name(self->out, self->names.items[i]);
        fputs(": ", self->out);
        if (binder->sort)
            write_node(self, binder->sort);
        else
            write_domain(self->out, self->library->theory, &binder->domain);
    }
    fputs(self->binders.count ? "." : "", self->out);
}

/* Whether a test needs parentheses to be joined to others. A quantifier or an `if` within it would
 * reach over those that follow. */
static bool is_loose(const struct node *test)
{
    int open = 0;
    for (const struct word *word = test->first; word < test->end; word++) {
        open += word_is(word, "(") - word_is(word, ")");
        if (open == 0 &&
            (word_is(word, "forall") || word_is(word, "exists") || word_is(word, "if")))
            return true;
    }
    return test->kind == NODE_FOLD || test->kind == NODE_IF ||
           (test->kind >= NODE_IFF && test->kind <= NODE_OR);
}

static void write_rule(const struct flattening *self, const struct node *move)
{
    fputs("  |", self->out);
    write_binders(self);
    for (int i = 0; i < self->tests.count; i++) {
        const bool is_enclosed = self->tests.count > 1 && is_loose(self->tests.items[i]);
        fprintf(self->out, "%s%s", i ? " and " : " if ", is_enclosed ? "(" : "");
        write_node(self, self->tests.items[i]);
        fputs(is_enclosed ? ")" : "", self->out);
    }
    fputs(self->tests.count ? " do " : move->parts.count == 1 ? " if true do " : " ", self->out);
    write_node(self, move);
    fputc('\n', self->out);
}

static void flatten_strategy(struct flattening *self, const char *name);

static void flatten(struct flattening *self, const struct node *rule)
{
    const int binders = self->binders.count;
    const int tests = self->tests.count;
    for (int i = 0; rule->kind != NODE_MOVE && i < rule->parts.count; i++) {
        struct node *part = node_part(rule, i);
        if (part->kind >= NODE_ALL) {
            flatten(self, part);
        } else if (part->kind == NODE_BINDER) {
            LIST_PUSH(self->names, harmless_name(self, part, node_part(rule, i + 1)));
            LIST_PUSH(self->binders, part);
        }
        if (part->filter || (rule->kind == NODE_WHEN && i == 0))
            LIST_PUSH(self->tests, part->filter ? part->filter : part);
    }
    if (rule->kind == NODE_MOVE && node_part(rule, 0)->kind == NODE_ACTION)
        write_rule(self, rule);
    else if (rule->kind == NODE_MOVE)
        flatten_strategy(self, node_part(rule, 0)->name);
    while (self->names.count > binders)
        free(self->names.items[--self->names.count]);
    self->binders.count = binders;
    self->tests.count = tests;
}

/* A reference that following never came to may lead nowhere, in a circle, or past its limits. */
static bool may_enter(const struct flattening *self, const char *name)
{
    for (int i = 0; i < self->route.count; i++)
        if (text_equal(self->route.items[i], name))
            return false;
    return self->route.count <= SPEC_MAX_REFERENCES;
}

static void flatten_strategy(struct flattening *self, const char *name)
{
    if (!may_enter(self, name))
        return;
    self->is_too_large = self->visits >= GROUND_MAX_STEPS || ftell(self->out) >= MOST_BYTES;
    if (self->is_too_large)
        return;
    struct error ignored = {0};
    const struct syntax *syntax = spec_library_find(self->library, name, false, &ignored);
    self->visits++;
    LIST_PUSH(self->route, name);
    for (int i = 0; syntax && i < syntax->declarations.count; i++) {
        const struct declaration *strategy = &syntax->declarations.items[i];
        if (strategy->keyword == KEY_STRATEGY &&
            spec_is_for(self->library, strategy, name, self->agent))
            flatten(self, strategy->statement);
    }
    self->route.count--;
    error_clear(&ignored);
}

bool spec_write_standard(FILE *out, struct spec_library *self, const char *name, int agent,
                         struct error *error)
{
    struct flattening flattening = {.out = out, .library = self, .agent = agent};
    fputs("strategy ", out);
    words_write_name(out, name);
    fputs(" for ", out);
    words_write_name(out, names_at(&self->fork->agent_names, agent));
    fputc('\n', out);
    flatten_strategy(&flattening, name);
    free(flattening.binders.items);
    free(flattening.tests.items);
    free(flattening.names.items);
    free(flattening.route.items);
    return !flattening.is_too_large ||
           error_set(error,
                     "the standard form of %s is past the limit of 10 MB or 20,000,000 references",
                     name);
}
