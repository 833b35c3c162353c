/* The numbers of a CSV file in groups, and what can be said of them. */
#ifndef ENTENTE_EXPERIMENT_STATISTICS_H
#define ENTENTE_EXPERIMENT_STATISTICS_H

#include "entente/base/sheet.h"
#include "entente/base/values.h"

typedef LIST(double) number_list;

struct group {
    text_list keys;       /* one for each column that it is grouped by */
    number_list *samples; /* by measure, without missing values */
    double rank;          /* of its last key, in the order of keys */
};

/* Groups are in the order of their keys: numbers rise, and texts are as they first come. */
struct samples {
    text_list by, measures; /* as the file spells them */
    LIST(struct group) groups;
    long rows, left_out; /* the second did not end well, and are in no group */
    bool has_labels;     /* two values of the last key are one number, as 3.1 and 3.10 are */
    char *warning;       /* or NULL */
};

struct selection {
    const char *path;
    struct sheet_options options;
    text_list by, measures; /* without measures, all columns of numbers are taken */
    struct grid filters;    /* a row must have one of the values of each */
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

/* How many standard errors a normal interval of this level reaches. */
double normal_reach(double level);

#endif
