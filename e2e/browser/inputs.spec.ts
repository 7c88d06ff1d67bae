import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { screenshots } from './support/looks.ts';

const RESTART = `id: restart
name: Restart a service
nodes:
  - { id: host, kind: input, type: server, withinTag: web, label: Server }
  - { id: unit, kind: input, options: [nginx, php-fpm], label: Service, description: The unit to restart. }
  - { id: ticket, kind: input, pattern: 'OPS-\\d+', label: Ticket }
  - { id: minutes, kind: input, type: number, min: 1, max: 60, default: 5, label: Minutes }
  - { id: drain, kind: input, type: boolean, default: true, label: Drain, description: Take it out of the pool first. }
  - { id: out, kind: tool, tool: set, args: { value: "{{ inputs.unit }} on {{ inputs.host }}" } }
`;

test('a form offers the choices of each input, and says what a bad value should be', async ({
  page,
  server,
}) => {
  for (let number = 1; number <= 25; number++) {
    await server.graphql(`mutation ($input: ServerInput!) { saveServer(input: $input) { name } }`, {
      input: { name: `web-${number}`, host: '127.0.0.1', tags: ['web'] },
    });
  }
  await saveWorkflow(server, RESTART);
  const editor = editorOn(page);
  await page.goto('/workflows/restart');
  await editor.card('minutes').click();
  await expect(editor.field('Max')).toHaveValue('60');
  await expect(editor.field('Pattern')).toHaveCount(0);
  await screenshots(page, 'inputs-editor');

  await button(page, 'Run').click();
  await page.getByLabel('Service', { exact: true }).selectOption('php-fpm');
  await page.getByLabel('Ticket', { exact: true }).fill('7');
  await expect(page.getByLabel('Ticket', { exact: true })).toHaveAccessibleDescription(
    /must be text that matches/,
  );
  await page.getByLabel('Server', { exact: true }).fill('web-2');
  await screenshots(page, 'inputs-form');
  await page.getByLabel('Server', { exact: true }).fill('23');
  await page.getByRole('option', { name: 'web-23' }).click();
  await page.getByLabel('Ticket', { exact: true }).fill('OPS-7');
  await button(page, 'Run').last().click();
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByRole('group', { name: 'Response' })).toHaveText('php-fpm on web-23');
});
