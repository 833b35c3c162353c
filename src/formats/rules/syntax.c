#include "syntax.h"

#include "entente/syntax/formula.h"

void syntax_free(struct syntax *self)
{
    for (int i = 0; i < self->nodes.count; i++) {
        free(self->nodes.items[i]->parts.items);
        free(self->nodes.items[i]->members);
        free(self->nodes.items[i]);
    }
    free(self->nodes.items);
    free(self->declarations.items);
    names_free(&self->targets);
}

struct declaration *next_declaration(const struct syntax *self, const struct declaration *after,
                                     enum keyword keyword)
{
    for (int i = after ? (int)(after - self->declarations.items) + 1 : 0;
         i < self->declarations.count; i++)
        if (self->declarations.items[i].keyword == keyword)
            return &self->declarations.items[i];
    return NULL;
}

struct node *node_new(struct syntax *self, enum node_kind kind, const struct word *first)
{
    struct node *node = memory_new(1, sizeof(*node));
    *node = (struct node){.kind = kind,
                          .words = self->words,
                          .first = first,
                          .end = self->words->next,
                          .name = first->text};
    LIST_PUSH(self->nodes, node);
    return node;
}

struct node *node_add(const struct syntax *self, struct node *whole, struct node *part)
{
    if (!whole || !part)
        return NULL;
    LIST_PUSH(whole->parts, part);
    whole->end = self->words->next;
    whole->depth = part->depth < whole->depth ? whole->depth : part->depth + 1;
    if (whole->depth <= FORMULA_MAX_DEPTH)
        return whole;
    node_fail(part, self->words->error, "a formula may nest at most %d deep", FORMULA_MAX_DEPTH);
    return NULL;
}

bool node_blame(const struct node *node, struct error *error)
{
    return words_blame(&(struct words){.origin = node->words->origin, .error = error}, node->first);
}

bool node_fail(const struct node *node, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    error_set(error, "%s", message);
    free(message);
    return node_blame(node, error);
}

void words_write(FILE *out, const struct words *words, const struct word *first,
                 const struct word *end)
{
    for (const struct word *word = first; word < end; word++)
        fprintf(out, "%s%.*s", word > first && word->offset > word[-1].end ? " " : "",
                word->end - word->offset, words->origin.text + word->offset);
}
