# SPDX-License-Identifier: GPL-3.0-or-later

engine_sources += files(
  'cg-ctf-folder.c',
  'cg-ctf-index.c',
  'cg-ctf-packets.c',
  'cg-ctf-trim.c',
  'cg-ctf.c',
)

# Only the decoder links the library, so no other format pays for loading it.
babeltrace_dep = dependency('babeltrace2', required: get_option('ctf'), include_type: 'system')
if babeltrace_dep.found()
  engine_sources += files('cg-ctf-calls.c', 'cg-ctf-names.c', 'cg-ctf-slices.c', 'cg-ctf-space.c')
  ctf_decoder = executable(
    'callgrove-ctf-decoder',
    'cg-ctf-decoder-events.c',
    'cg-ctf-decoder-slice.c',
    'cg-ctf-decoder.c',
    'cg-ctf-packets.c',
    c_args: get_option('b_sanitize') == 'none' ? [] : ['-DCG_SANITIZED'],
    dependencies: [babeltrace_dep, dependency('glib-2.0', include_type: 'system')],
    install: true,
    install_dir: get_option('libexecdir'),
  )
  config.set_quoted('CG_CTF_DECODER', prefix / get_option('libexecdir') / ctf_decoder.name())
  config.set_quoted('CG_UNINSTALLED_CTF_DECODER', ctf_decoder.full_path())
  config.set_quoted('CG_BUILD_FOLDER', meson.project_build_root())
endif
