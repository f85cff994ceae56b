#include "base/cg-memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_BLOCK (4 << 20)

gpointer
cg_bulk_realloc (gpointer block, gsize n, gsize size)
{
  char *bytes = g_realloc_n (block, MAX (n, 1), size);

  if (n * size >= HUGE_BLOCK)
    {
      gsize into_page = (guintptr) bytes % getpagesize ();

      madvise (bytes - into_page, n * size + into_page, MADV_HUGEPAGE);
    }
  return bytes;
}

gpointer
cg_bulk_filled (gsize n, gsize size, int byte)
{
  return memset (cg_bulk_realloc (NULL, n, size), byte, n * size);
}

void
cg_columns_free (gint64 **columns)
{
  for (gsize i = 0; columns != NULL && columns[i] != NULL; i++)
    g_free (columns[i]);
  g_free (columns);
}
