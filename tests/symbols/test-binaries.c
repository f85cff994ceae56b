/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/pond.h"
#include "symbols/binaries/cg-binary.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

static const CgBinarySearch usual_places;

static CgBinary *
open_binary (const char *path)
{
  g_autoptr (GError) error = NULL;
  CgElfFile *file = cg_elf_file_open (path, &error);

  g_assert_no_error (error);
  return cg_binary_new_from_file (&usual_places, file);
}

static void
assert_name (const char *path, guint64 address, const char *expected)
{
  g_autoptr (CgBinary) binary = open_binary (path);

  g_assert_cmpstr (cg_binary_find_symbol (binary, address, NULL), ==, expected);
}

static void
assert_refused (const char *path, const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (cg_elf_file_open (path, &error));
  g_assert_cmpstr (error->message, ==, message);
}

static void
assert_status (const CgBinarySearch *search, CgRecordedBinary recorded, CgBinaryStatus expected)
{
  g_autoptr (CgBinary) binary = cg_binary_new (search, &recorded);

  g_assert_cmpint (cg_binary_find (binary), ==, expected);
}

static void
test_names_the_function_that_holds_an_address (void)
{
  g_autofree char *path = pond_build ("pond", NULL);
  guint64 size, dive = pond_locate (path, "dive", &size);
  guint64 outer = pond_locate (path, "outer", NULL);

  assert_name (path, dive, "dive");
  assert_name (path, dive + size - 1, "dive");
  assert_name (path, pond_locate (path, "__swim", NULL), "swim");
  assert_name (path, pond_locate (path, "_Z5driftv", NULL), "_Z5driftv");
  assert_name (path, outer - 1, "bare");
  assert_name (path, outer + 5, "outer");
  assert_name (path, outer + 8, "inner");
  assert_name (path, outer + 16, "outer");
  assert_name (path, outer + 24, NULL);
  assert_name (path, pond_locate (path, "depth", NULL), NULL);
  assert_name (path, 0, NULL);
  assert_name (path, G_MAXUINT64, NULL);
}

static void
test_checks_the_build_id (void)
{
  g_autofree char *path = pond_build ("pond", NULL);
  g_autofree char *nameless = pond_build ("nameless", "-Wl,--build-id=none");
  g_autofree char *upper = g_ascii_strup (POND_BUILD_ID, -1);

  assert_status (&usual_places, (CgRecordedBinary){ path, upper }, CG_BINARY_FOUND);
  assert_status (&usual_places, (CgRecordedBinary){ path, "0011" }, CG_BINARY_OTHER_BUILD);
  assert_status (&usual_places, (CgRecordedBinary){ nameless, "abcd" }, CG_BINARY_OTHER_BUILD);
  assert_status (&usual_places, (CgRecordedBinary){ path }, CG_BINARY_UNVERIFIED);
  assert_status (&usual_places, (CgRecordedBinary){ path, .recorded_at = 1 },
                 CG_BINARY_OTHER_BUILD);
}

static void
test_looks_where_the_user_says (void)
{
  g_autofree char *folder = cg_test_scratch_path ("root/bin");
  g_autofree char *root = cg_test_scratch_path ("root");
  CgBinarySearch in_folder = { (char *[]){ folder, NULL } };

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_free (pond_build ("root/bin/pond", NULL));
  assert_status (&usual_places, (CgRecordedBinary){ "/bin/pond", POND_BUILD_ID },
                 CG_BINARY_MISSING);
  assert_status (&(CgBinarySearch){ .sysroot = root },
                 (CgRecordedBinary){ "/bin/pond", POND_BUILD_ID }, CG_BINARY_FOUND);
  assert_status (&in_folder, (CgRecordedBinary){ "/none/pond" }, CG_BINARY_FOUND);
  assert_status (&in_folder, (CgRecordedBinary){ "/none/pond", "abcd" }, CG_BINARY_OTHER_BUILD);
}

/* In a Flatpak, /usr belongs to the runtime. Here it stands for that, and the host shares nothing.
 */
static void
test_never_takes_a_flatpak_runtimes_file (void)
{
  g_autofree char *own = pond_build ("pond", NULL);
  g_autofree char *link = cg_test_scratch_path ("link-to-env");
  CgRecordedBinary system = { "/usr/bin/env", .recorded_at = G_MAXINT64 };

  g_assert_no_errno (symlink (system.path, link));
  assert_status (&usual_places, system, CG_BINARY_FOUND);
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  assert_status (&usual_places, system, CG_BINARY_MISSING);
  assert_status (&usual_places, (CgRecordedBinary){ link, .recorded_at = G_MAXINT64 },
                 CG_BINARY_MISSING);
  assert_status (&usual_places, (CgRecordedBinary){ own, .recorded_at = G_MAXINT64 },
                 CG_BINARY_FOUND);
  g_unsetenv ("FLATPAK_ID");
}

static void
test_reads_mini_debug_info (void)
{
  g_autofree char *path = pond_build ("mini", NULL);
  guint64 dive = pond_locate (path, "dive", NULL), swim = pond_locate (path, "swim", NULL);

  g_free (cg_test_run ("sh", "-ec",
                       "objcopy --only-keep-debug mini full; objcopy -S -K dive full small; xz "
                       "small; objcopy -S --add-section .gnu_debugdata=small.xz mini",
                       NULL));
  assert_name (path, dive, "dive");
  assert_name (path, swim, "swim");
}

static void
test_stripped_functions_keep_their_bounds (void)
{
  g_autofree char *path = pond_build ("bounds", NULL);
  guint64 size, dive = pond_locate (path, "dive", &size), bare = pond_locate (path, "bare", NULL);
  g_autoptr (CgBinary) binary = NULL;
  CgAddressRange range;

  g_free (cg_test_run ("strip", path, NULL));
  binary = open_binary (path);
  g_assert_true (cg_binary_find_unwound_range (binary, dive + size - 1, &range));
  g_assert_cmphex (range.start, ==, dive);
  g_assert_cmphex (range.end, >=, dive + size);
  g_assert_false (cg_binary_find_unwound_range (binary, bare, &range));
}

static void
test_gives_the_base_of_fixed_code (void)
{
  g_autofree char *path = pond_build ("fixed", "-Wl,-Ttext-segment=0x500000");
  g_autoptr (CgBinary) binary = open_binary (path);

  g_assert_cmphex (cg_binary_get_base (binary), ==, 0x500000);
}

static void
test_stripped_file_uses_its_own_debug_file (gconstpointer flag)
{
  g_autofree char *path = pond_build ("stripped", flag);
  guint64 dive = pond_locate (path, "dive", NULL), swim = pond_locate (path, "swim", NULL);

  g_free (cg_test_run ("objcopy", "--only-keep-debug", path, "pond.debug", NULL));
  g_free (cg_test_run ("objcopy", "--strip-all", "--add-gnu-debuglink=pond.debug", path, NULL));
  assert_name (path, dive, "dive");

  /* With the debug file of another build, only the exported names are left. */
  g_free (pond_build ("pond.debug", "-Wl,--build-id=0xabcd"));
  assert_name (path, dive, NULL);
  assert_name (path, swim, "swim");
  g_free (cg_test_run ("objcopy", "--remove-section=.note.gnu.build-id", "pond.debug", NULL));
  assert_name (path, dive, NULL);
}

static void
test_opens_only_regular_elf_files (void)
{
  g_autofree char *folder = cg_test_scratch_path (".");
  g_autofree char *fifo = cg_test_scratch_path ("fifo");
  g_autofree char *missing = cg_test_scratch_path ("missing");
  g_autofree char *text = cg_test_source_path ("formats/firefox/pond.c");

  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);
  assert_refused (fifo, "this is not an ELF file");
  assert_refused (folder, "this is not an ELF file");
  assert_refused (text, "this is not an ELF file");
  assert_refused (missing, g_strerror (ENOENT));
}

static void
test_never_asks_a_debuginfod_server (void)
{
  g_autofree char *path = pond_build ("bare", "-s");
  g_autoptr (GSocket) server = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) wanted = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autofree char *url = NULL;

  g_assert_true (g_socket_bind (server, wanted, FALSE, NULL) && g_socket_listen (server, NULL));
  bound = g_socket_get_local_address (server, NULL);
  url = g_strdup_printf ("http://127.0.0.1:%u",
                         g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));
  g_setenv ("DEBUGINFOD_URLS", url, TRUE);
  assert_name (path, 0, NULL);
  g_setenv ("DEBUGINFOD_URLS", "", TRUE);
  g_assert_cmpint (g_socket_condition_check (server, G_IO_IN), ==, 0);
}

static void
test_survives_a_file_that_is_cut (void)
{
  g_autofree char *path = pond_build ("cut", NULL);
  guint64 swim = pond_locate (path, "swim", NULL);
  struct stat info;

  g_assert_cmpint (stat (path, &info), ==, 0);
  for (off_t size = info.st_size; size > 0; size -= 97)
    {
      g_autoptr (CgBinary) binary = NULL;
      const char *name;

      g_assert_cmpint (truncate (path, size), ==, 0);
      binary = cg_binary_new (&usual_places, &(CgRecordedBinary){ path, POND_BUILD_ID });
      name = cg_binary_find (binary) == CG_BINARY_FOUND ? cg_binary_find_symbol (binary, swim, NULL)
                                                        : NULL;
      g_assert_true (name == NULL || g_str_equal (name, "swim"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/elf/names-the-function-that-holds-an-address",
                   test_names_the_function_that_holds_an_address);
  g_test_add_func ("/elf/checks-the-build-id", test_checks_the_build_id);
  g_test_add_func ("/elf/gives-the-base-of-fixed-code", test_gives_the_base_of_fixed_code);
  g_test_add_data_func ("/elf/finds-debug-file-by-build-id", NULL,
                        test_stripped_file_uses_its_own_debug_file);
  g_test_add_data_func ("/elf/finds-debug-file-by-checksum", "-Wl,--build-id=none",
                        test_stripped_file_uses_its_own_debug_file);
  g_test_add_func ("/elf/opens-only-regular-elf-files", test_opens_only_regular_elf_files);
  g_test_add_func ("/elf/never-asks-a-debuginfod-server", test_never_asks_a_debuginfod_server);
  g_test_add_func ("/elf/survives-a-file-that-is-cut", test_survives_a_file_that_is_cut);
  g_test_add_func ("/elf/looks-where-the-user-says", test_looks_where_the_user_says);
  g_test_add_func ("/elf/never-takes-a-flatpak-runtimes-file",
                   test_never_takes_a_flatpak_runtimes_file);
  g_test_add_func ("/elf/reads-mini-debug-info", test_reads_mini_debug_info);
  g_test_add_func ("/elf/stripped-functions-keep-their-bounds",
                   test_stripped_functions_keep_their_bounds);
  return g_test_run ();
}
