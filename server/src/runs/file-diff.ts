import { structuredPatch } from 'diff';
import { MASK } from '../vault/masker.ts';

const CONTEXT_LINES = 3;
/** Past this, comparing would stall the worker, and nobody would read the result. */
const MAX_EDITED_LINES = 2000;

export interface Side {
  /** Masked. Null for a file that does not exist. */
  text: string | null;
  /** Such as `640 root:adm`. */
  attributes: string;
}

/** A unified diff, or null when the two differ in too many places. */
export function fileDiff(path: string, before: Side, after: Side & { text: string }): string | null {
  const patch = structuredPatch('', '', before.text ?? '', after.text, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: before.text ? MAX_EDITED_LINES : Infinity,
  });
  if (!patch) return null;
  const secretStarts = after.text
    .split('\n')
    .flatMap((line) => (line.includes(MASK) ? line.slice(0, line.indexOf(MASK)) : []))
    .filter((start) => start.trim());
  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines ? oldStart : oldStart - 1},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@`,
    ...withoutOldSecrets(lines, secretStarts),
  ]);
  const heading = (mark: string, { text, attributes }: Side) =>
    `${mark} ${text === null ? '/dev/null' : path}${before.attributes === after.attributes ? '' : `\t${attributes}`.trimEnd()}`;
  return `${[heading('---', before), heading('+++', after), ...hunks].join('\n')}\n`;
}

/**
 * The old file holds the secret that the new one replaces, and no masker knows that any more. So a removed line is hidden
 * when it starts as a line with a secret does, or when one with a secret is added in its place.
 */
function withoutOldSecrets(lines: string[], secretStarts: string[]): string[] {
  let isReplacedBySecret = false;
  return lines
    .toReversed()
    .map((line) => {
      if (line.startsWith(' ')) isReplacedBySecret = false;
      else if (line.startsWith('+') && line.includes(MASK)) isReplacedBySecret = true;
      if (!line.startsWith('-')) return line;
      const start = secretStarts.find((each) => line.startsWith(each, 1));
      return start !== undefined || isReplacedBySecret ? `-${start ?? ''}${MASK}` : line;
    })
    .reverse();
}
