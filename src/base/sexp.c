/* Reads S-expressions, as a stream of words or as a tree. */
#include "entente/base/sexp.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

/* Text that was pasted from a page has no-break spaces, and a DOS file may end in Ctrl-Z. */
static int blank_length(const char *text)
{
    if (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\x1a')
        return 1;
    return *text == *NO_BREAK_SPACE && text[1] == NO_BREAK_SPACE[1] ? 2 : 0;
}

/* A question mark begins a variable, even without a blank before it. */
static int word_length(const char *text)
{
    if (*text == '(' || *text == ')')
        return 1;
    int length = *text == '?';
    while (!strchr("();?", text[length]) && !blank_length(text + length))
        length++;
    return length;
}

void sexp_scan(struct sexp_scanner *self)
{
    self->offset += self->length;
    for (;;) {
        while (blank_length(sexp_scanned(self)))
            self->offset += blank_length(sexp_scanned(self));
        self->length = word_length(sexp_scanned(self));
        if (self->length > 0 || !line_reader_next(&self->lines))
            return;
        self->offset = 0;
    }
}

struct sexp_scanner sexp_scanner_new(const char *text, const char *file)
{
    struct sexp_scanner self = {.lines = {.rest = text, .place = {.file = file, .text = ""}}};
    sexp_scan(&self);
    return self;
}

static size_t count_words(const char *text)
{
    struct sexp_scanner scanner = sexp_scanner_new(text, NULL);
    size_t count = 0;
    for (; scanner.length > 0; sexp_scan(&scanner))
        count += *sexp_scanned(&scanner) != ')';
    line_reader_free(&scanner.lines);
    return count;
}

static const char *fold_word(struct names *words, const struct sexp_scanner *scanner)
{
    char *word = text_slice(sexp_scanned(scanner), scanner->length);
    for (char *at = word; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    const int number = names_intern(words, word);
    free(word);
    return names_at(words, number);
}

static bool build(struct sexp_tree *self, struct sexp_scanner *scanner, struct error *error)
{
    /* Each list that is open, and where its next element is to be linked. */
    const struct sexp *lists[SEXP_MAX_DEPTH + 1] = {self->root};
    const struct sexp **links[SEXP_MAX_DEPTH + 1] = {&self->root->first};
    const struct place *place = &scanner->lines.place;
    int depth = 0;
    for (struct sexp *last = self->root; scanner->length > 0; sexp_scan(scanner)) {
        const char sign = *sexp_scanned(scanner);
        if (sign == ')' && depth == 0)
            return error_at(error, place, scanner->offset, "this ')' closes nothing");
        if (sign == '(' && depth == SEXP_MAX_DEPTH)
            return error_at(error, place, scanner->offset, "brackets may nest at most %d deep",
                            SEXP_MAX_DEPTH);
        if (sign == ')') {
            depth--;
            continue;
        }
        *++last = (struct sexp){.word = sign == '(' ? NULL : fold_word(&self->words, scanner),
                                .line = place->line,
                                .offset = scanner->offset};
        *links[depth] = last;
        links[depth] = &last->next;
        if (sign == '(') {
            lists[++depth] = last;
            links[depth] = &last->first;
        }
    }
    if (depth == 0)
        return true;
    error_set(error, "this '(' is never closed");
    return sexp_blame(self, lists[depth], error);
}

bool sexp_read(struct sexp_tree *self, struct error *error)
{
    self->root = memory_new(1 + count_words(self->text), sizeof(struct sexp));
    self->root->line = 1;
    struct sexp_scanner scanner = sexp_scanner_new(self->text, self->file);
    const bool is_whole = build(self, &scanner, error);
    line_reader_free(&scanner.lines);
    return is_whole;
}

void sexp_free(struct sexp_tree *self)
{
    free(self->root);
    names_free(&self->words);
}

bool sexp_blame(const struct sexp_tree *self, const struct sexp *culprit, struct error *error)
{
    struct line_reader lines = {.rest = self->text, .place = {.file = self->file, .text = ""}};
    while (lines.place.line < culprit->line && line_reader_next(&lines))
        continue;
    error_locate(error, &lines.place, culprit->offset);
    line_reader_free(&lines);
    return false;
}

bool sexp_is(const struct sexp *expression, const char *word)
{
    return expression && expression->word && text_equal(expression->word, word);
}

const char *sexp_head(const struct sexp *list)
{
    return list && list->first && list->first->word ? list->first->word : "";
}

int sexp_count(const struct sexp *from)
{
    int count = 0;
    SEXP_EACH(element, from)
        count++;
    return count;
}
