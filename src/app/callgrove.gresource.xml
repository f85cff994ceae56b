<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-3.0-or-later -->
<gresources>
  <gresource prefix="/io/github/callgrove/Callgrove">
    <file>dialogs/cg-blocks-dialog.ui</file>
    <file>dialogs/cg-export-dialog.ui</file>
    <file>dialogs/cg-formula-dialog.ui</file>
    <file>dialogs/cg-help.ui</file>
    <file>dialogs/cg-note-dialog.ui</file>
    <file>dialogs/cg-preferences.ui</file>
    <file>dialogs/cg-range-dialog.ui</file>
    <file>dialogs/cg-record-dialog.ui</file>
    <file>dialogs/cg-recording-dialog.ui</file>
    <file>dialogs/cg-save-dialog.ui</file>
    <file>dialogs/cg-shortcuts.ui</file>
    <file>dialogs/cg-suppressions-dialog.ui</file>
    <file>views/calls/cg-callers-callees-view.ui</file>
    <file>views/calls/cg-calls-page.ui</file>
    <file>views/chart/cg-chart-view.ui</file>
    <file>views/code/cg-code-pane.ui</file>
    <file>views/code/cg-code-view.ui</file>
    <file>views/flame/cg-flame-view.ui</file>
    <file>views/graph/cg-graph-view.ui</file>
    <file>views/load/cg-load-page.ui</file>
    <file>views/pages/cg-pages.ui</file>
    <file>views/sidebar/cg-sidebar.ui</file>
    <file>views/sizes/cg-sizes-view.ui</file>
    <file>views/start/cg-start-page.ui</file>
    <file>views/summary/cg-summary-view.ui</file>
    <file>views/timeline/cg-timeline-view.ui</file>
    <file>widgets/table/cg-table.ui</file>
    <file>window/bars/cg-compare-bar.ui</file>
    <file>window/bars/cg-filter-bar.ui</file>
    <file>window/bars/cg-notices.ui</file>
    <file>window/bars/cg-search-bar.ui</file>
    <file>window/bars/cg-snapshot-bar.ui</file>
    <file>window/bars/cg-track-menu.ui</file>
    <file>window/cg-window.ui</file>
    <file>guide.md</file>
    <file>style.css</file>
    <file alias="icons/scalable/actions/cg-bottom-up-symbolic.svg">icons/cg-bottom-up-symbolic.svg</file>
    <file alias="icons/scalable/actions/cg-caller-callee-symbolic.svg">icons/cg-caller-callee-symbolic.svg</file>
    <file alias="icons/scalable/actions/cg-flame-graph-symbolic.svg">icons/cg-flame-graph-symbolic.svg</file>
    <file alias="icons/scalable/actions/cg-sidebar-symbolic.svg">icons/cg-sidebar-symbolic.svg</file>
    <file alias="icons/scalable/actions/cg-summary-symbolic.svg">icons/cg-summary-symbolic.svg</file>
    <file alias="icons/scalable/actions/cg-top-down-symbolic.svg">icons/cg-top-down-symbolic.svg</file>
    <file alias="icons/scalable/apps/io.github.callgrove.Callgrove.svg">icons/io.github.callgrove.Callgrove.svg</file>
  </gresource>
</gresources>
