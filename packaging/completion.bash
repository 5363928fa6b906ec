# shellcheck shell=bash
# Completion for jvm-layout. The commands, options and formats come from its --help.

_jvm_layout() {
  local tool=$1 word=$2 previous=$3 choices
  # Bash splits --format=json at the sign.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    choices="$("$tool" --help 2>/dev/null | sed -n 's/^  \([a-z]\{1,\}\)  *- .*/\1/p') --help --version"
  elif [[ $previous == --format ]]; then
    choices=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  *=\([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[a-z-]*\).*/\1/p')
  else
    choices=
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${word#=}")
}

complete -o default -F _jvm_layout jvm-layout
