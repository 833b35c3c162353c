/* Robust scaling of payoffs, by the median and the median absolute deviation of a reservoir sample
 * of the leaves; and the tolerances that follow from a scale. */
#include "payoff_scale.h"

#include <assert.h>
#include <math.h>

#include "entente/base/random.h"

enum { SAMPLE_SIZE = 1000 };

static const double WIDEST_RANGE = 1e10;

const char NUMERICAL_FAILURE[] =
    "rounding errors kept the linear program from an answer that passes the check; payoffs or "
    "probabilities of very different sizes can cause this, and another method may do better";

struct reservoir {
    const struct tree *tree;
    int player;
    double sample[SAMPLE_SIZE];
    double least, most;
    int leaves;
};

static void sample_leaf(void *context, const struct tree_place *place)
{
    struct reservoir *reservoir = context;
    if (reservoir->tree->nodes.items[place->node].set >= 0)
        return;
    const double payoff = place->payoffs[reservoir->player];
    reservoir->least = payoff < reservoir->least ? payoff : reservoir->least;
    reservoir->most = payoff > reservoir->most ? payoff : reservoir->most;
    const uint64_t leaves = (uint64_t)++reservoir->leaves;
    /* A hash draws the slot, so the sample depends on no seed. */
    const uint64_t slot =
        leaves <= SAMPLE_SIZE ? leaves - 1 : (random_mix(leaves) >> 32) * leaves >> 32;
    if (slot < SAMPLE_SIZE)
        reservoir->sample[slot] = payoff;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double lower_median(double *numbers, int count)
{
    assert(count > 0);
    qsort(numbers, count, sizeof(*numbers), rising);
    return numbers[(count - 1) / 2];
}

/* Of sorted payoffs: the least difference that is more than rounding, times the number of such. */
static double finest_spread(const double *payoffs, int count)
{
    double finest = INFINITY;
    int steps = 0;
    for (int i = 1; i < count; i++) {
        const double step = payoffs[i] - payoffs[i - 1];
        if (step > 1e-13 * fabs(payoffs[i])) {
            finest = fmin(finest, step);
            steps++;
        }
    }
    return steps ? finest * steps : INFINITY;
}

/* The unit is a power of two, so that it adds no rounding error. The shift is the median, which
 * halves the simplex's time; but among payoffs of mixed sizes that would round the small ones away,
 * so there it is the one nearest zero. */
struct payoff_scale payoff_scale_of(const struct tree *tree, int player)
{
    struct reservoir reservoir = {
        .tree = tree, .player = player, .least = INFINITY, .most = -INFINITY};
    tree_visit(tree, sample_leaf, &reservoir);
    const int sampled = reservoir.leaves < SAMPLE_SIZE ? reservoir.leaves : SAMPLE_SIZE;
    const double median = lower_median(reservoir.sample, sampled);
    const double finest = finest_spread(reservoir.sample, sampled);
    struct payoff_scale scale = {.shift = median, .unit = 1};
    double smallest = median;
    int count = 0;
    /* The sample gives way to its distances from the median, without those that are zero. */
    for (int i = 0; i < sampled; i++) {
        smallest = fabs(reservoir.sample[i]) < fabs(smallest) ? reservoir.sample[i] : smallest;
        if (fabs(reservoir.sample[i] - median) > 1e-14 * fabs(median))
            reservoir.sample[count++] = fabs(reservoir.sample[i] - median);
    }
    const double typical =
        count > 0 ? lower_median(reservoir.sample, count) : reservoir.most - reservoir.least;
    const bool is_mixed = typical > 1e3 * finest;
    if (typical > 1e-14 * fabs(median))
        scale.unit = ldexp(1, ilogb(is_mixed ? finest : typical) + 1);
    scale.shift = is_mixed ? smallest : median;
    scale.least = payoff_scale_in(&scale, reservoir.least);
    scale.most = payoff_scale_in(&scale, reservoir.most);
    return scale;
}

/* A probability's last digit matters as much as the payoffs differ. Past some range, allowing for
 * that would let anything through. */
static double rounding(const struct payoff_scale *scale)
{
    return 1e-15 *
           (fmin(scale->most - scale->least, WIDEST_RANGE) + fabs(scale->shift / scale->unit));
}

double payoff_scale_noise(const struct payoff_scale *scale)
{
    return 1e-9 + rounding(scale);
}

double payoff_scale_tolerance(const struct payoff_scale *scale)
{
    return 1e-7 + 10 * rounding(scale);
}

bool payoff_scale_accepts(const struct payoff_scale *scale, double best, double payoff)
{
    return best - payoff <= payoff_scale_tolerance(scale) * scale->unit + 1e-13 * fabs(payoff);
}

bool payoff_scale_is_wide(const struct payoff_scale *scale)
{
    return scale->most - scale->least > 1e5;
}

double payoff_scale_tidy(const struct payoff_scale *scale, double payoff)
{
    if (!isfinite(payoff))
        return payoff;
    if (fabs(payoff) < 1e-13 * scale->unit)
        return 0;
    const double finer = fmax(0, floor(log10(fabs(payoff) / scale->unit)));
    char digits[32];
    snprintf(digits, sizeof(digits), "%.*g", (int)fmin(12 + finer, 17), payoff);
    return strtod(digits, NULL);
}
