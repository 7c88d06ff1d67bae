import { basename } from 'node:path/posix';
import type { Language } from './languages.ts';

interface Interpreter {
  command: string[];
  /** The side pipe then carries the script's input. Otherwise it carries the source. */
  readsSourceOnStdin: boolean;
}

/** Stands in a command for the path of a second pipe, which keeps the source off the disk and the command line. */
export const SIDE_PIPE = '\0';

const PROGRAMS: Record<Language, string[]> = {
  sh: ['sh', '-e'],
  bash: ['bash', '-e', '-o', 'pipefail'],
  python: ['python3'],
  node: ['node'],
  pwsh: ['pwsh'],
};

const PWSH_STRICT = '$ErrorActionPreference = "Stop"; $PSNativeCommandUseErrorActionPreference = $true; ';
/** PowerShell colours its tables even with no terminal, which would put escape codes in the node's output. */
const PWSH_PLAIN = 'if ($PSStyle) { $PSStyle.OutputRendering = "PlainText" }; ';
/** A script block's `$input` holds only what is piped to it. */
const PWSH_PIPE_STDIN = '& { while ($null -ne ($line = [Console]::In.ReadLine())) { $line } } | ';
const PWSH_RUN = `& ([scriptblock]::Create([IO.File]::ReadAllText('${SIDE_PIPE}')))`;

/** Runs once Node has read the source, and puts the side pipe in the place of the spent stdin. */
const NODE_SWAP_STDIN = `data:text/javascript,${[
  'import fs from "node:fs"',
  'fs.closeSync(0)',
  'fs.openSync(process.argv.pop())',
  'const value = fs.createReadStream("", { fd: 0, autoClose: false })',
  'Object.defineProperty(process, "stdin", { value })',
].join(';')}`;

/** Drops what Windows editors add. */
export function cleanSource(source: string): string {
  return source.replace(/^\uFEFF/, '').replace(/\r\n/g, '\n');
}

/** How to run a clean source: by its own `#!` line, else by its language. */
export function interpreterFor(
  source: string,
  language: Language,
  { hasInput }: { hasInput: boolean },
): Interpreter {
  const shebang = /^#!(.*)/.exec(source)?.[1]?.match(/\S+/g);
  const program = shebang ?? PROGRAMS[language];
  const runs = (name: RegExp) => program.some((word) => name.test(basename(word)));
  const withArguments = (...words: string[]) => ({
    command: [...program, ...words],
    readsSourceOnStdin: false,
  });

  if (runs(/^pwsh$/)) {
    const pipe = hasInput && /\$input\b/i.test(source) ? PWSH_PIPE_STDIN : '';
    const command = (shebang ? '' : PWSH_STRICT) + PWSH_PLAIN + pipe + PWSH_RUN;
    return withArguments('-NoProfile', '-NonInteractive', '-Command', command);
  }
  if (runs(/^node(js)?$/)) {
    // Node reads an ES module's file twice, which a pipe cannot serve, but on stdin it sets no `require.main`.
    if (source.includes('require.main')) return withArguments('--preserve-symlinks-main', SIDE_PIPE);
    const words = hasInput ? ['--import', NODE_SWAP_STDIN, '-', SIDE_PIPE] : ['-'];
    return { command: [...program, ...words], readsSourceOnStdin: true };
  }
  // Python would otherwise hold its output back until the script ends.
  return runs(/^python[\d.]*$/) ? withArguments('-u', SIDE_PIPE) : withArguments(SIDE_PIPE);
}
