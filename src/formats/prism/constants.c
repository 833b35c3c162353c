/* The constants that a PRISM file leaves open, and that the user gives when it is loaded. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "program.h"

json_t *prism_value(double value, enum value_type type)
{
    return type == VALUE_BOOL ? json_boolean(value != 0) : result_number(value);
}

static bool is_undefined(const struct symbol *symbol)
{
    return symbol->definition.kind == DEFINES_CONSTANT && !symbol->definition.value;
}

/* A double may also be a fraction. */
static bool read_value(const char *text, enum value_type type, double *value)
{
    if (type == VALUE_BOOL) {
        *value = text_equal(text, "true");
        return *value != 0 || text_equal(text, "false");
    }
    const char *slash = strchr(text, '/');
    if (type == VALUE_INT || !slash)
        return text_to_number(text, value) &&
               (type == VALUE_DOUBLE || (*value == floor(*value) && fabs(*value) <= INT_MAX));
    char *numerator = text_slice(text, slash - text);
    double denominator = 0;
    const bool is_read =
        text_to_number(numerator, value) && text_to_number(slash + 1, &denominator);
    free(numerator);
    if (!is_read || denominator == 0)
        return false;
    *value /= denominator;
    return isfinite(*value);
}

static bool fail_unknown(const struct symbols *symbols, const char *name, struct error *error)
{
    struct near_miss miss = {.word = name};
    for (int i = 0; i < symbols->list.count; i++)
        if (is_undefined(&symbols->list.items[i]))
            near_miss_consider(&miss, names_at(&symbols->names, i));
    error_set(error, "unknown constant '%s'", name);
    return error_suggest(error, &miss);
}

static bool set_constant(struct prism_game *self, const char *name, const char *text,
                         struct error *error)
{
    static const char *const wanted[] = {[VALUE_BOOL] = "true or false",
                                         [VALUE_INT] = "an integer of 32 bits",
                                         [VALUE_DOUBLE] = "a number"};
    const int number = names_find(&self->symbols.names, name);
    if (number < 0 || self->symbols.list.items[number].definition.kind != DEFINES_CONSTANT)
        return fail_unknown(&self->symbols, name, error);
    struct symbol *symbol = &self->symbols.list.items[number];
    const enum value_type type = symbol->definition.type;
    if (!is_undefined(symbol))
        return node_fail(symbol->definition.name, error,
                         "'%s' has its value in the file, so it cannot be given another", name);
    double value = 0;
    if (!read_value(text, type, &value))
        return error_set(error, "the constant '%s' must be %s, not '%s'", name, wanted[type], text);
    symbol->meaning = (struct typed_code){.code = code_constant(&self->code, value), .type = type};
    return true;
}

static bool require_values(const struct symbols *symbols, struct error *error)
{
    const struct node *first = NULL;
    int count = 0;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < symbols->list.count; i++) {
        const struct symbol *symbol = &symbols->list.items[i];
        if (!is_undefined(symbol) || symbol->meaning.code != NO_CODE)
            continue;
        first = first ? first : symbol->definition.name;
        count++;
        fprintf(out, " %s=VALUE", names_at(&symbols->names, i));
    }
    char *missing = text_end(&builder);
    if (first)
        node_fail(first, error, "%s no value; add%s after the file's name",
                  count == 1 ? "a constant has" : "some constants have", missing);
    free(missing);
    return !first;
}

bool prism_set_constants(struct prism_game *self, const json_t *given, struct error *error)
{
    /* Jansson cannot walk a constant object. */
    json_t *copy = json_deep_copy(given);
    bool are_set = true;
    for (void *at = json_object_iter(copy); at && are_set; at = json_object_iter_next(copy, at)) {
        const char *name = json_object_iter_key(at);
        are_set = set_constant(self, name, result_get_text(copy, name), error);
    }
    json_decref(copy);
    if (!are_set || !require_values(&self->symbols, error))
        return false;
    for (int i = 0; i < self->symbols.list.count; i++) {
        const struct symbol *symbol = &self->symbols.list.items[i];
        if (is_undefined(symbol))
            result_put(
                self->parameters, names_at(&self->symbols.names, i),
                prism_value(self->code.items[symbol->meaning.code].value, symbol->meaning.type));
    }
    return true;
}
