// Goes past every stated limit on a server whose heap is capped, and reports what it says and how soon.
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import {
  edges,
  hasEnded,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { millis, timed, whole } from './support/figures.ts';
import { forgetPeakOf, megabytesOf } from './support/process-memory.ts';
import { chainOf, mapOf } from './support/workflows.ts';

const HEAP_MEGABYTES = 384;
const SECRET = 'a-webhook-secret-for-the-benchmark';

const tool = (id, name, args) => ({ id, kind: 'tool', tool: name, args });
const script = (run) => ({ id: 'print', kind: 'script', server: 'test', run });
const errorOf = async (running) => (await running).error?.code;

function trials(server, db) {
  async function automate(workflow, input = {}) {
    const id = `a-${randomUUID()}`;
    await server.graphql(
      `mutation ($input: AutomationInput!) { createAutomation(commandId: "${id}", input: $input) { duplicate } }`,
      {
        input: { id, workflowId: await saveWorkflow(server, workflow), trigger: { manual: true }, ...input },
      },
    );
    return id;
  }
  async function runNow(workflow, inputs) {
    const id = await automate(workflow, { inputs });
    await server.graphql(
      `mutation { runAutomationNow(commandId: "${randomUUID()}", id: "${id}") { duplicate } }`,
    );
    const { runs } = await server.graphql(`{ runs(automationId: "${id}") { nodes { id } } }`);
    return runWhen(server, runs.nodes[0].id, hasEnded, 600_000);
  }
  const megabyte = { text: 'x'.repeat(1_000_000) };
  const text = { id: 'text', kind: 'input' };
  const write = (megabytes) =>
    tool('write', 'write_file', { path: 'file', content: '{{ inputs.text }}'.repeat(megabytes) });

  return [
    ['A request of 50 MB', 'request_too_large', () => saveWorkflow(server, 'x'.repeat(50_000_000))],
    ['A workflow of 4 MB', 'invalid_workflow', () => saveWorkflow(server, chainOf(1, 4_000_000))],
    ['A workflow of 2,001 nodes', 'invalid_workflow', () => saveWorkflow(server, chainOf(2001))],
    [
      'A workflow of 1 MB with 500,000 values, too many for this heap',
      'invalid_workflow',
      () =>
        saveWorkflow(
          server,
          `{id: dense, name: Dense, nodes: [{id: a, kind: input, type: json, default: [${'1,'.repeat(500_000)}]}]}`,
        ),
    ],
    [
      'A map of 100,001 items',
      'too_many_items',
      () => errorOf(runToEnd(server, mapOf(100), { inputs: { items: Array(100_001).fill(0) } })),
    ],
    [
      'A run of 1,100,000 nodes',
      'too_many_nodes',
      async () => {
        const inner = await saveWorkflow(server, {
          nodes: [{ ...mapOf(500).nodes[1], items: Array(1000).fill(0) }],
        });
        const each = {
          id: 'each',
          kind: 'map',
          items: Array(1100).fill(0),
          body: { kind: 'subgraph', workflow: inner },
        };
        const id = await startRun(server, await saveWorkflow(server, { nodes: [each] }));
        for (;;) {
          const { rows } = await db.query(
            'SELECT error_code, finished_at, pg_sleep(0.2) FROM run WHERE id = $1',
            [id],
          );
          if (rows[0].finished_at) return rows[0].error_code;
        }
      },
    ],
    [
      'Reading an output of 50 MB',
      'output_too_large',
      () => {
        const nodes = [
          script('head -c 50000000 /dev/zero | tr "\\0" x'),
          tool('read', 'set', { value: '{{ nodes.print.output }}' }),
        ];
        return errorOf(runToEnd(server, { nodes, edges: edges('print read') }));
      },
    ],
    [
      'A log of 500 MB',
      '100 MB kept',
      async () => {
        const { id } = await runToEnd(server, {
          nodes: [script('head -c 500000000 <(yes a line of a log) >&2')],
        });
        const { rows } = await db.query(
          `SELECT sum(octet_length(data)) FROM run_event WHERE run_id = $1 AND type = 'stderr'`,
          [id],
        );
        return `${Math.round(rows[0].sum / 2 ** 20)} MB kept`;
      },
    ],
    [
      'More than 1,000 queued webhooks',
      '503',
      async () => {
        const id = await automate(
          { nodes: [tool('nap', 'sleep', { duration: '1h' })] },
          { trigger: { webhook: {} }, webhookSecret: SECRET },
        );
        const request = { method: 'POST', headers: { authorization: `Bearer ${SECRET}` }, body: '{}' };
        let response;
        for (let sent = 0; sent < 1002; sent++)
          await (response = await fetch(`${server.url}/hooks/${id}`, request)).text();
        return String(response.status);
      },
    ],
    [
      'A workspace file of 11 MB',
      'file_too_large',
      () => errorOf(runNow({ nodes: [text, write(11)] }, megabyte)),
    ],
    [
      'A workspace of 1.1 GB',
      'workspace_full',
      () => {
        const { id: _id, ...body } = write(9);
        body.args.path = 'file-{{ index }}';
        return errorOf(
          runNow({ nodes: [text, { id: 'each', kind: 'map', items: Array(125).fill(0), body }] }, megabyte),
        );
      },
    ],
    [
      'A query 16 deep',
      'query_too_deep',
      () => server.graphql(`{ run(id: "x") ${'{ waits { run '.repeat(8)} { id } ${'} }'.repeat(8)} }`),
    ],
    ['A page of 501 rows', 'page_too_large', () => server.graphql('{ runs(first: 501) { nodes { id } } }')],
    [
      'A query past the cost cap',
      'query_too_costly',
      () =>
        server.graphql(
          '{ runs(first: 500) { nodes { nodesAt(path: "a", first: 500) { nodes { path status output } } } } }',
        ),
    ],
  ];
}

export async function measure() {
  const server = await startServerProcess({ nodeArgs: [`--max-old-space-size=${HEAP_MEGABYTES}`] });
  const sshd = await addSshServer(server);
  const db = new pg.Client(server.databaseUrl);
  await db.connect();
  try {
    const rows = [];
    for (const [work, target, attempt] of trials(server, db)) {
      forgetPeakOf(server.pid);
      let result;
      const ms = await timed(
        async () => (result = await attempt().catch((error) => error.code ?? error.message)),
      );
      const ours = `${millis(ms)}, at most ${whole(megabytesOf(server.pid, 'VmHWM'))} MB`;
      rows.push({ work, ours, result, target, met: result === target });
    }
    return rows;
  } finally {
    await db.end();
    await sshd.close();
    await server.close();
  }
}
