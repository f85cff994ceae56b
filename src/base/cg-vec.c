#include "base/cg-vec.h"

gpointer
cg_vec_grow (gpointer data, gsize *capacity, gsize wanted, gsize element_size)
{
  *capacity = MAX (wanted, MAX (*capacity * 2, 8));
  return cg_bulk_realloc (data, *capacity, element_size);
}
