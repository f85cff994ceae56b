// Runs three threads through templates, recursion, a callback from the C library and a signal
// handler. Then it sleeps for a fifth of a second.

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <unistd.h>
#include <vector>

static volatile unsigned sink;

static inline void
stir (unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    sink = sink * 31 + i;
}

template <class Number>
__attribute__ ((noinline)) Number
descend (Number depth)
{
  stir (200000);
  Number below = depth > 0 ? descend (depth - 1) : 0;
  sink = sink + below;
  return below + 1;
}

extern "C" __attribute__ ((noinline)) int
order (const void *a, const void *b)
{
  stir (300);
  return *static_cast<const int *> (a) - *static_cast<const int *> (b);
}

extern "C" __attribute__ ((noinline)) void
on_signal (int)
{
  stir (10000000);
}

extern "C" __attribute__ ((noinline)) void
doze ()
{
  usleep (200000);
  sink = 0;
}

int
main ()
{
  std::thread deep ([] {
    for (int i = 0; i < 5; i++)
      descend (20L);
  });
  std::thread sorter ([] {
    std::vector<int> numbers (5000);
    std::generate (numbers.begin (), numbers.end (), rand);
    qsort (numbers.data (), numbers.size (), sizeof (int), order);
  });
  signal (SIGUSR1, on_signal);
  raise (SIGUSR1);
  deep.join ();
  sorter.join ();
  doze ();
}
