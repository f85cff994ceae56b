# SPDX-License-Identifier: GPL-3.0-or-later

executable('bench-engine', 'bench-engine.c', dependencies: engine_dep)
executable('bench-window', 'bench-window.c', dependencies: drive_dep)
executable('generate', 'generate.c', dependencies: engine_dep)
