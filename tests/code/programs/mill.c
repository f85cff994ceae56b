/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A loop that is hot, a function that is inlined into it, and a leak. */

#include <stdlib.h>

static void *volatile kept;
static volatile unsigned long flour;

static inline __attribute__ ((always_inline)) unsigned long
crush (unsigned long grain)
{
  return grain * 2654435761U >> 3;
}

__attribute__ ((noinline)) static void
sieve (unsigned long grain)
{
  flour += grain % 7;
}

__attribute__ ((noinline)) static void
grind (unsigned long n_grains)
{
  for (unsigned long grain = 0; grain < n_grains; grain++)
    {
      flour += crush (grain);
      if (grain % 16 == 0)
        sieve (grain);
    }
}

__attribute__ ((noinline)) static void
store (void)
{
  flour++;

  /* The sack is never freed. */
  kept = malloc (5000);
  kept = NULL;
}

int
main (int argc, char **argv)
{
  grind (argc > 1 ? strtoul (argv[1], NULL, 10) : 1600);
  store ();
  return 0;
}
