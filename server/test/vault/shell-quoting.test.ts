import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Masker } from '../../src/vault/masker.ts';

const IN_ANY_SHELL = [
  'set | sed -n "/^P=/,/^PA/p"',
  'export -p',
  'readonly P; readonly -p',
  'alias a="$P"; alias',
  'trap "$P" USR1; trap',
  'set -x; : "$P"; x=$P; [ "a $P" = b ]',
  `x=$(alias a="$P"; alias); set -x; : "$x"`,
];
const COMMANDS = {
  dash: IN_ANY_SHELL,
  bash: [
    ...IN_ANY_SHELL,
    'declare -p P',
    'printf "%q\\n" "$P"; env printf "%q\\n" "$P"',
    'echo "${P@Q}" "${P@A}"',
    'a=("$P"); declare -A m=(["$P"]=1); declare -p a m; echo "${a[@]@K}"',
    'set -o posix; export -p; declare -p P',
    'set -x; [[ $P == "$P" ]]; [[ $P =~ "$P" ]]; case $P in *) esac',
    'set -x; : "$(declare -p P)" "$(printf %q "$P")" "${P@Q}"',
  ],
};
const LOCALES = ['C', 'C.UTF-8', 'latin1'];
let folder;

/** A single-byte locale in which, as in ISO 8859-1, the bytes from 160 up are printable. */
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'watchbill-locale-'));
  const name = (code) => `<U${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  const bytes = Array.from({ length: 256 }, (_, code) => `${name(code)} \\d${String(code).padStart(3, '0')}`);
  writeFileSync(
    join(folder, 'map'),
    `<code_set_name> ISO-8859-1\nCHARMAP\n${bytes.join('\n')}\nEND CHARMAP\n`,
  );
  const printable = `${name(32)}..${name(126)};${name(160)}..${name(255)}`;
  writeFileSync(join(folder, 'source'), `LC_CTYPE\nprint ${printable}\nEND LC_CTYPE\n`);
  // It warns of the categories that are left out, and exits with 1 for that.
  spawnSync('localedef', [
    '-c',
    '-f',
    join(folder, 'map'),
    '-i',
    join(folder, 'source'),
    join(folder, 'latin1'),
  ]);
});
afterAll(() => rmSync(folder, { recursive: true }));

function printedBy(shell, locale, commands, secret) {
  const env = {
    PATH: process.env.PATH,
    LC_CTYPE: locale,
    P: secret,
    ...(locale === 'latin1' && { LOCPATH: folder }),
  };
  const source = `exec 2>&1\n${commands.map((command) => `(${command})`).join('\n')}\ntrue`;
  return execFileSync(shell, ['-c', source], { env, stdio: ['ignore', 'pipe', 'ignore'] }).toString();
}

function masked(secret, chunks) {
  const masker = new Masker();
  masker.add(secret);
  const stream = masker.stream();
  return chunks.map((chunk) => stream.push(chunk)).join('') + stream.end();
}

test('the locales really differ', () => {
  const printed = LOCALES.map((locale) => printedBy('bash', locale, ['printf %q "$P"'], 'é€'));
  expect(printed).toEqual([String.raw`$'\303\251\342\202\254'`, 'é€', "$'é\uFFFD\\202\uFFFD'"]);
});

test('`declare -p` and `printf %q` show a mask', () => {
  const secret = 'Zq7$tr0ng!Hunter#22';
  const printed = printedBy('bash', 'C', ['declare -p P', 'printf %q "$P"'], secret);
  expect(masked(secret, [printed])).toBe('declare -x P="*****"\n*****');
});

// Quoting gives letters at most a backslash, so a secret is gone when the words inside it are.
const WORD = 'Zq';
const awkward = fc.string({
  unit: fc.constantFrom(
    ...Array.from(" !\"#$%&''()*,;<=>?[\\\\]^`{|}~\t\n\r\x01\x07\x1b\x7f09éß€\u0085\u200b日😀\u{10ffff}"),
  ),
  maxLength: 5,
});
const secrets = fc.array(awkward, { minLength: 3, maxLength: 4 }).map((parts) => parts.join(WORD));

test.for(Object.keys(COMMANDS).flatMap((shell) => LOCALES.map((locale) => [shell, locale])))(
  'nothing that %s prints in the locale %s shows a secret, however it is cut',
  async ([shell, locale]) => {
    await fc.assert(
      fc.property(secrets, fc.integer({ min: 1, max: 9 }), (secret, size) => {
        const printed = printedBy(shell, locale, COMMANDS[shell], secret);
        const whole = masked(secret, [printed]);
        expect(printed).toContain(WORD);
        expect(whole.split('\n').filter((line) => line.replaceAll('\\', '').includes(WORD))).toEqual([]);
        expect(masked(secret, printed.match(new RegExp(`.{1,${size}}`, 'gs')))).toBe(whole);
      }),
      { seed: 13, numRuns: 25 },
    );
  },
);

test('a quote between two letters is not quoting', () => {
  expect(masked('hunter2', ['hun"ter2'])).toBe('hun"ter2');
});
