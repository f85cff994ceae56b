/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-control-group.h"

/* What one version of control groups calls the figures. */
typedef struct
{
  const char *controller;
  const char *limit;
  const char *usage;
  const char *cache[2]; /* Pages of files count as used, but the kernel drops them at need. */
} Version;

static const Version versions[] = {
  { "", "memory.max", "memory.current", { "\ninactive_file ", "\nactive_file " } },
  { "memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    { "\ntotal_inactive_file ", "\ntotal_active_file " } },
};

/* The number after @key in a file. It is 0 if there is none, as for the limit "max". */
static guint64
read_number (const char *folder, const char *name, const char *key)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;
  const char *place = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, key) : NULL;

  return place != NULL ? g_ascii_strtoull (place + strlen (key), NULL, 10) : 0;
}

static guint64
get_own_room (const Version *version, const char *folder)
{
  guint64 limit = read_number (folder, version->limit, "");
  guint64 used;

  /* The first version spells "no limit" as a number just below 2^63. */
  if (limit == 0 || limit > G_MAXINT64 / 2)
    return G_MAXUINT64;
  used = read_number (folder, version->usage, "");
  for (guint i = 0; i < G_N_ELEMENTS (version->cache); i++)
    used -= MIN (used, read_number (folder, "memory.stat", version->cache[i]));
  return limit - MIN (used, limit);
}

/* The limit of every group above holds too. A container may see its own group at the root. */
static guint64
get_room (const Version *version, const char *root, const char *group)
{
  g_autofree char *rest = g_strdup (group);
  guint64 room = G_MAXUINT64;

  for (char *end = rest + strlen (rest); end != NULL; end = strrchr (rest, '/'))
    {
      g_autofree char *folder = NULL;
      guint64 own_room;

      *end = '\0';
      folder = g_build_filename (root, version->controller, rest, NULL);
      own_room = get_own_room (version, folder);
      room = MIN (room, own_room);
    }
  return room;
}

guint64
cg_control_group_get_room (const char *membership, const char *root)
{
  g_auto (GStrv) lines = g_strsplit (membership, "\n", -1);
  guint64 room = G_MAXUINT64;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], ":", 3); /* an id, the controller, the group */

      for (guint j = 0; j < G_N_ELEMENTS (versions) && g_strv_length (fields) == 3; j++)
        if (g_str_equal (fields[1], versions[j].controller))
          {
            guint64 group_room = get_room (&versions[j], root, fields[2]);

            room = MIN (room, group_room);
          }
    }
  return room;
}
