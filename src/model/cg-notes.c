/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-notes.h"

#define NOTE_FORMAT "(m@" CG_FUNCTION_KEY_TYPE "xxs)"

static void
free_note (gpointer data)
{
  CgNote *note = data;

  g_clear_pointer (&note->function, cg_function_key_free);
  g_free (note->text);
  g_free (note);
}

GPtrArray *
cg_notes_new (void)
{
  return g_ptr_array_new_with_free_func (free_note);
}

gboolean
cg_note_has_same_subject (const CgNote *a, const CgNote *b)
{
  if (a->function != NULL && b->function != NULL)
    return cg_function_key_equal (a->function, b->function);
  return a->function == b->function && a->from == b->from && a->until == b->until;
}

void
cg_notes_set (GPtrArray *notes, const CgNote *note)
{
  CgNote *copy = g_new (CgNote, 1);
  guint index = notes->len;

  *copy = (CgNote){ note->function != NULL ? cg_function_key_copy (note->function) : NULL,
                    note->from, note->until, g_strdup (note->text) };
  if (g_ptr_array_find_with_equal_func (notes, copy, (GEqualFunc) cg_note_has_same_subject, &index))
    g_ptr_array_remove_index (notes, index);
  if (*copy->text != '\0')
    g_ptr_array_insert (notes, index, copy);
  else
    free_note (copy);
}

GVariant *
cg_notes_to_variant (const GPtrArray *notes)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (CG_NOTES_TYPE));
  for (guint i = 0; i < notes->len; i++)
    {
      const CgNote *note = notes->pdata[i];

      g_variant_builder_add (&builder, NOTE_FORMAT,
                             note->function != NULL ? cg_function_key_to_variant (note->function)
                                                    : NULL,
                             note->from, note->until, note->text);
    }
  return g_variant_builder_end (&builder);
}

GPtrArray *
cg_notes_from_variant (GVariant *variant)
{
  GPtrArray *notes = cg_notes_new ();

  for (gsize i = 0; variant != NULL && i < g_variant_n_children (variant); i++)
    {
      g_autoptr (GVariant) function = NULL;
      CgNote *note = g_new0 (CgNote, 1);

      g_variant_get_child (variant, i, NOTE_FORMAT, &function, &note->from, &note->until,
                           &note->text);
      note->function = function != NULL ? cg_function_key_from_variant (function) : NULL;
      note->from = MAX (note->from, 0);
      note->until = MAX (note->until, note->from);
      g_ptr_array_add (notes, note);
    }
  return notes;
}
