/* Strongly connected components. */
#ifndef ENTENTE_BASE_COMPONENTS_H
#define ENTENTE_BASE_COMPONENTS_H

/* Node n has the edges first[n] to first[n + 1] - 1, of which those with a negative target are left
 * out. Returns a new array of each node's component. An edge never leads to a higher one. */
int *components_find(int count, const int *first, const int *targets);

#endif
