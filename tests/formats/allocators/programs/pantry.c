/* Keeps three blocks, frees many at once, and spends some time, for the allocators' profilers. */
#include <stdlib.h>

static void *volatile kept;
static void *volatile shelf[100];
static volatile long sink;

static void
stock (void)
{
  kept = malloc (65536); /* line 11 */
}

/* One line's blocks are brief or lasting, which only their pointers tell apart. */
static void
rotate (void)
{
  for (int i = 0; i < 20000; i++)
    {
      void *volatile block = malloc (48);

      if (i < 100)
        shelf[i] = block;
      else
        free (block);
    }
}

static void
spin (long n)
{
  for (long i = 0; i < n; i++)
    sink += i;
}

int
main (int argc, char **argv)
{
  for (int i = 0; i < 3; i++)
    stock ();
  rotate ();
  spin (argc > 1 ? strtol (argv[1], NULL, 10) : 0);
  return 0;
}
