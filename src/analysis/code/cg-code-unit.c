/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-code-unit.h"

#include "analysis/code/cg-code-listing.h"
#include "analysis/source/cg-module-binary.h"
#include "base/containers/cg-bisect.h"
#include "base/io/cg-file-time.h"
#include "symbols/binaries/cg-frame-address.h"

/* An inlined function can lie in thousands of others. Beyond this much code, the rest of its
 * addresses are listed without their text. */
#define MAX_CODE_SIZE (1 << 20)

static gboolean
link_address (const CgCodeUnit *self, guint64 address, guint64 *linked)
{
  return self->binary != NULL
         && cg_frame_address_link (self->binary,
                                   self->mapping != CG_NONE
                                       ? self->profile->mappings.data[self->mapping].addresses
                                       : CG_ADDRESSES_AS_LINKED,
                                   address, linked);
}

static const CgKeptInstruction *
find_instruction (const CgCodeUnit *self, guint64 address)
{
  gsize found = cg_bisect (i, 0, self->listing.n_instructions,
                           cg_code_unit_get_instruction (self, i)->end <= address);

  return found < self->listing.n_instructions
                 && cg_code_unit_get_instruction (self, found)->address <= address
             ? cg_code_unit_get_instruction (self, found)
             : NULL;
}

guint64
cg_code_unit_locate (const CgCodeUnit *self, guint64 address)
{
  const CgKeptInstruction *instruction;
  guint64 linked = address + self->listing.bias;

  if (self->binary != NULL && !link_address (self, address, &linked))
    return address;
  instruction = find_instruction (self, linked);
  return instruction != NULL ? instruction->address : linked;
}

static int
compare_addresses (const void *a, const void *b)
{
  return CG_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

/* The whole of each function that holds an address. */
static CgAddressRanges
find_ranges (const CgCodeUnit *self, GCancellable *cancellable)
{
  const CgSymbolTable *symbols = cg_binary_get_symbols (self->binary, cancellable);
  g_autofree guint64 *sorted =
      g_memdup2 (self->addresses.data, self->addresses.len * sizeof (guint64));
  CgAddressRanges ranges = { 0 };
  guint64 size = 0, end = 0;

  qsort (sorted, self->addresses.len, sizeof *sorted, compare_addresses);
  for (gsize i = 0; i < self->addresses.len; i++)
    {
      CgAddressRange range;
      guint64 address;

      if (link_address (self, sorted[i], &address) && address >= end
          && (cg_symbol_table_find_range (symbols, address, &range)
              || cg_binary_find_unwound_range (self->binary, address, &range))
          && range.start >= end && cg_binary_get_code (self->binary, range) != NULL
          && size + range.end - range.start <= MAX_CODE_SIZE)
        {
          cg_vec_push (&ranges, range);
          size += range.end - range.start;
          end = range.end;
        }
    }
  return ranges;
}

/* Callgrind does not say which build it ran. Another would hardly have an instruction at every one
 * of its addresses, on the same line. Valgrind and libdw differ on a few lines, so most will do. */
static gboolean
fits_profile (const CgCodeUnit *self)
{
  CgSourceFrames frames = { 0 };
  gsize n_other_lines = 0;
  gboolean fits = TRUE;

  for (gsize i = 0; i < self->addresses.len && fits; i++)
    {
      const CgKeptInstruction *instruction = find_instruction (self, self->addresses.data[i]);

      fits = instruction == NULL || instruction->address == self->addresses.data[i];
      frames.len = 0;
      cg_binary_find_lines (self->binary, self->addresses.data[i], &frames);
      n_other_lines += self->lines.data[i] > 0 && cg_vec_last (&frames).line > 0
                       && cg_vec_last (&frames).line != self->lines.data[i];
    }
  cg_vec_clear (&frames);
  return fits && n_other_lines * 4 <= self->addresses.len;
}

static void
reject_binary (CgCodeUnit *self)
{
  g_clear_pointer (&self->binary, cg_binary_free);
  g_clear_pointer (&self->own_code, cg_kept_code_free);
  self->code = NULL;
  self->listing = (CgKeptUnit){ 0 };
  self->trouble = g_strdup_printf (
      _ ("“%s” is not the build that was recorded, so only addresses are listed."), self->module);
}

static void
open_binary (CgCodeUnit *self, const CgBinarySearch *search)
{
  const CgElfFile *file;

  if (self->module == NULL
      || (self->mapping != CG_NONE
          && self->profile->mappings.data[self->mapping].addresses == CG_ADDRESSES_IN_PROCESS))
    {
      self->trouble = g_strdup (
          _ ("The profile does not tie these addresses to a file, so only they are listed."));
      return;
    }
  self->binary = self->mapping != CG_NONE
                     ? cg_module_binary_open_recorded (self->profile, self->mapping, search)
                     : cg_module_binary_open_current (self->module, search);
  if (self->binary == NULL)
    {
      self->trouble = g_strdup_printf (
          _ ("The recorded build of “%s” was not found, so only addresses are listed."),
          self->module);
      return;
    }
  /* A copy that the user has pointed to is as new as the copying. */
  file = cg_binary_get_file (self->binary);
  if (self->mapping == CG_NONE && g_strcmp0 (file->path, self->module) == 0
      && cg_file_time (&file->info) > self->profile->recorded_at)
    reject_binary (self);
}

static void
begin_listing (CgCodeUnit *self)
{
  const CgElfFile *file = cg_binary_get_file (self->binary);
  guint64 linked;

  self->code = self->own_code = cg_kept_code_new ();
  self->listing.mapping = self->mapping != CG_NONE ? 0 : CG_NONE;
  self->listing.build = cg_strings_intern (&self->own_code->strings, file->build_id ?: file->path ?: self->module, -1);
  if (link_address (self, self->addresses.data[0], &linked))
    self->listing.bias = linked - self->addresses.data[0];
}

void
cg_code_unit_read (CgCodeUnit *self, const CgCodeSearch *search, CgSyntax syntax,
                   gboolean spells_both, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_auto (CgNumbers) real_addresses = { 0 };
  CgAddressRanges ranges;
  guint64 linked;

  open_binary (self, &search->binaries);
  if (self->binary == NULL)
    return;
  begin_listing (self);
  for (gsize i = 0; i < self->real_addresses.len; i++)
    if (link_address (self, self->real_addresses.data[i], &linked))
      cg_vec_push (&real_addresses, linked);
  ranges = find_ranges (self, cancellable);
  if (ranges.len == 0)
    self->trouble = g_strdup_printf (
        _ ("The code of this function was not found in “%s”, so only addresses are listed."),
        self->module);
  else if (!cg_code_listing_make (
               &(CgListingOrder){ self->binary, &ranges, self->function_name,
                                  self->mapping != CG_NONE ? &real_addresses : NULL, syntax,
                                  spells_both },
               self->own_code, cancellable, &error))
    self->trouble = g_strdup (error->message);
  self->listing.n_instructions = self->own_code->instructions.len;
  cg_vec_push (&self->own_code->units, self->listing);
  if (self->trouble == NULL && self->mapping == CG_NONE && !fits_profile (self))
    reject_binary (self);
  cg_vec_clear (&ranges);
}

gboolean
cg_code_unit_restore (CgCodeUnit *self, const guint32 *joined, guint32 function)
{
  const CgKeptCode *code = self->profile->kept_code;
  const CgKeptUnit *found = NULL;

  for (gsize i = 0; code != NULL && i < code->units.len; i++)
    {
      const CgKeptUnit *unit = &code->units.data[i];

      if (joined[unit->function] != function || unit->mapping != self->mapping)
        continue;
      /* Call graphs of different builds were added up, so no one listing fits their addresses. */
      if (found != NULL && found->build != unit->build)
        return FALSE;
      found = unit;
    }
  if (found == NULL)
    return FALSE;
  self->code = code;
  self->listing = *found;
  return TRUE;
}

void
cg_code_unit_keep (const CgCodeUnit *self, CgFunctionId function, CgKeptCode *code)
{
  guint64 linked;

  /* Without the binary, one number has to turn each address into objdump's. */
  for (gsize i = 0; i < self->addresses.len; i++)
    if (!link_address (self, self->addresses.data[i], &linked)
        || linked != self->addresses.data[i] + self->listing.bias)
      return;
  if (self->own_code != NULL && self->trouble == NULL)
    cg_kept_code_append (code, self->own_code, &function, &self->mapping);
}

void
cg_code_unit_clear (CgCodeUnit *self)
{
  cg_vec_clear (&self->addresses);
  cg_vec_clear (&self->lines);
  g_clear_pointer (&self->binary, cg_binary_free);
  cg_vec_clear (&self->real_addresses);
  g_clear_pointer (&self->own_code, cg_kept_code_free);
  g_free (self->trouble);
}
