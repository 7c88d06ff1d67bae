import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { inTransaction, openDatabase } from '../../src/platform/database.ts';
import { applyMigrations, migrate } from '../../src/platform/migrate.ts';
import { control, createAutomation, QUICK, runOnce } from '../support/automations.ts';
import { browserClient, codeOf } from '../support/browser-client.ts';
import { startModelServer } from '../support/model-server.ts';
import { createTestDatabase } from '../support/postgres.ts';
import { saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const PASSWORD = 'correct horse battery';
const app = await startTestApp();
afterAll(app.close);
await app.as('ADMIN', { password: PASSWORD });

const tokenOf = ({ path }) => path.split('=')[1];
const works = async (link) => (await app.access.findInvitation(tokenOf(link))) !== null;
const invite = ({ actor }) => app.access.invite(actor, `${randomUUID()}@example.com`, 'ADMIN');

describe('a link', () => {
  test.for([
    ['removed', (id) => app.access.revokePerson(SYSTEM_ACTOR, id)],
    ['demoted', (id) => app.access.setRole(SYSTEM_ACTOR, id, 'OPERATOR')],
  ])('ends when the admin who made it is %s', async ([, leave]) => {
    const [leaver, stayer] = [await app.as('ADMIN'), await app.as('ADMIN')];
    const links = [
      await invite(leaver),
      await app.access.invitePasswordReset(leaver.actor, stayer.email),
      await invite(stayer),
    ];
    await app.access.setRole(SYSTEM_ACTOR, stayer.actor.id, 'ADMIN');
    await leave(leaver.actor.id);
    expect(await Promise.all(links.map(works))).toEqual([false, false, true]);
    // As a request that was let in just before the change would.
    await expect(invite(leaver)).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('from before links named their maker is traced through the audit log', async () => {
    const database = await createTestDatabase();
    const db = openDatabase(database.url, app.log);
    onTestFinished(() => db.close().then(database.drop));
    const applied = await app.db.query(`SELECT name FROM migration WHERE name < '0011' ORDER BY name`);
    await inTransaction(db.pool, (client) =>
      applyMigrations(
        client,
        applied.map(({ name }) => name),
      ),
    );
    await db.pool.query(
      `INSERT INTO person (id, name, email, role) VALUES ('a', 'A', 'a@x', 'ADMIN'), ('b', 'B', 'b@x', 'VIEWER');
       INSERT INTO invitation SELECT id, id, id || '@new', 'ADMIN', now() FROM person;
       INSERT INTO audit_entry (id, at, person_id, address, action, target)
       SELECT gen_random_uuid(), now(), id, '', 'invitePerson', upper(id) || '@new ADMIN' FROM person`,
    );
    await migrate(db);
    expect(await db.query('SELECT email, issued_by FROM invitation')).toEqual([
      { email: 'a@new', issued_by: 'a' },
    ]);
  });

  test('to reset a password ends when the password or the role changes', async () => {
    const { actor, email } = await app.as('VIEWER', { password: PASSWORD });
    const first = await app.access.invitePasswordReset(app.admin, email);
    const change = { currentPassword: PASSWORD, newPassword: 'another long password', address: 'test' };
    await app.access.changePassword(actor, change);
    expect(await works(first)).toBe(false);
    const second = await app.access.invitePasswordReset(app.admin, email);
    await app.access.setRole(SYSTEM_ACTOR, actor.id, 'ADMIN');
    expect(await works(second)).toBe(false);
  });
});

test('a tab that shows one person cannot act as the next, and its subscriptions end', async () => {
  const first = await app.as('VIEWER', { password: PASSWORD });
  const browser = browserClient(app.url);
  await browser.signIn(first.email, PASSWORD);
  const { closed } = await browser.socket();
  await browser.request(
    'mutation ($token: String!, $password: String!) { acceptInvitation(token: $token, name: "Next", password: $password) { id } }',
    { token: tokenOf(await invite({ actor: app.admin })), password: PASSWORD },
  );
  expect(await closed).toBe(4403);

  const oldTab = browserClient(app.url, {
    cookie: browser.cookie,
    headers: { 'x-watchbill-person': first.actor.id },
  });
  expect(codeOf(await oldTab.request('mutation { changeName(name: "Renamed") { id } }'))).toBe(
    'person_changed',
  );
  expect(await browser.viewer()).toMatchObject({ name: 'Next' });
});

test('the automations that removing a person would break are named, and demoting breaks none', async () => {
  const model = await startModelServer();
  onTestFinished(() => model.close());
  const owner = await app.as('ADMIN');
  await model.saveKey(owner, { shared: false });
  const asking = { nodes: [{ id: 'ask', kind: 'agent', agent: 'default', prompt: 'Is all well?' }] };
  const nested = { nodes: [{ id: 'inner', kind: 'subgraph', workflow: await saveWorkflow(app, asking) }] };
  const id = await createAutomation(owner, { workflow: nested, title: 'Nested' });
  await createAutomation(owner, { workflow: QUICK });
  await createAutomation(app, { workflow: asking });
  await control(app, 'archiveAutomation', await createAutomation(owner, { workflow: asking }));
  const workflowId = await saveWorkflow(app, QUICK);
  await createAutomation(owner, { workflowId, workflowVersion: 1 });
  await saveWorkflow(app, { ...asking, id: workflowId });

  const query = `{ broken: automationsBrokenByRevoking(personId: "${owner.actor.id}") { id message } }`;
  expect((await app.graphql(query)).broken).toEqual([{ id, message: expect.stringContaining('will fail') }]);
  await app.access.setRole(SYSTEM_ACTOR, owner.actor.id, 'VIEWER');
  model.reply('Yes.');
  expect(await runOnce(app, id)).toMatchObject({ status: 'SUCCEEDED' });
  await app.access.revokePerson(SYSTEM_ACTOR, owner.actor.id);
  expect((await runOnce(app, id)).error.code).toBe('no_model_key');
});
