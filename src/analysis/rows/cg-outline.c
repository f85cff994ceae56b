/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-outline.h"

/* These limit how many rows are opened without the user asking. */
#define MAX_OPENED_FOR_SEARCH 200
#define MAX_OPENED_IN_A_RUN 500
/* The heaviest path ends where it holds less than this share of its first row. */
#define HEAVY_SHARE 0.2

typedef struct
{
  CgRowSet *rows;
  CgIds sorted;
  gsize next;
  guint32 open_node; /* the parent row's node in the plan's `open` trie */
  gboolean has_open; /* whether any of these rows can be in that trie */
  gsize n_matched;   /* how many functions of the plan's path lead here; G_MAXSIZE if off it */
  gboolean is_within_hit;
  gboolean is_heaviest;
  gboolean is_in_run;
} Level;

typedef struct
{
  CgOutline *outline;
  CgOutlinePlan *plan;
  CG_VEC (Level) levels;
  guint32 first_depth;
  guint n_opened_for_search;
  double least_heavy;
} Builder;

static gboolean
is_function (const CgRowSet *rows)
{
  return rows->labels == NULL && rows->lines == NULL;
}

static guint32
get_key (const CgRowSet *rows, guint32 row)
{
  if (rows->lines != NULL)
    return g_str_hash (rows->lines[row].file ?: "") + rows->lines[row].line
           + rows->lines[row].address;
  return rows->labels != NULL ? g_str_hash (rows->labels->pdata[row]) : rows->functions[row];
}

static void
keep_hits (const CgSearch *search, CgRowSet *rows, CgIds *sorted)
{
  g_auto (CgIds) leading_to_hits = { 0 };
  gsize n_kept = 0;

  for (gsize i = 0; i < sorted->len; i++)
    if (cg_search_hits (search, rows->functions[sorted->data[i]]))
      sorted->data[n_kept++] = sorted->data[i];
    else if (cg_search_is_below (search, rows, sorted->data[i]))
      cg_vec_push (&leading_to_hits, sorted->data[i]);
  for (gsize i = 0; i < leading_to_hits.len; i++)
    sorted->data[n_kept++] = leading_to_hits.data[i];
  sorted->len = n_kept;
}

static void
push_level (Builder *self, Level level)
{
  g_ptr_array_add (self->outline->levels, level.rows);
  level.sorted = cg_order_sort (&self->plan->order, level.rows);
  if (self->plan->search != NULL && !level.is_within_hit)
    keep_hits (self->plan->search, level.rows, &level.sorted);
  cg_vec_push (&self->levels, level);
}

static gboolean
continues_heaviest (Builder *self, const Level *level, guint32 row)
{
  double cost = cg_magnitude (
      cg_row_set_get (level->rows, row, CG_INCLUSIVE, CG_NET, self->plan->order.column.metric));

  if (self->levels.len == 1)
    self->least_heavy = cost * HEAVY_SHARE;
  return cost > 0 && cost >= self->least_heavy;
}

static gsize
match_path (const Builder *self, const Level *level, guint32 row)
{
  const CgIds *path = &self->plan->path;
  g_autoptr (CgRowSet) members = NULL;

  if (level->n_matched >= path->len)
    return G_MAXSIZE;
  if (is_function (level->rows))
    return level->rows->functions[row] == path->data[level->n_matched] ? level->n_matched + 1
                                                                       : G_MAXSIZE;
  /* A group is opened if it holds the path's next function. */
  members =
      level->rows->flags[row] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (level->rows, row) : NULL;
  return members != NULL && cg_row_set_find (members, path->data[level->n_matched]) != CG_NONE
             ? level->n_matched
             : G_MAXSIZE;
}

static void
add_next_row (Builder *self)
{
  CgOutlinePlan *plan = self->plan;
  Level *level = &cg_vec_last (&self->levels);
  gboolean may_run = self->levels.len < MAX_OPENED_IN_A_RUN;
  gboolean is_first = level->next == 0;
  guint32 row = level->sorted.data[level->next++];
  gboolean has_children = (level->rows->flags[row] & CG_ROW_HAS_CHILDREN) != 0;
  Level below = {
    .open_node = level->has_open && has_children
                     ? cg_trie_find (&plan->open, level->open_node, get_key (level->rows, row))
                     : CG_NONE,
    .n_matched = match_path (self, level, row),
    .is_within_hit =
        level->is_within_hit
        || (plan->search != NULL && cg_search_hits (plan->search, level->rows->functions[row])),
    .is_heaviest =
        level->is_heaviest && is_first && may_run && continues_heaviest (self, level, row),
    .is_in_run = level->is_in_run && level->sorted.len == 1 && may_run,
  };
  gboolean opens;

  below.has_open = below.open_node != CG_NONE;
  opens =
      has_children
      && (below.has_open || below.n_matched < plan->path.len || below.is_heaviest || below.is_in_run
          || (plan->search != NULL && !below.is_within_hit
              && self->n_opened_for_search++ < MAX_OPENED_FOR_SEARCH));
  if (below.n_matched == plan->path.len)
    self->outline->revealed = self->outline->items.len;
  cg_vec_push (&self->outline->items,
               (CgOutlineItem){ level->rows, row, self->first_depth + self->levels.len - 1, opens,
                                below.is_within_hit });
  if (opens)
    {
      below.rows = cg_row_set_expand (level->rows, row);
      push_level (self, below);
    }
}

static CgOutline *
build (Level first, guint32 first_depth, CgOutlinePlan *plan, GCancellable *cancellable)
{
  Builder self = { g_new0 (CgOutline, 1), plan, .first_depth = first_depth };

  self.outline->levels = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_row_set_unref);
  self.outline->revealed = CG_NONE;
  first.is_heaviest = plan->opens_heaviest;
  push_level (&self, first);
  while (self.levels.len > 0)
    {
      Level *level = &cg_vec_last (&self.levels);

      if (level->next < level->sorted.len
          && (level->next > 0 || !g_cancellable_is_cancelled (cancellable)))
        add_next_row (&self);
      else
        {
          cg_vec_clear (&level->sorted);
          self.levels.len--;
        }
    }
  cg_vec_clear (&self.levels);
  return self.outline;
}

CgOutline *
cg_outline_new (CgRowSet *roots, CgOutlinePlan *plan, GCancellable *cancellable)
{
  return build (
      (Level){ cg_row_set_ref (roots), .open_node = CG_NONE, .has_open = plan->open.nodes.len > 0 },
      0, plan, cancellable);
}

void
cg_outline_prepare_heaviest (CgRowSet *roots, guint metric, GCancellable *cancellable)
{
  CgOutlinePlan plan = { cg_order_by_cost (metric), .opens_heaviest = TRUE };
  g_autoptr (CgOutline) outline = cg_outline_new (roots, &plan, cancellable);

  /* The heaviest row comes first on each level, so the open rows are the first items. */
  for (guint level = 0; level < outline->levels->len; level++)
    {
      CgRowSet *rows = outline->levels->pdata[level];

      cg_row_set_get_column (rows, CG_INCLUSIVE, CG_NET, metric);
      cg_row_set_get_column (rows, CG_SELF, CG_NET, metric);
      if (level + 1 < outline->levels->len)
        cg_row_set_keep_children (rows, outline->items.data[level].row,
                                  outline->levels->pdata[level + 1]);
    }
}

CgOutline *
cg_outline_new_below (const CgOutlineItem *item, CgOutlinePlan *plan, GCancellable *cancellable)
{
  Level first = { cg_row_set_expand (item->rows, item->row), .n_matched = G_MAXSIZE,
                  .is_within_hit = item->is_within_hit, .is_in_run = TRUE };

  return build (first, item->depth + 1, plan, cancellable);
}

void
cg_outline_free (CgOutline *outline)
{
  cg_vec_clear (&outline->items);
  g_ptr_array_unref (outline->levels);
  g_free (outline);
}

void
cg_outline_plan_clear (CgOutlinePlan *plan)
{
  g_clear_pointer (&plan->search, cg_search_unref);
  cg_trie_clear (&plan->open);
  cg_vec_clear (&plan->path);
}

guint32
cg_outline_count_below (const CgOutline *outline, guint32 position)
{
  guint32 end = position + 1;

  while (end < outline->items.len
         && outline->items.data[end].depth > outline->items.data[position].depth)
    end++;
  return end - position - 1;
}

static void
replace_below (CgOutline *outline, guint32 position, const CgOutlineItem *items, gsize n_items)
{
  gsize n_removed = cg_outline_count_below (outline, position);
  gsize n_after = outline->items.len - position - 1 - n_removed;
  CgOutlineItem *first;

  outline->items.len += n_items - n_removed;
  cg_vec_reserve (&outline->items, outline->items.len);
  first = outline->items.data + position + 1;
  memmove (first + n_items, first + n_removed, n_after * sizeof *first);
  if (n_items > 0)
    memcpy (first, items, n_items * sizeof *first);
}

void
cg_outline_open (CgOutline *outline, guint32 position, CgOutline *below)
{
  replace_below (outline, position, below->items.data, below->items.len);
  outline->items.data[position].is_open = TRUE;
  below->items.len = 0;
  while (below->levels->len > 0)
    g_ptr_array_add (outline->levels,
                     g_ptr_array_steal_index (below->levels, below->levels->len - 1));
}

void
cg_outline_close (CgOutline *outline, guint32 position)
{
  replace_below (outline, position, NULL, 0);
  outline->items.data[position].is_open = FALSE;
}

static gpointer
ref_level (gconstpointer rows, gpointer unused)
{
  return cg_row_set_ref ((CgRowSet *) rows);
}

GPtrArray *
cg_outline_ref_levels (const CgOutline *outline)
{
  return g_ptr_array_copy (outline->levels, ref_level, NULL);
}

guint32
cg_outline_find_path (const CgOutline *outline, const CgIds *path)
{
  guint32 n_headings = 0;
  gsize n_matched = 0;

  for (guint32 i = 0; i < outline->items.len && path->len > 0; i++)
    {
      const CgOutlineItem *item = &outline->items.data[i];

      if (!is_function (item->rows))
        n_headings = 1;
      else if (item->depth - n_headings < n_matched)
        break;
      else if (item->depth - n_headings == n_matched
               && item->rows->functions[item->row] == path->data[n_matched]
               && ++n_matched == path->len)
        return i;
    }
  return CG_NONE;
}

guint32
cg_outline_get_parent (const CgOutline *outline, guint32 position)
{
  guint32 depth = outline->items.data[position].depth;

  while (depth > 0 && position-- > 0)
    if (outline->items.data[position].depth < depth)
      return position;
  return CG_NONE;
}

void
cg_outline_get_path (const CgOutline *outline, guint32 position, CgIds *path)
{
  path->len = 0;
  for (; position != CG_NONE; position = cg_outline_get_parent (outline, position))
    if (is_function (outline->items.data[position].rows))
      cg_vec_push (
          path, outline->items.data[position].rows->functions[outline->items.data[position].row]);
  cg_ids_reverse (path);
}

void
cg_outline_note_open (const CgOutline *outline, CgTrie *open)
{
  g_auto (CgIds) nodes = { 0 };

  for (gsize i = 0; i < outline->items.len; i++)
    {
      const CgOutlineItem *item = &outline->items.data[i];
      guint32 node;

      if (!item->is_open)
        continue;
      nodes.len = MIN (nodes.len, item->depth);
      node = cg_trie_child (open, nodes.len > 0 ? cg_vec_last (&nodes) : CG_NONE,
                            get_key (item->rows, item->row));
      cg_vec_push (&nodes, node);
    }
}
