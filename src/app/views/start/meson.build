window_sources += files('cg-start-page.c')
