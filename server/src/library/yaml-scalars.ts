// How a workflow's YAML scalars are read. The editor shares this, so that its forms show what the server will store.
import type { Scalar, YAMLMap } from 'yaml';
import { type Json, readNumber } from '../platform/json.ts';

/** Maps whose values are nearly always used as text. */
const MAPS_OF_TEXT = new Set<unknown>(['env', 'headers', 'inputs']);

/** Whether the field `name` of a map, which is itself under `mapKey`, is meant as text. */
export function holdsText(mapKey: unknown, map: YAMLMap, name: unknown): boolean {
  if (MAPS_OF_TEXT.has(mapKey)) return true;
  return name === 'default' && map.get('kind') === 'input' && (map.get('type') ?? 'text') === 'text';
}

/**
 * A number keeps its digits, as `1.10` does. JSON has no way to keep a spelling such as `+49`, `0x1F` or `True`, so where
 * text is wanted those stay text. `0755` is text everywhere, since some would read it as 493 and some as 755.
 */
export function scalarOf({ value, source = '' }: Scalar, wantsText: boolean): Json {
  if (typeof value !== 'number' && typeof value !== 'boolean') return value as Json;
  const read =
    typeof value === 'boolean' ? value : readNumber(/^0[xo]/.test(source) ? `${BigInt(source)}` : source);
  if (read === undefined || /^[+-]?0\d/.test(source)) return source;
  return wantsText && String(read) !== source ? source : read;
}
