import { quote } from '../program.ts';

// The shell programs behind a file write.
//
// The new content goes into a hidden file beside the old one, made by this write alone and readable only by its account.
// That is checked, given its mode and owner, validated, synced and renamed into place. The shell that supervises the write
// removes the hidden file when it exits, for whatever reason, a lost connection included.

/** Hashes stdin, and prints the hash first. OpenSSL uses the processor's own instructions, which coreutils often does not. */
const DEFINE_HASH = `wb_hash() {
  if [ "$WB_BYTES" -gt 4000000 ] && command -v openssl >/dev/null; then openssl dgst -sha256 -r
  elif command -v sha256sum >/dev/null; then sha256sum
  elif command -v sha256 >/dev/null; then sha256
  else shasum -a 256; fi
}`;

/** GNU's and BusyBox's `stat`, and else that of the BSDs and macOS. */
const statOf = (file: string, gnu: string, bsd: string) =>
  `stat -L -c '${gnu}' ${file} 2>/dev/null || stat -L -f '${bsd}' ${file}`;

/** Following a link as root would let whoever made it choose what is overwritten. */
const CHECK_PATH = `fail() { echo "$1" >&2; exit 1; }
[ ! -h "$WB_PATH" ] || fail "it is a symbolic link to $(readlink "$WB_PATH"). Write to that path."
[ ! -e "$WB_PATH" ] || [ -f "$WB_PATH" ] || fail 'it is not a regular file.'
[ -d "\${WB_PATH%/*}/" ] || fail 'its folder does not exist, or cannot be entered.'`;

/** Opens the hidden file as descriptor 8. Where there is /proc, `$new` then names it however its folder is tampered with. */
const CREATE = `umask 077; set -C
[ -w "\${WB_PATH%/*}/" ] || fail 'its folder cannot be written. Set sudo.'
command exec 8>"$WB_NEW" || exit 1
set +C`;
const NAME_NEW = 'new=/proc/self/fd/8; [ -e $new ] || new=$WB_NEW';

export function removeOnExit(hiddenPath: string): string {
  return `wb_new=${quote(hiddenPath)}; trap '[ ! -e "$wb_new" ] || rm -f "$wb_new"' EXIT; trap 'exit 1' HUP INT TERM PIPE\n`;
}

/** Says the file's size, mode and time, sends that many bytes, and says the same again. It changes nothing. */
export function sendProgram(path: string): string {
  const describe = statOf('"$f"', '%s %a %y', '%z %Lp %Fm');
  return `{ f=${quote(path)}
[ -e "$f" ] || { echo 'there is no such file, or its folder cannot be entered.' >&2; exit 1; }
[ -f "$f" ] || { echo 'it is not a regular file.' >&2; exit 1; }
[ -r "$f" ] || { echo 'it cannot be read. Set from.sudo.' >&2; exit 1; }
before=$(${describe}) || exit 1
echo "$before"
cat <"$f" || exit 1
[ "$before" = "$(${describe})" ] || { echo 'it changed while it was being read.' >&2; exit 1; }
exit 0; }\n`;
}

/**
 * Says that it is ready, takes exactly this many bytes into the hidden file, and prints their hash. On any shortfall the
 * shell exits, so that it can never read the rest of the bytes as commands.
 */
export function receiveProgram(path: string, hiddenPath: string, bytes: number): string {
  return `{ WB_PATH=${quote(path)} WB_NEW=${quote(hiddenPath)} WB_BYTES=${bytes}
${DEFINE_HASH}
${CHECK_PATH}
${CREATE}
${NAME_NEW}
echo ready
sum=$(head -c $WB_BYTES | tee "$new" | wb_hash) || exit 1
[ $(($(wc -c <"$new"))) -eq $WB_BYTES ] || fail 'not all of it could be stored.'
exec 8<"$new"
echo "$sum"; }\n`;
}

export const MAX_DIFFED_BYTES = 1024 * 1024;

/**
 * Prints a line with the old file's hash, size, mode and owner, or `none`; then `changed` or `same`; then the old content, if
 * a diff is wanted. The new content is on stdin, unless it is in the hidden file already.
 */
export const WRITE_SCRIPT = `set +e
${DEFINE_HASH}
${CHECK_PATH}
old=none differs=1
if [ -e "$WB_PATH" ]; then
  [ -r "$WB_PATH" ] || fail 'it cannot be read. Set sudo.'
  exec 7<"$WB_PATH"
  old=$(wb_hash <"$WB_PATH") && about=$(${statOf('"$WB_PATH"', '%s %a %u %g %U %G', '%z %Mp%Lp %u %g %Su %Sg')}) || exit 1
  old=\${old%% *}
  set -f; set -- $about; set +f
  size=$1 mode=\${2#0} ids=$3:$4 differs=
  [ "$old" = "$WB_SHA256" ] || differs=1
  [ "\${WB_MODE:-$mode}" = "$mode" ] || differs=1
  case $WB_OWNER in '' | "$3" | "$5" | "$3:$4" | "$5:$6" | "$3:$6" | "$5:$4") ;; *) differs=1 ;; esac
  echo "$old $size $mode $5:$6"
else echo none; fi

if [ "$differs" ] && [ ! "$WB_DRY_RUN" ]; then
  if [ ! "$WB_STAGED" ]; then
    ${CREATE}
    cat >&8 || fail 'not all of it could be stored.'
  fi
  ${NAME_NEW}
  exec 8<"$new"
  if [ ! "$WB_STAGED" ]; then
    sum=$(wb_hash <"$new")
    [ "\${sum%% *}" = "$WB_SHA256" ] || fail 'what was stored does not match its hash.'
  fi
  if [ "$old" != none ]; then
    cp --attributes-only --preserve=all "$WB_PATH" "$new" 2>/dev/null && touch "$new"
    [ "$ids" = "$(${statOf('"$new"', '%u:%g', '%u:%g')})" ] || chown "$ids" "$new" || fail 'its owner cannot be kept. Set sudo.'
  fi
  [ ! "$WB_OWNER" ] || chown "$WB_OWNER" "$new" || exit 1
  chmod "\${WB_MODE:-\${mode:-$WB_FIRST_MODE}}" "$new" || exit 1
  if [ "$WB_VALIDATE" ]; then
    FILE=$WB_NEW sh -ec "$WB_VALIDATE" </dev/null >&2 7<&- 8<&- || exit $WB_INVALID
  fi
  sync "$new" && mv -f "$WB_NEW" "$WB_PATH" || exit 1
  sync "\${WB_PATH%/*}/" 2>/dev/null
fi
if [ "$differs" ]; then echo changed; else echo same; fi
[ ! "$WB_DIFF" ] || [ "$old" = none ] || [ "$old" = "$WB_SHA256" ] || [ "$size" -gt ${MAX_DIFFED_BYTES} ] || cat <&7
`;
