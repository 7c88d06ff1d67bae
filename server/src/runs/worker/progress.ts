import type { Database, Sql } from '../../platform/database.ts';
import { parseJson } from '../../platform/json.ts';
import type { Keyring } from '../../vault/keyring.ts';
import type { Masker, Secret } from '../../vault/masker.ts';
import { Checkpoints } from '../interpreter/checkpoints.ts';
import { type Progress, SECRETS_KEY } from '../interpreter/execution.ts';
import { sinksOf, verticesOf } from '../interpreter/graph-rules.ts';
import { type SealedOutput, unseal } from '../interpreter/outputs.ts';
import { Stops } from '../interpreter/stops.ts';
import { type Stop, hasEnded } from '../ledger/events.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { outputOfSinks } from '../ledger/outputs.ts';
import { selectCheckpoints, selectSealedOutputs } from '../ledger/read-sql.ts';
import { loadRecords } from '../ledger/records.ts';
import { documentIn } from '../paths.ts';
import type { Plans } from '../plans.ts';

export function noProgress(): Progress {
  return {
    root: new NodeRecord(),
    checkpoints: new Checkpoints(),
    startedNodes: 0,
    stops: new Stops(),
  };
}

/** What a run's earlier holders did. The masker learns the secrets that they met. */
export async function loadProgress(
  sql: Sql,
  runId: string,
  keyring: Keyring,
  masker: Masker,
): Promise<Progress> {
  const { root, cancels } = await loadRecords(sql, runId);
  const records = [...root.descendants()];

  const checkpoints = new Checkpoints();
  const unfinished = records.flatMap(({ state, startSeq }) => (hasEnded(state.status) ? [] : startSeq));
  for (const { key, value } of await selectCheckpoints(sql, runId, unfinished)) {
    if (key.startsWith(SECRETS_KEY)) masker.addAll(unseal<Secret[]>(keyring, parseJson<string>(value)) ?? []);
    else checkpoints.set(key, value);
  }
  // A `secret: true` output is masked in all that follows it, whether or not that reads it.
  const secrets = records.flatMap(({ state: { stored } }) => (stored?.sealed === 'whole' ? stored : []));
  for (const [ownerId, stored] of Map.groupBy(secrets, (secret) => secret.runId)) {
    const seqs = stored.map(({ seq }) => seq);
    for (const sealed of (await selectSealedOutputs(sql, ownerId, seqs)).values())
      masker.addAll(unseal<SealedOutput>(keyring, sealed)?.secrets ?? []);
  }

  const stops = new Stops();
  for (const { seq, data } of cancels) stops.add(JSON.parse(data) as Stop, seq);
  return {
    root,
    checkpoints,
    startedNodes: records.filter(({ seq }) => seq > 0).length,
    stops,
  };
}

/** What templates see as `previous`. The root's state has the run's output. */
export async function loadPrevious(
  db: Database,
  plans: Plans,
  runId: string,
): Promise<NodeRecord | undefined> {
  const run = await db.prisma.run.findUnique({ where: { id: runId }, select: { planId: true } });
  if (!run) return undefined;
  const { root } = await loadRecords(db, runId);
  const vertices = verticesOf(documentIn(await plans.load(run.planId)));
  root.state = { status: 'SUCCEEDED', ...outputOfSinks(sinksOf(vertices, (id) => root.child(id).state)) };
  return root;
}
