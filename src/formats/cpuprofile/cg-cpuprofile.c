/* V8's .cpuprofile: a tree of nodes, as a list or (in the old form) nested, and samples that name
 * them by id. */

#include "formats/cg-json-fields.h"
#include "formats/cg-sampled.h"

#define NO_ID G_MININT64
#define MICROSECONDS 3 /* as a power of ten of nanoseconds */
#define SITE_PENDING (CG_NONE - 1)

typedef struct
{
  gint64 id;
  gint64 line; /* from 1 */
  gint64 column;
  CgStringId name;
  CgStringId url;
  guint32 parent; /* an index */
  CgSiteId site;  /* CG_NONE until a sample needs it */
} Node;

/* A link by id, from either of its ends. */
typedef struct
{
  gint64 other_id;
  guint32 node;
  gboolean is_to_parent;
} Link;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgJson json;
  CG_VEC (Node) nodes;
  CG_VEC (Link) links;
  CgMap nodes_by_id;
  gsize n_tops; /* nodes without a parent */
  CgIds chain;
  gboolean has_samples;
  CgNumbers samples;
  CgNumbers times;
  gboolean has_deltas;
  gint64 start;
} CpuProfile;

/* Heap snapshots have "nodes" and "samples" too, and heap profiles "head" and "samples", so it
 * takes a look inside. */
static CgSniff
sniff (CgText head, gboolean is_whole)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgSniff answer;

  if (cg_json_enter_object (&json) && cg_json_find_key (&json, "nodes")
      && cg_json_enter_array (&json) && cg_json_next_item (&json) && cg_json_enter_object (&json)
      && cg_json_find_key (&json, "callFrame"))
    answer = CG_SNIFF_YES;
  else if ((answer = cg_json_sniff_key (head, "timeDeltas", NULL)) != CG_SNIFF_YES)
    answer = cg_json_sniff_key (head, "head", "functionName");
  return cg_json_unless_trace_event (head, answer);
}

static guint32
add_node (CpuProfile *self, guint32 parent)
{
  cg_json_enter_object (&self->json);
  cg_vec_push (&self->nodes,
               (Node){ .id = NO_ID, .column = -1, .parent = parent, .site = CG_NONE });
  return self->nodes.len - 1;
}

static void
read_frame_field (CpuProfile *self, Node *node, CgText key, int first_line)
{
  CgStrings *strings = &self->builder->profile->strings;

  if (cg_text_equal (key, "functionName"))
    node->name = cg_json_intern (&self->json, strings);
  else if (cg_text_equal (key, "url"))
    node->url = cg_json_intern (&self->json, strings);
  else if (cg_text_equal (key, "columnNumber"))
    node->column = cg_json_get_scaled (&self->json, 0, -1);
  else if (cg_text_equal (key, "lineNumber"))
    {
      gint64 line = cg_json_get_scaled (&self->json, 0, -1);

      node->line = line >= 0 && line < G_MAXUINT32 ? line + 1 - first_line : 0;
    }
}

static void
read_link (CpuProfile *self, guint32 node, gboolean is_to_parent)
{
  Link link = { .node = node, .is_to_parent = is_to_parent };

  if (cg_json_read_int (&self->json, &link.other_id))
    cg_vec_push (&self->links, link);
}

static void
read_listed_node (CpuProfile *self)
{
  CgJson *json = &self->json;
  guint32 index = add_node (self, CG_NONE);
  Node *node = &self->nodes.data[index];
  CgText key;

  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "id"))
      cg_json_read_int (json, &node->id);
    else if (cg_text_equal (key, "callFrame"))
      for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
        read_frame_field (self, node, key, 0);
    else if (cg_text_equal (key, "parent"))
      {
        if (!cg_json_take_null (json))
          read_link (self, index, TRUE);
      }
    else if (cg_text_equal (key, "children") && !cg_json_take_null (json))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_link (self, index, FALSE);

  if (!cg_json_is_ok (json))
    node->id = NO_ID; /* half a node names no function */
}

/* The nodes' links to their parents serve as the stack. */
static void
read_nested_nodes (CpuProfile *self)
{
  CgJson *json = &self->json;
  guint32 index = add_node (self, CG_NONE);
  CgText key;

  while (index != CG_NONE && cg_json_is_ok (json))
    {
      Node *node = &self->nodes.data[index];
      gboolean is_among_children = FALSE;

      if (!cg_json_next_key (json, &key))
        {
          index = node->parent;
          is_among_children = index != CG_NONE;
        }
      else if (cg_text_equal (key, "children"))
        is_among_children = !cg_json_take_null (json) && cg_json_enter_array (json);
      else if (cg_text_equal (key, "id"))
        cg_json_read_int (json, &node->id);
      else
        read_frame_field (self, node, key, 1);

      if (is_among_children && cg_json_next_item (json))
        index = add_node (self, index);
    }
}

static void
read_times (CpuProfile *self, gboolean are_deltas)
{
  gint64 time;

  self->has_deltas = are_deltas;
  self->times.len = 0;
  cg_json_enter_array (&self->json);
  while (cg_json_next_item (&self->json) && cg_json_read_scaled (&self->json, MICROSECONDS, &time))
    cg_vec_push (&self->times, time);
}

static void
read_keys (CpuProfile *self)
{
  CgJson *json = &self->json;
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "nodes"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_listed_node (self);
    else if (cg_text_equal (key, "head"))
      read_nested_nodes (self);
    else if (cg_text_equal (key, "startTime"))
      self->start = cg_json_get_scaled (json, MICROSECONDS, 0);
    else if (cg_text_equal (key, "timeDeltas"))
      read_times (self, TRUE);
    else if (cg_text_equal (key, "timestamps") && !self->has_deltas)
      read_times (self, FALSE);
    else if (cg_text_equal (key, "samples"))
      {
        self->has_samples = TRUE;
        cg_json_append_ints (json, &self->samples);
      }
}

static gboolean
link_nodes (CpuProfile *self, GError **error)
{
  GCancellable *cancellable = self->reader->cancellable;
  Node *nodes = self->nodes.data;

  for (gsize i = 0; i < self->nodes.len && !g_cancellable_is_cancelled (cancellable); i++)
    if (nodes[i].id != NO_ID && cg_map_intern (&self->nodes_by_id, nodes[i].id, i) != i)
      return cg_fail (error, CG_ERROR_FAILED, _ ("two nodes have the id %lld"),
                      (long long) nodes[i].id);

  for (gsize i = 0; i < self->links.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const Link *link = &self->links.data[i];
      guint32 other = cg_map_get (&self->nodes_by_id, link->other_id);
      guint32 parent = link->is_to_parent ? other : link->node;
      guint32 child = link->is_to_parent ? link->node : other;

      if (other == CG_NONE && cg_json_is_cut (&self->json))
        continue;
      if (other == CG_NONE)
        return cg_fail (error, CG_ERROR_FAILED, _ ("node %lld: there is no node %lld"),
                        (long long) nodes[link->node].id, (long long) link->other_id);
      if (nodes[child].parent != CG_NONE && nodes[child].parent != parent)
        return cg_fail (error, CG_ERROR_FAILED, _ ("node %lld has two parents"),
                        (long long) nodes[child].id);
      nodes[child].parent = parent;
    }
  for (gsize i = 0; i < self->nodes.len; i++)
    self->n_tops += nodes[i].parent == CG_NONE;
  return TRUE;
}

static CgStringId
name_anonymous (CpuProfile *self, const Node *node)
{
  const char *url = cg_profile_string (self->builder->profile, node->url);
  const char *slash = url != NULL ? strrchr (url, '/') : NULL;
  g_autofree char *name =
      url == NULL ? g_strdup ("(anonymous)")
                  : g_strdup_printf ("(anonymous %s:%lld)", slash != NULL ? slash + 1 : url,
                                     (long long) node->line);

  return cg_builder_string (self->builder, name, -1);
}

/* A function is told by where it starts, so that two methods of one name stay apart. */
static CgFrameId
get_frame (CpuProfile *self, const Node *node)
{
  const char *url = cg_profile_string (self->builder->profile, node->url);
  g_autofree char *key = g_strdup_printf ("%s:%lld:%lld", url != NULL ? url : "",
                                          (long long) node->line, (long long) node->column);
  CgSymbol symbol = { .file = node->url, .line = node->line };

  symbol.function = cg_reader_function (
      self->reader, node->name != CG_NO_STRING ? node->name : name_anonymous (self, node),
      CG_NO_STRING, cg_builder_string (self->builder, key, -1), node->url);
  return cg_builder_symbol_frame (self->builder, &symbol);
}

/* The top node is no function. Where some nodes have lost their parent, its name tells which. */
static gboolean
is_root (const CpuProfile *self, const Node *node)
{
  const char *name = cg_profile_string (self->builder->profile, node->name);

  return node->parent == CG_NONE && (self->n_tops == 1 || g_strcmp0 (name, "(root)") == 0);
}

/* Makes the sites of a node and its callers. CG_NONE if they form a loop; anything if the load is
 * cancelled. */
static CgSiteId
add_sites (CpuProfile *self, guint32 index)
{
  Node *nodes = self->nodes.data;
  CgSiteId site = CG_NONE;

  if (is_root (self, &nodes[index]))
    return nodes[index].site = cg_builder_append_site (self->builder, CG_NONE,
                                                       cg_sampled_unknown_frame (self->reader));

  for (; index != CG_NONE && !is_root (self, &nodes[index]); index = nodes[index].parent)
    {
      site = nodes[index].site;
      if (site != CG_NONE)
        break;
      nodes[index].site = SITE_PENDING;
      cg_vec_push (&self->chain, index);
    }
  if (site == SITE_PENDING)
    return CG_NONE;

  while (self->chain.len > 0 && !g_cancellable_is_cancelled (self->reader->cancellable))
    {
      Node *node = &nodes[self->chain.data[--self->chain.len]];

      site = node->site = cg_builder_append_site (self->builder, site, get_frame (self, node));
    }
  return site;
}

/* Leaves one absolute time for each sample, or none at all. V8's clock can step back, so each time
 * is raised to the greatest before it. */
static gboolean
settle_times (CpuProfile *self)
{
  CgNumbers *times = &self->times;
  gint64 clock = self->start, span;

  if (times->len < self->samples.len && !cg_json_is_cut (&self->json))
    cg_reader_warn (self->reader, _ ("some samples have no time, and so no duration"));
  times->len = MIN (times->len, self->samples.len);
  if (times->len == 0)
    return TRUE;

  for (gsize i = 0; i < times->len; i++)
    {
      if (!self->has_deltas)
        clock = times->data[i];
      else if (__builtin_add_overflow (clock, times->data[i], &clock))
        return FALSE;
      times->data[i] = i > 0 ? MAX (clock, times->data[i - 1]) : clock;
    }
  for (clock = cg_vec_last (times); times->len < self->samples.len;)
    cg_vec_push (times, clock);
  if (self->has_deltas)
    cg_builder_note_time (self->builder, self->start); /* the old form's start is in seconds */
  return !__builtin_sub_overflow (clock, times->data[0], &span);
}

static gboolean
add_samples (CpuProfile *self, GError **error)
{
  CgBuilder *builder = self->builder;
  CgTrackId track = cg_builder_only_track (builder);
  guint count = cg_builder_metric (builder, "samples", CG_UNIT_COUNT);
  guint duration = cg_builder_metric (builder, "duration", CG_UNIT_NANOSECONDS);
  const gint64 *times = self->times.data;

  builder->profile->default_metric = self->times.len > 0 ? duration : count;
  for (gsize i = 0;
       i < self->samples.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    {
      long long id = self->samples.data[i];
      guint32 index = cg_map_get (&self->nodes_by_id, id), sample;
      CgSiteId site;
      CgStackId stack;

      if (index == CG_NONE && cg_json_is_cut (&self->json))
        continue;
      if (index == CG_NONE)
        return cg_fail (error, CG_ERROR_FAILED, _ ("sample %llu: there is no node %lld"),
                        (unsigned long long) i + 1, id);
      site = self->nodes.data[index].site != CG_NONE ? self->nodes.data[index].site
                                                     : add_sites (self, index);
      if (site == CG_NONE)
        return cg_fail (error, CG_ERROR_FAILED, _ ("the callers of node %lld form a loop"), id);

      stack = cg_builder_stack (builder, site, track);
      if (self->times.len == 0)
        {
          cg_builder_add_cost (builder, stack, count, 1);
          continue;
        }
      sample = cg_builder_append_sample (builder, stack, times[i]);
      cg_builder_add_sample_cost (builder, sample, count, 1);
      if (i + 1 < self->samples.len)
        cg_builder_add_sample_cost (builder, sample, duration, times[i + 1] - times[i]);
    }
  return TRUE;
}

static void
cpu_profile_clear (CpuProfile *self)
{
  cg_json_clear (&self->json);
  cg_vec_clear (&self->nodes);
  cg_vec_clear (&self->links);
  cg_map_clear (&self->nodes_by_id);
  cg_vec_clear (&self->chain);
  cg_vec_clear (&self->samples);
  cg_vec_clear (&self->times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CpuProfile, cpu_profile_clear)

static gboolean
read_cpuprofile (CgReader *reader, GError **error)
{
  g_auto (CpuProfile) self = { .reader = reader,
                               .builder = reader->builder,
                               .json = cg_json_begin (reader->input) };

  read_keys (&self);
  if (!cg_json_finish_profile (&self.json, reader, self.nodes.len > 0 && self.samples.len > 0,
                               error))
    return FALSE;
  if (!self.has_samples)
    return cg_fail (error, CG_ERROR_FAILED, _ ("this profile has no list of samples"));
  if (!settle_times (&self))
    return cg_fail (error, CG_ERROR_FAILED, _ ("the samples’ times do not fit into 64 bits"));
  return link_nodes (&self, error) && add_samples (&self, error);
}

const CgFormat cg_cpuprofile_format = {
  .name = "cpuprofile",
  .title = N_ ("V8 CPU profile"),
  .sniff = sniff,
  .read = read_cpuprofile,
};
