import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button, link } from './support/gestures.ts';
import { checkPage, screenshots } from './support/looks.ts';

const GREET = `id: greet
name: Greet
nodes:
  - { id: who, kind: input }
  - { id: say, kind: tool, tool: set, args: { value: "hello {{ inputs.who }}" } }
`;

test('a workflow of all eight kinds is built by mouse and keyboard, run, and answered', async ({
  page,
  server,
  model,
  sshd,
}) => {
  test.slow();
  await model.saveKey(server, { shared: true });
  model.reply('All is well.');
  await saveWorkflow(server, GREET);
  const editor = editorOn(page);
  const { keyboard } = page;

  await page.goto('/workflows');
  await page.getByRole('link', { name: 'New workflow' }).click();
  await editor.field('Name').fill('Every kind');
  await expect(editor.field('Id')).toHaveValue('every-kind');

  await page.getByRole('button', { name: 'Add input' }).click();
  await editor.rename('limit');
  await editor.field('Type').selectOption('number');
  await editor.field('Default').fill('3');

  await page.getByRole('button', { name: 'Add script' }).click();
  await editor.rename('count');
  await expect(editor.card('count')).toHaveAttribute('data-problems');
  await editor.type('Source', 'echo $((LIMIT + 2))');
  await editor.pick('Server', sshd.server);
  await page.getByRole('button', { name: 'Add variable' }).click();
  await keyboard.type('LIMIT');
  await keyboard.press('Tab');
  await keyboard.type('{{ lim');
  await editor.complete('inputs.limit');
  await expect(editor.field('Value of LIMIT')).toHaveText('{{ inputs.limit }}');
  await expect(editor.card('count')).not.toHaveAttribute('data-problems');

  // From here to the interrupt, the keyboard alone.
  await keyboard.press('Escape');
  await keyboard.press('5');
  await expect(editor.card('conditional')).toHaveAttribute('aria-pressed', 'true');
  await keyboard.press('Enter');
  for (let tabs = 0; tabs < 3; tabs++) await keyboard.press('Tab');
  await keyboard.type('nodes.count.output > 4');
  await keyboard.press('Escape');
  await keyboard.press('a');
  await page.getByRole('combobox', { name: /^Search kinds/ }).pressSequentially('interr');
  await keyboard.press('Enter');
  await expect(editor.canvas).toBeFocused();
  await editor.type('Message', 'Go on?');

  await page.getByRole('button', { name: 'Add map' }).click();
  await editor.type('Items', '["ann", "bob"]');
  await page.getByRole('radio', { name: 'Subgraph' }).check();
  await editor.pick('Workflow', 'greet');
  await editor.type('who', '{{ item }}');

  await page.getByRole('button', { name: 'Add agent' }).click();
  await editor.type('Prompt', 'Sum up {{ nodes.map.output }}');

  // The other branch: an edge let go over nothing asks what it should lead to.
  await page.getByRole('button', { name: 'Fit to view' }).click();
  const frame = await editor.canvas.boundingBox();
  await editor.dragEdge('conditional', 'no', { x: frame.x + frame.width - 30, y: frame.y + 60 });
  await page.getByRole('combobox', { name: /^Search kinds/ }).fill('fail');

  await page.getByRole('option', { name: /^fail / }).click();
  await editor.type('Message', 'Too few');

  await page.getByRole('button', { name: 'Fit to view' }).click();
  await page
    .getByRole('button', { name: 'Add subgraph' })
    .dragTo(editor.canvas, { targetPosition: { x: 90, y: 60 } });
  await editor.pick('Workflow', 'greet');
  await editor.type('who', 'cy');
  await editor.dragEdge('subgraph', undefined, await editor.centreOf('agent'));
  await page.getByRole('button', { name: 'Lay out automatically' }).click();

  await expect(page.getByText('No problems')).toBeVisible();
  await editor.card('count').click();
  await checkPage(page, 'editor');
  await page.getByRole('button', { name: 'Save and run' }).click();
  await expect(page).toHaveURL('/launch?workflow=every-kind&mode=once');

  const { graph, document } = await storedWorkflow(server, 'every-kind');
  expect(new Set(graph.nodes.map(({ kind }) => kind)).size).toBe(8);
  expect(graph.edges).toEqual([
    { from: 'limit', to: 'count' },
    { from: 'count', to: 'conditional' },
    { from: 'conditional', to: 'interrupt', label: 'yes' },
    { from: 'interrupt', to: 'map' },
    { from: 'map', to: 'agent' },
    { from: 'conditional', to: 'fail', label: 'no' },
    { from: 'subgraph', to: 'agent' },
  ]);
  expect(document).not.toContain('position');

  await page.getByRole('button', { name: /^Run/ }).click();
  await expect(editor.card('interrupt')).toHaveAttribute('data-status', 'WAITING');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(editor.card('agent')).toHaveAttribute('data-status', 'SUCCEEDED');
  await expect(editor.card('fail')).toHaveAttribute('data-status', 'SKIPPED');
  await screenshots(page, 'editor-run');
  expect(JSON.stringify(model.requests)).toMatch(/Sum up .*hello ann.*hello bob/);
});

const COMMENTED = `# Owned by the storage team
id: disk
name: Disk
nodes:
  - { id: token, kind: input, type: password }
  # Stands in for df
  - id: usage
    kind: tool
    tool: set
    args: { value: 95 }   # percent
  - id: check
    kind: conditional
    branches:
      - { label: full, when: nodes.usage.output > 90 }
    default: fine
  - id: warn
    kind: tool
    tool: http_request
    args:
      url: https://alerts.example.com/disk
      headers: { authorization: "{{ inputs.token }}" }
edges:
  - { from: usage, to: check }
  - { from: check, to: warn, label: full }
`;

test('the canvas and the YAML stay in step, and comments survive', async ({ page, server }) => {
  await saveWorkflow(server, COMMENTED);
  const editor = editorOn(page);
  const { keyboard } = page;
  await page.goto('/workflows/disk');
  await expect(
    page.getByText('goes to headers.authorization of a request to alerts.example.com'),
  ).toBeVisible();
  await page.getByText('Automation defaults').click();
  await page.getByRole('button', { name: 'Choose a trigger' }).click();
  await page.getByRole('button', { name: '5 minutes' }).click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('Interval · 5m')).toBeVisible();
  await checkPage(page, 'editor-settings');
  await keyboard.press('Control+z');

  await editor.card('usage').click();
  await editor.rename('df');
  await keyboard.press('Escape');
  await keyboard.press('ArrowDown');
  await editor.field('Label of branch 1').fill('high');
  await screenshots(page, 'editor-conditional');
  await keyboard.press('Control+s');
  await expect(page.getByText('Version 2')).toBeVisible();
  expect((await storedWorkflow(server, 'disk')).document).toBe(
    COMMENTED.replaceAll('usage', 'df').replaceAll('full', 'high'),
  );

  await test.step('copy, connect, move, delete and undo by keyboard', async () => {
    await editor.card('df').click();
    await keyboard.press('Control+c');
    await keyboard.press('Control+v');
    await expect(editor.card('df_2')).toHaveAttribute('aria-pressed', 'true');
    await keyboard.press('c');
    await page.getByRole('combobox', { name: 'Search nodes' }).fill('warn');
    await keyboard.press('Enter');
    await expect(page.locator('.x6-edge')).toHaveCount(3);
    await expect(editor.canvas).toBeFocused();
    await keyboard.press('Shift+ArrowRight');
    await expect(page.getByRole('button', { name: 'Lay out automatically' })).toBeVisible();
    await keyboard.press('Delete');
    await expect(editor.card('df_2')).toBeHidden();
    await keyboard.press('Control+z');
    await expect(page.locator('.x6-edge')).toHaveCount(3);
    for (let step = 0; step < 3; step++) await keyboard.press('Control+z');
    await expect(page.getByText('Unsaved changes')).toBeHidden();
  });

  await test.step('a dragged node keeps its place, and a node is put into a selected edge', async () => {
    await page.getByRole('tab', { name: 'YAML' }).click();
    const from = await editor.centreOf('warn');
    await editor.drag(from, { x: from.x + 40, y: from.y + 80 });
    await expect(editor.yaml).toContainText('position: { x:');
    expect((await editor.centreOf('warn')).y).toBeGreaterThan(from.y + 60);
    await page.locator('.graph-edge-pill').click({ force: true });
    await keyboard.press('8');
    await expect(editor.yaml).toContainText('{ from: check, to: interrupt, label: high }');
    await expect(editor.yaml).toContainText('{ from: interrupt, to: warn }');
    await expect(editor.yaml).not.toContainText('from: check, to: warn');
  });

  await test.step('typed YAML reaches the canvas, with its problems', async () => {
    await editor.yaml.fill(COMMENTED.replace('nodes.usage.output', 'nodes.nope.output'));
    await expect(editor.card('usage')).toBeVisible();
    await expect(editor.card('check')).toHaveAttribute('data-problems', '1');
    await button(page, 'Save').click();
    await expect(page.getByText('Not saved. Your changes are still here.')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Problems' })).toContainText('check › branches[0].when');
    await checkPage(page, 'editor-yaml');
    await editor.yaml.fill('nodes: [');
    await expect(page.getByText('The canvas waits')).toBeVisible();
    await expect(editor.card('usage')).toBeVisible();
  });
});

test("unsaved work outlives a reload, a failed save and someone else's save", async ({ page, server }) => {
  await saveWorkflow(server, GREET);
  const editor = editorOn(page);
  const save = button(page, 'Save');
  await page.goto('/workflows/greet');
  await editor.field('Name').fill('Greet warmly');
  await page.reload();
  await expect(page.getByText('Your unsaved changes were restored.')).toBeVisible();

  await editor.field('Description').fill('Says hello.');
  await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
  await expect(page.getByRole('list', { name: 'Unsaved work' })).toContainText('Unsaved changes to greet');
  await link(page, 'Greet').click();
  await expect(editor.field('Description')).toHaveValue('Says hello.');

  await page.route('**/graphql', (route) => route.abort());
  await save.click();
  await expect(page.getByText('The save got no reply. Your changes are still here.')).toBeVisible();
  await page.unroute('**/graphql');

  await saveWorkflow(server, GREET.replace('hello', 'hi'));
  await page.getByRole('button', { name: 'Review' }).click();

  await page.getByRole('button', { name: 'Keep both' }).click();
  await button(page, 'Undo').click();
  await expect(editor.field('Name')).toHaveValue('Greet');
  await expect(button(page, 'Undo')).toBeDisabled();
  await expect(save).toBeDisabled();
  await button(page, 'Redo').click();
  await save.click();
  await expect(page.getByText('Version 3')).toBeVisible();
  expect((await storedWorkflow(server, 'greet')).document).toBe(
    GREET.replace('hello', 'hi').replace('name: Greet', 'name: Greet warmly\ndescription: Says hello.'),
  );

  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('button', { name: /^Version 2/ }).click();
  await expect(page.locator('[data-change=added]')).toContainText('hi {{ inputs.who }}');
  await checkPage(page, 'editor-history');
  await page.getByRole('button', { name: /^Version 1/ }).click();
  await page.getByRole('button', { name: 'Restore version 1' }).click();
  await expect(page.getByRole('button', { name: /^Version 4/ })).toBeVisible();
  expect((await storedWorkflow(server, 'greet')).document).toBe(GREET);
});
