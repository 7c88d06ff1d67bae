# Sets $node to the machine's own Node when that is new enough, or else to the one that was installed for the package
# in the folder $1.
choose_node() {
  # Package managers put the installed one first on the PATH, so their folders are passed over.
  node=$(
    IFS=:
    set -f
    for folder in $PATH; do
      case $folder in */node_modules/.bin) continue ;; esac
      if [ -x "$folder/node" ]; then echo "$folder/node" && break; fi
    done
  )
  case $("${node:-false}" --version 2> /dev/null) in
    v24.1[1-9].* | v24.[2-9][0-9].* | v2[5-9].* | v[3-9][0-9].*) return ;;
  esac

  folder=$1
  while [ -n "$folder" ]; do
    node=$folder/node_modules/node/bin/node
    if [ -x "$node" ]; then return; fi
    folder=${folder%/*}
  done
  echo 'Watchbill needs Node 24.11 or later. Upgrade Node, or let the "node" package run its install script (npm rebuild node).' >&2
  exit 1
}
