/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-listing.h"

#include "analysis/aggregate/cg-share.h"
#include "analysis/rows/trees/cg-estimate.h"

#include <math.h>

static gint64
take_percent (double whole, double percent)
{
  return MIN (ceil (whole * percent / 100), 9.2e18);
}

CgCutOff
cg_cut_off_of_total (CgRowSet *roots, guint metric, double percent)
{
  gint64 amount =
      take_percent (cg_magnitude (cg_share_get_total (roots->aggregate, metric)), percent);

  if (percent > 0)
    return (CgCutOff){ MAX (amount, 1), percent };
  /* An estimated tree needs a cut-off of 1 even so, because its paths end only where their cost
   * rounds to nothing. */
  return (CgCutOff){ .amount = roots->is_estimated ? 1 : 0, .n_spared = G_MAXUINT32 };
}

CgCutOff
cg_cut_off_of_sizes (CgRowSet *roots, guint metric, double percent)
{
  const CgAggregate *aggregate = roots->aggregate;
  const gint64 *sizes = cg_row_set_get_changes (roots, metric);
  guint64 whole = cg_aggregate_get_whole (aggregate, CG_NET, metric);
  double sum = 0;

  if (!cg_aggregate_is_comparison (aggregate))
    return (CgCutOff){ MAX (take_percent (whole, percent), 1), percent,
                       whole != cg_magnitude (cg_share_get_total (aggregate, metric)) };
  for (guint32 row = 0; row < roots->n; row++)
    sum += sizes[row];
  return (CgCutOff){ MAX (take_percent (sum, percent), 1), percent, TRUE };
}

static CgCutOff
get_cut_off (const CgListing *listing)
{
  CgCutOff cut_off = listing->cut_off;

  if (cut_off.amount == 0 && listing->is_tree && listing->rows->is_estimated)
    {
      cut_off = cg_cut_off_of_sizes (listing->rows, listing->order.column.metric,
                                     CG_ESTIMATE_CUT_OFF * 100);
      cut_off.n_spared = G_MAXUINT32;
    }
  return cut_off;
}

/* The rows of one level that pass the cut-off, in order. */
typedef struct
{
  CgRowSet *rows;
  CgIds sorted;
  guint32 n_small;
  gint64 parent;
  gsize next;
} Level;

typedef CG_VEC (Level) Levels;

static void
leave_out_small (Level *level, guint metric, gint64 least, guint32 n_spared)
{
  const gint64 *sizes = cg_row_set_get_changes (level->rows, metric);
  gsize n_kept = 0;

  for (gsize i = 0; i < level->sorted.len; i++)
    if (i < n_spared || sizes[level->sorted.data[i]] >= least)
      level->sorted.data[n_kept++] = level->sorted.data[i];
  level->n_small = level->sorted.len - n_kept;
  level->sorted.len = n_kept;
}

static Level
choose_roots (const CgListing *listing, const CgCutOff *cut_off)
{
  Level level = { cg_row_set_ref (listing->rows), cg_order_sort (&listing->order, listing->rows),
                  .parent = -1 };

  if (cut_off->amount > 0)
    leave_out_small (&level, listing->order.column.metric, cut_off->amount, cut_off->n_spared);
  return level;
}

static Level
choose_children (const CgListing *listing, const CgCutOff *cut_off, CgRowSet *rows, guint32 row)
{
  Level level = { cg_row_set_expand (rows, row) };

  /* Most children fall below the cut-off, so they are dropped before the sort. */
  level.sorted = cg_row_set_list (level.rows);
  if (cut_off->amount > 0)
    leave_out_small (&level, listing->order.column.metric, cut_off->amount, 0);
  cg_order_arrange (&listing->order, level.rows, &level.sorted);
  return level;
}

static void
drop_last (Levels *levels)
{
  cg_row_set_unref (cg_vec_last (levels).rows);
  cg_vec_clear (&cg_vec_last (levels).sorted);
  levels->len--;
}

static void
drop_all (Levels *levels)
{
  while (levels->len > 0)
    drop_last (levels);
  cg_vec_clear (levels);
}

CgLeftOut
cg_listing_each (const CgListing *listing, CgListedFunc visit, gpointer data)
{
  CgLeftOut left_out = { get_cut_off (listing) };
  Levels path = { 0 };
  gboolean goes_on = TRUE;
  guint64 n_listed = 0;

  cg_vec_push (&path, choose_roots (listing, &left_out.cut_off));
  while (path.len > 0)
    {
      Level *level = &cg_vec_last (&path);
      CgListed listed;
      gboolean has_children;

      if (!goes_on || level->next == level->sorted.len)
        {
          left_out.n_small += level->n_small;
          left_out.n_past_limit += level->sorted.len - level->next;
          drop_last (&path);
          continue;
        }

      listed = (CgListed){ level->rows, level->sorted.data[level->next++], path.len - 1, n_listed++,
                           level->parent };
      has_children = listing->is_tree && (listed.rows->flags[listed.row] & CG_ROW_HAS_CHILDREN);
      if (has_children && path.len == listing->max_depth)
        left_out.n_unopened++;
      else if (has_children)
        {
          Level children = choose_children (listing, &left_out.cut_off, listed.rows, listed.row);

          children.parent = listed.id;
          listed.n_small_children = children.n_small;
          cg_vec_push (&path, children);
        }
      goes_on = visit (&listed, data) && n_listed != listing->max_rows;
    }
  cg_vec_clear (&path);
  return left_out;
}

typedef struct
{
  CgListedFunc write;
  gpointer data;
} WatchedWriter;

static gboolean
write_while_there_is_memory (const CgListed *listed, gpointer data)
{
  const WatchedWriter *writer = data;

  return !cg_memory_is_short () && writer->write (listed, writer->data);
}

/* Each level on the way to a row keeps every metric that was written of it, and a file decides both
 * how many levels and how many metrics those are. */
CgLeftOut
cg_listing_write_each (const CgListing *listing, CgListedFunc write, gpointer data,
                       CgOutput *output)
{
  CgMemoryWatch watch;
  CgLeftOut left_out;

  cg_memory_watch_begin (&watch, CG_MARGIN_TO_STOP, NULL);
  left_out =
      cg_listing_each (listing, write_while_there_is_memory, &(WatchedWriter){ write, data });
  cg_memory_watch_end (&watch, &output->error);
  return left_out;
}

guint64
cg_listing_fit_depth (const CgListing *listing, guint64 n_rows)
{
  CgCutOff cut_off = get_cut_off (listing);
  Levels deepest = { 0 };
  guint64 depth = 0;
  guint64 n_listed;

  cg_vec_push (&deepest, choose_roots (listing, &cut_off));
  n_listed = cg_vec_last (&deepest).sorted.len;
  for (; deepest.len > 0 && n_listed <= n_rows; depth++)
    {
      Levels below = { 0 };

      for (const Level *level = deepest.data; level < deepest.data + deepest.len; level++)
        for (gsize i = 0; i < level->sorted.len; i++)
          if (level->rows->flags[level->sorted.data[i]] & CG_ROW_HAS_CHILDREN)
            {
              cg_vec_push (&below,
                           choose_children (listing, &cut_off, level->rows, level->sorted.data[i]));
              n_listed += cg_vec_last (&below).sorted.len;
            }
      drop_all (&deepest);
      deepest = below;
    }
  drop_all (&deepest);
  return n_listed <= n_rows ? 0 : MAX (depth, 1);
}

void
cg_append_real (GString *out, double number, const char *none)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (out, isfinite (number) ? g_ascii_dtostr (text, sizeof text, number) : none);
}
