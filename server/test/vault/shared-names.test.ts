import { afterAll, beforeAll, expect, test } from 'vitest';
import { createAutomation } from '../support/automations.ts';
import { saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let app;
const script = (node) => ({ nodes: [{ id: 's', kind: 'script', run: 'true', ...node }] });

beforeAll(async () => {
  app = await startTestApp({ worker: false });
  await app.vault.saveCredential(SYSTEM_ACTOR, { name: 'deploy', username: 'deploy', password: 'p' });
  await app.vault.saveSecret(SYSTEM_ACTOR, { name: 'token', value: 'secret-value' });
  for (const name of ['web-1', 'web-2'])
    await app.vault.saveServer(SYSTEM_ACTOR, { name, host: name, credential: 'deploy' });

  const child = await saveWorkflow(
    app,
    script({ server: 'web-1', credential: 'deploy', stdin: '{{ secrets.token }}' }),
  );
  await createAutomation(app, {
    title: 'Bare',
    workflow: { nodes: [{ id: 'c', kind: 'subgraph', workflow: child }] },
  });
  const qualified = {
    server: 'default/web-1',
    credential: 'default/deploy',
    stdin: '{{ secrets.default/token }}',
  };
  await createAutomation(app, { title: 'Qualified', workflow: script(qualified) });
  await createAutomation(app, { title: 'Other', workflow: script({ server: 'default/web-2' }) });
});
afterAll(() => app.close());

const send = (mutation, type, input, force) =>
  app.graphql(
    `mutation ($input: ${type}!, $force: Boolean) { ${mutation}(input: $input, force: $force) { __typename } }`,
    { input, force },
  );

test('an import names the automations that it would break, and adds nothing', async () => {
  const input = { vault: 'staging', text: 'Host web-1\nHostName a\nHost web-3' };
  expect((await app.vault.previewImport(input)).servers[0].note).toContain(
    'The vault default has this name too',
  );
  await expect(send('importServers', 'ServerImportInput', input)).rejects.toMatchObject({
    code: 'would_break',
    message: expect.stringMatching(
      /true`\.\nBare: The server "web-1" would be ambiguous\. Write "default\/web-1" in .*$/,
    ),
  });
  expect(await app.db.prisma.server.count({ where: { vault: 'staging' } })).toBe(0);
  await send('importServers', 'ServerImportInput', { ...input, text: 'Host web-2' });
});

test.for([
  ['saveServer', 'ServerInput', { name: 'web-1', host: 'a' }],
  ['saveCredential', 'CredentialInput', { name: 'deploy', username: 'u', password: 'p' }],
  ['saveSecret', 'SecretInput', { name: 'token', value: 'another' }],
])('%s does the same, once', async ([mutation, type, fields]) => {
  const input = { ...fields, vault: 'staging' };
  await send(mutation, type, fields);
  await expect(send(mutation, type, input)).rejects.toThrow(/true`\.\nBare: .*$/);
  await send(mutation, type, input, true);
  await send(mutation, type, input);
});
