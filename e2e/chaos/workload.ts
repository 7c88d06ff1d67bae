import { randomUUID } from 'node:crypto';
import { edges, saveWorkflow } from '../../server/test/support/runs.ts';
import { saveAgent } from '../../server/test/agents/helpers.ts';

export const EFFECTS_FILE = 'effects';
export const AUTOMATIONS = { 'every-1s': 1000, 'every-3s': 3000 };
/** The nodes that may run again after a crash. */
export const REPEATABLE = ['again'];
/** The nodes that have an effect and may not. Only their outcome can be unknown. */
export const AT_MOST_ONCE = /^(once|last|tidy|post|agent|tick|each\[\d\]|guarded.write)$/;
/** Its runs are started by a webhook. */
export const HOOKED = { id: 'hooked', secret: 'a-secret-for-the-chaos-trial' };

const key = { id: 'key', kind: 'input' };
const mark = (what) => `echo "$KEY ${what} $(date +%s%3N) $$" >> ${EFFECTS_FILE}`;
const script = (id, { path = id, ...options } = {}) => ({
  id,
  kind: 'script',
  server: 'host',
  env: { KEY: '{{ inputs.key }}', NODE: path },
  run: `${mark('$NODE')}; echo "$NODE"; sleep 0.1`,
  ...options,
});
const { id: _id, ...item } = script('item', { path: 'each[{{ index }}]' });

const LOCK = '{{ inputs.lock }}';
const lock = { id: 'lock', kind: 'input' };
/** A whole file starts and ends with the same line, and has this many. */
export const FILE_LINES = 5002;
const GUARDED = {
  nodes: [
    key,
    lock,
    {
      ...script('check'),
      env: { KEY: `lock-${LOCK}` },
      repeatable: true,
      run: `${mark('take')}; [ ! -e $KEY ] || [ "$(head -n 1 $KEY) $(wc -l < $KEY)" = "$(tail -n 1 $KEY) ${FILE_LINES}" ] || ${mark('torn')}; sleep 0.05; ${mark('leave')}`,
    },
    {
      id: 'write',
      kind: 'file',
      server: 'host',
      path: `lock-${LOCK}`,
      validate: 'sleep 0.05',
      diff: false,
      content: `{{ inputs.key }}\n{% for n in (1..${FILE_LINES - 2}) %}a line of some length\n{% endfor %}{{ inputs.key }}\n`,
    },
    {
      id: 'copy',
      kind: 'file',
      server: 'host',
      path: `lock-${LOCK}-copy`,
      from: { server: 'host', path: `lock-${LOCK}` },
      repeatable: true,
    },
  ],
  edges: edges('check write', 'write copy'),
};

/** A lock passes only a few runs a second, so a large trial has more of them. */
export const lockCountFor = (runs) => Math.max(10, Math.ceil(runs / 2000));
const lockOfRun = (runs) => `{{ inputs.key | remove: "run-" | modulo: ${lockCountFor(runs)} }}`;

export const workflowsFor = (siteHost, runs) => ({
  hooked: { nodes: [script('once', { env: { KEY: '{{ trigger.payload.key }}', NODE: 'once' } })] },
  cancelled: {
    nodes: [
      key,
      script('once'),
      { id: 'nap', kind: 'tool', tool: 'sleep', args: { duration: '1h' } },
      script('tidy', { always: true }),
    ],
    edges: edges('once nap', 'nap tidy'),
  },
  posted: {
    nodes: [
      key,
      {
        id: 'post',
        kind: 'tool',
        tool: 'http_request',
        args: { url: `http://${siteHost}/{{ inputs.key }}/post`, method: 'POST' },
      },
      { id: 'agent', kind: 'agent', agent: 'poster', prompt: 'Report {{ inputs.key }}.' },
    ],
    edges: edges('post agent'),
  },
  locked: {
    nodes: [
      key,
      {
        id: 'guarded',
        kind: 'subgraph',
        workflow: 'guarded',
        lock: lockOfRun(runs),
        inputs: { key: '{{ inputs.key }}', lock: lockOfRun(runs) },
      },
    ],
  },
  chain: {
    nodes: [key, script('once'), script('again', { repeatable: true }), script('last')],
    edges: edges('once again', 'again last'),
  },
  gated: {
    nodes: [
      key,
      script('once'),
      { id: 'gate', kind: 'interrupt', message: 'Go?', strategy: 'append' },
      { id: 'answer', kind: 'tool', tool: 'set', args: { value: '{{ nodes.gate.output }}' } },
    ],
    edges: edges('once gate', 'gate answer'),
  },
  mapped: {
    nodes: [
      key,
      { id: 'nap', kind: 'tool', tool: 'sleep', args: { duration: '1s' } },
      { id: 'each', kind: 'map', items: [0, 1], concurrency: 2, body: item },
    ],
    edges: edges('nap each'),
  },
  pure: {
    nodes: [
      key,
      ...['a', 'b', 'c'].map((id) => ({
        id,
        kind: 'tool',
        tool: 'set',
        args: { value: '{{ inputs.key }}' },
      })),
    ],
    edges: edges('a b', 'b c'),
  },
});

export async function saveWorkload(api, { host, model }, runs) {
  await model.saveKey(api);
  await saveAgent(api, { id: 'poster', tools: ['http_request'] });
  for (const [id, workflow] of Object.entries({ guarded: GUARDED, ...workflowsFor(host, runs) }))
    await saveWorkflow(api, { id, ...workflow });
  const tick = script('tick', { run: `${mark('begin')}; sleep 0.4; ${mark('end')}` });
  await saveWorkflow(api, { id: 'tick', nodes: [key, tick] });
  const automations = Object.entries(AUTOMATIONS).map(([id, ms]) => ({
    id,
    workflowId: 'tick',
    inputs: { key: id },
    trigger: { interval: { every: `${ms / 1000}s` } },
  }));
  const hooked = {
    id: HOOKED.id,
    workflowId: HOOKED.id,

    trigger: { webhook: { dedupeKey: '{{ trigger.payload.key }}', maxParallel: 50 } },
    webhookSecret: HOOKED.secret,
  };
  for (const input of [...automations, hooked]) {
    await api.graphql(
      `mutation ($commandId: ID!, $input: AutomationInput!) {
        createAutomation(commandId: $commandId, input: $input) { duplicate }
      }`,
      { commandId: randomUUID(), input },
    );
  }
}
