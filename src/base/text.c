/* Small operations on strings: comparing, matching, quoting and suggesting. */
#include "entente/base/text.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "entente/base/memory.h"

enum { LONGEST_NEAR_MISS = 64, SHORT_TEXT = 256 };

char *text_copy(const char *text)
{
    return memory_copy(text, strlen(text) + 1, 1);
}

char *text_slice(const char *text, size_t length)
{
    length = strnlen(text, length);
    char *slice = memory_resize(NULL, length + 1, 1);
    slice[length] = 0;
    return memcpy(slice, text, length);
}

char *text_vformat(const char *format, va_list arguments)
{
    char start[SHORT_TEXT];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(start, sizeof(start), format, arguments);
    char *text = length < 0 ? memory_checked(NULL) : memory_resize(NULL, (size_t)length + 1, 1);
    if (length < SHORT_TEXT)
        memcpy(text, start, length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_equal_or_null(const char *a, const char *b)
{
    return a == b || (a && b && text_equal(a, b));
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* On a mismatch only the latest star takes another byte: the earlier ones gain nothing by it. */
bool text_matches(const char *text, const char *pattern)
{
    const char *after_star = NULL;
    const char *taken = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool text_is_utf8(const char *text)
{
    json_t *checked = json_string(text);
    const bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

bool text_to_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number) && !strpbrk(text, "xX");
}

bool text_to_probability(const char *text, double *probability)
{
    const char *rest = text + strcspn(text, "/%");
    char *top = text_slice(text, rest - text);
    double part = 0;
    double whole = *rest == '%' ? 100 : 1;
    const bool has_part = text_to_number(top, &part);
    const bool has_whole = *rest == '/' ? text_to_number(rest + 1, &whole) : strlen(rest) <= 1;
    free(top);
    if (!has_part || !has_whole || whole <= 0 || part < 0 || part > whole)
        return false;
    *probability = part / whole;
    return true;
}

const char *text_plural(long count)
{
    return count == 1 ? "" : "s";
}

void text_write_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

void text_write_name(FILE *out, const char *name)
{
    if (!*name || strpbrk(name, " \t\n\v\f\r\"#,;={}") || strstr(name, "\xc2\xa0"))
        text_write_quoted(out, name);
    else
        fputs(name, out);
}

void text_write_xml(FILE *out, const char *text)
{
    const bool is_utf8 = text_is_utf8(text);
    for (; *text; text++) {
        /* Text that is not UTF-8 is taken for Latin-1. XML forbids U+FFFE and U+FFFF, even as
         * references. */
        if (text_starts_with(text, "\xef\xbf\xbe") || text_starts_with(text, "\xef\xbf\xbf")) {
            fputc(' ', out);
            text += 2;
        } else if (strchr("&<>\"'", *text) || (!is_utf8 && (*text & 0x80))) {
            fprintf(out, "&#%d;", (unsigned char)*text);
        } else {
            fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
        }
    }
}

/* Graphviz reads no line of more than 16,384 bytes, lays out none of 65,535 points, and counts the
 * lines of a label in a short. */
void text_write_label(FILE *out, const char *text)
{
    enum { BREAK_AT_BLANK = 120, BREAK_ANYWHERE = 240, MOST_LINES = 5000 };
    const bool is_utf8 = text_is_utf8(text);
    for (int width = 0, lines = 1; *text; text++) {
        const bool begins_character = !is_utf8 || (*text & 0xc0) != 0x80;
        if (begins_character &&
            (width >= BREAK_ANYWHERE || (width >= BREAK_AT_BLANK && text[-1] == ' '))) {
            if (++lines > MOST_LINES) {
                fputs("...", out);
                return;
            }
            fputs("\\n", out);
            width = 0;
        }
        width += begins_character;
        if (!is_utf8 && (unsigned char)*text > '~')
            fprintf(out, "&#%d;", (unsigned char)*text);
        else if (*text == '&')
            fputs("&amp;", out);
        else if (*text == '"' || *text == '\\')
            fprintf(out, "\\%c", *text);
        else if ((unsigned char)*text < ' ')
            fprintf(out, "^%c", *text == 0x1c ? '?' : *text ^ 0x40);
        else
            fputc(*text, out);
    }
}

void text_write_visible(FILE *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            fprintf(out, "\\x%x", *++at);
        else if ((*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7f)
            fprintf(out, "^%c", *at ^ 0x40);
        else
            fputc(*at, out);
    }
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* The restricted Damerau-Levenshtein distance: insertions, deletions, changes and swaps of
 * neighbours count one each. Letter case is free. */
static int edit_distance(const char *a, int rows, const char *b, int columns)
{
    int cost[LONGEST_NEAR_MISS + 1][LONGEST_NEAR_MISS + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void near_miss_consider(struct near_miss *miss, const char *candidate)
{
    const int length = (int)strnlen(miss->word, LONGEST_NEAR_MISS + 1);
    const int other = (int)strnlen(candidate, LONGEST_NEAR_MISS + 1);
    if (length > LONGEST_NEAR_MISS || other > LONGEST_NEAR_MISS)
        return;
    const int tolerated = length < 2 ? 0 : length < 6 ? 1 : 2;
    int distance = edit_distance(miss->word, length, candidate, other);
    if (length >= 3 && text_starts_with(candidate, miss->word))
        distance = least(distance, tolerated);
    if (distance <= tolerated && (!miss->best || distance < miss->distance)) {
        miss->best = candidate;
        miss->distance = distance;
    }
}
