# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-binary-search.c',
  'cg-binary.c',
  'cg-debug-checksums.c',
  'cg-debug-lines.c',
  'cg-debug-names.c',
  'cg-disassembly.c',
  'cg-elf-file.c',
  'cg-elf-symbols.c',
  'cg-kernel-symbols.c',
  'cg-symbol-table.c',
)
engine_deps += [dependency('libdw'), dependency('libelf'), dependency('liblzma')]

subdir('unwind')
