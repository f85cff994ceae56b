/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-frame-naming.h"

#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-sampled.h"
#include "symbols/binaries/cg-frame-address.h"

/* What a binary says of one frame. */
typedef struct
{
  CgFrameId frame;
  guint64 address;      /* as the frame has it */
  guint32 first_source; /* Its sources run from here to the next answer's. */
  gboolean has_start;
  CgAddressRange range; /* of its function, if that has no symbol */
} Answer;

/* The frames of one mapping. */
typedef struct
{
  CgMapping mapping;
  CgBinary *binary; /* NULL if there is none to ask */
  gboolean owns_binary;
  gboolean finds_lines;
  CG_VEC (Answer) answers;
  CgSourceFrames sources;
} Job;

typedef struct
{
  CgReader *reader;
  CgMap functions; /* see cg_sampled_function() */
  CgMap strings;   /* from the address of a name or path in the current binary */
  CG_VEC (CgSymbol) chain;
} Namer;

gboolean
cg_frame_is_unnamed (const CgProfile *profile, CgFrameId id)
{
  const CgFrame *frame = &profile->frames.data[id];

  return frame->n_symbols == 0
         || (frame->n_symbols == 1
             && (profile->functions.data[cg_profile_get_symbols (profile, frame)->function].flags
                 & CG_FUNCTION_NO_SYMBOL));
}

/* On a worker thread */

static int
compare_answers (const void *a, const void *b)
{
  return CG_COMPARE (((const Answer *) a)->address, ((const Answer *) b)->address);
}

static void
ask_binary (gpointer data, gpointer cancellable)
{
  Job *job = data;

  if (g_cancellable_is_cancelled (cancellable) || cg_binary_find (job->binary) != CG_BINARY_FOUND)
    return;
  qsort (job->answers.data, job->answers.len, sizeof (Answer), compare_answers);
  for (gsize i = 0; i < job->answers.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Answer *answer = &job->answers.data[i];
      const char *name;
      guint64 address;

      answer->first_source = job->sources.len;
      if (!cg_frame_address_link (job->binary, job->mapping.addresses, answer->address, &address))
        continue;
      if (job->finds_lines)
        cg_binary_find_lines (job->binary, address, &job->sources);
      else
        cg_vec_push (&job->sources, (CgSourceFrame){ NULL });
      name = job->sources.data[answer->first_source].name =
          cg_binary_find_symbol (job->binary, address, cancellable);
      answer->has_start =
          name == NULL && cg_binary_find_unwound_range (job->binary, address, &answer->range);
    }
}

/* On the reader's thread */

/* Long names are shared by many addresses, so each is hashed only once. */
static CgStringId
intern (Namer *self, const char *text)
{
  CgStringId id = cg_map_get (&self->strings, (guintptr) text);

  if (id == CG_NONE)
    {
      id = cg_builder_string (self->reader->builder, text, -1);
      cg_map_set (&self->strings, (guintptr) text, id);
    }
  return id;
}

static CgFunctionId
find_stand_in (Namer *self, const Job *job, const Answer *answer)
{
  const CgProfile *profile = self->reader->builder->profile;
  const CgFrame *frame = &profile->frames.data[answer->frame];

  if (answer->has_start)
    return cg_reader_address_function (self->reader, job->mapping.path, answer->range.start);
  if (frame->n_symbols > 0)
    return cg_profile_get_symbols (profile, frame)->function;
  return cg_sampled_function (self->reader, &self->functions, CG_NO_STRING, job->mapping.path,
                              CG_NO_STRING);
}

static void
set_symbols (Namer *self, const Job *job, gsize index)
{
  const Answer *answer = &job->answers.data[index];
  gsize end = index + 1 < job->answers.len ? answer[1].first_source : job->sources.len;
  CgBuilder *builder = self->reader->builder;

  self->chain.len = 0;
  for (gsize i = answer->first_source; i < end && self->chain.len < CG_MAX_SYMBOLS_PER_FRAME; i++)
    {
      CgSourceFrame source = job->sources.data[i];
      CgSymbol symbol = { .file = intern (self, source.file), .line = source.line };

      if (source.name != NULL && *source.name != '\0')
        symbol.function =
            cg_sampled_function (self->reader, &self->functions, intern (self, source.name),
                                 job->mapping.path, symbol.file);
      else if (self->chain.len == 0)
        symbol.function = find_stand_in (self, job, answer);
      else
        continue;
      cg_vec_push (&self->chain, symbol);
    }
  if (self->chain.len == 0 && builder->profile->frames.data[answer->frame].n_symbols == 0)
    cg_vec_push (&self->chain, (CgSymbol){ find_stand_in (self, job, answer) });
  if (self->chain.len > 0)
    cg_builder_set_symbols (builder, answer->frame, self->chain.data, self->chain.len);
}

static void
report_search (CgReader *reader, const Job *job, CgMappingId id)
{
  CgBinaryStatus status = cg_binary_find (job->binary);
  const CgElfFile *file = cg_binary_get_file (job->binary);

  if (status == CG_BINARY_FOUND)
    cg_builder_verify_mapping (reader->builder, id, file->build_id, file->info.st_mtime);
  else
    cg_builder_add_missing_binary (
        reader->builder, (CgMissingBinary){ job->mapping.path, status == CG_BINARY_OTHER_BUILD });
  if (status == CG_BINARY_OTHER_BUILD)
    cg_reader_warn (reader,
                    _ ("“%s” is not the build that was recorded, so its functions have no names"),
                    cg_profile_string (reader->builder->profile, job->mapping.path));
}

static void
prepare_job (Job *job, CgReader *reader, const CgFrameNaming *naming, CgMappingId id)
{
  const CgProfile *profile = reader->builder->profile;
  CgRecordedBinary recorded = { cg_profile_string (profile, profile->mappings.data[id].path),
                                cg_profile_string (profile, profile->mappings.data[id].build_id) };

  job->mapping = profile->mappings.data[id];
  job->finds_lines = naming->finds_lines;
  if (job->answers.len == 0 || recorded.path == NULL
      || job->mapping.addresses == CG_ADDRESSES_IN_PROCESS)
    return;
  if (naming->describe != NULL)
    naming->describe (naming->data, id, &recorded);
  job->owns_binary = naming->lend == NULL;
  job->binary = job->owns_binary ? cg_binary_new (reader->binaries, &recorded)
                                 : naming->lend (naming->data, id);
}

static void
finish_job (Namer *self, Job *job, CgMappingId id)
{
  for (gsize i = 0; i < job->answers.len && !g_cancellable_is_cancelled (self->reader->cancellable);
       i++)
    set_symbols (self, job, i);
  if (job->binary != NULL && !g_cancellable_is_cancelled (self->reader->cancellable))
    report_search (self->reader, job, id);
  if (job->owns_binary)
    cg_binary_free (job->binary);
  cg_map_clear (&self->strings);
  cg_vec_clear (&job->answers);
  cg_vec_clear (&job->sources);
}

/* The largest job starts first, so that no thread is left alone with it at the end. */
static int
compare_jobs (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE ((*(Job *const *) b)->answers.len, (*(Job *const *) a)->answers.len);
}

static void
run_jobs (Job *jobs, gsize n_jobs, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();
  GThreadPool *pool;

  for (gsize i = 0; i < n_jobs; i++)
    if (jobs[i].binary != NULL)
      g_ptr_array_add (queue, &jobs[i]);
  if (queue->len == 0)
    return;
  g_ptr_array_sort (queue, compare_jobs);
  pool = g_thread_pool_new (ask_binary, cancellable, cg_count_cores (), FALSE, NULL);
  for (guint i = 0; i < queue->len; i++)
    g_thread_pool_push (pool, queue->pdata[i], NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
}

void
cg_name_frames (CgReader *reader, const CgFrameNaming *naming)
{
  const CgProfile *profile = reader->builder->profile;
  gsize n_jobs = profile->mappings.len;
  g_autofree Job *jobs = cg_bulk_new0 (Job, n_jobs + 1);
  Namer self = { reader };

  for (CgFrameId id = 0; id < profile->frames.len; id++)
    if (profile->frames.data[id].mapping != CG_NONE && cg_frame_is_unnamed (profile, id))
      cg_vec_push (&jobs[profile->frames.data[id].mapping].answers,
                   (Answer){ id, profile->frames.data[id].address });
  for (CgMappingId id = 0; id < n_jobs; id++)
    prepare_job (&jobs[id], reader, naming, id);
  run_jobs (jobs, n_jobs, reader->cancellable);
  for (CgMappingId id = 0; id < n_jobs; id++)
    finish_job (&self, &jobs[id], id);
  cg_map_clear (&self.functions);
  cg_vec_clear (&self.chain);
}
