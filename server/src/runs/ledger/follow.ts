import { notFound } from '../../platform/errors.ts';
import { throughOutages } from '../../platform/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import { TOPICS } from '../topics.ts';
import { decodeEvent, hasEnded, isLog, type RunEvent } from './events.ts';
import { selectEventPage } from './read-sql.ts';

export interface FollowOptions {
  runId: string;
  after: number;
  logs: boolean;
}

export type Follow = (options: FollowOptions, signal: AbortSignal) => AsyncGenerator<RunEvent[]>;

interface Page {
  events: RunEvent[];
  lastSeq: number;
  next: 'read on' | 'wait' | 'end';
}

/** Replays a ledger and then follows it. A page is read only when the reader asks, so a slow one costs no memory. */
export function createFollow({ db, feed }: Platform): Follow {
  const upcoming = new Map<string, Promise<Page>>();

  async function readPage({ runId, after, logs }: FollowOptions): Promise<Page> {
    const page = await selectEventPage(db, runId, after, logs);
    if (!page) throw notFound('run', runId);
    const events = page.rows.filter((row) => logs || !isLog(row.type)).map(decodeEvent);
    const next = page.isFull ? 'read on' : hasEnded(page.status) ? 'end' : 'wait';
    return { events, lastSeq: page.rows.at(-1)?.seq ?? after, next };
  }

  // One hint wakes all of a run's readers together. They share a query only until it is sent, so none gets a stale page.
  function sharedPage(options: FollowOptions): Promise<Page> {
    const key = `${options.runId} ${options.after} ${options.logs}`;
    let page = upcoming.get(key);
    if (!page) {
      page = new Promise(setImmediate).then(() => {
        upcoming.delete(key);
        return readPage(options);
      });
      upcoming.set(key, page);
    }
    return page;
  }

  return async function* ({ runId, after, logs }, signal) {
    for await (const _hint of feed.watch(TOPICS.ledger, runId, signal)) {
      let page: Page;
      do {
        page = await throughOutages(
          db,
          () => !signal.aborted,
          () => sharedPage({ runId, after, logs }),
        );
        after = page.lastSeq;
        if (page.events.length > 0) yield page.events;
        if (page.next === 'end') return;
      } while (page.next === 'read on' && !signal.aborted);
    }
  };
}
