/* Programs as S-expressions, read by recursive descent. A comment runs from ; to the line's end. */
#include <string.h>
#include <strings.h>

#include "entente/base/scanner.h"
#include "entente/sim/program.h"

static const char *const SYMBOLS[GENE_SYMBOLS] = {
    "+",    "-",   "*2",  "/2",  "->90", "inv", "dot", "if-dot", "if>=", "Tile",
    "Hole", "Ag1", "Ag2", "Ag3", "Ag4",  "Ag5", "Ag6", "Ag7",    "Ag8",  "Ag9"};

static void write_tree(FILE *out, const struct gene *gene)
{
    fprintf(out, "%s%s", gene->size > 1 ? "(" : "", SYMBOLS[gene->symbol]);
    for (const struct gene *part = gene + 1; part < gene + gene->size; part += part->size) {
        fputc(' ', out);
        write_tree(out, part);
    }
    fputs(gene->size > 1 ? ")" : "", out);
}

void programs_write(FILE *out, const struct programs *self)
{
    for (int i = 0; i < self->count; i++) {
        write_tree(out, self->each[i].genes);
        fputc('\n', out);
    }
}

struct reader {
    struct line_reader lines;
    int offset, length; /* of the word in hand, which is empty at the end */
    struct error *error;
    struct program *program;
    int size;
};

static const char *word_of(const struct reader *self)
{
    return self->lines.place.text + self->offset;
}

static void advance(struct reader *self)
{
    self->offset += self->length;
    for (;;) {
        self->offset += (int)strspn(word_of(self), " \t");
        self->length = *word_of(self) && strchr("()", *word_of(self))
                           ? 1
                           : (int)strcspn(word_of(self), " \t();");
        if (self->length > 0 || !line_reader_next(&self->lines))
            return;
        self->offset = 0;
    }
}

static bool refuse(const struct reader *self, const char *message)
{
    return error_at(self->error, &self->lines.place, self->offset, "%s", message);
}

static int find_symbol(const struct reader *self, int first, int end)
{
    for (int symbol = first; symbol < end; symbol++)
        if ((int)strlen(SYMBOLS[symbol]) == self->length &&
            strncasecmp(SYMBOLS[symbol], word_of(self), self->length) == 0)
            return symbol;
    refuse(self, first == 0 ? "expected a function: + - *2 /2 ->90 inv dot if-dot if>="
                            : "expected Tile, Hole, Ag1 to Ag9, or '(' and a function");
    return -1;
}

static bool read_tree(struct reader *self)
{
    const bool is_call = *word_of(self) == '(';
    if (self->size == PROGRAM_MAX_SIZE)
        return refuse(self, "a program has at most 255 symbols");
    if (is_call)
        advance(self);
    const int symbol =
        is_call ? find_symbol(self, 0, GENE_TILE) : find_symbol(self, GENE_TILE, GENE_SYMBOLS);
    if (symbol < 0)
        return false;
    const int first = self->size++;
    advance(self);
    if (is_call) {
        const int arity = gene_arity(symbol);
        int read = 0;
        for (; read < arity && *word_of(self) != ')'; read++)
            if (!read_tree(self))
                return false;
        if (read < arity || *word_of(self) != ')')
            return error_at(self->error, &self->lines.place, self->offset,
                            "%s takes %d argument%s, and then ')'", SYMBOLS[symbol], arity,
                            text_plural(arity));
        advance(self);
    }
    self->program->genes[first] = (struct gene){(uint8_t)symbol, (uint8_t)(self->size - first)};
    return true;
}

bool programs_read(struct programs *self, const char *text, const char *file, struct error *error)
{
    struct reader reader = {.lines = {.rest = text, .place = {file, 0, ""}}, .error = error};
    bool valid = true;
    advance(&reader);
    for (self->count = 0; valid && (self->count == 0 || reader.length > 0); self->count++) {
        reader.program = &self->each[self->count];
        reader.size = 0;
        valid = self->count < BOARD_MAX_AGENTS
                    ? read_tree(&reader)
                    : refuse(&reader, "a file has at most 10 programs, one for each agent");
    }
    line_reader_free(&reader.lines);
    return valid;
}
