/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-query-variant.h"

#define VERSION 1

/* A filter is its kind, how it matches, its text and perhaps its function. */
#define FILTER_TYPE "(ssaym" CG_FUNCTION_KEY_TYPE ")"

/* Words are stored in place of the enumerations' numbers, so that those may change. */
static const char *const kind_names[] = { "focus", "exclude", "hide",  "thread", "process",
                                          "heap",  "part",    "label", NULL };
static const char *const match_names[] = { "pattern", "name", "module", "function", NULL };
static const char *const side_names[] = { "after", "before", "both", NULL };

static const struct
{
  const char *name;
  gsize offset;
} switches[] = {
  { "hides-system", offsetof (CgQuery, hides_system) },
  { "merges-inlined", offsetof (CgQuery, merges_inlined) },
  { "collapses-recursion", offsetof (CgQuery, collapses_recursion) },
  { "counts-held", offsetof (CgQuery, counts_held) },
  { "normalizes", offsetof (CgQuery, normalizes) },
};

static GVariant *
pack_filters (const CgQuery *query)
{
  GVariantBuilder filters;

  g_variant_builder_init (&filters, G_VARIANT_TYPE ("a" FILTER_TYPE));
  for (guint i = 0; i < query->filters->len; i++)
    {
      const CgFilter *filter = cg_query_get_filter (query, i);

      g_variant_builder_add (
          &filters, "(ss^aym@" CG_FUNCTION_KEY_TYPE ")", kind_names[filter->kind],
          match_names[filter->match], filter->text,
          filter->function != NULL ? cg_function_key_to_variant (filter->function) : NULL);
    }
  return g_variant_builder_end (&filters);
}

GVariant *
cg_query_to_variant (const CgQuery *query)
{
  GVariantDict fields;

  g_variant_dict_init (&fields, NULL);
  g_variant_dict_insert (&fields, "ranges", "(xxxx)", query->ranges[CG_AFTER].from,
                         query->ranges[CG_AFTER].until, query->ranges[CG_BEFORE].from,
                         query->ranges[CG_BEFORE].until);
  g_variant_dict_insert (&fields, "snapshots", "(uu)", query->snapshots[CG_AFTER],
                         query->snapshots[CG_BEFORE]);
  g_variant_dict_insert (&fields, "blocks", "(xxxxb)", query->blocks.least_size,
                         query->blocks.most_size, query->blocks.least_lifetime,
                         query->blocks.most_lifetime, query->blocks.counts_steps);
  g_variant_dict_insert_value (&fields, "filters", pack_filters (query));
  g_variant_dict_insert_value (
      &fields, "formulas",
      g_variant_new_bytestring_array ((const char *const *) query->formulas->pdata,
                                      query->formulas->len));
  g_variant_dict_insert (&fields, "side", "s", side_names[query->side]);
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_variant_dict_insert (&fields, switches[i].name, "b",
                           G_STRUCT_MEMBER (gboolean, query, switches[i].offset));
  return g_variant_new ("(u@a{sv})", VERSION, g_variant_dict_end (&fields));
}

static guint
find_name (const char *const *names, const char *name)
{
  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], name))
      return i;
  return CG_NONE;
}

static gboolean
unpack_filter (CgQuery *query, GVariant *filter)
{
  const char *kind_name, *match_name, *text;
  g_autoptr (GVariant) function = NULL;
  g_autoptr (CgFunctionKey) key = NULL;
  guint kind, match;

  g_variant_get (filter, "(&s&s^&aym@" CG_FUNCTION_KEY_TYPE ")", &kind_name, &match_name, &text,
                 &function);
  kind = find_name (kind_names, kind_name);
  match = find_name (match_names, match_name);
  if (kind == CG_NONE || match == CG_NONE || (match == CG_MATCH_FUNCTION) != (function != NULL)
      || (match == CG_MATCH_PATTERN && !g_utf8_validate (text, -1, NULL)))
    return FALSE;
  if (function == NULL)
    cg_query_add_filter (query, kind, match, text);
  else
    {
      key = cg_function_key_from_variant (function);
      cg_query_add_function_filter (query, kind, key);
    }
  return TRUE;
}

CgQuery *
cg_query_from_variant (GVariant *variant)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (GVariant) fields = NULL;
  g_autoptr (GVariant) filters = NULL;
  g_autofree const char **formulas = NULL;
  const char *side = side_names[CG_NET];
  guint32 version;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE ("(ua{sv})")))
    return NULL;
  g_variant_get (variant, "(u@a{sv})", &version, &fields);
  g_variant_lookup (fields, "side", "&s", &side);
  if (version != VERSION || find_name (side_names, side) == CG_NONE)
    return NULL;

  query->side = find_name (side_names, side);
  g_variant_lookup (fields, "ranges", "(xxxx)", &query->ranges[CG_AFTER].from,
                    &query->ranges[CG_AFTER].until, &query->ranges[CG_BEFORE].from,
                    &query->ranges[CG_BEFORE].until);
  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_variant_lookup (fields, switches[i].name, "b", G_STRUCT_MEMBER_P (query, switches[i].offset));
  g_variant_lookup (fields, "snapshots", "(uu)", &query->snapshots[CG_AFTER],
                    &query->snapshots[CG_BEFORE]);
  g_variant_lookup (fields, "blocks", "(xxxxb)", &query->blocks.least_size,
                    &query->blocks.most_size, &query->blocks.least_lifetime,
                    &query->blocks.most_lifetime, &query->blocks.counts_steps);
  g_variant_lookup (fields, "formulas", "^a&ay", &formulas);
  for (guint i = 0; formulas != NULL && formulas[i] != NULL; i++)
    g_ptr_array_add (query->formulas, g_utf8_make_valid (formulas[i], -1));
  /* The variant may come from a file that somebody else has made. */
  for (CgRange *range = query->ranges; range < query->ranges + G_N_ELEMENTS (query->ranges);
       range++)
    if (range->from < 0 || range->until < range->from)
      *range = CG_WHOLE_RANGE;

  filters = g_variant_lookup_value (fields, "filters", G_VARIANT_TYPE ("a" FILTER_TYPE));
  for (gsize i = 0; filters != NULL && i < g_variant_n_children (filters); i++)
    {
      g_autoptr (GVariant) filter = g_variant_get_child_value (filters, i);

      if (!unpack_filter (query, filter))
        return NULL;
    }
  return g_steal_pointer (&query);
}
