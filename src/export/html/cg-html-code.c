/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-source-annotation.h"
#include "analysis/code/cg-details.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/source/cg-kept-source.h"
#include "export/html/cg-html-parts.h"
#include "model/cg-units.h"

#define MAX_STACK_DEPTH 12
#define N_CONTEXT_LINES 7

/* The function comes first, and then its callers. */
static void
write_stack (const CgHtmlReport *report, const CgDetails *details)
{
  GString *out = report->out;
  gsize end = details->stack.len;

  while (end > 0 && details->stack.data[end - 1] != details->function)
    end--;
  g_string_append (out, "<ol class=stack>");
  for (gsize depth = end; depth > 0 && end - depth < MAX_STACK_DEPTH; depth--)
    {
      const CgLine *line = &details->stack_lines[depth - 1];

      cg_html_take_element (
          g_string_append (out, "<li>"), "code",
          cg_names_dup (NULL, report->aggregate->profile_set, details->stack.data[depth - 1]));
      if (line->file != NULL && line->line > 0)
        cg_html_take_element (g_string_append_c (out, ' '), "span class=dim",
                              g_strdup_printf ("%s:%u", cg_path_get_base (line->file), line->line));
    }
  g_string_append (out, end > MAX_STACK_DEPTH ? "<li class=dim>…</ol>\n" : "</ol>\n");
}

static void
write_line (const CgHtmlReport *report, const CgAnnotation *source, const CgEntry *entry)
{
  const CgCostColumn *column = &source->columns.data[source->main_column];
  gint64 cost = cg_annotation_get_cost (source, entry, source->main_column);
  gboolean is_change = cg_aggregate_is_comparison (report->aggregate);
  GString *out = report->out;

  g_string_append (out, entry->flags & CG_ENTRY_REMOVED   ? "<tr class=removed>"
                        : entry->flags & CG_ENTRY_ADDED   ? "<tr class=added>"
                        : entry->flags & CG_ENTRY_HOTTEST ? "<tr class=hottest>"
                                                          : "<tr>");
  cg_html_take_element (
      out, "td class=number",
      cost != 0 ? cg_units_format (cg_aggregate_get_metric (report->aggregate, column->metric),
                                   cost, is_change ? CG_STYLE_SIGNED : CG_STYLE_PLAIN)
                : NULL);
  cg_html_take_element (out, "td class=\"number dim\"",
                        g_strdup_printf ("%s%" G_GUINT64_FORMAT,
                                         entry->flags & CG_ENTRY_REMOVED ? "− "
                                         : entry->flags & CG_ENTRY_ADDED ? "+ "
                                                                         : "",
                                         entry->number));
  cg_html_take_element (out, "td class=text", g_strdup (entry->text));
  g_string_append_c (out, '\n');
}

/* Whether every text that the lines of a function can show is fit to be handed on. */
static gboolean
may_show_source (const CgHtmlReport *report, const CgDetails *details)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  CgRowSet *lines = details->lines;
  gboolean has_any = FALSE;

  for (CgSide side = 0; side < report->aggregate->n_sides; side++)
    {
      g_hash_table_remove_all (seen);
      for (guint32 row = 0; row < lines->n; row++)
        {
          const char *file = cg_line_on_side (lines->lines[row], side).file;
          g_auto (CgSource) source = { CG_SOURCE_MISSING };

          if (file == NULL || !g_hash_table_add (seen, (gpointer) file))
            continue;
          source = cg_source_check (lines, details->function, side, file, report->search,
                                    report->cancellable);
          if (cg_source_is_usable (&source) && !cg_source_may_be_shared (&source))
            return FALSE;
          has_any |= cg_source_is_usable (&source);
        }
    }
  return has_any;
}

static void
write_excerpt (const CgHtmlReport *report, const CgDetails *details)
{
  guint32 metric = details->metric;
  g_autoptr (CgAnnotation) source =
      cg_source_annotation_new (details->lines, details->function, &(CgIds){ &metric, 1 },
                                report->search, report->cancellable);
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  guint hottest = CG_NONE;

  /* The excerpt stays within one stretch of one file. */
  for (gsize i = 0; i < source->entries.len; i++)
    {
      CgEntry *entry = &source->entries.data[i];

      if (entry->kind == CG_ENTRY_LINE)
        {
          hottest = entry->flags & CG_ENTRY_HOTTEST ? lines->len : hottest;
          g_ptr_array_add (lines, entry);
        }
      else if (entry->kind != CG_ENTRY_CALL && hottest != CG_NONE)
        break;
      else if (entry->kind != CG_ENTRY_CALL)
        g_ptr_array_set_size (lines, 0);
    }
  if (hottest == CG_NONE)
    return;
  g_string_append (report->out, "<table class=source>\n");
  for (guint i = hottest - MIN (hottest, N_CONTEXT_LINES);
       i < lines->len && i <= hottest + N_CONTEXT_LINES; i++)
    write_line (report, source, lines->pdata[i]);
  g_string_append (report->out, "</table>\n");
  if (source->state == CG_SOURCE_DOUBTFUL)
    cg_html_take_element (report->out, "p class=dim",
                          g_strdup (_ ("This source may have changed since the recording.")));
}

void
cg_html_write_code (const CgHtmlReport *report, CgRowSet *functions, CgRowSet *top_down,
                    CgFunctionId function, guint metric)
{
  g_autoptr (CgDetails) details = cg_details_new (functions, top_down, function, &(CgIds){ 0 }, 0,
                                                  metric, report->search, report->cancellable);

  if (g_cancellable_is_cancelled (report->cancellable) || details->row == CG_NONE)
    return;
  if (report->search != NULL && may_show_source (report, details))
    write_excerpt (report, details);
  write_stack (report, details);
}
