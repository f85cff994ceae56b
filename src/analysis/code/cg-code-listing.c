/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-code-listing.h"

#include "base/containers/cg-map.h"
#include "symbols/names/cg-demangle.h"
#include "symbols/names/cg-short-name.h"

typedef struct
{
  const CgListingOrder *order;
  CgStrings *strings;
  const CgSymbolTable *symbols;
  CgMap real_starts; /* of the symbols that are the function itself */
  CgSourceFrames frames;
} Lister;

static char *
demangle (const char *symbol)
{
  return cg_demangle (cg_text_of (symbol)) ?: g_strdup (symbol);
}

static CgStringId
take_string (Lister *self, char *taken)
{
  g_autofree char *text = taken;

  return cg_strings_intern (self->strings, text, -1);
}

/* The name of the function that a call or a jump leads to, unless a jump stays in its own. */
static CgStringId
name_target (Lister *self, const CgDisassembled *instruction)
{
  CgBinary *binary = self->order->binary;
  const char *target =
      instruction->target != 0 ? cg_binary_find_symbol (binary, instruction->target, NULL) : NULL;

  if (target == NULL
      || (instruction->flow != CG_FLOW_CALL
          && target == cg_binary_find_symbol (binary, instruction->address, NULL)))
    return CG_NO_STRING;
  return take_string (self, demangle (target));
}

static CgStringId
spell (Lister *self, const CgDisassembled *instruction, CgStringId callee)
{
  g_autofree char *name =
      callee != CG_NO_STRING
          ? cg_short_name (cg_strings_get (self->strings, callee), CG_NAME_SHORTEST)
          : NULL;

  return take_string (self, name != NULL
                                ? g_strdup_printf ("%s <%s>", instruction->text, name)
                                : g_strdup (*instruction->text != '\0' ? instruction->text : "?"));
}

/* Which of the functions at an address is the one that is being listed, or CG_NONE. */
static guint32
find_own_frame (const Lister *self, guint64 address)
{
  CgAddressRange range;

  if (self->order->real_addresses == NULL
      || !cg_symbol_table_find_range (self->symbols, address, &range)
      || cg_map_get (&self->real_starts, range.start) != CG_NONE)
    return 0;
  for (gsize i = self->frames.len; i-- > 1;)
    {
      g_autofree char *name = demangle (self->frames.data[i].name ?: "");

      if (g_str_equal (name, self->order->function_name))
        return i;
    }
  return CG_NONE;
}

/* Of a function that is only inlined, just its own instructions are listed, and not all of those
 * that hold it. */
static CgKeptInstruction
describe (Lister *self, const CgDisassembled *att, const CgDisassembled *intel)
{
  CgKeptInstruction result = { att->address, att->end, att->target, .flow = att->flow };
  const CgSourceFrame *frame, *innermost;
  guint32 own;

  self->frames.len = 0;
  cg_binary_find_lines (self->order->binary, att->address, &self->frames);
  own = find_own_frame (self, att->address);
  if (own == CG_NONE)
    return result;
  innermost = &cg_vec_last (&self->frames);
  frame = self->order->real_addresses != NULL ? &self->frames.data[own] : innermost;
  result.is_listed = TRUE;
  result.file = cg_strings_intern (self->strings, frame->file, -1);
  result.line = frame->line;
  if (own + 1 < self->frames.len && innermost->name != NULL)
    {
      g_autofree char *name = demangle (innermost->name);

      result.inlined = take_string (self, cg_short_name (name, CG_NAME_SHORTEST));
    }
  result.callee = name_target (self, att);
  result.att_text = spell (self, att, result.callee);
  result.intel_text = intel != att ? spell (self, intel, result.callee) : result.att_text;
  return result;
}

gboolean
cg_code_listing_make (const CgListingOrder *order, CgKeptCode *code, GCancellable *cancellable,
                      GError **error)
{
  Lister self = { order, &code->strings, cg_binary_get_symbols (order->binary, cancellable) };
  g_auto (CgDisassembly) first = { 0 };
  g_auto (CgDisassembly) second = { 0 };
  CgAddressRange range;

  if (!cg_disassemble (order->binary, order->ranges,
                       order->spells_both ? CG_SYNTAX_ATT : order->syntax, &first, cancellable,
                       error)
      || (order->spells_both
          && !cg_disassemble (order->binary, order->ranges, CG_SYNTAX_INTEL, &second, cancellable,
                              error)))
    return FALSE;
  for (gsize i = 0; order->real_addresses != NULL && i < order->real_addresses->len; i++)
    if (cg_symbol_table_find_range (self.symbols, order->real_addresses->data[i], &range))
      cg_map_set (&self.real_starts, range.start, TRUE);
  for (gsize i = 0; i < first.len && !cg_is_cancelled_at (cancellable, i); i++)
    {
      CgKeptInstruction instruction = describe (
          &self, &first.data[i], second.len == first.len ? &second.data[i] : &first.data[i]);

      cg_vec_push (&code->instructions, instruction);
    }
  cg_map_clear (&self.real_starts);
  cg_vec_clear (&self.frames);
  return TRUE;
}
