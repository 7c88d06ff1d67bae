import { afterAll, expect, test } from 'vitest';
import { checkFiles } from '../../src/resources/without-server.ts';
import { control, readAutomation, revise } from '../support/automations.ts';
import { saveWorkflow } from '../support/runs.ts';
import { memberWith } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
afterAll(() => app.close());

const FIELDS =
  'valid etag changes { kind id effect drifted note diff } problems { path line message } missing { name } affectedAutomations';
const setOf = (source, files) => [
  { source, files: Object.entries(files).map(([path, text]) => ({ path, text })) },
];
const plan = async (source, files, { as = app, prune } = {}) =>
  (
    await as.graphql(
      `query ($sets: [FileSetInput!]!, $prune: Boolean) { planFiles(sets: $sets, prune: $prune) { ${FIELDS} } }`,
      { sets: setOf(source, files), prune },
    )
  ).planFiles;
const apply = async (source, files, { as = app, prune, etag } = {}) =>
  (
    await as.graphql(
      `mutation ($sets: [FileSetInput!]!, $prune: Boolean, $etag: String) { applyFiles(sets: $sets, prune: $prune, expectedEtag: $etag) { ${FIELDS} } }`,
      { sets: setOf(source, files), prune, etag },
    )
  ).applyFiles;
const effects = ({ changes }) =>
  changes.map(({ effect, kind, id, drifted }) => `${effect} ${kind} ${id}${drifted ? ' drifted' : ''}`);
const textOf = async (kind, id, as = app) =>
  (
    await as.graphql('query ($kind: String!, $id: ID!) { resource(kind: $kind, id: $id) { text } }', {
      kind,
      id,
    })
  ).resource?.text;
const workflow = (id, more = '') => ({
  [`workflows/${id}.yaml`]: `id: ${id}\nname: W\n${more}nodes: [{ id: a, kind: tool, tool: set, args: { value: 1 } }]\n`,
});

test('a pause outlives an apply, the grid stays, and an edit by hand is drift', async () => {
  const files = {
    ...workflow('a'),
    'automations/a.yaml': 'workflowId: a\nmaxRuns: 9\ntrigger: { interval: { every: 1 day } }\n',
  };
  await apply('one', files);
  const grid = /startAt: .*/.exec(await textOf('automation', 'a'))[0];
  await control(app, 'pauseAutomation', 'a');
  expect(effects(await apply('one', files))).toEqual([]);
  const { etag } = await plan('one', files);
  await revise(app, 'a', { maxRuns: 3, notifyAfterFailures: 2 });
  await expect(apply('one', files, { etag })).rejects.toMatchObject({ code: 'plan_stale' });
  const undone = await apply('one', files);
  expect([effects(undone), undone.changes[0].diff]).toEqual([
    ['UPDATE automation a drifted'],
    expect.stringMatching(/-maxRuns: 3\n-notifyAfterFailures: 2\n\+maxRuns: 9/),
  ]);
  expect(await readAutomation(app, 'a')).toMatchObject({ state: 'PAUSED', revision: 3 });
  expect(await textOf('automation', 'a')).toContain(grid);
  await apply('one', { ...files, 'automations/a.yaml': `${files['automations/a.yaml']}paused: false` });
  expect(await readAutomation(app, 'a')).toMatchObject({ state: 'ACTIVE', revision: 3 });
  expect(
    (await plan('one', { ...files, ...workflow('a', 'description: New\n') })).affectedAutomations,
  ).toEqual(['a']);
});

test('prune removes only what the same source made, and keeps history', async () => {
  await saveWorkflow(app, workflow('by-hand')['workflows/by-hand.yaml']);
  await apply('other', workflow('theirs'));
  const pair = { ...workflow('used'), 'automations/job.yaml': 'workflowId: used' };
  await apply('two', {
    ...workflow('by-hand'),
    ...workflow('ours'),
    ...workflow('remade'),
    ...pair,
    'vaults/lab/servers/gate.yaml': 'host: a',
    'vaults/lab/servers/in.yaml': 'host: b\njumpHost: gate',
  });
  await app.graphql('mutation { deleteWorkflow(id: "remade") }');
  await saveWorkflow(app, workflow('remade')['workflows/remade.yaml']);
  expect(effects(await apply('two', {})).every((line) => line.startsWith('LEFT'))).toBe(true);
  const planned = effects(await plan('two', {}, { prune: true }));
  expect(planned).toEqual([
    'DELETE server lab/gate',
    'DELETE server lab/in',
    'LEFT workflow by-hand',
    'DELETE workflow ours',
    'LEFT workflow remade',
    'LEFT workflow used',
    'DELETE automation job',
  ]);
  expect(effects(await apply('two', {}, { prune: true }))).toEqual(planned);
  expect((await readAutomation(app, 'job')).state).toBe('ARCHIVED');
  expect(effects(await apply('two', pair))).toEqual(['UPDATE automation job']);
  expect((await readAutomation(app, 'job')).state).toBe('ACTIVE');
});

test('an apply is all or nothing, and one mistake is reported once', async () => {
  const files = {
    'skills/kept-out.yaml': 'instructions: Hi',
    'workflows/bad.yaml': 'id: bad\nname: B\nnodes:\n  - { id: a, kind: tool, tool: nope }',
    'automations/bad.yaml': 'workflowId: bad',
  };
  expect((await apply('three', files)).problems).toEqual([
    { path: 'workflows/bad.yaml', line: 4, message: 'There is no tool "nope".' },
  ]);
  expect(await textOf('skill', 'kept-out')).toBeUndefined();
  expect((await checkFiles(setOf(undefined, files))).problems).toMatchObject([
    { line: 4, message: 'There is no tool "nope".' },
  ]);
});

test('a new address loses its trust, and a secret is never in a file or a diff', async () => {
  const path = 'vaults/default/servers/moving.yaml';
  await apply('four', { [path]: `host: a\nhostKey: SHA256:${'A'.repeat(43)}` });
  expect(effects(await apply('four', { [path]: 'host: a' }))).toEqual([]);
  expect((await apply('four', { [path]: 'host: b' })).changes[0].diff).toContain('-hostKey');
  expect(
    (await plan('five', { 'channels/c.yaml': 'kind: SLACK\nurl: https://example.com/x' })).problems[0],
  ).toMatchObject({ line: 2, message: expect.stringContaining('holds no secret') });
  const files = { 'channels/c.yaml': 'kind: SLACK\nisDefault: false\nurl: "{{ secrets.slack }}"' };
  const diffs = [];
  for (const value of ['one', 'one', 'two']) {
    await app.graphql(
      `mutation { saveSecret(input: { name: "slack", value: "http://127.0.0.1:9/${value}" }) { id } }`,
    );
    diffs.push((await apply('five', files)).changes[0]?.diff);
  }
  expect(diffs).toEqual([
    expect.not.stringContaining('127.0'),
    undefined,
    expect.stringContaining('+# url gets a new value.'),
  ]);
});

test("it obeys the caller's rights, and a viewer can plan what they may see", async () => {
  const files = {
    ...workflow('mine', 'folder: team\n'),
    'vaults/default/variables/v.yaml': 'value: 1',
    'groups/g.yaml': '{}',
  };
  const [viewer, operator, editor] = [
    await app.as('VIEWER', { mode: 'RESEARCH' }),
    await app.as('OPERATOR'),
    await memberWith(app, { team: 'EDIT' }),
  ];
  const planned = await plan('six', files, { as: viewer });
  expect([planned.valid, effects(planned)]).toEqual([
    true,
    ['CREATE workflow mine', 'CREATE variable default/v', 'HIDDEN group g'],
  ]);
  expect(await textOf('workflow', 'mine')).toBeUndefined();
  await expect(apply('six', files, { as: operator })).rejects.toMatchObject({ code: 'forbidden' });
  for (const [path, text] of [
    ['vaults/default/variables/v.yaml', 'value: 1'],
    ['vaults/default/servers/s.yaml', 'host: a'],
    ['channels/m.yaml', 'kind: EMAIL\nrecipients: [a@example.com]'],
  ])
    expect((await apply('six', { [path]: text }, { as: operator })).problems[0].message).toContain(
      'admin role',
    );

  await apply('seven', {
    ...workflow('hidden', 'description: Confidential\n'),
    'automations/hidden.yaml': 'workflowId: hidden\nprompt: Confidential',
  });
  const grab = await apply(
    'seven',
    {
      ...workflow('hidden', 'folder: team\n'),
      'automations/hidden.yaml': 'workflowId: hidden\nfolder: team',
    },
    { as: editor, prune: true },
  );
  expect([
    grab.valid,
    JSON.stringify(grab).includes('Confidential'),
    await textOf('automation', 'hidden', editor),
  ]).toEqual([false, false, undefined]);
  expect(
    effects(await apply('seven', workflow('mine', 'folder: team\n'), { as: editor, prune: true })),
  ).toEqual(['CREATE workflow mine']);
});

test.each([
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['spacing and an empty key', (text) => `---\n\n${text.replaceAll(': ', ':   ')}  \nprompt:\ninputs:\n`],
])('a file with %s is the same file', async (_name, resave) => {
  const text = 'workflowId: same\ntrigger:\n  cron: { expression: 0 3 * * MON, timeZone: utc }\n';
  await apply('eight', { ...workflow('same'), 'automations/same.yaml': text });
  expect(
    await apply('eight', { ...workflow('same'), 'Automations/nightly/same.YML': resave(text) }),
  ).toMatchObject({ valid: true, changes: [] });
});
