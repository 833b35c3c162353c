/* Descriptive statistics with Student's confidence interval, and Welch's and the paired t-test, by
 * the GNU Scientific Library. */
#include "entente/experiment/statistics.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

struct summary summary_of(number_list *values, double level)
{
    const size_t count = values->count;
    struct summary summary = {.count = values->count,
                              .mean = NAN,
                              .deviation = NAN,
                              .median = NAN,
                              .least = NAN,
                              .most = NAN,
                              .standard_error = NAN,
                              .margin = NAN};
    gsl_set_error_handler_off();
    if (count == 0)
        return summary;
    gsl_stats_minmax(&summary.least, &summary.most, values->items, 1, count);
    summary.mean = gsl_stats_mean(values->items, 1, count);
    /* What is left where the values cancel is only rounding. */
    if (summary.least < 0 && summary.most > 0 &&
        fabs(summary.mean) < DBL_EPSILON * fmin(-summary.least, summary.most))
        summary.mean = 0;
    if (count > 1) {
        summary.deviation = gsl_stats_sd_m(values->items, 1, count, summary.mean);
        summary.standard_error = summary.deviation / sqrt((double)count);
        summary.margin =
            summary.standard_error * gsl_cdf_tdist_Qinv((1 - level) / 2, (double)count - 1);
    }
    summary.median = gsl_stats_median(values->items, 1, count);
    return summary;
}

/* Without any spread there is no test. */
struct contrast contrast_of(const struct summary *first, const struct summary *second)
{
    const double a = first->standard_error * first->standard_error;
    const double b = second->standard_error * second->standard_error;
    struct contrast contrast = {
        .difference = first->mean - second->mean, .t = NAN, .freedom = NAN, .p = NAN};
    if (!(a + b > 0) || !isfinite(a + b))
        return contrast;
    /* The Welch-Satterthwaite degrees of freedom, in shares so that no square overflows. */
    const double share = a / (a + b);
    contrast.t = contrast.difference / sqrt(a + b);
    contrast.freedom =
        1 / (share * share / (first->count - 1) + (1 - share) * (1 - share) / (second->count - 1));
    contrast.p = 2 * gsl_cdf_tdist_Q(fabs(contrast.t), contrast.freedom);
    return contrast;
}

/* Differences that are equal but for rounding, as 0.3 - 0.2 and 0.2 - 0.1 are, have no spread. */
struct contrast paired_contrast_of(const struct summary *differences)
{
    struct contrast contrast = {
        .difference = differences->mean, .t = NAN, .freedom = NAN, .p = NAN};
    if (!(differences->standard_error > 1e-12 * fabs(differences->mean)) ||
        !isfinite(differences->standard_error))
        return contrast;
    contrast.t = differences->mean / differences->standard_error;
    contrast.freedom = differences->count - 1;
    contrast.p = 2 * gsl_cdf_tdist_Q(fabs(contrast.t), contrast.freedom);
    return contrast;
}

double normal_reach(double level)
{
    return gsl_cdf_ugaussian_Qinv((1 - level) / 2);
}
