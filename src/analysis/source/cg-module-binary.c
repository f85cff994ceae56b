/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-module-binary.h"

static CgBinary *
open_binary (const CgBinarySearch *search, CgRecordedBinary recorded)
{
  g_autoptr (CgBinary) binary = recorded.path != NULL ? cg_binary_new (search, &recorded) : NULL;

  return binary != NULL && cg_binary_find (binary) == CG_BINARY_FOUND ? g_steal_pointer (&binary)
                                                                      : NULL;
}

CgBinary *
cg_module_binary_open_recorded (const CgProfile *profile, CgMappingId id,
                                const CgBinarySearch *search)
{
  const CgMapping *mapping = &profile->mappings.data[id];

  if (mapping->addresses == CG_ADDRESSES_IN_PROCESS)
    return NULL;
  return open_binary (search, (CgRecordedBinary){ cg_profile_string (profile, mapping->path),
                                                  cg_profile_string (profile, mapping->build_id),
                                                  mapping->verified_at });
}

CgBinary *
cg_module_binary_open_current (const char *path, const CgBinarySearch *search)
{
  return open_binary (search, (CgRecordedBinary){ path, .recorded_at = G_MAXINT64 });
}
