/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-symbol-table.h"
#include "base/containers/cg-bisect.h"

typedef struct
{
  guint64 start;
  guint64 end;
  const char *name;
  guint32 outer; /* the symbol before it that reaches past its start, or CG_NONE */
  guint8 has_size;
  guint8 rank;
} Symbol;

struct _CgSymbolTable
{
  CG_VEC (Symbol) symbols; /* by start, once they are sorted */
  GStringChunk *names;
};

CgSymbolTable *
cg_symbol_table_new (void)
{
  CgSymbolTable *self = g_new0 (CgSymbolTable, 1);

  self->names = g_string_chunk_new (64 << 10);
  return self;
}

void
cg_symbol_table_free (CgSymbolTable *self)
{
  cg_vec_clear (&self->symbols);
  g_string_chunk_free (self->names);
  g_free (self);
}

void
cg_symbol_table_add (CgSymbolTable *self, CgText name, guint64 start, guint64 end,
                     gboolean has_size, guint rank)
{
  cg_vec_push (&self->symbols,
               (Symbol){ start, end,
                         g_string_chunk_insert_len (self->names, name.data, name.length), CG_NONE,
                         has_size, rank });
}

/* Of several names for one address, the public one comes first: malloc before __libc_malloc. */
static int
compare_symbols (gconstpointer first, gconstpointer second, gpointer cancellable)
{
  const Symbol *a = first, *b = second;
  int order = CG_COMPARE (a->start, b->start);

  if (order != 0)
    return order;
  if (g_cancellable_is_cancelled (cancellable))
    return 0;
  order = CG_COMPARE (b->has_size, a->has_size);
  if (order == 0)
    order = CG_COMPARE (strspn (a->name, "_"), strspn (b->name, "_"));
  if (order == 0)
    order = CG_COMPARE (a->rank, b->rank);
  if (order == 0)
    order = CG_COMPARE (strlen (a->name), strlen (b->name));
  return order != 0 ? order : strcmp (a->name, b->name);
}

/* The innermost symbol that holds @address, from @index outwards. */
static guint32
find_holder (const Symbol *symbols, guint32 index, guint64 address)
{
  while (index != CG_NONE && address >= symbols[index].end)
    index = symbols[index].outer;
  return index;
}

void
cg_symbol_table_sort (CgSymbolTable *self, GCancellable *cancellable)
{
  Symbol *symbols = self->symbols.data;
  guint32 last = CG_NONE;
  gsize n_kept = 0;

  g_qsort_with_data (symbols, self->symbols.len, sizeof *symbols, compare_symbols, cancellable);
  for (gsize i = 0; i < self->symbols.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Symbol symbol = symbols[i];

      if (last != CG_NONE && symbols[last].start == symbol.start)
        continue;
      if (last != CG_NONE && !symbols[last].has_size)
        symbols[last].end = MIN (symbols[last].end, symbol.start);
      symbol.outer = find_holder (symbols, last, symbol.start);
      if (!symbol.has_size && symbol.outer != CG_NONE)
        continue; /* a label inside a function */
      last = n_kept++;
      symbols[last] = symbol;
    }
  self->symbols.len = n_kept;
}

static const Symbol *
find_symbol (const CgSymbolTable *self, guint64 address)
{
  gsize n_before = cg_bisect (i, 0, self->symbols.len, self->symbols.data[i].start <= address);
  guint32 index = n_before > 0 ? find_holder (self->symbols.data, n_before - 1, address) : CG_NONE;

  return index != CG_NONE ? &self->symbols.data[index] : NULL;
}

const char *
cg_symbol_table_lookup (const CgSymbolTable *self, guint64 address)
{
  const Symbol *symbol = find_symbol (self, address);

  return symbol != NULL ? symbol->name : NULL;
}

gboolean
cg_symbol_table_find_range (const CgSymbolTable *self, guint64 address, CgAddressRange *range)
{
  const Symbol *symbol = find_symbol (self, address);

  if (symbol != NULL)
    *range = (CgAddressRange){ symbol->start, symbol->end };
  return symbol != NULL;
}

void
cg_symbol_table_search (const CgSymbolTable *self, const char *part, CgAddressRanges *ranges)
{
  for (gsize i = 0; i < self->symbols.len; i++)
    if (strstr (self->symbols.data[i].name, part) != NULL)
      cg_vec_push (ranges,
                   (CgAddressRange){ self->symbols.data[i].start, self->symbols.data[i].end });
}
