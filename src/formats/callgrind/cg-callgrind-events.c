/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The events of a Callgrind file, as metrics: their columns, formulas, titles and units. */

#include "formats/callgrind/cg-callgrind-private.h"
#include "formats/common/cg-reader-names.h"

static const struct
{
  const char *name;
  const char *title;
  const char *description;
} known_events[] = {
  { "Ir", N_ ("Instructions"), N_ ("Machine instructions that were executed.") },
  { "Dr", N_ ("Data Reads"), N_ ("How often memory was read.") },
  { "Dw", N_ ("Data Writes"), N_ ("How often memory was written.") },
  { "I1mr", N_ ("L1 Instruction Misses"),
    N_ ("Instructions that were not in the first-level cache.") },
  { "D1mr", N_ ("L1 Read Misses"), N_ ("Reads of data that was not in the first-level cache.") },
  { "D1mw", N_ ("L1 Write Misses"), N_ ("Writes to data that was not in the first-level cache.") },
  { "ILmr", N_ ("LL Instruction Misses"),
    N_ ("Instructions that were not in the last-level cache.") },
  { "DLmr", N_ ("LL Read Misses"), N_ ("Reads of data that was not in the last-level cache.") },
  { "DLmw", N_ ("LL Write Misses"), N_ ("Writes to data that was not in the last-level cache.") },
  { "I2mr", N_ ("L2 Instruction Misses"),
    N_ ("Instructions that were not in the second-level cache.") },
  { "D2mr", N_ ("L2 Read Misses"), N_ ("Reads of data that was not in the second-level cache.") },
  { "D2mw", N_ ("L2 Write Misses"), N_ ("Writes to data that was not in the second-level cache.") },
  { "Bc", N_ ("Conditional Branches"), N_ ("Jumps that depend on a condition, taken or not.") },
  { "Bcm", N_ ("Conditional Mispredictions"),
    N_ ("Conditional branches that went another way than predicted.") },
  { "Bi", N_ ("Indirect Branches"), N_ ("Jumps and calls to a computed address.") },
  { "Bim", N_ ("Indirect Mispredictions"),
    N_ ("Indirect branches that went to another address than predicted.") },
  { "Ge", N_ ("Atomic Operations"), N_ ("Instructions that lock the memory bus.") },
  { "sysCount", N_ ("System Calls"), N_ ("How often the kernel was called.") },
  { "sysTime", N_ ("System Call Time"), N_ ("Time that passed in system calls.") },
  { "sysCpuTime", N_ ("System Call CPU Time"), N_ ("Processor time spent in system calls.") },
  { "Time", N_ ("Time"), N_ ("Time spent in functions.") },
  { "Memory", N_ ("Memory"), N_ ("How much the memory in use grew while functions ran.") },
  { "cpu", N_ ("CPU Time"), N_ ("Processor time, estimated from samples.") },
  { "Hits", N_ ("Samples"), N_ ("How often the profiler found the program there.") },
};

/* The customary sums of Callgrind's and Cachegrind's events. */
const CgMetricPreset cg_callgrind_presets[] = {
  { "L1m", N_ ("First-Level Cache Misses"), "I1mr + D1mr + D1mw", "I1mr + D1mr + D1mw" },
  { "LLm", N_ ("Last-Level Cache Misses"), "ILmr + DLmr + DLmw", "ILmr + DLmr + DLmw" },
  { "L2m", N_ ("Second-Level Cache Misses"), "I2mr + D2mr + D2mw", "I2mr + D2mr + D2mw" },
  { "Bm", N_ ("Mispredicted Branches"), "Bcm + Bim", "Bcm + Bim" },
  { "CEst", N_ ("Estimated Cycles"), "Ir + 10 L1m + 10 Bm + 20 Ge + 100 LLm + 100 L2m", "Ir" },
  { NULL },
};

/* A symbol must match in letter case, and a word need not. A kB is 1,024 bytes, as in pprof. */
static const struct
{
  const char *symbols[4];
  const char *word;
  CgUnit unit;
  gint64 scale;
} known_units[] = {
  { { "ns", "nsec" }, "nanoseconds", CG_UNIT_NANOSECONDS, 1 },
  { { "us", "usec", "\u00b5s", "\u03bcs" }, "microseconds", CG_UNIT_NANOSECONDS, 1000 },
  { { "ms", "msec" }, "milliseconds", CG_UNIT_NANOSECONDS, 1000000 },
  { { "s", "sec" }, "seconds", CG_UNIT_NANOSECONDS, 1000000000 },
  { { "hrs" }, "hours", CG_UNIT_NANOSECONDS, 3600000000000 },
  { { "B" }, "bytes", CG_UNIT_BYTES, 1 },
  { { "kB", "KB", "KiB" }, "kilobytes", CG_UNIT_BYTES, 1 << 10 },
  { { "MB", "MiB" }, "megabytes", CG_UNIT_BYTES, 1 << 20 },
  { { "GB", "GiB" }, "gigabytes", CG_UNIT_BYTES, 1 << 30 },
};

static gboolean
names_unit (CgText text, guint row)
{
  const char *word = known_units[row].word;

  for (guint i = 0; i < G_N_ELEMENTS (known_units[row].symbols); i++)
    if (known_units[row].symbols[i] != NULL && cg_text_equal (text, known_units[row].symbols[i]))
      return TRUE;
  return text.length == strlen (word) && g_ascii_strncasecmp (text.data, word, text.length) == 0;
}

/* @text is a unit, perhaps after a factor, as in "10ns". */
static gboolean
set_unit (CgMetric *metric, CgText text)
{
  const char *at = text.data;
  guint64 factor = 1;
  gint64 scale;

  if (text.length > 0 && g_ascii_isdigit (*at) && (!cg_scan_decimal (&at, &factor) || factor == 0))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (known_units); i++)
    if (names_unit (cg_text_between (at, text.data + text.length), i)
        && !__builtin_mul_overflow (factor, known_units[i].scale, &scale))
      {
        metric->unit = known_units[i].unit;
        metric->scale = scale;
        return TRUE;
      }
  return FALSE;
}

/* Finds the unit in "cpu(ms)" or "sysTime (elapsed ms)". "Calls (per s)" is a rate, and has none.
 */
static gboolean
set_unit_from_suffix (CgMetric *metric, const char *text)
{
  const char *start = strrchr (text, '(');

  if (start == NULL || !g_str_has_suffix (start, ")") || strstr (start, "per ") != NULL)
    return FALSE;
  if (strchr (start, ' ') != NULL)
    start = strrchr (start, ' ');
  return set_unit (metric, (CgText){ start + 1, strlen (start) - 2 });
}

/* A long name may also be "Microseconds" or "Time in ms". @title may be NULL. */
static gboolean
set_unit_from_title (CgMetric *metric, const char *title)
{
  const char *in = title != NULL ? g_strrstr (title, " in ") : NULL;

  return title != NULL
         && (set_unit_from_suffix (metric, title)
             || set_unit (metric, cg_text_of (in != NULL ? in + strlen (" in ") : title)));
}

static gboolean
have_different_units (const CgCallgrind *self, CgStringId title, CgStringId other_title)
{
  const CgProfile *profile = self->builder->profile;
  CgMetric one, other;

  return set_unit_from_title (&one, cg_profile_string (profile, title))
         && set_unit_from_title (&other, cg_profile_string (profile, other_title))
         && (one.unit != other.unit || one.scale != other.scale);
}

void
cg_callgrind_read_events (CgCallgrind *self, CgText value)
{
  CgText word;

  self->columns.len = 0;
  while (cg_callgrind_next_word (&value, &word))
    {
      const char *name = cg_builder_keep (self->builder, word.data, word.length);

      cg_vec_push (&self->columns, (CgCallgrindColumn){ .metric = cg_builder_metric (
                                                            self->builder, &(CgMetric){ name }) });
    }
}

/* Cuts @text before @separator, which may be NULL, and returns what follows that. */
static CgStringId
cut_at (CgCallgrind *self, CgText *text, const char *separator)
{
  CgText rest;

  if (separator == NULL)
    return CG_NO_STRING;
  rest = cg_text_strip (cg_text_between (separator + 1, text->data + text->length));
  *text = cg_text_strip (cg_text_between (text->data, separator));
  return cg_builder_string (self->builder, rest.data, rest.length);
}

gboolean
cg_callgrind_read_event (CgCallgrind *self, CgText value, GError **error)
{
  /* A name such as "cycles:u" can hold a colon of its own. */
  const char *spaced = memmem (value.data, value.length, " :", 2);
  CgStringId title =
      cut_at (self, &value, spaced != NULL ? spaced + 1 : memchr (value.data, ':', value.length));
  CgStringId formula = cut_at (self, &value, memchr (value.data, '=', value.length));
  CgCallgrindEvent event = { cg_builder_string (self->builder, value.data, value.length) };
  guint32 row;

  if (event.name == CG_NO_STRING)
    {
      cg_callgrind_skip_unreadable (self);
      return TRUE;
    }
  row = cg_map_intern (&self->event_rows, event.name, self->events.len);
  if (row == self->events.len)
    cg_vec_push (&self->events, event);
  /* A run uses one unit throughout, so a change means that files were joined. The costs so far are
   * in the old unit, and cannot be added to the rest. */
  if (have_different_units (self, self->events.data[row].title, title))
    return cg_input_fail (
        self->reader->input, error,
        _ ("the event “%s” changes its unit here; open the files that were joined one by one"),
        cg_profile_string (self->builder->profile, event.name));
  if (title != CG_NO_STRING)
    self->events.data[row].title = title;
  if (formula != CG_NO_STRING)
    self->events.data[row].formula = formula;
  return TRUE;
}

static const char *
get_implied_unit (CgProducer producer, const char *name)
{
  gboolean is_xdebug = producer == CG_PRODUCER_XDEBUG || producer == CG_PRODUCER_OLD_XDEBUG;

  if ((is_xdebug && g_str_equal (name, "Time"))
      || (producer == CG_PRODUCER_YAPPI && g_str_equal (name, "Ticks")))
    return "us";
  if (is_xdebug && g_str_equal (name, "Memory"))
    return "bytes";
  /* The versions of Callgrind that do not name this unit always use milliseconds. */
  if (producer == CG_PRODUCER_CALLGRIND && g_str_equal (name, "sysTime"))
    return "ms";
  return g_str_equal (name, "ns") ? "ns" : "";
}

static void
describe (CgMetric *metric, CgProducer producer)
{
  CgText stem = cg_text_of (metric->name);

  if (set_unit_from_suffix (metric, metric->name))
    stem.length = strcspn (metric->name, "(");
  else if (!set_unit_from_title (metric, metric->title))
    set_unit (metric, cg_text_of (get_implied_unit (producer, metric->name)));
  if (stem.length > 0 && stem.data[stem.length - 1] == '_')
    stem.length--;

  for (guint i = 0; i < G_N_ELEMENTS (known_events); i++)
    if (cg_text_equal (stem, known_events[i].name))
      {
        if (metric->title == NULL)
          metric->title = _ (known_events[i].title);
        metric->description = _ (known_events[i].description);
      }
}

void
cg_callgrind_describe_metrics (CgCallgrind *self)
{
  const CgProfile *profile = self->builder->profile;
  gsize n_real = profile->metrics.len;

  for (gsize i = 0; i < self->events.len && !g_cancellable_is_cancelled (self->reader->cancellable);
       i++)
    {
      const CgCallgrindEvent *event = &self->events.data[i];
      CgMetric declaration = { cg_profile_string (profile, event->name),
                               cg_profile_string (profile, event->title) };
      guint metric = cg_profile_find_metric (profile, declaration.name);

      if (metric != CG_NONE)
        cg_builder_redeclare_metric (self->builder, metric, &declaration);
      else if (event->formula != CG_NO_STRING)
        {
          declaration.formula = cg_profile_string (profile, event->formula);
          cg_builder_metric (self->builder, &declaration);
        }
    }
  for (gsize i = 0; i < n_real; i++)
    {
      CgMetric declaration = profile->metrics.data[i];

      describe (&declaration, self->producer);
      cg_reader_adopt_standard_metric (&declaration);
      cg_builder_redeclare_metric (self->builder, i, &declaration);
    }
}
