# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Completes ctftool's commands and options, and the names of types and members.

_ctftool_words() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_ctftool() {
	local word=$2 previous=$3 command='' types=() i

	for ((i = 1; i < COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		-f | --file | -m | --module | --parent)
			((i + 1 < COMP_CWORD)) &&
				types+=("${COMP_WORDS[i]}" "${COMP_WORDS[i + 1]/#\~/$HOME}")
			((++i))
			;;
		--array-order | --depth | --dump | --kind | --size | --embeds | --points-to) ((++i)) ;;
		-*) ;;
		*) command=${command:-${COMP_WORDS[i]}} ;;
		esac
	done

	# An empty reply falls back to file names.
	COMPREPLY=()
	case $previous in
	-f | --file | --parent | -o | --output | --tree | --image | --modules | --btf | --dwarf | \
		--core | --declare | --catalogue | --headers | --size | --depth) return ;;
	--array-order) _ctftool_words 'c reversed' "$word" && return ;;
	--dump) _ctftool_words 'raw bytes words' "$word" && return ;;
	--kind) _ctftool_words 'struct union enum typedef base func var enumerator macro' "$word" && return ;;
	-m | --module) command=module ;;
	--embeds | --points-to) command=sizeof ;;
	esac
	case $word:$command in
	-*) _ctftool_words "$("$1" --help | grep -o -- '--[a-z-]*' | sort -u)" "$word" ;;
	*:) _ctftool_words "$("$1" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')" "$word" ;;
	*:oops | *:diff | *:build | *:adopt | *:install | *:info | *:check | *:dump) ;;
	*)
		mapfile -t COMPREPLY < <("$1" "${types[@]}" complete -- "$command" "$word" \
			2>/dev/null </dev/null)
		# A path may go on.
		[ "$command" = module ] || compopt -o nospace 2>/dev/null
		;;
	esac
	return 0
}

complete -o default -F _ctftool ctftool
