import { afterAll, expect, test } from 'vitest';
import { control, createAutomation, QUICK, revise } from '../support/automations.ts';
import { saveWorkflow } from '../support/runs.ts';
import { addVault, callTool, grant, mutate } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
afterAll(app.close);

async function entries(search) {
  const query =
    'query ($search: String) { auditLog(search: $search) { nodes { sentence personEmail action } } }';
  return (await app.graphql(query, { search })).auditLog.nodes.reverse();
}
const sentences = async (search) => (await entries(search)).map(({ sentence }) => sentence);

test('two people with one name are told apart, as actors and as targets', async () => {
  const [admin, namesake] = [
    await app.as('ADMIN', { name: 'Namesake' }),
    await app.as('VIEWER', { name: 'Namesake' }),
  ];
  await grant(admin, namesake, { desk: 'RUN' });
  await mutate(admin, `revokePerson(personId: "${namesake.actor.id}") { id }`);
  const found = (await entries(namesake.email)).filter(({ personEmail }) => personEmail === admin.email);
  expect(found.map(({ action }) => action)).toEqual(['saveGrant', 'revokePerson']);
  expect(found[1].sentence).toContain(`Namesake <${namesake.email}>`);
});

test('says what changed, and never a secret', async () => {
  await addVault(app, 'noted');
  await mutate(
    app,
    'saveServer(input: { vault: "noted", name: "noted-host", host: "127.0.0.1", port: 2222 }) { id } setRetention(days: 30)',
  );
  const id = await createAutomation(app, { id: 'noted', title: 'Nightly', workflow: QUICK });
  await revise(app, id, {
    prompt: 'private words',
    trigger: { interval: { every: '1h', startAt: '2099-01-01T00:00:00Z' } },
  });
  await control(app, 'pauseAutomation', id);
  expect(await sentences('noted')).toEqual(
    expect.arrayContaining([
      'changed the server "noted/noted-host": port from 1 to 2222',
      'added the credential "noted/noted-login": username u, a new password',
      expect.stringMatching(
        /^changed the automation "Nightly": cadence from Only by Run now to Every .*prompt/,
      ),
      'paused the automation "Nightly"',
    ]),
  );
  expect(await sentences('retention')).toEqual(['changed the retention: days from none to 30']);
  expect((await sentences()).join()).not.toMatch(/a password|long secret value|private words/);
});

test('names each file that is applied, and what the copilot runs', async () => {
  const document = JSON.stringify({ ...QUICK, id: 'applied', name: 'Applied', edges: [] });
  await mutate(app, 'applyLibrary(workflows: [$document]) { id }', { document });
  const { run_id } = await callTool(await app.as('OPERATOR'), 'run_workflow', { workflow_id: 'applied' });
  expect(await entries('applied')).toMatchObject([
    { action: 'applyLibrary', sentence: expect.stringContaining('the workflow "Applied"') },
    {
      action: 'mcp run_workflow',
      sentence: expect.stringContaining(`ran the workflow "Applied": run ${run_id}, through the copilot`),
    },
  ]);
});

test('is exported as JSON lines, oldest first, however long it is', async () => {
  await app.db.query(
    `INSERT INTO audit_entry (id, at, address, action, sentence) SELECT gen_random_uuid(), now(), '', 'bulk', 'line' || chr(10) || n FROM generate_series(1, 4500) n`,
  );
  await saveWorkflow(app, QUICK);
  const { token } = await app.as('ADMIN');
  const get = (query) =>
    fetch(`${app.url}/audit.jsonl?${query}`, { headers: { authorization: `Bearer ${token}` } });
  const lines = (await (await get('search=bulk')).text())
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(new Set(lines.map(({ sentence }) => sentence)).size).toBe(4500);
  expect(await (await get('since=2099-01-01T00:00:00Z')).text()).toBe('');
  expect((await get('since=yesterday')).status).toBe(400);
});
