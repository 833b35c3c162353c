/* Parsing the values of options against their tables, with a suggestion for a near miss. */
#include "entente/base/option.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Each even entry means yes. Only the first pair is advertised. */
static const char *flag_word(int index)
{
    static const char *const words[] = {"yes", "no", "true", "false", "on", "off", "1", "0", NULL};
    return words[index];
}

json_t *options_new(const struct option_spec *table)
{
    json_t *values = json_object();
    struct error unused = {0};
    for (; table && table->name; table++)
        if (table->fallback)
            option_parse(table, table->fallback, values, &unused);
    error_clear(&unused);
    return values;
}

const struct option_spec *options_find(const struct option_spec *table, const char *name,
                                       struct error *error)
{
    for (const struct option_spec *option = table; option && option->name; option++)
        if (strcasecmp(option->name, name) == 0)
            return option;
    struct near_miss miss = {.word = name};
    struct text_builder known;
    FILE *out = text_begin(&known);
    for (const struct option_spec *option = table; option && option->name; option++) {
        near_miss_consider(&miss, option->name);
        fprintf(out, "%s%s", option == table ? "" : ", ", option->name);
    }
    char *list = text_end(&known);
    if (miss.best) {
        error_set(error, "unknown option '%s'", name);
        error_suggest(error, &miss);
    } else {
        error_set(error, "unknown option '%s'; there are %s", name, *list ? list : "none here");
    }
    free(list);
    return NULL;
}

const char *option_value_at(const struct option_spec *option, int index)
{
    if (option->type == OPTION_FLAG)
        return index < 2 ? flag_word(index) : NULL;
    return option->type == OPTION_CHOICE ? option->choice(index) : NULL;
}

int option_choice_index(const char *(*choice)(int index), const char *value)
{
    for (int i = 0; choice(i); i++)
        if (strcasecmp(choice(i), value) == 0)
            return i;
    return -1;
}

void option_write_values(FILE *out, const struct option_spec *option)
{
    for (int i = 0; option_value_at(option, i); i++)
        fprintf(out, "%s%s", i ? "|" : "", option_value_at(option, i));
    if (!option_value_at(option, 0))
        fputs(option->type == OPTION_INTEGER  ? "N"
              : option->type == OPTION_NUMBER ? "X"
                                              : "TEXT",
              out);
}

static bool parse_choice(const struct option_spec *option, const char *text, json_t *values,
                         struct error *error)
{
    const int index =
        option_choice_index(option->type == OPTION_FLAG ? flag_word : option->choice, text);
    if (index >= 0) {
        result_put(values, option->name,
                   option->type == OPTION_FLAG ? json_boolean(index % 2 == 0)
                                               : result_text(option->choice(index)));
        return true;
    }
    struct near_miss miss = {.word = text};
    for (int i = 0; option_value_at(option, i); i++)
        near_miss_consider(&miss, option_value_at(option, i));
    struct text_builder builder;
    option_write_values(text_begin(&builder), option);
    char *allowed = text_end(&builder);
    error_set(error, "%s is one of %s, not '%s'", option->name, allowed, text);
    free(allowed);
    return error_suggest(error, &miss);
}

static bool parse_number(const struct option_spec *option, const char *text, json_t *values,
                         struct error *error)
{
    const bool whole = option->type == OPTION_INTEGER;
    double number = 0;
    if (!text_to_number(text, &number) || (whole && number != floor(number)) ||
        number < option->least || number > option->most)
        return error_set(error, "%s is a %snumber from %.15g to %.15g, not '%s'", option->name,
                         whole ? "whole " : "", option->least, option->most, text);
    result_put_number(values, option->name, number);
    return true;
}

bool option_parse(const struct option_spec *option, const char *text, json_t *values,
                  struct error *error)
{
    if (option->type == OPTION_FLAG || option->type == OPTION_CHOICE)
        return parse_choice(option, text, values, error);
    if (option->type != OPTION_TEXT)
        return parse_number(option, text, values, error);
    result_put_text(values, option->name, text);
    return true;
}
