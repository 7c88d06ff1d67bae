import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { check } from './checker.ts';
import { startClients } from './clients.ts';
import { startCluster } from './cluster.ts';
import { injectFaults } from './faults.ts';
import { watchTakeovers } from './takeovers.ts';
import { EFFECTS_FILE, lockCountFor, saveWorkload } from './workload.ts';
import { startOutside } from './outside.ts';

export const SHORT = { runs: 300, faults: 10 };

export async function runChaos({
  runs,
  faults,
  seed,
  notify,
  only = '',
  breakFencing = false,
  say = (_line) => {},
}) {
  const outside = await startOutside();
  const cluster = await startCluster({ notify, breakFencing, allowHosts: outside.host });
  const sshd = await addSshServer(cluster.servers[0], {
    name: 'host',
    settings: { MaxStartups: 100, LogLevel: 'INFO' },
  });
  try {
    await saveWorkload(cluster.servers[0], outside, runs);
    // Without fencing some runs never settle.
    const settleMs = breakFencing ? 5000 : 300_000;
    const clients = await startClients(cluster, { runs, seed, settleMs, say });
    const takeovers = watchTakeovers(cluster);
    // The load is paced by the faults, so that every fault lands on work in progress.
    const injected = await injectFaults(cluster, {
      count: faults,
      seed,
      only,
      say,
      onProgress: clients.allow,
    });
    say('Waiting for the runs to settle');
    const told = await clients.finish();
    const effects = readFileSync(join(sshd.home, EFFECTS_FILE), 'utf8');
    const delays = await takeovers.stop();
    const written = readdirSync(sshd.home).filter((name) => /^(lock|\.watchbill)-/.test(name));
    const files = Object.fromEntries(
      written.map((name) => [name, readFileSync(join(sshd.home, name), 'utf8')]),
    );
    const { locks } = await cluster.servers[0].graphql('{ locks { name } }');
    const count = (list, keyOf) =>
      Object.fromEntries(
        Map.groupBy(list, keyOf)
          .entries()
          .map(([key, group]) => [key, group.length]),
      );
    return {
      violations: check({
        ...told,
        effects: effects + outside.effects(),
        injected,
        delays,
        files,
        locks,
        lockCount: lockCountFor(runs),
      }),
      summary: {
        faults: count(injected, ({ name }) => name),
        runs: count(told.runs, (run) => run.error?.code ?? run.status),
        repeatedRequests: told.repeatedRequests,
        scriptsRun: effects.split('\n').length - 1,
        occurrences: told.automations.flatMap((automation) => automation.occurrences).length,
        subscribers: told.subscriptions.length,
        takeovers: delays.length,
        slowestTakeoverMs: Math.round(Math.max(0, ...delays)),
      },
    };
  } finally {
    await sshd.close();
    await cluster.close();
    await outside.close();
  }
}
