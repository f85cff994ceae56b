/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-instructions.h"

#include "analysis/code/cg-code-unit.h"
#include "analysis/code/cg-place-costs.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-map.h"
#include "symbols/names/cg-demangle.h"
#include "symbols/names/cg-short-name.h"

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
  CgMap unit_numbers;    /* by side and mapping */
  CgMap address_numbers; /* a small number for each address */
  CgSourceFrames frames;
  CgInstructionCosts graph; /* of the side that is being added */
} Lister;

/* Texts of a binary must outlive it, and there are only as many as it has files and functions. */
static const char *
keep_text (const char *text)
{
  return g_intern_string (text);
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
  const CgElfFile *first = a->binary != NULL ? cg_binary_get_file (a->binary) : NULL;
  const CgElfFile *second = b->binary != NULL ? cg_binary_get_file (b->binary) : NULL;

  if (first == NULL || second == NULL)
    return first == second && a->profile == b->profile && a->mapping == b->mapping;
  return first->build_id != NULL ? g_strcmp0 (first->build_id, second->build_id) == 0
                                 : g_strcmp0 (first->path, second->path) == 0;
}

static char *
shorten (const char *symbol)
{
  g_autofree char *name = cg_demangle (cg_text_of (symbol));

  return cg_short_name (name ?: symbol, CG_NAME_SHORTEST);
}

/* The name of the function that a call or a jump leads to, unless a jump stays in its own. */
static const char *
name_target (const Unit *unit, const CgDisassembled *instruction)
{
  const char *target = instruction->target != 0
                           ? cg_binary_find_symbol (unit->code.binary, instruction->target, NULL)
                           : NULL;
  g_autofree char *name = NULL;

  if (target == NULL
      || (instruction->flow != CG_FLOW_CALL
          && target == cg_binary_find_symbol (unit->code.binary, instruction->address, NULL)))
    return NULL;
  name = cg_demangle (cg_text_of (target));
  return keep_text (name ?: target);
}

static char *
describe_instruction (const CgDisassembled *instruction, const char *callee)
{
  g_autofree char *name = callee != NULL ? shorten (callee) : NULL;

  return name != NULL ? g_strdup_printf ("%s <%s>", instruction->text, name)
                      : g_strdup (instruction->text);
}

/* Which of the functions at an address is the one that is being listed, or CG_NONE. */
static guint32
find_own_frame (const Lister *self, gboolean is_inlined)
{
  const char *wanted = cg_aggregate_get_function (self->aggregate, self->function)->name;

  for (gsize i = self->frames.len; is_inlined && i-- > 1;)
    {
      const char *symbol = self->frames.data[i].name ?: "";
      g_autofree char *name = cg_demangle (cg_text_of (symbol));

      if (g_str_equal (name ?: symbol, wanted))
        return i;
    }
  return is_inlined ? CG_NONE : 0;
}

/* A call graph knows no inlined functions, and has the innermost line. Of a function that is only
 * inlined, just its own instructions are listed, and not all of those that hold it. */
static void
add_code (Lister *self, const Unit *unit, const CgMap *real_starts)
{
  const CgSymbolTable *symbols = cg_binary_get_symbols (unit->code.binary, self->cancellable);

  for (gsize i = 0; i < unit->code.disassembly.len && !cg_is_cancelled_at (self->cancellable, i);
       i++)
    {
      const CgDisassembled *instruction = &unit->code.disassembly.data[i];
      CgAddressRange range;
      gboolean is_inlined = unit->code.mapping != CG_NONE
                            && cg_symbol_table_find_range (symbols, instruction->address, &range)
                            && cg_map_get (real_starts, range.start) == CG_NONE;
      const CgSourceFrame *frame;
      g_autofree char *inlined = NULL;
      guint32 own, row;

      self->frames.len = 0;
      cg_binary_find_lines (unit->code.binary, instruction->address, &self->frames);
      own = find_own_frame (self, is_inlined);
      if (own == CG_NONE)
        continue;
      frame =
          unit->code.mapping != CG_NONE ? &self->frames.data[own] : &cg_vec_last (&self->frames);
      row = get_row (self, unit->build, unit->side,
                     (CgLine){ keep_text (frame->file), frame->line, instruction->address });
      if (self->texts->pdata[row] != NULL)
        continue;

      if (own + 1 < self->frames.len && cg_vec_last (&self->frames).name != NULL)
        inlined = shorten (cg_vec_last (&self->frames).name);
      self->result->facts.data[row] =
          (CgInstruction){ unit->build, instruction->flow, instruction->target, keep_text (inlined),
                           name_target (unit, instruction) };
      self->texts->pdata[row] =
          describe_instruction (instruction, self->result->facts.data[row].callee);
    }
}

/* @real_addresses are those at which the function is not inlined. */
static void
read_unit (Lister *self, Unit *unit, const CgNumbers *real_addresses)
{
  GPtrArray *troubles = self->result->troubles;
  g_auto (CgMap) real_starts = { 0 };
  CgAddressRange range;

  cg_code_unit_read (&unit->code, self->search, self->syntax, self->cancellable);
  if (unit->code.trouble != NULL
      && !g_ptr_array_find_with_equal_func (troubles, unit->code.trouble, g_str_equal, NULL))
    g_ptr_array_add (troubles, g_strdup (unit->code.trouble));
  for (const Unit *earlier = self->units.data; earlier < unit; earlier++)
    if (is_same_build (&earlier->code, &unit->code))
      unit->build = earlier->build;
  if (unit->code.binary == NULL)
    return;
  for (gsize i = 0; i < real_addresses->len; i++)
    if (cg_symbol_table_find_range (cg_binary_get_symbols (unit->code.binary, NULL),
                                    cg_code_unit_locate (&unit->code, real_addresses->data[i]),
                                    &range))
      cg_map_set (&real_starts, range.start, TRUE);
  add_code (self, unit, &real_starts);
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
  g_auto (CgNumbers) real_addresses = { 0 };
  gsize first_unit = self->units.len;

  for (const CgFrame *frame = profile->frames.data;
       frame < profile->frames.data + profile->frames.len; frame++)
    CG_FOR_EACH_SYMBOL (symbol, profile, frame)
      if (side_data->joined[symbol->function] == self->function && frame->mapping != CG_NONE)
        {
          Unit *unit =
              get_unit (self, side, frame->mapping, profile->mappings.data[frame->mapping].path);

          cg_vec_push (&unit->code.addresses, frame->address);
          if (!(symbol->flags & CG_SYMBOL_INLINED))
            cg_vec_push (&real_addresses, frame->address);
        }
  for (gsize i = first_unit; i < self->units.len; i++)
    read_unit (self, &self->units.data[i], &real_addresses);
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
  read_unit (self, unit, &(CgNumbers){ 0 });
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

CgInstructions *
cg_instructions_new (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search,
                     CgSyntax syntax, GCancellable *cancellable, GError **error)
{
  g_autoptr (CgInstructions) result = g_new0 (CgInstructions, 1);
  Lister self = { aggregate,
                  function,
                  search,
                  syntax,
                  cancellable,
                  result,
                  g_ptr_array_new_with_free_func (g_free),
                  cg_place_costs_new (aggregate, function, cancellable) };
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
  cg_vec_clear (&self.frames);
  cg_instruction_costs_clear (&self.graph);
  return is_added && !g_cancellable_set_error_if_cancelled (cancellable, error)
             ? g_steal_pointer (&result)
             : NULL;
}

void
cg_instructions_free (CgInstructions *self)
{
  cg_row_set_unref (self->rows);
  cg_vec_clear (&self->facts);
  g_ptr_array_unref (self->troubles);
  g_free (self);
}
