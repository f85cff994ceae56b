/* Spends a tenth of a second of processor time, nearly all of it in spin(). */

#include <time.h>

void spin (void);

void
spin (void)
{
  for (volatile int i = 0; i < 1000000; i++)
    ;
}

int
main (void)
{
  while (clock () < CLOCKS_PER_SEC / 10)
    spin ();
  return 0;
}
