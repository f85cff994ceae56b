/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-losses.h"

#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define DATA_OFFSET_AT 40
#define DATA_SIZE_AT 48
#define RECORD_HEADER_SIZE 8
/* In a record's flags: the user's own filter dropped these samples. */
#define DROPPED_BY_FILTER (1 << 15)

typedef enum
{
  RECORD_LOST_SAMPLES = 13,
  RECORD_TRACING_DATA = 66,
  RECORD_AUXTRACE = 71,
} RecordType;

typedef struct
{
  CgInput *input;
  gboolean is_big_endian;
} PerfFile;

static void
add_loss (CgPerfLosses *losses, guint64 *sum, guint64 count)
{
  losses->has_lost = TRUE;
  *sum += MIN (count, G_MAXUINT64 - *sum);
}

/* The count ends the line: "PERF_RECORD_LOST lost 9". */
void
cg_perf_losses_read_text (CgPerfLosses *losses, CgText record)
{
  const char *end = record.data + record.length;
  const char *digits = end;
  guint64 count = 0;

  if (!cg_text_has_prefix (record, "PERF_RECORD_LOST"))
    return;
  while (g_ascii_isdigit (digits[-1]))
    digits--;
  if (digits == end || !cg_scan_decimal (&digits, &count))
    count = 0;
  add_loss (losses,
            cg_text_has_prefix (record, "PERF_RECORD_LOST_SAMPLES") ? &losses->n_samples
                                                                    : &losses->n_records,
            count);
}

/* The number of @size bytes that starts @offset bytes into what is unread. */
static guint64
peek_number (const PerfFile *file, gsize offset, gsize size)
{
  const guint8 *bytes = (const guint8 *) file->input->pos + offset;
  guint64 number = 0;

  for (gsize i = 0; i < size; i++)
    number = number << 8 | bytes[file->is_big_endian ? i : size - 1 - i];
  return number;
}

/* FALSE if the record is not whole. */
static gboolean
read_record (const PerfFile *file, CgPerfLosses *losses)
{
  guint64 size, payload_size = 0;

  if (!cg_input_need (file->input, RECORD_HEADER_SIZE))
    return FALSE;
  size = peek_number (file, 6, 2);
  if (size < RECORD_HEADER_SIZE || !cg_input_need (file->input, size))
    return FALSE;

  switch (peek_number (file, 0, 4))
    {
    case RECORD_LOST_SAMPLES:
      if ((peek_number (file, 4, 2) & DROPPED_BY_FILTER) == 0 && peek_number (file, 8, 8) > 0)
        add_loss (losses, &losses->n_samples, peek_number (file, 8, 8));
      break;
    /* These two are followed by bytes that their size does not count. */
    case RECORD_TRACING_DATA:
      payload_size = peek_number (file, 8, 4);
      break;
    case RECORD_AUXTRACE:
      payload_size = peek_number (file, 8, 8);
      break;
    default:
      break;
    }
  file->input->pos += size;
  return cg_input_skip (file->input, payload_size);
}

/* FALSE if the records end early. */
static gboolean
read_records (const PerfFile *file, CgPerfLosses *losses)
{
  CgInput *input = file->input;
  guint64 start, size;

  if (peek_number (file, 8, 8) == PIPE_HEADER_SIZE)
    {
      input->pos += PIPE_HEADER_SIZE;
      while (!cg_input_at_end (input))
        if (!read_record (file, losses))
          return FALSE;
      return TRUE;
    }

  if (!cg_input_need (input, FILE_HEADER_SIZE))
    return FALSE;
  start = peek_number (file, DATA_OFFSET_AT, 8);
  size = peek_number (file, DATA_SIZE_AT, 8);
  /* The size is still 0 where perf was killed before it could go back to write it. */
  if (size == 0 || !cg_input_skip (input, start))
    return FALSE;
  while (cg_input_get_offset (input) - start < size)
    if (!read_record (file, losses))
      return FALSE;
  return TRUE;
}

void
cg_perf_losses_read_file (CgPerfLosses *losses, const char *path, GCancellable *cancellable)
{
  g_autoptr (CgInput) input = cg_input_open (path, NULL, cancellable, NULL);

  if (input == NULL || !cg_input_need (input, PIPE_HEADER_SIZE))
    return;
  /* A perf that does print these records must not have them counted twice. */
  losses->n_samples = 0;
  losses->is_cut |= !read_records (&(PerfFile){ input, input->pos[0] == '2' }, losses);
}

void
cg_perf_losses_warn (const CgPerfLosses *losses, CgReader *reader)
{
  if (losses->is_cut)
    cg_reader_warn_of_cut (reader);
  if (losses->has_lost)
    cg_reader_warn_of_loss (reader, MAX (losses->n_records, losses->n_samples),
                            _ ("perf lost some samples while it recorded; a lower frequency (-F) "
                               "or a larger buffer (-m) avoids that"));
}
