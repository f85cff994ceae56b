executable('bench-window', 'bench-window.c', dependencies: drive_dep)
