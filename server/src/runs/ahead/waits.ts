import type { Plan } from '../../library/plan.ts';
import { type JsonObject, parseJson } from '../../platform/json.ts';
import type { Vertex } from '../interpreter/graph-rules.ts';
import { nodeStateIn } from '../ledger/events.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { selectNodeEvents } from '../ledger/read-sql.ts';
import { loadRecords } from '../ledger/records.ts';
import { childPath, pathsDownTo } from '../paths.ts';
import { documentAt } from '../plan-tree.ts';
import type { Plans } from '../plans.ts';
import type { RunTrigger } from '../run-request.ts';
import type { NextServers } from '../words.ts';
import { type CoverageDeps, coverageIn } from './coverage.ts';
import { createWalk, type Standing } from './steps.ts';

type WaitPlace = { runId: string; path: string };

export interface WaitOutlook {
  nextServers(wait: WaitPlace): Promise<NextServers>;
  /** What an answer that is given now covers. */
  coverageOf(wait: WaitPlace): Promise<string>;
}

export function createWaitOutlook(deps: CoverageDeps & { plans: Plans }): WaitOutlook {
  const { db, keyring, plans, vault } = deps;

  /** The nodes of each graph that holds the wait, without what is inside them. */
  async function recordsAround({ runId, path }: WaitPlace, plan: Plan): Promise<NodeRecord> {
    const paths = ['', ...pathsDownTo(path)].flatMap(
      (graph) => documentAt(plan, graph)?.nodes.map(({ id }) => childPath(graph, id)) ?? [],
    );
    const root = new NodeRecord();
    for (const row of await selectNodeEvents(db, runId, paths))
      root.descend(row.path).apply(nodeStateIn(runId, row), row.seq, row.at);
    return root;
  }

  async function standingAt({
    runId,
    path,
  }: WaitPlace): Promise<Standing & { sealedPasswords: string | null }> {
    const run = await db.prisma.run.findUniqueOrThrow({
      where: { id: runId },
      select: { planId: true, inputs: true, trigger: true, rerunOf: true, sealedPasswords: true },
    });
    const plan = await plans.load(run.planId);
    return {
      plan,
      inputs: parseJson<JsonObject>(run.inputs),
      trigger: parseJson<RunTrigger>(run.trigger),
      // Only a re-run has results inside the nodes that are still to start.
      root: run.rerunOf ? (await loadRecords(db, runId)).root : await recordsAround({ runId, path }, plan),
      sealedPasswords: run.sealedPasswords,
    };
  }

  return {
    async nextServers(wait) {
      const steps = await createWalk(vault)(await standingAt(wait), {
        path: wait.path,
        select: untilNextInterrupt,
      });
      const reaches = steps.flatMap((step) => step.reaches);
      const names = reaches.flatMap(({ servers, undecided }) =>
        undecided ? [] : servers.map((each) => each.displayName),
      );
      const tags = reaches.flatMap(({ target, undecided }) => (undecided && target.withinTag) || []);
      return { names: [...new Set(names)], undecidedWithin: [...new Set(tags)] };
    },
    async coverageOf(wait) {
      const { sealedPasswords, ...standing } = await standingAt(wait);
      const typed = JSON.parse(sealedPasswords ? keyring.open(sealedPasswords) : '{}') as Record<
        string,
        string
      >;
      return coverageIn(deps, standing, typed).of(wait.path);
    },
  };
}

function untilNextInterrupt(holder: Vertex): Set<Vertex> {
  const next = new Set(holder.outgoing.map(({ to }) => to));
  for (const { node, outgoing } of next)
    if (node.kind !== 'interrupt') for (const { to } of outgoing) next.add(to);
  return next;
}
