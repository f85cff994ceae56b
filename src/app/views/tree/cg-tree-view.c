/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/tree/cg-tree-view.h"

#include "app/widgets/table/cg-table.h"

struct _CgTreeView
{
  CgView parent_instance;

  CgTable *table;
  CgStage stage;
};

G_DEFINE_FINAL_TYPE (CgTreeView, cg_tree_view, CG_TYPE_VIEW)

static void
cg_tree_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgTreeView *self = CG_TREE_VIEW (view);

  if (self->table == NULL)
    {
      gboolean is_top_down = cg_navigation_get_page (models->navigation) == CG_PAGE_TOP_DOWN;

      self->stage = is_top_down ? CG_STAGE_TOP_DOWN : CG_STAGE_BOTTOM_UP;
      self->table = g_object_new (CG_TYPE_TABLE, NULL);
      cg_table_set_role (self->table, is_top_down ? CG_TABLE_TOP_DOWN : CG_TABLE_BOTTOM_UP);
      cg_table_set_texts (self->table, is_top_down ? _ ("Top-Down") : _ ("Bottom-Up"), NULL);
      adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));
    }
  if (cg_document_get_rows (models->document, self->stage) != NULL)
    cg_table_set_rows (self->table, cg_document_get_rows (models->document, self->stage));
}

static void
cg_tree_view_class_init (CgTreeViewClass *class)
{
  CG_VIEW_CLASS (class)->update = cg_tree_view_update;
}

static void
cg_tree_view_init (CgTreeView *self)
{
}
