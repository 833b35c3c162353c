/* Shortening, breaking and measuring the texts of figures, and printing their numbers. */
#include "label.h"

#include <math.h>
#include <string.h>

#include "entente/base/exact.h"
#include "entente/base/text.h"
#include "entente/ui/canvas.h"

enum { SIMPLE_DENOMINATOR = 99, MOST_DENOMINATOR = 999 };

/* A number within this share of another differs from it only by rounding error. */
static const double CLOSE_ENOUGH = 1e-11;

static int columns_of_character(const char *text)
{
    char character[16] = {0};
    memcpy(character, text, text_character_size(text));
    return text_width(character);
}

/* The bytes of the first characters that fit. An accent takes no column, so bytes count too. */
static int fitting_bytes(const char *text, int columns)
{
    int size = 0;
    for (int used = 0; text[size] && size < 6 * columns; size += text_character_size(text + size)) {
        used += columns_of_character(text + size);
        if (used > columns)
            break;
    }
    return size;
}

struct label label_name(const char *name)
{
    enum { TAIL_BYTES = 10 };
    struct label label;
    if (!name[fitting_bytes(name, LABEL_MOST_COLUMNS)]) {
        snprintf(label.text, sizeof(label.text), "%s", name);
        return label;
    }
    const char *tail = name + strlen(name) - TAIL_BYTES;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    snprintf(label.text, sizeof(label.text), "%.*s…%s",
             fitting_bytes(name, LABEL_MOST_COLUMNS - TAIL_BYTES - 1), name, tail);
    return label;
}

struct label label_player(const struct names *players, int player)
{
    const char *name = player < 0 ? "Chance" : names_at(players, player);
    char *whole = text_format("%s%s", name[strspn(name, "0123456789")] ? "" : "Player ", name);
    const struct label label = label_name(whole);
    free(whole);
    return label;
}

static bool is_close(double a, double b)
{
    return fabs(a - b) <= CLOSE_ENOUGH * fmin(fabs(b), 1);
}

/* The least denominator up to `most` that a number has, or 0. */
static int denominator_of(double number, int most)
{
    return fabs(number) < 1000
               ? exact_denominator(number, most, CLOSE_ENOUGH * fmin(fabs(number), 1))
               : 0;
}

static struct label decimal(double number, int digits)
{
    struct label label;
    snprintf(label.text, sizeof(label.text), "%s%.*g", number < 0 ? "−" : "", digits, fabs(number));
    return label;
}

static struct label fraction(double number, int denominator)
{
    struct label label;
    snprintf(label.text, sizeof(label.text), denominator > 1 ? "%s%.0f/%d" : "%s%.0f",
             number < 0 ? "−" : "", fabs(number) * denominator, denominator);
    return label;
}

struct label label_payoff(double payoff)
{
    if (is_close(round(payoff * 1e4) / 1e4, payoff))
        return decimal(round(payoff * 1e4) / 1e4, 15);
    const int denominator = denominator_of(payoff, MOST_DENOMINATOR);
    if (denominator)
        return fraction(payoff, denominator);
    return decimal(payoff,
                   fabs(payoff) < 1e4 || fabs(payoff) >= 1e15 ? 5 : (int)log10(fabs(payoff)) + 2);
}

struct label label_probability(double probability)
{
    const bool is_short = is_close(round(probability * 1e3) / 1e3, probability);
    const int denominator =
        denominator_of(probability, is_short ? SIMPLE_DENOMINATOR : MOST_DENOMINATOR);
    if (denominator)
        return fraction(probability, denominator);
    int digits = 3;
    while (digits < 15 && text_equal(decimal(probability, digits).text, "1"))
        digits++;
    return decimal(probability, digits);
}

void label_wrap(text_list *lines, const char *text, int columns, int most_lines)
{
    for (int line = 1; *text; line++) {
        int size = fitting_bytes(text, columns);
        int blank = size;
        while (text[size] && blank > 0 && text[blank] != ' ')
            blank--;
        size = blank > 0 ? blank : size;
        const bool is_cut = text[size] && line == most_lines;
        char *piece = text_format("%.*s%s", size, text, is_cut ? " …" : "");
        LIST_PUSH(*lines, piece);
        if (is_cut)
            return;
        text += size + strspn(text + size, " ");
    }
}

/* As a share of the font's size. */
static double character_width(const char *text)
{
    if (text_starts_with(text, "…") || strchr("MW%@", *text))
        return 1;
    if (text_starts_with(text, "−") || strchr("+<=>~", *text))
        return 0.59;
    if (*text & 0x80)
        return fmin(0.75 * columns_of_character(text), 1.05);
    if (*text < ' ' || strchr(" !',./:;I[\\]fijlt|", *text))
        return 0.28;
    if (strchr("()-`r{}", *text))
        return 0.34;
    if (strchr("mGOQ", *text))
        return 0.83;
    return (*text >= 'A' && *text <= 'Z') || strchr("w&", *text) ? 0.72 : 0.56;
}

double label_width(const char *text, int size)
{
    double width = 0;
    for (; *text; text += text_character_size(text))
        width += character_width(text);
    return width * size;
}

double label_widest(const text_list *lines, int size)
{
    double width = 0;
    for (int i = 0; i < lines->count; i++)
        width = fmax(width, label_width(lines->items[i], size));
    return width;
}
