/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-instructions.h"

#include "analysis/code/cg-code-unit.h"
#include "analysis/code/cg-place-costs.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-map.h"

typedef struct
{
  CgCodeUnit code;
  CgSide side;
  guint32 build;
} Unit;

typedef struct
{
  CgAggregate *aggregate;
  CgFunctionId function;
  const CgCodeSearch *search;
  CgSyntax syntax;
  GCancellable *cancellable;
  CgInstructions *result;
  GPtrArray *texts;
  CgPlaceCosts *costs;
  CG_VEC (Unit) units;
  CgMap unit_numbers;       /* by side and mapping */
  CgMap address_numbers;    /* a small number for each address */
  CgKeptCode *kept;         /* If this is set, the code goes here, and no rows are made. */
  CgInstructionCosts graph; /* of the side that is being added */
} Lister;

/* Texts of a binary must outlive it, and there are only as many as it has files and functions. */
static const char *
keep_text (const CgCodeUnit *code, CgStringId text)
{
  return g_intern_string (cg_code_unit_get_string (code, text));
}

static Unit *
get_unit (Lister *self, CgSide side, CgMappingId mapping, CgStringId module)
{
  const CgProfile *profile = self->aggregate->sides[side].profile;
  guint32 number = cg_map_intern (&self->unit_numbers, cg_pair (side, mapping), self->units.len);

  if (number == self->units.len)
    cg_vec_push (&self->units,
                 (Unit){ { profile, cg_profile_string (profile, module), mapping }, side, number });
  return &self->units.data[number];
}

static guint32
get_row (Lister *self, guint32 build, CgSide side, CgLine place)
{
  guint32 number = cg_map_intern (&self->address_numbers, place.address, self->address_numbers.len);
  guint32 row = cg_place_costs_get_row (self->costs, cg_pair (build, number), place, side);

  if (row == self->result->facts.len)
    {
      cg_vec_push (&self->result->facts, (CgInstruction){ build });
      g_ptr_array_add (self->texts, NULL);
    }
  return row;
}

/* The code */

static gboolean
is_same_build (const CgCodeUnit *a, const CgCodeUnit *b)
{
  if (a->code == NULL || b->code == NULL)
    return a->code == b->code && a->profile == b->profile && a->mapping == b->mapping;
  return g_str_equal (cg_code_unit_get_string (a, a->listing.build),
                      cg_code_unit_get_string (b, b->listing.build));
}

static void
add_code (Lister *self, const Unit *unit)
{
  const CgCodeUnit *code = &unit->code;

  for (gsize i = 0; i < code->listing.n_instructions && !cg_is_cancelled_at (self->cancellable, i);
       i++)
    {
      const CgKeptInstruction *instruction = cg_code_unit_get_instruction (code, i);
      guint32 row;

      if (!instruction->is_listed)
        continue;
      row = get_row (
          self, unit->build, unit->side,
          (CgLine){ keep_text (code, instruction->file), instruction->line, instruction->address });
      if (self->texts->pdata[row] != NULL)
        continue;
      self->result->facts.data[row] =
          (CgInstruction){ unit->build, instruction->flow, instruction->target,
                           keep_text (code, instruction->inlined),
                           keep_text (code, instruction->callee) };
      self->texts->pdata[row] = g_strdup (cg_code_unit_get_string (
          code, self->syntax == CG_SYNTAX_INTEL ? instruction->intel_text : instruction->att_text));
    }
}

static void
read_unit (Lister *self, Unit *unit)
{
  GPtrArray *troubles = self->result->troubles;

  unit->code.function_name = cg_aggregate_get_function (self->aggregate, self->function)->name;
  if (!cg_code_unit_restore (&unit->code, self->aggregate->sides[unit->side].joined,
                             self->function))
    cg_code_unit_read (&unit->code, self->search, self->syntax, self->kept != NULL,
                       self->cancellable);
  if (unit->code.trouble != NULL
      && !g_ptr_array_find_with_equal_func (troubles, unit->code.trouble, g_str_equal, NULL))
    g_ptr_array_add (troubles, g_strdup (unit->code.trouble));
  for (const Unit *earlier = self->units.data; earlier < unit; earlier++)
    if (is_same_build (&earlier->code, &unit->code))
      unit->build = earlier->build;
  if (self->kept != NULL)
    cg_code_unit_keep (&unit->code, self->function, self->kept);
  else
    add_code (self, unit);
}

/* Costs on stacks */

/* Frames that have no address share one row, so that the rows still add up to the function. */
static guint32
get_frame_row (gpointer data, CgSide side, const CgFrame *frame, const CgSymbol *symbol)
{
  Lister *self = data;
  guint32 unit = frame->mapping != CG_NONE
                     ? cg_map_get (&self->unit_numbers, cg_pair (side, frame->mapping))
                     : CG_NONE;

  if (unit == CG_NONE)
    return get_row (self, CG_NONE - 1, side, (CgLine){ NULL });
  return get_row (self, self->units.data[unit].build, side,
                  (CgLine){ cg_profile_string (self->aggregate->sides[side].profile, symbol->file),
                            symbol->line,
                            cg_code_unit_locate (&self->units.data[unit].code, frame->address) });
}

static void
add_stacks (Lister *self, CgSide side)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  gsize first_unit = self->units.len;

  for (const CgFrame *frame = profile->frames.data;
       frame != NULL && frame < profile->frames.data + profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, frame)
      if (side_data->joined[symbol->function] == self->function && frame->mapping != CG_NONE)
        {
          Unit *unit =
              get_unit (self, side, frame->mapping, profile->mappings.data[frame->mapping].path);

          cg_vec_push (&unit->code.addresses, frame->address);
          if (!(symbol->flags & CG_SYMBOL_INLINED))
            cg_vec_push (&unit->code.real_addresses, frame->address);
        }
  for (gsize i = first_unit; i < self->units.len; i++)
    read_unit (self, &self->units.data[i]);
  if (self->kept != NULL)
    return;
  cg_place_costs_add_stacks (self->costs, side, get_frame_row, self);
  self->result->is_sampled |= profile->has_thread_samples
                              || cg_profile_find_role (profile, CG_ROLE_SAMPLE_COUNT) != CG_NONE;
}

/* Costs on a call graph */

static guint32
get_graph_row (gpointer data, CgSide side, const CgLineCost *line, gsize index)
{
  Lister *self = data;

  return get_row (self, cg_vec_last (&self->units).build, side,
                  (CgLine){ cg_profile_string (self->aggregate->sides[side].profile, line->file),
                            line->line, self->graph.addresses.data[index] });
}

static gboolean
read_graph (Lister *self, CgSide side, GError **error)
{
  const CgProfile *profile = self->aggregate->sides[side].profile;
  const CgGraphLines *whole = &self->aggregate->graphs[side]->lines;
  g_autofree guint8 *is_wanted = NULL;

  if (whole->function_ids == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("A call graph does not tell how a filter by function divides the cost of an "
                       "instruction. Remove the filter to see them."));
  is_wanted = cg_bulk_new (guint8, profile->functions.len);
  for (CgFunctionId id = 0; id < profile->functions.len; id++)
    is_wanted[id] = whole->function_ids[id] == self->function;
  cg_instruction_costs_clear (&self->graph);
  for (guint i = 0; i < profile->instruction_files->len; i++)
    {
      const CgInstructionFile *file = profile->instruction_files->pdata[i];

      if (!file->read (file, profile, is_wanted, &self->graph, self->cancellable, error))
        return FALSE;
    }
  return TRUE;
}

static void
count_jumps (Lister *self, const CgAggregateSide *side_data)
{
  for (const CgJumpCount *jump = self->graph.jumps.data;
       jump != NULL && jump < self->graph.jumps.data + self->graph.jumps.len; jump++)
    if (side_data->chosen_tracks == NULL || side_data->chosen_tracks[jump->track])
      {
        guint32 row = get_row (self, cg_vec_last (&self->units).build, CG_AFTER,
                               (CgLine){ .address = jump->from });
        CgInstruction *facts = &self->result->facts.data[row];

        facts->n_reached += (guint64) jump->n_reached;
        facts->n_taken += (guint64) jump->n_taken;
        /* Without the code, the profile still tells where a jump leads. */
        if (self->texts->pdata[row] == NULL)
          {
            facts->flow = CG_FLOW_BRANCH;
            facts->target = jump->to;
          }
      }
}

static gboolean
add_graph (Lister *self, CgSide side, GError **error)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgLineCosts *table = &self->graph.lines;
  CgGraphLines lines = self->aggregate->graphs[side]->lines;
  Unit *unit;

  if (!read_graph (self, side, error))
    return FALSE;
  if (table->rows.len == 0)
    return TRUE;
  unit = get_unit (self, side, CG_NONE,
                   side_data->profile->functions.data[table->rows.data[0].function].module);
  for (gsize i = 0; i < table->rows.len; i++)
    {
      cg_vec_push (&unit->code.addresses, self->graph.addresses.data[i]);
      cg_vec_push (&unit->code.lines, table->rows.data[i].line);
    }
  read_unit (self, unit);
  if (self->kept != NULL)
    return TRUE;
  lines.table = table;
  cg_place_costs_add_graph (self->costs, side, &lines, get_graph_row, self);
  if (side == CG_AFTER)
    count_jumps (self, side_data);
  return TRUE;
}

static gboolean
add_side (Lister *self, CgSide side, GError **error)
{
  const CgProfile *profile = self->aggregate->sides[side].profile;

  if (!profile->has_addresses)
    return cg_fail (error, CG_ERROR_USAGE,
                    profile->evidence == CG_EVIDENCE_CALL_GRAPH
                        ? _ ("The profile has no costs by instruction. Callgrind records them with "
                             "--dump-instr=yes.")
                        : _ ("The profile has no addresses, and so no costs by instruction."));
  if (profile->evidence == CG_EVIDENCE_CALL_GRAPH)
    return add_graph (self, side, error);
  add_stacks (self, side);
  return TRUE;
}

static CgInstructions *
list (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search, CgSyntax syntax,
      CgKeptCode *kept, GCancellable *cancellable, GError **error)
{
  g_autoptr (CgInstructions) result = g_new0 (CgInstructions, 1);
  Lister self = { aggregate,
                  function,
                  search,
                  syntax,
                  cancellable,
                  result,
                  g_ptr_array_new_with_free_func (g_free),
                  cg_place_costs_new (aggregate, function, cancellable),
                  .kept = kept };
  gboolean is_added = TRUE;

  result->troubles = g_ptr_array_new_with_free_func (g_free);
  for (CgSide side = 0; side < aggregate->n_sides && is_added; side++)
    is_added = add_side (&self, side, error);
  result->rows = cg_place_costs_finish (self.costs);
  result->rows->texts = self.texts;
  result->rows->are_instructions = TRUE;

  for (gsize i = 0; i < self.units.len; i++)
    cg_code_unit_clear (&self.units.data[i].code);
  cg_vec_clear (&self.units);
  cg_map_clear (&self.unit_numbers);
  cg_map_clear (&self.address_numbers);
  cg_instruction_costs_clear (&self.graph);
  return is_added && !g_cancellable_set_error_if_cancelled (cancellable, error)
             ? g_steal_pointer (&result)
             : NULL;
}

CgInstructions *
cg_instructions_new (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search,
                     CgSyntax syntax, GCancellable *cancellable, GError **error)
{
  return list (aggregate, function, search, syntax, NULL, cancellable, error);
}

void
cg_instructions_keep (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search,
                      CgKeptCode *code, GCancellable *cancellable)
{
  CgInstructions *empty =
      list (aggregate, function, search, CG_SYNTAX_ATT, code, cancellable, NULL);

  g_clear_pointer (&empty, cg_instructions_free);
}

void
cg_instructions_free (CgInstructions *self)
{
  cg_row_set_unref (self->rows);
  cg_vec_clear (&self->facts);
  g_ptr_array_unref (self->troubles);
  g_free (self);
}
