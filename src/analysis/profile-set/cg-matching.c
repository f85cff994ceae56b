/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Modules are paired first, then functions, each by ever looser keys. Only what is still unpaired
 * takes part in a round, and only a key that is unique on both sides pairs anything. */

#include "analysis/profile-set/cg-matching.h"

#include "base/cg-text.h"
#include "base/containers/cg-map.h"
#include "symbols/names/cg-short-name.h"

#define AMBIGUOUS (CG_NONE - 1)
/* Stands as the partner of a jitted function that is left out of the matching, because an
 * earlier one of the same name represents it. See find_twins(). */
#define HAS_TWIN (CG_NONE - 2)
/* How many folders of a source file's path may be needed to tell it from its namesakes. */
#define MAX_FOLDERS 3

typedef struct _Matching Matching;

/* Writes the key of an item. An empty key pairs with nothing. */
typedef void (*KeyFunc) (const Matching *self, CgSide side, guint32 item, GString *key);

typedef struct
{
  gsize n[2];
  guint32 *partners[2]; /* CG_NONE while unpaired */
} Items;

struct _Matching
{
  CgProfileSet *profile_set;
  GCancellable *cancellable; /* once it is cancelled, nothing more is paired */
  CgIds module_paths[2];
  guint32 *module_of_string[2];
  Items modules;
  Items functions;
  guint32 jit_module[2]; /* all of a side's JIT modules count as this one; or CG_NONE */
  CgMap twins[2];        /* for a jitted function, the first one of the same name */
  guint n_folders;       /* how many folders count as part of a file's name in this round */
};

static void
items_init (Items *items, gsize n_after, gsize n_before)
{
  *items =
      (Items){ { n_after, n_before }, { cg_bulk_new_ids (n_after), cg_bulk_new_ids (n_before) } };
}

static void
pair (Items *items, guint32 after, guint32 before)
{
  items->partners[CG_AFTER][after] = before;
  items->partners[CG_BEFORE][before] = after;
}

static void
pair_unique (const Matching *self, Items *items, KeyFunc make_key)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_auto (CgStrings) keys;
  CgIds owners[2] = { { 0 } };

  cg_strings_init (&keys);
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && (side == CG_AFTER || owners[CG_AFTER].len > 0);
       side++)
    for (guint32 item = 0; item < items->n[side] && !cg_is_cancelled_at (self->cancellable, item);
         item++)
      {
        CgStringId id;

        if (items->partners[side][item] != CG_NONE)
          continue;
        make_key (self, side, item, g_string_truncate (key, 0));
        id = cg_strings_intern (&keys, key->str, key->len);
        cg_vec_extend (&owners[side], id + 1, 0xff);
        g_assert (owners[side].data != NULL);
        owners[side].data[id] = owners[side].data[id] == CG_NONE ? item : AMBIGUOUS;
      }

  for (gsize id = 1; id < MIN (owners[CG_AFTER].len, owners[CG_BEFORE].len); id++)
    if (owners[CG_AFTER].data[id] < AMBIGUOUS && owners[CG_BEFORE].data[id] < AMBIGUOUS)
      pair (items, owners[CG_AFTER].data[id], owners[CG_BEFORE].data[id]);
  cg_vec_clear (&owners[CG_AFTER]);
  cg_vec_clear (&owners[CG_BEFORE]);
}

/* Modules */

static const char *
get_path (const Matching *self, CgSide side, guint32 module)
{
  return cg_profile_string (self->profile_set->profiles[side],
                            self->module_paths[side].data[module]);
}

static void
by_path (const Matching *self, CgSide side, guint32 module, GString *key)
{
  g_string_append (key, get_path (self, side, module));
}

static void
by_file_name (const Matching *self, CgSide side, guint32 module, GString *key)
{
  g_string_append (key, cg_path_get_base (get_path (self, side, module)));
}

/* "libfoo-1.2.so.3" is "libfoo.so", and Cargo's "app-0123456789abcdef" is "app". */
static void
by_unversioned_name (const Matching *self, CgSide side, guint32 module, GString *key)
{
  const char *at = cg_path_get_base (get_path (self, side, module));
  gboolean is_library = strstr (at, ".so") != NULL || strstr (at, ".dylib") != NULL;

  while (*at != '\0')
    if (*at == '-' && strspn (at + 1, "0123456789abcdef") == 16)
      at += 17;
    else if (is_library && (*at == '.' || *at == '-' || g_ascii_isdigit (*at))
             && g_ascii_isdigit (at[!g_ascii_isdigit (*at)]))
      at += 1 + strspn (at + 1, "0123456789");
    else
      g_string_append_c (key, *at++);
}

static void
by_being_jit (const Matching *self, CgSide side, guint32 module, GString *key)
{
  if (module == self->jit_module[side])
    g_string_append (key, "jit");
}

static void
list_modules (Matching *self, CgSide side)
{
  const CgProfile *profile = self->profile_set->profiles[side];

  self->module_of_string[side] = cg_bulk_new_ids (profile->strings.texts.len);
  self->jit_module[side] = CG_NONE;
  for (gsize i = 0; i < profile->functions.len; i++)
    {
      CgStringId path = profile->functions.data[i].module;
      guint32 module = self->module_paths[side].len;

      if (path == CG_NO_STRING || self->module_of_string[side][path] != CG_NONE)
        continue;
      if (cg_is_jit_module (cg_profile_string (profile, path)))
        module = self->jit_module[side] = MIN (self->jit_module[side], module);
      if (module == self->module_paths[side].len)
        cg_vec_push (&self->module_paths[side], path);
      self->module_of_string[side][path] = module;
    }
}

static guint32
find_unpaired_module (const Matching *self, CgSide side, const char *name)
{
  for (guint32 module = 0; module < self->modules.n[side]; module++)
    {
      const char *path = get_path (self, side, module);

      if (self->modules.partners[side][module] == CG_NONE
          && (g_str_equal (path, name) || g_str_equal (cg_path_get_base (path), name)))
        return module;
    }
  return CG_NONE;
}

static gboolean
pair_renamed (Matching *self, const char *rename, GError **error)
{
  /* Either name may contain "=" too, so each one is tried as the separator. */
  for (const char *sign = strchr (rename, '='); sign != NULL; sign = strchr (sign + 1, '='))
    {
      g_autofree char *old_name = g_strndup (rename, sign - rename);
      guint32 before = find_unpaired_module (self, CG_BEFORE, old_name);
      guint32 after = find_unpaired_module (self, CG_AFTER, sign + 1);

      if (before != CG_NONE && after != CG_NONE)
        {
          pair (&self->modules, after, before);
          return TRUE;
        }
    }
  return cg_fail (error, CG_ERROR_USAGE,
                  _ ("“%s” is not OLD=NEW, with a module of the base and one of the profile"),
                  rename);
}

/* Functions */

static const CgFunction *
get_function (const Matching *self, CgSide side, guint32 function)
{
  return &self->profile_set->profiles[side]->functions.data[function];
}

static const char *
get_text (const Matching *self, CgSide side, CgStringId id)
{
  return cg_profile_string (self->profile_set->profiles[side], id) ?: "";
}

static guint32
get_module (const Matching *self, CgSide side, guint32 function)
{
  return self->module_of_string[side][get_function (self, side, function)->module];
}

static gboolean
is_jitted (const Matching *self, CgSide side, guint32 function)
{
  return self->jit_module[side] != CG_NONE
         && get_module (self, side, function) == self->jit_module[side];
}

/* A JIT's code without a symbol is named after its module, and so after the process's id. */
static const char *
get_name (const Matching *self, CgSide side, guint32 id)
{
  const CgFunction *function = get_function (self, side, id);
  const char *name = get_text (self, side, function->name);

  if (name[0] == '[' && is_jitted (self, side, id)
      && g_str_has_prefix (name + 1, cg_path_get_base (get_text (self, side, function->module))))
    return "[JIT]";
  return name;
}

/* Starts the key with the function's module, spelt alike on both sides. If the module has no
 * partner, it leaves the key empty and returns FALSE. */
static gboolean
begin_with_module (const Matching *self, CgSide side, guint32 function, GString *key)
{
  guint32 module = get_module (self, side, function);

  if (module != CG_NONE && self->modules.partners[side][module] == CG_NONE)
    return FALSE;
  if (module != CG_NONE && side == CG_BEFORE)
    module = self->modules.partners[side][module];
  for (guint shift = 0; shift < 32; shift += 4)
    g_string_append_c (key, 'a' + (module >> shift & 15));
  return TRUE;
}

static void
append_two (GString *key, const char *first, const char *second)
{
  g_string_append (g_string_append_c (g_string_append (key, first), '\n'), second);
}

/* Returns the file's name with its last `n_folders` folders. It is empty unless the format tells
 * functions apart by their file. */
static const char *
get_file_name (const Matching *self, CgSide side, const CgFunction *function)
{
  const char *path = function->key != CG_NO_STRING ? get_text (self, side, function->file) : "";
  const char *start = cg_path_get_base (path);

  for (guint i = 0; i < self->n_folders && start > path; i++)
    do
      start--;
    while (start > path && start[-1] != '/' && start[-1] != '\\');
  return start;
}

static void
by_identity (const Matching *self, CgSide side, guint32 id, GString *key)
{
  const CgFunction *function = get_function (self, side, id);
  const CgStrings *strings = &self->profile_set->profiles[side]->strings;
  const char *name = get_name (self, side, id);
  CgText original = cg_strings_get_original (strings, function->name);

  if (!begin_with_module (self, side, id, key))
    return;
  append_two (key, name, get_text (self, side, function->key));
  /* Names that are not UTF-8 can look alike, and still differ in their bytes. */
  if (original.data != cg_strings_get (strings, function->name))
    g_string_append_len (key, original.data, original.length);
}

static void
by_name_and_file_name (const Matching *self, CgSide side, guint32 id, GString *key)
{
  const CgFunction *function = get_function (self, side, id);

  if (begin_with_module (self, side, id, key))
    append_two (key, get_text (self, side, function->name), get_file_name (self, side, function));
}

static void
by_stable_name (const Matching *self, CgSide side, guint32 id, GString *key)
{
  const CgFunction *function = get_function (self, side, id);

  if (begin_with_module (self, side, id, key))
    {
      g_autofree char *name = cg_stable_name (get_text (self, side, function->name));

      append_two (key, name, get_file_name (self, side, function));
    }
}

/* A function and the pieces that the compiler split off it share one stable name, so this key
 * adds the kind of piece. */
static void
by_stable_name_and_piece (const Matching *self, CgSide side, guint32 id, GString *key)
{
  const char *name = get_text (self, side, get_function (self, side, id)->name);

  by_stable_name (self, side, id, key);
  if (key->len > 0)
    append_two (key, strstr (name, ".part.") != NULL ? "\npart" : "\n",
                strstr (name, ".cold") != NULL ? "cold" : "");
}

static void
by_name_and_module (const Matching *self, CgSide side, guint32 id, GString *key)
{
  if (begin_with_module (self, side, id, key))
    g_string_append (key, get_text (self, side, get_function (self, side, id)->name));
}

static void
by_name (const Matching *self, CgSide side, guint32 id, GString *key)
{
  g_string_append (key, get_text (self, side, get_function (self, side, id)->name));
}

/* Two placeholders for unnamed code need not be the same code, so they get no key. */
static void
by_known_name (const Matching *self, CgSide side, guint32 id, GString *key)
{
  if (!(get_function (self, side, id)->flags & CG_FUNCTION_PLACEHOLDER))
    by_name (self, side, id, key);
}

static void
by_name_in_unpaired_module (const Matching *self, CgSide side, guint32 id, GString *key)
{
  guint32 module = get_module (self, side, id);

  if (module != CG_NONE && self->modules.partners[side][module] == CG_NONE)
    by_known_name (self, side, id, key);
}

/* Ranks how much is known of where a function comes from: 0 for a bare name, as in Cachegrind, 1
 * for a file alone, and 2 for a module. */
static guint
rank_origin (const Matching *self, CgSide side, guint32 id)
{
  if (get_module (self, side, id) != CG_NONE)
    return 2;
  return get_function (self, side, id)->key != CG_NO_STRING;
}

/* A reader may find a function's module in one recording and not in the next, so such functions
 * are paired by name. Two functions that both have a module are not, because a move to another
 * module is a change that the user should see. */
static void
pair_where_module_is_unknown (Matching *self)
{
  guint32 *partners = self->functions.partners[CG_BEFORE];
  g_auto (CgIds) unpaired = { 0 };

  for (guint32 before = 0; before < self->functions.n[CG_BEFORE]; before++)
    if (partners[before] == CG_NONE)
      cg_vec_push (&unpaired, before);
  pair_unique (self, &self->functions, by_known_name);

  for (gsize i = 0; i < unpaired.len; i++)
    {
      guint32 before = unpaired.data[i], after = partners[before];

      if (after != CG_NONE
          && rank_origin (self, CG_BEFORE, before) == rank_origin (self, CG_AFTER, after))
        partners[before] = self->functions.partners[CG_AFTER][after] = CG_NONE;
    }
}

/* Each process has a JIT module of its own, and the processes of two runs cannot be paired. So
 * all of a side's jitted functions of one name count as one function, which the first of them
 * represents. */
static void
find_twins (Matching *self, CgSide side)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 id = 0; id < self->functions.n[side] && !cg_is_cancelled_at (self->cancellable, id);
       id++)
    {
      const char *name = is_jitted (self, side, id) ? get_name (self, side, id) : NULL;
      gpointer first;

      if (name == NULL)
        continue;
      if (g_hash_table_lookup_extended (firsts, name, NULL, &first))
        {
          cg_map_set (&self->twins[side], id, GPOINTER_TO_UINT (first));
          self->functions.partners[side][id] = HAS_TWIN;
        }
      else
        g_hash_table_insert (firsts, (gpointer) name, GUINT_TO_POINTER (id));
    }
}

static void
join_twins (Matching *self, CgSide side)
{
  CgFunctionId *joined = self->profile_set->joined[side];

  for (guint32 id = 0; id < self->functions.n[side]; id++)
    if (self->functions.partners[side][id] == HAS_TWIN)
      {
        guint32 first = cg_map_get (&self->twins[side], id);

        if (joined[first] == CG_NONE)
          cg_profile_set_add_function (self->profile_set, side, first);
        joined[id] = joined[first];
      }
}

/* What one side knows of the code in a module that has no symbols. */
typedef struct
{
  guint32 catch_all;      /* the function for all of it, or CG_NONE */
  gboolean has_addresses; /* Some of it is told apart by address. */
} Unnamed;

static gboolean
is_named_by_address (const CgFunction *function)
{
  return (function->flags & (CG_FUNCTION_NO_SYMBOL | CG_FUNCTION_CATCH_ALL))
         == CG_FUNCTION_NO_SYMBOL;
}

static Unnamed *
list_unnamed (const Matching *self, CgSide side)
{
  Unnamed *modules = cg_bulk_new (Unnamed, self->modules.n[side]);

  for (guint32 module = 0; module < self->modules.n[side]; module++)
    modules[module] = (Unnamed){ CG_NONE };
  for (guint32 id = 0; id < self->functions.n[side]; id++)
    {
      guint32 module = get_module (self, side, id);

      if (module == CG_NONE || is_jitted (self, side, id))
        continue;
      if (get_function (self, side, id)->flags & CG_FUNCTION_CATCH_ALL)
        modules[module].catch_all = id;
      modules[module].has_addresses |= is_named_by_address (get_function (self, side, id));
    }
  return modules;
}

/* One recording may have a single function for a module's unnamed code, and the other one for each
 * address. All of those would then seem to be new or gone, so they count as that one function. */
static void
join_unnamed_code (Matching *self, CgSide side)
{
  CgSide other = side == CG_AFTER ? CG_BEFORE : CG_AFTER;
  g_autofree Unnamed *of_other = list_unnamed (self, other);
  CgFunctionId **joined = self->profile_set->joined;

  for (guint32 id = 0; id < self->functions.n[side]; id++)
    {
      guint32 module = get_module (self, side, id);
      guint32 partner = module != CG_NONE ? self->modules.partners[side][module] : CG_NONE;

      if (partner == CG_NONE || of_other[partner].catch_all == CG_NONE
          || of_other[partner].has_addresses
          || !is_named_by_address (get_function (self, side, id)))
        continue;
      if (joined[other][of_other[partner].catch_all] == CG_NONE)
        cg_profile_set_add_function (self->profile_set, other, of_other[partner].catch_all);
      joined[side][id] = joined[other][of_other[partner].catch_all];
    }
}

static void
record_pairs (Matching *self)
{
  CgProfileSet *profile_set = self->profile_set;

  for (guint32 before = 0; before < self->modules.n[CG_BEFORE]; before++)
    {
      guint32 after = self->modules.partners[CG_BEFORE][before];

      if (after != CG_NONE
          && !g_str_equal (get_path (self, CG_BEFORE, before), get_path (self, CG_AFTER, after)))
        cg_vec_push (&profile_set->paired_modules, (CgPairing){ get_path (self, CG_BEFORE, before),
                                                                get_path (self, CG_AFTER, after) });
    }
  for (guint32 before = 0; before < self->functions.n[CG_BEFORE]; before++)
    {
      guint32 after = self->functions.partners[CG_BEFORE][before];
      const char *name = get_text (self, CG_BEFORE, get_function (self, CG_BEFORE, before)->name);

      if (after == CG_NONE || after == HAS_TWIN)
        continue;
      profile_set->joined[CG_BEFORE][before] = after;
      if (!g_str_equal (name, profile_set->functions.data[after].name))
        cg_vec_push (&profile_set->paired_functions,
                     (CgPairing){ name, profile_set->functions.data[after].name });
    }
}

/* Finds the two unpaired modules that share the most names, provided that those are at least
 * half of the base module's functions. The pairs that this makes are only for counting, so it
 * must run after record_pairs(). */
static void
find_likely_rename (Matching *self)
{
  g_autofree guint32 *n_functions = cg_bulk_new0 (guint32, self->modules.n[CG_BEFORE]);
  g_auto (CgMap) n_shared = { 0 };
  guint32 most = 0;

  for (guint32 id = 0; id < self->functions.n[CG_BEFORE]; id++)
    if (get_module (self, CG_BEFORE, id) != CG_NONE)
      n_functions[get_module (self, CG_BEFORE, id)]++;

  pair_unique (self, &self->functions, by_name_in_unpaired_module);
  for (guint32 id = 0; id < self->functions.n[CG_BEFORE]; id++)
    {
      guint32 partner = self->functions.partners[CG_BEFORE][id];
      guint32 before, after, count;

      if (partner == CG_NONE || partner == HAS_TWIN
          || self->profile_set->joined[CG_BEFORE][id] != CG_NONE)
        continue;
      before = get_module (self, CG_BEFORE, id);
      after = get_module (self, CG_AFTER, partner);
      count = cg_map_intern (&n_shared, cg_pair (before, after), 0) + 1;
      cg_map_set (&n_shared, cg_pair (before, after), count);
      if (count > most && count * 2 >= n_functions[before])
        {
          most = count;
          self->profile_set->likely_rename =
              (CgPairing){ get_path (self, CG_BEFORE, before), get_path (self, CG_AFTER, after) };
        }
    }
}

static void
matching_clear (Matching *self)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      cg_vec_clear (&self->module_paths[side]);
      cg_map_clear (&self->twins[side]);
      g_free (self->module_of_string[side]);
      g_free (self->modules.partners[side]);
      g_free (self->functions.partners[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Matching, matching_clear)

gboolean
cg_matching_run (CgProfileSet *profile_set, const char *const *renames, GCancellable *cancellable,
                 GError **error)
{
  const CgProfile *after = profile_set->profiles[CG_AFTER];
  const CgProfile *before = profile_set->profiles[CG_BEFORE];
  g_auto (Matching) self = { profile_set, cancellable };

  list_modules (&self, CG_AFTER);
  list_modules (&self, CG_BEFORE);
  items_init (&self.modules, self.module_paths[CG_AFTER].len, self.module_paths[CG_BEFORE].len);
  for (guint i = 0; renames != NULL && renames[i] != NULL; i++)
    if (!pair_renamed (&self, renames[i], error))
      return FALSE;
  pair_unique (&self, &self.modules, by_being_jit);
  pair_unique (&self, &self.modules, by_path);
  pair_unique (&self, &self.modules, by_file_name);
  pair_unique (&self, &self.modules, by_unversioned_name);

  items_init (&self.functions, after->functions.len, before->functions.len);
  find_twins (&self, CG_AFTER);
  find_twins (&self, CG_BEFORE);
  pair_unique (&self, &self.functions, by_identity);
  for (self.n_folders = 0; self.n_folders <= MAX_FOLDERS; self.n_folders++)
    pair_unique (&self, &self.functions, by_name_and_file_name);
  self.n_folders = 0;
  pair_unique (&self, &self.functions, by_stable_name_and_piece);
  pair_unique (&self, &self.functions, by_stable_name);
  if (!g_str_equal (after->format, before->format))
    {
      /* One format may know files or modules that the other does not. */
      pair_unique (&self, &self.functions, by_name_and_module);
      pair_unique (&self, &self.functions, by_name);
    }
  else
    pair_where_module_is_unknown (&self);
  record_pairs (&self);
  find_likely_rename (&self);
  join_twins (&self, CG_AFTER);
  join_twins (&self, CG_BEFORE);
  join_unnamed_code (&self, CG_AFTER);
  join_unnamed_code (&self, CG_BEFORE);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
