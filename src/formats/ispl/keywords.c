/* The words of a file as MCMAS takes them. */
#include <string.h>

#include "entente/formats/ispl.h"

static bool is_keyword(const char *text)
{
    static const char keywords[] =
        " Semantics MultiAssignment SingleAssignment MA SA Agent RedStates GreenStates Actions "
        "Action Protocol Evolution Evaluation InitStates Groups Fairness Formulae end Environment "
        "Obsvars Lobsvars Vars boolean true false Other if and or LTL AG EG AX EX X F G AF EF A E "
        "U K GK GCK O DK ";
    for (const char *at = keywords; (at = strstr(at + 1, text));)
        if (at[-1] == ' ' && at[strlen(text)] == ' ')
            return true;
    return false;
}

static bool names_logic(const struct word *word)
{
    return text_equal(word->text, "LDL") ||
           ((text_equal(word->text, "CTL") || text_equal(word->text, "CDL")) &&
            word_is(word + 1, "*"));
}

static const char *keep_text(struct words *words, int offset, int end)
{
    char *text = text_slice(words->origin.text + offset, end - offset);
    const int number = names_intern(&words->texts, text);
    free(text);
    return names_at(&words->texts, number);
}

/* A number ends at its last digit, as in `x=1and`. A quoted word is never a keyword. */
void ispl_take_strictly(struct words *words)
{
    struct word *scanned = words->all.items;
    const int count = words->all.count;
    words->all.items = NULL;
    words->all.count = words->all.capacity = 0;
    for (int i = 0; i < count; i++) {
        struct word word = scanned[i];
        const int digits = word.kind == WORD_NAME ? (int)strspn(word.text, "0123456789") : 0;
        if (digits > 0) {
            const int end = word.offset + digits;
            LIST_PUSH(words->all, (struct word){.kind = WORD_NUMBER,
                                                .text = keep_text(words, word.offset, end),
                                                .offset = word.offset,
                                                .end = end,
                                                .line = word.line});
            word.offset = end;
            word.text = keep_text(words, word.offset, word.end);
        }
        if (word.kind == WORD_NAME && !is_keyword(word.text) && !names_logic(&scanned[i]))
            word.kind = WORD_QUOTED;
        LIST_PUSH(words->all, word);
    }
    words->next = words->all.items;
    free(scanned);
}
