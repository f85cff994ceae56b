/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-source-check.h"

#include "analysis/source/cg-built-lines.h"
#include "analysis/source/cg-kept-source.h"
#include "analysis/source/cg-source-file.h"

/* Compilers and profilers put a few costs on odd lines. Where other evidence says that the file is
 * the right one, up to one line in this many may be such. */
#define LINES_PER_ODDITY 10
/* Fewer lines than this fit into too many places by chance. */
#define MIN_PATTERN_LENGTH 3
#define MAX_PATTERN_LENGTH 2000
#define MAX_WITNESSES 4

/* A line that has a cost. */
typedef struct
{
  guint32 line;
  GPtrArray *callees; /* their words */
} Probe;

typedef struct
{
  const CgProfileSet *profile_set;
  const CgAggregateSide *side_data;
  const CgProfile *profile;
  CgFunctionId function;
  const char *file;
  const CgCodeSearch *search;
  GCancellable *cancellable;
  char *word; /* of the function; may be NULL */
  CG_VEC (Probe) probes;
  CgIds file_lines; /* of all functions in the file */
  CgIds witnesses;  /* a few of the other functions in it */
  CgBuiltLines built;

  /* About the candidate that is being judged. */
  const CgSourceText *text;
  gboolean is_in_place;
  gboolean is_as_built; /* The binary of `built` was made from this text. */
  guint8 *function_marks;
} Checker;

/* Gathering the evidence */

static const char *const allocators[] = { "malloc",        "calloc",         "realloc",
                                          "aligned_alloc", "posix_memalign", "new" };

static gboolean
allocates (CgRowSet *lines, guint32 row, CgSide side)
{
  for (guint metric = 0; metric < lines->aggregate->metrics.n_real; metric++)
    if (cg_aggregate_get_metric (lines->aggregate, metric)->role == CG_ROLE_ALLOCATION_COUNT)
      return cg_row_set_get (lines, row, CG_SELF, side, metric) > 0;
  return FALSE;
}

static void
add_probe (Checker *self, CgRowSet *lines, guint32 row, CgSide side)
{
  g_autoptr (CgRowSet) callees =
      lines->flags[row] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (lines, row) : NULL;
  Probe probe = { cg_line_on_side (lines->lines[row], side).line,
                  g_ptr_array_new_with_free_func (g_free) };

  for (guint32 i = 0; callees != NULL && i < callees->n; i++)
    {
      char *word = callees->flags[i] & 1 << side ? cg_source_word_of_function (
                       cg_aggregate_get_function (lines->aggregate, callees->functions[i])->name)
                                                 : NULL;

      if (word != NULL)
        g_ptr_array_add (probe.callees, word);
    }
  /* A heap profiler leaves the allocator out of its stacks. */
  for (guint i = 0; i < G_N_ELEMENTS (allocators) && allocates (lines, row, side); i++)
    g_ptr_array_add (probe.callees, g_strdup (allocators[i]));
  cg_vec_push (&self->probes, probe);
}

/* Scripts put the cost of their top level on line 1, whatever is there. */
static void
add_file_line (Checker *self, CgMap *seen, CgStringId file, guint32 line)
{
  if (line > 1 && cg_profile_string (self->profile, file) == self->file
      && cg_map_intern (seen, line, self->file_lines.len) == self->file_lines.len)
    cg_vec_push (&self->file_lines, line);
}

static void
collect_file_lines (Checker *self)
{
  const CgProfile *profile = self->profile;
  g_auto (CgMap) seen = { 0 };

  for (gsize i = 0; i < profile->symbols.len; i++)
    add_file_line (self, &seen, profile->symbols.data[i].file, profile->symbols.data[i].line);
  for (CgFunctionId id = 0; id < profile->functions.len && self->witnesses.len < MAX_WITNESSES;
       id++)
    if (cg_profile_string (profile, profile->functions.data[id].file) == self->file
        && self->side_data->joined[id] != self->function)
      cg_vec_push (&self->witnesses, self->side_data->joined[id]);
  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    add_file_line (self, &seen, profile->line_costs.rows.data[i].file,
                   profile->line_costs.rows.data[i].line);
}

/* Where the base is shown alone, it is the aggregate's first side. */
static CgBuiltLines
find_built_lines (const Checker *self, CgFunctionId function)
{
  CgSide side = self->profile == self->profile_set->profiles[CG_AFTER] ? CG_AFTER : CG_BEFORE;

  return cg_built_lines_find (self->profile_set, side, function, self->file, self->search,
                              self->cancellable);
}

/* Questions about one candidate */

static gboolean
is_in_function (const Checker *self, gint64 line)
{
  return line > 0 && line <= self->text->n_lines
         && (self->function_marks == NULL || self->function_marks[line]);
}

static gboolean
is_built (const Checker *self, gint64 line)
{
  return cg_map_get (&self->built.lines, line) != CG_NONE;
}

/* Whether today's line table describes this text, and so says where costs can be. */
static gboolean
has_current_table (const Checker *self)
{
  return self->is_as_built && !self->built.is_profiled_build;
}

static gboolean
names_callee (const Checker *self, const Probe *probe, gint64 shift)
{
  for (guint i = 0; i < probe->callees->len; i++)
    if (cg_source_text_mentions (self->text, probe->line + shift, probe->callees->pdata[i]))
      return TRUE;
  return FALSE;
}

static gsize
count_named (const Checker *self, gint64 shift)
{
  gsize n_named = 0;

  for (gsize i = 0; i < self->probes.len; i++)
    n_named += names_callee (self, &self->probes.data[i], shift);
  return n_named;
}

static gsize
count_unbuilt (const Checker *self)
{
  gsize n_unbuilt = 0;

  for (gsize i = 0; i < self->probes.len; i++)
    n_unbuilt += !is_built (self, self->probes.data[i].line);
  return n_unbuilt;
}

static gsize
count_blank (const Checker *self)
{
  gsize n_blank = 0;

  for (gsize i = 0; i < self->file_lines.len; i++)
    n_blank += !cg_source_text_is_code (self->text, self->file_lines.data[i]);
  return n_blank;
}

/* Whether the binary has the function at the lines that the profile gives it. */
static gboolean
is_built_as_profiled (const Checker *self)
{
  const CgBuiltLines *built = &self->built;

  return built->lines.len > 0
         && (built->is_profiled_build
             || (!built->has_other_code && built->shift == 0 && count_unbuilt (self) == 0));
}

/* The first and last of the binary's lines. FALSE if one of them all is no code after @shift. */
static gboolean
fit_built_lines (const Checker *self, gint64 shift, gint64 *first, gint64 *last)
{
  const CgMap *lines = &self->built.lines;

  *first = G_MAXINT64;
  *last = 0;
  for (gsize i = 0; lines->slots != NULL && i <= lines->mask; i++)
    {
      gint64 line = (gint64) lines->slots[i].key + shift;

      if (lines->slots[i].value == CG_NONE)
        continue;
      if (!cg_source_text_is_code (self->text, line))
        return FALSE;
      *first = MIN (*first, line);
      *last = MAX (*last, line);
    }
  return TRUE;
}

/* Whether the function as it was built fills the function in the text, up to its closing line. */
static gboolean
fills_function (const Checker *self, gint64 shift)
{
  gint64 first, last, head = 0;

  if (self->function_marks == NULL || !is_built_as_profiled (self)
      || !fit_built_lines (self, shift, &first, &last) || !is_in_function (self, first)
      || !is_in_function (self, last) || is_in_function (self, last + 1))
    return FALSE;
  while (is_in_function (self, first - head)
         && !cg_source_text_mentions (self->text, first - head, self->word))
    head++;
  /* The first code is at the name, or at a brace just below it. */
  return head == 0
         || (head < MIN_PATTERN_LENGTH && strchr (self->text->code[first - 1], '{') != NULL);
}

static gboolean
fits (const Checker *self, gint64 shift)
{
  for (gsize i = 0; i < self->probes.len; i++)
    {
      gint64 line = self->probes.data[i].line + shift;

      if (!cg_source_text_is_code (self->text, line)
          || (has_current_table (self) ? !is_built (self, line) : !is_in_function (self, line)))
        return FALSE;
    }
  return TRUE;
}

/* The one shift that explains the function's lines best. */
typedef struct
{
  gint64 shift;
  gsize n_named;
  gboolean is_certain;
} Fit;

static Fit
find_best_fit (const Checker *self)
{
  gboolean has_pattern = has_current_table (self) && self->probes.len >= MIN_PATTERN_LENGTH;
  guint n_best = 0;
  Fit best = { 0 };

  /* Each try can take a step for each line that has a cost. */
  if ((self->function_marks == NULL && !has_current_table (self))
      || self->probes.len > MAX_PATTERN_LENGTH)
    return best;
  for (gint64 line = 1; line <= self->text->n_lines; line++)
    {
      Fit fit = { line - self->probes.data[0].line };

      if (!fits (self, fit.shift))
        continue;
      fit.n_named = count_named (self, fit.shift);
      if (!self->is_as_built && fills_function (self, fit.shift))
        return (Fit){ fit.shift, fit.n_named, TRUE };
      if (n_best == 0 || fit.n_named > best.n_named)
        {
          best = fit;
          n_best = 0;
        }
      n_best += fit.n_named == best.n_named;
    }
  best.is_certain = n_best == 1 && (has_pattern || best.n_named == self->probes.len);
  return best;
}

/* Optimised code can have all but a few of its lines in functions that were inlined into it. */
static gboolean
lies_outside_function (const Checker *self)
{
  for (gsize i = 0; i < self->probes.len; i++)
    if (is_in_function (self, self->probes.data[i].line) || self->probes.data[i].line == 1
        || cg_source_text_mentions (self->text, self->probes.data[i].line, self->word))
      return FALSE;
  return TRUE;
}

/* The verdict */

static gboolean
is_newer_than_profile (const Checker *self)
{
  return self->is_in_place && self->profile->recorded_at != 0
         && self->text->modified_at > self->profile->recorded_at;
}

/* Whether the lines name none of the functions that they call, while others in the function do. */
static gboolean
has_misplaced_names (const Checker *self, Fit best)
{
  return best.n_named > 0 && count_named (self, 0) == 0;
}

/* By a checksum or a recorded date, or because the profiled binary itself is newer than the text.
 */
static gboolean
is_proven (const Checker *self)
{
  const CgBuiltLines *built = &self->built;

  if (built->is_profiled_build && (built->has_checksum || self->is_as_built))
    return self->is_as_built;
  return self->is_in_place && self->profile->is_dated && !is_newer_than_profile (self);
}

/* By a binary that may be a later build, but has the function just as the profile does. */
static gboolean
is_confirmed (const Checker *self, Fit best)
{
  return self->is_in_place && !is_newer_than_profile (self) && self->is_as_built
         && is_built_as_profiled (self)
         && (self->built.has_same_code || self->probes.len >= MIN_PATTERN_LENGTH)
         && !has_misplaced_names (self, best);
}

static gboolean
has_rebuilt_witness (const Checker *self)
{
  for (gsize i = 0; i < self->witnesses.len; i++)
    {
      g_auto (CgBuiltLines) other = find_built_lines (self, self->witnesses.data[i]);

      if (other.has_other_code || other.shift != 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_contradicted (const Checker *self, Fit best)
{
  const CgBuiltLines *built = &self->built;
  gint64 first, last;

  if (built->is_profiled_build && built->has_checksum)
    return TRUE;
  if (has_current_table (self)
      && (built->shift != 0 || count_unbuilt (self) * LINES_PER_ODDITY > self->probes.len))
    return TRUE;
  /* The program has been rebuilt with other code. That may be for an edit of another file, but only
   * if the profile's time lies between this file's and the program's. */
  if (has_current_table (self) && built->has_other_code
      && (is_newer_than_profile (self) || built->built_at <= self->profile->recorded_at))
    return TRUE;
  if (!self->is_as_built && is_built_as_profiled (self)
      && !fit_built_lines (self, 0, &first, &last))
    return TRUE;
  /* One name may be missing by chance, as behind a macro, unless something is known to have
   * changed. */
  if (has_misplaced_names (self, best)
      && (best.n_named > 1 || is_newer_than_profile (self) || built->has_other_code
          || has_rebuilt_witness (self)))
    return TRUE;
  return count_blank (self) > 0 || (self->function_marks != NULL && lies_outside_function (self));
}

/* Code that has moved a little can put one or two old addresses on other lines of the same
 * function. So another function of the file must have kept its addresses too, and have moved by as
 * many lines. */
static gboolean
has_only_moved (const Checker *self)
{
  const CgBuiltLines *built = &self->built;

  if (!has_current_table (self) || !built->has_same_code || !fits (self, built->shift))
    return FALSE;
  if (self->probes.len >= MIN_PATTERN_LENGTH || count_named (self, built->shift) > 0)
    return TRUE;
  for (gsize i = 0; i < self->witnesses.len; i++)
    {
      g_auto (CgBuiltLines) other = find_built_lines (self, self->witnesses.data[i]);

      if (other.has_same_code && other.shift == built->shift)
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_in_doubt (const Checker *self, Fit best)
{
  const CgBuiltLines *built = &self->built;

  return is_newer_than_profile (self) || has_misplaced_names (self, best)
         || (self->is_in_place
             && (built->has_other_code
                 || (built->is_profiled_build && self->text->modified_at > built->built_at)));
}

static CgSourceState
judge (const Checker *self, gint64 *shift)
{
  gboolean is_plausible = count_blank (self) * LINES_PER_ODDITY <= self->file_lines.len;
  Fit best;

  *shift = 0;
  if (is_proven (self) && (self->built.has_checksum || is_plausible))
    return CG_SOURCE_VERIFIED;
  best = find_best_fit (self);
  if (is_confirmed (self, best) && is_plausible)
    return CG_SOURCE_VERIFIED;
  if (!is_contradicted (self, best))
    return is_in_doubt (self, best) ? CG_SOURCE_DOUBTFUL : CG_SOURCE_UNVERIFIED;
  if (!best.is_certain && !has_only_moved (self))
    return CG_SOURCE_CHANGED;
  *shift = best.is_certain ? best.shift : self->built.shift;
  return CG_SOURCE_SHIFTED;
}

static CgSource
check_candidate (Checker *self, const char *path)
{
  CgSource source = { CG_SOURCE_MISSING, cg_source_text_read (path) };
  const CgBuiltLines *built = &self->built;

  if (source.text == NULL)
    return source;
  self->text = source.text;
  self->is_in_place = cg_source_file_is_in_place (self->file, path);
  self->is_as_built = built->has_checksum ? cg_source_text_has_checksum (source.text, built->md5)
                                          : built->lines.len > 0 && self->is_in_place
                                                && source.text->modified_at <= built->built_at;
  self->function_marks =
      self->word != NULL ? cg_source_text_mark_function (source.text, self->word) : NULL;
  source.state = judge (self, &source.shift);
  g_clear_pointer (&self->function_marks, g_free);
  return source;
}

static CgSource
check_files (CgRowSet *lines, CgFunctionId function, CgSide side, const char *file,
             const CgCodeSearch *search, GCancellable *cancellable)
{
  const CgAggregate *aggregate = lines->aggregate;
  Checker self = { aggregate->profile_set,
                   &aggregate->sides[side],
                   aggregate->sides[side].profile,
                   function,
                   file,
                   search,
                   cancellable };
  g_auto (GStrv) paths = cg_source_file_list (self.profile, file, search);
  CgSource best = { CG_SOURCE_MISSING };

  for (guint32 row = 0; row < lines->n && paths[0] != NULL; row++)
    if ((lines->flags[row] & 1 << side) && cg_line_on_side (lines->lines[row], side).file == file
        && cg_line_on_side (lines->lines[row], side).line > 0)
      add_probe (&self, lines, row, side);
  if (self.probes.len == 0)
    return best;

  self.word = cg_source_word_of_function (cg_aggregate_get_function (aggregate, function)->name);
  collect_file_lines (&self);
  self.built = find_built_lines (&self, function);
  for (guint i = 0; paths[i] != NULL && best.state != CG_SOURCE_VERIFIED; i++)
    {
      CgSource candidate = check_candidate (&self, paths[i]);

      cg_source_clear (candidate.state > best.state ? &best : &candidate);
      best = candidate.state > best.state ? candidate : best;
    }

  for (gsize i = 0; i < self.probes.len; i++)
    g_ptr_array_unref (self.probes.data[i].callees);
  cg_vec_clear (&self.probes);
  cg_vec_clear (&self.file_lines);
  cg_vec_clear (&self.witnesses);
  cg_built_lines_clear (&self.built);
  g_free (self.word);
  return best;
}

CgSource
cg_source_check (CgRowSet *lines, CgFunctionId function, CgSide side, const char *file,
                 const CgCodeSearch *search, GCancellable *cancellable)
{
  CgSource kept = search->ignores_kept
                      ? (CgSource){ CG_SOURCE_MISSING }
                      : cg_kept_source_find (&lines->aggregate->sides[side], function, file);

  return kept.is_kept ? kept : check_files (lines, function, side, file, search, cancellable);
}

const char *
cg_source_get_line (const CgSource *source, guint32 line)
{
  gint64 number = line + source->shift;

  return cg_source_is_usable (source) && line > 0 && number > 0 && number <= source->text->n_lines
             ? source->text->lines[number - 1]
             : NULL;
}
