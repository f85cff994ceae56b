/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Massif's snapshots of the heap. All are kept for the chart, and the peak's tree gives the costs.
 */

#include "formats/common/cg-format.h"
#include "formats/common/cg-valgrind-frame.h"

typedef enum
{
  TREE_EMPTY,
  TREE_DETAILED,
  TREE_PEAK,
} TreeKind;

/* A node whose children, which are its callers, are being read. */
typedef struct
{
  guint64 n_children_left;
  gint64 bytes_left; /* the bytes that no child has accounted for yet */
  CgFrameId frame;   /* CG_NONE at the top, and where there are no bytes */
} Node;

typedef struct
{
  CgReader *reader;
  const CgProfile *profile;
  CgTrackId track;
  GString *command;
  gboolean is_in_command;

  /* The unit can come after the first snapshots, so their times wait as text. */
  GPtrArray *times;
  int time_power;

  /* The snapshot that is being read. */
  gboolean is_open;
  char *time;
  gint64 total; /* -1 until it is given */
  TreeKind kind;
  CG_VEC (Node) path;

  gboolean ends_in_rule; /* the line of dashes that a snapshot starts with */
  gboolean has_marked_peak;

  /* The largest snapshot that has a tree. The kind is TREE_EMPTY while there is none. */
  gsize peak;
  TreeKind peak_kind;
} Massif;

static gboolean
take_prefix (CgText *text, const char *prefix)
{
  if (!cg_text_has_prefix (*text, prefix))
    return FALSE;
  *text = cg_text_strip ((CgText){ text->data + strlen (prefix), text->length - strlen (prefix) });
  return TRUE;
}

/* Cachegrind's files start with "desc:" and "cmd:" too. */
static CgSniff
sniff (CgText head, gboolean is_whole)
{
  CgText line = cg_text_of ("");

  while (cg_text_strip (line).length == 0 || line.data[0] == '#')
    if (!cg_text_next_line (&head, &line))
      return CG_SNIFF_NO;
  if (!cg_text_has_prefix (line, "desc:") && !cg_text_has_prefix (line, "cmd:")
      && !cg_text_has_prefix (line, "time_unit:") && !cg_text_has_prefix (line, "snapshot="))
    return CG_SNIFF_NO;

  while (cg_text_next_line (&head, &line))
    if (cg_text_has_prefix (line, "time_unit:") || cg_text_has_prefix (line, "mem_heap_B="))
      return CG_SNIFF_YES;
  return CG_SNIFF_NO;
}

static gsize
get_first_share (const CgProfile *profile, gsize snapshot)
{
  return snapshot > 0 ? profile->snapshots.data[snapshot - 1].shares_end : 0;
}

static gboolean
is_new_peak (const Massif *self)
{
  gint64 largest;

  if (self->kind == TREE_EMPTY || self->peak_kind == TREE_EMPTY)
    return self->kind != TREE_EMPTY;
  largest = self->profile->snapshots.data[self->peak].total;
  return self->total > largest
         || (self->total == largest && self->kind == TREE_PEAK && self->peak_kind != TREE_PEAK);
}

static void
close_snapshot (Massif *self)
{
  const CgProfile *profile = self->profile;

  self->has_marked_peak |= self->kind == TREE_PEAK;
  if (is_new_peak (self))
    {
      self->peak = profile->snapshots.len;
      self->peak_kind = self->kind;
    }
  cg_builder_append_snapshot (self->reader->builder, self->total);
  g_ptr_array_add (self->times, g_steal_pointer (&self->time));
  self->is_open = FALSE;
  self->kind = TREE_EMPTY;
}

/* The one-frame stack of bytes that belong to no known function. */
static CgStackId
get_stand_in (Massif *self, const char *name)
{
  CgBuilder *builder = self->reader->builder;
  CgValgrindFrame frame = { .name = cg_text_of (name) };
  CgSiteId site = cg_builder_site (builder, CG_NONE, cg_valgrind_frame_add (&frame, self->reader));

  return cg_builder_stack (builder, site, self->track);
}

/* Charges what the last node's children left over to the stack that ends there. */
static void
close_node (Massif *self)
{
  CgBuilder *builder = self->reader->builder;
  gint64 bytes = cg_vec_last (&self->path).bytes_left;
  CgSiteId site = CG_NONE;

  if (bytes > 0)
    {
      CgSnapshotShare share = { bytes };

      for (gsize i = self->path.len; i-- > 1;)
        site = cg_builder_site (builder, site, self->path.data[i].frame);
      share.stack = site != CG_NONE ? cg_builder_stack (builder, site, self->track)
                                    : get_stand_in (self, "<below threshold>");
      cg_builder_append_snapshot_share (builder, share);
    }
  self->path.len--;
}

static gboolean
is_below_threshold (CgText label)
{
  return cg_text_has_prefix (label, "in ");
}

/* This function and the other read_ functions for a line return the cause of a fault, or NULL on
 * success. */

static const char *
read_node (Massif *self, CgText line)
{
  const char *end = line.data + line.length;
  const char *at = line.data;
  Node node = { .frame = CG_NONE };
  guint64 bytes;
  CgText label;

  while (*at == ' ')
    at++;
  if ((gsize) (at - line.data) != self->path.len || *at++ != 'n'
      || !cg_scan_decimal (&at, &node.n_children_left) || *at++ != ':' || *at++ != ' '
      || !cg_scan_decimal (&at, &bytes))
    return _ ("expected the next node of the snapshot’s tree");
  label = cg_text_strip (cg_text_between (at, end));
  /* A last line without its newline is whole only if it ends as a frame does. */
  if (self->reader->input->line_is_unterminated && self->path.len > 0 && end[-1] != ')'
      && memcmp (end - 3, "???", 3) != 0)
    return _ ("the line is incomplete");

  /* The trees of an execution tree file count different things at one moment, so the largest of
   * them is not a peak. */
  if (self->path.len == 0 && cg_text_has_prefix (label, "curB :"))
    return _ ("this is an execution tree, not a series of snapshots; give “--xtree-memory-file” a "
              "name that ends in “.kcg” and open that");

  if (self->path.len == 0)
    node.bytes_left = self->total;
  else
    {
      Node *parent = &cg_vec_last (&self->path);

      parent->n_children_left--;
      if (bytes > 0 && !is_below_threshold (label))
        {
          CgValgrindFrame frame = cg_valgrind_frame_parse (label);

          if (bytes > (guint64) parent->bytes_left)
            return _ ("a node’s callers hold more bytes than the node itself");
          parent->bytes_left -= bytes;
          node.bytes_left = bytes;
          node.frame = cg_valgrind_frame_add (&frame, self->reader);
        }
    }

  cg_vec_push (&self->path, node);
  while (self->path.len > 0 && cg_vec_last (&self->path).n_children_left == 0)
    close_node (self);
  if (self->path.len == 0)
    close_snapshot (self);
  return NULL;
}

static const char *
read_tree_kind (Massif *self, CgText kind)
{
  if (self->time == NULL || self->total < 0)
    return _ ("the snapshot lacks its time or its size");

  if (cg_text_equal (kind, "empty"))
    close_snapshot (self);
  else if (cg_text_equal (kind, "detailed"))
    self->kind = TREE_DETAILED;
  else if (cg_text_equal (kind, "peak"))
    self->kind = TREE_PEAK;
  else
    return _ ("expected “empty”, “detailed” or “peak”");
  return NULL;
}

static const char *
read_snapshot_field (Massif *self, CgText line)
{
  gint64 number;

  if (take_prefix (&line, "heap_tree="))
    return read_tree_kind (self, line);

  if (take_prefix (&line, "time="))
    {
      if (!cg_text_to_scaled (line, 0, &number, NULL))
        return _ ("expected a time");
      g_free (self->time);
      self->time = g_strndup (line.data, line.length);
    }
  else if (take_prefix (&line, "mem_heap_B="))
    {
      if (!cg_text_to_scaled (line, 0, &self->total, NULL) || self->total < 0)
        return _ ("expected a number of bytes");
    }
  else if (!cg_text_has_prefix (line, "mem_heap_extra_B=")
           && !cg_text_has_prefix (line, "mem_stacks_B="))
    return _ ("expected a field of the snapshot");
  return NULL;
}

static const char *
read_time_unit (Massif *self, CgText name)
{
  static const struct
  {
    const char *name;
    CgUnit unit;
    int power;
  } units[] = {
    { "i", CG_UNIT_COUNT, 0 },
    { "B", CG_UNIT_BYTES, 0 },
    { "ms", CG_UNIT_NANOSECONDS, 6 },
    { "s", CG_UNIT_NANOSECONDS, 9 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (cg_text_equal (name, units[i].name))
      {
        cg_builder_set_snapshot_clock (self->reader->builder, units[i].unit);
        self->time_power = units[i].power;
        return NULL;
      }
  return _ ("expected the time unit “i”, “B”, “ms” or “s”");
}

static const char *
read_line (Massif *self, CgText line)
{
  /* The command is written as it is, line breaks and all. */
  self->is_in_command &=
      !cg_text_has_prefix (line, "time_unit:") && !cg_text_has_prefix (line, "snapshot=");
  if (self->is_in_command)
    {
      g_string_append_len (g_string_append_c (self->command, '\n'), line.data, line.length);
      return NULL;
    }

  if (cg_text_strip (line).length == 0)
    return NULL;
  self->ends_in_rule = cg_text_has_prefix (line, "#---");
  if (line.data[0] == '#')
    return NULL;
  if (self->kind != TREE_EMPTY)
    return read_node (self, line);
  if (self->is_open)
    return read_snapshot_field (self, line);
  if (take_prefix (&line, "time_unit:"))
    return read_time_unit (self, line);

  if (take_prefix (&line, "snapshot="))
    {
      self->is_open = TRUE;
      self->total = -1;
    }
  else if (take_prefix (&line, "cmd:"))
    {
      if (self->command != NULL)
        return _ ("a second recording starts here; open the files that were joined one by one");
      self->command = g_string_new_len (line.data, line.length);
      self->is_in_command = TRUE;
    }
  else if (take_prefix (&line, "desc:"))
    {
      g_autofree char *options = g_strndup (line.data, line.length);

      if (!g_str_equal (options, "(none)"))
        cg_builder_add_fact (self->reader->builder, _ ("Options"), options);
    }
  else
    return _ ("expected a snapshot");
  return NULL;
}

static gboolean
set_times (Massif *self, GError **error)
{
  gint64 previous = 0;

  for (guint i = 0; i < self->times->len; i++)
    {
      gint64 time;

      if (!cg_text_to_scaled (cg_text_of (self->times->pdata[i]), self->time_power, &time, NULL)
          || time < previous)
        return cg_fail (error, CG_ERROR_FAILED,
                        _ ("snapshot %u: the time goes back, or is too large"), i);
      cg_builder_set_snapshot_time (self->reader->builder, i, time);
      previous = time;
    }
  if (self->profile->snapshot_clock == CG_UNIT_NANOSECONDS)
    cg_builder_set_duration (self->reader->builder, previous);
  return TRUE;
}

/* Massif marks a peak at the first free, and moves the mark to each higher peak. So if the heap
 * shrinks and no snapshot is marked, the marked one has been cut off. heaptrack's export never
 * marks one, and is recognised by being the only producer that counts in seconds. */
static gboolean
lacks_marked_peak (const Massif *self)
{
  const CgSnapshot *snapshots = self->profile->snapshots.data;

  if (self->has_marked_peak || self->time_power == 9)
    return FALSE;
  for (gsize i = 1; i < self->profile->snapshots.len; i++)
    if (snapshots[i].total < snapshots[i - 1].total)
      return TRUE;
  return FALSE;
}

static gboolean
ends_early (const Massif *self)
{
  return self->is_open || self->ends_in_rule || self->profile->snapshots.len == 0
         || lacks_marked_peak (self);
}

static void
charge_peak (Massif *self)
{
  CgBuilder *builder = self->reader->builder;
  const CgProfile *profile = self->profile;
  guint metric = cg_builder_standard_metric (builder, CG_ROLE_PEAK_BYTES);
  gint64 recorded = 0, largest = 0;

  cg_builder_set_default_metric (builder, metric);
  if (self->peak_kind != TREE_EMPTY)
    {
      recorded = profile->snapshots.data[self->peak].total;
      for (gsize i = get_first_share (profile, self->peak);
           i < profile->snapshots.data[self->peak].shares_end; i++)
        cg_builder_add_cost (builder, profile->snapshot_shares.data[i].stack, metric,
                             profile->snapshot_shares.data[i].bytes);
    }

  /* A heap that grows until the program ends is largest in a snapshot without a tree. Up to 1% is
   * the inaccuracy that Massif allows itself. */
  for (gsize i = 0; i < profile->snapshots.len; i++)
    largest = MAX (largest, profile->snapshots.data[i].total);
  if (largest - recorded <= recorded / 100)
    return;
  cg_builder_add_cost (builder, get_stand_in (self, "<not recorded>"), metric, largest - recorded);
  /* The total is right, but any function may lack most of its cost. */
  cg_reader_warn_of_loss (self->reader, 0,
                          _ ("the stacks of the peak were lost, as Massif kept no tree for it, and "
                             "any that are shown are from another moment; record with "
                             "“--detailed-freq=1”"));
}

static void
massif_clear (Massif *self)
{
  if (self->command != NULL)
    g_string_free (self->command, TRUE);
  g_ptr_array_unref (self->times);
  g_free (self->time);
  cg_vec_clear (&self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Massif, massif_clear)

static gboolean
read_massif (CgReader *reader, GError **error)
{
  const CgProfile *profile = reader->builder->profile;
  g_auto (Massif) self = {
    .reader = reader,
    .profile = profile,
    .track = cg_builder_only_track (reader->builder),
    .times = g_ptr_array_new_with_free_func (g_free),
  };
  const char *fault = NULL;
  CgText line;

  while (fault == NULL && cg_input_next_line (reader->input, &line))
    {
      if (reader->input->line_is_unterminated && cg_text_strip (line).length > 0)
        cg_reader_warn_of_cut (reader);
      fault = read_line (&self, line);
    }
  if (fault != NULL && !reader->input->line_is_unterminated)
    return cg_input_fail (reader->input, error, "%s", fault);
  if (fault != NULL || ends_early (&self))
    cg_reader_warn_of_cut (reader);

  if (self.command != NULL)
    cg_builder_set_command (
        reader->builder, cg_builder_string (reader->builder, g_strstrip (self.command->str), -1));
  charge_peak (&self);
  return set_times (&self, error);
}

static const CgRecipe recipes[] = {
  { 40, N_ ("The heap over time, with Massif"), "valgrind --tool=massif ./program" },
  { 0 },
};

const CgFormat cg_massif_format = {
  .name = "massif",
  .title = N_ ("Massif"),
  .sniff = sniff,
  .read = read_massif,
  .recipes = recipes,
};
