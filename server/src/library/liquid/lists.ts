// Liquid's filters that compare the items of a list, made to compare as the operators do.
import { type Context, toValue } from 'liquidjs';
import { sumOf } from './arithmetic.ts';
import {
  compareRanked,
  compareText,
  equals,
  isTruthy,
  likenessOf,
  type Ranked,
  ranked,
  textOf,
} from './comparisons.ts';
import { fieldOf } from './fields.ts';

/** An item with the field that the filter names, or with itself if it names none. */
interface Keyed {
  item: unknown;
  key: unknown;
}

type ListFilter = (list: Keyed[], wanted: (entry: Keyed) => boolean, context: Context) => unknown;

/** One step of a field's path, such as `labels.host`, `ports[0]` or `labels["a.b"]`. */
const STEP = /\["([^"]*)"\]|\['([^']*)'\]|([^.[\]]+)/g;

const itemOf = ({ item }: Keyed) => item;

const FILTERS: Record<string, ListFilter> = {
  where: (list, wanted) => list.filter(wanted).map(itemOf),
  reject: (list, wanted) => list.filter((entry) => !wanted(entry)).map(itemOf),
  has: (list, wanted) => list.some(wanted),
  find: (list, wanted) => list.find(wanted)?.item,
  find_index: (list, wanted) => (list.some(wanted) ? list.findIndex(wanted) : null),
  map: (list) => list.map(({ key }) => key),
  sum: (list) => sumOf(list.map(({ key }) => key)),
  sort: (list) => sorted(list, compareRanked),
  sort_natural: (list) => sorted(list, compareNaturally),
  uniq: (list, _wanted, context) => grouped(list, context).map(({ items }) => items[0]),
  group_by: (list, _wanted, context) => grouped(list, context),
};

/** Each is written `list | filter: field, value`, where both arguments are optional. */
export const listFilters = Object.fromEntries(
  Object.entries(FILTERS).map(([name, filter]) => [
    name,
    function (this: { context: Context }, input: unknown, field?: unknown, ...values: unknown[]) {
      const list = keyed(toValue(input), textOf(field));
      this.context.memoryLimit.use(list.length);
      const wanted = ({ key }: Keyed) => (values.length > 0 ? equals(key, values[0]) : isTruthy(key));
      return filter(list, wanted, this.context);
    },
  ]),
);

function keyed(input: unknown, field: string): Keyed[] {
  const path = [...field.matchAll(STEP)].map(([, double, single, bare]) => double ?? single ?? bare ?? '');
  const items: unknown[] = Array.isArray(input) ? input : input == null ? [] : [input];
  return items.map((item) => ({ item, key: path.reduce(fieldOf, item) ?? null }));
}

/** Nil goes last. */
function sorted(list: Keyed[], compare: (a: Ranked, b: Ranked) => number): unknown[] {
  const present = list
    .filter(({ key }) => key !== null)
    .map(({ item, key }) => ({ item, rank: ranked(key) }));
  present.sort((a, b) => compare(a.rank, b.rank));
  return [...present, ...list.filter(({ key }) => key === null)].map(({ item }) => item);
}

/** Orders any mixture: numbers first, and then the rest as text in any letter case. */
function compareNaturally(a: Ranked, b: Ranked): number {
  if (a.number === undefined && b.number === undefined)
    return compareText(textOf(a.value).toLowerCase(), textOf(b.value).toLowerCase());
  return a.number === undefined ? 1 : b.number === undefined ? -1 : compareRanked(a, b);
}

interface Group {
  name: unknown;
  items: unknown[];
}

function grouped(list: Keyed[], { memoryLimit }: Context): Group[] {
  const groups: Group[] = [];
  const byLikeness = new Map<string, Group[]>();
  for (const { item, key } of list) {
    const likeness = likenessOf(key);
    const alike = byLikeness.get(likeness) ?? [];
    // A list of many spellings of one number would otherwise take quadratic time, unchecked.
    memoryLimit.use(alike.length * likeness.length);
    const group = alike.find(({ name }) => equals(name, key));
    if (group) group.items.push(item);
    else {
      const first = { name: key, items: [item] };
      groups.push(first);
      byLikeness.set(likeness, [...alike, first]);
    }
  }
  return groups;
}
