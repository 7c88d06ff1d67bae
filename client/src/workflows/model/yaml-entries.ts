import { isMap, isNode, isPair, isScalar, isSeq, type YAMLMap, type YAMLSeq } from 'yaml';
import { fieldsOf, listOf } from '../../graph/data.ts';

// Says which text, comments included, belongs to each `key: value` or list item. A comment belongs to the entry that
// it is beside, to the one that it is indented under, or else to the one just below it. One that a blank line sets
// apart from the entry below is a heading, and belongs to no entry.

export type Collection = YAMLMap | YAMLSeq;

export interface Span {
  start: number;
  end: number;
}

export interface Entry extends Span {
  /** The whole text that the offsets point into. */
  text: string;
  key?: Span & { name: string };
  node: unknown;
  value: unknown;
  /** The lines above it: those down to the last blank one, and those that touch it. A blank one is empty. */
  heading: string[];
  above: string[];
  /** Inside `{ }` or `[ ]`, the comment after its comma, which lies outside its span. */
  beside: string;
  /** False when it follows a dash, a bracket or another entry. */
  hasOwnLine: boolean;
}

export interface Layout extends Span {
  text: string;
  entries: Entry[];
  /** A line break, and the indent of an entry. */
  newLine: string;
  /** Whether the span starts with the line break above the first entry, and not after a dash or a bracket. */
  startsLine: boolean;
  /** Inside `{ }` or `[ ]`. */
  flow: boolean;
}

/** Null for an empty collection. The comments above the root's first entry are the document's, and are left out. */
export function layoutOf(
  text: string,
  collection: Collection,
  data: unknown,
  isRoot: boolean,
): Layout | null {
  const entries: Entry[] = [];
  let layout: Layout | null = null;
  for (const [index, item] of collection.items.entries()) {
    const [head, node] = isPair(item) ? [item.key, item.value] : [item, item];
    const from: number = layout?.end ?? rangeOf(collection).start + (collection.flow ? 1 : 0);
    const start = afterGap(text, from);
    const lineStart = startOfLine(text, start);
    const hasOwnLine = text.slice(lineStart, start).trim() === '';
    layout ??= {
      text,
      entries,
      newLine: `\n${' '.repeat(start - lineStart)}`,
      startsLine: !isRoot && hasOwnLine,
      flow: collection.flow === true,
      start,
      end: start,
    };
    if (index === 0 && layout.startsLine) layout.start = startOfComments(text, lineStart);
    const lines = text
      .slice(index === 0 ? layout.start : from, start)
      .split('\n')
      .slice(1, -1)
      .map((line) => (line.trim() ? line : ''));
    const touching = lines.lastIndexOf('') + 1;

    const valueEnd = Math.max(endOfValue(text, node), start);
    const end = collection.flow ? valueEnd : endOfIndented(text, valueEnd, start - lineStart);
    const after = collection.flow ? matchAt(/(?:\s*,)?([ \t]+#.*)/y, text, end) : null;
    const key = isPair(item)
      ? { ...rangeOf(head), name: isScalar(head) ? nameOf(head.value) : '' }
      : undefined;
    const value = key ? fieldsOf(data)[key.name] : listOf(data)[index];
    const [heading, above] = [lines.slice(0, touching), lines.slice(touching)];
    entries.push({
      text,
      start,
      end,
      key,
      node,
      value,
      heading,
      above,
      hasOwnLine,
      beside: after?.[1] ?? '',
    });
    layout.end = end + (after?.[0].length ?? 0);
  }
  return layout;
}

/** Lays out the new entries' texts in place of the layout's span. `origins` has the old entry of each, if any. */
export function joinEntries(layout: Layout, origins: (Entry | undefined)[], parts: string[]): string {
  const { entries, newLine, flow } = layout;
  const headings = headingsOf(entries, origins);
  const below = (lines: string[]): string => lines.map((line) => `\n${line}`).join('');
  const joined = parts.map((part, index) => {
    const old = origins[index];
    const lines = [...(headings[index] ?? []), ...(old?.above ?? [])];
    const isLast = index === parts.length - 1;
    const ending = (flow && !isLast ? ',' : '') + (old?.beside ?? '');
    if (index === 0 && !layout.startsLine)
      return lines.map((line) => line && line.trim() + newLine).join('') + part + ending;
    const breaks =
      !flow || lines.length > 0 || origins[index - 1]?.beside || old?.hasOwnLine || entries[0]?.hasOwnLine;
    return (breaks ? below(lines) + newLine : ' ') + part + ending;
  });
  const last = headings[parts.length] ?? [];
  // The closing bracket must not land in a comment.
  const endsInComment =
    flow && (origins.at(-1)?.beside || last.length > 0) && layout.text[layout.end] !== '\n';
  return joined.join('') + below(last) + (endsInComment ? newLine : '');
}

/** The heading above each new entry, and then what is left for the end. That of an entry that is gone passes on. */
function headingsOf([first, ...others]: Entry[], origins: (Entry | undefined)[]): string[][] {
  const places = new Map(origins.map((old, index) => [old, index]));
  // Only a field that is coming back has an origin that is not in the text, and it brings its blank line along.
  const headings = [...origins.map((old) => (old && old !== first ? old.heading : [])), []];
  let orphans: string[] = [];
  for (const entry of others) {
    const place = places.get(entry);
    if (place !== undefined) [headings[place], orphans] = [[...orphans, ...entry.heading], []];
    else if (entry.heading.some(Boolean)) orphans.push(...entry.heading);
  }
  headings[origins.length] = orphans.slice(0, -1);
  // What heads the first entry heads the whole collection, and a blank line alone is not needed at its top.
  headings[0] = [...(first?.heading ?? []), ...(headings[0]?.some(Boolean) ? headings[0] : [])];
  return headings;
}

/** The comments that are a block entry's own and none of its children's: beside its key or value, and under it. */
export function ownCommentsOf({ text, end, key, node }: Entry): { beside: string; under: string } {
  const { start } = rangeOf(node);
  const valueEnd = endOfValue(text, node);
  const places = [
    key && text.indexOf(':', key.end) + 1,
    isBlock(node) ? undefined : /[|>]/.test(text.charAt(start)) ? start : valueEnd,
  ];
  const comments = new Set(
    places.map((at) =>
      at === undefined ? '' : (matchAt(/(?:[|>][-+\d]*)?([ \t]+#.*)/y, text, at)?.[1] ?? ''),
    ),
  );
  return {
    beside: [...comments].join(''),
    under: isBlock(node) ? '' : text.slice(endOfLine(text, valueEnd), end),
  };
}

/** The parser reads a merge key as a symbol. */
function nameOf(key: unknown): string {
  return typeof key === 'symbol' ? '<<' : String(key);
}

function isBlock(node: unknown): node is Collection {
  return (isMap(node) || isSeq(node)) && !node.flow;
}

function rangeOf(node: unknown): Span {
  const [start, end] = (isNode(node) && node.range) || [0, 0];
  return { start, end };
}

/** Where a value's last character is. The parser's own ranges run on into the blank lines and comments below. */
function endOfValue(text: string, node: unknown): number {
  if (isBlock(node)) {
    const last = node.items.at(-1);
    return endOfValue(text, isPair(last) ? (last.value ?? last.key) : last);
  }
  const { start, end } = rangeOf(node);
  const keepsBlankLines = /^[|>]\d?\+/.test(text.slice(start, start + 3));
  return keepsBlankLines ? end - 1 : start + text.slice(start, end).trimEnd().length;
}

/** The end of this line, or of the comments below it that are indented past `column`. */
function endOfIndented(text: string, from: number, column: number): number {
  const end = endOfLine(text, from);
  return (
    end + (matchAt(new RegExp(`(?:(?:\\n *)*\\n {${column + 1},}#.*)*`, 'y'), text, end)?.[0].length ?? 0)
  );
}

/** The line break before the run of comments and blank lines that ends at this line. */
function startOfComments(text: string, lineStart: number): number {
  let start = lineStart - 1;
  while (start > 0 && /^\s*(#|$)/.test(text.slice(startOfLine(text, start), start)))
    start = startOfLine(text, start) - 1;
  return Math.max(start, 0);
}

function afterGap(text: string, from: number): number {
  return from + (matchAt(/(?:[\s,]|#.*)*/y, text, from)?.[0].length ?? 0);
}

function startOfLine(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
