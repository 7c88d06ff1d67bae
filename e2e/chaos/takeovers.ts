import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;
const ABANDONED_MS = 10_000;

function unlessOutage(error) {
  if (!/^(57P0|ECONN|EPIPE|Connection terminated)/.test(error.code ?? error.message)) throw error;
}

/**
 * Watches the job table for leases that stop being renewed, and times each from its last heartbeat until another worker
 * has the job or has finished it. Time that Postgres spent down is left out.
 */
export function watchTakeovers({ pool, outages }) {
  const abandoned = new Map();
  const spans = [];
  let isWatching = true;

  async function look() {
    const { rows } = await pool.query(
      `SELECT id, state::text, retry_count, heartbeat_on FROM pgboss.job WHERE name = 'run' AND state IN ('active', 'retry')`,
    );
    const jobs = new Map(rows.map((job) => [job.id, job]));
    for (const [id, old] of abandoned) {
      const job = jobs.get(id);
      const isTakenUp = !job || (job.state === 'active' && job.heartbeat_on > old.heartbeat_on);
      if (isTakenUp) spans.push([old.heartbeat_on.getTime(), Date.now()]);
      if (isTakenUp) abandoned.delete(id);
    }
    for (const job of rows) {
      if (job.state === 'active' && Date.now() - job.heartbeat_on > ABANDONED_MS) abandoned.set(job.id, job);
    }
  }

  const watching = (async () => {
    for (; isWatching; await sleep(POLL_MS)) await look().catch(unlessOutage);
  })();
  // It is thrown by `stop`, so that the cluster is still closed.
  watching.catch(() => {});

  return {
    async stop() {
      isWatching = false;
      await watching;
      for (const job of abandoned.values()) spans.push([job.heartbeat_on.getTime(), Date.now()]);
      const downDuring = (from, to) =>
        outages.reduce((sum, [down, up]) => sum + Math.max(0, Math.min(to, up) - Math.max(from, down)), 0);
      return spans.map(([from, to]) => to - from - downDuring(from, to));
    },
  };
}
