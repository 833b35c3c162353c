/* Programs as S-expressions, read by recursive descent. */
#include <string.h>
#include <strings.h>

#include "entente/base/sexp.h"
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
    struct sexp_scanner words;
    struct error *error;
    struct program *program;
    int size;
};

static bool refuse(const struct reader *self, const char *message)
{
    return error_at(self->error, &self->words.lines.place, self->words.offset, "%s", message);
}

static int find_symbol(const struct reader *self, int first, int end)
{
    for (int symbol = first; symbol < end; symbol++)
        if ((int)strlen(SYMBOLS[symbol]) == self->words.length &&
            strncasecmp(SYMBOLS[symbol], sexp_scanned(&self->words), self->words.length) == 0)
            return symbol;
    refuse(self, first == 0 ? "expected a function: + - *2 /2 ->90 inv dot if-dot if>="
                            : "expected Tile, Hole, Ag1 to Ag9, or '(' and a function");
    return -1;
}

static bool read_tree(struct reader *self)
{
    const bool is_call = *sexp_scanned(&self->words) == '(';
    if (self->size == PROGRAM_MAX_SIZE)
        return refuse(self, "a program has at most 255 symbols");
    if (is_call)
        sexp_scan(&self->words);
    const int symbol =
        is_call ? find_symbol(self, 0, GENE_TILE) : find_symbol(self, GENE_TILE, GENE_SYMBOLS);
    if (symbol < 0)
        return false;
    const int first = self->size++;
    sexp_scan(&self->words);
    if (is_call) {
        const int arity = gene_arity(symbol);
        int read = 0;
        for (; read < arity && *sexp_scanned(&self->words) != ')'; read++)
            if (!read_tree(self))
                return false;
        if (read < arity || *sexp_scanned(&self->words) != ')')
            return error_at(self->error, &self->words.lines.place, self->words.offset,
                            "%s takes %d argument%s, and then ')'", SYMBOLS[symbol], arity,
                            text_plural(arity));
        sexp_scan(&self->words);
    }
    self->program->genes[first] = (struct gene){(uint8_t)symbol, (uint8_t)(self->size - first)};
    return true;
}

bool programs_read(struct programs *self, const char *text, const char *file, struct error *error)
{
    struct reader reader = {.words = sexp_scanner_new(text, file), .error = error};
    bool valid = true;
    for (self->count = 0; valid && (self->count == 0 || reader.words.length > 0); self->count++) {
        reader.program = &self->each[self->count];
        reader.size = 0;
        valid = self->count < BOARD_MAX_AGENTS
                    ? read_tree(&reader)
                    : refuse(&reader, "a file has at most 10 programs, one for each agent");
    }
    line_reader_free(&reader.words.lines);
    return valid;
}
