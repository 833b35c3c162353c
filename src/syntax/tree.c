/* The nodes of a syntax tree. Their parser owns them all, so a failed parse frees nothing. */
#include "entente/syntax/parser.h"

void parser_clear(struct parser *self)
{
    for (int i = 0; i < self->nodes.count; i++) {
        free(self->nodes.items[i]->parts.items);
        free(self->nodes.items[i]->members);
        free(self->nodes.items[i]);
    }
    free(self->nodes.items);
    self->nodes = (node_list){0};
}

struct node *node_new(struct parser *self, enum node_kind kind, const struct word *first)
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

struct node *node_add(const struct parser *self, struct node *whole, struct node *part)
{
    if (!whole || !part)
        return NULL;
    LIST_PUSH(whole->parts, part);
    part->parent = whole;
    whole->end = self->words->next;
    whole->depth = part->depth < whole->depth ? whole->depth : part->depth + 1;
    if (whole->depth <= FORMULA_MAX_DEPTH || !self->dialect->is_shallow)
        return whole;
    node_fail(part, self->words->error, "a formula may nest at most %d deep", FORMULA_MAX_DEPTH);
    return NULL;
}

const struct node *node_leftmost(const struct node *node)
{
    while (node_is_infix(node))
        node = node_part(node, 0);
    return node;
}

bool node_blame(const struct node *node, struct error *error)
{
    return words_blame(&(struct words){.origin = node->words->origin, .error = error}, node->first);
}

bool node_fail(const struct node *node, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, format, arguments);
    va_end(arguments);
    return node_blame(node, error);
}
