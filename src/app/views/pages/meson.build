window_sources += files('cg-pages.c')
