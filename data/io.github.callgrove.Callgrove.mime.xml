<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-heaptrack">
    <comment>heaptrack profile</comment>
    <glob pattern="heaptrack.*.zst" weight="60"/>
    <glob pattern="heaptrack.*.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-kcachegrind">
    <comment>Callgrind profile</comment>
    <glob pattern="callgrind.out*" weight="60"/>
    <glob pattern="cachegrind.out*" weight="60"/>
  </mime-type>
  <mime-type type="application/x-valgrind-massif">
    <comment>Massif profile</comment>
    <glob pattern="massif.out.*" weight="60"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <glob pattern="perf.data" weight="60"/>
  </mime-type>
  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <glob pattern="*.pprof" weight="60"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.pftrace" weight="60"/>
    <glob pattern="*.perfetto-trace" weight="60"/>
  </mime-type>
  <mime-type type="application/x-v8-cpuprofile">
    <comment>V8 CPU profile</comment>
    <glob pattern="*.cpuprofile" weight="60"/>
  </mime-type>
  <mime-type type="application/x-sysprof-capture">
    <comment>Sysprof capture</comment>
    <glob pattern="*.syscap" weight="60"/>
  </mime-type>
</mime-info>
