/* Names and numbers as a figure prints them, and the room that they take. */
#ifndef ENTENTE_FIGURES_LABEL_H
#define ENTENTE_FIGURES_LABEL_H

#include "entente/base/names.h"

enum { LABEL_SIZE = 13, LABEL_SMALL = 11, LABEL_MOST_COLUMNS = 32 };

/* A line that is short enough to be passed by value. */
struct label {
    char text[8 * LABEL_MOST_COLUMNS];
};

/* A long name loses its middle, since names that are alike mostly differ at an end. */
struct label label_name(const char *name);

/* A bare number is said to be a player's, and a negative `player` is chance. */
struct label label_player(const struct names *players, int player);

/* A whole number, a short decimal or a simple fraction if it is one, and else it is rounded. */
struct label label_payoff(double payoff);

/* The same, but simple fractions come first, and nothing is rounded to 0 or 1. */
struct label label_probability(double probability);

/* Adds a text to a list as lines, broken at blanks if it can be. After `most_lines` it is cut. */
void label_wrap(text_list *lines, const char *text, int columns, int most_lines);

/* An estimate for Helvetica, which is seldom too small. */
double label_width(const char *text, int size);
double label_widest(const text_list *lines, int size);

#endif
