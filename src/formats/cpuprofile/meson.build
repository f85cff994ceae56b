engine_sources += files('cg-cpuprofile.c')
