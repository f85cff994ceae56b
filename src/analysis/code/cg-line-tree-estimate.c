/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Divides a call graph's costs among stacks, in whole numbers and with nothing left over.
 *
 * What enters a unit (see cg-call-graph.h) leaves it through outlets: the own costs of its members,
 * and their calls to other units. A large amount is shared among the outlets in proportion, as in
 * the estimated trees. A graph has exponentially many paths, so a small amount is not shared: it
 * fills the first outlets that have room, and forks only where it fills one up. Every outlet ends
 * up full, so the costs of functions, lines and calls are exact whatever the stacks are. */

#include "analysis/call-graph/cg-cost-flow.h"
#include "analysis/call-graph/cg-sharing.h"
#include "analysis/code/cg-line-tree.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-buckets.h"

/* An amount is small if the total is more than this many times as much. */
#define SMALL_FRACTION 10000
/* After this many shares in one metric every amount counts as small, which bounds the time. */
#define MAX_SHARES 20000000
/* The paths through cycles are cached until they have this many members in all. */
#define MAX_CACHED_MEMBERS (16 << 20)

typedef struct
{
  CgFunctionId function;
  CgFunctionId callee; /* CG_NONE for the function's own cost */
  const char *file;
  guint32 line;
  guint64 room;     /* what has yet to leave through it, in the current metric */
  guint64 reserved; /* room that is set aside until the large amounts are shared */
} Outlet;

/* An amount that enters a function on one stack. */
typedef struct
{
  guint32 parent; /* the caller's node */
  CgFunctionId function;
  guint64 amount;
} Entry;

typedef CG_VEC (Entry) Entries;

typedef struct
{
  CgLineTree *tree;
  CgSide side;
  CgCostFlow cost_flow;

  CG_VEC (Outlet) outlets;
  CgIndex outlet_index;
  CgCosts outlet_costs; /* by real metric, before any scaling */
  guint32 *leaving;     /* the outlets by their function's unit */
  guint32 *first_leaving;
  guint32 *entering; /* the calls by their callee's unit */
  guint32 *first_entering;
  GHashTable *cycle_callers; /* see get_callers() */
  gsize n_cached_members;
  CgIds path;

  /* In the current metric. */
  guint metric;
  guint64 *rooms; /* by unit: the sum over its outlets */
  guint64 least_large;
  Entries large;
  Entries small;
} Divider;

/* Returns the outlet's number, or CG_NONE for a call within a unit. Each of several runs has lines
 * of its own, which are joined so that their mean is rounded once. */
static guint32
add_outlet (Divider *self, Outlet outlet)
{
  const guint32 *units = self->cost_flow.graph->units;

  if (outlet.callee != CG_NONE && units[outlet.callee] == units[outlet.function])
    return CG_NONE;
  if (cg_aggregate_has_runs (self->tree->aggregate))
    return cg_index_intern_record (&self->outlet_index, &self->outlets, &outlet,
                                   offsetof (Outlet, line) + sizeof outlet.line);
  cg_vec_push (&self->outlets, outlet);
  return self->outlets.len - 1;
}

static void
list_outlets_by_line (Divider *self)
{
  const CgAggregate *aggregate = self->tree->aggregate;
  const CgGraphLines *lines = &self->cost_flow.graph->lines;

  for (guint32 i = 0; i < cg_graph_lines_count (lines); i++)
    {
      CgLineCost row = cg_graph_lines_get (lines, i);
      const char *file = cg_profile_string (aggregate->sides[self->side].profile, row.file);
      guint32 outlet = cg_graph_lines_has (lines, i)
                           ? add_outlet (self, (Outlet){ row.function, row.callee, file, row.line })
                           : CG_NONE;

      for (guint real = 0; real < aggregate->metrics.n_real && outlet != CG_NONE; real++)
        cg_costs_add (&self->outlet_costs, real, outlet, cg_graph_lines_get_cost (lines, i, real));
    }
}

/* @costs has a column for each real metric, in which the outlet's row is @row. */
static void
add_whole_outlet (Divider *self, CgFunctionId function, CgFunctionId callee, gint64 **costs,
                  guint32 row)
{
  guint32 outlet = add_outlet (self, (Outlet){ function, callee });

  for (guint real = 0; real < self->tree->aggregate->metrics.n_real && outlet != CG_NONE; real++)
    cg_costs_add (&self->outlet_costs, real, outlet, costs[real][row]);
}

static void
list_outlets_by_function (Divider *self)
{
  const CgCallGraph *graph = self->cost_flow.graph;

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    add_whole_outlet (self, function, CG_NONE, graph->self, function);
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    add_whole_outlet (self, graph->callers[edge], graph->callees[edge], graph->edge_costs, edge);
}

static void
sort_outlets (Divider *self)
{
  const CgCallGraph *graph = self->cost_flow.graph;
  g_autofree guint32 *units = cg_bulk_new (guint32, self->outlets.len);

  for (gsize i = 0; i < self->outlets.len; i++)
    units[i] = graph->units[self->outlets.data[i].function];
  self->leaving = cg_buckets_sort (units, self->outlets.len, graph->n_units, &self->first_leaving);
  for (gsize i = 0; i < self->outlets.len; i++)
    units[i] = self->outlets.data[i].callee != CG_NONE ? graph->units[self->outlets.data[i].callee]
                                                       : CG_NONE;
  self->entering =
      cg_buckets_sort (units, self->outlets.len, graph->n_units, &self->first_entering);
}

/* Many lines have a mean of less than one sample. Rounding the running sums of the own costs keeps
 * their total, so *@own_sum holds those before this outlet. */
static gint64
weigh_outlet (const Divider *self, guint32 outlet, gint64 *own_sum)
{
  const CgAggregate *aggregate = self->tree->aggregate;
  gboolean is_carried = cg_aggregate_has_runs (aggregate)
                        && self->metric < aggregate->metrics.n_real
                        && self->outlets.data[outlet].callee == CG_NONE;
  gint64 before = is_carried ? *own_sum : 0;

  *own_sum += is_carried ? cg_costs_get (&self->outlet_costs, self->metric, outlet) : 0;
  return cg_aggregate_weigh (aggregate, self->side, self->metric, real,
                             before + cg_costs_get (&self->outlet_costs, real, outlet))
         - cg_aggregate_weigh (aggregate, self->side, self->metric, real, before);
}

/* A negative cost cannot flow. That of a function itself becomes a stack of one frame. */
static guint64
measure_outlets (Divider *self)
{
  guint64 total = 0;
  gint64 own_sum = 0;

  for (gsize i = 0; i < self->outlets.len; i++)
    {
      Outlet *outlet = &self->outlets.data[i];
      gint64 cost = weigh_outlet (self, i, &own_sum);

      outlet->room = MAX (cost, 0);
      if (outlet->callee == CG_NONE)
        total += outlet->room;
      if (outlet->callee == CG_NONE && cost < 0)
        cg_line_tree_add_cost (
            self->tree, self->side, self->metric,
            cg_line_tree_enter (self->tree, CG_NONE, outlet->function, outlet->file, outlet->line),
            cost);
    }
  return total;
}

static void
add_entry (Divider *self, Entry entry)
{
  cg_vec_push (entry.amount >= self->least_large ? &self->large : &self->small, entry);
}

/* Makes what enters a unit equal what leaves it: calls that claim too much are cut down, and what
 * no call brings starts a stack. Its callees must be balanced already. */
static void
balance (Divider *self, guint32 unit)
{
  const CgAggregate *aggregate = self->tree->aggregate;
  CgSharing calls = { 0 };

  for (guint32 i = self->first_leaving[unit]; i < self->first_leaving[unit + 1]; i++)
    calls.amount += self->outlets.data[self->leaving[i]].room;
  for (guint32 i = self->first_entering[unit]; i < self->first_entering[unit + 1]; i++)
    calls.whole += self->outlets.data[self->entering[i]].room;
  self->rooms[unit] = calls.amount;

  if (calls.whole < calls.amount)
    add_entry (self, (Entry){ CG_NONE,
                              cg_call_graph_find_heaviest_member (
                                  self->cost_flow.graph, aggregate->profile_set, unit,
                                  cg_metrics_get_terms (&aggregate->metrics, self->metric)->real),
                              calls.amount - calls.whole });
  else if (calls.whole > calls.amount)
    for (guint32 i = self->first_entering[unit]; i < self->first_entering[unit + 1]; i++)
      {
        Outlet *call = &self->outlets.data[self->entering[i]];

        call->room = cg_sharing_take (&calls, call->room);
      }
}

/* For a cycle that is entered at @first, returns the caller of each other member. The array is
 * indexed by the cost flow's `member_places`. */
static const CgFunctionId *
get_callers (Divider *self, CgFunctionId first)
{
  guint32 n_members =
      cg_call_graph_count_members (self->cost_flow.graph, self->cost_flow.graph->units[first]);
  CgFunctionId *callers = g_hash_table_lookup (self->cycle_callers, GUINT_TO_POINTER (first));
  CgCycleLayout *layout;

  if (callers != NULL)
    return callers;
  if ((self->n_cached_members += n_members) > MAX_CACHED_MEMBERS)
    {
      g_hash_table_remove_all (self->cycle_callers);
      self->n_cached_members = n_members;
    }
  layout = cg_cycle_layout_new (&self->cost_flow, first, NULL);
  callers = cg_bulk_new_ids (n_members);
  for (guint32 i = 0; i < n_members; i++)
    for (guint32 child = layout->first_children[i]; child < layout->first_children[i + 1]; child++)
      callers[self->cost_flow.member_places[layout->members[child]]] = layout->members[i];
  cg_cycle_layout_unref (layout);
  g_hash_table_insert (self->cycle_callers, GUINT_TO_POINTER (first), callers);
  return callers;
}

/* The node that calls @member on an entry's stack. */
static guint32
cross_cycle (Divider *self, const Entry *entry, CgFunctionId member)
{
  const CgFunctionId *callers = get_callers (self, entry->function);
  guint32 node = entry->parent;

  while ((member = callers[self->cost_flow.member_places[member]]) != CG_NONE)
    cg_vec_push (&self->path, member);
  while (self->path.len > 0)
    node = cg_line_tree_enter (self->tree, node, self->path.data[--self->path.len], NULL, 0);
  return node;
}

static void
pass_on (Divider *self, const Entry *entry, Outlet *outlet, guint64 amount)
{
  guint32 node;

  if (amount == 0)
    return;
  node = outlet->function == entry->function ? entry->parent
                                             : cross_cycle (self, entry, outlet->function);
  node = cg_line_tree_enter (self->tree, node, outlet->function, outlet->file, outlet->line);
  outlet->room -= amount;
  if (outlet->callee == CG_NONE)
    cg_line_tree_add_cost (self->tree, self->side, self->metric, node, amount);
  else
    add_entry (self, (Entry){ node, outlet->callee, amount });
}

/* Shares a large amount among a unit's outlets. Small shares would each start stacks of their
 * own, so they are gathered into as few small amounts as will hold them. Their room in the
 * outlets is reserved, which keeps the proportions right for the next entry. */
static void
share (Divider *self, const Entry *entry, guint32 unit)
{
  CgSharing sharing = { entry->amount, self->rooms[unit] };
  Entry gathered = { entry->parent, entry->function };

  self->rooms[unit] -= entry->amount;
  for (guint32 i = self->first_leaving[unit]; i < self->first_leaving[unit + 1]; i++)
    {
      Outlet *outlet = &self->outlets.data[self->leaving[i]];
      guint64 amount = cg_sharing_take (&sharing, outlet->room);

      if (amount >= self->least_large)
        {
          pass_on (self, entry, outlet, amount);
          continue;
        }
      if (gathered.amount + amount >= self->least_large)
        {
          cg_vec_push (&self->small, gathered);
          gathered.amount = 0;
        }
      gathered.amount += amount;
      outlet->room -= amount;
      outlet->reserved += amount;
    }
  cg_vec_push (&self->small, gathered);
}

/* Shares out the large amounts, outermost calls first. One that cannot be shared is treated as
 * small. */
static void
share_large (Divider *self, GCancellable *cancellable)
{
  gsize n_shares = 0;

  for (gsize next = 0; next < self->large.len && !g_cancellable_is_cancelled (cancellable); next++)
    {
      Entry entry = self->large.data[next];
      guint32 unit = self->cost_flow.graph->units[entry.function];

      if (n_shares > MAX_SHARES || self->rooms[unit] < entry.amount)
        cg_vec_push (&self->small, entry);
      else
        share (self, &entry, unit);
      n_shares += self->first_leaving[unit + 1] - self->first_leaving[unit];
    }
  for (gsize i = 0; i < self->outlets.len; i++)
    {
      self->outlets.data[i].room += self->outlets.data[i].reserved;
      self->outlets.data[i].reserved = 0;
    }
  self->large.len = 0;
}

static void
pour_small (Divider *self, GCancellable *cancellable)
{
  g_autofree guint32 *first_open =
      g_memdup2 (self->first_leaving, (self->cost_flow.graph->n_units + 1) * sizeof (guint32));

  self->least_large = G_MAXUINT64;
  for (gsize step = 0; self->small.len > 0 && !cg_is_cancelled_at (cancellable, step); step++)
    {
      Entry entry = self->small.data[--self->small.len];
      guint32 unit = self->cost_flow.graph->units[entry.function];

      while (entry.amount > 0 && first_open[unit] < self->first_leaving[unit + 1])
        {
          Outlet *outlet = &self->outlets.data[self->leaving[first_open[unit]]];
          guint64 amount = MIN (entry.amount, outlet->room);

          pass_on (self, &entry, outlet, amount);
          entry.amount -= amount;
          first_open[unit] += outlet->room == 0;
        }
    }
}

static void
divider_clear (Divider *self)
{
  cg_cost_flow_clear (&self->cost_flow);
  cg_vec_clear (&self->outlets);
  cg_index_clear (&self->outlet_index);
  cg_costs_clear (&self->outlet_costs);
  g_free (self->leaving);
  g_free (self->first_leaving);
  g_free (self->entering);
  g_free (self->first_entering);
  g_hash_table_unref (self->cycle_callers);
  cg_vec_clear (&self->path);
  g_free (self->rooms);
  cg_vec_clear (&self->large);
  cg_vec_clear (&self->small);
}

void
cg_line_tree_add_estimated (CgLineTree *tree, CgSide side, guint first, guint end,
                            gboolean has_lines, GCancellable *cancellable)
{
  Divider self = {
    .tree = tree,
    .side = side,
    .cycle_callers = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };

  cg_cost_flow_init (&self.cost_flow, cg_aggregate_get_graph (tree->aggregate, side),
                     tree->aggregate->profile_set);
  if (has_lines && cg_graph_lines_count (&self.cost_flow.graph->lines) > 0)
    list_outlets_by_line (&self);
  else
    list_outlets_by_function (&self);
  sort_outlets (&self);
  self.rooms = cg_bulk_new (guint64, self.cost_flow.graph->n_units);
  for (self.metric = first; self.metric < end && !g_cancellable_is_cancelled (cancellable);
       self.metric++)
    {
      self.least_large = measure_outlets (&self) / SMALL_FRACTION;
      for (guint32 unit = 0; unit < self.cost_flow.graph->n_units; unit++)
        balance (&self, unit);
      share_large (&self, cancellable);
      pour_small (&self, cancellable);
    }
  divider_clear (&self);
}
