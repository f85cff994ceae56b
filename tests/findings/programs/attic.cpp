// SPDX-License-Identifier: GPL-3.0-or-later

// Has one fault of each kind in its use of memory, and beside each a look-alike that is no fault.
// Its argument is "faulty" for both, "sound" for only the look-alikes, "deep" for a stack of a
// hundred frames, or "crash".

#include <cstdlib>
#include <cstring>
#include <list>
#include <string>
#include <unistd.h>
#include <vector>

static void *volatile sink;

static void *
checked_alloc (size_t size)
{
  return sink = malloc (size);
}

static void
lose ()
{
  memset (checked_alloc (40000), 1, 40000); // leak
}

static void *
lend ()
{
  return memset (checked_alloc (40000), 1, 40000);
}

static void
remember (std::list<std::string> &cache)
{
  cache.emplace_back (20000, 'x'); // growth
}

static void
remember_some (std::list<std::string> &cache)
{
  cache.emplace_back (20000, 'x');
  if (cache.size () > 10)
    cache.pop_front ();
}

static void
spike ()
{
  std::vector<char> buffer (8000000, 'x'); // peak
}

// Each block outlives the next allocation, so that heaptrack counts none as temporary.
static void
label (int n)
{
  for (int i = 0; i < n; i++)
    {
      std::string first (40, 'a'), second (50, 'b'); // churn

      first = std::move (second);
    }
}

static void
index_all (std::list<int> &numbers, int n)
{
  for (int i = 0; i < n; i++)
    numbers.push_back (i);
}

static void
collect (int n)
{
  std::vector<int> numbers;

  for (int i = 0; i < n; i++)
    numbers.push_back (i); // regrowth
}

static void
build_pyramid ()
{
  std::list<std::vector<char> > levels;

  for (size_t size = 16; size < 200000; size *= 2)
    levels.emplace_back (size, 'x');
}

static void
touch ()
{
  for (int i = 0; i < 8; i++)
    free (memset (checked_alloc (65536), 1, 64)); // unused
}

static void
fill ()
{
  for (int i = 0; i < 8; i++)
    free (memset (checked_alloc (65536), 1, 65536));
}

static void
descend (int depth)
{
  if (depth > 0)
    descend (depth - 1);
  else
    free (checked_alloc (8));
}

int
main (int, char **argv)
{
  const std::string mode = argv[1];
  const bool is_faulty = mode == "faulty";
  std::list<std::string> cache, bounded_cache;
  std::list<int> numbers;
  void *lent = lend ();

  if (mode == "deep" || mode == "crash")
    {
      // heaptrack writes its events only once it has a few thousand bytes of them.
      index_all (numbers, 1000);
      descend (100);
      if (mode == "crash")
        _exit (1);
      free (lent);
      return 0;
    }
  index_all (numbers, 12000);
  build_pyramid ();
  fill ();
  if (is_faulty)
    {
      lose ();
      spike ();
      label (10000);
      collect (100000);
      touch ();
    }
  for (int i = 0; i < 60; i++)
    {
      remember_some (bounded_cache);
      if (is_faulty)
        remember (cache);
      usleep (10000);
    }
  free (lent);
}
