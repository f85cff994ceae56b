/* Leaks, computes and sleeps. Its arguments are the number of rounds, and how to end. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *volatile kept;
static volatile long sink;

static void
forget (void)
{
  kept = malloc (1000); /* the leak */
}

static void
compute (void)
{
  for (long i = 0; i < 100000; i++)
    sink += i; /* the loop */
}

static void
announce_start (void)
{
  FILE *file = fopen ("started.tmp", "w");

  fprintf (file, "%d\n", getpid ());
  fclose (file);
  rename ("started.tmp", "started");
}

int
main (int argc, char **argv)
{
  const char *ending = argc > 2 ? argv[2] : "";
  int is_endless = strcmp (ending, "hang") == 0;

  /* An endless run stays in this loop, so that the same lines cost most whenever it is stopped. */
  for (long round = strtol (argv[1], NULL, 10); round > 0 || is_endless; round--)
    {
      forget ();
      compute ();
      usleep (100);
      if (is_endless && round == 1)
        announce_start ();
    }
  for (int i = 3; i < argc; i++)
    printf ("[%s]\n", argv[i]);
  if (strcmp (ending, "crash") == 0)
    raise (SIGSEGV);
  return strcmp (ending, "fail") == 0;
}
