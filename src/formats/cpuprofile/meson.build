# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-cpuprofile.c',
  'cg-v8-profile.c',
  'cg-v8-samples.c',
)
