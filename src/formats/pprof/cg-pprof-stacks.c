/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns pprof's locations into frames and its stacks into sites, less what `drop_frames` cuts. */

#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-sampled.h"
#include "formats/pprof/cg-pprof-private.h"

#define ANONYMOUS "(anonymous namespace)"
#define CALL_OPERATOR "operator()"

/* How far `drop_frames` has got, on the way in from a stack's outermost frame. */
typedef enum
{
  LEADING, /* all frames so far are droppable, and those are kept */
  KEEPING,
  DROPPING,
} Phase;

/* What a location becomes when it is entered in some phase. */
typedef struct
{
  CgFrameId frame; /* CG_NONE if all of it is dropped */
  Phase next;
  gboolean is_known;
} ResolvedLocation;

typedef struct
{
  CgPprof *pprof;
  GRegex *drop, *keep;
  CgMap droppable; /* by name */
  CgMap functions; /* by row and module */
  CgIds mappings;
  CG_VEC (CgSymbol) chain;
  ResolvedLocation *resolved_locations; /* two for each location: LEADING and KEEPING */
} Resolver;

static void
resolver_clear (Resolver *self)
{
  g_clear_pointer (&self->drop, g_regex_unref);
  g_clear_pointer (&self->keep, g_regex_unref);
  cg_map_clear (&self->droppable);
  cg_map_clear (&self->functions);
  cg_vec_clear (&self->mappings);
  cg_vec_clear (&self->chain);
  g_free (self->resolved_locations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Resolver, resolver_clear)

static void
give_up_dropping (Resolver *self)
{
  cg_reader_warn (
      self->pprof->reader,
      _ ("the profile’s pattern of frames to drop cannot be used, so frames were kept"));
  g_clear_pointer (&self->drop, g_regex_unref);
}

static void
compile (Resolver *self, guint field, GRegex **regex)
{
  const char *pattern = cg_pprof_text (self->pprof, self->pprof->numbers[field]);
  /* The patterns are written for an engine that never backtracks, and could take exponential time
   * here without a limit. */
  g_autofree char *whole = g_strdup_printf ("(*LIMIT_MATCH=100000)^(?:%s)\\z", pattern);

  if (*pattern != '\0' && (*regex = g_regex_new (whole, 0, 0, NULL)) == NULL)
    give_up_dropping (self);
}

/* Returns @name without a leading dot and without its parameter list. */
static CgText
get_bare_name (const char *name)
{
  const char *start = name + (name[0] == '.'), *end = start;

  while (*end != '\0')
    if (strncmp (end, ANONYMOUS, strlen (ANONYMOUS)) == 0)
      end += strlen (ANONYMOUS);
    else if (strncmp (end, CALL_OPERATOR, strlen (CALL_OPERATOR)) == 0)
      end += strlen (CALL_OPERATOR);
    else if (*end != '(')
      end++;
    else
      break;
  return cg_text_between (start, end);
}

static gboolean
matches (Resolver *self, GRegex *regex, CgText name)
{
  g_autoptr (GError) error = NULL;
  gboolean is_match =
      regex != NULL && g_regex_match_full (regex, name.data, name.length, 0, 0, NULL, &error);

  if (error != NULL || !cg_pprof_may_continue (self->pprof, 0))
    give_up_dropping (self);
  return is_match;
}

static gboolean
is_droppable (Resolver *self, CgFunctionId function)
{
  const CgProfile *profile = self->pprof->builder->profile;
  CgStringId name = profile->functions.data[function].name;
  guint32 answer = cg_map_get (&self->droppable, name);

  if (self->drop != NULL && answer == CG_NONE)
    {
      CgText bare = get_bare_name (cg_profile_string (profile, name));

      answer = matches (self, self->drop, bare) && !matches (self, self->keep, bare);
      cg_map_set (&self->droppable, name, answer);
    }
  return self->drop != NULL && answer;
}

static CgSymbol
resolve_line (Resolver *self, const CgPprofLine *line, CgStringId module)
{
  CgPprof *pprof = self->pprof;
  guint32 row = cg_id_map_get (&pprof->function_rows, line->function_id);
  const CgPprofFunction *function = &pprof->functions.data[row];
  CgStringId name =
      cg_pprof_string (pprof, function->name) ?: cg_pprof_string (pprof, function->system_name);
  CgStringId file = cg_pprof_string (pprof, function->file);
  CgFunctionId id = cg_map_get (&self->functions, cg_pair (row, module));

  if (id == CG_NONE)
    {
      /* The file is part of the identity, as every Python class has its own "__init__". */
      id = name != CG_NO_STRING
               ? cg_reader_function_or_stand_in (pprof->reader, name, module, file, file)
               : cg_reader_unknown_function (pprof->reader, module);
      cg_map_set (&self->functions, cg_pair (row, module), id);
    }
  return (CgSymbol){ id, file, cg_sampled_line (line->number) };
}

/* CG_NONE if the location has no mapping, or one that is not defined. */
static CgMappingId
find_mapping (Resolver *self, const CgPprofLocation *location)
{
  guint32 row = cg_id_map_get (&self->pprof->mapping_rows, location->mapping_id);

  return row != CG_NONE ? self->mappings.data[row] : CG_NONE;
}

/* A location without a mapping keeps its address. */
static guint64
find_file_offset (CgPprof *pprof, const CgPprofLocation *location)
{
  guint32 row = cg_id_map_get (&pprof->mapping_rows, location->mapping_id);

  if (row == CG_NONE || location->address < pprof->mappings.data[row].start)
    return location->address;
  return location->address - pprof->mappings.data[row].start + pprof->mappings.data[row].offset;
}

static ResolvedLocation
resolve_location (Resolver *self, const CgPprofLocation *location, Phase phase)
{
  CgPprof *pprof = self->pprof;
  CgMappingId mapping = find_mapping (self, location);
  CgStringId module =
      mapping != CG_NONE ? pprof->builder->profile->mappings.data[mapping].path : CG_NO_STRING;
  CgFrameId frame;

  self->chain.len = 0;
  if (location->n_lines == 0)
    {
      cg_vec_push (&self->chain, (CgSymbol){ cg_reader_unknown_function (pprof->reader, module) });
      phase = KEEPING;
    }
  for (guint32 i = location->n_lines;
       i-- > 0 && phase != DROPPING && self->chain.len <= CG_MAX_SYMBOLS_PER_FRAME;)
    {
      CgSymbol symbol = resolve_line (self, &pprof->lines.data[location->first_line + i], module);

      if (!is_droppable (self, symbol.function))
        phase = KEEPING;
      else if (phase == KEEPING)
        phase = DROPPING;
      if (phase != DROPPING)
        cg_vec_push (&self->chain, symbol);
    }
  if (self->chain.len == 0)
    return (ResolvedLocation){ CG_NONE, DROPPING, TRUE };

  frame = cg_builder_append_frame (pprof->builder, mapping, find_file_offset (pprof, location));
  cg_builder_set_symbols (pprof->builder, frame, self->chain.data, self->chain.len);
  return (ResolvedLocation){ frame, phase, TRUE };
}

static void
check_location (CgPprof *self, const CgPprofLocation *location)
{
  unsigned long long id = location->id;

  if (!location->is_defined)
    cg_pprof_fail (self, _ ("a sample refers to location %llu, which is not defined"), id);
  if (location->mapping_id != 0
      && cg_id_map_get (&self->mapping_rows, location->mapping_id) == CG_NONE)
    cg_reader_warn (self->reader,
                    _ ("some functions have no module, as their mapping is not defined"));
  for (guint32 i = 0; i < location->n_lines; i++)
    {
      guint64 function = self->lines.data[location->first_line + i].function_id;

      if (cg_id_map_get (&self->function_rows, function) == CG_NONE)
        cg_pprof_fail (self, _ ("location %llu refers to function %llu, which is not defined"), id,
                       (unsigned long long) function);
    }
}

void
cg_pprof_add_sites (CgPprof *self, CgIds *sites)
{
  g_auto (Resolver) resolver = { .pprof = self,
                                 .resolved_locations =
                                     cg_bulk_new0 (ResolvedLocation, self->locations.len * 2) };
  g_autofree guint8 *phases = cg_bulk_new (guint8, self->paths.nodes.len + 1);

  compile (&resolver, CG_PPROF_DROP_FRAMES, &resolver.drop);
  if (resolver.drop != NULL)
    compile (&resolver, CG_PPROF_KEEP_FRAMES, &resolver.keep);
  for (gsize i = 0; i < self->mappings.len && cg_pprof_may_continue (self, i); i++)
    cg_vec_push (
        &resolver.mappings,
        cg_builder_mapping (self->builder,
                            &(CgMapping){ cg_pprof_string (self, self->mappings.data[i].path),
                                          cg_pprof_string (self, self->mappings.data[i].build_id),
                                          .addresses = CG_ADDRESSES_IN_FILE }));
  for (gsize i = 0; i < self->locations.len && cg_pprof_may_continue (self, i); i++)
    check_location (self, &self->locations.data[i]);

  cg_vec_reserve (sites, self->paths.nodes.len);
  for (gsize i = 0; i < self->paths.nodes.len && cg_pprof_may_continue (self, i); i++)
    {
      CgTrieNode node = self->paths.nodes.data[i];
      CgSiteId site = node.parent != CG_NONE ? sites->data[node.parent] : CG_NONE;
      Phase phase = node.parent != CG_NONE  ? phases[node.parent]
                    : resolver.drop != NULL ? LEADING
                                            : KEEPING;

      if (phase != DROPPING)
        {
          ResolvedLocation *resolved = &resolver.resolved_locations[(gsize) node.key * 2 + phase];

          if (!resolved->is_known)
            *resolved = resolve_location (&resolver, &self->locations.data[node.key], phase);
          if (resolved->frame != CG_NONE)
            site = cg_builder_append_site (self->builder, site, resolved->frame);
          phase = resolved->next;
        }
      phases[i] = phase;
      cg_vec_push (sites, site);
    }
  cg_name_frames (self->reader, &(CgFrameNaming){ .finds_lines = TRUE });
}
