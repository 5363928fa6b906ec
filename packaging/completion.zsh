#compdef jvm-layout
# The commands, options and formats come from its --help.

local -a choices
if (( CURRENT == 2 )); then
  choices=(${(f)"$($words[1] --help 2>/dev/null | sed -n 's/^  \([a-z]\{1,\}\)  *- /\1:/p')"})
  _describe command choices
elif [[ $words[CURRENT-1] == --format ]] || compset -P '--format='; then
  choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  *=\([a-z]*\)  *-  */\1:/p')"})
  _describe format choices
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  \(-[a-z-]*\).*  *- /\1:/p')"})
  _describe option choices
else
  compset -P '--*='
  _files
fi
