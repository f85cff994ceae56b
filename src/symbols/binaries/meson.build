engine_sources += files('cg-elf-symbols.c')
engine_deps += [dependency('libdw'), dependency('libelf')]
