/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes a made-up profile of any size to standard output, for the growth benchmark.
 *
 * usage: generate FORMAT STACKS DEPTH OWN FUNCTIONS EVENTS TICKS
 *
 * Each of the STACKS has DEPTH frames, of which it shares all but the innermost OWN with its
 * neighbours. The EVENTS go through the stacks in turn, and are spread over TICKS of 10 ms. */

#include "base/containers/cg-hash.h"

#include <stdio.h>

#define US_PER_TICK 10000

typedef unsigned long long Number;

static Number n_stacks, depth, n_own, n_functions, n_events, n_ticks;

/* Stacks of one group have the same frames down to this level. Each level outwards joins four,
 * and the outermost all. */
static Number
get_group (Number stack, Number level)
{
  Number distance = depth - level > n_own ? depth - level - n_own : 0;

  return distance < 32 && level > 0 ? stack >> 2 * distance : 0;
}

/* Neighbouring groups differ, so the stacks are distinct. */
static Number
get_function (Number stack, Number level)
{
  Number group = get_group (stack, level);

  g_assert (n_functions > 0);
  return (cg_hash_number (group / n_functions * depth + level) + group) % n_functions;
}

static Number
count_shared (Number stack, Number other)
{
  Number level = depth;

  while (level > 0 && get_group (stack, level - 1) != get_group (other, level - 1))
    level--;
  return level;
}

static Number
count_shared_with_previous (Number stack)
{
  return stack > 0 ? count_shared (stack, stack - 1) : 0;
}

static Number
get_microseconds (Number event)
{
  return (unsigned __int128) event * n_ticks * US_PER_TICK / n_events;
}

/* There can be hundreds of millions of these, and printf() would take minutes. */
static void
put_heap_event (char tag, Number kind)
{
  putchar_unlocked (tag);
  putchar_unlocked (' ');
  for (int shift = g_bit_nth_msf (kind | 1, -1) & ~3; shift >= 0; shift -= 4)
    putchar_unlocked ("0123456789abcdef"[kind >> shift & 15]);
  putchar_unlocked ('\n');
}

/* An event allocates a block, and frees the one from 100 events before. */
static void
write_heaptrack (void)
{
  g_autofree Number *traces = g_new0 (Number, depth + 1);
  Number n_traces = 0;

  g_assert (n_stacks > 0);
  printf ("v 10200 2\ns /app\n");
  for (Number i = 0; i < n_functions; i++)
    printf ("s f%llu\ni %llx 1 %llx\n", i, i + 1, i + 2);
  for (Number stack = 0; stack < n_stacks; stack++)
    {
      for (Number level = count_shared_with_previous (stack); level < depth; level++)
        {
          printf ("t %llx %llx\n", get_function (stack, level) + 1, traces[level]);
          traces[level + 1] = ++n_traces;
        }
      printf ("a %llx %llx\n", stack % 200 + 1, traces[depth]);
    }
  for (Number tick = 1, event = 0; tick <= n_ticks; tick++)
    {
      for (Number end = tick * n_events / n_ticks; event < end; event++)
        {
          put_heap_event ('+', event % n_stacks);
          if (event >= 100)
            put_heap_event ('-', (event - 100) % n_stacks);
        }
      printf ("c %llx\n", tick * 10);
    }
}

/* An event is a block for each frame that the previous stack lacks, as Xdebug writes them. */
static void
write_callgrind (void)
{
  printf ("events: Ir\n");
  for (Number i = 0; i < n_functions; i++)
    printf ("fn=(%llu) f%llu\n", i + 1, i);
  for (Number event = 0; event < n_events; event++)
    for (Number stack = event % n_stacks, level = count_shared_with_previous (stack); level < depth;
         level++)
      {
        if (level > 0)
          printf ("fn=(%llu)\ncfn=(%llu)\ncalls=1 1\n2 %llu\n", get_function (stack, level - 1) + 1,
                  get_function (stack, level) + 1, depth - level);
        printf ("fn=(%llu)\n1 1\n", get_function (stack, level) + 1);
      }
}

static void
write_trace (void)
{
  printf ("[");
  for (Number event = 0; event <= n_events; event++)
    {
      Number stack = event % n_stacks;
      Number n_shared = event < n_events ? count_shared_with_previous (stack) : 0;

      for (Number level = n_shared; level < depth && event > 0; level++)
        printf ("{\"ts\":%llu,\"ph\":\"E\",\"pid\":1},\n", get_microseconds (event));
      for (Number level = n_shared; level < depth && event < n_events; level++)
        printf ("{\"ts\":%llu,\"ph\":\"B\",\"pid\":1,\"name\":\"f%llu\"},\n",
                get_microseconds (event), get_function (stack, level));
    }
}

static void
write_perf_script (void)
{
  for (Number event = 0; event < n_events; event++)
    {
      Number time = get_microseconds (event);

      printf ("app 1 %llu.%06llu: 1000 cycles:\n", time / 1000000, time % 1000000);
      for (Number level = depth; level-- > 0;)
        {
          Number function = get_function (event % n_stacks, level);

          printf ("\t%llx f%llu (/app)\n", 0x1000 + function, function);
        }
      printf ("\n");
    }
}

static void
write_folded (void)
{
  for (Number event = 0; event < n_events; event++)
    for (Number level = 0; level < depth; level++)
      printf ("f%llu%s", get_function (event % n_stacks, level), level + 1 < depth ? ";" : " 1\n");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*write) (void);
  } formats[] = { { "heaptrack", write_heaptrack },
                  { "callgrind", write_callgrind },
                  { "trace", write_trace },
                  { "perf", write_perf_script },
                  { "folded", write_folded } };
  Number *const sizes[] = { &n_stacks, &depth, &n_own, &n_functions, &n_events, &n_ticks };
  gboolean is_valid = argc == 2 + G_N_ELEMENTS (sizes);

  for (guint i = 0; i < G_N_ELEMENTS (sizes) && is_valid; i++)
    is_valid = (*sizes[i] = g_ascii_strtoull (argv[2 + i], NULL, 10)) > 0;
  for (guint i = 0; i < G_N_ELEMENTS (formats) && is_valid; i++)
    if (g_str_equal (argv[1], formats[i].name))
      {
        formats[i].write ();
        return fflush (stdout) != 0;
      }
  g_printerr ("usage: generate FORMAT STACKS DEPTH OWN FUNCTIONS EVENTS TICKS\n");
  return EXIT_FAILURE;
}
