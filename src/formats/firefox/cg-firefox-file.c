/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/cg-firefox-file.h"

#include "formats/common/cg-json-fields.h"

#define MILLISECONDS 6 /* as a power of ten of nanoseconds */

static const struct
{
  const char *table;
  const char *key;
  int power;
} columns[] = {
  [CG_FIREFOX_SAMPLE_STACK] = { "samples", "stack" },
  [CG_FIREFOX_SAMPLE_WEIGHT] = { "samples", "weight" },
  [CG_FIREFOX_SAMPLE_DURATION] = { "samples", "weight", MILLISECONDS },
  [CG_FIREFOX_SAMPLE_TIME] = { "samples", "time", MILLISECONDS },
  [CG_FIREFOX_SAMPLE_TIME_DELTA] = { "samples", "timeDeltas", MILLISECONDS },
  [CG_FIREFOX_STACK_FRAME] = { "stackTable", "frame" },
  [CG_FIREFOX_STACK_PREFIX] = { "stackTable", "prefix" },
  [CG_FIREFOX_STACK_PREFIX_OFFSET] = { "stackTable", "prefixOffset" },
  [CG_FIREFOX_FRAME_FUNC] = { "frameTable", "func" },
  [CG_FIREFOX_FRAME_ADDRESS] = { "frameTable", "address" },
  [CG_FIREFOX_FRAME_LINE] = { "frameTable", "line" },
  [CG_FIREFOX_FRAME_LIB] = { "frameTable", "lib" },
  [CG_FIREFOX_FRAME_INLINE_DEPTH] = { "frameTable", "inlineDepth" },
  [CG_FIREFOX_FUNC_NAME] = { "funcTable", "name" },
  [CG_FIREFOX_FUNC_RESOURCE] = { "funcTable", "resource" },
  [CG_FIREFOX_FUNC_FILE_NAME] = { "funcTable", "fileName" },
  [CG_FIREFOX_FUNC_SOURCE] = { "funcTable", "source" },
  [CG_FIREFOX_FUNC_IS_SCRIPT] = { "funcTable", "isJS" },
  [CG_FIREFOX_FUNC_LINE] = { "funcTable", "lineNumber" },
  [CG_FIREFOX_FUNC_COLUMN] = { "funcTable", "columnNumber" },
  [CG_FIREFOX_RESOURCE_LIB] = { "resourceTable", "lib" },
  [CG_FIREFOX_SOURCE_FILE_NAME] = { "sources", "filename" },
};

static void
read_column (CgJson *json, CgFirefoxColumn column, CgNumbers *values)
{
  if (cg_json_take_null (json))
    return;
  for (cg_json_enter_array (json); cg_json_next_item (json);)
    {
      gint64 value = CG_FIREFOX_NULL;
      gboolean truth = FALSE;
      CgText digits;

      if (column == CG_FIREFOX_FUNC_IS_SCRIPT && cg_json_peek (json) == CG_JSON_BOOLEAN)
        value = cg_json_read_boolean (json, &truth) && truth;
      else if (column != CG_FIREFOX_FRAME_ADDRESS)
        value = cg_json_get_scaled (json, columns[column].power, CG_FIREFOX_NULL);
      /* An address that is too large is not relative to a library, and so of no use. */
      else if (!cg_json_take_null (json) && cg_json_read_number (json, &digits))
        cg_text_to_scaled (digits, 0, &value, NULL);
      if (cg_json_is_ok (json))
        cg_vec_push (values, value);
    }
}

/* Their type can come after them, so each is kept as a count and as a time. */
static void
read_weights (CgJson *json, CgFirefoxTables *tables)
{
  if (cg_json_take_null (json))
    return;
  for (cg_json_enter_array (json); cg_json_next_item (json);)
    {
      gint64 count, duration;
      gboolean was_rounded = FALSE;
      CgText digits = cg_text_of ("1");

      if (!cg_json_take_null (json) && !cg_json_read_number (json, &digits))
        return;
      if (!cg_text_to_scaled (digits, 0, &count, &was_rounded))
        {
          cg_json_fail (json, _ ("a number does not fit in 64 bits"));
          return;
        }
      if (!cg_text_to_scaled (digits, MILLISECONDS, &duration, NULL))
        duration = G_MAXINT64;
      tables->has_fractional_weights |= was_rounded;
      cg_vec_push (&tables->columns[CG_FIREFOX_SAMPLE_WEIGHT], count);
      cg_vec_push (&tables->columns[CG_FIREFOX_SAMPLE_DURATION], duration);
    }
}

static void
read_table (CgFirefoxFile *file, CgJson *json, CgFirefoxTables *tables, const char *name)
{
  CgText key;

  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    {
      guint i = 0;

      while (i < G_N_ELEMENTS (columns)
             && !(g_str_equal (name, columns[i].table) && cg_text_equal (key, columns[i].key)))
        i++;
      if (i == CG_FIREFOX_SAMPLE_WEIGHT)
        read_weights (json, tables);
      else if (i < G_N_ELEMENTS (columns))
        read_column (json, i, &tables->columns[i]);
      else if (cg_text_equal (key, "weightType"))
        tables->weight_type = cg_json_intern (json, &file->pool);
    }
}

/* A pid or tid is a number in some versions and a string in others. */
static CgStringId
read_id (CgFirefoxFile *file, CgJson *json)
{
  CgText digits;

  if (cg_json_peek (json) == CG_JSON_NUMBER && cg_json_read_number (json, &digits))
    return cg_strings_intern (&file->pool, digits.data, digits.length);
  return cg_json_intern (json, &file->pool);
}

static void
read_lib (CgFirefoxFile *file, CgJson *json)
{
  CgFirefoxLib lib = { 0 };
  CgText key;

  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    if (cg_text_equal (key, "path"))
      lib.path = cg_json_intern (json, &file->pool);
    else if (cg_text_equal (key, "debugName"))
      lib.debug_name = cg_json_intern (json, &file->pool);
    else if (cg_text_equal (key, "codeId"))
      lib.code_id = cg_json_intern (json, &file->pool);
    else if (cg_text_equal (key, "arch"))
      lib.architecture = cg_json_intern (json, &file->pool);
  if (cg_json_is_ok (json))
    cg_vec_push (&file->libs, lib);
}

static void
read_libs (CgFirefoxFile *file, CgJson *json, CgFirefoxTables *owner)
{
  if (cg_json_take_null (json))
    return;
  owner->first_lib = file->libs.len;
  for (cg_json_enter_array (json); cg_json_next_item (json);)
    read_lib (file, json);
  owner->n_libs = file->libs.len - owner->first_lib;
}

static void
read_tables (CgFirefoxFile *file, CgJson *json, CgFirefoxTables *tables)
{
  CgText key;

  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    {
      guint i = 0;

      while (i < G_N_ELEMENTS (columns) && !cg_text_equal (key, columns[i].table))
        i++;
      if (i < G_N_ELEMENTS (columns))
        read_table (file, json, tables, columns[i].table);
      else if (cg_text_equal (key, "stringArray"))
        for (cg_json_enter_array (json); cg_json_next_item (json);)
          cg_vec_push (&tables->columns[CG_FIREFOX_STRING], cg_json_intern (json, &file->pool));
      else if (cg_text_equal (key, "libs"))
        read_libs (file, json, tables);
      else if (cg_text_equal (key, "pid"))
        tables->pid = read_id (file, json);
      else if (cg_text_equal (key, "tid"))
        tables->tid = read_id (file, json);
      else if (cg_text_equal (key, "name"))
        tables->name = cg_json_intern (json, &file->pool);
      else if (cg_text_equal (key, "processName"))
        tables->process_name = cg_json_intern (json, &file->pool);
    }
}

static void
tables_clear (CgFirefoxTables *tables)
{
  for (guint i = 0; i < CG_FIREFOX_N_COLUMNS; i++)
    cg_vec_clear (&tables->columns[i]);
}

static void
read_thread (CgFirefoxFile *file, CgJson *json)
{
  CgFirefoxTables thread = { 0 };

  read_tables (file, json, &thread);
  if (cg_json_is_ok (json))
    cg_vec_push (&file->threads, thread);
  else
    tables_clear (&thread);
}

static void
read_meta (CgFirefoxFile *file, CgJson *json)
{
  CgText key;

  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    if (cg_text_equal (key, "preprocessedProfileVersion"))
      cg_json_read_int (json, &file->version);
    else if (cg_text_equal (key, "startTime"))
      file->started_at = cg_json_get_scaled (json, 3, 0);
    else if (cg_text_equal (key, "product"))
      file->product = cg_json_intern (json, &file->pool);
    else if (cg_text_equal (key, "arguments"))
      file->arguments = cg_json_intern (json, &file->pool);
}

void
cg_firefox_file_read (CgFirefoxFile *file, CgJson *json)
{
  CgText key;

  cg_strings_init (&file->pool);
  file->version = CG_FIREFOX_NULL;
  for (cg_json_enter_object (json); cg_json_next_key (json, &key);)
    if (cg_text_equal (key, "meta"))
      read_meta (file, json);
    else if (cg_text_equal (key, "shared"))
      read_tables (file, json, &file->shared);
    else if (cg_text_equal (key, "libs"))
      read_libs (file, json, &file->shared);
    else if (cg_text_equal (key, "threads"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_thread (file, json);
}

void
cg_firefox_file_clear (CgFirefoxFile *file)
{
  for (gsize i = 0; i < file->threads.len; i++)
    tables_clear (&file->threads.data[i]);
  tables_clear (&file->shared);
  cg_vec_clear (&file->threads);
  cg_vec_clear (&file->libs);
  cg_strings_clear (&file->pool);
}
