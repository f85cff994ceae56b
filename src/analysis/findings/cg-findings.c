/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-findings.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/code/cg-lines.h"
#include "analysis/findings/cg-rules.h"
#include "base/containers/cg-map.h"

#include <math.h>

/* A finding's importance is its share times the weight of its kind. What gets worse with every hour
 * that the program runs weighs most. */
static const struct
{
  const char *name;
  CgRule *rule;
  double weight;
} kinds[CG_N_FINDING_KINDS] = {
  { "leak", cg_rule_leak, 4 },         { "growth", cg_rule_growth, 4 },
  { "peak", cg_rule_peak, 1 },         { "churn", cg_rule_churn, 0.8 },
  { "regrowth", cg_rule_regrowth, 1 }, { "unused", cg_rule_unused, 1.5 },
  { "hot", cg_rule_hot, 1 },           { "wait", cg_rule_wait, 1 },
};

const char *
cg_finding_kind_get_name (CgFindingKind kind)
{
  return kinds[kind].name;
}

/* What one rule says about one function on one side. */
typedef struct
{
  CgFunctionId function;
  guint32 heaviest_place;
  double amount;
  double figure;
  CgTally heaviest; /* that place's */
} Suspect;

/* One rule's answer for one side, by function. */
typedef struct
{
  const CgScene *scene;
  CgSuspicion suspicion; /* without its tallies */
  CG_VEC (Suspect) suspects;
  CgMap numbers; /* of the suspects, by function */
} Inquiry;

static gint64
scale_amount (const Inquiry *self, double unscaled)
{
  gint64 amount = llround (CLAMP (unscaled, 0, 9e18));

  return amount == 0 || self->suspicion.is_scaled
             ? amount
             : cg_aggregate_scale (self->scene->aggregate, self->scene->side,
                                   self->suspicion.metric, amount);
}

/* Small amounts matter only in a comparison, where the other side may have a finding. */
static void
gather_suspects (Inquiry *self, const CgTally *tallies)
{
  const CgScene *scene = self->scene;
  gboolean keeps_all = cg_aggregate_is_comparison (scene->aggregate);
  g_autofree double *sums = cg_bulk_new0 (double, scene->aggregate->profile_set->functions.len);

  for (guint32 place = 0; place < scene->places.len; place++)
    sums[scene->places.data[place].function] += tallies[place].amount;
  for (guint32 place = 0; place < scene->places.len; place++)
    {
      CgFunctionId function = scene->places.data[place].function;
      Suspect *suspect;
      guint32 number;

      if (tallies[place].amount == 0
          || (!keeps_all && scale_amount (self, sums[function]) < self->suspicion.least))
        continue;
      number = cg_map_intern (&self->numbers, function, self->suspects.len);
      if (number == self->suspects.len)
        cg_vec_push (&self->suspects,
                     (Suspect){ function, place, sums[function], .heaviest = tallies[place] });
      suspect = &self->suspects.data[number];
      suspect->figure += tallies[place].figure;
      if (tallies[place].amount > suspect->heaviest.amount)
        {
          suspect->heaviest_place = place;
          suspect->heaviest = tallies[place];
        }
    }
}

/* @tallies has a zeroed one for each place, and is left so. */
static void
inquire (Inquiry *self, const CgScene *scene, CgFindingKind kind, CgTally *tallies)
{
  *self = (Inquiry){ scene, { .metric = CG_NONE, .tallies = tallies } };
  if ((scene->stack_places != NULL || kind == CG_FINDING_HOT)
      && !g_cancellable_is_cancelled (scene->cancellable))
    kinds[kind].rule (scene, &self->suspicion);
  self->suspicion.tallies = NULL;
  if (self->suspicion.metric == CG_NONE || scene->places.len == 0)
    return;
  gather_suspects (self, tallies);
  memset (tallies, 0, scene->places.len * sizeof *tallies);
}

/* All that the rules say about one side. */
typedef struct
{
  CgScene scene;
  Inquiry inquiries[CG_N_FINDING_KINDS];
} Survey;

static gpointer
inquire_into_growth (gpointer data)
{
  Survey *survey = data;
  g_autofree CgTally *tallies = cg_bulk_new0 (CgTally, survey->scene.places.len);

  inquire (&survey->inquiries[CG_FINDING_GROWTH], &survey->scene, CG_FINDING_GROWTH, tallies);
  return NULL;
}

/* The scene holds only its aggregate, side and cancellable so far. */
static gpointer
survey_side (gpointer data)
{
  Survey *survey = data;
  CgScene *scene = &survey->scene;
  g_autofree CgTally *tallies = NULL;
  GThread *growth;

  cg_scene_init (scene, scene->aggregate, scene->side, scene->cancellable);
  /* This rule goes through the whole recording, and takes as long as all the rest. */
  growth = g_thread_new ("growth", inquire_into_growth, survey);
  cg_scene_count_blocks (scene);
  tallies = cg_bulk_new0 (CgTally, scene->places.len);
  for (CgFindingKind kind = 0; kind < CG_N_FINDING_KINDS; kind++)
    if (kind != CG_FINDING_GROWTH)
      inquire (&survey->inquiries[kind], scene, kind, tallies);
  g_thread_join (growth);
  return NULL;
}

static void
inquiry_clear (Inquiry *self)
{
  cg_vec_clear (&self->suspects);
  cg_map_clear (&self->numbers);
}

/* A function's scaled amount. */
static gint64
get_amount (const Inquiry *self, CgFunctionId function)
{
  guint32 number = cg_map_get (&self->numbers, function);

  return number < self->suspects.len ? scale_amount (self, self->suspects.data[number].amount) : 0;
}

static gboolean
is_found (const Inquiry *self, CgFunctionId function)
{
  return get_amount (self, function) >= MAX (self->suspicion.least, 1);
}

/* Finds what the function calls on a stack. */
static void
follow_stack (CgFinding *finding, const CgScene *scene, CgStackId stack)
{
  const CgCallTree *tree = scene->aggregate->call_tree;
  guint32 node = tree->stack_nodes[scene->side][stack];
  CgFunctionId via = CG_NONE;

  for (; node != CG_NONE && tree->functions[node] != finding->function; node = tree->parents[node])
    via = tree->functions[node];

  finding->via = node != CG_NONE ? via : CG_NONE;
}

static CgLine
find_line_in_graph (const CgFinding *finding, const CgScene *scene)
{
  g_autoptr (CgRowSet) lines =
      cg_lines_new (scene->aggregate, finding->function, NULL, scene->cancellable);
  const gint64 *costs = cg_row_set_get_column (lines, CG_SELF, scene->side, finding->metric);
  guint32 hottest = cg_lines_find_hottest (lines, scene->side, finding->metric);
  double self = 0;

  /* The costliest line is often a call to another of the user's functions, which is not this one's
   * cost. */
  for (guint32 row = 0; row < lines->n; row++)
    self += (double) costs[row];
  for (guint32 row = 0;
       row < lines->n && hottest != CG_NONE && self >= (double) finding->amounts[scene->side] / 2;
       row++)
    if (costs[row] > costs[hottest] && lines->lines[row].line > 0)
      hottest = row;
  return hottest != CG_NONE ? cg_line_on_side (lines->lines[hottest], scene->side)
                            : (CgLine){ NULL };
}

static void
add_evidence (CgFinding *finding, const Inquiry *inquiry)
{
  const CgScene *scene = inquiry->scene;
  const Suspect *suspect =
      &inquiry->suspects.data[cg_map_get (&inquiry->numbers, finding->function)];
  const CgPlace *place = &scene->places.data[suspect->heaviest_place];
  const CgTally *tally = &suspect->heaviest;

  finding->line =
      scene->stack_places != NULL
          ? (CgLine){ cg_profile_string (scene->side_data->profile, place->file), place->line }
          : find_line_in_graph (finding, scene);
  if (finding->line.file == NULL)
    finding->line =
        (CgLine){ cg_aggregate_get_function (scene->aggregate, finding->function)->file };
  finding->time = tally->time;
  if (tally->heaviest_amount > 0)
    follow_stack (finding, scene, tally->heaviest_stack);
  if (!inquiry->suspicion.has_figure)
    finding->figure = NAN;
  else if (finding->kind == CG_FINDING_CHURN)
    finding->figure = suspect->figure / suspect->amount;
  else
    finding->figure = suspect->figure * (double) finding->amounts[scene->side] / suspect->amount;
}

/* A share rises when something else is mended, and an amount near a threshold crosses it by chance.
 * So a finding is new or gone only if its amount has also doubled or halved. */
static gboolean
is_only_on (const Inquiry *inquiries, CgSide side, CgFunctionId function)
{
  const Inquiry *other = &inquiries[side == CG_AFTER ? CG_BEFORE : CG_AFTER];

  return !is_found (other, function)
         && get_amount (other, function) <= get_amount (&inquiries[side], function) / 2;
}

static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const CgFinding *a = first, *b = second;

  return CG_COMPARE (a->status == CG_FINDING_STAYS, b->status == CG_FINDING_STAYS) ?: CG_COMPARE (b->importance, a->importance) ?: CG_COMPARE (a->kind, b->kind) ?: CG_COMPARE (a->function, b->function);
}

static void
list_findings (GArray *found, const Inquiry *inquiries, CgSide side, CgFindingKind kind)
{
  const Inquiry *inquiry = &inquiries[side];
  gboolean compares = cg_aggregate_is_comparison (inquiry->scene->aggregate);

  for (gsize i = 0; i < inquiry->suspects.len; i++)
    {
      CgFunctionId function = inquiry->suspects.data[i].function;
      CgFinding finding = { kind,
                            CG_FINDING_STAYS,
                            function,
                            CG_NONE,

                            .metric = inquiry->suspicion.metric,
                            .whole = inquiry->suspicion.whole };

      if (!is_found (inquiry, function))
        continue;
      if (compares && is_only_on (inquiries, side, function))
        finding.status = side == CG_AFTER ? CG_FINDING_NEW : CG_FINDING_GONE;
      else if (side == CG_BEFORE)
        continue;
      finding.amounts[CG_AFTER] = get_amount (&inquiries[CG_AFTER], function);
      finding.amounts[CG_BEFORE] = compares ? get_amount (&inquiries[CG_BEFORE], function) : 0;
      finding.importance =
          kinds[kind].weight * MIN ((double) finding.amounts[side] / MAX (finding.whole, 1), 1);
      g_array_append_val (found, finding);
    }
}

static void
add_kind (CgFindings *findings, const Survey *surveys, CgFindingKind kind)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (CgFinding));
  guint n_sides = findings->aggregate->n_sides;
  Inquiry inquiries[2] = { surveys[CG_AFTER].inquiries[kind], surveys[CG_BEFORE].inquiries[kind] };

  for (CgSide side = 0; side < n_sides; side++)
    list_findings (found, inquiries, side, kind);
  g_array_sort (found, compare_findings);
  for (guint i = 0; i < MIN (found->len, CG_MAX_FINDINGS_PER_KIND); i++)
    {
      CgFinding *finding = &g_array_index (found, CgFinding, i);

      add_evidence (finding, &inquiries[cg_finding_get_side (finding)]);
      cg_vec_push (&findings->list, *finding);
    }
  for (CgSide side = 0; side < n_sides; side++)
    inquiry_clear (&inquiries[side]);
}

CgFindings *
cg_findings_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  CgFindings *findings = g_new0 (CgFindings, 1);
  Survey surveys[2] = { { { aggregate, CG_AFTER, .cancellable = cancellable } },
                        { { aggregate, CG_BEFORE, .cancellable = cancellable } } };
  GThread *base = cg_aggregate_is_comparison (aggregate)
                      ? g_thread_new ("findings", survey_side, &surveys[CG_BEFORE])
                      : NULL;

  findings->aggregate = cg_aggregate_ref (aggregate);
  survey_side (&surveys[CG_AFTER]);
  if (base != NULL)
    g_thread_join (base);
  for (CgFindingKind kind = 0; kind < CG_N_FINDING_KINDS; kind++)
    add_kind (findings, surveys, kind);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    cg_scene_clear (&surveys[side].scene);
  if (findings->list.len > 0)
    qsort (findings->list.data, findings->list.len, sizeof (CgFinding), compare_findings);
  return findings;
}

void
cg_findings_free (CgFindings *findings)
{
  cg_vec_clear (&findings->list);
  cg_aggregate_unref (findings->aggregate);
  g_free (findings);
}

/* Memory that leaks has usually grown, and is part of the peak. */
static gboolean
says_the_same (const CgFinding *a, const CgFinding *b)
{
  return a->function == b->function && a->status == b->status && a->kind <= CG_FINDING_PEAK
         && b->kind <= CG_FINDING_PEAK
         && b->amounts[cg_finding_get_side (b)] / 2 <= a->amounts[cg_finding_get_side (a)];
}

static gboolean
is_repetition (const CgFindings *findings, gsize index)
{
  const CgFinding *finding = &findings->list.data[index];

  for (gsize i = 0; i < findings->list.len; i++)
    if (findings->list.data[i].kind < finding->kind
        && says_the_same (&findings->list.data[i], finding))
      return TRUE;
  return FALSE;
}

/* The first round takes the best of each kind and status, so that many leaks do not hide all else.
 */
CgIds
cg_findings_choose (const CgFindings *findings, guint n)
{
  g_autofree guint8 *is_chosen = g_new0 (guint8, findings->list.len + 1);
  gboolean is_taken[CG_N_FINDING_KINDS][CG_FINDING_GONE + 1] = { { FALSE } };
  CgIds chosen = { 0 };

  for (guint round = 0; round < 2; round++)
    for (gsize i = 0; i < findings->list.len && n > 0; i++)
      {
        gboolean *has_its_like =
            &is_taken[findings->list.data[i].kind][findings->list.data[i].status];

        if (is_chosen[i] || (round == 0 && *has_its_like) || is_repetition (findings, i))
          continue;
        is_chosen[i] = *has_its_like = TRUE;
        n--;
      }
  for (guint32 i = 0; i < findings->list.len; i++)
    if (is_chosen[i])
      cg_vec_push (&chosen, i);
  return chosen;
}
