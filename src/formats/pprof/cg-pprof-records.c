/* The records of a pprof profile, kept as the file spells them. */

#include "formats/pprof/cg-pprof-private.h"

static guint32
get_location_row (CgPprof *self, guint64 id)
{
  guint32 row = cg_map_get (&self->location_rows, id);

  if (G_LIKELY (row != CG_NONE))
    return row;
  cg_map_set (&self->location_rows, id, self->locations.len);
  cg_vec_push (&self->locations, (CgPprofLocation){ .id = id });
  return self->locations.len - 1;
}

/* Neighbouring samples mostly share their outer frames, which then need no look-up. */
static guint32
intern_stack (CgPprof *self)
{
  CgWireNumbers stack = self->stack, previous = self->previous_stack;
  gsize depth = 0, limit = MIN (stack.len, previous.len);
  guint32 node;

  while (depth < limit
         && stack.data[stack.len - 1 - depth] == previous.data[previous.len - 1 - depth])
    depth++;
  node = depth > 0 ? self->previous_path.data[depth - 1] : CG_NONE;

  for (self->previous_path.len = depth; depth < stack.len; depth++)
    {
      node = cg_trie_child (&self->paths, node,
                            get_location_row (self, stack.data[stack.len - 1 - depth]));
      cg_vec_push (&self->previous_path, node);
    }
  self->previous_stack = stack;
  self->stack = previous;
  return node;
}

static guint32
intern_label (CgPprof *self, CgWire message)
{
  CgWireRecord record;
  CgPprofLabel label;

  cg_wire_read_record (message, &record);
  label = (CgPprofLabel){ .key = record.numbers[1],
                          .text = record.numbers[2],
                          .number = record.numbers[3] };
  return cg_index_intern_record (&self->label_index, &self->labels, &label, sizeof label);
}

static void
read_sample (CgPprof *self, CgWire field)
{
  CgPprofSample sample = { .label_set = CG_NONE };
  gsize first_value = self->values.len;

  self->stack.len = 0;
  while (cg_wire_next (&field))
    if (cg_wire_is_numbers (&field, 1))
      cg_wire_append_numbers (&field, &self->stack);
    else if (cg_wire_is_numbers (&field, 2))
      cg_wire_append_numbers (&field, &self->values);
    else if (field.key == CG_WIRE_BYTES (3))
      sample.label_set = cg_trie_child (&self->label_sets, sample.label_set,
                                        intern_label (self, cg_wire_enter (&field)));

  sample.path = intern_stack (self);
  sample.n_values = self->values.len - first_value;
  cg_vec_push (&self->samples, sample);
}

static void
check_id (CgPprof *self, guint64 id, gboolean is_new)
{
  if (id == 0)
    cg_pprof_fail (self, _ ("a mapping, location or function has no id"));
  else if (!is_new)
    cg_pprof_fail (self,
                   _ ("the id %llu is defined twice; if several profiles were appended to one "
                      "file, open them one by one"),
                   (unsigned long long) id);
}

static void
read_location (CgPprof *self, CgWire field)
{
  CgPprofLocation location = { .first_line = self->lines.len, .is_defined = TRUE };
  CgWireRecord line;
  guint32 row;

  while (cg_wire_next (&field))
    switch (field.key)
      {
      case CG_WIRE_VARINT (1):
        location.id = field.number;
        break;
      case CG_WIRE_VARINT (2):
        location.mapping_id = field.number;
        break;
      case CG_WIRE_VARINT (3):
        location.address = field.number;
        break;
      case CG_WIRE_BYTES (4):
        cg_wire_read_record (cg_wire_enter (&field), &line);
        cg_vec_push (&self->lines, (CgPprofLine){ line.numbers[1], line.numbers[2] });
        location.n_lines++;
        break;
      }

  row = get_location_row (self, location.id);
  check_id (self, location.id, !self->locations.data[row].is_defined);
  self->locations.data[row] = location;
}

static void
define_row (CgPprof *self, CgMap *rows, guint64 id, guint32 row)
{
  check_id (self, id, cg_map_intern (rows, id, row) == row);
}

static void
read_mapping (CgPprof *self, CgWire message)
{
  CgWireRecord record;

  cg_wire_read_record (message, &record);
  define_row (self, &self->mapping_rows, record.numbers[1], self->mappings.len);
  cg_vec_push (&self->mappings,
               (CgPprofMapping){ .path = record.numbers[5], .build_id = record.numbers[6] });
}

static void
read_function (CgPprof *self, CgWire message)
{
  CgWireRecord record;

  cg_wire_read_record (message, &record);
  define_row (self, &self->function_rows, record.numbers[1], self->functions.len);
  cg_vec_push (&self->functions, (CgPprofFunction){ .name = record.numbers[2],
                                                    .system_name = record.numbers[3],
                                                    .file = record.numbers[4] });
}

CgPprofValueType
cg_pprof_read_value_type (CgWire message)
{
  return (CgPprofValueType){ cg_wire_find_number (message, 1), cg_wire_find_number (message, 2) };
}

static void
read_string (CgPprof *self, CgText text)
{
  if (self->strings.len == 0 && text.length > 0)
    cg_pprof_fail (self, _ ("the string table does not start with the empty string"));
  cg_vec_push (&self->strings, cg_builder_string (self->builder, text.data, text.length));
}

void
cg_pprof_read_field (CgPprof *self, const CgWire *field)
{
  guint64 number = field->key >> 3;

  switch (field->key)
    {
    case CG_WIRE_BYTES (CG_PPROF_SAMPLE_TYPE):
      cg_vec_push (&self->sample_types, cg_pprof_read_value_type (cg_wire_enter (field)));
      break;
    case CG_WIRE_BYTES (CG_PPROF_SAMPLE):
      read_sample (self, cg_wire_enter (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_MAPPING):
      read_mapping (self, cg_wire_enter (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_LOCATION):
      read_location (self, cg_wire_enter (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_FUNCTION):
      read_function (self, cg_wire_enter (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_STRING):
      read_string (self, cg_wire_get_bytes (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_PERIOD_TYPE):
      self->period_type = cg_pprof_read_value_type (cg_wire_enter (field));
      break;
    case CG_WIRE_BYTES (CG_PPROF_COMMENT):
    case CG_WIRE_VARINT (CG_PPROF_COMMENT):
      cg_wire_append_numbers (field, &self->comments);
      break;
    case CG_WIRE_VARINT (CG_PPROF_TIME):
      if (self->numbers[number] != 0 && field->number != 0)
        cg_pprof_fail (self, _ ("two profiles were appended to one file; open them one by one"));
      self->numbers[number] |= field->number;
      break;
    default:
      if (number < CG_PPROF_N_FIELDS && field->key == CG_WIRE_VARINT (number))
        self->numbers[number] = field->number;
    }
}
