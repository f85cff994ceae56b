# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-code-survey.c',
  'cg-function-marks.c',
  'cg-matching.c',
  'cg-names.c',
  'cg-profile-set.c',
  'cg-system-code.c',
  'cg-system-rules.c',
)
