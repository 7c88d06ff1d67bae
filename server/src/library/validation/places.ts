import { isMap, isScalar, isSeq, type LineCounter, type Node } from 'yaml';
import type { FieldPath } from '../node-shape.ts';

/** From 1. */
export interface Position {
  line: number;
  column: number;
}

/** Where a value is written, and where the values inside it are. */
export interface SourceSpan extends Position {
  inside?: Map<string | number, SourceSpan>;
}

/** A field's place is that of its key. */
export function placesIn(root: unknown, lines: LineCounter): SourceSpan {
  function placeOf(value: unknown, shown: unknown): SourceSpan {
    const { line, col } = lines.linePos((shown as Node | null)?.range?.[0] ?? 0);
    const place: SourceSpan = { line: Math.max(line, 1), column: Math.max(col, 1) };
    if (isSeq(value)) {
      place.inside = new Map(value.items.map((item, index) => [index, placeOf(item, item)]));
    } else if (isMap(value)) {
      place.inside = new Map();
      for (const { key, value: inner } of value.items) {
        if (isScalar(key)) place.inside.set(key.source ?? '', placeOf(inner, key));
      }
    }
    return place;
  }
  return placeOf(root, root);
}

/** Where a field is written, or else the nearest thing around it. */
export function locate(root: SourceSpan, path: FieldPath): Position {
  let place = root;
  for (const step of path) {
    const inner = place.inside?.get(step);
    if (!inner) break;
    place = inner;
  }
  return place;
}
