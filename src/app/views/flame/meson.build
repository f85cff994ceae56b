window_sources += files('cg-flame-view.c')
