/* Finds where the word that is being typed begins, and writes the candidates for it.
 *
 * A name may hold blanks, commas and signs, so `hacl(a,` may be one word or the start of three. The
 * longest end of the line that begins some candidate is taken for the word. */
#include "candidates.h"

#include <string.h>
#include <strings.h>

#include "entente/base/scanner.h"
#include "entente/syntax/formula.h"

enum { MOST_WORDS = 2000, LONGEST_UNQUOTED = 400 };

static bool is_quoted(const struct completion *completion)
{
    return completion->line[completion->start] == '"';
}

static void add(struct completion *completion, const char *word, const char *suffix,
                void (*write)(FILE *out, const char *word))
{
    struct text_builder builder;
    (is_quoted(completion) ? text_write_quoted : write)(text_begin(&builder), word);
    char *text = text_end(&builder);
    /* A folder's quotation stays open, so that typing can go on inside it. */
    if (*suffix == '/' && text[0] == '"')
        text[strlen(text) - 1] = 0;
    LIST_PUSH(completion->words, text_format("%s%s", text, suffix));
    free(text);
}

void offer(struct completion *completion, const char *word, const char *suffix)
{
    if (completion->admits == ADMITS_ANYTHING && text_starts_with(word, completion->prefix))
        add(completion, word, suffix, text_write_name);
}

void offer_keyword(struct completion *completion, const char *word, const char *suffix)
{
    if (!is_quoted(completion))
        offer(completion, word, suffix);
}

static void write_plainly(FILE *out, const char *text)
{
    fputs(text, out);
}

void offer_phrase(struct completion *completion, const char *phrase)
{
    if (strncasecmp(phrase, completion->prefix, strlen(completion->prefix)) == 0)
        add(completion, phrase, "", write_plainly);
}

static void write_name(FILE *out, const char *name, void (*write)(FILE *out, const char *name))
{
    static const char *const keywords[] = {"all", "as", "reset", "*"};
    for (int i = 0; i < COUNT_OF(keywords); i++)
        if (strcasecmp(name, keywords[i]) == 0)
            write = text_write_quoted;
    write(out, name);
}

static void write_as_word(FILE *out, const char *name)
{
    write_name(out, name, text_write_name);
}

static void write_in_formula(FILE *out, const char *name)
{
    write_name(out, name, formula_write_name);
}

void offer_name(struct completion *completion, const char *name, const char *suffix)
{
    if (completion->admits == ADMITS_FORMULA_NAMES && !completion->in_formula)
        return;
    if (!text_starts_with(name, completion->prefix))
        return;
    if (!completion->common)
        completion->common = text_copy(name);

    /* The editor inserts what all candidates share, so no name that shares less may be left out. */
    size_t shared = 0;
    while (completion->common[shared] && completion->common[shared] == name[shared])
        shared++;
    if (completion->words.count >= MOST_WORDS && !completion->common[shared])
        return;
    completion->common[shared] = 0;
    add(completion, name, suffix,
        completion->in_formula && !completion->writes_terms ? write_in_formula : write_as_word);
}

void offer_names(struct completion *completion, const struct names *names, const char *suffix)
{
    for (int i = 0; i < names_count(names); i++)
        offer_name(completion, names_at(names, i), suffix);
}

static bool divides_words(const struct completion *completion, char character)
{
    return strchr(" \t{}=", character) || (character == ',' && completion->in_braces);
}

/* Returns where the last plain word or open quotation begins. No word begins before `earliest`. */
static int find_last_word(struct completion *completion, int *earliest)
{
    const char *line = completion->line;
    bool quoted = false;
    int start = 0;
    for (int i = 0; line[i]; i++) {
        if (quoted && line[i] == '\\' && line[i + 1]) {
            i++;
        } else if (line[i] == '"') {
            quoted = !quoted;
            start = quoted ? i : start;
            *earliest = quoted ? i : i + 1;
        } else if (!quoted && divides_words(completion, line[i])) {
            start = i + 1;
            if (line[i] == '{' || line[i] == '}') {
                completion->in_braces = line[i] == '{';
                *earliest = start;
            }
        }
    }
    return start;
}

static char *read_prefix(const struct completion *completion)
{
    if (!is_quoted(completion))
        return text_copy(completion->line + completion->start);
    token_list tokens = {0};
    struct error unclosed = {0};
    tokens_scan(&tokens, &(struct place){.text = completion->line}, completion->start,
                &(struct token_syntax){.separators = "", .symbols = ""}, &unclosed);
    /* After a closing quote there is nothing to complete, and no candidate has a line end. */
    char *prefix = text_copy(unclosed.message ? tokens.items[0].text : "\n");
    error_clear(&unclosed);
    tokens_free(&tokens);
    return prefix;
}

static void gather_at(struct completion *completion, int start, enum admits admits,
                      void (*gather)(struct completion *))
{
    completion->start = start;
    completion->admits = admits;
    completion->prefix = read_prefix(completion);
    gather(completion);
    free(completion->prefix);
    free(completion->common);
    completion->prefix = completion->common = NULL;
}

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_distinct(text_list *words)
{
    if (words->count < 2)
        return;
    qsort(words->items, words->count, sizeof(char *), alphabetically);
    int kept = 1;
    for (int i = 1; i < words->count; i++) {
        if (text_equal(words->items[i], words->items[kept - 1]))
            free(words->items[i]);
        else
            words->items[kept++] = words->items[i];
    }
    words->count = kept;
}

void candidates_collect(struct completion *completion, void (*gather)(struct completion *))
{
    const char *line = completion->line;
    const int length = (int)strlen(line);
    int earliest = 0;
    const int plain = find_last_word(completion, &earliest);
    const bool in_quotes = line[plain] == '"' && earliest == plain;
    if (earliest < length - LONGEST_UNQUOTED)
        earliest = length - LONGEST_UNQUOTED;
    if (plain < earliest || in_quotes)
        gather_at(completion, plain, ADMITS_ANYTHING, gather);
    for (int at = earliest; !in_quotes && at <= length && completion->words.count == 0; at++) {
        if (at == plain)
            gather_at(completion, at, ADMITS_ANYTHING, gather);
        else if (at > 0 && divides_words(completion, line[at - 1]))
            gather_at(completion, at, ADMITS_NAMES, gather);
        else if (at > 0 && strchr("(,+-*/<>![&|", line[at - 1]))
            gather_at(completion, at, ADMITS_FORMULA_NAMES, gather);
    }
    if (completion->words.count == 0)
        completion->start = plain;
    sort_distinct(&completion->words);
}
