/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-kept-shape.h"

#include "base/containers/cg-map.h"

/* In place of a new node, an old one that has only hidden functions above it holds this bit
 * together with the outermost of them. That function takes the cost if a stack ends there. */
#define NO_NODE_YET (1U << 31)

typedef struct
{
  guint32 n_nodes;
  guint32 *parents;
  CgFunctionId *functions;
  guint32 *ends;
  guint32 *stack_nodes[2];
} Shape;

/* Old nodes that merge into one new node, since hiding has made them siblings. */
typedef struct
{
  guint32 first;
  guint32 last;
  guint32 new_parent;
} Group;

typedef struct
{
  const CgAggregate *aggregate;
  const Shape *old;
  CgCallTree *tree;
  guint8 *is_needed;
  /* By old node: its new node, or CG_NONE. While it waits in a group, the group's next member. */
  guint32 *new_nodes;
  CG_VEC (Group) waiting; /* The last is the next to become a node. */
  guint32 *latest_groups; /* by function: where in `waiting` a group of it was put last */
} Derivation;

static void
shape_free (gpointer data)
{
  Shape *shape = data;

  g_free (shape->parents);
  g_free (shape->functions);
  g_free (shape->ends);
  g_free (shape->stack_nodes[CG_AFTER]);
  g_free (shape->stack_nodes[CG_BEFORE]);
  g_free (shape);
}

gboolean
cg_kept_shape_is_wanted (const CgAggregate *aggregate)
{
  const CgProfileSet *profile_set = aggregate->profile_set;

  return g_atomic_pointer_get (&profile_set->tree_shape) == NULL
         && !cg_query_is_partial (aggregate->query) && !cg_query_reshapes (aggregate->query)
         && cg_aggregate_is_comparison (aggregate) == (profile_set->profiles[CG_BEFORE] != NULL);
}

void
cg_kept_shape_offer (CgCallTree *call_tree, const CgAggregate *aggregate)
{
  CgProfileSet *profile_set = aggregate->profile_set;
  Shape *shape;

  if (!cg_kept_shape_is_wanted (aggregate))
    return;
  shape = g_new (Shape, 1);
  *shape = (Shape){ call_tree->n_nodes,
                    call_tree->parents,
                    call_tree->functions,
                    call_tree->ends,
                    { call_tree->stack_nodes[CG_AFTER], call_tree->stack_nodes[CG_BEFORE] } };
  call_tree->borrows_shape =
      g_atomic_pointer_compare_and_exchange (&profile_set->tree_shape, NULL, shape);
  if (call_tree->borrows_shape)
    profile_set->free_tree_shape = shape_free;
  else
    g_free (shape);
}

static const guint32 *
get_old_stack_nodes (const Derivation *self, CgSide side)
{
  return self->old->stack_nodes[cg_aggregate_get_source (self->aggregate, side)];
}

/* Marks the old nodes that lie on a used stack, and returns their number. That is CG_NONE if the
 * shape lacks such a stack, as it does where costs cancel out over the whole recording, or if it
 * was made of one snapshot or without idle time. */
static guint32
mark_needed_nodes (const Derivation *self)
{
  const guint32 *ends = self->old->ends;
  guint8 *is_needed = self->is_needed;
  guint32 next_leaf = CG_NONE;
  guint32 n_needed = 0;

  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    {
      const guint32 *stack_nodes = get_old_stack_nodes (self, side);
      const guint8 *is_used = self->aggregate->sides[side].stack_costs.is_used;
      gsize n_stacks = self->aggregate->sides[side].profile->stacks.len;

      for (CgStackId i = 0; i < n_stacks; i++)
        {
          if (!is_used[i])
            continue;
          if (stack_nodes[i] == CG_NONE)
            return CG_NONE;
          is_needed[stack_nodes[i]] = TRUE;
        }
    }
  /* One pass in order is several times quicker than climbing from each leaf. */
  for (guint32 node = self->old->n_nodes; node-- > 0;)
    {
      next_leaf = is_needed[node] ? node : next_leaf;
      is_needed[node] = next_leaf < ends[node];
      n_needed += next_leaf < ends[node];
    }
  return n_needed;
}

/* Sorts the outermost shown nodes from @from to before @until into groups by function. The groups
 * from @first_group on are those of @new_parent so far. Hidden nodes on the way get @heir as their
 * new node. */
static inline void
group_children (Derivation *self, guint32 from, guint32 until, gsize first_group,
                guint32 new_parent, guint32 heir)
{
  const guint8 *hidden = self->aggregate->function_marks.hidden;
  const Shape *old = self->old;

  for (guint32 node = from; node < until;)
    {
      CgFunctionId function = old->functions[node];
      guint32 latest = self->latest_groups[function];

      if (self->is_needed[node] && hidden != NULL && hidden[function])
        {
          self->new_nodes[node++] = heir;
          continue;
        }
      if (self->is_needed[node] && latest < self->waiting.len && latest >= first_group
          && old->functions[self->waiting.data[latest].first] == function)
        {
          self->new_nodes[self->waiting.data[latest].last] = node;
          self->waiting.data[latest].last = node;
        }
      else if (self->is_needed[node])
        {
          self->latest_groups[function] = self->waiting.len;
          cg_vec_push (&self->waiting, (Group){ node, node, new_parent });
        }
      node = old->ends[node];
    }
}

/* Lets the groups from @first on become nodes in the order in which they were found. */
static inline void
reverse_groups (Derivation *self, gsize first)
{
  for (gsize end = self->waiting.len; first + 1 < end; first++, end--)
    {
      Group group = self->waiting.data[first];

      self->waiting.data[first] = self->waiting.data[end - 1];
      self->waiting.data[end - 1] = group;
    }
}

static inline guint32
append_node (CgCallTree *tree, guint32 parent, CgFunctionId function)
{
  tree->parents[tree->n_nodes] = parent;
  tree->functions[tree->n_nodes] = function;
  tree->ends[tree->n_nodes] = tree->n_nodes + 1;
  return tree->n_nodes++;
}

/* Most old nodes are an only child. Below a group of one, those merge with nothing and need no
 * group. This follows them from *@member, whose new node is @node, and returns the last new node.
 * It leaves the last old one in *@member. */
static inline guint32
follow_chain (Derivation *self, guint32 *member, guint32 node)
{
  const guint8 *hidden = self->aggregate->function_marks.hidden;
  const Shape *old = self->old;
  guint32 end = old->ends[*member];
  guint32 child = *member + 1;

  for (; child < end && old->ends[child] == end && self->is_needed[child]; child++)
    {
      if (hidden == NULL || !hidden[old->functions[child]])
        node = append_node (self->tree, node, old->functions[child]);
      self->new_nodes[child] = node;
    }
  *member = child - 1;
  return node;
}

/* The nodes come about depth first, and so need no renumbering. */
static void
add_shown_nodes (Derivation *self)
{
  const Shape *old = self->old;
  CgCallTree *tree = self->tree;

  for (guint32 root = 0; root < old->n_nodes; root = old->ends[root])
    group_children (self, root, old->ends[root], 0, CG_NONE, NO_NODE_YET | old->functions[root]);
  reverse_groups (self, 0);
  while (self->waiting.len > 0)
    {
      Group group = self->waiting.data[--self->waiting.len];
      guint32 node = append_node (tree, group.new_parent, old->functions[group.first]);
      gsize first_group = self->waiting.len;

      for (guint32 member = group.first, next; member != CG_NONE; member = next)
        {
          next = self->new_nodes[member];
          self->new_nodes[member] = node;
          if (group.first == group.last)
            node = follow_chain (self, &member, node);
          group_children (self, member + 1, old->ends[member], first_group, node, node);
        }
      reverse_groups (self, first_group);
    }
  for (guint32 node = tree->n_nodes; node-- > 0;)
    if (tree->parents[node] != CG_NONE)
      tree->ends[tree->parents[node]] = MAX (tree->ends[tree->parents[node]], tree->ends[node]);
}

/* @hidden_roots has the node of each hidden function that has had to become a root. */
static void
place_stacks (Derivation *self, CgSide side, CgMap *hidden_roots)
{
  const guint32 *old_nodes = get_old_stack_nodes (self, side);
  const guint8 *is_used = self->aggregate->sides[side].stack_costs.is_used;
  gsize n_stacks = self->aggregate->sides[side].profile->stacks.len;
  CgCallTree *tree = self->tree;
  guint32 *nodes = tree->stack_nodes[side] = cg_bulk_new (guint32, n_stacks);

  for (CgStackId i = 0; i < n_stacks; i++)
    {
      guint32 node = old_nodes[i] != CG_NONE ? self->new_nodes[old_nodes[i]] : CG_NONE;

      if (G_UNLIKELY (is_used[i] && (node & NO_NODE_YET)))
        {
          CgFunctionId function = node & ~NO_NODE_YET;

          node = cg_map_intern (hidden_roots, function, tree->n_nodes);
          if (node == tree->n_nodes)
            append_node (tree, CG_NONE, function);
        }
      if (is_used[i])
        tree->first_leaves[node] = TRUE;
      nodes[i] = node;
    }
}

/* A stack without a cost has a hidden root as its node only if another stack has made that. */
static void
place_unused_stacks (Derivation *self, CgSide side, const CgMap *hidden_roots)
{
  guint32 *nodes = self->tree->stack_nodes[side];

  for (CgStackId i = 0; i < self->aggregate->sides[side].profile->stacks.len; i++)
    if ((nodes[i] & NO_NODE_YET) && nodes[i] != CG_NONE)
      nodes[i] = cg_map_get (hidden_roots, nodes[i] & ~NO_NODE_YET);
}

static void
derive (Derivation *self, guint32 n_needed)
{
  g_autofree guint32 *new_nodes = cg_bulk_new_ids (self->old->n_nodes);
  g_autofree guint32 *latest_groups = cg_bulk_new_ids (self->aggregate->profile_set->functions.len);
  g_auto (CgMap) hidden_roots = { 0 };
  CgCallTree *tree = self->tree;
  guint32 n_leaves = 0;

  self->new_nodes = new_nodes;
  self->latest_groups = latest_groups;
  tree->parents = cg_bulk_new_prepared (guint32, n_needed);
  tree->functions = cg_bulk_new_prepared (guint32, n_needed);
  tree->ends = cg_bulk_new_prepared (guint32, n_needed);
  tree->first_leaves = cg_bulk_new0 (guint32, (gsize) n_needed + 1);
  add_shown_nodes (self);
  cg_vec_clear (&self->waiting);
  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    place_stacks (self, side, &hidden_roots);
  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    place_unused_stacks (self, side, &hidden_roots);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    n_leaves += tree->first_leaves[node];
  tree->n_leaves = n_leaves;
}

gboolean
cg_kept_shape_derive (CgCallTree *call_tree, const CgAggregate *aggregate)
{
  Derivation self = { aggregate, g_atomic_pointer_get (&aggregate->profile_set->tree_shape),
                      call_tree };
  g_autofree guint8 *is_needed = NULL;
  guint32 n_needed;

  if (self.old == NULL || aggregate->query->merges_inlined || aggregate->query->collapses_recursion)
    return FALSE;
  self.is_needed = is_needed = cg_bulk_new0 (guint8, self.old->n_nodes);
  n_needed = mark_needed_nodes (&self);
  if (n_needed != CG_NONE)
    derive (&self, n_needed);
  return n_needed != CG_NONE;
}
