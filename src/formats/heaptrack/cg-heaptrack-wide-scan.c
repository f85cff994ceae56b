/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/heaptrack/cg-heaptrack-wide-scan.h"

#include "base/io/cg-input.h"

#ifdef __x86_64__

#include <immintrin.h>

/* Two lines must fit into one half of a vector. */
#define HALF 16
#define MAX_DIGITS 5
/* As an index of a shuffle, this gives a zero byte. */
#define NOTHING 0x80

/* What the bytes of two lines in a row are for. */
typedef struct
{
  guint8 is_digit[HALF];
  guint8 fixed[HALF];   /* what the other bytes are in an allocation */
  guint8 checked[HALF]; /* the bits that must not differ from that; '-' is '+' and 2 */
  guint8 order[HALF];   /* for each line: its tag, and then its digits from the last on */
} Pattern;

static gpointer
make_patterns (void)
{
  static Pattern patterns[MAX_DIGITS + 1];

  for (guint n_digits = 1; n_digits <= MAX_DIGITS; n_digits++)
    {
      Pattern *pattern = &patterns[n_digits];
      gsize length = n_digits + 3;

      memset (pattern->order, NOTHING, HALF);
      memset (pattern->checked, 0xff, 2 * length);
      for (gsize line = 0; line < 2; line++)
        {
          gsize start = line * length;

          memset (&pattern->is_digit[start + 2], 0xff, n_digits);
          pattern->fixed[start] = '+';
          pattern->fixed[start + 1] = ' ';
          pattern->fixed[start + length - 1] = '\n';
          pattern->checked[start] = (guint8) ~2U;
          pattern->order[line * HALF / 2] = start;
          for (guint digit = 1; digit <= n_digits; digit++)
            pattern->order[line * HALF / 2 + digit] = start + length - 1 - digit;
        }
    }
  return patterns;
}

__attribute__ ((target ("avx2"))) static inline __m256i
load_halves (const void *first, const void *second)
{
  return _mm256_loadu2_m128i (second, first);
}

__attribute__ ((target ("avx2"))) static const char *
scan (const char *line, const Pattern *pattern, gsize length, guint32 n_kinds, CgHeapBatch *batch)
{
  static const char digits[] = "0123456789abcdef";
  const __m256i spelling = load_halves (digits, digits);
  const __m256i is_digit = load_halves (pattern->is_digit, pattern->is_digit);
  const __m256i value_bits = _mm256_and_si256 (is_digit, _mm256_set1_epi8 (0xf));
  const __m256i fixed = load_halves (pattern->fixed, pattern->fixed);
  const __m256i checked = load_halves (pattern->checked, pattern->checked);
  const __m256i order = load_halves (pattern->order, pattern->order);
  const __m128i largest = _mm_set1_epi32 ((int) (2 * MIN (n_kinds, 1U << 4 * MAX_DIGITS)) - 1);
  gsize n_events = batch->n_events;

  for (; n_events + 4 <= CG_HEAP_BATCH_SIZE; n_events += 4, line += 4 * length)
    {
      __m256i bytes = load_halves (line, line + 2 * length);
      __m256i values = _mm256_and_si256 (
          value_bits, _mm256_min_epu8 (_mm256_sub_epi8 (bytes, _mm256_set1_epi8 ('0')),
                                       _mm256_sub_epi8 (bytes, _mm256_set1_epi8 ('a' - 10))));
      /* A byte is a digit if spelling its value gives the byte again. */
      __m256i expected = _mm256_or_si256 (
          fixed, _mm256_and_si256 (is_digit, _mm256_shuffle_epi8 (spelling, values)));
      __m256i differences = _mm256_sub_epi8 (bytes, expected);
      __m256i numbers;
      __m128i events;

      cg_input_prefetch (line);
      if (!_mm256_testz_si256 (differences, checked))
        break;
      /* A free gets 8 in the place of its tag, which is one more hexadecimal digit at the end. */
      numbers =
          _mm256_shuffle_epi8 (_mm256_or_si256 (values, _mm256_slli_epi16 (differences, 2)), order);
      numbers = _mm256_maddubs_epi16 (numbers, _mm256_set1_epi16 (16 << 8 | 1));
      numbers = _mm256_packus_epi16 (numbers, numbers);
      events =
          _mm_srli_epi32 (_mm256_castsi256_si128 (_mm256_permute4x64_epi64 (numbers, 2 << 2)), 3);
      if (_mm_movemask_epi8 (_mm_cmpgt_epi32 (events, largest)) != 0)
        break;
      _mm_storeu_si128 ((void *) &batch->events[n_events], events);
    }
  batch->n_events = n_events;
  return line;
}

const char *
cg_heaptrack_scan_wide (const char *line, guint n_digits, guint32 n_kinds, CgHeapBatch *batch)
{
  static gpointer patterns;

  if (n_digits > MAX_DIGITS || !__builtin_cpu_supports ("avx2"))
    return line;
  if (g_once_init_enter (&patterns))
    g_once_init_leave (&patterns, make_patterns ());
  return scan (line, (const Pattern *) patterns + n_digits, n_digits + 3, n_kinds, batch);
}

/* The line "t FRAME PARENT" must fit into half a vector. Each of its numbers gets half of that. */
#define TRACE_DIGITS (HALF / 2)

/* The shuffle that lays out each number of such a line from its last digit on. It is chosen by
 * where the second blank and the newline are. */
typedef guint8 TraceOrders[HALF][HALF][HALF];

static gpointer
make_trace_orders (void)
{
  static TraceOrders orders;

  for (int blank = 0; blank < HALF; blank++)
    for (int newline = 0; newline < HALF; newline++)
      for (int digit = 1; digit <= TRACE_DIGITS; digit++)
        {
          guint8 *order = orders[blank][newline];

          order[digit - 1] = blank - digit >= 2 ? blank - digit : NOTHING;
          order[TRACE_DIGITS + digit - 1] = newline - digit > blank ? newline - digit : NOTHING;
        }
  return orders;
}

__attribute__ ((target ("avx2"))) static const char *
scan_traces (const char *line, const TraceOrders *orders, CgBuilder *builder)
{
  const __m128i spelling = _mm_loadu_si128 ((const void *) "0123456789abcdef");
  const CgProfile *profile = builder->profile;

  while (line[0] == 't' && line[1] == ' ')
    {
      __m128i bytes = _mm_loadu_si128 ((const void *) line);
      __m128i values = _mm_and_si128 (
          _mm_set1_epi8 (0xf), _mm_min_epu8 (_mm_sub_epi8 (bytes, _mm_set1_epi8 ('0')),
                                             _mm_sub_epi8 (bytes, _mm_set1_epi8 ('a' - 10))));
      /* These have one bit for each byte. The next line's start needs only the first of them, so
       * the processor can go on before this line has been checked. */
      guint newlines = _mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\n')));
      guint others =
          ~_mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_shuffle_epi8 (spelling, values))) & ~3U;
      guint newline = __builtin_ctz (newlines | 1U << HALF);
      guint blank = __builtin_ctz (others);
      __m128i numbers;
      guint32 frame, parent;

      cg_input_prefetch (line);
      if (newline == HALF || (guint) __builtin_ctz (others & (others - 1)) != newline
          || line[blank] != ' ' || blank - 3 >= TRACE_DIGITS || newline - blank - 2 >= TRACE_DIGITS)
        break;
      numbers =
          _mm_shuffle_epi8 (values, _mm_loadu_si128 ((const void *) (*orders)[blank][newline]));
      numbers = _mm_maddubs_epi16 (numbers, _mm_set1_epi16 (16 << 8 | 1));
      numbers = _mm_packus_epi16 (numbers, numbers);
      frame = _mm_cvtsi128_si32 (numbers);
      parent = _mm_extract_epi32 (numbers, 1);
      if (frame >= profile->frames.len || parent >= profile->sites.len)
        break;
      cg_builder_append_site (builder, parent > 0 ? parent : CG_NONE, frame);
      line += newline + 1;
    }
  return line;
}

const char *
cg_heaptrack_scan_wide_traces (const char *line, CgBuilder *builder)
{
  static gpointer orders;

  if (!__builtin_cpu_supports ("avx2"))
    return line;
  if (g_once_init_enter (&orders))
    g_once_init_leave (&orders, make_trace_orders ());
  return scan_traces (line, orders, builder);
}

#else

const char *
cg_heaptrack_scan_wide_traces (const char *line, CgBuilder *builder)
{
  return line;
}

const char *
cg_heaptrack_scan_wide (const char *line, guint n_digits, guint32 n_kinds, CgHeapBatch *batch)
{
  return line;
}

#endif
