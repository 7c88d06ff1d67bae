import { AppError } from '../../platform/errors.ts';
import { isJsonObject } from '../../platform/json.ts';

export type Key = string | number;

export class MissingField extends AppError {
  constructor(path: readonly Key[]) {
    super(
      'template_error',
      `\`${path.join('.')}\` does not exist. Correct the name, or add \`| default: …\`.`,
    );
  }
}

/** Follows a path whose first key has already been read, giving `root`. */
export function followPath(root: unknown, path: readonly Key[]): unknown {
  let value = root;
  let depth = 1;
  for (; depth < path.length && value != null; depth++) value = fieldOf(value, path[depth] as Key);
  if (value !== undefined && depth === path.length) return value;
  // An automation's first run has no `previous`, and a run after an edit has only part of it.
  if (path[0] === 'previous') return null;
  // The output of a skipped node, or the error of one that succeeded.
  if (path[0] === 'nodes' && depth === 3 && value === null) return null;
  throw new MissingField(path.slice(0, value === null ? depth + 1 : depth));
}

/** Own fields only, so that no template reaches a prototype. `size`, `first` and `last` are Liquid's. */
export function fieldOf(owner: unknown, key: Key): unknown {
  if (typeof owner === 'string') return key === 'size' ? Array.from(owner).length : undefined;
  if (Array.isArray(owner)) {
    if (key === 'size') return owner.length;
    const index = key === 'first' ? 0 : key === 'last' ? -1 : Number(key);
    return Number.isInteger(index) ? owner.at(index) : undefined;
  }
  if (!isJsonObject(owner)) return undefined;
  if (Object.hasOwn(owner, key)) return owner[key];
  return key === 'size' ? Object.keys(owner).length : undefined;
}
