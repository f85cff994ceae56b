/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-function-key.h"

#include "base/cg-text.h"

static CgFunctionKey *
key_new (const char *name, const char *module, const char *file, const char *detail)
{
  CgFunctionKey *key = g_new (CgFunctionKey, 1);

  *key = (CgFunctionKey){ g_strdup (name), g_strdup (module), g_strdup (file), g_strdup (detail) };
  return key;
}

CgFunctionKey *
cg_function_key_copy (const CgFunctionKey *key)
{
  return key_new (key->name, key->module, key->file, key->detail);
}

void
cg_function_key_free (CgFunctionKey *key)
{
  g_free (key->name);
  g_free (key->module);
  g_free (key->file);
  g_free (key->detail);
  g_free (key);
}

/* The file is left out: where it is part of a function's identity the detail holds it, and
 * elsewhere it is only the first that the recording happened to mention. */
gboolean
cg_function_key_equal (const CgFunctionKey *a, const CgFunctionKey *b)
{
  return g_str_equal (a->name, b->name) && g_strcmp0 (a->module, b->module) == 0
         && g_strcmp0 (a->detail, b->detail) == 0;
}

static GVariant *
pack_optional (const char *text)
{
  return g_variant_new_maybe (G_VARIANT_TYPE_BYTESTRING,
                              text != NULL ? g_variant_new_bytestring (text) : NULL);
}

static char *
unpack_optional (GVariant *tuple, gsize index)
{
  g_autoptr (GVariant) maybe = g_variant_get_child_value (tuple, index);
  g_autoptr (GVariant) text = g_variant_get_maybe (maybe);

  return text != NULL ? g_variant_dup_bytestring (text, NULL) : NULL;
}

GVariant *
cg_function_key_to_variant (const CgFunctionKey *key)
{
  return g_variant_new ("(^ay@may@may@may)", key->name, pack_optional (key->module),
                        pack_optional (key->file), pack_optional (key->detail));
}

CgFunctionKey *
cg_function_key_from_variant (GVariant *variant)
{
  CgFunctionKey *key = g_new (CgFunctionKey, 1);

  *key = (CgFunctionKey){ NULL, unpack_optional (variant, 1), unpack_optional (variant, 2),
                          unpack_optional (variant, 3) };
  g_variant_get_child (variant, 0, "^ay", &key->name);
  return key;
}

static gboolean
is_text (const CgProfile *profile, CgStringId id, const char *text)
{
  return g_strcmp0 (cg_profile_string (profile, id), text) == 0;
}

CgFunctionId
cg_function_key_find (const CgFunctionKey *key, const CgProfile *profile)
{
  for (CgFunctionId id = 0; id < profile->functions.len; id++)
    {
      const CgFunction *function = &profile->functions.data[id];

      if (is_text (profile, function->name, key->name)
          && is_text (profile, function->module, key->module)
          && is_text (profile, function->key, key->detail))
        return id;
    }
  return CG_NONE;
}

static gboolean
has_same_base (const CgProfile *profile, CgStringId id, const char *path)
{
  return g_str_equal (cg_path_get_base (cg_profile_string (profile, id) ?: ""),
                      cg_path_get_base (path ?: ""));
}

CgFunctionId
cg_function_key_find_moved (const CgFunctionKey *key, const CgProfile *profile)
{
  CgFunctionId found = CG_NONE;

  for (CgFunctionId id = 0; id < profile->functions.len; id++)
    {
      const CgFunction *function = &profile->functions.data[id];

      if (!is_text (profile, function->name, key->name)
          || !has_same_base (profile, function->module, key->module)
          || (key->detail != NULL && !has_same_base (profile, function->file, key->file)))
        continue;
      if (found != CG_NONE)
        return CG_NONE;
      found = id;
    }
  return found;
}
