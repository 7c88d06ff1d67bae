import { isAlias, isMap, isSeq, visit, type Document, type Node } from 'yaml';
import { fieldsOf, isEqual, isFields, stringsIn, textOf, type Fields } from '../../graph/data.ts';
import { joinEntries, layoutOf, ownCommentsOf, type Entry, type Layout, type Span } from './yaml-entries.ts';
import { printDocument, printItem, printPair, type PrintStyle } from './yaml-print.ts';

// The yaml package can print an edited document, but it reformats every line as it does so. This walks the old tree
// beside the new data instead, copies the text of all that is the same, and prints only what differs.

/**
 * The fields that edits have removed, by their place in the document. Emptying a control removes its field, and the
 * next key press must bring it back where it was, with its comments.
 */
export type Removed = Map<string, { entry: Entry; newLine: string; followers: string[] }>;

interface Context extends PrintStyle {
  /** Names the collection or entry, the same from one edit to the next. */
  place: string;
  removed: Removed;
}

/** One entry of the new collection, and the old one that it comes from, if any. */
interface Wanted {
  key?: string;
  value: unknown;
  old?: Entry;
}

export function splice(
  text: string,
  tree: Document,
  before: unknown,
  after: unknown,
  options: Pick<Context, 'cautious' | 'removed'>,
): string {
  const context = { ...options, flow: false, json: /^\s*\{\s*"/.test(text), place: '' };
  const patch = patchCollection({ text, node: tree.contents, value: before }, after, context);
  if (!patch) return printDocument(after);
  const spliced = text.slice(0, patch.start) + patch.text + text.slice(patch.end);
  return spliced.endsWith('\n') ? spliced : `${spliced}\n`;
}

/** The new text of a collection's entries and the span it replaces, or null when it must be printed afresh. */
function patchCollection(
  { text, node, value: before }: Pick<Entry, 'text' | 'node' | 'value'>,
  after: unknown,
  outer: Context,
): (Span & { text: string }) | null {
  if (!isMap(node) && !isSeq(node)) return null;
  const layout = layoutOf(text, node, before, outer.place === '');
  if (!layout) return null;
  const context = { ...outer, flow: node.flow === true };
  const wanted = isMap(node)
    ? isFields(after) && alignKeys(layout, fieldsOf(before), after, context)
    : Array.isArray(after) && alignItems(layout.entries, after);
  if (!wanted || wanted.length === 0) return null;

  const parts = wanted.map((item) =>
    entryText(item, layout.newLine, { ...context, place: `${outer.place}/${nameOf(item)}` }),
  );
  return {
    ...layout,
    text: joinEntries(
      layout,
      wanted.map(({ old }) => old),
      parts,
    ),
  };
}

function entryText({ key, value, old }: Wanted, newLine: string, context: Context): string {
  const patched = old && patchEntry(old, value, context);
  if (patched && old.key && key !== undefined && key !== old.key.name) {
    const name = printPair(key, 0, context).replace(/: 0$/, '');
    return patched.slice(0, old.key.start - old.start) + name + patched.slice(old.key.end - old.start);
  }
  if (patched) return patched;
  const printed = key === undefined ? printItem(value, context) : printPair(key, value, context);
  const { beside = '', under = '' } = old && !context.flow ? ownCommentsOf(old) : {};
  return printed.replace(/$/m, () => beside).replaceAll(/\n(?!\n)/g, newLine) + under;
}

function patchEntry(entry: Entry, after: unknown, context: Context): string | null {
  const { text, node } = entry;
  const whole = text.slice(entry.start, entry.end);
  // An alias follows its anchor, which this very edit may change or remove.
  if (isEqual(entry.value, after) && !(context.cautious && hasAlias(node))) return whole;

  // Several lines read better as a block, unless that would cost the comments between the brackets.
  const inline = (isMap(node) || isSeq(node)) && node.flow && text.slice(...(node.range ?? []).slice(0, 2));
  const outgrows = inline && !context.flow && !/\s#/.test(inline);
  if (outgrows && hasLineBreak(after) && !hasLineBreak(entry.value)) return null;

  const patch = patchCollection(entry, after, context);
  return patch && text.slice(entry.start, patch.start) + patch.text + text.slice(patch.end, entry.end);
}

/** Keys that stay keep their order in the text. One that is renamed, or comes back, keeps its place too. */
function alignKeys({ entries, newLine }: Layout, before: Fields, after: Fields, context: Context): Wanted[] {
  const { removed, cautious } = context;
  const written = entries.map(({ key }) => key?.name ?? '');
  // A merge key stays for as long as reading back shows that it still gives the right fields.
  const merges = !cautious && written.includes('<<');
  const isMerged = (key: string): boolean => merges && key in before && isEqual(before[key], after[key]);
  const added = new Set(Object.keys(after).filter((key) => !written.includes(key) && !isMerged(key)));
  const recall = (key: string) => {
    const found = removed.get(`${context.place}/${key}`);
    return found?.newLine === newLine ? found : undefined;
  };

  const wanted = entries.flatMap((old, index): Wanted[] => {
    const key = written[index] ?? '';
    if (key === '<<' && merges) return [{ key, value: old.value, old }];
    const isKept = Object.hasOwn(after, key);
    const successor = isKept ? undefined : added.values().find((name) => isEqual(after[name], old.value));
    if (successor !== undefined) {
      added.delete(successor);
      return [{ key: successor, value: after[successor], old }];
    }
    // Removing a mapping's last field leaves `{}`, which has no room for that field's comments.
    const [wasEmpty, isEmpty] = [isEqual(old.value, {}), isEqual(after[key], {})];
    if ((!isKept || isEmpty) && !wasEmpty)
      removed.set(`${context.place}/${key}`, {
        entry: { ...old, heading: old.heading.some(Boolean) ? [] : old.heading },
        newLine,
        followers: written.slice(index + 1),
      });
    const filled = wasEmpty && !isEmpty ? recall(key)?.entry : undefined;
    if (filled) Object.assign(old, { ...filled, heading: old.heading, above: old.above, beside: old.beside });
    return isKept ? [{ key, value: after[key], old }] : [];
  });

  const keys = Object.keys(after);
  for (const key of added) {
    const known = recall(key);
    const followers = known?.followers ?? keys.slice(keys.indexOf(key) + 1);
    const next = wanted.findIndex((item) => followers.includes(item.key ?? ''));
    wanted.splice(next === -1 ? wanted.length : next, 0, { key, value: after[key], old: known?.entry });
  }
  return wanted;
}

/** Finds each item's old self: the very same value, else the one with its id, else the next one left over. */
function alignItems(entries: Entry[], after: unknown[]): Wanted[] {
  const wanted: Wanted[] = after.map((value) => ({ value }));
  const unclaimed = new Set(entries);
  const traits = [(item: unknown) => item, (item: unknown) => fieldsOf(item).id ?? item, () => null];
  for (const traitOf of traits) {
    const candidates = Map.groupBy(unclaimed, ({ value }) => traitOf(value));
    for (const item of wanted) {
      item.old ??= candidates.get(traitOf(item.value))?.shift();
      if (item.old) unclaimed.delete(item.old);
    }
  }
  return wanted;
}

/** An item goes by what makes it that node, edge or branch, since its index changes with its neighbours. */
function nameOf({ key, value }: Wanted): string {
  const { id, from, to, label } = fieldsOf(value);
  return key ?? [id ?? to ?? label, from].map(textOf).join(' ');
}

function hasLineBreak(value: unknown): boolean {
  return [...stringsIn(value)].some(([, text]) => text.includes('\n'));
}

function hasAlias(node: unknown): boolean {
  let found = isAlias(node);
  visit(node as Node, { Alias: () => void (found = true) });
  return found;
}
