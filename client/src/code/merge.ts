import { diffArrays } from 'diff';

/** Lines `from` up to `to` of the base become `lines`. */
interface Change {
  from: number;
  to: number;
  lines: string[];
}

/** Both sets of changes to `base` in one text, or null when they touch the same lines. */
export function mergeText(base: string, mine: string, theirs: string): string | null {
  const lines = base.split('\n');
  const changes = [...changesTo(lines, mine), ...changesTo(lines, theirs)].sort(
    (a, b) => a.from - b.from || a.to - b.to,
  );
  const merged: string[][] = [];
  let previous: Change | undefined;
  for (const change of changes) {
    if (JSON.stringify(change) === JSON.stringify(previous)) continue;
    if (previous && (change.from < previous.to || change.from === previous.from)) return null;
    merged.push(lines.slice(previous?.to ?? 0, change.from), change.lines);
    previous = change;
  }
  return [...merged.flat(), ...lines.slice(previous?.to ?? 0)].join('\n');
}

function changesTo(base: string[], text: string): Change[] {
  const changes: Change[] = [];
  let line = 0;
  for (const { added, removed, value } of diffArrays(base, text.split('\n'))) {
    const end = added ? line : line + value.length;
    if (added || removed) {
      const open = changes.at(-1)?.to === line ? changes.pop() : undefined;
      changes.push({
        from: open?.from ?? line,
        to: end,
        lines: [...(open?.lines ?? []), ...(added ? value : [])],
      });
    }
    line = end;
  }
  return changes;
}
