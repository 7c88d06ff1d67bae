// What is wrong with an automation, as pure functions.
//
// Each key of an automation has a list of troubles. Whatever is learnt of a key is a finding: a failure adds troubles,
// and they stay until a later finding ends them. Home shows these lists, and notices tell people how they change.
import type { Health } from '../../platform/generated/prisma/enums.ts';
import { fingerprintOf, shortened } from '../text.ts';

export interface Trouble {
  kind: Exclude<Health, 'OK'>;
  code: string;
  /** The top-level node that failed, or else empty. */
  node: string;
  /** A failure on several servers is one trouble for each. */
  server: string | null;
  message: string;
  /** In milliseconds since 1970. */
  since: number;
  /** How often it has been found since then. */
  count: number;
  occurrenceId: string | null;
  runId: string | null;
}

/** The Prisma model explains the fields. */
export interface KeyState {
  automationId: string;
  fingerprint: string;
  key: string | null;
  /** The one that was found last comes last. */
  troubles: Trouble[];
  failures: number;
  told: string | null;
  tellAt: Date | null;
}

export type Subject = Pick<KeyState, 'automationId' | 'fingerprint' | 'key'>;

export function subjectOf(automationId: string, key: string | null): Subject {
  return { automationId, key, fingerprint: key === null ? '' : fingerprintOf(key) };
}

export type Sighting = Omit<Trouble, 'since' | 'count'> & { since?: number };

export type Finding = Subject & {
  /** The run that showed it. */
  cause?: Pick<Trouble, 'occurrenceId' | 'runId'>;
} & (
    | { kind: 'failed'; found: Sighting[]; soundServers: string[] }
    /** `found` holds what it tolerated. It speaks for every server, unless `soundServers` names some. */
    | { kind: 'succeeded'; found: Sighting[]; soundServers?: string[] }
    /** Something that is no occurrence's result, such as a deadline that has passed. */
    | { kind: 'noticed'; found: Sighting[] }
    /**
     * Troubles are over, though nothing of this key succeeded: mended elsewhere, or dismissed as no longer of
     * interest. Being overdue ends only when it is named.
     */
    | { kind: 'mended' | 'dismissed'; only?: Trouble['kind'] }
  );

/** From best to worst, as in the database. */
const SEVERITY: Health[] = ['OK', 'DEGRADED', 'FAILING', 'OVERDUE', 'CANNOT_START'];

/** A failure on a thousand servers must not store its message whole a thousand times. */
const MESSAGE_LENGTH = { least: 200, most: 2000, inAll: 20_000 };

export function withFinding(state: KeyState, finding: Finding, now: Date): KeyState {
  const found = 'found' in finding ? finding.found : [];
  const earlier = new Map(state.troubles.map((trouble) => [identityOf(trouble), trouble]));
  const { least, most, inAll } = MESSAGE_LENGTH;
  const length = Math.max(least, Math.min(most, Math.floor(inAll / found.length)));
  const renewed = new Map(
    found.map((sighting) => {
      const known = earlier.get(identityOf(sighting));
      const since = known?.since ?? sighting.since ?? +now;
      const message = shortened(sighting.message, length);
      return [identityOf(sighting), { ...sighting, message, since, count: (known?.count ?? 0) + 1 }];
    }),
  );
  const isEnded = endedBy(finding);
  const kept = state.troubles.filter((trouble) => !renewed.has(identityOf(trouble)) && !isEnded(trouble));
  const troubles = [...kept, ...renewed.values()];
  const hasFailure = troubles.some(({ kind }) => kind === 'FAILING' || kind === 'CANNOT_START');
  const failures = !hasFailure ? 0 : state.failures + Number(finding.kind === 'failed');
  return { ...state, key: finding.key ?? state.key, troubles, failures };
}

function identityOf({ kind, code, node, server }: Sighting): string {
  return JSON.stringify([kind, code, node, server]);
}

function endedBy(finding: Finding): (trouble: Trouble) => boolean {
  if (finding.kind === 'noticed') return () => false;
  if (!('found' in finding)) return ({ kind }) => (finding.only ? kind === finding.only : kind !== 'OVERDUE');
  const sound = finding.soundServers && new Set(finding.soundServers);
  if (finding.kind === 'succeeded') return ({ server }) => server === null || !sound || sound.has(server);
  const hasStarted = finding.found.some(({ kind }) => kind === 'FAILING');
  return ({ kind, server }) =>
    kind === 'DEGRADED' ||
    (kind === 'CANNOT_START' && hasStarted) ||
    (server !== null && !!sound?.has(server));
}

export interface Summary {
  health: Health;
  since: Date | null;
  reason: string | null;
  runId: string | null;
}

/** The worst kind of trouble, since the first of that kind, for the reason that was found last. */
export function summaryOf({ troubles }: KeyState): Summary {
  // Lists read the deadline itself, which passes even when no worker is there to note it.
  const kinds = new Set<Health>(troubles.map(({ kind }) => kind).filter((kind) => kind !== 'OVERDUE'));
  const health = SEVERITY.findLast((kind) => kinds.has(kind)) ?? 'OK';
  const worst = troubles.filter(({ kind }) => kind === health);
  const newest = worst.at(-1);
  if (!newest) return { health, since: null, reason: null, runId: null };
  const since = new Date(worst.reduce((first, trouble) => Math.min(first, trouble.since), Infinity));
  return { health, since, reason: newest.message, runId: newest.runId };
}
