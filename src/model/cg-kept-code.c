/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-kept-code.h"

CgKeptCode *
cg_kept_code_new (void)
{
  CgKeptCode *code = g_new0 (CgKeptCode, 1);

  cg_strings_init (&code->strings);
  return code;
}

void
cg_kept_code_free (CgKeptCode *code)
{
  cg_strings_clear (&code->strings);
  g_free (code->sources.data);
  g_free (code->units.data);
  g_free (code->instructions.data);
  g_free (code);
}

void
cg_kept_code_append (CgKeptCode *code, const CgKeptCode *other, const guint32 *functions,
                     const guint32 *mappings)
{
  g_autofree CgStringId *strings = cg_bulk_new (CgStringId, other->strings.texts.len);

  for (gsize i = 0; i < other->strings.texts.len; i++)
    {
      CgText text = cg_strings_get_original (&other->strings, i);

      strings[i] = cg_strings_intern (&code->strings, text.data, text.length);
    }
  for (gsize i = 0; i < other->sources.len; i++)
    {
      CgKeptSource source = other->sources.data[i];

      source.function = functions[source.function];
      source.file = strings[source.file];
      source.text = strings[source.text];
      cg_vec_push (&code->sources, source);
    }
  for (gsize i = 0; i < other->units.len; i++)
    {
      CgKeptUnit unit = other->units.data[i];

      unit.function = functions[unit.function];
      unit.mapping = unit.mapping != CG_NONE ? mappings[unit.mapping] : CG_NONE;
      unit.build = strings[unit.build];
      unit.first_instruction += code->instructions.len;
      cg_vec_push (&code->units, unit);
    }
  for (gsize i = 0; i < other->instructions.len; i++)
    {
      CgKeptInstruction instruction = other->instructions.data[i];

      instruction.att_text = strings[instruction.att_text];
      instruction.intel_text = strings[instruction.intel_text];
      instruction.file = strings[instruction.file];
      instruction.inlined = strings[instruction.inlined];
      instruction.callee = strings[instruction.callee];
      cg_vec_push (&code->instructions, instruction);
    }
}
