/* Writes texts so that Gambit accepts them, and reads the escapes back. */
#include "text.h"

#include <string.h>

enum { LAST_CHARACTER = 0x10ffff, MOST_HEX_DIGITS = 6 };

static bool is_graphic(char byte)
{
    return byte > ' ' && byte <= '~';
}

/* The length of the UTF-8 character that begins here, or 0. */
static int decode(const char *text, unsigned *character)
{
    const unsigned char first = *text;
    const int length = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    char bytes[GAMBIT_MOST_BYTES + 1] = "";
    memcpy(bytes, text, strnlen(text, length));
    if (length > 1 && !text_is_utf8(bytes))
        return 0;
    *character = length == 1 ? first : first & (0x7fU >> length);
    for (int i = 1; i < length; i++)
        *character = *character << 6 | (text[i] & 0x3fU);
    return length;
}

static void encode(unsigned character, char *bytes)
{
    const int length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (int i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(length == 1 ? character : 0xff00U >> length | character);
    bytes[length] = '\0';
}

/* Whether both readers take the character at `at` as it is. */
static bool is_safe(const char *text, const char *at, bool is_label)
{
    if (*at == '\\')
        return is_graphic(at[1]) && !strchr("\\\"#", at[1]) && at[2] != '{';
    if (!is_label)
        return *at != '\r';
    if (*at == ' ')
        return at > text && at[-1] != ' ' && at[1];
    return is_graphic(*at);
}

static void write_escaped(FILE *out, const char *text, bool is_label)
{
    for (const char *at = text; *at;) {
        unsigned character = 0;
        const int length = decode(at, &character);
        if (length == 0)
            fprintf(out, "\\x{%x}", (unsigned char)*at);
        else if (*at == '"')
            fputs("\\\"", out);
        else if (is_safe(text, at, is_label))
            fwrite(at, 1, length, out);
        else
            fprintf(out, "\\u{%x}", character);
        at += length ? length : 1;
    }
}

void gambit_write_string(FILE *out, const char *text)
{
    fputs(" \"", out);
    write_escaped(out, text, false);
    fputc('"', out);
}

void gambit_write_label(FILE *out, const char *label, int mark)
{
    fputs(" \"", out);
    write_escaped(out, label, true);
    if (mark > 0)
        fprintf(out, " \\#%d", mark);
    fputc('"', out);
}

int gambit_read_escape(const char *text, char bytes[GAMBIT_MOST_BYTES + 1])
{
    memset(bytes, 0, GAMBIT_MOST_BYTES + 1);
    if (text[0] == ' ' && text_starts_with(text, " \\#")) {
        const int digits = (int)strspn(text + 3, "0123456789");
        return digits > 0 && text[3 + digits] == '"' ? 3 + digits : 0;
    }
    if (text[0] != '\\')
        return 0;
    if (text[1] == '"' || text[1] == '\\') {
        bytes[0] = text[1];
        return 2;
    }
    const bool is_byte = text_starts_with(text, "\\x{");
    if (!is_byte && !text_starts_with(text, "\\u{"))
        return 0;
    const int digits = (int)strspn(text + 3, "0123456789abcdef");
    if (digits == 0 || digits > MOST_HEX_DIGITS || text[3 + digits] != '}')
        return 0;
    const unsigned value = (unsigned)strtoul(text + 3, NULL, 16);
    if (value == 0 || value > (is_byte ? 0xffU : LAST_CHARACTER))
        return 0;
    if (is_byte)
        bytes[0] = (char)value;
    else
        encode(value, bytes);
    return 4 + digits;
}
