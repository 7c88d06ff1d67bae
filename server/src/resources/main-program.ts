// Guesses which program does the work of a shell command line, to name a cron job that has no comment.
import { basename } from 'node:path/posix';

/** Redirections, and what is quoted or substituted, which may hold separators of its own. */
const ASIDES = /\d?[<>]+&?\s*[^\s;]+|'[^']*'|(?<==)"[^"]*"|\$\((?:[^()']|'[^']*')*\)|\$\{[^{}]*\}/g;
/** Words that come before a program's name in the same command: keywords, wrappers, their options, and settings. */
const PREAMBLE = /^(if|then|else|fi|do|done|!|exec|env|time|nice|ionice|-.*|\d+|.*=.*)$/;
/** Commands that only prepare for the work. */
const PREPARATION = /^(cd|test|\[\[?|command|sleep|\.|source|export)$/;
/** Programs that say less than what they are given to run. */
const RUNNER = /^(run-parts|(ba)?sh|perl|ruby|node|(php|python)[\d.]*)$/;

export function mainProgramOf(commandLine: string): string | undefined {
  const programs = commandLine
    .replaceAll(ASIDES, '')
    .replaceAll(/"|(?!\s)\p{Cc}/gu, '')
    .split(/&&|[|;(){}]/)
    .flatMap((command) => programOf(command.match(/\S+/g) ?? []) ?? []);
  return programs.find((name) => !RUNNER.test(name)) ?? programs[0];
}

function programOf(words: string[]): string | undefined {
  const [first, ...operands] = words.filter((word) => !PREAMBLE.test(word));
  if (first === undefined || PREPARATION.test(first)) return undefined;
  const isRunner = RUNNER.test(basename(first));
  // Only a path is taken, since any other argument may be a password.
  return basename(isRunner && operands[0]?.startsWith('/') ? operands[0] : first);
}
