/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cpuprofile/cg-v8-samples.h"

#include "formats/common/cg-sampled.h"

#define SITE_PENDING (CG_NONE - 1)

/* What the conversion knows of one node. */
typedef struct
{
  CgSiteId site; /* CG_NONE until a sample needs it */
  gboolean has_lost_parent;
  guint64 n_ticks; /* of all its lines */
} NodeState;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgV8Profile *profile;
  const CgV8Target *target;
  NodeState *states;
  CgMap nodes_by_id;
  gsize n_parentless; /* nodes without a parent */
  CgIds chain;
} Converter;

static void
converter_clear (Converter *self)
{
  g_free (self->states);
  cg_map_clear (&self->nodes_by_id);
  cg_vec_clear (&self->chain);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Converter, converter_clear)

/* The tree */

static gboolean
link_nodes (Converter *self, GError **error)
{
  GCancellable *cancellable = self->reader->cancellable;
  const CgV8Profile *profile = self->profile;
  CgV8Node *nodes = profile->nodes.data;

  for (gsize i = 0; i < profile->nodes.len; i++)
    self->states[i].site = CG_NONE;
  for (gsize i = 0; i < profile->nodes.len && !g_cancellable_is_cancelled (cancellable); i++)
    if (nodes[i].id != CG_V8_NO_ID && cg_map_intern (&self->nodes_by_id, nodes[i].id, i) != i)
      return cg_fail (error, CG_ERROR_FAILED, _ ("two nodes have the id %lld"),
                      (long long) nodes[i].id);

  for (gsize i = 0; i < profile->links.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const CgV8Link *link = &profile->links.data[i];
      guint32 other = cg_map_get (&self->nodes_by_id, link->other_id);
      guint32 parent = link->is_to_parent ? other : link->node;
      guint32 child = link->is_to_parent ? link->node : other;

      if (other == CG_NONE && self->target->may_lack_nodes)
        {
          self->states[link->node].has_lost_parent |= link->is_to_parent;
          continue;
        }
      if (other == CG_NONE)
        return cg_fail (error, CG_ERROR_FAILED, _ ("node %lld: there is no node %lld"),
                        (long long) nodes[link->node].id, (long long) link->other_id);
      if (nodes[child].parent != CG_NONE && nodes[child].parent != parent)
        return cg_fail (error, CG_ERROR_FAILED, _ ("node %lld has two parents"),
                        (long long) nodes[child].id);
      nodes[child].parent = parent;
    }
  for (gsize i = 0; i < profile->nodes.len; i++)
    self->n_parentless += nodes[i].parent == CG_NONE;
  return TRUE;
}

static CgStringId
name_anonymous (Converter *self, const CgV8Node *node)
{
  const char *url = cg_profile_string (self->builder->profile, node->url);
  const char *slash = url != NULL ? strrchr (url, '/') : NULL;
  g_autofree char *name =
      url == NULL ? g_strdup ("(anonymous)")
                  : g_strdup_printf ("(anonymous %s:%lld)", slash != NULL ? slash + 1 : url,
                                     (long long) node->line);

  return cg_builder_string (self->builder, name, -1);
}

static CgFrameId
get_frame (Converter *self, const CgV8Node *node)
{
  CgSymbol symbol = { .file = node->url, .line = node->line };

  symbol.function = cg_sampled_script_function (
      self->reader, node->name != CG_NO_STRING ? node->name : name_anonymous (self, node),
      node->url, node->line, node->column);
  return cg_builder_symbol_frame (self->builder, &symbol);
}

/* Whether a node is the root, which stands for no function. Where several nodes have no parent, the
 * root is known by its name. */
static gboolean
is_root (const Converter *self, guint32 index)
{
  const CgV8Node *node = &self->profile->nodes.data[index];
  const char *name = cg_profile_string (self->builder->profile, node->name);

  return node->parent == CG_NONE && !self->states[index].has_lost_parent
         && (self->n_parentless == 1 || g_strcmp0 (name, "(root)") == 0);
}

/* Makes the sites of a node and its callers. FALSE if they form a loop, or the load is cancelled.
 */
static gboolean
make_site (Converter *self, guint32 index, GError **error)
{
  const CgV8Node *nodes = self->profile->nodes.data;
  CgSiteId site = CG_NONE;

  if (self->states[index].site != CG_NONE)
    return TRUE;
  if (is_root (self, index))
    {
      self->states[index].site =
          cg_builder_site (self->builder, CG_NONE, cg_sampled_unknown_frame (self->reader));
      return TRUE;
    }

  for (guint32 at = index; at != CG_NONE && !is_root (self, at); at = nodes[at].parent)
    {
      site = self->states[at].site;
      if (site != CG_NONE)
        break;
      self->states[at].site = SITE_PENDING;
      cg_vec_push (&self->chain, at);
    }
  if (site == SITE_PENDING)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the callers of node %lld form a loop"),
                    (long long) nodes[index].id);

  while (self->chain.len > 0)
    {
      guint32 at = self->chain.data[--self->chain.len];

      if (g_cancellable_set_error_if_cancelled (self->reader->cancellable, error))
        return FALSE;
      site = cg_builder_site (self->builder, site, get_frame (self, &nodes[at]));
      self->states[at].site = site;
    }
  return TRUE;
}

/* Returns the stack of a node whose site has been made. Its innermost frame is moved to @line,
 * unless that is 0. */
static CgStackId
get_stack (Converter *self, guint32 index, guint32 line)
{
  const CgProfile *built = self->builder->profile;
  CgSiteId site = self->states[index].site;

  if (line != 0 && !is_root (self, index))
    {
      CgSite first_line = built->sites.data[site];
      CgSymbol symbol = *cg_profile_get_symbols (built, &built->frames.data[first_line.frame]);

      symbol.line = line;
      site = cg_builder_site (self->builder, first_line.parent,
                              cg_builder_symbol_frame (self->builder, &symbol));
    }
  return cg_builder_stack (self->builder, site, self->target->track);
}

/* Samples */

/* Gives every sample an absolute time, unless the profile has no times at all. V8's clock can step
 * back, so each time is raised to the greatest before it. Returns FALSE if the times overflow. */
static gboolean
settle_times (CgV8Profile *profile)
{
  CgNumbers *times = &profile->times;
  gint64 clock = profile->start, span;

  times->len = MIN (times->len, profile->samples.len);
  if (times->len == 0)
    return TRUE;

  for (gsize i = 0; i < times->len; i++)
    {
      if (!profile->has_deltas)
        clock = times->data[i];
      else if (__builtin_add_overflow (clock, times->data[i], &clock))
        return FALSE;
      times->data[i] = i > 0 ? MAX (clock, times->data[i - 1]) : clock;
    }
  for (clock = cg_vec_last (times); times->len < profile->samples.len;)
    cg_vec_push (times, clock);
  return !__builtin_sub_overflow (clock, times->data[0], &span);
}

/* Puts the node's index in place of each sample's id, or CG_NONE, and makes the hit counts agree
 * with the samples. */
static gboolean
count_samples (Converter *self, GError **error)
{
  CgV8Profile *profile = self->profile;
  guint64 n_lost = 0;

  for (gsize i = 0; i < profile->nodes.len; i++)
    profile->nodes.data[i].hit_count = 0;
  for (gsize i = 0; i < profile->samples.len; i++)
    {
      long long id = profile->samples.data[i];
      guint32 index = cg_map_get (&self->nodes_by_id, id);

      if (cg_is_cancelled_at (self->reader->cancellable, i))
        return !g_cancellable_set_error_if_cancelled (self->reader->cancellable, error);
      if (index == CG_NONE && !self->target->may_lack_nodes)
        return cg_fail (error, CG_ERROR_FAILED, _ ("sample %llu: there is no node %lld"),
                        (unsigned long long) i + 1, id);
      if (index != CG_NONE && !make_site (self, index, error))
        return FALSE;

      profile->samples.data[i] = index;
      if (index != CG_NONE)
        profile->nodes.data[index].hit_count++;
      else
        n_lost++;
    }
  if (n_lost > 0)
    cg_reader_warn_of_loss (self->reader, n_lost,
                            _ ("some samples were lost, as their stacks are not in the file"));
  return TRUE;
}

/* A node's line ticks often disagree with its samples, so they only give the proportions. This is
 * how many of the node's hits belong to the ticks up to @n_ticks. */
static gint64
scale_ticks (const Converter *self, guint32 index, guint64 n_ticks)
{
  gint64 n_hits = self->profile->nodes.data[index].hit_count;
  guint64 n_all = self->states[index].n_ticks;
  double share = (double) n_hits * (double) n_ticks / (double) n_all + 0.5;

  return n_ticks == n_all || share >= (double) n_hits ? n_hits : (gint64) share;
}

typedef void (*ShareFunc) (Converter *self, CgStackId stack, gint64 n_hits, gpointer data);

/* Calls @take for each stack that gets some of a node's hits. */
static void
divide_hits (Converter *self, guint32 index, ShareFunc take, gpointer data)
{
  const CgV8Node *node = &self->profile->nodes.data[index];
  const CgV8Tick *ticks = self->profile->ticks.data;
  guint64 n_ticks = 0;
  gint64 n_given = 0;

  if (node->n_ticks == 0)
    take (self, get_stack (self, index, 0), node->hit_count, data);
  for (guint32 i = 0; i < node->n_ticks; i++)
    self->states[index].n_ticks += ticks[node->first_tick + i].count;
  for (guint32 i = 0; i < node->n_ticks; i++)
    {
      const CgV8Tick *tick = &ticks[node->first_tick + i];
      gint64 n_due;

      n_ticks += tick->count;
      n_due = scale_ticks (self, index, n_ticks);
      if (n_due > n_given)
        take (self, get_stack (self, index, tick->line), n_due - n_given, data);
      n_given = n_due;
    }
}

static void
add_hits (Converter *self, CgStackId stack, gint64 n_hits, gpointer data)
{
  cg_builder_add_cost (self->builder, stack, self->target->count_metric, n_hits);
}

static gboolean
add_untimed_costs (Converter *self, GError **error)
{
  for (guint32 i = 0; i < self->profile->nodes.len; i++)
    {
      const CgV8Node *node = &self->profile->nodes.data[i];

      if (node->hit_count < 0)
        return cg_fail (error, CG_ERROR_FAILED, _ ("a node has a negative “hitCount”"));
      if (node->hit_count == 0)
        continue;
      if (!make_site (self, i, error))
        return FALSE;
      divide_hits (self, i, add_hits, NULL);
    }
  return TRUE;
}

static void
list_hits (Converter *self, CgStackId stack, gint64 n_hits, gpointer stacks)
{
  while (n_hits-- > 0)
    cg_vec_push ((CgIds *) stacks, stack);
}

/* The file does not say which sample was on which line. Shuffling, the same way at every load,
 * gives each stretch of time about the proportions of the whole. */
static void
shuffle_from (CgIds *stacks, gsize first, GRand *generator)
{
  for (gsize end = stacks->len; end > first + 1; end--)
    {
      gsize other = first + g_rand_int (generator) % (end - first);
      guint32 last = stacks->data[end - 1];

      stacks->data[end - 1] = stacks->data[other];
      stacks->data[other] = last;
    }
}

static void
add_timed_samples (Converter *self)
{
  const CgV8Profile *profile = self->profile;
  const gint64 *times = profile->times.data;
  GCancellable *cancellable = self->reader->cancellable;
  g_autoptr (GRand) generator = g_rand_new_with_seed (0);
  g_auto (CgIds) stacks = { 0 }; /* one for each sample, node by node */
  g_autofree guint32 *next_stacks = cg_bulk_new (guint32, profile->nodes.len);

  cg_vec_reserve (&stacks, profile->samples.len);
  for (guint32 i = 0; i < profile->nodes.len; i++)
    {
      const CgV8Node *node = &profile->nodes.data[i];

      if (cg_is_cancelled_at (cancellable, i))
        return;
      next_stacks[i] = stacks.len;
      if (node->hit_count > 0)
        divide_hits (self, i, list_hits, &stacks);
      if (node->n_ticks > 1)
        shuffle_from (&stacks, next_stacks[i], generator);
    }

  for (gsize i = 0; i < profile->samples.len && !cg_is_cancelled_at (cancellable, i); i++)
    {
      guint32 index = profile->samples.data[i];
      guint32 sample;

      if (index == CG_NONE)
        continue;
      sample =
          cg_builder_append_sample (self->builder, stacks.data[next_stacks[index]++], times[i]);
      cg_builder_add_sample_cost (self->builder, sample, self->target->count_metric, 1);
      if (self->target->duration_metric != CG_NONE && i + 1 < profile->samples.len)
        cg_builder_add_sample_cost (self->builder, sample, self->target->duration_metric,
                                    times[i + 1] - times[i]);
    }
}

gboolean
cg_v8_add_samples (CgReader *reader, CgV8Profile *profile, const CgV8Target *target, GError **error)
{
  g_auto (Converter) self = {
    .reader = reader,
    .builder = reader->builder,
    .profile = profile,
    .target = target,
    .states = g_new0 (NodeState, profile->nodes.len),
  };

  if (!settle_times (profile))
    return cg_fail (error, CG_ERROR_FAILED, _ ("the samples’ times do not fit into 64 bits"));
  if (!link_nodes (&self, error) || (profile->has_samples && !count_samples (&self, error)))
    return FALSE;
  if (profile->times.len == 0)
    return add_untimed_costs (&self, error);
  add_timed_samples (&self);
  return TRUE;
}
