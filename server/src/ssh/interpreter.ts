import { basename } from 'node:path/posix';

export type ScriptLanguage = 'sh' | 'bash' | 'python' | 'node' | 'pwsh';

/** Where the source can be read. It is a pipe, so the script is never on the server's disk or a command line. */
const SOURCE = '/dev/fd/3';

// Node and PowerShell cannot open a pipe as their main file.
const NODE_ARGUMENTS = ['--preserve-symlinks-main', SOURCE];
const PWSH_SCRIPT = `& ([scriptblock]::Create([IO.File]::ReadAllText("${SOURCE}")))`;
const PWSH_STRICT = '$ErrorActionPreference = "Stop"; $PSNativeCommandUseErrorActionPreference = $true';
const pwshArguments = (command: string) => ['-NoProfile', '-NonInteractive', '-Command', command];

const COMMANDS: Record<ScriptLanguage, string[]> = {
  sh: ['sh', '-e', SOURCE],
  bash: ['bash', '-e', '-o', 'pipefail', SOURCE],
  python: ['python3', '-u', SOURCE],
  node: ['node', ...NODE_ARGUMENTS],
  pwsh: ['pwsh', ...pwshArguments(`${PWSH_STRICT}; ${PWSH_SCRIPT}`)],
};

/** Drops what Windows editors add. */
export function cleanSource(source: string): string {
  return source.replace(/^\uFEFF/, '').replace(/\r\n/g, '\n');
}

/** The command that runs a clean source: that of its own `#!` line, else its language's. */
export function interpreterFor(source: string, language: ScriptLanguage): string[] {
  const words = /^#!(.*)/.exec(source)?.[1]?.match(/\S+/g);
  if (!words) return COMMANDS[language];
  const programs = words.map((word) => basename(word));
  if (programs.some((program) => /^node(js)?$/.test(program))) return [...words, ...NODE_ARGUMENTS];
  if (programs.includes('pwsh')) return [...words, ...pwshArguments(PWSH_SCRIPT)];
  return [...words, SOURCE];
}
