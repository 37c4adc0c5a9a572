# shellcheck shell=bash
# Bash's completion for hone. The program knows its own commands, options and words.

# Bash passes the command, and the part of the last word that it will replace.
_hone() {
  local line=${COMP_LINE:0:COMP_POINT} words answer
  # Bash's own list is also split at = and :, which stand within hone's words.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  words=("${words[@]#[\"\']}")
  local kept=${words[${#words[@]} - 1]%"$2"}

  COMPREPLY=()
  {
    read -r answer
    case $answer in
      files) compopt -o default ;;
      folders) compopt -o dirnames ;;
      programs)
        compopt -o filenames
        while read -r answer; do COMPREPLY+=("$answer"); done < <(compgen -c -- "$2")
        ;;
      words) while read -r answer; do COMPREPLY+=("${answer#"$kept"}"); done ;;
    esac
  } < <("${1/#\~/$HOME}" internal complete -- "${words[@]:1}" 2>/dev/null)
}

complete -F _hone hone
