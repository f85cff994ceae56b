/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-share.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "export/html/cg-html-parts.h"
#include "model/cg-notes.h"
#include "report/cg-describe-finding.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"

/* With the limit on each text, these leave room for the flame graph in any report.
 */
#define MAX_LISTED 20
#define MAX_TOTALS 12
#define MAX_NOTE_SIZE 20000

/* The build makes this function from the style sheet. */
GResource *cg_html_get_resource (void);

typedef struct
{
  const CgHtmlReport *report;
  CgAggregate *aggregate;
  GString *out;
  CgRowSet *top_down;
  CgSummary *summary;
} Writer;

/* The policy makes a browser refuse scripts and the network, even if markup were to slip through.
 */
static void
write_head (const Writer *self, const char *title)
{
  g_autoptr (GBytes) style = g_resource_lookup_data (
      cg_html_get_resource (), "/io/github/callgrove/report/report.css", 0, NULL);

  /* Translators: the code of your language, for the report's <html lang="…">. */
  g_string_append_printf (self->out, "<!DOCTYPE html>\n<html lang=\"%s\">\n",
                          C_ ("language code", "en"));
  g_string_append (self->out, "<meta charset=utf-8>\n"
                              "<meta http-equiv=Content-Security-Policy content=\"default-src "
                              "'none'; style-src 'unsafe-inline'\">\n"
                              "<meta name=viewport content=\"width=device-width\">\n"
                              "<meta name=generator content=\"Callgrove " CG_VERSION "\">\n");
  cg_html_take_element (self->out, "title", g_strdup (title));
  g_string_append_printf (self->out, "\n<style>\n%s</style>\n<body>\n",
                          (const char *) g_bytes_get_data (style, NULL));
}

static void
add_phrase (GString *line, char *taken)
{
  g_autofree char *phrase = taken;

  if (phrase != NULL)
    g_string_append (g_string_append (line, line->len > 0 ? " · " : ""), phrase);
}

/* What the numbers are of. The recorded command stays out, since its arguments may hold secrets. */
static char *
describe_scope (const CgAggregate *aggregate)
{
  const CgQuery *query = aggregate->query;
  GString *line = g_string_new (aggregate->sides[0].profile->format_title);

  for (int side = aggregate->n_sides - 1; side >= 0; side--)
    {
      const CgAggregateSide *side_data = &aggregate->sides[side];
      CgSide source = cg_aggregate_get_source (aggregate, side);
      g_autofree char *files = cg_describe_files (side_data->profile);

      add_phrase (line, g_strdup_printf (aggregate->n_sides == 1 ? "%s"
                                         : side == CG_AFTER      ? _ ("After: %s")
                                                                 : _ ("Before: %s"),
                                         files));
      if (side_data->n_runs > 1)
        add_phrase (line, g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "the mean of %u run",
                                                        "the mean of %u runs", side_data->n_runs),
                                           side_data->n_runs));
      if (query->snapshots[source] != CG_NONE)
        add_phrase (line, cg_describe_snapshot (side_data->profile, query->snapshots[source]));
      if (!cg_range_is_whole (query->ranges[source]))
        add_phrase (line, cg_describe_range (query->ranges[source], side_data->profile));
    }
  for (guint i = 0; i < query->filters->len; i++)
    add_phrase (line, cg_filter_describe (cg_query_get_filter (query, i)));
  if (cg_block_filter_is_set (&query->blocks))
    add_phrase (line, g_strdup (_ ("only some blocks")));
  if (query->hides_system)
    add_phrase (line, g_strdup (_ ("system code is charged to its callers")));
  if (query->normalizes)
    add_phrase (line, g_strdup (_ ("the base is scaled to the same total")));
  return g_string_free (line, FALSE);
}

static void
write_heading (const Writer *self, const char *title)
{
  const GPtrArray *warnings = self->aggregate->warnings;
  char *outcome = cg_describe_outcome (self->aggregate, self->report->metric);

  cg_html_take_element (self->out, "h1", g_strdup (title));
  cg_html_take_element (self->out, "p class=dim", describe_scope (self->aggregate));
  if (outcome != NULL)
    cg_html_take_element (self->out, "p class=outcome", outcome);
  for (guint i = 0; i < MIN (warnings->len, MAX_LISTED); i++)
    cg_html_take_element (self->out, "p class=warning", g_strdup (warnings->pdata[i]));
}

static void
write_totals (const Writer *self)
{
  const CgAggregate *aggregate = self->aggregate;

  g_string_append (self->out, "\n<dl class=totals>");
  for (guint i = 0; i < MIN (aggregate->metrics.list.len, MAX_TOTALS); i++)
    {
      const CgMetric *metric = cg_aggregate_get_metric (aggregate, i);
      gint64 total = cg_aggregate_get_total (aggregate, CG_AFTER, i);

      cg_html_take_element (g_string_append (self->out, "<div class=card>"), "dt",
                            g_strdup (cg_metric_get_title (metric)));
      cg_html_take_element (self->out, "dd", cg_units_format (metric, total, CG_STYLE_PLAIN));
      if (cg_aggregate_is_comparison (aggregate))
        cg_html_take_element (self->out, "dd class=dim",
                              cg_describe_change (metric,
                                                  cg_aggregate_get_total (aggregate, CG_BEFORE, i),
                                                  total, CG_STYLE_PLAIN));
      g_string_append (self->out, "</div>");
    }
  g_string_append (self->out, "</dl>\n");
}

static void
write_notes (const Writer *self)
{
  g_autoptr (GPtrArray) notes = cg_notes_from_variant (self->report->notes);
  gsize start = self->out->len;

  if (notes->len > 0)
    cg_html_take_element (self->out, "h2", g_strdup (_ ("Notes")));
  for (guint i = 0; i < notes->len && self->out->len - start < MAX_NOTE_SIZE; i++)
    {
      const CgNote *note = notes->pdata[i];
      g_autofree char *subject = cg_describe_note_subject (note, self->aggregate->sides[0].profile);
      g_auto (GStrv) words = g_strsplit (note->text, " ", -1);

      cg_html_take_element (g_string_append (self->out, "<div class=card>"), "h3",
                            g_steal_pointer (&subject));
      /* A note may be longer than any one text may be, so it goes in word by word. */
      g_string_append (self->out, "<p class=note>");
      for (GStrv word = words; *word != NULL && self->out->len - start < MAX_NOTE_SIZE; word++)
        cg_html_put_text (word > words ? g_string_append_c (self->out, ' ') : self->out, *word);
      g_string_append (self->out, "</div>\n");
    }
  if (self->out->len - start >= MAX_NOTE_SIZE)
    cg_html_take_element (self->out, "p class=dim",
                          g_strdup (_ ("The rest of the notes does not fit into the report.")));
}

/* Takes the three texts, of which only the second must not be NULL. */
static void
write_item (const Writer *self, char *badge, char *headline, char *caption, CgFunctionId function,
            guint metric, gboolean is_open)
{
  GString *out = self->out;

  g_string_append (out, is_open ? "<details class=card open><summary>"
                                : "<details class=card><summary>");
  if (badge != NULL)
    cg_html_take_element (out, "span class=badge", badge);
  cg_html_take_element (out, "b", headline);
  cg_html_take_element (out, "span class=dim", caption);
  g_string_append (out, "</summary>\n");
  cg_html_write_code (self->report, self->summary->functions, self->top_down, function, metric);
  g_string_append (out, "</details>\n");
}

static void
write_findings (const Writer *self)
{
  const CgIds *leading = &self->summary->leading_findings;

  cg_html_take_element (self->out, "h2", g_strdup (_ ("Findings")));
  if (leading->len == 0)
    cg_html_take_element (self->out, "p", g_strdup (_ ("Nothing stands out.")));
  for (gsize i = 0; i < leading->len; i++)
    {
      const CgFinding *finding = &self->summary->findings->list.data[leading->data[i]];
      g_autofree char *name = cg_names_dup (NULL, self->aggregate->profile_set, finding->function);

      write_item (self,
                  g_strjoin (" · ", cg_describe_finding_kind (finding->kind),
                             cg_describe_finding_status (finding->status), NULL),
                  cg_describe_finding (self->aggregate, finding, name, CG_STYLE_PLAIN),
                  cg_describe_finding_place (self->aggregate, finding, CG_STYLE_PLAIN),
                  finding->function, finding->metric, i == 0);
    }
}

static char *
describe_rank (const CgAggregate *aggregate, guint metric_index, const CgRank *rank)
{
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, metric_index);
  g_autofree char *amount = cg_units_format (metric, rank->costs[CG_AFTER], CG_STYLE_PLAIN);
  g_autofree char *share =
      cg_share_format (aggregate, metric_index, rank->costs[CG_AFTER], CG_STYLE_PLAIN);

  return cg_aggregate_is_comparison (aggregate)
             ? cg_describe_change (metric, rank->costs[CG_BEFORE], rank->costs[CG_AFTER],
                                   CG_STYLE_PLAIN)
             : g_strjoin (" · ", amount, *share != '\0' ? share : NULL, NULL);
}

static void
write_list (const Writer *self, const CgSummaryList *list)
{
  if (list->ranks->len > 0)
    cg_html_take_element (self->out, "h2", cg_describe_list (self->aggregate, list));
  for (guint i = 0; i < list->ranks->len; i++)
    {
      const CgRank *rank = &g_array_index (list->ranks, CgRank, i);

      write_item (self, NULL, cg_names_dup (NULL, self->aggregate->profile_set, rank->function),
                  describe_rank (self->aggregate, list->metric, rank), rank->function, list->metric,
                  FALSE);
    }
}

void
cg_html_report_write (const CgHtmlReport *report)
{
  CgAggregate *aggregate = report->aggregate;
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, report->cancellable);
  g_autoptr (CgRowSet) top_down = cg_top_down_new (aggregate, report->cancellable);
  g_autofree char *title = cg_describe_program (aggregate->sides[0].profile)
                               ?: cg_describe_files (aggregate->sides[0].profile);
  g_autoptr (CgSummary) summary = NULL;
  Writer self = { report, aggregate, report->out, top_down };

  if (!g_cancellable_is_cancelled (report->cancellable))
    self.summary = summary = cg_summary_new (functions, report->metric, report->cancellable);
  if (summary == NULL || g_cancellable_is_cancelled (report->cancellable))
    return;
  write_head (&self, title);
  write_heading (&self, title);
  write_totals (&self);
  write_notes (&self);
  write_findings (&self);
  for (guint i = 0; i < MIN (summary->n_lists, aggregate->n_sides); i++)
    write_list (&self, &summary->lists[i]);
  cg_html_write_timeline (report);
  cg_html_write_flame_graph (report, top_down);
}
