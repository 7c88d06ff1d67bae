import { z } from 'zod';
import { AppError } from './errors.ts';
import type { Json } from './json.ts';

/** Any value that was read from JSON or YAML. `z.json()` would refuse a `Numeral`. */
export const anyJson = z
  .unknown()
  .refine((value) => value !== undefined, 'This is required.') as z.ZodType<Json>;

/** Checks outside data against a schema, and names every field that is wrong. */
export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code = 'invalid_input'): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new AppError(code, problems.join('\n'));
}
