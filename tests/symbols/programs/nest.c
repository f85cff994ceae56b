/* Functions that are inlined into each other, for tests of lines. */

volatile int sink;
int host (int n);

static inline __attribute__ ((always_inline)) void
innermost (int n)
{
  for (int i = 0; i < n; i++)
    sink += i;
}

static inline __attribute__ ((always_inline)) void
middle (int n)
{
  innermost (n);
  sink = n;
  innermost (sink);
}

__attribute__ ((noinline)) int
host (int n)
{
  middle (n);
  return sink;
}

int
main (int argc, char **argv)
{
  middle (argc);
  return host (argc) + (argv == 0);
}
