# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-job.c',
  'cg-pipeline.c',
  'cg-recording.c',
  'cg-run-folders.c',
  'cg-siblings-job.c',
  'cg-sources.c',
)
