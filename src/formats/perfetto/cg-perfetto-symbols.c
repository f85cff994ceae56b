/* Frames and their names. Symbols and deobfuscation maps are appended to a finished trace, so no
 * frame is named before the file has ended. */

#include "formats/perfetto/cg-perfetto-private.h"

#define MAX_BUILD_ID_LENGTH 256

typedef struct
{
  CgPerfettoFrame recorded;
  CgFrameId id; /* CG_NONE until a stack uses it */
} Frame;

/* The late symbols of one address. */
typedef struct
{
  guint64 address;
  CgMappingId mapping;
  guint32 n_lines;
  gsize first_line; /* the innermost */
} Address;

/* One answer to an obfuscated class and method. */
typedef struct
{
  CgStringId package, class_name, method;
  guint32 next; /* another answer, or CG_NONE */
} ClearName;

struct _CgPerfettoSymbols
{
  CG_VEC (Frame) frames;
  CgIndex frame_index;
  CG_VEC (Address) addresses;
  CG_VEC (CgPerfettoFrame) lines;
  CG_VEC (ClearName) clear_names;
  CgMap first_clear_names; /* by obfuscated class and method */
  CgMap deobfuscated;      /* by name and module */
  CgMap functions;         /* likewise */
  CG_VEC (CgSymbol) chain;
};

CgPerfettoSymbols *
cg_perfetto_symbols_new (void)
{
  return g_new0 (CgPerfettoSymbols, 1);
}

void
cg_perfetto_symbols_free (CgPerfettoSymbols *symbols)
{
  cg_vec_clear (&symbols->frames);
  cg_index_clear (&symbols->frame_index);
  cg_vec_clear (&symbols->addresses);
  cg_vec_clear (&symbols->lines);
  cg_vec_clear (&symbols->clear_names);
  cg_map_clear (&symbols->first_clear_names);
  cg_map_clear (&symbols->deobfuscated);
  cg_map_clear (&symbols->functions);
  cg_vec_clear (&symbols->chain);
  g_free (symbols);
}

CgMappingId
cg_perfetto_mapping (CgPerfetto *self, CgText path, CgText build_id)
{
  static const char digits[] = "0123456789abcdef";
  gsize length = MIN (build_id.length, MAX_BUILD_ID_LENGTH);
  char hex[MAX_BUILD_ID_LENGTH * 2];

  for (gsize i = 0; i < length; i++)
    {
      hex[2 * i] = digits[(guint8) build_id.data[i] >> 4];
      hex[2 * i + 1] = digits[build_id.data[i] & 15];
    }
  return cg_builder_mapping (self->builder, cg_perfetto_string (self, path),
                             cg_builder_string (self->builder, hex, length * 2));
}

guint32
cg_perfetto_intern_frame (CgPerfetto *self, const CgPerfettoFrame *recorded)
{
  Frame frame = { *recorded, CG_NONE };

  return cg_index_intern_record (&self->symbols->frame_index, &self->symbols->frames, &frame,
                                 sizeof *recorded);
}

CgFrameId
cg_perfetto_use_frame (CgPerfetto *self, guint32 number)
{
  Frame *frame = &self->symbols->frames.data[number];
  CgMappingId mapping = frame->recorded.mapping;
  guint64 address = frame->recorded.address;

  /* Interpreted code has many names at one address. The first of them stands in the index. */
  if (frame->id == CG_NONE)
    frame->id = cg_builder_find_frame (self->builder, mapping, address) == CG_NONE
                    ? cg_builder_address_frame (self->builder, mapping, address)
                    : cg_builder_append_frame (self->builder, mapping, address);
  return frame->id;
}

CgPerfettoFrame
cg_perfetto_read_line (CgPerfetto *self, CgWire message)
{
  CgWireRecord line;

  cg_wire_read_record (message, &line);
  return (CgPerfettoFrame){ .name = cg_perfetto_string (self, line.bytes[1]),
                            .file = cg_perfetto_string (self, line.bytes[2]),
                            .line = line.numbers[3] };
}

static void
read_address (CgPerfetto *self, CgMappingId mapping, CgWire field)
{
  CgPerfettoSymbols *symbols = self->symbols;
  Address address = { .mapping = mapping, .first_line = symbols->lines.len };

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_VARINT (1))
      address.address = field.number;
    else if (field.key == CG_WIRE_BYTES (2))
      cg_vec_push (&symbols->lines, cg_perfetto_read_line (self, cg_wire_enter (&field)));
  address.n_lines = symbols->lines.len - address.first_line;
  if (address.n_lines > 0)
    cg_vec_push (&symbols->addresses, address);
}

void
cg_perfetto_read_module_symbols (CgPerfetto *self, CgWire message)
{
  CgMappingId mapping =
      cg_perfetto_mapping (self, cg_wire_find_bytes (message, 1), cg_wire_find_bytes (message, 2));

  for (gsize i = 1; cg_perfetto_may_continue (self, i) && cg_wire_next (&message); i++)
    if (message.key == CG_WIRE_BYTES (3))
      read_address (self, mapping, cg_wire_enter (&message));
}

static CgStringId
find_string (CgPerfetto *self, CgWire message, guint field)
{
  return cg_perfetto_string (self, cg_wire_find_bytes (message, field));
}

static void
read_class (CgPerfetto *self, CgStringId package, CgWire field)
{
  CgPerfettoSymbols *symbols = self->symbols;
  CgStringId obfuscated = find_string (self, field, 1), clear = find_string (self, field, 2);

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_BYTES (4))
      {
        guint64 key = cg_pair (obfuscated, find_string (self, cg_wire_enter (&field), 1));
        ClearName name = { package, clear, find_string (self, cg_wire_enter (&field), 2),
                           cg_map_get (&symbols->first_clear_names, key) };

        cg_map_set (&symbols->first_clear_names, key, symbols->clear_names.len);
        cg_vec_push (&symbols->clear_names, name);
      }
}

void
cg_perfetto_read_deobfuscation (CgPerfetto *self, CgWire message)
{
  CgStringId package = find_string (self, message, 1);

  for (gsize i = 1; cg_perfetto_may_continue (self, i) && cg_wire_next (&message); i++)
    if (message.key == CG_WIRE_BYTES (3))
      read_class (self, package, cg_wire_enter (&message));
}

static const char *
spell (CgPerfetto *self, CgStringId id)
{
  return id != CG_NO_STRING ? cg_profile_string (self->builder->profile, id) : "";
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* The clear names from @row on that apply to code in @path, joined. */
static CgStringId
join_clear_names (CgPerfetto *self, guint32 row, const char *path)
{
  g_autoptr (GPtrArray) answers = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) joined = g_string_new (NULL);

  for (; row != CG_NONE; row = self->symbols->clear_names.data[row].next)
    {
      const ClearName *clear = &self->symbols->clear_names.data[row];
      g_autofree char *folder = g_strconcat ("/", spell (self, clear->package), "-", NULL);
      const char *method = spell (self, clear->method);

      if (strstr (path, folder) != NULL || g_str_has_prefix (path, "/memfd:"))
        g_ptr_array_add (answers,
                         strchr (method, '.') != NULL
                             ? g_strdup (method)
                             : g_strconcat (spell (self, clear->class_name), ".", method, NULL));
    }
  g_ptr_array_sort (answers, compare_names);
  for (guint i = 0; i < answers->len; i++)
    if (i == 0 || !g_str_equal (answers->pdata[i], answers->pdata[i - 1]))
      g_string_append (g_string_append (joined, i > 0 ? " | " : ""), answers->pdata[i]);
  return cg_builder_string (self->builder, joined->str, joined->len);
}

static CgStringId
deobfuscate (CgPerfetto *self, CgStringId name, CgStringId module)
{
  CgPerfettoSymbols *symbols = self->symbols;
  const char *text = spell (self, name), *dot = strrchr (text, '.');
  CgStringId clear = cg_map_get (&symbols->deobfuscated, cg_pair (name, module));

  if (dot == NULL)
    return name;
  if (clear == CG_NONE)
    {
      guint64 key = cg_pair (cg_perfetto_string (self, cg_text_between (text, dot)),
                             cg_builder_string (self->builder, dot + 1, -1));

      clear = join_clear_names (self, cg_map_get (&symbols->first_clear_names, key),
                                spell (self, module));
      cg_map_set (&symbols->deobfuscated, cg_pair (name, module), clear);
    }
  return clear != CG_NO_STRING ? clear : name;
}

/* The name that a frame has without late symbols. */
static CgStringId
get_own_name (CgPerfetto *self, const CgPerfettoFrame *frame, CgStringId module)
{
  g_autofree char *name = NULL;

  if (frame->name != CG_NO_STRING)
    return self->symbols->clear_names.len > 0 ? deobfuscate (self, frame->name, module)
                                              : frame->name;
  name = g_strdup_printf ("%s%s0x%" G_GINT64_MODIFIER "x", cg_path_get_base (spell (self, module)),
                          module != CG_NO_STRING ? "+" : "", frame->address);
  return cg_builder_string (self->builder, name, -1);
}

CgFunctionId
cg_perfetto_function (CgPerfetto *self, CgStringId name, CgStringId module, CgStringId file)
{
  CgFunctionId function = cg_map_get (&self->symbols->functions, cg_pair (name, module));

  /* The map spares demangling a name again for each of the function's addresses. */
  if (function != CG_NONE)
    return cg_builder_function (self->builder,
                                self->builder->profile->functions.data[function].name, module,
                                CG_NO_STRING, file);
  function = cg_reader_function (self->reader, name, module, CG_NO_STRING, file);
  cg_map_set (&self->symbols->functions, cg_pair (name, module), function);
  return function;
}

/* @late may be NULL. */
static void
name_frame (CgPerfetto *self, const Frame *frame, const Address *late)
{
  CgPerfettoSymbols *symbols = self->symbols;
  CgStringId module = self->builder->profile->mappings.data[frame->recorded.mapping].path;
  CgPerfettoFrame own = { .file = frame->recorded.file, .line = frame->recorded.line };

  symbols->chain.len = 0;
  for (guint32 i = late != NULL ? late->n_lines : 1; i-- > 0;)
    {
      const CgPerfettoFrame *line =
          late != NULL ? &symbols->lines.data[late->first_line + i] : &own;
      CgStringId name =
          line->name != CG_NO_STRING ? line->name : get_own_name (self, &frame->recorded, module);

      cg_vec_push (&symbols->chain,
                   (CgSymbol){ cg_perfetto_function (self, name, module, line->file), line->file,
                               line->line });
    }
  cg_builder_set_symbols (self->builder, frame->id, symbols->chain.data, symbols->chain.len);
}

void
cg_perfetto_finish_symbols (CgPerfetto *self)
{
  CgPerfettoSymbols *symbols = self->symbols;
  g_autofree guint32 *late_rows = cg_bulk_new_ids (self->builder->profile->frames.len);

  for (gsize i = 0; i < symbols->addresses.len && cg_perfetto_may_continue (self, i); i++)
    {
      const Address *late = &symbols->addresses.data[i];
      CgFrameId frame = cg_builder_find_frame (self->builder, late->mapping, late->address);

      if (frame != CG_NONE)
        late_rows[frame] = i;
    }

  for (gsize i = 0; i < symbols->frames.len && cg_perfetto_may_continue (self, i); i++)
    {
      const Frame *frame = &symbols->frames.data[i];
      guint32 row;

      if (frame->id == CG_NONE)
        continue;
      row = late_rows[cg_builder_find_frame (self->builder, frame->recorded.mapping,
                                             frame->recorded.address)];
      name_frame (self, frame, row != CG_NONE ? &symbols->addresses.data[row] : NULL);
    }
}
