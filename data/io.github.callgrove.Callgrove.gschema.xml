<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<schemalist gettext-domain="callgrove">
  <schema id="io.github.callgrove.Callgrove" path="/io/github/callgrove/Callgrove/">
    <key name="version" type="u">
      <default>1</default>
      <summary>Version of the stored settings; the window brings older ones up to date</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Size of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="window-sidebar" type="b">
      <default>true</default>
      <summary>Whether the details show</summary>
    </key>
    <key name="panes" type="a{si}">
      <default>{}</default>
      <summary>Width of the list of functions, by format</summary>
    </key>
    <key name="columns" type="a{sas}">
      <default>{}</default>
      <summary>Optional columns of the tables, by format</summary>
    </key>
    <key name="recent-files" type="a(sssx)">
      <default>[]</default>
      <summary>Recent files: URI, program, format and time</summary>
    </key>
    <key name="recent-comparisons" type="a((asasu)ssx)">
      <default>[]</default>
      <summary>Recent comparisons: the URIs after and before with what they are, then program, format and time</summary>
    </key>
    <key name="full-names" type="b">
      <default>false</default>
      <summary>Whether names are shown whole</summary>
    </key>
    <key name="binary-units" type="b">
      <default>false</default>
      <summary>Whether sizes are in KiB and MiB</summary>
    </key>
    <key name="editor" type="s">
      <default>''</default>
      <summary>Command that opens a source file; empty for the system’s text editor</summary>
    </key>
    <key name="source-folders" type="a{ss}">
      <default>{}</default>
      <summary>The new place of each source folder that has moved</summary>
    </key>
    <key name="code-layout" type="s">
      <choices>
        <choice value="source"/>
        <choice value="both"/>
        <choice value="assembly"/>
      </choices>
      <default>'source'</default>
      <summary>Whether the Code page shows source, assembly or both</summary>
    </key>
    <key name="assembly-syntax" type="s">
      <choices>
        <choice value="att"/>
        <choice value="intel"/>
      </choices>
      <default>'att'</default>
      <summary>The syntax of x86 instructions</summary>
    </key>
    <key name="explains-sampled-code" type="b">
      <default>true</default>
      <summary>Whether the note on where samples land has yet to be dismissed</summary>
    </key>
    <key name="relative-percentages" type="b">
      <default>false</default>
      <summary>Whether callers, callees and lines show percentages of the selected function</summary>
    </key>
    <key name="system-code" type="as">
      <default>[]</default>
      <summary>Rules that tell system code; empty for the usual ones</summary>
    </key>
    <key name="code-corrections" type="as">
      <default>[]</default>
      <summary>Functions and modules that the user has declared their own, or the system’s</summary>
    </key>
    <key name="hide-idle" type="b">
      <default>true</default>
      <summary>Whether idle time is left out</summary>
    </key>
    <key name="suppressions" type="as">
      <default>[]</default>
      <summary>Patterns of leaks to leave out</summary>
    </key>
    <key name="embedded-suppressions" type="b">
      <default>true</default>
      <summary>Whether a recording’s own suppressions apply</summary>
    </key>
    <key name="builtin-suppressions" type="b">
      <default>true</default>
      <summary>Whether the known leaks of glibc and GLib are left out</summary>
    </key>
  </schema>
</schemalist>
