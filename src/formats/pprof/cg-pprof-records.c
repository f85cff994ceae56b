/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of a pprof profile, kept as the file spells them. */

#include "formats/pprof/cg-pprof-private.h"

static inline guint32
get_location_row (CgPprof *self, guint64 id)
{
  guint32 row = cg_id_map_get (&self->location_rows, id);

  if (G_LIKELY (row != CG_NONE))
    return row;
  cg_id_map_set (&self->location_rows, id, self->locations.len);
  cg_vec_push (&self->locations, (CgPprofLocation){ .id = id });
  return self->locations.len - 1;
}

static gsize
count_common_tail (CgText a, CgText b)
{
  gsize n = 0, limit = MIN (a.length, b.length);

  while (n + 8 <= limit && memcmp (a.data + a.length - n - 8, b.data + b.length - n - 8, 8) == 0)
    n += 8;
  while (n < limit && a.data[a.length - n - 1] == b.data[b.length - n - 1])
    n++;
  return n;
}

/* Neighbouring samples mostly share their outer frames. Those are the last bytes of a packed stack,
 * and need not even be decoded. */
static guint32
intern_packed_stack (CgPprof *self, CgText packed, gboolean *is_damaged)
{
  gsize n_common =
      count_common_tail (packed, (CgText){ self->last_packed->str, self->last_packed->len });
  CgPprofStep step = { CG_NONE, 0 };

  /* A step is reused only if the byte before its id matches too, since that byte decides where the
   * id starts. */
  while (self->last_path.len > 0 && cg_vec_last (&self->last_path).n_bytes >= n_common)
    self->last_path.len--;
  if (self->last_path.len > 0)
    step = cg_vec_last (&self->last_path);

  while (step.n_bytes < packed.length)
    {
      const char *end = packed.data + packed.length - step.n_bytes, *start = end - 1;
      guint64 id;

      while (start > packed.data && (guint8) start[-1] >= 0x80)
        start--;
      if (G_UNLIKELY (cg_wire_is_cancelled (end - packed.data)
                      || cg_wire_scan_varint (start, end, &id) == NULL))
        {
          *is_damaged = TRUE;
          break;
        }
      step.node = cg_trie_child (&self->paths, step.node, get_location_row (self, id));
      step.n_bytes += end - start;
      cg_vec_push (&self->last_path, step);
    }
  g_string_append_len (g_string_truncate (self->last_packed, 0), packed.data, packed.length);
  return step.node;
}

/* For a sample whose stack is spread over several fields. */
static guint32
intern_spread_stack (CgPprof *self, CgWire field)
{
  guint32 node = CG_NONE;

  while (cg_wire_next (&field))
    if (cg_wire_is_numbers (&field, 1))
      cg_wire_append_numbers (&field, &self->stack);
  while (self->stack.len > 0 && !cg_wire_is_cancelled (self->stack.len))
    node = cg_trie_child (&self->paths, node,
                          get_location_row (self, self->stack.data[--self->stack.len]));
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
read_sample (CgPprof *self, CgWire message)
{
  CgPprofSample sample = { .label_set = CG_NONE };
  gsize first_value = self->values.len;
  gboolean is_spread = FALSE;
  CgText packed = { NULL, 0 };

  for (CgWire field = message; cg_wire_next (&field);)
    if (field.key == CG_WIRE_BYTES (1) && packed.data == NULL)
      packed = cg_wire_get_bytes (&field);
    else if (cg_wire_is_numbers (&field, 1))
      is_spread = TRUE;
    else if (cg_wire_is_numbers (&field, 2))
      cg_wire_append_numbers (&field, &self->values);
    else if (field.key == CG_WIRE_BYTES (3))
      sample.label_set = cg_trie_child (&self->label_sets, sample.label_set,
                                        intern_label (self, cg_wire_enter (&field)));

  sample.path = is_spread ? intern_spread_stack (self, message)
                          : intern_packed_stack (self, packed, message.is_damaged);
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
define_row (CgPprof *self, CgIdMap *rows, guint64 id, guint32 row)
{
  check_id (self, id, cg_id_map_get (rows, id) == CG_NONE);
  cg_id_map_set (rows, id, row);
}

static void
read_mapping (CgPprof *self, CgWire message)
{
  CgWireRecord record;

  cg_wire_read_record (message, &record);
  define_row (self, &self->mapping_rows, record.numbers[1], self->mappings.len);
  cg_vec_push (&self->mappings, (CgPprofMapping){ .path = record.numbers[5],
                                                  .build_id = record.numbers[6],
                                                  .start = record.numbers[2],
                                                  .offset = record.numbers[4] });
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
