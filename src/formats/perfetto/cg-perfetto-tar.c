/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perfetto/cg-perfetto-tar.h"

#define SIZE_OFFSET 124
#define SIZE_LENGTH 12
#define TYPE_OFFSET 156
#define MAGIC_OFFSET 257

CgPerfettoTarMember
cg_perfetto_tar_read_header (const char *header, guint64 *size)
{
  static const char zeros[CG_PERFETTO_TAR_BLOCK];
  char digits[SIZE_LENGTH + 1] = { 0 };

  *size = 0;
  if (memcmp (header, zeros, sizeof zeros) == 0)
    return CG_PERFETTO_TAR_END;
  memcpy (digits, header + SIZE_OFFSET, SIZE_LENGTH);
  if (memcmp (header + MAGIC_OFFSET, "ustar", strlen ("ustar")) != 0
      || !g_ascii_string_to_unsigned (g_strstrip (digits), 8, 0, G_MAXINT64, size, NULL))
    return CG_PERFETTO_TAR_MALFORMED;
  return header[TYPE_OFFSET] == '0' || header[TYPE_OFFSET] == '\0' ? CG_PERFETTO_TAR_FILE
                                                                   : CG_PERFETTO_TAR_OTHER;
}

CgText
cg_perfetto_tar_find_first_file (CgText head)
{
  guint64 size;

  for (guint64 offset = 0; offset + CG_PERFETTO_TAR_BLOCK <= head.length;
       offset += cg_perfetto_tar_pad (size))
    {
      CgPerfettoTarMember member = cg_perfetto_tar_read_header (head.data + offset, &size);

      offset += CG_PERFETTO_TAR_BLOCK;
      if (member == CG_PERFETTO_TAR_END || member == CG_PERFETTO_TAR_MALFORMED)
        break;
      if (member == CG_PERFETTO_TAR_FILE && size > 0)
        return (CgText){ head.data + offset, MIN (size, head.length - offset) };
    }
  return cg_text_of ("");
}
