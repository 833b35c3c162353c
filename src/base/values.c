/* Lists and ranges of values, and grids of them. Ranges count in decimals, so 0.1 steps add up. */
#include "entente/base/values.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DIGITS = 15 };

static const long long LARGEST = 999999999999999;

/* The number `digits` over ten to the power of `places`. */
struct fixed {
    long long digits;
    int places;
};

/* Gives a number at least so many places. Fails if it would have too many digits. */
static bool widen(struct fixed *number, int places)
{
    for (; number->places < places && llabs(number->digits) <= LARGEST; number->places++)
        number->digits *= 10;
    return llabs(number->digits) <= LARGEST;
}

/* Reads the like of 12, -0.25 or 1e-3. Returns where it ends, or NULL. */
static const char *read_fixed(const char *text, struct fixed *number)
{
    const bool is_negative = *text == '-';
    bool has_point = false;
    bool has_digit = false;
    *number = (struct fixed){0};
    for (text += *text == '-' || *text == '+'; number->digits <= LARGEST; text++) {
        if (isdigit((unsigned char)*text)) {
            number->digits = 10 * number->digits + (*text - '0');
            number->places += has_point;
            has_digit = true;
        } else if (*text == '.' && !has_point && isdigit((unsigned char)text[1])) {
            has_point = true;
        } else {
            break;
        }
    }
    if (*text == 'e' || *text == 'E') {
        char *end = NULL;
        const long exponent = strtol(text + 1, &end, 10);
        if (end == text + 1 || exponent < -MOST_DIGITS || exponent > MOST_DIGITS)
            return NULL;
        number->places -= (int)exponent;
        text = end;
    }
    number->digits *= is_negative ? -1 : 1;
    return has_digit && widen(number, 0) && number->places <= MOST_DIGITS ? text : NULL;
}

/* A new text, without zeros at the end of a fraction. */
static char *format_fixed(struct fixed number)
{
    for (; number.places > 0 && number.digits % 10 == 0; number.places--)
        number.digits /= 10;
    if (number.places == 0)
        return text_format("%lld", number.digits);
    struct fixed one = {.digits = 1};
    widen(&one, number.places);
    return text_format("%s%lld.%0*lld", number.digits < 0 ? "-" : "",
                       llabs(number.digits) / one.digits, number.places,
                       llabs(number.digits) % one.digits);
}

/* Two dots make a range only after a digit, so a path stays as it is. */
static bool looks_like_range(const char *text)
{
    const char *dots = strstr(text, "..");
    return dots && dots > text && isdigit((unsigned char)dots[-1]) && !strchr(text, '/');
}

static bool read_range(const char *text, struct stretch *stretch, struct error *error)
{
    struct fixed first = {0};
    struct fixed last = {0};
    struct fixed step = {.digits = 1};
    const char *end = read_fixed(text, &first);
    end = end && text_starts_with(end, "..") ? read_fixed(end + 2, &last) : NULL;
    const bool has_step = end && *end == ':';
    if (has_step)
        end = read_fixed(end + 1, &step);
    int places = first.places > last.places ? first.places : last.places;
    places = step.places > places ? step.places : places;
    if (!end || *end || !widen(&first, places) || !widen(&last, places) || !widen(&step, places) ||
        last.digits < first.digits || step.digits < 1)
        return error_set(error,
                         "a range rises, by numbers of up to 15 digits, as in 1..10, 0..100:20 or "
                         "0..1:0.25; not '%s'",
                         text);
    /* Or else 0.1..0.9 would be 0.1 alone. */
    if (!has_step && (last.digits - first.digits) % step.digits != 0)
        return error_set(error, "this range needs a step, as in %s:0.1", text);
    stretch->first = first.digits;
    stretch->step = step.digits;
    stretch->places = places;
    stretch->count = (last.digits - first.digits) / step.digits + 1;
    return true;
}

/* Returns where it ends. */
static const char *read_item(const char *text, FILE *out, bool *is_quoted)
{
    bool in_quotes = false;
    for (int braces = 0; *text && (*text != ',' || in_quotes || braces > 0); text++) {
        braces += in_quotes ? 0 : (*text == '{') - (*text == '}');
        *is_quoted |= *text == '"';
        if (*text == '"' && braces <= 0) {
            in_quotes = !in_quotes;
            continue;
        }
        text += in_quotes && *text == '\\' && (text[1] == '"' || text[1] == '\\');
        fputc(*text, out);
    }
    return text;
}

/* Reads `a,b,1..5,10..100:10`. Within quotes or braces, a comma divides nothing. The caller frees
 * the values in any case. */
static bool values_read(struct values *values, const char *text, struct error *error)
{
    do {
        struct text_builder builder;
        bool is_quoted = false;
        text = read_item(text, text_begin(&builder), &is_quoted);
        struct stretch stretch = {.text = text_end(&builder), .step = 1, .count = 1};
        bool valid = true;
        if (!*stretch.text && !is_quoted) {
            valid = error_set(error, "a value is missing; a list has commas and no blanks");
        } else if (!text_is_utf8(stretch.text)) {
            valid = error_set(error, "a value must be UTF-8 text");
        } else if (!is_quoted && looks_like_range(stretch.text)) {
            valid = read_range(stretch.text, &stretch, error);
            free(stretch.text);
            stretch.text = NULL;
        }
        LIST_PUSH(values->stretches, stretch);
        values->count += stretch.count;
        if (!valid)
            return false;
        if (values->count > (long long)1e16)
            return error_set(error, "these are too many values");
    } while (*text++);
    return true;
}

static void values_free(struct values *values)
{
    for (int i = 0; i < values->stretches.count; i++)
        free(values->stretches.items[i].text);
    free(values->stretches.items);
}

char *values_at(const struct values *values, long long index)
{
    const struct stretch *stretch = values->stretches.items;
    for (; index >= stretch->count; stretch++)
        index -= stretch->count;
    if (stretch->text)
        return text_copy(stretch->text);
    return format_fixed((struct fixed){.digits = stretch->first + index * stretch->step,
                                       .places = stretch->places});
}

static long long find_in(const struct stretch *stretch, const char *text)
{
    if (stretch->text)
        return text_equal(stretch->text, text) ? 0 : -1;
    struct fixed number = {0};
    if (!read_fixed(text, &number) || number.places > stretch->places ||
        !widen(&number, stretch->places))
        return -1;
    /* 2.0 is another text than 2, and a script may tell them apart. */
    char *spelling = format_fixed(number);
    const long long distance = number.digits - stretch->first;
    const bool is_member = text_equal(spelling, text) && distance >= 0 &&
                           distance % stretch->step == 0 &&
                           distance / stretch->step < stretch->count;
    free(spelling);
    return is_member ? distance / stretch->step : -1;
}

long long values_find(const struct values *values, const char *text)
{
    long long before = 0;
    for (int i = 0; i < values->stretches.count; i++) {
        const long long index = find_in(&values->stretches.items[i], text);
        if (index >= 0)
            return before + index;
        before += values->stretches.items[i].count;
    }
    return -1;
}

bool grid_add(struct grid *grid, const char *name, const char *text, struct error *error)
{
    if (names_intern(&grid->names, name) < grid->values.count)
        return error_set(error, "'%s' is given twice; list its values with commas", name);
    LIST_PUSH(grid->values, (struct values){0});
    return values_read(&grid->values.items[grid->values.count - 1], text, error);
}

void grid_free(struct grid *grid)
{
    for (int i = 0; i < grid->values.count; i++)
        values_free(&grid->values.items[i]);
    free(grid->values.items);
    names_free(&grid->names);
}

double grid_size(const struct grid *grid)
{
    double size = 1;
    for (int i = 0; i < grid->values.count; i++)
        size *= (double)grid->values.items[i].count;
    return size;
}

json_t *grid_at(const struct grid *grid, long long index)
{
    json_t *texts = json_object();
    long long stride = (long long)grid_size(grid);
    for (int i = 0; i < grid->values.count; i++) {
        stride /= grid->values.items[i].count;
        char *text =
            values_at(&grid->values.items[i], index / stride % grid->values.items[i].count);
        result_put_text(texts, names_at(&grid->names, i), text);
        free(text);
    }
    return texts;
}
