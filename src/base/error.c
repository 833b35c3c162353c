/* Errors with their place, and how they are written: as a compiler does, with a caret under the
 * line. */
#include "entente/base/error.h"

#include <string.h>

#include "entente/base/memory.h"

/* Long lines and words are cut, so that an error always fits on a screen. */
enum { EXCERPT_MARGIN = 60, LONGEST_MESSAGE = 600 };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The byte that is `count` characters further on, or the end. */
static const char *skip_characters(const char *text, int count)
{
    for (; *text && (count > 0 || continues_character(*text)); text++)
        count -= !continues_character(*text);
    return text;
}

static char *copy_if_any(const char *text)
{
    return text ? text_copy(text) : NULL;
}

bool error_vset(struct error *error, const char *format, va_list arguments)
{
    /* An argument may be a part of the error itself. */
    char *message = text_vformat(format, arguments);
    error_clear(error);
    const char *cut = skip_characters(message, LONGEST_MESSAGE);
    error->message = text_format("%.*s%s", (int)(cut - message), message, *cut ? "..." : "");
    free(message);
    return false;
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, format, arguments);
    va_end(arguments);
    return false;
}

bool error_at(struct error *error, const struct place *place, int offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, format, arguments);
    va_end(arguments);
    return error_locate(error, place, offset);
}

bool error_locate(struct error *error, const struct place *place, int offset)
{
    if (error->file || error->excerpt)
        return false;
    error->file = copy_if_any(place->file);
    error->line = place->line;
    if (!place->text)
        return false;
    error->excerpt = text_copy(place->text);
    error->column = offset >= 0;
    for (int i = 0; i < offset && place->text[i]; i++)
        error->column += !continues_character(place->text[i]);
    return false;
}

bool error_suggest(struct error *error, const struct near_miss *miss)
{
    if (miss->best) {
        char *longer = text_format("%s; did you mean '%s'?", error->message, miss->best);
        free(error->message);
        error->message = longer;
    }
    return false;
}

bool error_assign(struct error *error, const struct error *other)
{
    error_clear(error);
    *error = (struct error){.message = copy_if_any(other->message),
                            .file = copy_if_any(other->file),
                            .excerpt = copy_if_any(other->excerpt),
                            .line = other->line,
                            .column = other->column,
                            .note = copy_if_any(other->note)};
    return false;
}

void error_clear(struct error *error)
{
    free(error->message);
    free(error->file);
    free(error->excerpt);
    free(error->note);
    *error = (struct error){0};
}

static void write_excerpt(FILE *out, const struct error *error)
{
    const int before = error->column > 0 ? error->column - 1 : 0;
    const int hidden = before > EXCERPT_MARGIN ? before - EXCERPT_MARGIN : 0;
    const char *from = skip_characters(error->excerpt, hidden);
    const char *at = skip_characters(from, before - hidden);
    const char *to = skip_characters(at, EXCERPT_MARGIN);
    fprintf(out, "  %s%.*s%s\n", hidden ? "..." : "", (int)(to - from), from, *to ? "..." : "");
    if (error->column == 0)
        return;
    fputs(hidden ? "     " : "  ", out);
    for (; from < at; from++)
        if (!continues_character(*from))
            fputc(*from == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

void error_write(FILE *out, const struct error *error)
{
    if (error->file) {
        fprintf(out, "%s:", error->file);
        if (error->line)
            fprintf(out, "%d:", error->line);
        if (error->line && error->column)
            fprintf(out, "%d:", error->column);
        fputc(' ', out);
    }
    fprintf(out, "error: %s\n", error->message);
    if (error->excerpt && (error->file || error->column))
        write_excerpt(out, error);
    if (error->note)
        fputs(error->note, out);
}
