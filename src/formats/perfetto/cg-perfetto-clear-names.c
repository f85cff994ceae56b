/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Deobfuscation maps: the clear names of Java methods, by package. */

#include "formats/perfetto/cg-perfetto-private.h"

/* Each module that has an obfuscated name goes through all its answers. */
#define MAX_ANSWERS 1024

/* One answer to an obfuscated class and method. */
typedef struct
{
  CgStringId folder; /* "/PACKAGE-", which the path of the package's code holds */
  CgStringId class_name, method;
  guint32 next;   /* an earlier answer, or CG_NONE */
  guint32 number; /* from 1 */
} Answer;

struct _CgPerfettoClearNames
{
  CG_VEC (Answer) answers;
  CgMap last_answers; /* by obfuscated class and method */
  CgMap joined;       /* by name and module */
};

CgPerfettoClearNames *
cg_perfetto_clear_names_new (void)
{
  return g_new0 (CgPerfettoClearNames, 1);
}

CgPerfettoClearNames *
cg_perfetto_clear_names_copy (const CgPerfettoClearNames *self)
{
  CgPerfettoClearNames *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->answers);
  cg_map_unshare (&copy->last_answers);
  cg_map_unshare (&copy->joined);
  return copy;
}

void
cg_perfetto_clear_names_free (CgPerfettoClearNames *names)
{
  cg_vec_clear (&names->answers);
  cg_map_clear (&names->last_answers);
  cg_map_clear (&names->joined);
  g_free (names);
}

static CgStringId
find_string (CgPerfetto *self, CgWire message, guint field)
{
  return cg_perfetto_string (self, cg_wire_find_bytes (message, field));
}

static void
read_class (CgPerfetto *self, CgStringId folder, CgWire field)
{
  CgPerfettoClearNames *names = self->clear_names;
  CgStringId obfuscated = find_string (self, field, 1), clear = find_string (self, field, 2);

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_BYTES (4))
      {
        guint64 key = cg_pair (obfuscated, find_string (self, cg_wire_enter (&field), 1));
        guint32 last = cg_map_get (&names->last_answers, key);
        Answer answer = { folder, clear, find_string (self, cg_wire_enter (&field), 2), last,
                          last != CG_NONE ? names->answers.data[last].number + 1 : 1 };

        cg_map_set (&names->last_answers, key, names->answers.len);
        cg_vec_push (&names->answers, answer);
      }
}

void
cg_perfetto_read_deobfuscation (CgPerfetto *self, CgWire message)
{
  g_autofree char *folder =
      g_strconcat ("/", cg_perfetto_spell (self, find_string (self, message, 1)), "-", NULL);
  CgStringId id = cg_builder_string (self->builder, folder, -1);

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (3))
      read_class (self, id, cg_wire_enter (&message));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* The answers from @row on that apply to code in @path, as one name. */
static CgStringId
join_answers (CgPerfetto *self, guint32 row, const char *path)
{
  const Answer *answers = self->clear_names->answers.data;
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) joined = g_string_new (NULL);

  if (row != CG_NONE && answers[row].number > MAX_ANSWERS)
    {
      cg_reader_warn (self->reader,
                      _ ("names that could stand for more than %d methods stay obfuscated"),
                      MAX_ANSWERS);
      return CG_NO_STRING;
    }
  for (; row != CG_NONE; row = answers[row].next)
    {
      const char *method = cg_perfetto_spell (self, answers[row].method);

      if (strstr (path, cg_perfetto_spell (self, answers[row].folder)) != NULL
          || g_str_has_prefix (path, "/memfd:"))
        g_ptr_array_add (names,
                         strchr (method, '.') != NULL
                             ? g_strdup (method)
                             : g_strconcat (cg_perfetto_spell (self, answers[row].class_name), ".",
                                            method, NULL));
    }
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    if (i == 0 || !g_str_equal (names->pdata[i], names->pdata[i - 1]))
      g_string_append (g_string_append (joined, i > 0 ? " | " : ""), names->pdata[i]);
  return cg_builder_string (self->builder, joined->str, joined->len);
}

CgStringId
cg_perfetto_deobfuscate (CgPerfetto *self, CgStringId name, CgStringId module)
{
  CgPerfettoClearNames *names = self->clear_names;
  const char *text = cg_perfetto_spell (self, name);
  CgStringId clear = cg_map_get (&names->joined, cg_pair (name, module));
  const char *dot = clear == CG_NONE && names->answers.len > 0 ? strrchr (text, '.') : NULL;

  if (dot != NULL)
    {
      guint64 key = cg_pair (cg_perfetto_string (self, cg_text_between (text, dot)),
                             cg_builder_string (self->builder, dot + 1, -1));

      clear = join_answers (self, cg_map_get (&names->last_answers, key),
                            cg_perfetto_spell (self, module));
      cg_map_set (&names->joined, cg_pair (name, module), clear);
    }
  return clear != CG_NONE && clear != CG_NO_STRING ? clear : name;
}
