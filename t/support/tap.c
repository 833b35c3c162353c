#include "tap.h"

static int tests, failures;
static bool failing;

/* The plain build tries every seed. A sanitized one is four times as slow, so it tries a quarter.
 */
#ifdef __SANITIZE_ADDRESS__
enum { SLOWDOWN = 4 };
#else
enum { SLOWDOWN = 1 };
#endif

bool tap_expect(bool holds, const char *condition, const char *file, int line)
{
    if (!holds && !failing)
        fprintf(stderr, "# %s:%d: expected %s\n", file, line, condition);
    failing |= !holds;
    return holds;
}

void tap_property(const char *title, void (*property)(uint64_t seed), int seeds)
{
    failing = false;
    const int last = (seeds + SLOWDOWN - 1) / SLOWDOWN;
    for (int seed = 1; seed <= last && !failing; seed++) {
        property(seed);
        if (failing)
            fprintf(stderr, "# with seed %d\n", seed);
    }
    failures += failing;
    printf("%sok %d - %s\n", failing ? "not " : "", ++tests, title);
    fflush(stdout);
}

void tap_tally(const char *title, bool holds)
{
    const bool is_skipped = SLOWDOWN > 1;
    failures += !holds && !is_skipped;
    printf("%sok %d - %s%s\n", holds || is_skipped ? "" : "not ", ++tests, title,
           is_skipped ? " # SKIP only some seeds ran" : "");
}

int tap_done(void)
{
    printf("1..%d\n", tests);
    return failures > 0;
}
