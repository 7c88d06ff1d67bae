// Each kind of outside call, to a service that answers at once: one after another, near and far, and many together.
import assert from 'node:assert/strict';
import { MCP_TOKEN, saveAgent, startMcpServer, startSite } from '../../server/test/agents/helpers.ts';
import { chunk, startModelServer } from '../../server/test/support/model-server.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startSmtpServer } from '../../server/test/support/smtp.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { interleaved, millis, timed } from './support/figures.ts';
import { runWhole, startDelaying } from './support/hosts.ts';
import { chainOf } from './support/workflows.ts';

const IN_A_ROW = 10;
const TOGETHER = 200;
const ROUND_TRIP_MS = 80;

const tool = (name, args) => ({ kind: 'tool', tool: name, args });
const script = (server, more) => ({ kind: 'script', server, language: 'sh', run: 'echo done', ...more });
const CALLS = {
  'An HTTP POST': ({ site }) => tool('http_request', { url: `http://127.0.0.1:${site}/`, method: 'POST' }),
  "An agent's reply": () => ({ kind: 'agent', agent: 'plain', prompt: 'Go.' }),
  'An email': () => tool('send_email', { to: 'ops@example.com', subject: 'Disk', body: 'Full.' }),
  'An MCP call': () => tool('tickets__open', { title: 'Disk' }),
  'A script': () => script('direct'),
  'A script with `sudo`': () => script('direct', { sudo: true }),
  'A script through a jump host': () => script('behind'),
  'A small file': () => ({ kind: 'file', server: 'direct', path: 'small', content: '{{ run.id }}' }),
};

async function startServices(stack) {
  const keep = async (starting) => stack.adopt(await starting, (started) => started.close());
  const model = await keep(startModelServer());
  model.otherwise({ chunks: [chunk({ content: 'Done.' }, 'stop')] });
  return {
    site: await keep(startSite()),
    model: { ...model, port: new URL(model.url).port },
    smtp: await keep(startSmtpServer()),
    mcp: await keep(startMcpServer()),
    sshd: await keep(startSshd({ sudo: 'nopassword', settings: { MaxStartups: 200, LogLevel: 'INFO' } })),
  };
}

/** A server that reaches every service at this distance. */
async function startAt(stack, services, roundTripMs) {
  const addresses = Object.values(services).map(({ port }) => ({ host: '127.0.0.1', port }));
  const relayed = await startDelaying(stack, roundTripMs, addresses);
  const ports = Object.fromEntries(Object.keys(services).map((name, index) => [name, relayed[index]]));
  const env = { WATCHBILL_ALLOW_HOSTS: `127.0.0.1:${ports.site}` };
  const server = stack.adopt(await startServerProcess({ env }), (started) => started.close());
  await services.model.saveKey(server, { baseUrl: `http://127.0.0.1:${ports.model}/v1` });
  await saveAgent(server, { id: 'plain', tools: [] });
  await services.smtp.saveSettings(server, { port: ports.smtp });
  await server.graphql('mutation ($input: McpServerInput!) { saveMcpServer(input: $input) { name } }', {
    input: { name: 'tickets', url: `http://127.0.0.1:${ports.mcp}/mcp`, apiKey: MCP_TOKEN },
  });
  await server.graphql('mutation { setMcpToolTrusted(name: "tickets__open", trusted: true) { name } }');
  await services.sshd.register(server, { name: 'direct', port: ports.sshd });
  await services.sshd.register(server, { name: 'behind', jumpHost: 'direct' });
  return { server, ports };
}

const inARow = (call) => {
  const { nodes, edges } = chainOf(IN_A_ROW);
  return { nodes: nodes.map(({ id }) => ({ id, ...call })), edges };
};
const together = (body) => ({
  nodes: [{ id: 'each', kind: 'map', items: Array(TOGETHER).fill(0), concurrency: TOGETHER, body }],
});

export async function measure() {
  await using stack = new AsyncDisposableStack();
  const services = await startServices(stack);
  const [near, far] = [await startAt(stack, services, 0), await startAt(stack, services, ROUND_TRIP_MS)];
  const rounds = { warmUps: 1, rounds: 3 };
  const rows = [];
  for (const [work, callTo] of Object.entries(CALLS)) {
    const side = async ({ server, ports }, shape) => {
      const id = await saveWorkflow(server, shape(callTo(ports)));
      return () => timed(() => runWhole(server, id));
    };
    const ms = await interleaved(rounds, {
      near: await side(near, inARow),
      far: await side(far, inARow),
      together: await side(near, together),
    });
    rows.push({
      work: `${work}: near; ${ROUND_TRIP_MS} ms away; ${TOGETHER} at once`,
      ours: [ms.near / IN_A_ROW, ms.far / IN_A_ROW, ms.together].map(millis).join('; '),
      result: `${((ms.far - ms.near) / IN_A_ROW / ROUND_TRIP_MS).toFixed(1)} round trips`,
    });
  }
  const { site, model, smtp, mcp } = services;
  for (const { length } of [site.hits, model.requests, smtp.messages, mcp.calls])
    assert.equal(length, (rounds.warmUps + rounds.rounds) * (2 * IN_A_ROW + TOGETHER));
  return rows;
}
