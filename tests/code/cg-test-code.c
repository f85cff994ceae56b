/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "code/cg-test-code.h"

#include "analysis/annotation/cg-source-annotation.h"
#include "analysis/code/cg-lines.h"

void
cg_test_shell (const char *script)
{
  g_free (cg_test_run ("sh", "-ec", script, NULL));
}

void
cg_test_build_mill (const char *compiler)
{
  g_autofree char *script = g_strdup_printf (
      "cp \"$CG_TEST_SOURCES/code/programs/mill.c\" .; %s -o mill \"$PWD/mill.c\"", compiler);

  cg_test_shell (script);
}

gboolean
cg_test_record_mill_with_perf (void)
{
  g_autofree char *verdict = cg_test_run (
      "sh", "-c",
      "perf record -N -m 1024 -e cpu-clock:u -o probe.data true >&2 && echo allowed || true", NULL);

  if (verdict[0] == '\0')
    g_test_skip ("perf is not installed, or the kernel does not let it record");
  else
    cg_test_shell ("rm -f perf.data; perf record -q -N -m 1024 -e cpu-clock/period=500000/u "
                   "--user-callchains --call-graph dwarf,1024 -o perf.data ./mill 100000000");
  return verdict[0] != '\0';
}

static CgProfile *
load (const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);

  return cg_test_load_file (path);
}

CgAggregate *
cg_test_open (const char *after, const char *before, const CgQuery *query)
{
  g_autoptr (CgProfile) newer = load (after);
  g_autoptr (CgProfile) older = before != NULL ? load (before) : NULL;

  return cg_test_merge (newer, older, query);
}

CgAnnotation *
cg_test_annotate (CgAggregate *aggregate, const char *name, const char *source_folder)
{
  g_autofree char *folder = source_folder != NULL ? cg_test_scratch_path (source_folder) : NULL;
  CgCodeSearch search = { .source_folders = (char *[]){ folder, NULL } };
  CgFunctionId function = cg_test_function (aggregate, name);
  g_autoptr (CgRowSet) lines = cg_lines_new (aggregate, function, &search, NULL);
  guint32 metric = aggregate->metrics.preferred;

  return cg_source_annotation_new (lines, function, &(CgIds){ &metric, 1 }, &search, NULL);
}

char *
cg_test_dump_source (const CgAnnotation *annotation)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < annotation->entries.len; i++)
    {
      const CgEntry *entry = &annotation->entries.data[i];

      if (entry->kind == CG_ENTRY_LINE && (entry->costs != CG_NONE || entry->flags != 0))
        g_string_append_printf (text, "%s%u %" G_GINT64_FORMAT "%s %s\n",
                                entry->flags & CG_ENTRY_ADDED     ? "+"
                                : entry->flags & CG_ENTRY_REMOVED ? "-"
                                                                  : "",
                                (guint) entry->number,
                                cg_annotation_get_cost (annotation, entry, annotation->main_column),
                                entry->flags & CG_ENTRY_FIXED ? " fixed" : "",
                                entry->text + strspn (entry->text, " "));
    }
  return g_string_free (text, FALSE);
}
