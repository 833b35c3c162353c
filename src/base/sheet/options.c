/* The options that say how a table is written. */
#include "parts.h"

const char *sheet_separator_name(int index)
{
    static const char *const names[] = {"comma", "semicolon", "tab", "bar", "space", NULL};
    return names[index];
}

const char *sheet_decimal_name(int index)
{
    static const char *const names[] = {"point", "comma", NULL};
    return names[index];
}

static char chosen_sign(const char *(*choice)(int index), const char *name, const char *signs)
{
    const int index = name ? option_choice_index(choice, name) : -1;
    if (index < 0)
        return 0;
    return signs[index];
}

struct sheet_options sheet_options_of(const json_t *values)
{
    const char *separator = json_string_value(json_object_get(values, "separator"));
    const char *decimal = json_string_value(json_object_get(values, "decimal"));
    return (struct sheet_options){
        .separator = chosen_sign(sheet_separator_name, separator, SHEET_SEPARATORS),
        .decimal = chosen_sign(sheet_decimal_name, decimal, ".,"),
        .header = json_string_value(json_object_get(values, "header")),
        .columns = json_string_value(json_object_get(values, "columns"))};
}
