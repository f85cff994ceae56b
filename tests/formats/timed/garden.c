/* A program for the tests to record. Its calls are known: main, and a second thread, each tend
 * the garden as often as the argument says. */
#include <pthread.h>
#include <stdlib.h>

static volatile int n_drops;

static void
water (void)
{
  n_drops++;
}

static void
weed (void)
{
  water ();
}

static void *
tend (void *rounds)
{
  for (long i = strtol (rounds, NULL, 10); i > 0; i--)
    {
      weed ();
      water ();
      water ();
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t thread;

  if (argc != 2 || pthread_create (&thread, NULL, tend, argv[1]) != 0)
    return EXIT_FAILURE;
  tend (argv[1]);
  return pthread_join (thread, NULL);
}
