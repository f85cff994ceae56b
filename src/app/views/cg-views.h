/* The views of the window. Each follows the state by itself, so its type is all that others need.
 */
#pragma once

#include "app/cg-view.h"

/* What a window without a profile shows: ways to open one, and how to record one. */
#define CG_TYPE_START_PAGE (cg_start_page_get_type ())
G_DECLARE_FINAL_TYPE (CgStartPage, cg_start_page, CG, START_PAGE, CgView)

/* The progress of a load, or why it failed. */
#define CG_TYPE_LOAD_PAGE (cg_load_page_get_type ())
G_DECLARE_FINAL_TYPE (CgLoadPage, cg_load_page, CG, LOAD_PAGE, CgView)

/* Bars above the pages: warnings, a changed file, further dumps, a renamed build. */
#define CG_TYPE_NOTICES (cg_notices_get_type ())
G_DECLARE_FINAL_TYPE (CgNotices, cg_notices, CG, NOTICES, CgView)

/* The two files of a comparison, and which side shows. */
#define CG_TYPE_COMPARE_BAR (cg_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgCompareBar, cg_compare_bar, CG, COMPARE_BAR, CgView)

/* The metric, the filters as chips, and the modes of the page. */
#define CG_TYPE_FILTER_BAR (cg_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgFilterBar, cg_filter_bar, CG, FILTER_BAR, CgView)
void cg_filter_bar_open_metrics (CgFilterBar *bar);
/* The bar names the file only while the tabs take the place of the window's title. */
void cg_filter_bar_stand_in_for_title (CgFilterBar *bar, AdwViewSwitcherTitle *title);

/* The search's entry, and what it found. */
#define CG_TYPE_SEARCH_BAR (cg_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgSearchBar, cg_search_bar, CG, SEARCH_BAR, CgView)
void cg_search_bar_set_button (CgSearchBar *bar, GtkWidget *toggle_button);
void cg_search_bar_open (CgSearchBar *bar);
/* FALSE if it was not open. */
gboolean cg_search_bar_close (CgSearchBar *bar);

/* A menu of the threads, parts or labels to count. */
#define CG_TYPE_CHOICE_MENU (cg_choice_menu_get_type ())
G_DECLARE_FINAL_TYPE (CgChoiceMenu, cg_choice_menu, CG, CHOICE_MENU, CgView)

/* The strip above every page, which opens into a chart. */
#define CG_TYPE_TIMELINE_VIEW (cg_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTimelineView, cg_timeline_view, CG, TIMELINE_VIEW, CgView)

/* The details of the selection. */
#define CG_TYPE_SIDEBAR (cg_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (CgSidebar, cg_sidebar, CG, SIDEBAR, CgView)

/* The totals, the functions behind them, and what else there is to know. */
#define CG_TYPE_SUMMARY_VIEW (cg_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSummaryView, cg_summary_view, CG, SUMMARY_VIEW, CgView)

/* The histogram of sizes or durations, and the functions of one bar. */
#define CG_TYPE_SIZES_VIEW (cg_sizes_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSizesView, cg_sizes_view, CG, SIZES_VIEW, CgView)

/* Bottom-Up or Top-Down, by the page that it first shows on. */
#define CG_TYPE_TREE_VIEW (cg_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTreeView, cg_tree_view, CG, TREE_VIEW, CgView)

/* All functions, beside the calls, source or graph of the selected one. */
#define CG_TYPE_CALLS_PAGE (cg_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (CgCallsPage, cg_calls_page, CG, CALLS_PAGE, CgView)

/* The callers, callees and lines of the selected function, or the ways through a cycle. */
#define CG_TYPE_NEIGHBOURS_VIEW (cg_neighbours_view_get_type ())
G_DECLARE_FINAL_TYPE (CgNeighboursView, cg_neighbours_view, CG, NEIGHBOURS_VIEW, CgView)

/* The selected function's source, with costs in the gutter. */
#define CG_TYPE_SOURCE_VIEW (cg_source_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSourceView, cg_source_view, CG, SOURCE_VIEW, CgView)

/* The call graph around the selection. */
#define CG_TYPE_GRAPH_VIEW (cg_graph_view_get_type ())
G_DECLARE_FINAL_TYPE (CgGraphView, cg_graph_view, CG, GRAPH_VIEW, CgView)

/* The flame graph, in either direction. */
#define CG_TYPE_FLAME_VIEW (cg_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (CgFlameView, cg_flame_view, CG, FLAME_VIEW, CgView)

/* The flame chart. */
#define CG_TYPE_CHART_VIEW (cg_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (CgChartView, cg_chart_view, CG, CHART_VIEW, CgView)
