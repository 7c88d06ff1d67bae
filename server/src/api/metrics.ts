import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { newestSize } from '../health/sizes.ts';
import { countWorkers } from '../platform/workers.ts';
import { automationMetrics } from './automation-metrics.ts';
import type { Route } from './route.ts';
import type { Services } from './services.ts';
import { may } from '../access/policy.ts';

export interface Metrics {
  operationSeconds: Histogram<'type'>;
  errors: Counter<'code'>;
  subscriptions: Gauge;
  route: Route;
}

export function createMetrics({ db, holds, automations }: Services): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });

  /** A gauge that is read from the database at each scrape, and so is the same on every server. */
  function databaseGauge(name: string, help: string, label: string, statement: string): Gauge {
    return new Gauge({
      name,
      help,
      labelNames: [label],
      registers,
      async collect() {
        const rows = await db.query<{ label: string; value: number }>(statement);
        this.reset();
        for (const row of rows) this.set({ [label]: row.label }, row.value);
      },
    });
  }

  databaseGauge(
    'watchbill_runs',
    'Runs that have not ended.',
    'status',
    `SELECT lower(wanted::text) AS label, (SELECT count(*)::int FROM run WHERE status = wanted) AS value
     FROM unnest('{QUEUED,RUNNING,WAITING}'::run_status[]) AS wanted`,
  );
  databaseGauge(
    'watchbill_job_wait_seconds',
    'How long the oldest due job has waited for a worker.',
    'queue',
    `SELECT queue.name AS label, coalesce(extract(epoch FROM now() - min(job.start_after)), 0)::float AS value
     FROM pgboss.queue
     LEFT JOIN pgboss.job ON job.name = queue.name AND job.state < 'active' AND job.start_after <= now()
     GROUP BY queue.name`,
  );
  const gauge = (name: string, help: string, read: () => Promise<number> | number) =>
    new Gauge({
      name,
      help,
      registers,
      async collect() {
        this.set(await read());
      },
    });
  gauge('watchbill_workers', 'Processes that take work.', () => countWorkers(db));
  gauge(
    'watchbill_schedule_lag_seconds',
    'How long the automation that has waited longest for a worker has been due.',
    automations.scheduleLag,
  );
  gauge(
    'watchbill_on_hold',
    '1 from a restore until an admin releases the hold. Nothing fires or goes on meanwhile.',
    async () => ((await holds.read()) ? 1 : 0),
  );
  gauge('watchbill_channels_failing', 'Channels whose last delivery failed.', () =>
    db.prisma.channel.count({ where: { failingSince: { not: null } } }),
  );
  gauge('watchbill_database_bytes', "The database's size, at most a minute ago.", () => newestSize(db));
  gauge(
    'watchbill_database_waiting_queries',
    'Queries of this process that wait for a free connection.',
    () => db.pool.waitingCount,
  );

  return {
    operationSeconds: new Histogram({
      name: 'watchbill_graphql_operation_seconds',
      help: 'Time taken to run queries and mutations.',
      labelNames: ['type'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers,
    }),
    errors: new Counter({
      name: 'watchbill_graphql_errors_total',
      help: 'Errors sent to GraphQL clients.',
      labelNames: ['code'],
      registers,
    }),
    subscriptions: new Gauge({
      name: 'watchbill_graphql_subscriptions',
      help: 'Open subscriptions.',
      registers,
    }),
    route: {
      method: 'GET',
      path: '/metrics',
      async handle({ authenticate, response }) {
        const actor = await authenticate();
        const own = automationMetrics(await automations.health.vitals(actor));
        const text = await Registry.merge(may(actor, 'observe') ? [registry, own] : [own]).metrics();
        response.writeHead(200, { 'content-type': registry.contentType }).end(text);
      },
    },
  };
}
