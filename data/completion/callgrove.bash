# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Completes callgrove and callgrove-cli. Commands and options come from the program's own --help.
_callgrove() {
  local program=${1/#\~/$HOME} current=$2 option=$3 words=''
  # Bash splits --format=json at the sign.
  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
  case $option in
    --format) words='text json csv markdown' ;;
    --kind) words='cpu wait heap instructions' ;;
    --sort) words='inclusive self size lifetime' ;;
    --syntax) words='att intel' ;;
    --to) words='folded pprof callgrind sqlite svg dot html callgrove' ;;
    --view) words='summary sizes bottom-up top-down caller-callee source call-graph flame-graph flame-graph-bottom-up flame-chart timeline' ;;
    *)
      if [[ $current == -* ]]; then
        words=$(LC_ALL=C "$program" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
      elif [[ $COMP_CWORD == 1 ]]; then
        words=$(LC_ALL=C "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _callgrove callgrove callgrove-cli
