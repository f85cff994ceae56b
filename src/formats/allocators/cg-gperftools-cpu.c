/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The CPU profiles of gperftools: words of the recording machine, and then its mappings as text. */

#include "formats/allocators/cg-address-stacks.h"
#include "formats/common/cg-format.h"
#include "formats/common/cg-reader-names.h"
#include "model/cg-units.h"

/* The header is 0, 3, a version of 0, the period in microseconds and 0. */
#define N_HEADER_WORDS 5
#define PERIOD_WORD 3
#define MAX_DEPTH 65536

typedef struct
{
  guint size; /* 0 if the bytes are no such profile */
  gboolean is_big_endian;
} WordKind;

static guint64
get_word (const char *words, gsize index, WordKind kind)
{
  const guint8 *bytes = (const guint8 *) words + index * kind.size;
  guint64 word = 0;

  for (guint i = 0; i < kind.size; i++)
    word = word << 8 | bytes[kind.is_big_endian ? i : kind.size - 1 - i];
  return word;
}

static WordKind
find_word_kind (CgText head)
{
  static const WordKind kinds[] = { { 8, FALSE }, { 4, FALSE }, { 8, TRUE }, { 4, TRUE } };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (head.length >= N_HEADER_WORDS * kinds[i].size && get_word (head.data, 0, kinds[i]) == 0
        && get_word (head.data, 1, kinds[i]) == 3 && get_word (head.data, 2, kinds[i]) == 0
        && get_word (head.data, PERIOD_WORD, kinds[i]) > 0
        && get_word (head.data, 4, kinds[i]) == 0)
      return kinds[i];
  return (WordKind){ 0 };
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return find_word_kind (head).size > 0 ? CG_SNIFF_YES : CG_SNIFF_NO;
}

/* All addresses but the first are return addresses. The profiler may also find the first one again
 * on the stack. */
static void
add_stack (CgAddressStacks *stacks, const char *words, guint64 depth, WordKind kind)
{
  for (guint64 i = 0; i < depth; i++)
    if (i != 1 || get_word (words, 1, kind) != get_word (words, 0, kind))
      cg_vec_push (&stacks->addresses, get_word (words, i, kind) - (i > 0));
  cg_address_stacks_end (stacks);
}

/* A record is a count, a depth and that many addresses. One with a count of 0 ends them. */
static gboolean
read_records (CgAddressStacks *stacks, WordKind kind, CgNumbers *counts, GError **error)
{
  CgInput *input = stacks->reader->input;

  while (cg_input_need (input, 2 * kind.size))
    {
      guint64 count = get_word (input->pos, 0, kind), depth = get_word (input->pos, 1, kind);

      if (depth > MAX_DEPTH || count > G_MAXINT64)
        return cg_input_fail (input, error, _ ("a record is damaged"));
      if (!cg_input_need (input, (2 + depth) * kind.size))
        break;
      if (count > 0)
        {
          add_stack (stacks, input->pos + 2 * kind.size, depth, kind);
          cg_vec_push (counts, count);
        }
      input->pos += (2 + depth) * kind.size;
      if (count == 0)
        {
          cg_address_stacks_read_maps (stacks);
          return TRUE;
        }
    }
  cg_reader_warn_of_cut (stacks->reader);
  return TRUE;
}

static gboolean
read_gperftools_cpu (CgReader *reader, GError **error)
{
  CgInput *input = reader->input;
  WordKind kind = find_word_kind (cg_text_between (input->pos, input->end));
  guint time_metric = cg_reader_pprof_metric (reader, "cpu", CG_UNIT_NANOSECONDS);
  guint count_metric = cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT);
  g_auto (CgAddressStacks) stacks = { reader, TRUE };
  g_auto (CgNumbers) counts = { 0 };
  g_autofree CgStackId *ids = NULL;
  g_autofree char *period_text = NULL;
  gint64 period, time;

  cg_builder_note_overflow (
      reader->builder,
      __builtin_mul_overflow (get_word (input->pos, PERIOD_WORD, kind), 1000, &period));
  input->pos += N_HEADER_WORDS * kind.size;
  if (!read_records (&stacks, kind, &counts, error))
    return FALSE;
  ids = cg_address_stacks_build (&stacks);
  for (gsize i = 0; i < stacks.ends.len && i < counts.len; i++)
    {
      cg_builder_note_overflow (reader->builder,
                                __builtin_mul_overflow (counts.data[i], period, &time));
      cg_builder_add_cost (reader->builder, ids[i], time_metric, time);
      cg_builder_add_cost (reader->builder, ids[i], count_metric, counts.data[i]);
    }
  period_text = cg_units_format (&cg_time_metric, period, CG_STYLE_PLAIN);
  cg_builder_add_fact (reader->builder, _ ("Sampling period"), period_text);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 102, N_ ("Time, where perf is not allowed, with gperftools"),
    "CPUPROFILE=program.prof LD_PRELOAD=libprofiler.so.0 ./program" },
  { 0 },
};

const CgFormat cg_gperftools_cpu_format = {
  .name = "gperftools-cpu",
  .title = N_ ("gperftools CPU profile"),
  .sniff = sniff,
  .read = read_gperftools_cpu,
  .recipes = recipes,
};
