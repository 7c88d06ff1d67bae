// Where scripts and documents go in a folder of files. The CLI loads this at start-up, so it imports nothing.

export interface TextFile {
  /** From the top of its folder, with forward slashes. */
  path: string;
  text: string;
}

export const LANGUAGE_BY_EXTENSION: ReadonlyMap<string, string> = new Map([
  ['.bash', 'bash'],
  ['.sh', 'sh'],
  ['.py', 'python'],
  ['.js', 'node'],
  ['.ps1', 'pwsh'],
]);
export const DOCUMENT_EXTENSIONS = ['.yaml', '.yml', '.json'];

/** Beside the scripts, by the field that each gives, since a script's own file has no place for those. */
export const SCRIPT_SETTINGS = { description: 'descriptions.json', folder: 'folders.json' };

/** An id may hold a colon or a slash, which a file's name may not, at least on Windows. */
export function fileNameOf(id: string): string {
  return id.replaceAll(
    /[%:/\\*?"<>|]|^\./g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

export function idInFileName(name: string): string {
  return name
    .normalize()
    .replaceAll(/%([2-7][\dA-F])/gi, (_code, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** Such as `.gitkeep` or a README, which are beside the resources and are none. */
export function isIncidental(path: string): boolean {
  return /(^|\/)(\.|node_modules\/)|\.md$|(^|\/)(README|LICENSE|CODEOWNERS)(\.txt)?$/i.test(path);
}

/** A person or group has one grant on a place, so those two name it. */
export function idOfGrant({
  personId,
  group,
  folder,
  vault,
}: Partial<Record<'personId' | 'group' | 'folder' | 'vault', string | null>>): string {
  return `${(personId ?? group ?? '').trim().toLowerCase()} on ${folder ? `folder ${folder}` : `vault ${vault}`}`;
}
