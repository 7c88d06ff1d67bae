// How a wait's surroundings are put in words. The app, the command line and notices share it, so it imports nothing heavy.
import { asText, type JsonObject } from '../platform/json.ts';
import type { NextServers } from './ahead/waits.ts';

const MOST_SERVERS = 20;
const LONGEST_VALUE = 120;

export function inputsInWords(inputs: JsonObject): string {
  const brief = (text: string) =>
    text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
  return Object.entries(inputs)
    .map(([name, value]) => `${name}: ${brief(asText(value).replaceAll(/\s+/g, ' ')) || '(empty)'}`)
    .join(', ');
}

export function serversInWords({ names, undecidedWithin }: NextServers): string {
  const more = names.length - MOST_SERVERS;
  return [
    ...names.slice(0, MOST_SERVERS),
    ...(more > 0 ? [`${more} more`] : []),
    ...undecidedWithin.map((tag) => `servers chosen later from the tag ${tag}`),
  ].join(', ');
}

/** A line for the inputs and one for the servers, where there are any. */
export function surroundingsInWords(inputs: JsonObject, next: NextServers): string[] {
  const [given, servers] = [inputsInWords(inputs), serversInWords(next)];
  return [given && `Inputs: ${given}`, servers && `Servers next: ${servers}`].filter(Boolean);
}
