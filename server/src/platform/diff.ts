// The diff that a person reviews before a change is saved.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

/** Past this, comparing line by line would stall the server, and nobody would read the result. */
const MAX_EDITED_LINES = 2000;

/** Characters that draw nothing, or reorder their neighbours, could make text read differently from how it runs. */
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?! )\p{Zs}/gu;

export function revealInvisible(text: string): string {
  const spelledOut = (character: string) =>
    `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  return text.replaceAll(INVISIBLE, spelledOut);
}

/** A checkout on Windows must not make a new version of everything. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Null stands for something that does not exist. */
export function unifiedDiff(name: string, before: string | null, after: string | null): string {
  const [oldName, newName] = [before, after].map((text) => (text === null ? '/dev/null' : name)) as [
    string,
    string,
  ];
  const [old, next] = [linesOf(before), linesOf(after)];
  const patch = createTwoFilesPatch(oldName, newName, old.join(''), next.join(''), undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength: MAX_EDITED_LINES,
  });
  if (patch !== undefined) return patch;
  const lines = [...old.map((line) => `-${line}`), ...next.map((line) => `+${line}`)];
  return `--- ${oldName}\n+++ ${newName}\n@@ -1,${old.length} +1,${next.length} @@\n${lines.join('')}`;
}

function linesOf(text: string | null): string[] {
  if (!text) return [];
  return revealInvisible(plainText(text))
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `${line}\n`);
}
