window_sources += files('cg-sidebar.c')
