window_sources += files('cg-tree-view.c')
