#include "app/table/cg-row-model.h"

#include "jobs/cg-job.h"

/* A view makes the widgets for some 200 rows at once. It gets them in a few steps, a frame apart.
 */
#define ROWS_PER_STEP 48
#define ROWS_WITH_WIDGETS 205
#define STEP_MS 20

static guint picked_signal;
static guint filled_signal;

/* A list must give the same item for a position for as long as anyone holds that item. */
G_DECLARE_FINAL_TYPE (CgBlank, cg_blank, CG, BLANK, GObject)

struct _CgBlank
{
  GObject parent_instance;

  GHashTable *blanks;
  gpointer position;
};

G_DEFINE_FINAL_TYPE (CgBlank, cg_blank, G_TYPE_OBJECT)

static void
cg_blank_finalize (GObject *object)
{
  CgBlank *self = CG_BLANK (object);

  if (g_hash_table_lookup (self->blanks, self->position) == self)
    g_hash_table_remove (self->blanks, self->position);
  g_hash_table_unref (self->blanks);
  G_OBJECT_CLASS (cg_blank_parent_class)->finalize (object);
}

static void
cg_blank_class_init (CgBlankClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_blank_finalize;
}

static void
cg_blank_init (CgBlank *self)
{
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return CG_ROW_MODEL (model)->n_announced;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GHashTable *blanks = CG_ROW_MODEL (model)->blanks;
  CgBlank *blank = g_hash_table_lookup (blanks, GUINT_TO_POINTER (position));

  if (position >= get_n_items (model))
    return NULL;
  if (blank != NULL)
    return g_object_ref (blank);
  blank = g_object_new (cg_blank_get_type (), NULL);
  blank->blanks = g_hash_table_ref (blanks);
  blank->position = GUINT_TO_POINTER (position);
  g_hash_table_insert (blanks, blank->position, blank);
  return blank;
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return position < CG_ROW_MODEL (model)->n_announced
         && gtk_bitset_contains (CG_ROW_MODEL (model)->selected, position);
}

/* A copy of those @positions that the list has. */
static GtkBitset *
copy_listed (const CgRowModel *self, const GtkBitset *positions)
{
  GtkBitset *listed = gtk_bitset_new_range (0, self->n_announced);

  gtk_bitset_intersect (listed, positions);
  return listed;
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  return copy_listed (CG_ROW_MODEL (model), CG_ROW_MODEL (model)->selected);
}

/* Takes @selected. */
static void
replace_selection (CgRowModel *self, GtkBitset *selected)
{
  g_autoptr (GtkBitset) old = self->selected;
  g_autoptr (GtkBitset) changes = NULL;

  self->selected = selected;
  gtk_bitset_difference (old, selected);
  changes = copy_listed (self, old);
  if (!gtk_bitset_is_empty (changes))
    gtk_selection_model_selection_changed (
        GTK_SELECTION_MODEL (self), gtk_bitset_get_minimum (changes),
        gtk_bitset_get_maximum (changes) - gtk_bitset_get_minimum (changes) + 1);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  CgRowModel *self = CG_ROW_MODEL (model);
  g_autoptr (GtkBitset) added = copy_listed (self, selected);
  GtkBitset *result = gtk_bitset_copy (self->selected);

  gtk_bitset_intersect (added, mask);
  gtk_bitset_subtract (result, mask);
  gtk_bitset_union (result, added);
  replace_selection (self, result);
  if (gtk_bitset_get_size (added) == 1)
    {
      self->current = gtk_bitset_get_minimum (added);
      g_signal_emit (self, picked_signal, 0);
    }
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *interface)
{
  interface->is_selected = is_selected;
  interface->get_selection_in_range = get_selection_in_range;
  interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (CgRowModel, cg_row_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          selection_model_init))

static guint
count_rows (const CgRowModel *self)
{
  return self->outline != NULL ? self->outline->items.len : 0;
}

static gboolean
is_past (gpointer position, gpointer blank, gpointer n_items)
{
  return GPOINTER_TO_UINT (position) >= GPOINTER_TO_UINT (n_items);
}

static gboolean
announce_step (gpointer data)
{
  CgRowModel *self = data;
  guint old = self->n_announced;
  guint common;

  self->n_announced =
      old < ROWS_WITH_WIDGETS ? MIN (count_rows (self), old + ROWS_PER_STEP) : count_rows (self);
  common = MIN (old, self->n_announced);
  g_hash_table_foreach_remove (self->blanks, is_past, GUINT_TO_POINTER (common));
  if (old != self->n_announced)
    g_list_model_items_changed (G_LIST_MODEL (self), common, old - common,
                                self->n_announced - common);
  if (self->n_announced < count_rows (self))
    return G_SOURCE_CONTINUE;
  g_clear_handle_id (&self->step_source, g_source_remove);
  g_signal_emit (self, filled_signal, 0);
  return G_SOURCE_REMOVE;
}

void
cg_row_model_announce (CgRowModel *self)
{
  if (announce_step (self) && self->step_source == 0)
    self->step_source =
        g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, STEP_MS, announce_step, self, NULL);
}

void
cg_row_model_set_current (CgRowModel *self, guint32 position)
{
  self->current = position;
  replace_selection (self, position != CG_NONE ? gtk_bitset_new_range (position, 1)
                                               : gtk_bitset_new_empty ());
}

void
cg_row_model_set_outline (CgRowModel *self, CgOutline *outline)
{
  cg_row_model_set_current (self, CG_NONE);
  cg_job_clear (&self->outline, cg_outline_free);
  self->outline = outline;
  cg_row_model_announce (self);
}

static void
cg_row_model_finalize (GObject *object)
{
  CgRowModel *self = CG_ROW_MODEL (object);

  g_clear_handle_id (&self->step_source, g_source_remove);
  cg_job_clear (&self->outline, cg_outline_free);
  g_hash_table_unref (self->blanks);
  gtk_bitset_unref (self->selected);
  G_OBJECT_CLASS (cg_row_model_parent_class)->finalize (object);
}

static void
cg_row_model_class_init (CgRowModelClass *class)
{
  G_OBJECT_CLASS (class)->finalize = cg_row_model_finalize;
  picked_signal = g_signal_new ("picked", CG_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  filled_signal = g_signal_new ("filled", CG_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
cg_row_model_init (CgRowModel *self)
{
  self->blanks = g_hash_table_new (NULL, NULL);
  self->selected = gtk_bitset_new_empty ();
  self->current = CG_NONE;
}

CgRowModel *
cg_row_model_new (void)
{
  return g_object_new (CG_TYPE_ROW_MODEL, NULL);
}
