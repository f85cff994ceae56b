# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files('cg-elf-symbols.c')
engine_deps += [dependency('libdw'), dependency('libelf')]
