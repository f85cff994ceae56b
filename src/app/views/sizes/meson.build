window_sources += files('cg-sizes-view.c')
