/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-context-menu.h"

#include "analysis/findings/cg-attribution.h"
#include "analysis/profile-set/cg-system-code.h"

static void
end_section (GMenu *menu, GMenu *section)
{
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  g_object_unref (section);
}

static void
add_pages (GMenu *menu, const CgModels *models)
{
  static const char *const titles[CG_N_PAGES] = {
    [CG_PAGE_BOTTOM_UP] = N_ ("_Bottom-Up"),   [CG_PAGE_TOP_DOWN] = N_ ("_Top-Down"),
    [CG_PAGE_CALLS] = N_ ("_Caller/Callee"),   [CG_PAGE_SOURCE] = N_ ("C_ode"),
    [CG_PAGE_CALL_GRAPH] = N_ ("Call _Graph"), [CG_PAGE_FLAME_GRAPH] = N_ ("_Flame Graph"),
  };
  g_autoptr (GMenu) pages = g_menu_new ();
  GMenu *section = g_menu_new ();

  for (CgPage page = 0; page < CG_N_PAGES; page++)
    {
      g_autofree char *action = g_strconcat ("win.show-in::", cg_page_get_name (page), NULL);

      if (titles[page] != NULL && cg_navigation_has_page (models->navigation, page)
          && page != cg_navigation_get_page (models->navigation))
        g_menu_append (pages, _ (titles[page]), action);
    }
  g_menu_append_submenu (section, _ ("_Show In"), G_MENU_MODEL (pages));
  if (cg_document_get_aggregate (models->document)->has_stats)
    g_menu_append (section, _ ("Go to _Longest Call"), "win.show-call::longest");
  end_section (menu, section);
}

static GMenu *
new_filters (const char *action)
{
  static const char *const filters[][2] = { { N_ ("_Focus"), "focus" },
                                            { N_ ("E_xclude"), "exclude" },
                                            { N_ ("C_harge to Caller"), "hide" } };
  GMenu *section = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autofree char *detailed = g_strconcat (action, "::", filters[i][1], NULL);

      g_menu_append (section, _ (filters[i][0]), detailed);
    }
  return section;
}

static void
add_correction (GMenu *section, CgSystemCode *system, const CgModels *models, const char *scope)
{
  CgFunctionId function = cg_navigation_get_selection (models->navigation)->function;
  gboolean is_passed_over =
      cg_system_code_holds (system, function)
      || (cg_system_code_allocates_for_others (system, function)
          && cg_attribution_is_of_memory (cg_document_get_aggregate (models->document)));
  g_autofree char *action =
      g_strconcat (is_passed_over ? "win.treat-as-mine::" : "win.treat-as-system::", scope, NULL);

  g_menu_append (section, is_passed_over ? _ ("Treat as M_y Code") : _ ("Treat as S_ystem Code"),
                 action);
}

static void
add_function_items (GMenu *menu, const CgModels *models)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);
  const CgFunctionInfo *function = cg_aggregate_get_function (
      aggregate, cg_navigation_get_selection (models->navigation)->function);
  g_autoptr (GMenu) for_module = new_filters ("win.filter-module");
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  GMenu *section;

  add_pages (menu, models);
  section = new_filters ("win.filter-function");
  add_correction (section, system, models, "function");
  add_correction (for_module, system, models, "module");
  if (function->module != NULL)
    g_menu_append_submenu (section, _ ("Whole _Module"), G_MENU_MODEL (for_module));
  end_section (menu, section);

  section = g_menu_new ();
  g_menu_append (section, _ ("Copy _Name"), "win.copy-name");
  g_menu_append (section, _ ("Copy S_tack"), "win.copy-stack");
  if (aggregate->sides[0].profile->heaps->len > 0
      && cg_navigation_describe_metric (models->navigation)->role == CG_ROLE_LEAKED_BYTES)
    g_menu_append (section, _ ("Copy S_uppression"), "win.copy-suppression");
  g_menu_append (section,
                 cg_notebook_find (models->notebook,
                                   cg_navigation_get_selection (models->navigation)->function)
                         != NULL
                     ? _ ("E_dit Note…")
                     : _ ("A_dd Note…"),
                 "win.add-note");
  if (function->file != NULL)
    g_menu_append (section, _ ("Open in _Editor"), "win.open-in-editor");
  end_section (menu, section);
}

GMenuModel *
cg_context_menu_new (const CgModels *models, GMenuModel *extra)
{
  GMenu *menu = g_menu_new ();

  if (cg_navigation_get_selection (models->navigation)->function != CG_NONE)
    add_function_items (menu, models);
  if (extra != NULL)
    g_menu_append_section (menu, NULL, extra);
  return G_MENU_MODEL (menu);
}
