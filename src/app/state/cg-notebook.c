/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-notebook.h"

#include "app/state/cg-places.h"

struct _CgNotebook
{
  GObject parent_instance;

  CgDocument *document;
  char *name; /* to store the notes under; NULL for standard input */
  GPtrArray *notes;
};

G_DEFINE_FINAL_TYPE (CgNotebook, cg_notebook, G_TYPE_OBJECT)

static guint changed_signal;

static void
replace_notes (CgNotebook *self, GVariant *packed)
{
  g_ptr_array_unref (self->notes);
  self->notes = cg_notes_from_variant (packed);
}

/* Once the user has changed the notes that a file was saved with, the stored ones take their place.
 */
static void
load (CgNotebook *self)
{
  g_autoptr (GVariant) stored = self->name != NULL ? cg_places_load_notes (self->name) : NULL;

  replace_notes (
      self,
      stored ?: cg_document_get_profile_set (self->document)->profiles[CG_AFTER]->saved_notes);
}

static void
on_document_changed (CgNotebook *self, CgChanges changes)
{
  gboolean was_stored = self->name != NULL;

  if (!(changes & CG_CHANGE_PROFILE_SET))
    return;
  g_free (self->name);
  self->name = cg_places_name_notes (cg_document_get_sources (self->document)->paths[CG_AFTER]);
  /* The notes on standard input are only here, and stay through a change of its base. */
  if (was_stored || self->name != NULL)
    load (self);
}

const GPtrArray *
cg_notebook_get_notes (const CgNotebook *self)
{
  return self->notes;
}

const CgNote *
cg_notebook_find (const CgNotebook *self, CgFunctionId function)
{
  const CgProfileSet *profile_set = cg_document_get_profile_set (self->document);

  for (guint i = 0; i < self->notes->len; i++)
    {
      const CgNote *note = self->notes->pdata[i];

      if (note->function != NULL
          && g_str_equal (note->function->name,
                          cg_profile_set_get_function (profile_set, function)->name)
          && cg_profile_set_find_function (profile_set, note->function) == function)
        return note;
    }
  return NULL;
}

static void
store (CgNotebook *self, const char *name, const GPtrArray *notes)
{
  g_autoptr (GVariant) packed = g_variant_ref_sink (cg_notes_to_variant (notes));
  g_autoptr (GError) error = NULL;

  if (!cg_places_store_notes (name, packed, &error))
    cg_document_tell (self->document, _ ("The note could not be stored: %s"), error->message);
}

void
cg_notebook_set (CgNotebook *self, const CgNote *note)
{
  /* @note may be one of these, so they must outlive being replaced. */
  G_GNUC_UNUSED g_autoptr (GPtrArray) old = g_ptr_array_ref (self->notes);
  g_autoptr (GVariant) stored = self->name != NULL ? cg_places_load_notes (self->name) : NULL;

  /* Another window may have written notes on the same file. */
  if (stored != NULL)
    replace_notes (self, stored);
  cg_notes_set (self->notes, note);
  if (self->name != NULL)
    store (self, self->name, self->notes);
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_NOTES);
}

void
cg_notebook_hand_on (CgNotebook *self, const char *path)
{
  g_autofree char *name = cg_places_name_notes ((GStrv) (const char *[]){ path, NULL });
  g_autoptr (GPtrArray) notes = cg_notes_new ();

  for (guint i = 0; i < self->notes->len; i++)
    if (((const CgNote *) self->notes->pdata[i])->function != NULL)
      cg_notes_set (notes, self->notes->pdata[i]);
  if (notes->len > 0)
    store (self, name, notes);
}

static void
cg_notebook_finalize (GObject *object)
{
  CgNotebook *self = CG_NOTEBOOK (object);

  g_object_unref (self->document);
  g_free (self->name);
  g_ptr_array_unref (self->notes);
  G_OBJECT_CLASS (cg_notebook_parent_class)->finalize (object);
}

static void
cg_notebook_class_init (CgNotebookClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_notebook_finalize;
  changed_signal = g_signal_new ("changed", CG_TYPE_NOTEBOOK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
cg_notebook_init (CgNotebook *self)
{
  self->notes = cg_notes_new ();
}

CgNotebook *
cg_notebook_new (CgDocument *document)
{
  CgNotebook *self = g_object_new (CG_TYPE_NOTEBOOK, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}
