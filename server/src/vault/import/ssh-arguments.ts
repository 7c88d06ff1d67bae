import { parseArgs } from 'node:util';
import { split } from 'shlex';

/** ssh's settings by lower-case keyword, in the order that they were given. */
export type Settings = Map<string, string>;

export interface SshArguments {
  /** With `forward` for `-W` and `configfile` for `-F`, which have no keyword. */
  settings: Settings;
  destination?: string;
  command: string[];
}

/** The options of ssh(1) that take a value. Every other letter is a flag. */
const VALUE_OPTIONS = Object.fromEntries(
  Array.from('BbcDEeFIiJLlmOoPpQRSWw', (letter) => [letter, { type: 'string', short: letter } as const]),
);
const KEYWORDS: Record<string, string> = {
  F: 'configfile',
  J: 'proxyjump',
  l: 'user',
  p: 'port',
  W: 'forward',
};
const SETTING = /^\s*(\w+)\s*=?\s*(.*?)\s*$/s;
const URI = /^ssh:\/\/(?:(?<user>.*)@)?(?<host>\[.*\]|[^:/]*)(?::(?<port>\d+))?\/?$/;
const USER_AND_HOST = /^(?:(?<user>.*)@)?(?<host>.*)$/s;

/** Undefined when a quote is not closed. */
export function shellWords(text: string): string[] | undefined {
  try {
    return split(text);
  } catch {
    return undefined;
  }
}

/** As in ssh, the first value of each keyword wins. */
export function setOnce(settings: Settings, keyword: string | undefined, value: string | undefined): void {
  if (keyword && value && !settings.has(keyword)) settings.set(keyword, value);
}

/** Reads what follows `ssh`. Options may also stand between the destination and the command. */
export function readSshArguments(args: string[]): SshArguments {
  const { tokens } = parseArgs({ args, options: VALUE_OPTIONS, strict: false, tokens: true });
  const settings: Settings = new Map();
  let destination: string | undefined;
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (destination !== undefined) return { settings, destination, command: args.slice(token.index) };
      const { user, host, port } = (URI.exec(token.value) ?? USER_AND_HOST.exec(token.value))?.groups ?? {};
      destination = host;
      setOnce(settings, 'user', user);
      setOnce(settings, 'port', port);
    } else if (token.kind === 'option' && token.name === 'o') {
      const [, keyword, value] = SETTING.exec(token.value ?? '') ?? [];
      setOnce(settings, keyword?.toLowerCase(), value?.replace(/^(["'])([^"']*)\1$/, '$2'));
    } else if (token.kind === 'option') setOnce(settings, KEYWORDS[token.name], token.value);
  }
  return { settings, destination, command: [] };
}
