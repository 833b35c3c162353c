#include "entente/values.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DIGITS = 15 };

static const char *read_whole(const char *text, long long *number)
{
    char *end = NULL;
    *number = strtoll(text, &end, 10);
    return end > text && end - text <= MOST_DIGITS ? end : NULL;
}

/* Two dots make a range only after a digit, so a path stays as it is. */
static bool looks_like_range(const char *text)
{
    const char *dots = strstr(text, "..");
    return dots && dots > text && isdigit((unsigned char)dots[-1]) && !strchr(text, '/');
}

static bool read_range(const char *text, struct stretch *stretch, struct error *error)
{
    long long last = 0;
    const char *end = read_whole(text, &stretch->first);
    end = end && text_starts_with(end, "..") ? read_whole(end + 2, &last) : NULL;
    end = end && *end == ':' ? read_whole(end + 1, &stretch->step) : end;
    if (!end || *end || last < stretch->first || stretch->step < 1)
        return error_set(
            error, "a range is of whole numbers and rises, as in 1..10 or 0..100:20; not '%s'",
            text);
    stretch->count = (last - stretch->first) / stretch->step + 1;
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
        struct stretch stretch = {text_end(&builder), .step = 1, 1};
        bool valid = (*stretch.text || is_quoted ||
                      error_set(error, "a value is missing; a list has commas and no blanks")) &&
                     (text_is_utf8(stretch.text) || error_set(error, "a value must be UTF-8 text"));
        if (valid && !is_quoted && looks_like_range(stretch.text)) {
            valid = read_range(stretch.text, &stretch, error);
            free(stretch.text);
            stretch.text = NULL;
        }
        LIST_PUSH(values->stretches, stretch);
        values->count += stretch.count;
        if (!valid || values->count > (long long)1e16)
            return valid && error_set(error, "these are too many values");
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
    return stretch->text ? text_copy(stretch->text)
                         : text_format("%lld", stretch->first + index * stretch->step);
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
