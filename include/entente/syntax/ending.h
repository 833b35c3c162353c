/* Where a formula may end, in any dialect of the prompt. */
#ifndef ENTENTE_SYNTAX_ENDING_H
#define ENTENTE_SYNTAX_ENDING_H

#include <stdbool.h>

/* Whether the text between two bytes of a line ends with an operand, so that no other can follow.
 * It goes by spelling alone: what may be an operator, as `F` may, is taken for one. */
bool formula_ends_in_operand(const char *line, int offset, int end);

#endif
