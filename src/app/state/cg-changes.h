/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What has changed in a window's models. Each model has a signal "changed" that carries some of
 * these bits. It emits that in the main loop, once all its fields agree with each other again. */
#pragma once

typedef enum
{
  /* Of the document. */
  CG_CHANGE_STATUS = 1 << 0,      /* its status, or whether results are on their way */
  CG_CHANGE_PROFILE_SET = 1 << 1, /* other files were opened */
  CG_CHANGE_DATA = 1 << 2,        /* the aggregate, and with it the bottom-up tree */
  CG_CHANGE_TOP_DOWN = 1 << 3,
  CG_CHANGE_FUNCTIONS = 1 << 4,
  CG_CHANGE_LOOKS = 1 << 5, /* names, units or colours */
  CG_CHANGE_COLUMNS = 1 << 6,

  /* Of the navigation. */
  CG_CHANGE_METRIC = 1 << 7,
  CG_CHANGE_SELECTION = 1 << 8,
  CG_CHANGE_PAGE = 1 << 9,
  CG_CHANGE_QUERY = 1 << 10, /* the query was edited; its results come later */
  CG_CHANGE_ZOOM = 1 << 11,
  CG_CHANGE_DETAILS = 1 << 12,
  CG_CHANGE_SUM = 1 << 13,

  /* Of the search. */
  CG_CHANGE_SEARCH = 1 << 14,

  /* Of the notebook, and of the follower. */
  CG_CHANGE_NOTES = 1 << 15,
  CG_CHANGE_FILES = 1 << 16, /* what is happening to the files on disk */

  CG_CHANGE_ALL = (1 << 17) - 1,
} CgChanges;
