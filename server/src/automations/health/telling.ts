// What people are told of a key's troubles, as a pure function of how they differ from what was told before.
//
// Each server is followed by itself, and what befell several at once is one notice. A notice of trouble opens an
// incident, which lasts until all that it told of is over. A server that keeps flipping between failing and well is
// *flapping*: its incident stays open, and nothing more is said of it until it has been steady for a while.
import { v7 as uuid } from 'uuid';
import { durationMs } from '../../platform/duration.ts';
import { namesInWords } from '../../runs/words.ts';
import type { Definition } from '../definition.ts';
import type { NewNotice } from '../notices/post.ts';
import { RECALL_AFTER_MS } from '../notices/rules.ts';
import type { Finding, KeyState, Trouble } from './key-state.ts';

const FLAPPING = { flips: 4, withinMs: durationMs('1h'), leastCalmMs: durationMs('10m') };
const LONGEST_KEY_IN_TITLE = 60;
/** No server has these names. */
const [NO_SERVER, SILENCE] = ['', ' overdue'];

/** Of one server. Times are in milliseconds. */
interface Heard {
  /** The failures that were told, by code and node. */
  known: Record<string, { at: number; incident: string }>;
  /** When it last began or ceased to fail. It is failing, as far as these go, while `isWell` is not set. */
  flips: number[];
  isWell?: boolean;
  /** The incident of the notice that it is flapping. */
  flapping?: string;
}

type Topic = 'failed' | 'recalled' | 'overdue' | 'flapping' | 'settled' | 'recovered';

export interface Telling extends Pick<KeyState, 'told' | 'tellAt'> {
  notices: NewNotice[];
  /** Incidents that are over, though no notice says so. */
  dismissed: string[];
}

/** `state` already has the finding in it. */
export function tell(state: KeyState, finding: Finding, definition: Definition, now: number): Telling {
  const before = new Map(Object.entries(JSON.parse(state.told ?? '{}') as Record<string, Heard>));
  const isDue = state.failures >= (definition.notifyAfterFailures ?? 1);
  const troubles = Map.groupBy(
    state.troubles.filter(({ kind }) => kind !== 'DEGRADED'),
    placeOf,
  );
  const justFound = new Set(
    ('found' in finding ? finding.found : []).map((one) => placeOf(one) + nameOf(one)),
  );
  const news = new Map<string, { topic: Topic; incident: string; places: Set<string>; trouble?: Trouble }>();

  /** Gives the incident of the notice that it is told in. */
  function say(topic: Topic, place: string, trouble?: Trouble, incident?: string): string {
    const group = `${topic} ${incident}`;
    const item = news.get(group) ?? {
      topic,
      incident: incident ?? `trouble ${uuid()}`,
      places: new Set(),
      trouble,
    };
    news.set(group, item);
    item.places.add(place);
    return item.incident;
  }

  function follow(place: string, heard: Heard = { known: {}, flips: [], isWell: true }): Heard | undefined {
    const isSilence = place === SILENCE;
    const own = isDue || isSilence || !heard.isWell ? (troubles.get(place) ?? []) : [];
    const isWell = own.length === 0;
    const hasFlipped = isWell !== Boolean(heard.isWell);
    // One that could not start, and now starts and fails, has not recovered.
    const isWorse = finding.kind === 'failed' && place === NO_SERVER;
    if (isWell && hasFlipped && (finding.kind === 'dismissed' || isWorse)) return undefined;

    const flips = [...heard.flips, ...(hasFlipped && !isSilence ? [now] : [])].slice(-FLAPPING.flips);
    const next: Heard = { ...heard, known: { ...heard.known }, flips, isWell };
    const isRestless = flips.length === FLAPPING.flips && now - Math.min(...flips) <= FLAPPING.withinMs;
    if (!next.flapping && hasFlipped && isRestless) {
      next.flapping = say('flapping', place, own.at(-1));
      for (const trouble of own) next.known[nameOf(trouble)] = { at: now, incident: next.flapping };
    } else if (next.flapping && now >= calmAt(flips)) {
      const incident = say(
        isWell ? 'recovered' : 'settled',
        place,
        own.at(-1),
        isWell ? undefined : next.flapping,
      );
      const known = Object.fromEntries(own.map((trouble) => [nameOf(trouble), { at: now, incident }]));
      return isWell ? undefined : { known, flips: [] };
    }
    if (isWell && !next.flapping) {
      if (hasFlipped) say('recovered', place);
      return now < Math.max(...flips) + FLAPPING.withinMs ? { ...next, known: {} } : undefined;
    }
    for (const trouble of own) {
      const told = next.known[nameOf(trouble)];
      const isRecall = told && justFound.has(place + nameOf(trouble)) && now - told.at >= RECALL_AFTER_MS;
      if (told && !isRecall) continue;
      const topic = isSilence ? 'overdue' : told ? 'recalled' : 'failed';
      next.known[nameOf(trouble)] = { at: now, incident: say(topic, place, trouble, told?.incident) };
    }
    return next;
  }

  const after = new Map<string, Heard>();
  for (const place of new Set([...before.keys(), ...troubles.keys()])) {
    const heard = follow(place, before.get(place));
    if (heard) after.set(place, heard);
  }

  const ends = [...incidentsOf(before).difference(incidentsOf(after))];
  const notices = [...news.values()].map(({ topic, incident, places, trouble }): NewNotice => {
    const servers = [...places].filter((place) => place !== NO_SERVER && place !== SILENCE).sort();
    const { occurrenceId = null, runId = null } = trouble ?? finding.cause ?? {};
    const hasFlapped = [...places].some((place) => before.get(place)?.flapping);
    return {
      key: uuid(),
      automationId: state.automationId,
      occurrenceId,
      runId,
      servers,
      ...(topic === 'recovered'
        ? { kind: 'RECOVERY', ends }
        : { kind: topic === 'overdue' ? 'OVERDUE' : 'FAILURE', incident }),
      ...inWords(
        topic,
        definition.title,
        state.key,
        servers,
        trouble?.message ?? whyWell(finding, hasFlapped),
      ),
    };
  });
  // The row is kept for as long as its flips may count, and no longer.
  const looks = [...after.values()].flatMap(({ flapping, flips, isWell }) =>
    flapping ? calmAt(flips) : isWell ? Math.max(...flips) + FLAPPING.withinMs : [],
  );
  return {
    told: after.size > 0 ? JSON.stringify(Object.fromEntries(after)) : null,
    tellAt: looks.length > 0 ? new Date(Math.min(...looks)) : null,
    notices,
    dismissed: notices.some(({ kind }) => kind === 'RECOVERY') ? [] : ends,
  };
}

function placeOf({ kind, server }: Pick<Trouble, 'kind' | 'server'>): string {
  return kind === 'OVERDUE' ? SILENCE : (server ?? NO_SERVER);
}

/** Messages hold times and counts, so they are left out. */
function nameOf({ code, node }: Pick<Trouble, 'code' | 'node'>): string {
  return `${code} ${node}`;
}

/** A slow check must be steady for longer than a quick one. */
function calmAt(flips: number[]): number {
  const gaps = flips.map((at, index) => at - (flips[index - 1] ?? at));
  return Math.max(...flips) + Math.max(FLAPPING.leastCalmMs, 3 * Math.max(...gaps));
}

function incidentsOf(told: Map<string, Heard>): Set<string> {
  return new Set(
    told
      .values()
      .flatMap(({ known, flapping }) => [
        ...Object.values(known).map(({ incident }) => incident),
        ...(flapping ? [flapping] : []),
      ]),
  );
}

function whyWell({ cause }: Finding, hasFlapped: boolean): string {
  if (hasFlapped) return 'It has stopped flapping, and has been well since.';
  return cause ? 'Its latest occurrence succeeded.' : 'Its cause has gone away.';
}

const VERBS: Record<Topic, string> = {
  failed: 'failed',
  recalled: 'is still failing',
  overdue: 'is overdue',
  flapping: 'is flapping',
  settled: 'has stopped flapping, and is failing',
  recovered: 'has recovered',
};

function inWords(
  topic: Topic,
  title: string,
  key: string | null,
  servers: string[],
  reason: string,
): Pick<NewNotice, 'title' | 'body'> {
  const isKeyShort = key !== null && key.length <= LONGEST_KEY_IN_TITLE;
  const about = isKeyShort ? ` for ${key}` : servers.length > 0 ? ` on ${namesInWords(servers, 3)}` : '';
  const why =
    topic === 'flapping' ? 'It keeps failing and recovering. You will hear again when it settles.' : reason;
  return {
    title: `${title} ${VERBS[topic]}${about}`,
    body: key === null || isKeyShort ? why : `${why}\nKey: ${key}`,
  };
}
