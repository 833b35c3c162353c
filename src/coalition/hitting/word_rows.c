/* Passes over rows of one word: plain ones, without a branch that the processor could mispredict,
 * and ones that take eight rows at a time with AVX-512. */
#include "word_rows.h"

#include <string.h>

/* A row's key is its size and then its place. */
enum { PLACE_BITS = 32 };

static struct remainder filter(uint64_t *to, const uint64_t *from, int count, uint64_t hit,
                               uint64_t free)
{
    uint64_t kept = 0;
    for (int i = 0; i < count; i++) {
        const uint64_t row = from[i];
        to[kept] = row & free;
        kept += !(row & hit);
    }
    uint64_t least = UINT64_MAX;
    for (uint64_t i = 0; i < kept; i++) {
        const uint64_t key = (uint64_t)__builtin_popcountll(to[i]) << PLACE_BITS | i;
        least = key < least ? key : least;
    }
    return (struct remainder){.count = (int)kept, .smallest = kept ? to[(uint32_t)least] : 0};
}

static uint64_t score(uint16_t *scores, const uint64_t *rows, int count, int too_large,
                      uint64_t *scratch)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        scratch[kept] = rows[i];
        kept += __builtin_popcountll(rows[i]) < too_large;
    }
    memset(scores, 0, WORD_ELEMENTS * sizeof(*scores));
    uint64_t scored = 0;
    for (int i = 0; i < kept; i++) {
        const int urgency = 1 << (too_large - 1 - __builtin_popcountll(scratch[i]));
        for (uint64_t rest = scratch[i]; rest; rest &= rest - 1) {
            const int sum = scores[__builtin_ctzll(rest)] + urgency;
            scores[__builtin_ctzll(rest)] = (uint16_t)(sum < UINT16_MAX ? sum : UINT16_MAX);
        }
        scored |= scratch[i];
    }
    return scored;
}

const struct row_passes plain_row_passes = {.filter = filter, .score = score};

#ifdef __x86_64__

#include <immintrin.h>

#define WITH_AVX512 __attribute__((target("avx512f,avx512bw,avx512vpopcntdq,popcnt")))

enum { LANES = 8 };

static __mmask8 first_lanes(int count)
{
    return (__mmask8)((1U << (count < LANES ? count : LANES)) - 1);
}

/* Writes the wanted lanes and nothing after them. Returns how many they are. */
WITH_AVX512 static inline int append(uint64_t *to, __mmask8 wanted, __m512i rows)
{
    const int count = __builtin_popcount(wanted);
    _mm512_mask_storeu_epi64(to, first_lanes(count), _mm512_maskz_compress_epi64(wanted, rows));
    return count;
}

WITH_AVX512 static struct remainder filter_wide(uint64_t *to, const uint64_t *from, int count,
                                                uint64_t hit, uint64_t free)
{
    __m512i places = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
    __m512i least = _mm512_set1_epi64(-1);
    __m512i smallest = _mm512_setzero_si512();
    int kept = 0;
    for (int i = 0; i < count; i += LANES) {
        const __mmask8 present = first_lanes(count - i);
        const __m512i whole = _mm512_maskz_loadu_epi64(present, from + i);
        const __mmask8 wanted =
            _mm512_mask_testn_epi64_mask(present, whole, _mm512_set1_epi64((int64_t)hit));
        const __m512i rows = _mm512_and_si512(whole, _mm512_set1_epi64((int64_t)free));
        const __m512i keys =
            _mm512_or_si512(_mm512_slli_epi64(_mm512_popcnt_epi64(rows), PLACE_BITS), places);
        smallest = _mm512_mask_mov_epi64(smallest,
                                         _mm512_mask_cmplt_epu64_mask(wanted, keys, least), rows);
        least = _mm512_mask_min_epu64(least, wanted, least, keys);
        places = _mm512_add_epi64(places, _mm512_set1_epi64(LANES));
        kept += append(to + kept, wanted, rows);
    }
    uint64_t lanes[LANES];
    _mm512_storeu_si512(lanes, smallest);
    return (struct remainder){.count = kept,
                              .smallest = lanes[_mm512_reduce_min_epu64(least) % LANES]};
}

WITH_AVX512 static uint64_t score_wide(uint16_t *scores, const uint64_t *rows, int count,
                                       int too_large, uint64_t *scratch)
{
    int kept = 0;
    for (int i = 0; i < count; i += LANES) {
        const __mmask8 present = first_lanes(count - i);
        const __m512i some = _mm512_maskz_loadu_epi64(present, rows + i);
        kept += append(scratch + kept,
                       _mm512_mask_cmplt_epu64_mask(present, _mm512_popcnt_epi64(some),
                                                    _mm512_set1_epi64(too_large)),
                       some);
    }
    __m512i low = _mm512_setzero_si512();
    __m512i high = low;
    uint64_t scored = 0;
    for (int i = 0; i < kept; i++) {
        const uint64_t row = scratch[i];
        const __m512i urgency =
            _mm512_set1_epi16((int16_t)(1 << (too_large - 1 - __builtin_popcountll(row))));
        low = _mm512_mask_adds_epu16(low, (__mmask32)row, low, urgency);
        high = _mm512_mask_adds_epu16(high, (__mmask32)(row >> WORD_ELEMENTS / 2), high, urgency);
        scored |= row;
    }
    _mm512_storeu_si512(scores, low);
    _mm512_storeu_si512(scores + WORD_ELEMENTS / 2, high);
    return scored;
}

#endif

const struct row_passes *fastest_row_passes(void)
{
#ifdef __x86_64__
    static const struct row_passes wide = {.filter = filter_wide, .score = score_wide};
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vpopcntdq"))
        return &wide;
#endif
    return &plain_row_passes;
}
