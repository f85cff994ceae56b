/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/annotation/cg-assembly-annotation.h"

#include "analysis/rows/cg-column.h"
#include "base/containers/cg-bisect.h"
#include "base/containers/cg-map.h"

/* A longer jump gets no arrow, since both its ends are never on screen; nor is it tried as a loop.
 */
#define MAX_ARROW_LENGTH 2000

/* Between two positions in the list of instructions. */
typedef struct
{
  guint32 from;
  guint32 to;
  gboolean is_loop;
} Jump;

typedef struct
{
  const CgInstructions *instructions;
  CgIds rows; /* in the order in which they are listed */
  CG_VEC (Jump) jumps;
  CgArrows *arrows; /* These two are by position. */
  guint32 *loop_depths;
  guint n_lanes;
  GHashTable *functions; /* by name; made on first use */
} Layout;

static const CgInstruction *
get_facts (const Layout *self, guint32 position)
{
  return &self->instructions->facts.data[self->rows.data[position]];
}

static guint64
get_address (const Layout *self, guint32 position)
{
  return self->instructions->rows->lines[self->rows.data[position]].address;
}

static int
compare_rows (const void *a, const void *b, void *data)
{
  const CgInstructions *instructions = data;
  guint32 first = *(const guint32 *) a, second = *(const guint32 *) b;

  return CG_COMPARE (instructions->facts.data[first].build, instructions->facts.data[second].build)
             ?: CG_COMPARE (instructions->rows->lines[first].address,
                            instructions->rows->lines[second].address);
}

/* The position that a jump or a branch leads to, or CG_NONE. */
static guint32
find_target (const Layout *self, guint32 position)
{
  const CgInstruction *facts = get_facts (self, position);
  gsize found;

  if (facts->target == 0 || facts->flow == CG_FLOW_CALL)
    return CG_NONE;
  found = cg_bisect (i, 0, self->rows.len,
                     (CG_COMPARE (get_facts (self, i)->build, facts->build)
                          ?: CG_COMPARE (get_address (self, i), facts->target))
                         < 0);
  return found < self->rows.len && get_address (self, found) == facts->target ? found : CG_NONE;
}

/* Compilers move rare code to the end of a function, and jump back from there. Such a jump closes
 * no loop, since it cannot be reached again from its target. Where a jump's target is computed, it
 * may be any. */
static gboolean
closes_loop (const Layout *self, const guint32 *targets, Jump jump)
{
  g_autofree guint8 *is_reached = g_new0 (guint8, jump.from - jump.to + 1);

  is_reached[0] = TRUE;
  for (guint32 position = jump.to; position < jump.from; position++)
    {
      const CgInstruction *facts = get_facts (self, position);

      if (!is_reached[position - jump.to])
        continue;
      if (facts->flow == CG_FLOW_JUMP && facts->target == 0)
        return TRUE;
      is_reached[position + 1 - jump.to] |=
          facts->flow != CG_FLOW_JUMP && facts->flow != CG_FLOW_RETURN;
      if (targets[position] > position && targets[position] <= jump.from)
        is_reached[targets[position] - jump.to] = TRUE;
    }
  return is_reached[jump.from - jump.to];
}

static guint32
get_length (const Jump *jump)
{
  return MAX (jump->from, jump->to) - MIN (jump->from, jump->to);
}

/* Several jumps back to one place are one loop, which ends at the last of them. */
static void
find_jumps (Layout *self)
{
  g_autofree guint32 *targets = cg_bulk_new (guint32, self->rows.len);
  g_autofree guint8 *heads_loop = cg_bulk_new0 (guint8, self->rows.len);

  for (guint32 position = 0; position < self->rows.len; position++)
    targets[position] = find_target (self, position);
  for (guint32 position = self->rows.len; position-- > 0;)
    {
      Jump jump = { position, targets[position] };

      if (jump.to == CG_NONE || get_length (&jump) > MAX_ARROW_LENGTH)
        continue;
      jump.is_loop = jump.to <= jump.from && closes_loop (self, targets, jump);
      for (guint32 inside = jump.to; jump.is_loop && !heads_loop[jump.to] && inside <= jump.from;
           inside++)
        self->loop_depths[inside]++;
      heads_loop[jump.to] |= jump.is_loop;
      cg_vec_push (&self->jumps, jump);
    }
}

static int
compare_jumps (const void *a, const void *b)
{
  return CG_COMPARE (get_length (a), get_length (b))
             ?: CG_COMPARE (((const Jump *) a)->from, ((const Jump *) b)->from);
}

/* Short jumps take the inner lanes, so that few arrows cross. One that finds no lane has no arrow.
 */
static void
draw_jump (Layout *self, const Jump *jump)
{
  guint32 first = MIN (jump->from, jump->to), last = MAX (jump->from, jump->to);
  guint taken = 0, lane;

  for (guint32 position = first; position <= last; position++)
    taken |= self->arrows[position].above | self->arrows[position].below;
  lane = __builtin_ctz (~taken);
  if (lane >= CG_N_JUMP_LANES)
    return;
  self->n_lanes = MAX (self->n_lanes, lane + 1);
  for (guint32 position = first; position <= last; position++)
    {
      self->arrows[position].above |= (position > first) << lane;
      self->arrows[position].below |= (position < last) << lane;
      self->arrows[position].loops |= jump->is_loop << lane;
    }
  self->arrows[jump->from].starts |= 1 << lane;
  self->arrows[jump->to].ends |= 1 << lane;
}

/* A call through the procedure linkage table leads to the function of the stub's name. */
static CgFunctionId
find_callee (Layout *self, const char *name)
{
  const CgProfileSet *profile_set = self->instructions->rows->aggregate->profile_set;
  g_autofree char *bare =
      g_strndup (name, strlen (name) - (g_str_has_suffix (name, "@plt") ? strlen ("@plt") : 0));

  if (self->functions == NULL)
    {
      self->functions = g_hash_table_new (g_str_hash, g_str_equal);
      for (CgFunctionId function = 0; function < profile_set->functions.len; function++)
        {
          const char *known = cg_profile_set_get_function (profile_set, function)->name;

          /* The ids are stored plus one, so that a name that is missing or ambiguous gives CG_NONE.
           */
          g_hash_table_insert (
              self->functions, (char *) known,
              GUINT_TO_POINTER (g_hash_table_contains (self->functions, known) ? 0 : function + 1));
        }
    }
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->functions, bare)) - 1;
}

static void
add_instruction (Layout *self, CgAnnotation *annotation, guint32 position)
{
  const CgRowSet *rows = self->instructions->rows;
  guint32 row = self->rows.data[position];
  const CgInstruction *facts = get_facts (self, position);
  const char *text = rows->texts->pdata[row];
  CgEntry *entry =
      cg_annotation_add (annotation, CG_ENTRY_INSTRUCTION, text, rows->lines[row].address);
  gboolean calls =
      text == NULL
      || (facts->inlined == NULL && (facts->flow == CG_FLOW_CALL || facts->flow == CG_FLOW_JUMP));

  entry->file = rows->lines[row].file;
  entry->line = rows->lines[row].line;
  entry->inlined = facts->inlined;
  if (facts->inlined != NULL
      && (position == 0 || get_facts (self, position - 1)->inlined != facts->inlined))
    entry->flags |= CG_ENTRY_STARTS_INLINED;
  entry->target = find_target (self, position) != CG_NONE ? facts->target : 0;
  entry->n_reached = facts->n_reached;
  entry->n_taken = facts->n_taken;
  entry->loop_depth = self->loop_depths[position];
  entry->arrows = self->arrows[position];
  if (facts->callee != NULL)
    entry->callee = find_callee (self, facts->callee);
  cg_annotation_add_costs (annotation, row, calls && entry->callee == CG_NONE);

  /* The arrows run on past the callees that are listed under it. */
  for (CgEntry *child = &cg_vec_last (&annotation->entries); child->kind == CG_ENTRY_CALL; child--)
    child->arrows = (CgArrows){ self->arrows[position].below, self->arrows[position].below,
                                .loops = self->arrows[position].loops };
}

gboolean
cg_instructions_are_of_two_builds (const CgInstructions *instructions)
{
  const CgRowSet *rows = instructions->rows;
  guint sides = 0;

  for (guint32 row = 0; row < rows->n; row++)
    {
      guint flags = rows->flags[row] & (CG_ROW_AFTER | CG_ROW_BEFORE);

      if (flags == (CG_ROW_AFTER | CG_ROW_BEFORE) && rows->lines[row].address != 0)
        return FALSE;
      sides |= flags;
    }
  return sides == (CG_ROW_AFTER | CG_ROW_BEFORE);
}

CgAnnotation *
cg_assembly_annotation_new (const CgInstructions *instructions, const CgIds *metrics)
{
  CgRowSet *rows = instructions->rows;
  gboolean shows_newer = cg_instructions_are_of_two_builds (instructions);
  CgAnnotation *annotation = cg_annotation_new (rows, metrics, shows_newer ? CG_AFTER : CG_NET);
  Layout self = { instructions, .arrows = cg_bulk_new0 (CgArrows, rows->n),
                  .loop_depths = cg_bulk_new0 (guint32, rows->n) };

  for (guint32 row = 0; row < rows->n; row++)
    if (!shows_newer || (rows->flags[row] & CG_ROW_AFTER))
      cg_vec_push (&self.rows, row);
  if (self.rows.len > 1)
    qsort_r (self.rows.data, self.rows.len, sizeof (guint32), compare_rows,
             (gpointer) instructions);
  find_jumps (&self);
  if (self.jumps.len > 1)
    qsort (self.jumps.data, self.jumps.len, sizeof (Jump), compare_jumps);
  for (gsize i = 0; i < self.jumps.len; i++)
    draw_jump (&self, &self.jumps.data[i]);

  for (guint32 position = 0; position < self.rows.len; position++)
    add_instruction (&self, annotation, position);
  annotation->n_lanes = self.n_lanes;
  cg_annotation_fold (annotation, 0);
  cg_annotation_mark_hottest (annotation);

  cg_vec_clear (&self.rows);
  cg_vec_clear (&self.jumps);
  g_free (self.arrows);
  g_free (self.loop_depths);
  g_clear_pointer (&self.functions, g_hash_table_unref);
  return annotation;
}
