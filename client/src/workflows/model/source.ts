import { isMap, isNode, isPair, isScalar, isSeq, parseDocument, visit, type Document } from 'yaml';
import { holdsText, scalarOf } from '../../../../server/src/library/yaml-scalars.ts';
import { parseJson } from '../../../../server/src/platform/json.ts';
import { isEqual, isFields, listOf, type Fields } from '../../graph/data.ts';
import { inSlices } from '../../ui/slices.ts';
import { foldEdit, outlineOf, type Outline } from './outline.ts';
import { printDocument } from './yaml-print.ts';
import { splice, type Removed } from './yaml-splice.ts';

/** What the text of each node and edge reads as: a list of one item, or null when it is malformed. */
export type ReadEntries = Map<string, unknown[] | null>;

/** A workflow's text, which is the one source of truth, and what it reads as. */
export interface Source {
  text: string;
  /** Null while the text is not a well-formed mapping. */
  data: Fields | null;
  outline: Outline;
  entries: ReadEntries;
  /** Set for JSON exactly as a program writes it, which needs no parser but the browser's. */
  jsonIndent?: string;
}

/** Entries that are `known` from an earlier text are not parsed again. */
export function readSource(text: string, known: ReadEntries = new Map()): Source {
  const outline = outlineOf(text);
  const entries: ReadEntries = new Map();
  const json = readPlainJson(text);
  if (json) return { text, outline, entries, ...json };
  const { data } = parse(outline.rest);
  // The outline goes by indentation, and was misled unless it left each of its lists empty.
  if (outline.lists.some(({ key }) => data?.[key] !== null))
    return { text, data: parse(text).data, outline: { lists: [], rest: text }, entries: known };

  const lists = outline.lists.map((list) => [
    list.key,
    list.entries.flatMap((entry) => {
      const items = known.get(entry.text) ?? readEntry(entry.text);
      entries.set(entry.text, items);
      return items;
    }),
  ]);
  const isWellFormed = data && !entries.values().some((items) => items === null);
  return { text, data: isWellFormed ? { ...data, ...Object.fromEntries(lists) } : null, outline, entries };
}

/** Does the slow part of `readSource` without freezing the page. */
export async function readEntriesAhead(text: string): Promise<ReadEntries> {
  const read: ReadEntries = new Map();
  const entries = outlineOf(text).lists.flatMap((list) => list.entries);
  await inSlices(entries.map((entry) => () => read.set(entry.text, readEntry(entry.text))));
  return read;
}

function readPlainJson(text: string): { data: Fields; jsonIndent: string } | undefined {
  const jsonIndent = /^\{\n?([ \t]*)"/.exec(text)?.[1];
  if (jsonIndent === undefined) return undefined;
  try {
    const data = parseJson<Fields>(text);
    return JSON.stringify(data, null, jsonIndent) === text.trimEnd() ? { data, jsonIndent } : undefined;
  } catch {
    return undefined;
  }
}

function readEntry(text: string): unknown[] | null {
  const { data } = parse(`list:\n${text}`);
  return data && listOf(data.list);
}

function parse(text: string): { tree: Document.Parsed; data: Fields | null } {
  const tree = parseDocument(text, { prettyErrors: false, logLevel: 'error', merge: true });
  keepNumbersAsWritten(tree);
  try {
    const data: unknown = tree.errors.length === 0 && tree.toJS({ maxAliasCount: 10_000 });
    // An alias to its own parent would send every walk over the data round for ever; this throws on one.
    JSON.stringify(data);
    return { tree, data: isFields(data) ? data : null };
  } catch {
    return { tree, data: null };
  }
}

/** As the server reads them, `1.10` keeps its zero and `0755` is text, and a form must show them so. */
function keepNumbersAsWritten(tree: Document): void {
  const keyOf = (pair: unknown): unknown => isPair(pair) && isScalar(pair.key) && pair.key.value;
  visit(tree, {
    Scalar(role, scalar, ancestors) {
      if (role === 'key') return;
      const [owner, map, pair] = [-3, -2, -1].map((index) => ancestors.at(index));
      scalar.value = scalarOf(scalar, isMap(map) && holdsText(keyOf(owner), map, keyOf(pair)));
    },
  });
}

/**
 * The text that reads as `data` and differs least from the source: comments, quotes and spacing stay as they were
 * typed. Each candidate is read back, so an edit can cost formatting but never meaning. A series of edits shares `removed`.
 */
export function rewrite(source: Source, data: Fields, removed: Removed = new Map()): Source {
  if (isEqual(source.data, data)) return source;
  if (source.jsonIndent !== undefined)
    return { ...source, data, text: `${JSON.stringify(data, null, source.jsonIndent)}\n` };
  const { text, before, after, unfold } = foldEdit(source.text, source.outline, source.data ?? {}, data);
  const { tree } = parse(text);
  for (const cautious of [false, true]) {
    const candidate = readSource(
      unfold(splice(text, tree, before, after, { cautious, removed })),
      source.entries,
    );
    // The caller's objects are kept, so that what it did not touch is still the same by identity.
    if (isEqual(candidate.data, data)) return { ...candidate, data };
  }
  return readSource(printDocument(data));
}

/** The fields beside `nodes` and `edges`, without the cost of reading those. */
export function headerOf(text: string): Fields {
  return readPlainJson(text)?.data ?? parse(outlineOf(text).rest).data ?? {};
}

/** Where each node starts in the text. */
export function nodeOffsetsOf({ text, outline }: Source): number[] {
  const entries = outline.lists.find(({ key }) => key === 'nodes')?.entries;
  if (entries) return entries.map((entry) => entry.start + entry.text.indexOf('- ') + 2);
  const nodes = parse(text).tree.get('nodes');
  return isSeq(nodes) ? nodes.items.map((node) => (isNode(node) && node.range?.[0]) || 0) : [];
}
