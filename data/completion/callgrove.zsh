#compdef callgrove callgrove-cli
# SPDX-License-Identifier: GPL-3.0-or-later
# Commands and options come from the program's own --help.
local line action
local -a commands specs match mbegin mend
local -A values=(
  --format '(text json csv markdown)'
  --kind '(cpu wait heap instructions)'
  --sort '(inclusive self size lifetime)'
  --syntax '(att intel)'
  --to '(folded pprof callgrind sqlite svg dot html callgrove)'
  --view '(summary sizes bottom-up top-down caller-callee source call-graph flame-graph flame-graph-bottom-up flame-chart timeline)'
)
local help=$(LC_ALL=C.UTF-8 LANGUAGE=en _call_program options $words[1] --help)

for line in ${(f)${${(M)help:#*Commands:*}#*Commands:}%%$'\n\n'*}; do
  [[ $line == (#b)'  '([a-z-]##)( FUNCTION|)' '##([^ ]*) ]] && commands+=("$match[1]:$match[3]")
done

for line in ${(f)help}; do
  [[ $line == (#b)'  '((-?)', '|)(--[a-z-]##)(=([^ ]##)|)' '##([^ ]*) ]] || continue
  action=
  if [[ $match[5] == FILE ]]; then
    action=:file:_files
  elif [[ -n $match[5] ]]; then
    action=":${(L)match[5]}:${values[$match[3]]:- }"
  fi
  specs+=("*$match[3]${action:+=}[$match[6]]$action" ${match[2]:+"*$match[2][$match[6]]$action"})
done

(($#commands)) && specs+=('1:command:{_describe command commands}')
_arguments -S $specs '*:profile:_files'
