/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cpuprofile/cg-v8-profile.h"

#include "formats/common/cg-json-fields.h"
#include "formats/common/cg-sampled.h"

#define MICROSECONDS 3 /* as a power of ten of nanoseconds */

static guint32
add_node (CgV8Profile *self, CgJson *json, guint32 parent)
{
  cg_json_enter_object (json);
  cg_vec_push (&self->nodes, (CgV8Node){ .id = CG_V8_NO_ID, .column = -1, .parent = parent });
  return self->nodes.len - 1;
}

static void
read_frame_field (CgJson *json, CgStrings *strings, CgV8Node *node, CgText key, int first_line)
{
  if (cg_text_equal (key, "functionName"))
    node->name = cg_json_intern (json, strings);
  else if (cg_text_equal (key, "url"))
    node->url = cg_json_intern (json, strings);
  else if (cg_text_equal (key, "columnNumber"))
    node->column = cg_json_get_scaled (json, 0, -1);
  else if (cg_text_equal (key, "lineNumber"))
    {
      gint64 line = cg_json_get_scaled (json, 0, -1);

      node->line = line >= 0 && line < G_MAXUINT32 ? line + 1 - first_line : 0;
    }
}

static void
read_ticks (CgV8Profile *self, CgJson *json, CgV8Node *node)
{
  node->first_tick = self->ticks.len;
  for (cg_json_enter_array (json); cg_json_next_item (json);)
    {
      gint64 line = 0, count = 0;
      CgText key;

      for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
        if (cg_text_equal (key, "line"))
          line = cg_json_get_scaled (json, 0, 0);
        else if (cg_text_equal (key, "ticks"))
          count = cg_json_get_scaled (json, 0, 0);
      if (count > 0)
        cg_vec_push (&self->ticks, (CgV8Tick){ cg_sampled_line (line), MIN (count, G_MAXUINT32) });
    }
  node->n_ticks = self->ticks.len - node->first_tick;
}

/* The keys that a node has in both forms. FALSE for any other. */
static gboolean
read_node_field (CgV8Profile *self, CgJson *json, CgV8Node *node, CgText key)
{
  if (cg_text_equal (key, "id"))
    cg_json_read_int (json, &node->id);
  else if (cg_text_equal (key, "hitCount") || cg_text_equal (key, "selfSize"))
    node->hit_count = cg_json_get_scaled (json, 0, 0);
  else if (!cg_text_equal (key, "positionTicks"))
    return FALSE;
  else if (!cg_json_take_null (json))
    read_ticks (self, json, node);
  return TRUE;
}

static void
read_link (CgV8Profile *self, CgJson *json, guint32 node, gboolean is_to_parent)
{
  CgV8Link link = { .node = node, .is_to_parent = is_to_parent };

  if (cg_json_read_int (json, &link.other_id))
    cg_vec_push (&self->links, link);
}

static void
read_listed_node (CgV8Profile *self, CgJson *json, CgStrings *strings)
{
  guint32 index = add_node (self, json, CG_NONE);
  CgV8Node *node = &self->nodes.data[index];
  CgText key;

  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "callFrame"))
      for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
        read_frame_field (json, strings, node, key, 0);
    else if (cg_text_equal (key, "parent"))
      {
        if (!cg_json_take_null (json))
          read_link (self, json, index, TRUE);
      }
    else if (!cg_text_equal (key, "children"))
      read_node_field (self, json, node, key);
    else if (!cg_json_take_null (json))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_link (self, json, index, FALSE);

  if (!cg_json_is_ok (json))
    node->id = CG_V8_NO_ID; /* a node that was cut off must not be used */
}

/* Reads the nested form of heap profiles and of old CPU profiles. It climbs back through each
 * node's parent, and so needs no recursion. */
static void
read_nested_nodes (CgV8Profile *self, CgJson *json, CgStrings *strings)
{
  guint32 index = add_node (self, json, CG_NONE);
  CgText key;

  while (index != CG_NONE && cg_json_is_ok (json))
    {
      CgV8Node *node = &self->nodes.data[index];
      gboolean is_among_children = FALSE;

      if (!cg_json_next_key (json, &key))
        {
          index = node->parent;
          is_among_children = index != CG_NONE;
        }
      else if (cg_text_equal (key, "children"))
        is_among_children = !cg_json_take_null (json) && cg_json_enter_array (json);
      else if (cg_text_equal (key, "callFrame"))
        for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
          read_frame_field (json, strings, node, key, 0);
      else if (!read_node_field (self, json, node, key))
        read_frame_field (json, strings, node, key, 1);

      if (is_among_children && cg_json_next_item (json))
        index = add_node (self, json, index);
    }
}

static void
read_times (CgV8Profile *self, CgJson *json, gboolean are_deltas)
{
  gint64 time;

  self->has_deltas = are_deltas;
  self->times.len = 0;
  cg_json_enter_array (json);
  while (cg_json_next_item (json) && cg_json_read_scaled (json, MICROSECONDS, &time))
    cg_vec_push (&self->times, time);
}

void
cg_v8_profile_read_member (CgV8Profile *self, CgJson *json, CgText key, CgStrings *strings)
{
  if (cg_text_equal (key, "nodes"))
    for (cg_json_enter_array (json); cg_json_next_item (json);)
      read_listed_node (self, json, strings);
  else if (cg_text_equal (key, "head"))
    read_nested_nodes (self, json, strings);
  else if (cg_text_equal (key, "startTime"))
    self->start = cg_json_get_scaled (json, MICROSECONDS, 0);
  else if (cg_text_equal (key, "timeDeltas"))
    read_times (self, json, TRUE);
  else if (cg_text_equal (key, "timestamps") && !self->has_deltas)
    read_times (self, json, FALSE);
  else if (cg_text_equal (key, "samples") && !cg_json_take_null (json))
    {
      self->has_samples = TRUE;
      cg_json_append_ints (json, &self->samples);
    }
}

void
cg_v8_profile_append (CgV8Profile *self, const CgV8Profile *chunk)
{
  guint32 first_node = self->nodes.len;

  for (gsize i = 0; i < chunk->nodes.len; i++)
    {
      CgV8Node node = chunk->nodes.data[i];

      node.parent += node.parent != CG_NONE ? first_node : 0;
      node.first_tick += self->ticks.len;
      cg_vec_push (&self->nodes, node);
    }
  for (gsize i = 0; i < chunk->links.len; i++)
    {
      cg_vec_push (&self->links, chunk->links.data[i]);
      cg_vec_last (&self->links).node += first_node;
    }
  for (gsize i = 0; i < chunk->ticks.len; i++)
    cg_vec_push (&self->ticks, chunk->ticks.data[i]);
  for (gsize i = 0; i < chunk->samples.len; i++)
    cg_vec_push (&self->samples, chunk->samples.data[i]);
  for (gsize i = 0; i < chunk->times.len; i++)
    cg_vec_push (&self->times, chunk->times.data[i]);
}

void
cg_v8_profile_unshare (CgV8Profile *self)
{
  cg_vec_unshare (&self->nodes);
  cg_vec_unshare (&self->links);
  cg_vec_unshare (&self->ticks);
  cg_vec_unshare (&self->samples);
  cg_vec_unshare (&self->times);
}

void
cg_v8_profile_clear (CgV8Profile *self)
{
  cg_vec_clear (&self->nodes);
  cg_vec_clear (&self->links);
  cg_vec_clear (&self->ticks);
  cg_vec_clear (&self->samples);
  cg_vec_clear (&self->times);
  *self = (CgV8Profile){ 0 };
}
