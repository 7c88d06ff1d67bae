import { diffArrays } from 'diff';
import { isEqual, isFields } from '../graph/data.ts';

const OVERLAP = Symbol('overlap');

/** Both sets of changes to `base`, or null when they overlap. Texts merge by line, and lists of names by member. */
export function merge<Content extends object>(base: Content, mine: Content, theirs: Content): Content | null {
  const merged = mergeValue(base, mine, theirs);
  return merged === OVERLAP ? null : (merged as Content);
}

function mergeValue(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isEqual(base, theirs) || isEqual(mine, theirs)) return mine;
  if (isEqual(base, mine)) return theirs;
  if (typeof base === 'string' && typeof mine === 'string' && typeof theirs === 'string')
    return mergeText(base, mine, theirs) ?? OVERLAP;
  if (isNames(base) && isNames(mine) && isNames(theirs)) {
    const removed = new Set(base).difference(new Set(mine).intersection(new Set(theirs)));
    return [...new Set([...theirs, ...mine]).difference(removed)];
  }
  if (!isFields(base) || !isFields(mine) || !isFields(theirs)) return OVERLAP;
  const fields = Object.keys({ ...mine, ...theirs }).map((key) => [
    key,
    mergeValue(base[key], mine[key], theirs[key]),
  ]);
  if (fields.some(([, value]) => value === OVERLAP)) return OVERLAP;
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

function isNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Lines `from` up to `to` of the base become `lines`. */
interface Change {
  from: number;
  to: number;
  lines: string[];
}

function mergeText(base: string, mine: string, theirs: string): string | null {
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
