import { isJsonObject, isNumber, Numeral } from '../../../server/src/platform/json.ts';

/** A workflow as plain data. It comes from text that someone is still typing, so no field can be trusted. */
export type Fields = Record<string, unknown>;

export type Path = readonly (string | number)[];

export function isFields(value: unknown): value is Fields {
  return isJsonObject(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A scalar as text, and anything else as nothing. YAML reads the label in `label: 404` as a number. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || isNumber(value) || typeof value === 'boolean' ? String(value) : '';
}

export function isEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (a instanceof Numeral && b instanceof Numeral) return String(a) === String(b);
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  }
  if (!isFields(a) || !isFields(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => key in b && isEqual(a[key], b[key]));
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (typeof key === 'number' ? listOf(value)[key] : fieldsOf(value)[key]),
    data,
  );
}

/** A copy with one value changed, or removed when it is undefined. All that is off the path is shared. */
export function withValue<Data>(data: Data, path: Path, value: unknown): Data {
  const [key, ...rest] = path;
  if (key === undefined) return value as Data;
  const current = valueAt(data, [key]);
  if (current === undefined && value === undefined) return data;
  const child = withValue(current, rest, value);
  if (typeof key === 'number')
    return listOf(data).toSpliced(key, 1, ...(child === undefined ? [] : [child])) as Data;
  const { [key]: _removed, ...others } = fieldsOf(data);
  return (child === undefined ? others : { ...fieldsOf(data), [key]: child }) as Data;
}

/** A copy with one key renamed in its place. */
export function withKeyRenamed(fields: Fields, from: string, to: string): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key === from ? to : key, value]));
}

/** Every string inside a value, with its path. */
export function* stringsIn(value: unknown, path: Path = []): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value];
  else if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* stringsIn(item, [...path, index]);
  else if (isFields(value))
    for (const [key, item] of Object.entries(value)) yield* stringsIn(item, [...path, key]);
}
