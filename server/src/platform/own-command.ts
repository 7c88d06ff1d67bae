import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { isCheckout, packageRoot } from './package-root.ts';

const SCRIPT = join(packageRoot, 'bin/watchbill');

/** What to type to run Watchbill again, in the folder where this process was started. */
export function watchbillCommand(): string {
  if (isOnPath()) return 'watchbill';
  // Package managers move to the package's folder, and say where they came from.
  const nearby = relative(process.env.INIT_CWD ?? process.cwd(), SCRIPT);
  return shellWord(nearby.startsWith('..') ? SCRIPT : nearby.includes('/') ? nearby : `./${nearby}`);
}

export function shellWord(text: string): string {
  return /^[\w./@+-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The same for someone who is told to go to the install's folder. It gives none of the machine's paths away. */
export function watchbillCommandInItsFolder(): string {
  if (isOnPath()) return 'watchbill';
  return isCheckout ? 'bin/watchbill' : 'node_modules/.bin/watchbill';
}

/** A package manager adds its `.bin` folders only for the command that it runs. */
function isOnPath(): boolean {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .map((folder) => join(folder, 'watchbill'))
    .some((path) => existsSync(path) && realpathSync(path) === SCRIPT);
}
