window_sources += files('cg-load-page.c')
