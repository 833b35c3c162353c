/* The numbers of a CSV file in groups, and what can be said of them. */
#ifndef ENTENTE_EXPERIMENT_STATISTICS_H
#define ENTENTE_EXPERIMENT_STATISTICS_H

#include "entente/base/sheet.h"
#include "entente/base/values.h"

typedef LIST(double) number_list;

/* A row, as one of a pair. */
struct trial {
    int unit; /* equal for rows that share all that they are paired by */
    long run; /* its place in a sweep's grid, or 0 */
};

struct group {
    text_list keys;       /* one for each column that it is grouped by */
    number_list *samples; /* by measure, without missing values */
    double rank;          /* of its last key, in the order of keys */
    long rows, first_row; /* of those that ended well */
    long failed;
    char *cause; /* of the first failure, or NULL */

    /* Only where rows are paired. */
    LIST(struct trial) trials; /* also of rows that failed */
    int_list *units;           /* by measure, of each of its values */
};

/* Groups are in the order of their keys: numbers rise, and texts are as they first come. */
struct samples {
    text_list by, measures; /* as the file spells them */
    LIST(struct group) groups;
    LIST(struct group) failures; /* the groups in which no run ended well */
    text_list paired_by;         /* columns beside `by`, as the file spells them */
    bool has_units;              /* there is something to pair rows by */
    bool is_partial;     /* a sweep lacks runs, so its rows may differ in more than those columns */
    long rows, left_out; /* the second did not end well, and are in no group */
    bool has_labels;     /* two values of the last key are one number, as 3.1 and 3.10 are */
    char *warning;       /* or NULL */
};

struct selection {
    const char *path;
    struct sheet_options options;
    text_list by, measures; /* without measures, all columns of numbers are taken */
    struct grid filters;    /* a row must have one of the values of each */

    /* Whether rows are paired across the values of the last of `by`. Without columns to pair by,
     * those are the parameters of a sweep, or else the seed. */
    bool pairs;
    text_list pair_by;
};

void selection_free(struct selection *selection);

/* The caller frees the samples in any case. */
bool samples_read(struct samples *samples, const struct selection *selection, struct error *error);
void samples_free(struct samples *samples);

/* What is unknown with so few values is NAN. */
struct summary {
    int count;
    double mean, deviation, median, least, most;
    double standard_error, margin; /* of the mean; the second is half its confidence interval */
};

/* It reorders the values. */
struct summary summary_of(number_list *values, double level);

/* Welch's test that two means are equal, on both sides. */
struct contrast {
    double difference, t, freedom, p;
};

struct contrast contrast_of(const struct summary *first, const struct summary *second);

/* How the rows of two groups go together. */
enum pairing {
    PAIRING_NONE, /* no two do, or one has several partners */
    PAIRING_SOME,
    PAIRING_ALL,
};

enum pairing pairing_of(const struct group *first, const struct group *second);

/* A new list of the differences in a measure, for the pairs that have both values. The groups must
 * pair, and their samples be in the order in which they were read. */
number_list paired_differences(const struct group *first, const struct group *second, int measure);

/* Student's test that the mean of such differences is 0, on both sides. */
struct contrast paired_contrast_of(const struct summary *differences);

/* How many standard errors a normal interval of this level reaches. */
double normal_reach(double level);

#endif
