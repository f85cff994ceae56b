/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-file-stamp.h"

#include "base/io/cg-file-time.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#define HASHED_SIZE 4096

static guint32
hash_bytes_before (const char *path, guint64 end)
{
  guint8 bytes[HASHED_SIZE];
  gsize size = MIN (end, sizeof bytes);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gssize n_read;

  if (fd < 0)
    return 0;
  n_read = pread (fd, bytes, size, end - size);
  close (fd);
  return crc32 (0, bytes, MAX (n_read, 0));
}

CgFileStamp
cg_file_stamp_take (const char *path)
{
  struct stat info;

  if (g_str_equal (path, "-") || stat (path, &info) != 0 || !S_ISREG (info.st_mode)
      || info.st_size == 0)
    return (CgFileStamp){ 0 };
  return (CgFileStamp){ info.st_ino, info.st_size, cg_file_time (&info),
                        hash_bytes_before (path, info.st_size) };
}

CgFileChange
cg_file_stamp_compare (const CgFileStamp *stamp, const char *path)
{
  CgFileStamp now = cg_file_stamp_take (path);

  if (now.inode == stamp->inode && now.size == stamp->size && now.modified_at == stamp->modified_at
      && now.end_hash == stamp->end_hash)
    return CG_FILE_SAME;
  if (stamp->size == 0
      || (now.inode == stamp->inode && now.size >= stamp->size
          && hash_bytes_before (path, stamp->size) == stamp->end_hash))
    return now.size > stamp->size ? CG_FILE_GROWN : CG_FILE_TOUCHED;
  return CG_FILE_REPLACED;
}
