// A folder is a path such as `ops/health`, and the top level is the empty path.

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function folderUrl(path: string): string {
  return path ? `/workflows?folder=${encodeURIComponent(path)}` : '/workflows';
}

/** The links from the top level down to a folder, itself included. */
export function crumbsTo(path: string): { label: string; href: string }[] {
  return [
    ...(path ? crumbsTo(parentOf(path)) : []),
    { label: nameOf(path) || 'Workflows', href: folderUrl(path) },
  ];
}
