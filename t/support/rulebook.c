#include "rulebook.h"

static const char *const FORMS[PIECES] = {
    [READ_N] = "n",
    [READ_F] = "f(#)",
    [PLUS] = "(# + #)",
    [MINUS] = "(# - #)",
    [TIMES] = "(# * #)",
    [QUOTIENT] = "(# / #)",
    [MODULO] = "(# mod #)",
    [LEAST] = "min(#, #)",
    [ABSOLUTE] = "abs(#)",
    [CHOOSE] = "(if ? then # else #)",
    [EXCLUSIVE] = "xor(abs(#), abs(#))",
    [COUNT] = "count(@: 0..2. ?)",
    [SUM] = "sum(@: 0..n. #)",
    [READ_P] = "p(#)",
    [READ_Q] = "q",
    [LESS] = "(# < #)",
    [AT_LEAST] = "(# >= #)",
    [SAME] = "(# = #)",
    [BETWEEN] = "(# in 1..#)",
    [NOT] = "(not ?)",
    [AND] = "(? and ?)",
    [OR] = "(? or ?)",
    [IMPLIES] = "(? -> ?)",
    [ALL] = "(forall @: 0..2. ?)",
    [SOME] = "(exists @ in {0, 2}: ?)",
    [LAST] = "(last($) = %(#))",
    [DOES] = "($ does %(#))",
    [NEXT] = "next(?)",
};

/* Takes over the text. */
static const struct phrase *keep(struct rulebook *self, struct phrase phrase)
{
    LIST_PUSH(self->phrases, memory_copy(&phrase, 1, sizeof(phrase)));
    return self->phrases.items[self->phrases.count - 1];
}

static const struct phrase *constant(struct rulebook *self, int value)
{
    return keep(self, (struct phrase){
                          .piece = CONSTANT, .number = value, .text = text_format("%d", value)});
}

static const struct phrase *wrapped(struct rulebook *self, const struct phrase *number, int size)
{
    return keep(self, (struct phrase){MODULO,
                                      0,
                                      {number, constant(self, size)},
                                      text_format("(%s mod %d)", number->text, size)});
}

/* Mostly it is kept in range, so that some games have no fault. */
static const struct phrase *sample_below(struct rulebook *self, int bound, int size, int locals,
                                         int may)
{
    const struct phrase *number = sample_number(self, size, locals, may);
    return may & MAY_FAIL && random_chance(self->random, 0.04) ? number
                                                               : wrapped(self, number, bound);
}

static const struct phrase *sample_part(struct rulebook *self, const struct phrase *whole,
                                        int place, int size, int locals, int may)
{
    if (whole->piece == READ_F)
        return sample_below(self, 2, size, locals, may);
    if ((whole->piece == QUOTIENT || whole->piece == MODULO) && place == 1 &&
        !(may & MAY_FAIL && random_chance(self->random, 0.1)))
        return constant(self, random_between(self->random, 2, 3) *
                                  (random_chance(self->random, 0.2) ? -1 : 1));
    return sample_number(self, size, locals, may);
}

static const struct phrase *sample_form(struct rulebook *self, enum piece piece, int size,
                                        int locals, int may)
{
    struct phrase phrase = {.piece = piece, .number = random_below(self->random, PLAYERS * VERBS)};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int count = 0;
    may &= piece == NEXT ? ~(MAY_FORESEE | MAY_RECALL) : ~0;
    self->recalls |= piece == LAST;
    for (const char *sign = FORMS[piece]; *sign; sign++) {
        if (*sign == '#' || *sign == '?') {
            phrase.parts[count] = *sign == '#'
                                      ? sample_part(self, &phrase, count, size - 1, locals, may)
                                      : sample_truth(self, size - 1, locals, may);
            fputs(phrase.parts[count++]->text, out);
        } else if (*sign == '@' || *sign == '$') {
            fprintf(out, *sign == '@' ? "k%d" : "a%d",
                    *sign == '@' ? locals++ : phrase.number / VERBS);
        } else {
            fputc(*sign == '%' ? 'u' + phrase.number % VERBS : *sign, out);
        }
    }
    phrase.text = text_end(&builder);
    return keep(self, phrase);
}

const struct phrase *sample_number(struct rulebook *self, int size, int locals, int may)
{
    const enum piece piece =
        (enum piece)random_between(self->random, CONSTANT, size > 0 ? SUM : READ_N);
    const int local = locals ? random_below(self->random, locals) : 0;
    if (piece == LOCAL && locals > 0)
        return keep(self, (struct phrase){
                              .piece = LOCAL, .number = local, .text = text_format("k%d", local)});
    return piece <= LOCAL ? constant(self, random_below(self->random, 4))
                          : sample_form(self, piece, size, locals, may);
}

/* Within `next`, q would depend on itself. */
const struct phrase *sample_truth(struct rulebook *self, int size, int locals, int may)
{
    const enum piece piece =
        (enum piece)random_between(self->random, READ_P, size > 0 ? NEXT : SAME);
    if ((piece == LAST && !(may & MAY_RECALL)) || (piece == DOES && !(may & MAY_ACT)) ||
        (piece == NEXT && !(may & MAY_FORESEE)) ||
        (piece == READ_Q && self->is_in_axiom && !(may & MAY_FORESEE)))
        return sample_truth(self, size, locals, may);
    return sample_form(self, piece, size, locals, may);
}

static struct change sample_change(struct rulebook *self, FILE *out, int cell, int locals, int may)
{
    struct change change = {.loops = cell == CELL_P && random_chance(self->random, 0.3),
                            .cell = cell};
    if (change.loops)
        fprintf(out, "forall k%d: 0..2. ", locals++);
    change.guard = sample_truth(self, 1, locals, may);
    change.index = change.loops
                       ? keep(self, (struct phrase){.piece = LOCAL,
                                                    .number = locals - 1,
                                                    .text = text_format("k%d", locals - 1)})
                       : sample_below(self, cell == CELL_P ? 3 : 2, 1, locals, may);
    change.value = cell == CELL_P ? sample_truth(self, 1, locals, may)
                                  : sample_below(self, cell == CELL_N ? 4 : 3, 2, locals, may);
    fprintf(out, "if %s then ", change.guard->text);
    if (cell == CELL_N)
        fprintf(out, "n := %s", change.value->text);
    else
        fprintf(out, "%c(%s) := %s", cell == CELL_P ? 'p' : 'f', change.index->text,
                change.value->text);
    return change;
}

/* Agents that move at once mostly keep to fluents of their own. */
static void sample_action(struct rulebook *self, FILE *out, int agent, int verb, int may)
{
    static const int cells[] = {CELL_P, CELL_N, CELL_F};
    self->possible[agent][verb] = sample_truth(self, 2, 1, may);
    fprintf(out, "action %c(k0: 0..2) by a%d when %s or k0 = %d then ", 'u' + verb, agent,
            self->possible[agent][verb]->text, verb ? 3 : 0);
    const int first = random_below(self->random, 3);
    for (int i = 0; i < EFFECTS; i++) {
        const int own = self->alternates || random_chance(self->random, 0.1) ? first + i
                        : agent                                              ? 1 + i
                                                                             : 0;
        self->effects[agent][verb][i] = sample_change(self, out, cells[own % 3], 1, may | MAY_ACT);
        fputs(i + 1 < EFFECTS ? "; " : "\n", out);
    }
}

struct rulebook rulebook_new(struct random *random)
{
    struct rulebook self = {.random = random,
                            .alternates = random_chance(random, 0.6),
                            .is_unknown = random_chance(random, 0.2)};
    const int may = MAY_FAIL | (random_chance(random, 0.3) ? MAY_RECALL : 0);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out,
            "agents a0, a1%s\nfluent p(0..2) initially {1}, q\nfluent n: 0..3 initially %s\n"
            "fluent f(i: 0..1): 0..2 initially 2 * i\nstart n >= 1\n",
            self.alternates ? " alternate" : "", self.is_unknown ? "any" : "1");
    for (int i = 0; i < PLAYERS * VERBS; i++)
        sample_action(&self, out, i / VERBS, i % VERBS, may);
    if (random_chance(random, 0.3)) {
        self.trigger = sample_truth(&self, 2, 0, may | MAY_ACT);
        fprintf(out, "on %s then ", self.trigger->text);
        self.joint = sample_change(&self, out, CELL_N, 0, may | MAY_ACT);
    }
    if (random_chance(random, 0.3)) {
        self.forbidden = sample_form(&self, DOES, 1, 0, may);
        fprintf(out, "\nforbid %s", self.forbidden->text);
    }
    if (random_chance(random, 0.3)) {
        self.end = sample_form(&self, AND, 2, 0, may);
        fprintf(out, "\nend when %s", self.end->text);
    }
    self.is_in_axiom = true;
    self.axiom = sample_truth(&self, 3, 0, may | MAY_ACT | MAY_FORESEE);
    self.is_in_axiom = false;
    fprintf(out, "\nnext q = %s\n", self.axiom->text);
    self.text = text_end(&builder);
    return self;
}

void rulebook_free(struct rulebook *self)
{
    for (int i = 0; i < self->phrases.count; i++) {
        free(self->phrases.items[i]->text);
        free(self->phrases.items[i]);
    }
    free(self->phrases.items);
    free(self->text);
}
