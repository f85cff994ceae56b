#include "analysis/cg-suppressions.h"

#include "base/cg-input.h"
#include "model/cg-units.h"

/* What glibc and GLib allocate once and keep on purpose. */
static const char *const builtin_patterns[] = {
  "__nss_module_allocate", "__gconv_read_conf",  "__new_exitfn",  "tzset_internal",
  "dl_open_worker",        "g_main_context_new", "g_thread_self",
};

gboolean
cg_suppression_matches (const char *pattern, const char *text)
{
  gboolean is_anchored = *pattern == '^';
  const char *piece = pattern + is_anchored;
  const char *end = piece + strcspn (piece, "$");
  const char *rest = text;

  if (g_str_equal (pattern, text))
    return TRUE;

  /* Each piece takes its first occurrence and never goes back. */
  for (;; piece++, is_anchored = FALSE)
    {
      gsize length = strcspn (piece, "*$");
      const char *found = memmem (rest, strlen (rest), piece, length);

      if (found == NULL || (is_anchored && found != text))
        return FALSE;
      rest = found + length;
      piece += length;
      if (piece == end)
        return *end != '$' || *rest == '\0' || (end > pattern && end[-1] == '*');
    }
}

void
cg_suppressions_parse (CgText text, const char *name, GPtrArray *patterns, GPtrArray *warnings)
{
  const gsize prefix_length = strlen ("leak:");
  guint first_bad = 0;
  guint n_bad = 0;
  CgText line;

  for (guint number = 1; cg_text_next_line (&text, &line); number++)
    {
      line = cg_text_strip (line);
      if (cg_text_has_prefix (line, "leak:"))
        {
          if (line.length > prefix_length)
            g_ptr_array_add (patterns, g_utf8_make_valid (line.data + prefix_length,
                                                          line.length - prefix_length));
        }
      else if (line.length > 0 && line.data[0] != '#' && n_bad++ == 0)
        first_bad = number;
    }
  if (n_bad > 0)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (
            g_dngettext (GETTEXT_PACKAGE,
                         "%s: line %u: skipped %u line that does not begin with “leak:”",
                         "%s: line %u: skipped %u lines that do not begin with “leak:”", n_bad),
            name, first_bad, n_bad));
}

gboolean
cg_suppressions_read (const char *path, GPtrArray *patterns, GPtrArray *warnings, GError **error)
{
  g_autoptr (CgInput) input = cg_input_open (path, NULL, NULL, error);
  g_autofree char *name = g_filename_display_name (path);

  if (input != NULL)
    cg_input_need (input, G_MAXSIZE);
  if (input == NULL || !cg_input_check (input, error))
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  if (memchr (input->pos, '\n', cg_input_available (input)) == NULL
      && memchr (input->pos, '\r', cg_input_available (input)) != NULL)
    return cg_fail (
        error, CG_ERROR_FAILED, "%s: %s", name,
        _ ("its lines end with a lone carriage return; save it with LF or CRLF line ends"));
  cg_suppressions_parse (cg_text_between (input->pos, input->end), name, patterns, warnings);
  return TRUE;
}

static void
suppression_clear (gpointer suppression)
{
  g_free (((CgSuppression *) suppression)->pattern);
}

GArray *
cg_suppressions_new_report (void)
{
  GArray *report = g_array_new (FALSE, FALSE, sizeof (CgSuppression));

  g_array_set_clear_func (report, suppression_clear);
  return report;
}

/* A verdict is the first rule that matches plus 1, or CG_NONE for none; 0 is "not asked yet". */
typedef struct
{
  const CgProfile *profile;
  GArray *report;
  CgIds rules; /* places in the report */
  guint32 *string_verdicts;
  guint32 *site_verdicts;
  CgIds path;
} Judge;

static void
add_rules (Judge *self, const char *const *patterns, guint n_patterns, CgSuppressionOrigin origin)
{
  guint n_known = self->report->len; /* from the heaps before this one */

  for (guint i = 0; i < n_patterns; i++)
    {
      guint at = 0;

      while (at < n_known
             && !g_str_equal (g_array_index (self->report, CgSuppression, at).pattern, patterns[i]))
        at++;
      if (at == n_known)
        {
          at = self->report->len;
          g_array_append_vals (self->report, &(CgSuppression){ g_strdup (patterns[i]), origin }, 1);
        }
      cg_vec_push (&self->rules, at);
    }
}

static guint32
judge_string (Judge *self, CgStringId id)
{
  const char *text = cg_profile_string (self->profile, id);
  guint32 *verdict = &self->string_verdicts[id];

  if (*verdict != 0)
    return *verdict;
  *verdict = CG_NONE;
  if (text == NULL || g_str_equal (text, CG_UNRESOLVED_FUNCTION))
    return *verdict;
  for (guint32 i = 0; i < self->rules.len && *verdict == CG_NONE; i++)
    if (cg_suppression_matches (
            g_array_index (self->report, CgSuppression, self->rules.data[i]).pattern, text))
      *verdict = i + 1;
  return *verdict;
}

static guint32
judge_frame (Judge *self, const CgFrame *frame, guint32 verdict)
{
  CG_FOR_EACH_SYMBOL (symbol, self->profile, frame)
    {
      const CgFunction *function = &self->profile->functions.data[symbol->function];
      const CgStringId texts[] = { function->mangled != CG_NO_STRING ? function->mangled
                                                                     : function->name,
                                   function->module, symbol->file };

      for (guint t = 0; t < G_N_ELEMENTS (texts) && !(symbol->flags & CG_SYMBOL_SKIPPED); t++)
        {
          guint32 found = judge_string (self, texts[t]);

          verdict = MIN (verdict, found);
        }
    }
  return verdict;
}

static guint32
judge_site (Judge *self, CgSiteId site)
{
  const CgSite *sites = self->profile->sites.data;
  guint32 verdict;

  for (; site != CG_NONE && self->site_verdicts[site] == 0; site = sites[site].parent)
    cg_vec_push (&self->path, site);
  verdict = site != CG_NONE ? self->site_verdicts[site] : CG_NONE;
  while (self->path.len > 0)
    {
      site = self->path.data[--self->path.len];
      verdict = self->site_verdicts[site] =
          judge_frame (self, &self->profile->frames.data[sites[site].frame], verdict);
    }
  return verdict;
}

gboolean
cg_suppressions_apply (const CgProfile *profile, const CgHeap *heap, const CgQuery *query,
                       gint64 *leaked, GArray *report, GPtrArray *warnings)
{
  g_autofree guint32 *string_verdicts = g_new0 (guint32, profile->strings.texts.len);
  g_autofree guint32 *site_verdicts = g_new0 (guint32, profile->sites.len);
  Judge self = { profile, report, .string_verdicts = string_verdicts,
                 .site_verdicts = site_verdicts };
  unsigned __int128 removed = 0; /* every cost counted as positive, which bounds any sum of them */

  for (guint i = 0; i < report->len; i++)
    removed += cg_magnitude (g_array_index (report, CgSuppression, i).bytes);
  add_rules (&self, (const char *const *) query->suppressions->pdata, query->suppressions->len,
             CG_SUPPRESSION_USER);
  if (!query->ignores_embedded_suppressions)
    {
      g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint i = 0; i < heap->suppressions->len; i++)
        g_string_append_printf (text, "%s\n", (const char *) heap->suppressions->pdata[i]);
      cg_suppressions_parse ((CgText){ text->str, text->len },
                             _ ("The recording’s own suppressions"), patterns, warnings);
      add_rules (&self, (const char *const *) patterns->pdata, patterns->len,
                 CG_SUPPRESSION_EMBEDDED);
    }
  if (!query->ignores_builtin_suppressions)
    add_rules (&self, builtin_patterns, G_N_ELEMENTS (builtin_patterns), CG_SUPPRESSION_BUILTIN);

  for (CgStackId stack = 0; stack < profile->stacks.len && self.rules.len > 0; stack++)
    {
      guint32 verdict =
          leaked[stack] != 0 ? judge_site (&self, profile->stacks.data[stack].site) : CG_NONE;

      if (verdict != CG_NONE && (removed += cg_magnitude (leaked[stack])) <= G_MAXINT64)
        {
          g_array_index (report, CgSuppression, self.rules.data[verdict - 1]).bytes +=
              leaked[stack];
          leaked[stack] = 0;
        }
    }
  cg_vec_clear (&self.rules);
  cg_vec_clear (&self.path);
  return removed <= G_MAXINT64;
}
