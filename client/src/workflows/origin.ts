const PARTS = ['example', 'copy', 'import', 'run', 'folder'] as const;

/** Where a new workflow comes from: an example, the id of one to copy or that a file has, or an ad-hoc run; and its folder. */
export type Origin = Partial<Record<(typeof PARTS)[number], string>>;

/** What follows `/workflows/new`. It names the draft, so the same origin always gives the same text. */
export function queryOf(origin: Origin): string {
  const given = PARTS.flatMap((part) => (origin[part] ? `${part}=${encodeURIComponent(origin[part])}` : []));
  return given.length > 0 ? `?${given.join('&')}` : '';
}
