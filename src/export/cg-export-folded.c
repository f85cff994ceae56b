/* SPDX-License-Identifier: GPL-3.0-or-later */

/* "outer;inner COST" on each line, or for a comparison "outer;inner BEFORE AFTER". */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/code/cg-line-tree.h"
#include "base/cg-escape.h"
#include "export/cg-export.h"

typedef struct
{
  const CgExport *export;
  CgOutput *output;
  GPtrArray *names;     /* by function, made on first use */
  CgIds path;           /* of the stack to write, innermost first */
  GString *line;        /* the text of the previous stack, whose start is often reused */
  CgIds frames;         /* the functions of that stack */
  CgNumbers frame_ends; /* where each of them ends in `line` */
} Writer;

#define NUMBER_BYTES "0123456789.+-eE"

/* Readers take "frame 1 40" for a comparison of 1 with 40, so the space before a number that
 * ends a name becomes a no-break space. */
static void
tie_last_number (GString *name)
{
  gsize end = name->len;
  gsize start;

  while (end > 0 && name->str[end - 1] == ' ')
    end--;
  for (start = end; start > 0 && strchr (NUMBER_BYTES, name->str[start - 1]) != NULL;)
    start--;
  if (start > 0 && name->str[start - 1] == ' ' && strpbrk (name->str + start, "0123456789") != NULL)
    g_string_insert (g_string_erase (name, start - 1, 1), start - 1, "\u00a0");
}

static const char *
get_name (Writer *self, CgFunctionId function)
{
  GString *name;

  if (self->names->pdata[function] != NULL)
    return self->names->pdata[function];

  name = g_string_new (NULL);
  cg_escape_controls (name, cg_aggregate_get_function (self->export->aggregate, function)->name);
  /* The format has no escapes, so a character that would split a frame or start a comment is
   * replaced by its full-width form. */
  g_string_replace (name, ";", "；", 0);
  if (name->str[0] == '#')
    g_string_replace (name, "#", "＃", 1);
  tie_last_number (name);
  return self->names->pdata[function] = g_string_free (name, FALSE);
}

static gboolean
is_number (const char *text)
{
  return text[strspn (text, NUMBER_BYTES " ")] == '\0' && strpbrk (text, "0123456789") != NULL;
}

static void
spell_path (Writer *self)
{
  gsize depth = 0;

  while (depth < MIN (self->frames.len, self->path.len)
         && self->frames.data[depth] == self->path.data[self->path.len - 1 - depth])
    depth++;
  self->frames.len = self->frame_ends.len = depth;
  g_string_truncate (self->line, depth > 0 ? cg_vec_last (&self->frame_ends) : 0);
  for (; depth < self->path.len; depth++)
    {
      CgFunctionId function = self->path.data[self->path.len - 1 - depth];

      g_string_append (g_string_append (self->line, depth > 0 ? ";" : ""),
                       get_name (self, function));
      cg_vec_push (&self->frames, function);
      cg_vec_push (&self->frame_ends, self->line->len);
    }
  self->path.len = 0;
}

static void
write_path (Writer *self, gint64 before, gint64 after)
{
  GString *out = self->output->buffer;

  spell_path (self);
  g_string_append_len (out, self->line->str, self->line->len);
  /* If the whole stack is a number, "7 40" would read as a comparison without a stack. So it is
   * written as "7; 40", whose empty frame readers drop. */
  if (is_number (self->line->str))
    g_string_append_c (out, ';');
  if (cg_aggregate_is_comparison (self->export->aggregate))
    cg_append_number (g_string_append_c (out, ' '), before);
  cg_append_number (g_string_append_c (out, ' '), after);
  g_string_append_c (out, '\n');
}

/* Some readers know no comments and skip only the lines that do not end in a number, so a warning
 * ends in a bracket. */
static void
write_comments (Writer *self)
{
  CgAggregate *aggregate = self->export->aggregate;
  GString *out = self->output->buffer;

  if (cg_aggregate_has_estimated_trees (aggregate))
    g_string_append (out, "# These stacks are estimated from callers and callees.\n");
  for (guint i = 0; i < aggregate->warnings->len; i++)
    {
      cg_escape_controls (g_string_append (out, "# [Warning: "), aggregate->warnings->pdata[i]);
      g_string_append (out, "]\n");
    }
}

static void
refuse_negatives (Writer *self)
{
  g_free (cg_export_omit_negative (self->export, self->export->metric, "folded", self->output));
}

static void
write_recorded (Writer *self)
{
  const CgAggregate *aggregate = self->export->aggregate;
  const CgCallTree *call_tree = aggregate->call_tree;
  guint metric = self->export->metric;

  for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
    if (cg_call_tree_get_leaf_cost (aggregate, CG_BEFORE, metric, leaf) < 0
        || cg_call_tree_get_leaf_cost (aggregate, CG_AFTER, metric, leaf) < 0)
      {
        refuse_negatives (self);
        return;
      }
  write_comments (self);
  for (guint32 leaf = 0; leaf < call_tree->n_leaves && cg_output_pass (self->output); leaf++)
    {
      gint64 before = cg_call_tree_get_leaf_cost (aggregate, CG_BEFORE, metric, leaf);
      gint64 after = cg_call_tree_get_leaf_cost (aggregate, CG_AFTER, metric, leaf);

      if (before == 0 && after == 0)
        continue;
      for (guint32 at = call_tree->leaf_nodes[leaf]; at != CG_NONE; at = call_tree->parents[at])
        cg_vec_push (&self->path, call_tree->functions[at]);
      write_path (self, before, after);
    }
}

static void
write_estimated (Writer *self)
{
  guint metric = self->export->metric;
  g_auto (CgLineTree) tree;

  cg_line_tree_init (&tree, self->export->aggregate);
  for (CgSide side = 0; side < tree.aggregate->n_sides; side++)
    cg_line_tree_add_estimated (&tree, side, metric, metric + 1, FALSE, self->output->cancellable);
  if (cg_line_tree_has_negatives (&tree, metric))
    {
      refuse_negatives (self);
      return;
    }
  write_comments (self);
  for (guint32 node = 0; node < tree.trie.nodes.len && cg_output_pass (self->output); node++)
    {
      gint64 before = cg_line_tree_get_cost (&tree, CG_BEFORE, metric, node);
      gint64 after = cg_line_tree_get_cost (&tree, CG_AFTER, metric, node);

      if (before == 0 && after == 0)
        continue;
      for (guint32 at = node; at != CG_NONE; at = tree.trie.nodes.data[at].parent)
        cg_vec_push (&self->path, cg_line_tree_get_location (&tree, at)->function);
      write_path (self, before, after);
    }
}

void
cg_export_write_folded (const CgExport *export, CgOutput *output)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) line = g_string_new (NULL);
  Writer self = { export, output, names, .line = line };

  g_ptr_array_set_size (names, export->aggregate->profile_set->functions.len);
  if (!cg_aggregate_has_stacks (export->aggregate))
    write_estimated (&self);
  else
    write_recorded (&self);
  cg_vec_clear (&self.path);
  cg_vec_clear (&self.frames);
  cg_vec_clear (&self.frame_ends);
}
