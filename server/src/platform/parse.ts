import { z } from 'zod';
import { AppError } from './errors.ts';
import { copyJson, type Json, Numeral } from './json.ts';

/** Any value that was read from JSON or YAML. `z.json()` would refuse a `Numeral`. */
export const anyJson = z
  .unknown()
  .refine((value) => value !== undefined, 'This is required.') as z.ZodType<Json>;

/**
 * `safeParse` for JSON. Schemas know nothing of Numerals, so one that is refused is offered again as what its field
 * takes: `retries: 2.0` is the number 2, and `label: 1.10` is that text.
 */
export function checkAgainst<T>(
  schema: z.ZodType<T>,
  value: unknown,
  params?: z.core.ParseContext<z.core.$ZodIssue>,
): z.ZodSafeParseResult<T> {
  const result = schema.safeParse(value, params);
  const misfits = result.error?.issues.filter(({ path }) => valueAt(value, path) instanceof Numeral);
  if (!misfits?.length) return result;
  const holder = [copyJson(value as Json)];
  for (const issue of misfits) {
    const path = [0, ...issue.path];
    const numeral = valueAt(value, issue.path);
    const wantsNumber = issue.code === 'invalid_type' && issue.expected !== 'string';
    const owner = valueAt(holder, path.slice(0, -1)) as Record<PropertyKey, Json>;
    owner[path.at(-1) ?? 0] = wantsNumber ? Number(numeral) : String(numeral);
  }
  return schema.safeParse(holder[0], params);
}

export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | null | undefined)?.[key], root);
}

/** Checks outside data against a schema, and names every field that is wrong. */
export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code = 'invalid_input'): T {
  const result = checkAgainst(schema, value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new AppError(code, problems.join('\n'));
}
