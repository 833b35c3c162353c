/* A ranked search of the commands, formats, families, views, settings and the glossary.
 *
 * Texts are cut into words, and each word is reduced to a stem. An entry matches if it has every
 * stem of the query, and scores by where: in its name, in its summary, or in the rest. */
#include "help_search.h"

#include <ctype.h>
#include <string.h>

#include "../command.h"
#include "../session/source.h"

enum { SHORTEST_BEGINNING = 3 };
enum { IN_DETAILS = 2, IN_SUMMARY = 8, IN_NAME = 24, AS_NAME = 100 };

struct entry {
    const char *kind, *name, *summary;
    const char *details; /* or NULL */
    const struct option_spec *options;
    const char *more; /* further words that describe it, or NULL */
};

struct match {
    json_t *fields;
    int score, place;
    bool is_whole;
};

struct search {
    char *phrase;
    text_list stems;
    LIST(struct match) matches;
};

/* Makes a word's singular and its plural alike. The stem need not be a word. */
static void reduce(char *word)
{
    static const struct {
        const char *ending, *stem;
    } endings[] = {
        {.ending = "ices", .stem = ""}, {.ending = "ice", .stem = ""},
        {.ending = "ies", .stem = "y"}, {.ending = "ium", .stem = "ia"},
        {.ending = "ss", .stem = "ss"}, {.ending = "es", .stem = ""},
        {.ending = "ex", .stem = ""},   {.ending = "ix", .stem = ""},
        {.ending = "ae", .stem = "a"},  {.ending = "s", .stem = ""},
        {.ending = "e", .stem = ""},
    };
    const size_t length = strlen(word);
    for (int i = 0; i < COUNT_OF(endings); i++) {
        const size_t cut = strlen(endings[i].ending);
        if (length < cut + SHORTEST_BEGINNING ||
            !text_equal(word + length - cut, endings[i].ending))
            continue;
        /* Lest "plane" find "plan", a final e goes only where the plural adds a syllable. */
        const bool hisses = strchr("sxzh", word[length - cut - 1]) != NULL;
        if (*endings[i].ending == 'e' && endings[i].ending[1] != 'x' && !hisses)
            continue;
        memcpy(word + length - cut, endings[i].stem, strlen(endings[i].stem) + 1);
        return;
    }
}

static bool is_letter(char character)
{
    return isalnum((unsigned char)character) || (unsigned char)character >= 0x80;
}

/* A new text of the stems, with a blank before and after each. */
static char *stems_of(const char *text)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputc(' ', out);
    while (*text) {
        size_t length = 0;
        while (is_letter(text[length]))
            length++;
        char *word = text_slice(text, length);
        for (size_t i = 0; i < length; i++)
            word[i] = (char)tolower((unsigned char)word[i]);
        reduce(word);
        fprintf(out, "%s%s", word, length ? " " : "");
        free(word);
        text += length ? length : 1;
    }
    return text_end(&builder);
}

const struct definition *help_find_term(const char *query)
{
    char *wanted = stems_of(query);
    const struct definition *found = NULL;
    for (int i = 0; !found && glossary_at(i); i++) {
        char *own = stems_of(glossary_at(i)->word);
        found = text_equal(own, wanted) ? glossary_at(i) : NULL;
        free(own);
    }
    free(wanted);
    return found;
}

static char *stems_of_rest(const struct entry *entry)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%s %s", entry->details ? entry->details : "", entry->more ? entry->more : "");
    for (const struct option_spec *option = entry->options; option && option->name; option++) {
        fprintf(out, " %s %s", option->name, option->help);
        for (int i = 0; option->type == OPTION_CHOICE && option_value_at(option, i); i++)
            fprintf(out, " %s", option_value_at(option, i));
    }
    char *text = text_end(&builder);
    char *stems = stems_of(text);
    free(text);
    return stems;
}

/* The score of a stem in an entry's name, summary and rest. */
static int score_of(char *const parts[3], const char *stem, bool as_whole)
{
    static const int weights[] = {IN_NAME, IN_SUMMARY, IN_DETAILS};
    if (!as_whole && strlen(stem) < SHORTEST_BEGINNING)
        return 0;
    char *needle = text_format(" %s%s", stem, as_whole ? " " : "");
    int score = 0;
    for (int i = 0; i < COUNT_OF(weights); i++)
        score += strstr(parts[i], needle) ? weights[i] : 0;
    free(needle);
    return score;
}

static void consider(struct search *self, struct entry entry)
{
    char *const parts[] = {stems_of(entry.name), stems_of(entry.summary), stems_of_rest(&entry)};
    struct match match = {.place = self->matches.count, .is_whole = true};
    bool has_all = self->stems.count > 0;
    for (int i = 0; has_all && i < self->stems.count; i++) {
        const int whole = score_of(parts, self->stems.items[i], true);
        const int score = whole ? whole : score_of(parts, self->stems.items[i], false);
        match.is_whole &= whole > 0;
        match.score += score;
        has_all = score > 0;
    }
    /* Words that stand together count for more. */
    for (int i = 0; i < COUNT_OF(parts); i++)
        match.score += strstr(parts[i], self->phrase) ? self->stems.count * IN_DETAILS : 0;
    match.score += text_equal(parts[0], self->phrase) ? AS_NAME : 0;
    if (has_all) {
        match.fields = json_pack("{sssssssb}", "kind", entry.kind, "name", entry.name, "summary",
                                 entry.summary, "whole", match.is_whole);
        LIST_PUSH(self->matches, match);
    }
    for (int i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

/* A command is also found by the title of its group and by its usage, and `load` by its formats. */
static void consider_commands(struct search *self, const struct command_group *group)
{
    for (const struct command *command = group->commands; command->name; command++) {
        struct text_builder builder;
        fprintf(text_begin(&builder), "%s ", group->title);
        command_write_usage(builder.stream, command);
        for (int i = 0; text_equal(command->name, "load") && format_at(i); i++)
            fprintf(builder.stream, " %s %s", format_at(i)->extension, format_at(i)->summary);
        char *more = text_end(&builder);
        consider(self, (struct entry){.kind = "command",
                                      .name = command->name,
                                      .summary = command->summary,
                                      .details = command->details,
                                      .options = command->options,
                                      .more = more});
        free(more);
    }
}

static void consider_formats(struct search *self)
{
    for (int i = 0; format_at(i); i++) {
        char *name = text_format(".%s", format_at(i)->extension);
        consider(self, (struct entry){.kind = "format",
                                      .name = name,
                                      .summary = format_at(i)->summary,
                                      .options = format_at(i)->options,
                                      .more = "format file"});
        free(name);
    }
}

static void consider_others(struct search *self)
{
    for (int i = 0; generator_at(i); i++)
        consider(self, (struct entry){.kind = "family",
                                      .name = generator_at(i)->name,
                                      .summary = generator_at(i)->summary,
                                      .options = generator_at(i)->options,
                                      .more = "family generator"});
    for (int i = 0; view_at(i); i++)
        consider(self, (struct entry){.kind = "view",
                                      .name = view_at(i)->name,
                                      .summary = view_at(i)->summary,
                                      .more = "view"});
    for (const struct option_spec *setting = session_settings; setting->name; setting++)
        consider(self, (struct entry){.kind = "setting",
                                      .name = setting->name,
                                      .summary = setting->help,
                                      .more = "setting"});
    for (int i = 0; glossary_at(i); i++)
        consider(self, (struct entry){.kind = "word",
                                      .name = glossary_at(i)->word,
                                      .summary = glossary_at(i)->meaning});
}

/* A definition is long, and would otherwise crowd out the commands that do the thing. */
static int rank_of(const struct match *match)
{
    const bool is_term = text_equal(result_get_text(match->fields, "kind"), "word");
    return is_term && match->score < AS_NAME ? match->score / 4 : match->score;
}

static int best_first(const void *a, const void *b)
{
    const struct match *first = a;
    const struct match *second = b;
    if (first->is_whole != second->is_whole)
        return second->is_whole - first->is_whole;
    if (rank_of(first) != rank_of(second))
        return rank_of(second) - rank_of(first);
    return first->place - second->place;
}

json_t *help_search(const char *query)
{
    struct search self = {.phrase = stems_of(query)};
    for (const char *at = self.phrase + 1; *at; at += strcspn(at, " ") + 1)
        LIST_PUSH(self.stems, text_slice(at, strcspn(at, " ")));
    for (int i = 0; command_group_at(i); i++)
        consider_commands(&self, command_group_at(i));
    consider_formats(&self);
    consider_others(&self);
    if (self.matches.count > 1)
        qsort(self.matches.items, self.matches.count, sizeof(struct match), best_first);
    json_t *list = json_array();
    for (int i = 0; i < self.matches.count; i++)
        json_array_append_new(list, self.matches.items[i].fields);
    free(self.matches.items);
    text_list_clear(&self.stems);
    free(self.phrase);
    return list;
}
