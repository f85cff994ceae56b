/* Leaks 3000 bytes, at a line that the test knows. */
#include <stdlib.h>

static void *volatile block;

static void
forget (void)
{
  block = malloc (1000);
}

static void
borrow (void)
{
  block = malloc (64);
  free (block);
}

int
main (void)
{
  for (int i = 0; i < 100; i++)
    borrow ();
  for (int i = 0; i < 3; i++)
    forget ();
  return 0;
}
