// The part of a script's program that ends all that the script started, and nothing else.
//
// The unit is the POSIX session. A process group is too small, since `timeout` and `set -m` start groups of their own,
// and only a daemon leaves its session. `shell.ts` sees to it that the session `$wb_leader` is this script's alone.
//
// Where no session could be had (no `setsid`, under Dropbear) or none can be seen (macOS), the script's processes are
// those of the group `$wb_leader`, if there is one, and the supervising shell's descendants. A session or group that
// is not named by `$wb_leader` may hold other scripts, so it is never signalled as a whole.

/** How long a script has between SIGTERM and SIGKILL. */
export const GRACE_SECONDS = 5;
/** They add up to the grace period. Most scripts end at once, so the first are short. */
const GRACE_PAUSES = '0.05 0.15 0.3 0.5 1 1 2';
const KILL_PAUSES = '0.05 0.45 1 2';

/**
 * Sets `wb_table` to a word for each process: `pid:state:parent:group:session`. Minimal Linux systems have no `ps`.
 * There, most of those in other sessions are left out at once, since hundreds of watchdogs may be looking together.
 * The one helper that can appear in the table is a child of the watchdog.
 */
const LIST = String.raw`
  if [ -r /proc/self/stat ]; then
    read -r wb_row </proc/self/stat; set -- $wb_row
    wb_table=$(export LC_ALL=C; exec grep -h " $6 " /proc/[0-9]*/stat)
  else
    wb_sid='-o sid='; ps $wb_sid -p $wb_self || wb_sid=
    wb_table=$(exec ps -A -o pid= -o stat= -o ppid= -o pgid= $wb_sid)
  fi
  wb_table=$(printf '%s\n' "$wb_table" | LC_ALL=C sed -n 's/ (.*) / /
    s/^ *\([0-9][0-9]*\)  *\([A-Za-z]\)[^ ]*  *\([0-9]*\)  *\([0-9]*\) *\([0-9]*\).*/\1:\2:\3:\4:\5/p')`;

const EACH_PROCESS = 'for wb_row in $wb_table; do IFS=:; set -- $wb_row; unset IFS';

/**
 * Sets `wb_found` to the script's live processes, and `wb_strays` to those outside the group `$wb_leader`. What the
 * last call found still counts, since a child whose parent has died no longer descends from the supervising shell.
 * The watchdog exits once there is none and the script is over. Before that, the script may be yet to start.
 */
const FIND = `
  wb_was_over=$wb_over; kill -0 $$ || wb_was_over=yes
  ${LIST}
  wb_session=unseen wb_known="$$ $wb_found" wb_found= wb_strays= wb_grew=yes
  ${EACH_PROCESS}; [ $1 != $wb_self ] || wb_session=$5; done
  [ "$wb_session" != unseen ] || exit
  while [ "$wb_grew" ]; do
    wb_grew=
    ${EACH_PROCESS}
      [ "$5" = "$wb_session" ] && [ $2 != Z ] && [ $3 != $wb_self ] || continue
      case " $$ $PPID $wb_leader $wb_self $wb_found " in *" $1 "*) continue; esac
      case " $wb_known $wb_found " in
        *" $1 "* | *" $3 "*) ;;
        *) [ "$5" = $wb_leader ] || [ $4 = $wb_leader ] || continue
      esac
      wb_found="$wb_found $1" wb_grew=yes
      [ $4 = $wb_leader ] || wb_strays="$wb_strays $1"
    done
  done
  [ "$wb_found" ] || [ -z "$wb_was_over" ] || { trap - EXIT; exit; }`;

/** Dismisses the watchdog, and waits for it. One that has begun to end the script finishes that first. */
export const DISMISS_WATCHDOG = 'kill -ALRM $wb_watchdog; wait $wb_watchdog';

/**
 * Starts the watchdog, which acts when descriptor 5 reaches its end. If it cannot see every process gone, it kills the
 * supervising shell too, so that no end marker is printed.
 */
export const START_WATCHDOG = `(
  trap '' HUP INT TERM
  read -r wb_lifeline <&5
  wb_over=; trap wb_over=yes ALRM
  trap 'kill -KILL $$ -$wb_leader' EXIT
  wb_self=$(exec sh -c 'echo $PPID') wb_found=
  wb_find() { ${FIND}
  }
  until [ "$wb_found" ]; do wb_find; done
  kill -TERM $wb_strays -$wb_leader
  for wb_pause in ${GRACE_PAUSES}; do sleep $wb_pause || sleep 1; wb_find; done
  for wb_pause in ${KILL_PAUSES}; do kill -KILL $wb_found; sleep $wb_pause || sleep 1; wb_find; done
) >/dev/null 4>&- & wb_watchdog=$!`.replace(/\n\s+/g, '\n');
