import { isMap, isScalar, parseDocument, type YAMLMap } from 'yaml';

// The editor imports this file too.

/** A workflow's text, filed in another folder. It is edited in place, since printing the document again would lose how its author laid it out. */
export function withFolder(text: string, folder: string | undefined): string {
  const top = parseDocument(text, { uniqueKeys: false }).contents;
  if (!isMap(top)) return text;
  const pair = top.items.find(({ key }) => isScalar(key) && key.value === 'folder');
  if (((isScalar(pair?.value) && pair.value.value) || undefined) === folder) return text;
  const isPlain = !top.flow && /^(?!(true|false|null)$)[a-z][\w/-]*$/i.test(folder ?? '');
  const entry = `${top.flow ? '"folder"' : 'folder'}: ${isPlain ? folder : JSON.stringify(folder ?? '')}`;
  if (pair) {
    const [start, end] = [pair.key.range[0], (pair.value ?? pair.key).range[1]];
    const [before, after] = [
      text.slice(0, start),
      text.slice(start + text.slice(start, end).trimEnd().length),
    ];
    return folder || top.flow
      ? before + entry + after
      : before.replace(/ *$/, '') + after.replace(/^ *\r?\n/, '');
  }
  return withEntry(text, top, entry);
}

/** A workflow's text, which has no `vaults` yet, confined to these. */
export function withVaults(text: string, vaults: string[]): string {
  const top = parseDocument(text, { uniqueKeys: false }).contents;
  if (!isMap(top)) return text;
  const entry = `${top.flow ? '"vaults"' : 'vaults'}: [${vaults.map((name) => JSON.stringify(name)).join(', ')}]`;
  const blank = top.items.find(({ key }) => isScalar(key) && key.value === 'vaults');
  if (!blank) return withEntry(text, top, entry);
  const [start, end] = [blank.key.range[0], (blank.value ?? blank.key).range[1]];
  return text.slice(0, start) + entry + text.slice(start + text.slice(start, end).trimEnd().length);
}

function withEntry(text: string, top: YAMLMap.Parsed, entry: string): string {
  const next = top.items.find(({ key }) => isScalar(key) && key.value === 'nodes') ?? top.items[0];
  const start = next?.key.range[0] ?? 0;
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(0, start))?.[0] ?? (top.flow ? ' ' : '\n');
  return `${text.slice(0, start)}${entry}${top.flow ? ',' : ''}${lineBreak}${text.slice(start)}`;
}
