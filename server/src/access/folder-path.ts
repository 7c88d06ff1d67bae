import { z } from 'zod';

/** A path such as `ops/health`, without stray slashes or spaces. The top level is the empty path. */
export const folderSchema = z
  .string()
  .max(500)
  .overwrite((path) =>
    path
      .normalize()
      .split('/')
      .map((name) => name.trim())
      .filter(Boolean)
      .join('/'),
  )
  .refine(
    (path) => !/[\p{Cc}\\]|(^|\/)\.\.?(\/|$)/u.test(path),
    'Separate folders with /. A name cannot be . or .., or hold a backslash or a control character.',
  );

/** `a/b` gives `a` and `a/b`. */
export function pathsDownTo(path: string): string[] {
  return path ? path.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/')) : [];
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
