/* SPDX-License-Identifier: GPL-3.0-or-later */

/* objdump reads and sorts all symbols of a file before it starts, which takes seconds for a large
 * library. So it is given a small ELF file that holds only the wanted code, at its own addresses.
 * That also serves the vdso, which has no file, and a binary that is being replaced. */

#include "symbols/binaries/cg-disassembly.h"

#include "base/cg-sandbox.h"
#include "base/io/cg-subprocess.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Debian's names for the binutils of each architecture. */
static const struct
{
  GElf_Half machine;
  const char *triplet;
} architectures[] = {
  { EM_X86_64, "x86_64-linux-gnu" },     { EM_386, "i686-linux-gnu" },
  { EM_AARCH64, "aarch64-linux-gnu" },   { EM_RISCV, "riscv64-linux-gnu" },
  { EM_PPC64, "powerpc64le-linux-gnu" }, { EM_S390, "s390x-linux-gnu" },
};

static const char *
find_triplet (GElf_Half machine)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    if (architectures[i].machine == machine)
      return architectures[i].triplet;
  return NULL;
}

static gboolean
add_section (Elf *elf, GElf_Shdr header, gconstpointer bytes)
{
  Elf_Scn *section = elf_newscn (elf);
  Elf_Data *data = elf_newdata (section);

  if (data == NULL)
    return FALSE;
  *data = (Elf_Data){ (void *) bytes, ELF_T_BYTE, EV_CURRENT, header.sh_size, .d_align = 1 };
  return gelf_update_shdr (section, &header) != 0;
}

static gboolean
write_excerpt (int fd, const CgBinary *binary, const GElf_Ehdr *original,
               const CgAddressRanges *ranges)
{
  static const char names[] = "\0.text";
  Elf *elf = elf_begin (fd, ELF_C_WRITE, NULL);
  GElf_Ehdr header = { .e_type = ET_REL,
                       .e_machine = original->e_machine,
                       .e_version = EV_CURRENT,
                       .e_flags = original->e_flags,
                       .e_shstrndx = 1 };
  gboolean is_written;

  memcpy (header.e_ident, original->e_ident, EI_NIDENT);
  is_written =
      gelf_newehdr (elf, original->e_ident[EI_CLASS]) != NULL && gelf_update_ehdr (elf, &header)
      && add_section (elf, (GElf_Shdr){ .sh_type = SHT_STRTAB, .sh_size = sizeof names }, names);
  for (gsize i = 0; i < ranges->len && is_written; i++)
    is_written = add_section (elf,
                              (GElf_Shdr){ .sh_name = 1,
                                           .sh_type = SHT_PROGBITS,
                                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                           .sh_addr = ranges->data[i].start,
                                           .sh_size = ranges->data[i].end - ranges->data[i].start },
                              cg_binary_get_code (binary, ranges->data[i]));
  is_written = is_written && elf_update (elf, ELF_C_WRITE) >= 0;
  elf_end (elf);
  return is_written;
}

static gboolean
is_x86 (GElf_Half machine)
{
  return machine == EM_X86_64 || machine == EM_386;
}

static gboolean
is_one_of (const char *word, const char *words)
{
  g_autofree char *spaced = g_strconcat (" ", word, " ", NULL);

  return strstr (words, spaced) != NULL;
}

static CgFlow
tell_flow (GElf_Half machine, const char *mnemonic)
{
  if (g_str_has_prefix (mnemonic, "call"))
    return CG_FLOW_CALL;
  if (g_str_has_prefix (mnemonic, "ret") || is_one_of (mnemonic, " ud2 hlt brk "))
    return CG_FLOW_RETURN;
  if (is_x86 (machine))
    return g_str_has_prefix (mnemonic, "jmp")                          ? CG_FLOW_JUMP
           : mnemonic[0] == 'j' || g_str_has_prefix (mnemonic, "loop") ? CG_FLOW_BRANCH
                                                                       : CG_FLOW_NEXT;
  /* The same word returns on POWER, and calls on ARM. */
  if (g_str_equal (mnemonic, "blr"))
    return machine == EM_PPC64 ? CG_FLOW_RETURN : CG_FLOW_CALL;
  if (is_one_of (mnemonic, " bl bctrl jal jalr bras brasl basr "))
    return CG_FLOW_CALL;
  if (is_one_of (mnemonic, " b br bctr j jr jg "))
    return CG_FLOW_JUMP;
  if (machine == EM_AARCH64)
    return g_str_has_prefix (mnemonic, "b.") || is_one_of (mnemonic, " cbz cbnz tbz tbnz ")
               ? CG_FLOW_BRANCH
               : CG_FLOW_NEXT;
  return mnemonic[0] == 'b' || mnemonic[0] == 'j' ? CG_FLOW_BRANCH : CG_FLOW_NEXT;
}

/* A direct target is the last operand, and a bare number. @words are the instruction's. */
static void
read_flow (CgDisassembled *instruction, GElf_Half machine, char **words)
{
  const char *operand = NULL;

  while (words[0] != NULL && words[1] != NULL
         && is_one_of (words[0], " bnd notrack rep repz addr32 data16 cs ds rex.W "))
    words++;
  if (words[0] == NULL)
    return;
  instruction->flow = tell_flow (machine, words[0]);
  for (guint i = 1; words[i] != NULL && !is_one_of (words[i], " # // "); i++)
    operand = words[i];
  if (operand == NULL || instruction->flow == CG_FLOW_NEXT || instruction->flow == CG_FLOW_RETURN)
    return;
  if (!is_x86 (machine) && strrchr (operand, ',') != NULL)
    operand = strrchr (operand, ',') + 1;
  if (g_str_has_prefix (operand, "0x"))
    g_ascii_string_to_unsigned (operand + 2, 16, 0, G_MAXUINT64, &instruction->target, NULL);
}

/* An instruction is "  1139:\tpush   %rbp". */
static void
read_line (CgDisassembly *disassembly, GElf_Half machine, char *line)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  const char *at = g_strchug (line);
  CgDisassembled instruction = { 0 };
  char *rest = NULL;

  if (!cg_scan_hex (&at, &instruction.address) || !g_str_has_prefix (at, ":\t"))
    return;
  for (char *word = strtok_r ((char *) at + 1, " \t", &rest); word != NULL;
       word = strtok_r (NULL, " \t", &rest))
    g_ptr_array_add (words, word);
  g_ptr_array_add (words, NULL);
  instruction.text = g_strjoinv (" ", (char **) words->pdata);
  read_flow (&instruction, machine, (char **) words->pdata);
  cg_vec_push (disassembly, instruction);
}

static void
read_output (CgDisassembly *disassembly, GElf_Half machine, const CgAddressRanges *ranges,
             char *output)
{
  gsize first = disassembly->len;
  gsize range = 0;
  char *rest = NULL;

  for (char *line = strtok_r (output, "\n", &rest); line != NULL;
       line = strtok_r (NULL, "\n", &rest))
    read_line (disassembly, machine, line);
  for (gsize i = first; i < disassembly->len; i++)
    {
      CgDisassembled *instruction = &disassembly->data[i];

      while (range + 1 < ranges->len && instruction->address >= ranges->data[range].end)
        range++;
      instruction->end = MIN (ranges->data[range].end,
                              i + 1 < disassembly->len ? instruction[1].address : G_MAXUINT64);
    }
}

/* Takes @fd. The objdump of the code's own architecture comes first. The plain one is either that
 * too, or may have been built for several. */
static GSubprocess *
start_objdump (int fd, GElf_Half machine, const char *cross_program, CgSyntax syntax)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE
                                 | CG_SUBPROCESS_WITHOUT_FORK);
  g_autofree char *program = g_find_program_in_path (cross_program);

  g_subprocess_launcher_take_stdin_fd (launcher, fd);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  return g_subprocess_launcher_spawn (
      launcher, NULL, program ?: "objdump", "--disassemble", "--disassemble-zeroes",
      "--no-show-raw-insn", "--wide", "/dev/stdin",
      is_x86 (machine) && syntax == CG_SYNTAX_INTEL ? "-Mintel" : NULL, NULL);
}

gboolean
cg_disassemble (const CgBinary *binary, const CgAddressRanges *ranges, CgSyntax syntax,
                CgDisassembly *disassembly, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSubprocess) objdump = NULL;
  g_autofree char *cross_program = NULL;
  g_autofree char *output = NULL;
  GElf_Ehdr header;
  int fd;

  if (gelf_getehdr (cg_binary_get_file (binary)->elf, &header) == NULL
      || find_triplet (header.e_machine) == NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("Code for this kind of processor cannot be disassembled."));
  fd = memfd_create ("code", MFD_CLOEXEC);
  if (fd < 0)
    return cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
  if (!write_excerpt (fd, binary, &header, ranges))
    {
      close (fd);
      return cg_fail (error, CG_ERROR_FAILED, "%s", elf_errmsg (-1));
    }

  cross_program = g_strconcat (find_triplet (header.e_machine), "-objdump", NULL);
  objdump = start_objdump (fd, header.e_machine, cross_program, syntax);
  if (objdump == NULL && cg_is_sandboxed ())
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("The Flatpak sandbox cannot run “objdump”, so instructions are listed "
                       "without their text."));
  if (objdump == NULL)
    return cg_fail (
        error, CG_ERROR_FAILED,
        _ ("Instructions are shown by the program “objdump”. Install binutils to get it."));
  if (!cg_subprocess_communicate (objdump, NULL, cancellable, &output, NULL, error))
    return FALSE;
  if (!g_subprocess_get_successful (objdump))
    return cg_fail (
        error, CG_ERROR_FAILED,
        _ ("This code needs the program “%s”. Install the binutils for its processor to get it."),
        cross_program);
  read_output (disassembly, header.e_machine, ranges, output);
  return TRUE;
}

void
cg_disassembly_clear (CgDisassembly *disassembly)
{
  for (gsize i = 0; i < disassembly->len; i++)
    g_free (disassembly->data[i].text);
  cg_vec_clear (disassembly);
}
