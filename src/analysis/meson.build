# SPDX-License-Identifier: GPL-3.0-or-later

subdir('aggregate')
subdir('call-graph')
subdir('code')
subdir('annotation')
subdir('source')
subdir('findings')
subdir('layout')
subdir('profile-set')
subdir('query')
subdir('rows')
subdir('statistics')
