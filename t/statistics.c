/* Summaries, Welch's test and the paired test, against the textbook's sums and a numerical
 * integral. */
#include "entente/experiment/statistics.h"

#include <math.h>

#include "entente/base/random.h"
#include "support/tap.h"

enum { INTERVALS = 20000 };

static bool is_near(double first, double second)
{
    return fabs(first - second) <= 1e-6 * (1 + fabs(second));
}

/* That Student's t is within `reach` of zero, by Simpson's rule after t = sqrt(n) tan(angle). */
static double central_mass(double reach, double freedom)
{
    const double width = atan(reach / sqrt(freedom)) / INTERVALS;
    double sum = 0;
    for (int i = 0; i <= INTERVALS; i++)
        sum += (i == 0 || i == INTERVALS ? 1 : 2 + 2 * (i % 2)) * pow(cos(i * width), freedom - 1);
    return 2 * sum * width / 3 * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI);
}

static void check_summary(const number_list *values, const struct summary *summary, double level)
{
    const int count = values->count;
    double sum = 0;
    double squares = 0;
    int below = 0;
    int above = 0;
    for (int i = 0; i < count; i++) {
        sum += values->items[i];
        squares += pow(values->items[i] - summary->mean, 2);
        below += values->items[i] < summary->median;
        above += values->items[i] > summary->median;
        EXPECT(summary->least <= values->items[i] && values->items[i] <= summary->most);
    }
    EXPECT(summary->count == count && is_near(summary->mean, sum / count));
    EXPECT(is_near(summary->deviation, sqrt(squares / (count - 1))));
    EXPECT(below == count / 2 && above == count / 2);
    EXPECT(is_near(central_mass(summary->margin * sqrt(count) / summary->deviation, count - 1),
                   level));
}

static struct summary sample_summary(struct random *random)
{
    const double level = random_between(random, 50, 99) / 100.0;
    const double scale = random_between(random, 1, 5);
    number_list values = {0};
    for (int left = random_between(random, 2, 40); left > 0; left--)
        LIST_PUSH(values, scale * random_between(random, -1000000, 2000000) / 1e6);
    const struct summary summary = summary_of(&values, level);
    check_summary(&values, &summary, level);
    free(values.items);
    return summary;
}

static void statistics_are_right(uint64_t seed)
{
    struct random random = {seed};
    const struct summary first = sample_summary(&random);
    const struct summary second = sample_summary(&random);
    const struct contrast contrast = contrast_of(&first, &second);
    const double shares[] = {pow(first.deviation, 2) / first.count,
                             pow(second.deviation, 2) / second.count};
    const double t = (first.mean - second.mean) / sqrt(shares[0] + shares[1]);
    const double freedom = pow(shares[0] + shares[1], 2) / (pow(shares[0], 2) / (first.count - 1) +
                                                            pow(shares[1], 2) / (second.count - 1));
    EXPECT(is_near(contrast.t, t) && is_near(contrast.freedom, freedom));
    EXPECT(is_near(contrast.p, 1 - central_mass(fabs(t), freedom)));
}

/* The second group has its units in reverse, and lacks the first of them. */
static void paired_test_is_right(uint64_t seed)
{
    struct random random = {seed};
    const int count = random_between(&random, 3, 40);
    number_list samples[2] = {0};
    int_list units[2] = {0};
    for (int i = 0; i < count; i++) {
        LIST_PUSH(samples[0], random_between(&random, 0, 1000000) / 1e3);
        LIST_PUSH(units[0], i);
    }
    double sum = 0;
    double squares = 0;
    for (int i = count - 1; i > 0; i--) {
        const double difference = random_between(&random, -1000000, 2000000) / 1e6;
        LIST_PUSH(samples[1], samples[0].items[i] - difference);
        LIST_PUSH(units[1], i);
        sum += difference;
        squares += difference * difference;
    }
    number_list differences =
        paired_differences(&(struct group){.samples = &samples[0], .units = &units[0]},
                           &(struct group){.samples = &samples[1], .units = &units[1]}, 0);
    const struct summary summary = summary_of(&differences, 0.95);
    const struct contrast contrast = paired_contrast_of(&summary);
    const double pairs = count - 1;
    const double t = sum / sqrt((pairs * squares - sum * sum) / (pairs - 1));
    EXPECT(is_near(contrast.difference, sum / pairs) && is_near(contrast.t, t));
    EXPECT(contrast.freedom == pairs - 1);
    EXPECT(is_near(contrast.p, 1 - central_mass(fabs(t), pairs - 1)));
    free(differences.items);
    for (int i = 0; i < 2; i++) {
        free(samples[i].items);
        free(units[i].items);
    }
}

int main(void)
{
    tap_property("summaries, intervals and Welch's test are the textbook's", statistics_are_right,
                 100);
    tap_property("the paired test is the textbook's", paired_test_is_right, 100);
    return tap_done();
}
