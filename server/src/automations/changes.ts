import type { Sql } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Suppression } from '../platform/generated/prisma/client.ts';
import type { PreparedRun } from '../runs/launch/launcher.ts';
import { updateProgress } from './automation-rows.ts';
import { type Deps, TOPICS } from './deps.ts';
import { recordFindings } from './health/findings.ts';
import type { Finding } from './health/key-state.ts';
import { watched } from './health/silence.ts';
import { type NewNotice, postNotices } from './notices/post.ts';
import {
  insertOccurrences,
  insertSuppressions,
  type NewOccurrence,
  type OccurrenceUpdate,
  updateOccurrences,
} from './occurrence-rows.ts';
import { type Automation, wakeTime, withinLimits } from './progress.ts';
import { cancelQueued, countRepeats, readQueues, type Dropping } from './queue-rows.ts';
import { endIncidents } from './notices/incidents.ts';

const EXPIRED: Failure = { code: 'expired', message: 'It was queued for longer than maxAge allows.' };

/** Gathers what one transaction does to the automations that it has locked, and writes it one statement a table. */
export class Changes {
  readonly tx: Sql;
  readonly now: Date;
  readonly runs: PreparedRun[] = [];
  readonly notices: NewNotice[] = [];
  readonly findings: Finding[] = [];
  readonly suppressions: Suppression[] = [];
  /** The occurrences that repeats were merged into. */
  readonly repeats: string[] = [];
  readonly resolvedRuns: string[] = [];
  readonly #automations = new Map<string, Automation>();
  readonly #added = new Map<string, NewOccurrence>();
  readonly #updated = new Map<string, OccurrenceUpdate>();
  readonly #deps: Deps;

  constructor(deps: Deps, tx: Sql, now: Date) {
    this.#deps = deps;
    this.tx = tx;
    this.now = now;
  }

  /** Of several saves of one automation, the last counts. */
  save(automation: Automation): Automation {
    const limited = watched(withinLimits(automation, this.now), this.now, this.findings);
    this.#automations.set(limited.id, limited);
    return limited;
  }

  add(occurrence: NewOccurrence): void {
    this.#added.set(occurrence.id, occurrence);
  }

  update(update: OccurrenceUpdate): void {
    const added = this.#added.get(update.id);
    // A tick is added and begun together, which costs one write.
    if (added && !update.finishedAt) Object.assign(added, update);
    else this.#updated.set(update.id, { ...this.#updated.get(update.id), ...update });
  }

  dropExpired(automation: Automation): Promise<Automation> {
    return this.#drop(automation, { reason: EXPIRED, onlyExpired: true });
  }

  dropQueue(automation: Automation, reason: Failure, createdBy?: Date): Promise<Automation> {
    return this.#drop(automation, { reason, createdBy });
  }

  async #drop(automation: Automation, which: Dropping): Promise<Automation> {
    if (automation.queued === 0) return automation;
    const dropped = await cancelQueued(this.tx, automation.id, this.now, which);
    return { ...automation, queued: automation.queued - dropped };
  }

  async write(): Promise<void> {
    const { tx, now } = this;
    const { feed, runs, config } = this.#deps;
    await insertOccurrences(tx, [...this.#added.values()]);
    await updateOccurrences(tx, [...this.#updated.values()]);
    await countRepeats(tx, this.repeats);
    // In this transaction, so that nobody can approve what its sender has been told is resolved.
    for (const runId of this.resolvedRuns.toSorted()) await runs.resolve(tx, runId);
    const automations: Automation[] = [];
    for (const automation of this.#automations.values()) {
      const state = automation.state.toLowerCase();
      const reason = {
        code: `automation_${state}`,
        message: `The automation was ${state} before its turn came.`,
      };
      // What is queued was accepted from its sender, so a pause only holds it back.
      const hasFuture = automation.state === 'ACTIVE' || automation.state === 'PAUSED';
      automations.push(hasFuture ? automation : await this.dropQueue(automation, reason));
    }
    const queues = await readQueues(tx, automations);
    const rows = automations.map((automation) => ({
      ...automation,
      wakeAt: wakeTime(automation, queues.get(automation.id) ?? [], now),
    }));
    await updateProgress(tx, rows);
    const news = await recordFindings(tx, this.findings, this.#automations, now);
    await insertSuppressions(tx, this.suppressions);
    await runs.insert(tx, this.runs);
    await postNotices(this.#deps, tx, [...news.notices, ...this.notices], now);
    await endIncidents(this.#deps, tx, news.dismissed);

    feed.publish(tx, TOPICS.automations, ...this.#automations.keys());
    const nextLook = +now + config.pollIntervalMs;
    if (rows.some(({ wakeAt }) => wakeAt && +wakeAt < nextLook)) feed.publish(tx, TOPICS.schedule, 'due');
  }
}
