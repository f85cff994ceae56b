<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/callgrove/Callgrove">
    <file>cg-pages.ui</file>
    <file>cg-window.ui</file>
    <file>dialogs/cg-export-dialog.ui</file>
    <file>dialogs/cg-formula-dialog.ui</file>
    <file>dialogs/cg-help.ui</file>
    <file>dialogs/cg-preferences.ui</file>
    <file>dialogs/cg-range-dialog.ui</file>
    <file>dialogs/cg-shortcuts.ui</file>
    <file>dialogs/cg-suppressions-dialog.ui</file>
    <file>table/cg-table.ui</file>
    <file>views/cg-calls-page.ui</file>
    <file>views/cg-chart-view.ui</file>
    <file>views/cg-choice-menu.ui</file>
    <file>views/cg-compare-bar.ui</file>
    <file>views/cg-filter-bar.ui</file>
    <file>views/cg-flame-view.ui</file>
    <file>views/cg-graph-view.ui</file>
    <file>views/cg-load-page.ui</file>
    <file>views/cg-neighbours-view.ui</file>
    <file>views/cg-notices.ui</file>
    <file>views/cg-search-bar.ui</file>
    <file>views/cg-sidebar.ui</file>
    <file>views/cg-sizes-view.ui</file>
    <file>views/cg-source-view.ui</file>
    <file>views/cg-start-page.ui</file>
    <file>views/cg-summary-view.ui</file>
    <file>views/cg-timeline-view.ui</file>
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
