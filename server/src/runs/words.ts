// Runs and waits in words. The app, the command line and notices share them, so this imports nothing heavy.
import { asText, type JsonObject } from '../platform/json.ts';

/** A run's or a node's status, with what the status alone would hide. */
export interface Standing {
  status: string;
  toleratedFailures?: number;
  toleratedOutOf?: number | null;
  cleaningUp?: boolean;
  failedCleanups?: readonly unknown[];
  waitingFor?: string | null;
  resolvedAt?: string | null;
}

/** Where the scripts that follow a wait will run, up to the next interrupt. */
export interface NextServers {
  names: string[];
  /** The tags within which a server is chosen only later. */
  undecidedWithin: string[];
}

/** The one node of an ad-hoc run. */
export const AD_HOC_NODE = 'command';

const MOST_SERVERS = 20;
const LONGEST_VALUE = 120;

/** In lower case, such as "succeeded, 2 of 10 failed". */
export function statusInWords(standing: Standing): string {
  const { status, cleaningUp, waitingFor } = standing;
  if (cleaningUp) return 'cleaning up';
  if (waitingFor) return `waiting for ${waitingFor}`;
  const cleanup = standing.failedCleanups?.length ? 'cleanup did not finish' : '';
  const word = status === 'CANCELLED' && standing.resolvedAt ? 'resolved' : status.toLowerCase();
  return [word, failuresInWords(standing), cleanup].filter(Boolean).join(', ');
}

/** Empty unless it succeeded in spite of failures. */
export function failuresInWords({ status, toleratedFailures: count, toleratedOutOf }: Standing): string {
  if (status !== 'SUCCEEDED' || !count) return '';
  return toleratedOutOf
    ? `${count} of ${toleratedOutOf} failed`
    : `${count} ${count === 1 ? 'failure' : 'failures'}`;
}

/** Two people may share a name, so templates know them by address. The server's owner has none. */
export function addressOf({ name, email }: { name: string; email: string }): string {
  return email || name;
}

/** Such as "2 of dba, ann@example.com, but not whoever started it". Empty when anyone who may run it will do. */
export function approversInWords(wait: {
  approvers: string[];
  notStarter: boolean;
  required: number;
}): string {
  const { approvers, notStarter, required } = wait;
  if (approvers.length === 0 && !notStarter && required === 1) return '';
  const among = approvers.join(', ') || 'those who may run it';
  return `${required} of ${among}${notStarter ? ', but not whoever started it' : ''}`;
}

export function inputsInWords(inputs: JsonObject): string {
  const brief = (text: string) =>
    text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
  return Object.entries(inputs)
    .map(([name, value]) => `${name}: ${brief(asText(value).replaceAll(/\s+/g, ' ')) || '(empty)'}`)
    .join(', ');
}

export function namesInWords(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function serversInWords({ names, undecidedWithin }: NextServers): string {
  const later = undecidedWithin.map((tag) => `servers chosen later from the tag ${tag}`);
  return [namesInWords(names, MOST_SERVERS), ...later].filter(Boolean).join(', ');
}

/** How the servers of an output group ended, such as "exit code 3". */
export function groupOutcomeInWords({
  status,
  exitCode,
}: {
  status: string;
  exitCode: number | null;
}): string {
  if (status === 'FAILED' && exitCode) return `exit code ${exitCode}`;
  return status === 'SKIPPED' ? 'not started' : status.toLowerCase();
}

/** A line for the inputs and one for the servers, where there are any. */
export function surroundingsInWords(inputs: JsonObject, next: NextServers): string[] {
  const [given, servers] = [inputsInWords(inputs), serversInWords(next)];
  return [given && `Inputs: ${given}`, servers && `Servers next: ${servers}`].filter(Boolean);
}
