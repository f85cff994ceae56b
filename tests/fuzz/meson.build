# SPDX-License-Identifier: GPL-3.0-or-later

fuzz_sources = files('cg-fuzz-binaries.c', 'cg-fuzz-explore.c', 'cg-fuzz-mutate.c', 'cg-fuzz-targets.c')
# It is the longest of its suite, so it starts early and does not end up running alone.
engine_tests += {'name': 'fuzz', 'sources': files('test-fuzz.c') + fuzz_sources, 'priority': 5}

# The script `run` sets up such a build.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzzer', 'fuzzer.c', fuzz_sources, dependencies: test_dep, link_args: '-fsanitize=fuzzer')
endif
