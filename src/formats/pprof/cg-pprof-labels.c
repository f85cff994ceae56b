/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes a track of each distinct set of labels. */

#include "formats/pprof/cg-pprof-private.h"

/* A label's text is copied into every set that holds it, so its length is limited. */
#define MAX_TEXT_LENGTH 1024

typedef enum
{
  /* A number with this role is a size or a time. It is left out, since it would give every sample a
   * track of its own. */
  ROLE_QUANTITY,
  ROLE_ID,
  ROLE_THREAD,
  ROLE_PROCESS,
  ROLE_THREAD_NAME,
  ROLE_PROCESS_NAME,
} Role;

typedef struct
{
  char *line; /* "key=value"; NULL for a label that is left out */
  const char *value;
  Role role;
} Label;

/* Profilers spell one key as "thread id", "thread_id", "thread.id" or "threadId". */
static Role
get_role (const char *key)
{
  static const struct
  {
    const char *key;
    Role role;
  } roles[] = {
    { "tid", ROLE_THREAD },
    { "threadid", ROLE_THREAD },
    { "pid", ROLE_PROCESS },
    { "processid", ROLE_PROCESS },
    { "processpid", ROLE_PROCESS },
    { "threadname", ROLE_THREAD_NAME },
    { "processname", ROLE_PROCESS_NAME },
    { "thread", ROLE_ID },
    { "process", ROLE_ID },
    { "goroutine", ROLE_ID },
    { "cpu", ROLE_ID },
  };
  g_autoptr (GString) letters = g_string_new (NULL);

  for (const char *at = key; *at != '\0'; at++)
    if (g_ascii_isalnum (*at))
      g_string_append_c (letters, g_ascii_tolower (*at));
  for (guint i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_str_equal (letters->str, roles[i].key))
      return roles[i].role;
  return g_str_has_suffix (letters->str, "id") ? ROLE_ID : ROLE_QUANTITY;
}

static char *
copy_text (CgPprof *self, guint64 index)
{
  const char *text = cg_pprof_text (self, index);
  gsize length = strnlen (text, MAX_TEXT_LENGTH);

  if (text[length] != '\0')
    cg_reader_warn (self->reader, _ ("labels were shortened to %d bytes"), MAX_TEXT_LENGTH);
  return g_strdelimit (g_utf8_make_valid (text, length), "\r\n", ' ');
}

static Label
resolve_label (CgPprof *self, const CgPprofLabel *raw)
{
  g_autofree char *key = copy_text (self, raw->key);
  g_autofree char *text = copy_text (self, raw->text);
  Label label = { .role = get_role (key) };

  if (*text != '\0')
    label.line = g_strconcat (key, "=", text, NULL);
  else if (label.role != ROLE_QUANTITY)
    label.line = g_strdup_printf ("%s=%" G_GINT64_FORMAT, key, (gint64) raw->number);
  else
    return label;
  label.value = label.line + strlen (key) + 1;
  return label;
}

static int
compare_labels (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(Label *const *) a)->line, (*(Label *const *) b)->line);
}

static CgTrackId
add_track (CgPprof *self, Label *labels, guint32 set)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_autoptr (GString) lines = g_string_new (NULL);
  CgStringId values[ROLE_PROCESS_NAME + 1] = { 0 };

  for (; set != CG_NONE; set = self->label_sets.nodes.data[set].parent)
    if (labels[self->label_sets.nodes.data[set].key].line != NULL)
      g_ptr_array_add (members, &labels[self->label_sets.nodes.data[set].key]);
  g_ptr_array_sort (members, compare_labels);

  for (guint i = 0; i < members->len; i++)
    {
      const Label *label = members->pdata[i];

      if (i > 0 && compare_labels (&members->pdata[i - 1], &members->pdata[i]) == 0)
        continue;
      g_string_append (g_string_append (lines, i > 0 ? "\n" : ""), label->line);
      if (label->role > ROLE_ID)
        values[label->role] = cg_builder_string (self->builder, label->value, -1);
    }
  return cg_builder_track (self->builder,
                           &(CgTrack){
                               .process = values[ROLE_PROCESS],
                               .thread = values[ROLE_THREAD],
                               .labels = cg_builder_string (self->builder, lines->str, lines->len),
                               .process_name = values[ROLE_PROCESS_NAME],
                               .name = values[ROLE_THREAD_NAME],
                           });
}

void
cg_pprof_add_tracks (CgPprof *self, CgIds *tracks)
{
  g_autofree Label *labels = cg_bulk_new0 (Label, self->labels.len);
  gsize n_sets = self->label_sets.nodes.len;
  g_autofree CgTrackId *set_tracks = cg_bulk_new_ids (n_sets + 1); /* the last is the empty set */

  for (gsize i = 0; i < self->labels.len && cg_pprof_may_continue (self, i); i++)
    labels[i] = resolve_label (self, &self->labels.data[i]);

  for (gsize i = 0; i < self->samples.len && cg_pprof_may_continue (self, i); i++)
    {
      guint32 set = self->samples.data[i].label_set;
      CgTrackId *track = &set_tracks[set != CG_NONE ? set : n_sets];

      if (*track == CG_NONE)
        *track = add_track (self, labels, set);
      cg_vec_push (tracks, *track);
    }

  for (gsize i = 0; i < self->labels.len; i++)
    g_free (labels[i].line);
}
