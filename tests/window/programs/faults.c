/* A program with one planted fault of each kind, for the window's tests to find. */
#include <stdlib.h>
#include <unistd.h>

#ifndef INDEX_SIZE
#define INDEX_SIZE 1000
#endif

static void *volatile kept;
static volatile long sink;

static void
forget_buffer (void)
{
  kept = malloc (50000); /* the leak */
}

static void
hold_peak (void)
{
  kept = malloc (4000000);
  usleep (30000);
  free (kept);
}

static void
build_index (void)
{
  for (int i = 0; i < INDEX_SIZE; i++)
    kept = realloc (kept, 16 + i);
}

static void
churn_early (void)
{
  for (int i = 0; i < 9000; i++)
    free (kept = malloc (32));
}

static void
churn_late (void)
{
  for (int i = 0; i < 700; i++)
    free (kept = malloc (48));
}

static void
hash_block (long rounds)
{
  for (long i = 0; i < rounds; i++)
    sink += i; /* the hot line */
}

static void
wait_for_reply (int number)
{
  usleep (number == 3 ? 300000 : 100);
}

// NOLINTBEGIN(misc-no-recursion)
static void parse_list (int depth);

static void
parse_item (int depth)
{
  hash_block (400000);
  if (depth > 0)
    parse_list (depth - 1);
}

static void
parse_list (int depth)
{
  parse_item (depth);
}
// NOLINTEND(misc-no-recursion)

int
main (void)
{
  churn_early ();
  forget_buffer ();
  hold_peak ();
  kept = NULL;
  build_index ();
  free (kept);
  parse_list (5);
  hash_block (1000);
  for (int number = 0; number < 5; number++)
    wait_for_reply (number);
  churn_late ();
  usleep (30000);
  return 0;
}
