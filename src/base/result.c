/* Results as JSON values: putting, getting and writing them. */
#include "entente/base/result.h"

#include <math.h>

json_t *result_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    char *ascii = text_copy(text);
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

json_t *result_number(double number)
{
    if (!isfinite(number))
        return json_null();
    if (number == floor(number) && fabs(number) <= 0x1p53)
        return json_integer((json_int_t)number);
    return json_real(number);
}

json_t *result_count(const mpz_t count)
{
    char *digits = mpz_get_str(NULL, 10, count);
    json_t *value = json_string(digits);
    free(digits);
    return value;
}

json_t *result_members(const struct names *names, const struct set *set)
{
    if (!set)
        return json_null();
    json_t *members = json_array();
    SET_EACH(member, set)
        json_array_append_new(members, result_text(names_at(names, member)));
    return members;
}

json_t *result_texts(const text_list *texts)
{
    json_t *list = json_array();
    for (int i = 0; i < texts->count; i++)
        json_array_append_new(list, result_text(texts->items[i]));
    return list;
}

json_t *result_names(const struct names *names)
{
    return result_texts(&names->list);
}

text_list result_to_texts(const json_t *values)
{
    text_list texts = {0};
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *text = json_string_value(json_array_get(values, i));
        LIST_PUSH(texts, text_copy(text ? text : ""));
    }
    return texts;
}

json_t *result_integers(const int *numbers, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_integer(numbers[i]));
    return list;
}

void result_put(json_t *result, const char *field, json_t *value)
{
    json_object_set_new(result, field, value);
}

void result_put_text(json_t *result, const char *field, const char *text)
{
    result_put(result, field, result_text(text));
}

void result_put_built(json_t *result, const char *field, struct text_builder *builder)
{
    char *text = text_end(builder);
    result_put_text(result, field, text);
    free(text);
}

void result_put_number(json_t *result, const char *field, double number)
{
    result_put(result, field, result_number(number));
}

void result_put_flag(json_t *result, const char *field, bool flag)
{
    result_put(result, field, json_boolean(flag));
}

const char *result_get_text(const json_t *result, const char *field)
{
    const char *text = json_string_value(json_object_get(result, field));
    return text ? text : "";
}

double result_get_number(const json_t *result, const char *field)
{
    return json_number_value(json_object_get(result, field));
}

bool result_get_flag(const json_t *result, const char *field)
{
    return json_is_true(json_object_get(result, field));
}

long result_index(const json_t *value)
{
    const json_int_t number = json_is_integer(value) ? json_integer_value(value) : -1;
    return number >= 0 && number <= INT64_C(1) << 53 ? (long)number : -1;
}

long result_get_index(const json_t *result, const char *field)
{
    return result_index(json_object_get(result, field));
}

struct set *result_to_set(const struct names *names, const json_t *members)
{
    struct set *set = json_is_array(members) ? set_new(names_count(names)) : NULL;
    for (size_t i = 0; i < json_array_size(members); i++) {
        const char *name = json_string_value(json_array_get(members, i));
        const int member = name ? names_find(names, name) : -1;
        if (member < 0) {
            free(set);
            return NULL;
        }
        set_add(set, member);
    }
    return set;
}

/* What is not UTF-8 becomes a list of numbers. */
json_t *result_bytes(const char *bytes)
{
    if (!bytes)
        return json_null();
    json_t *value = json_string(bytes);
    if (value)
        return value;
    for (value = json_array(); *bytes; bytes++)
        json_array_append_new(value, json_integer((unsigned char)*bytes));
    return value;
}

char *result_to_bytes(const json_t *value)
{
    if (!json_is_array(value))
        return json_is_string(value) ? text_copy(json_string_value(value)) : NULL;
    char *bytes = memory_new(json_array_size(value) + 1, 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        bytes[i] = (char)json_integer_value(json_array_get(value, i));
    return bytes;
}

bool result_has(const json_t *result, const char *field)
{
    const json_t *value = json_object_get(result, field);
    return value && !json_is_null(value);
}

void result_write_json(FILE *out, const json_t *value)
{
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    fputc('\n', out);
}

static void write_list(FILE *out, const json_t *list)
{
    fputc('{', out);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        fputs(i ? ", " : "", out);
        if (json_is_string(item))
            text_write_name(out, json_string_value(item));
        else
            result_write_value(out, item);
    }
    fputc('}', out);
}

void result_write_value(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        fputs(json_string_value(value), out);
    else if (json_is_number(value))
        fprintf(out, "%.15g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", out);
    else if (json_is_array(value))
        write_list(out, value);
    else if (json_is_object(value))
        json_dumpf(value, out, JSON_REAL_PRECISION(15));
    else
        fputs("none", out);
}

json_t *result_error(const struct error *error)
{
    json_t *fields = json_pack("{so}", "message", result_text(error->message));
    if (error->file)
        result_put_text(fields, "file", error->file);
    if (error->line)
        result_put_number(fields, "line", error->line);
    if (error->column)
        result_put_number(fields, "column", error->column);
    if (error->excerpt)
        result_put_text(fields, "excerpt", error->excerpt);
    if (error->note)
        result_put_text(fields, "note", error->note);
    return fields;
}

static char *copy_field(const json_t *value, const char *field)
{
    return result_has(value, field) ? text_copy(result_get_text(value, field)) : NULL;
}

bool result_to_error(const json_t *value, struct error *error)
{
    error_clear(error);
    *error = (struct error){.message = text_copy(result_get_text(value, "message")),
                            .file = copy_field(value, "file"),
                            .excerpt = copy_field(value, "excerpt"),
                            .line = (int)result_get_number(value, "line"),
                            .column = (int)result_get_number(value, "column"),
                            .note = copy_field(value, "note")};
    return false;
}

char *result_format_value(const json_t *value)
{
    struct text_builder builder;
    result_write_value(text_begin(&builder), value);
    return text_end(&builder);
}

void result_write_literal(FILE *out, const json_t *value)
{
    if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", out);
    else
        result_write_value(out, value);
}

char *result_format_literal(const json_t *value)
{
    struct text_builder builder;
    result_write_literal(text_begin(&builder), value);
    return text_end(&builder);
}
