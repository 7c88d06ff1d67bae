// Finds a run that keeps killing the workers that take it, such as by filling their memory.
//
// A dead worker cannot say which of its runs was to blame, so each of them becomes a *suspect*. After one death they
// all go on at once, since most deaths are nobody's fault. From the second, suspects take turns, and each is *on trial*
// until it lets go or has lasted a while, which doubles with every death. Only a death during its own trial counts
// against a run, and one that is waiting its turn is not even a suspect for it. Many suspects share their first turns,
// or the last of 200 long runs would wait half an hour. The trial that convicts is always one that a run had alone.
//
// The record is a checkpoint, written before the run is loaded, because loading may be what kills.

import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Sql } from '../../platform/database.ts';
import type { Failure } from '../../platform/errors.ts';
import type { ClaimedRun } from './claim.ts';

interface Suspicion {
  deaths: number;
  /** For deaths on trial, in a row. */
  strikes: number;
  stage: 'waiting' | 'on trial' | 'running' | 'convicted';
  /** The seq of its newest node event when this was written. */
  seq: number;
}

interface Suspect {
  run: Pick<ClaimedRun, 'id' | 'epoch'>;
  suspicion: Suspicion;
}

/** `stop` ends the run as a cancel would, with its cleanup. `abandon` is for one that killed a worker even then. */
export type Verdict = 'run' | 'stop' | 'abandon';

export interface Suspects {
  /** Takes the runs of one claim together, and gives for each of the suspects among them a way to hold it. */
  lineUp(runs: ClaimedRun[]): Promise<Map<string, Trial>>;
  /** This worker has lost a run and lives, so the run's next claim is after no death. */
  noteLost(runId: string): void;
}

/** Calls `hold` when it is the run's turn. */
type Trial = (hold: (verdict: Verdict) => Promise<void>) => Promise<void>;

const KEY = 'suspicion';
const DEATHS_TO_CONVICT = 4;
const STRIKES_TO_CONVICT = 6;
/** A run that got no further before the worker died is much more likely to have been the cause. */
const STRIKES = { withProgress: 1, without: 3 };
const MAX_DOUBLINGS = 10;
const MOST_FIRST_TURNS = 8;

/** `paths` are the nodes that were running. */
export function workerCrashed(paths: string[]): Failure {
  const where = paths.length > 0 ? ` while it ran ${paths.slice(0, 3).join(', ')}` : '';
  return {
    code: 'worker_crashed',
    message:
      `Every worker that took this run died${where}, so it was stopped. ` +
      'If they ran out of memory, lower its `concurrency`, or have its nodes print less.',
  };
}

export function createSuspects(db: Sql, firstTrialMs: number): Suspects {
  const lost = new LRUCache<string, true>({ max: 10_000 });
  /** Resolves when all the suspects so far have had their trials. */
  let line: Promise<unknown> = Promise.resolve();

  /** A worker that thaws after losing the run must not write over what its next holder knows. */
  async function write({ run, suspicion }: Suspect): Promise<void> {
    await db.query(
      `INSERT INTO run_checkpoint (run_id, key, value)
       SELECT id, $2, $3 FROM run WHERE id = $1 AND epoch = $4 AND finished_at IS NULL
       ON CONFLICT (run_id, key) DO UPDATE SET value = excluded.value`,
      [run.id, KEY, JSON.stringify(suspicion), run.epoch],
    );
  }

  function trialOf({ run, suspicion }: Suspect, ahead: Promise<unknown>): Trial {
    const { deaths, strikes, stage } = suspicion;
    const isConvicted = deaths >= DEATHS_TO_CONVICT && strikes >= STRIKES_TO_CONVICT;
    const verdict = stage === 'convicted' ? 'abandon' : isConvicted ? 'stop' : 'run';
    const turn = deaths > 1 ? ahead : undefined;
    const over = Promise.withResolvers<void>();
    line = Promise.all([line, over.promise]).then(() => {});

    return async (hold) => {
      const ended = new AbortController();
      const enter = (stage: Suspicion['stage']) => write({ run, suspicion: { ...suspicion, stage } });
      try {
        if (verdict !== 'abandon') await enter('waiting');
        await turn;
        await enter(verdict !== 'run' ? 'convicted' : deaths > 1 ? 'on trial' : 'running');
        const trialMs = firstTrialMs * 2 ** Math.min(Math.max(deaths - 2, 0), MAX_DOUBLINGS);
        const survived = sleep(trialMs, null, { signal: ended.signal })
          .then(() => enter('running'))
          .catch(() => {})
          .finally(over.resolve);
        await hold(verdict).finally(() => ended.abort());
        await survived;
        await db.query('DELETE FROM run_checkpoint WHERE run_id = $1 AND key = $2', [run.id, KEY]);
      } finally {
        over.resolve();
      }
    };
  }

  return {
    noteLost: (runId) => void lost.set(runId, true),
    async lineUp(runs) {
      const abandoned = runs.filter(({ id, wasAbandoned }) => !lost.delete(id) && wasAbandoned);
      if (abandoned.length === 0) return new Map();
      const rows = await db.query<{ id: string; epoch: number; record: string | null; seq: number | null }>(
        `SELECT id, epoch, (SELECT value FROM run_checkpoint WHERE run_id = id AND key = $2) AS record,
           (SELECT seq FROM run_event WHERE run_id = id AND type = 'node' ORDER BY seq DESC LIMIT 1)
         FROM unnest($1::text[], $3::int[]) AS claimed (id, epoch)`,
        [abandoned.map(({ id }) => id), KEY, abandoned.map(({ epoch }) => epoch)],
      );
      const suspects = rows.map(({ record, seq, ...run }) => ({
        run,
        suspicion: afterDeath(record, seq ?? 0),
      }));
      return new Map(
        turnsOf(suspects).flatMap((together) => {
          const ahead = line;
          return together.map((suspect) => [suspect.run.id, trialOf(suspect, ahead)]);
        }),
      );
    },
  };
}

/** The least suspected go first. */
function turnsOf(suspects: Suspect[]): Suspect[][] {
  const sorted = suspects.toSorted((a, b) => a.suspicion.deaths - b.suspicion.deaths);
  const untried = sorted.filter(({ suspicion }) => suspicion.deaths === 2);
  const turns = Map.groupBy(sorted, (suspect) =>
    suspect.suspicion.deaths === 2 ? untried.indexOf(suspect) % MOST_FIRST_TURNS : suspect,
  );
  return [...turns.values()];
}

function afterDeath(record: string | null, seq: number): Suspicion {
  if (record === null) return { deaths: 1, strikes: 0, stage: 'running', seq };
  const before = JSON.parse(record) as Suspicion;
  if (before.stage === 'waiting') return before;
  const strike = seq > before.seq ? STRIKES.withProgress : STRIKES.without;
  const strikes = before.stage === 'on trial' ? before.strikes + strike : 0;
  return { ...before, deaths: before.deaths + 1, strikes, seq };
}
