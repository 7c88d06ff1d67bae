import type { NodeBody, WorkflowDocument } from '../library/document.ts';
import { createBatcher } from '../platform/batcher.ts';
import type { Sql } from '../platform/database.ts';
import { type Failure, notFound } from '../platform/errors.ts';
import { type Json, parseJson } from '../platform/json.ts';
import { longColumn, type LongText } from '../platform/long-column.ts';
import type { Platform } from '../platform/platform.ts';
import { type EventRow, type NodeState, type NodeStatus, nodeStateIn } from './ledger/events.ts';
import { NodeRecord } from './ledger/node-record.ts';
import { type OutputRef, readOutputs } from './ledger/outputs.ts';
import { selectKeyedPaths, selectLogPage, selectEventData, selectNodeEvents } from './ledger/read-sql.ts';
import { childPath, segmentsOf } from './paths.ts';
import { documentAt, nodeAt } from './plan-tree.ts';
import type { Plans } from './plans.ts';
import { findResults, type ResultRef } from './result.ts';
import { TOPICS } from './topics.ts';

export interface NodeRun {
  /** A node id, or the key of a map item or server. */
  nodeId: string;
  path: string;
  kind: string;
  node: NodeBody;
  status: NodeStatus;
  /** A long one is read only when asked for. */
  readOutput(): Json | Promise<Json>;
  readInputs(): Promise<Json | undefined>;
  exitCode: number | null;
  error: Failure | null;
  record: NodeRecord;
}

/** A run's id, or its row when that is at hand. */
type RunRef = string | { id: string; planId: string };

export interface History {
  /** The top-level nodes in declaration order, or the children of the node at `path`. */
  nodes(run: RunRef, path?: string, page?: { offset: number; limit: number }): Promise<NodeRun[]>;
  node(run: RunRef, path: string): Promise<NodeRun | null>;
  /** The workflow as the run had it: its own, or that of the subgraph node at `path`. */
  graph(run: RunRef, path?: string): Promise<{ version: number; document: WorkflowDocument } | null>;
  /** Undefined when there is no such run. */
  result(runId: string): Promise<ResultRef | undefined>;
  /** As JSON text. */
  inputsOf(runId: string): Promise<LongText>;
  triggerOf(runId: string): Promise<LongText>;
  /** About a megabyte of the log under `path`, oldest first: the part after `after`, or the last before `before`. */
  logPage(runId: string, where: { path?: string; after?: number; before?: number }): Promise<EventRow[]>;
  /** Deletes those of the runs that have ended, with all that they own. One whose outputs a surviving re-run kept stays. */
  delete(tx: Sql, runIds: string[]): Promise<void>;
}

export const END_OF_LEDGER: number = 2 ** 31 - 1;

export function createHistory({ db, feed, plans }: Platform & { plans: Plans }): History {
  const readStored = createBatcher<OutputRef, Json>((refs) => readOutputs(db, refs));
  const result = createBatcher<string, ResultRef | undefined>(async (runIds) => {
    const results = await findResults(db, runIds);
    return runIds.map((id) => results.get(id));
  });

  async function nodeInputsOf({ inputs, inputsAt }: NodeState): Promise<Json | undefined> {
    const data = inputsAt && (await selectEventData(db, inputsAt.runId, inputsAt.seq));
    return data ? parseJson<NodeState>(data).inputs : inputs;
  }

  async function load(run: RunRef) {
    const row =
      typeof run === 'string'
        ? await db.prisma.run.findUnique({ where: { id: run }, select: { id: true, planId: true } })
        : run;
    if (!row) throw notFound('run', run as string);
    return { id: row.id, plan: await plans.load(row.planId) };
  }

  async function read(
    runId: string,
    nodes: { path: string; node: NodeBody | undefined }[],
  ): Promise<NodeRun[]> {
    const records = new Map(nodes.map(({ path }) => [path, new NodeRecord()]));
    for (const row of await selectNodeEvents(db, runId, [...records.keys()])) {
      records.get(row.path)?.apply(nodeStateIn(runId, row), row.seq, row.at);
    }
    return nodes.flatMap(({ path, node }) => {
      const record = records.get(path);
      if (!node || !record) return [];
      const { status, output = null, stored, exitCode = null, error = null } = record.state;
      const nodeId =
        segmentsOf(path)
          .at(-1)
          ?.replace(/^\[|\]$/g, '') ?? '';
      const readOutput = () => (stored ? readStored({ stored }) : output);
      const readInputs = () => nodeInputsOf(record.state);
      return { nodeId, path, kind: node.kind, node, status, readOutput, readInputs, exitCode, error, record };
    });
  }

  return {
    async nodes(run, path = '', { offset, limit } = { offset: 0, limit: END_OF_LEDGER }) {
      const { id, plan } = await load(run);
      const declared = documentAt(plan, path)?.nodes.slice(offset, offset + limit);
      return read(
        id,
        declared
          ? declared.map((node) => ({ path: childPath(path, node.id), node }))
          : (await selectKeyedPaths(db, id, path, offset, limit)).map((path) => ({
              path,
              node: nodeAt(plan, path),
            })),
      );
    },
    async node(run, path) {
      const { id, plan } = await load(run);
      return (await read(id, [{ path, node: nodeAt(plan, path) }]))[0] ?? null;
    },
    async graph(run, path = '') {
      const { plan } = await load(run);
      const document = documentAt(plan, path);
      return Object.values(plan.workflows).find((workflow) => workflow.document === document) ?? null;
    },
    result,
    inputsOf: longColumn(db, 'run', 'inputs'),
    triggerOf: longColumn(db, 'run', 'trigger'),
    logPage: (runId, where) => selectLogPage(db, runId, where),
    async delete(tx, runIds) {
      await tx.query(
        `WITH RECURSIVE lender AS (
           SELECT lender_id AS id FROM run_loan WHERE lender_id = ANY($1::text[]) AND run_id <> ALL($1::text[])
           UNION SELECT lender_id FROM run_loan JOIN lender ON run_id = lender.id
         ), deleted AS (
           DELETE FROM run WHERE id = ANY($1::text[]) AND finished_at IS NOT NULL AND id NOT IN (SELECT id FROM lender)
           RETURNING id
         )
         DELETE FROM run_event WHERE run_id = ANY(ARRAY(SELECT id FROM deleted))`,
        [runIds],
      );
      feed.publish(tx, TOPICS.runs, ...runIds.slice(0, 1));
    },
  };
}
