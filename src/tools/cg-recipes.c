/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tools/cg-recipes.h"

#include "base/cg-sandbox.h"
#include "symbols/binaries/cg-elf-file.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static gint64
read_setting (const char *path)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_ascii_strtoll (text, NULL, 10) : 0;
}

/* perf */

/* Asks the kernel itself, since capabilities and sandboxes count as much as its setting. */
static gboolean
can_sample (gboolean includes_kernel)
{
  struct perf_event_attr event = { .type = PERF_TYPE_SOFTWARE,
                                   .size = PERF_ATTR_SIZE_VER0,
                                   .config = PERF_COUNT_SW_CPU_CLOCK,
                                   .disabled = TRUE,
                                   .exclude_kernel = !includes_kernel,
                                   .exclude_hv = TRUE };
  long fd = syscall (SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

  return fd >= 0 && close (fd) == 0;
}

static gboolean
refuse_perf (int allowing_level, const char *what, GError **error)
{
  if (read_setting ("/proc/sys/kernel/perf_event_paranoid") <= allowing_level)
    return cg_fail (error, CG_ERROR_FAILED, _ ("%s In a container, add the capability PERFMON."),
                    what);
  return cg_fail (
      error, CG_ERROR_FAILED,
      _ ("%s To allow it until the next restart, run: sudo sysctl kernel.perf_event_paranoid=%d"),
      what, allowing_level);
}

/* Go and the JIT compilers keep frame pointers, and their code has no unwind tables. Most other
 * code has the tables, and calls libraries that lack the pointers. */
static const char *
choose_unwinding (const char *program)
{
  g_autoptr (CgElfFile) file = cg_elf_file_open (program, NULL);
  g_autofree char *name = g_path_get_basename (file != NULL ? program : "");
  GElf_Shdr header;

  if (file != NULL
      && (cg_elf_file_find_section (file, ".go.buildinfo", &header) != NULL
          || cg_elf_file_find_section (file, ".eh_frame", &header) == NULL
          || g_strv_contains ((const char *[]){ "node", "nodejs", "java", NULL }, name)))
    return "--call-graph=fp";
  return "--call-graph=dwarf,16384";
}

/* The clock event exists on every machine, virtual ones too, and its costs are seconds. */
static void
add_sampling (GStrvBuilder *command, const char *program, const char *output, const char *event)
{
  g_strv_builder_add_many (command, "record", "--quiet", "--no-buildid-cache", "--no-bpf-event",
                           "-F", "999", "-o", output, choose_unwinding (program), "-e", event,
                           NULL);
}

static gboolean
add_cpu_options (GStrvBuilder *command, const char *program, const char *output, GError **error)
{
  gboolean sees_kernel = can_sample (TRUE);

  if (!can_sample (FALSE))
    return refuse_perf (2, _ ("The kernel does not let perf take samples."), error);
  add_sampling (command, program, output, sees_kernel ? "cpu-clock" : "cpu-clock:u");
  /* Newer kernels refuse to record stacks unless those leave out the kernel too. */
  if (!sees_kernel)
    g_strv_builder_add (command, "--user-callchains");
  return TRUE;
}

/* The software event tells as much as the scheduler's tracepoint, which only root may use. */
static gboolean
add_wait_options (GStrvBuilder *command, const char *program, const char *output, GError **error)
{
  if (!can_sample (TRUE))
    return refuse_perf (1, _ ("The kernel does not let perf see where threads wait."), error);
  add_sampling (command, program, output, "cpu-clock");
  g_strv_builder_add_many (command, "-e", "context-switches/period=1,name=context-switches/",
                           "--switch-events", NULL);
  return TRUE;
}

/* The others */

static gboolean
is_static (const char *program)
{
  g_autoptr (CgElfFile) file = cg_elf_file_open (program, NULL);
  GElf_Shdr header;

  return file != NULL && cg_elf_file_find_section (file, ".text", &header) != NULL
         && cg_elf_file_find_section (file, ".interp", &header) == NULL;
}

/* A raw recording is quicker to make, and heaptrack opens its own viewer for any other. */
static gboolean
add_heap_options (GStrvBuilder *command, const char *program, const char *output, GError **error)
{
  /* Its script neither quotes this path nor leaves a % in it alone. */
  if (strpbrk (g_get_tmp_dir (), " \t\n*?[%") != NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("heaptrack cannot write to the folder for temporary files. Set TMPDIR to "
                       "one with a plain name."));
  if (is_static (program))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("The program is linked statically, so heaptrack cannot see what it "
                       "allocates. Link it dynamically."));
  g_strv_builder_add_many (command, "--raw", "-o", output, NULL);
  return TRUE;
}

static gboolean
add_instruction_options (GStrvBuilder *command, const char *program, const char *output,
                         GError **error)
{
  g_autoptr (GString) option = g_string_new (output);

  /* Each process gets a file of its own. Valgrind would expand a % in the folder's name too. */
  g_string_replace (option, "%", "%%", 0);
  g_string_append (g_string_prepend (option, "--callgrind-out-file="), ".%p");
  g_strv_builder_add_many (command, "--tool=callgrind", "--quiet", "--vgdb=no", "--dump-instr=yes",
                           "--collect-jumps=yes", "--trace-children=yes", option->str, NULL);
  return TRUE;
}

const CgRecorderRecipe cg_recorder_recipes[] = {
  { "cpu", N_ ("Where does the time go?"), "perf", "linux-perf", TRUE, FALSE, add_cpu_options },
  { "wait", N_ ("Why is it waiting?"), "perf", "linux-perf", TRUE, FALSE, add_wait_options },
  { "heap", N_ ("What uses memory?"), "heaptrack", "heaptrack", TRUE, FALSE, add_heap_options },
  { "instructions", N_ ("Count instructions"), "valgrind", "valgrind", FALSE, TRUE,
    add_instruction_options },
  { NULL },
};

const CgRecorderRecipe *
cg_recorder_recipe_find (const char *name, GError **error)
{
  for (const CgRecorderRecipe *recipe = cg_recorder_recipes; recipe->name != NULL; recipe++)
    if (g_strcmp0 (recipe->name, name) == 0)
      return recipe;
  cg_fail (error, CG_ERROR_USAGE, _ ("--kind takes cpu, wait, heap or instructions"));
  return NULL;
}

/* The target */

static gboolean
check_installed (const char *program, const char *package, GError **error)
{
  g_autofree char *path = g_find_program_in_path (program);

  if (path == NULL && cg_is_sandboxed ())
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("The Flatpak sandbox cannot run profilers. Record in a terminal, as How to "
                       "Record shows, and open the result."));
  return path != NULL
         || cg_fail (
             error, CG_ERROR_FAILED,
             _ ("This needs %s, which is not installed. On Debian, run: sudo apt install %s"),
             program, package);
}

gboolean
cg_recorder_recipe_check_profiler (const CgRecorderRecipe *recipe, GError **error)
{
  return check_installed (recipe->profiler, recipe->package, error);
}

static char *
find_program (const CgTarget *target, GError **error)
{
  const char *word = target->arguments[0];
  g_autofree char *folder = g_canonicalize_filename (target->folder ?: ".", NULL);
  g_autofree char *beside = g_canonicalize_filename (word, folder);
  g_autofree char *name = g_filename_display_name (word);
  char *path = g_find_program_in_path (strchr (word, '/') != NULL ? beside : word);

  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *folder_name = g_filename_display_name (folder);

      g_clear_pointer (&path, g_free);
      cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a folder"), folder_name);
    }
  else if (path == NULL && strchr (word, '/') == NULL
           && g_file_test (beside, G_FILE_TEST_IS_REGULAR))
    cg_fail (error, CG_ERROR_FAILED,
             _ ("“%s” is not on the PATH. For the file in this folder, write “./%s”."), name, name);
  else if (path == NULL)
    cg_fail (error, CG_ERROR_FAILED, _ ("There is no program “%s” that can be run."), name);
  return path;
}

static char *
find_process (const CgRecorderRecipe *recipe, GPid process, GError **error)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/exe", process);
  gboolean needs_debugger = g_str_equal (recipe->profiler, "heaptrack");

  if (!recipe->can_attach)
    cg_fail (error, CG_ERROR_USAGE, _ ("%s cannot attach to a process that is already running."),
             recipe->profiler);
  else if (kill (process, 0) != 0)
    cg_fail (error, CG_ERROR_FAILED,
             errno == EPERM ? _ ("Process %d belongs to another user.")
                            : _ ("There is no process %d."),
             process);
  else if (needs_debugger && geteuid () != 0
           && read_setting ("/proc/sys/kernel/yama/ptrace_scope") > 0)
    cg_fail (error, CG_ERROR_FAILED,
             _ ("The kernel does not let heaptrack attach. To allow it until the next restart, "
                "run: sudo sysctl kernel.yama.ptrace_scope=0"));
  else if (!needs_debugger || check_installed ("gdb", "gdb", error))
    return g_file_read_link (link, NULL) ?: g_steal_pointer (&link);
  return NULL;
}

GStrv
cg_recorder_recipe_make_command (const CgRecorderRecipe *recipe, const CgTarget *target,
                                 const char *output, GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *program = NULL;

  if (!cg_recorder_recipe_check_profiler (recipe, error))
    return NULL;
  program = target->arguments != NULL ? find_program (target, error)
                                      : find_process (recipe, target->process, error);
  /* heaptrack detaches in a trap of its script, which only bash runs when a signal ends it. */
  if (target->arguments == NULL && g_str_equal (recipe->profiler, "heaptrack"))
    {
      g_autofree char *script = g_find_program_in_path (recipe->profiler);

      g_strv_builder_add_many (command, "bash", script, NULL);
    }
  else
    g_strv_builder_add (command, recipe->profiler);
  if (program == NULL || !recipe->add_options (command, program, output, error))
    return NULL;
  if (target->arguments != NULL)
    {
      /* The whole path is one that no profiler takes for an option. */
      g_strv_builder_add (command, program);
      g_strv_builder_addv (command, (const char **) target->arguments + 1);
    }
  else
    {
      g_autofree char *number = g_strdup_printf ("%d", target->process);

      g_strv_builder_add_many (command, "-p", number, NULL);
    }
  return g_strv_builder_end (command);
}

char *
cg_arguments_quote (GStrv arguments)
{
  GString *text = g_string_new (NULL);

  for (GStrv word = arguments; *word != NULL; word++)
    {
      gboolean is_plain =
          **word != '\0'
          && (*word)[strspn (*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")] == '\0';
      g_autofree char *quoted = is_plain ? g_strdup (*word) : g_shell_quote (*word);

      g_string_append (g_string_append (text, word > arguments ? " " : ""), quoted);
    }
  return g_string_free (text, FALSE);
}

CgTarget
cg_target_copy (const CgTarget *target)
{
  return (CgTarget){ g_strdupv (target->arguments), g_strdup (target->folder), target->process };
}

void
cg_target_clear (CgTarget *target)
{
  g_clear_pointer (&target->arguments, g_strfreev);
  g_clear_pointer (&target->folder, g_free);
}
