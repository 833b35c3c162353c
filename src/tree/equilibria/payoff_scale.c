#include "payoff_scale.h"

#include <math.h>

#include "entente/base/random.h"

enum { SAMPLE_SIZE = 1000 };

static const double WIDEST_RANGE = 1e10;

const char NUMERICAL_FAILURE[] =
    "rounding errors kept the linear program from an answer that passes the check; payoffs or "
    "probabilities of very different sizes can cause this, and another method may do better";

struct survey {
    const struct tree *tree;
    int player, count;
    double sample[SAMPLE_SIZE];
    double least, most;
    int leaves;
};

static void note_leaf(void *context, const struct tree_place *place)
{
    struct survey *survey = context;
    if (survey->tree->nodes.items[place->node].set >= 0)
        return;
    const double payoff = place->payoffs[survey->player];
    survey->least = payoff < survey->least ? payoff : survey->least;
    survey->most = payoff > survey->most ? payoff : survey->most;
    const uint64_t leaves = (uint64_t)++survey->leaves;
    const int slot = survey->count < SAMPLE_SIZE ? survey->count++
                                                 : (int)((random_mix(leaves) >> 32) * leaves >> 32);
    if (slot < SAMPLE_SIZE)
        survey->sample[slot] = payoff;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double lower_median(double *numbers, int count)
{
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

/* The scale is a power of two, so that it adds no rounding error. The shift is the median, which
 * halves the simplex's time; but among payoffs of mixed sizes that would round the small ones away,
 * so there it is the one nearest zero. */
struct payoff_scale payoff_scale_of(const struct tree *tree, int player)
{
    struct survey survey = {.tree = tree, .player = player, .least = INFINITY, .most = -INFINITY};
    tree_visit(tree, note_leaf, &survey);
    const double median = lower_median(survey.sample, survey.count);
    const double finest = finest_spread(survey.sample, survey.count);
    struct payoff_scale payoff_scale = {.shift = median, .scale = 1};
    double smallest = median;
    int count = 0;
    for (int i = 0; i < survey.count; i++) {
        smallest = fabs(survey.sample[i]) < fabs(smallest) ? survey.sample[i] : smallest;
        if (fabs(survey.sample[i] - median) > 1e-14 * fabs(median))
            survey.sample[count++] = fabs(survey.sample[i] - median);
    }
    const double typical =
        count > 0 ? lower_median(survey.sample, count) : survey.most - survey.least;
    const bool is_mixed = typical > 1e3 * finest;
    if (typical > 1e-14 * fabs(median))
        payoff_scale.scale = ldexp(1, ilogb(is_mixed ? finest : typical) + 1);
    payoff_scale.shift = is_mixed ? smallest : median;
    payoff_scale.least = payoff_scale_in(&payoff_scale, survey.least);
    payoff_scale.most = payoff_scale_in(&payoff_scale, survey.most);
    return payoff_scale;
}

/* A probability's last digit matters as much as the payoffs differ. Past some range, allowing for
 * that would let anything through. */
static double rounding(const struct payoff_scale *payoff_scale)
{
    return 1e-15 * (fmin(payoff_scale->most - payoff_scale->least, WIDEST_RANGE) +
                    fabs(payoff_scale->shift / payoff_scale->scale));
}

double payoff_scale_noise(const struct payoff_scale *payoff_scale)
{
    return 1e-9 + rounding(payoff_scale);
}

double payoff_scale_tolerance(const struct payoff_scale *payoff_scale)
{
    return 1e-7 + 10 * rounding(payoff_scale);
}

bool payoff_scale_accepts(const struct payoff_scale *payoff_scale, double best, double payoff)
{
    return best - payoff <=
           payoff_scale_tolerance(payoff_scale) * payoff_scale->scale + 1e-13 * fabs(payoff);
}

bool payoff_scale_is_wide(const struct payoff_scale *payoff_scale)
{
    return payoff_scale->most - payoff_scale->least > 1e5;
}

double payoff_scale_tidy(const struct payoff_scale *payoff_scale, double payoff)
{
    if (!isfinite(payoff) || fabs(payoff) < 1e-13 * payoff_scale->scale)
        return isfinite(payoff) ? 0 : payoff;
    const double finer = fmax(0, floor(log10(fabs(payoff) / payoff_scale->scale)));
    char digits[32];
    snprintf(digits, sizeof(digits), "%.*g", (int)fmin(12 + finer, 17), payoff);
    return strtod(digits, NULL);
}
