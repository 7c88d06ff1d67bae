import { saveWorkflow } from '../../server/test/support/runs.ts';
import { editorOn, storedWorkflow } from './support/editor-page.ts';
import { expect, test } from './support/fixtures.ts';
import { button } from './support/gestures.ts';
import { screenshots } from './support/looks.ts';

const ID = '7301234567890123457';
const ECHO = `id: echo
name: Echo
nodes:
  - { id: ticket, kind: input, type: number, default: 1.10 }
  - { id: data, kind: input, type: json }
  - { id: out, kind: tool, tool: set, args: { value: { ticket: "{{ inputs.ticket }}", data: "{{ inputs.data }}" } } }
`;

test('numbers keep their digits in the editor, the run form and the result', async ({ page, server }) => {
  await saveWorkflow(server, ECHO);
  const editor = editorOn(page);
  await page.goto('/workflows/echo');
  await editor.card('ticket').click();
  await expect(editor.field('Default')).toHaveValue('1.10');
  await editor.field('Default').fill(ID);
  await button(page, 'Save').click();
  await expect
    .poll(async () => (await storedWorkflow(server, 'echo')).document)
    .toContain(`default: ${ID} }`);

  await button(page, 'Run').click();
  await expect(page.getByLabel('ticket', { exact: true }).last()).toHaveValue(ID);
  await page.getByLabel('ticket', { exact: true }).last().fill('7301234567890123459');
  await page.getByLabel('data', { exact: true }).last().fill('{"z": 1.10, "a": 2}');
  await screenshots(page, 'numbers-form');
  await button(page, 'Run').last().click();
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByRole('group', { name: 'Response' })).toHaveText(
    '{ "ticket": 7301234567890123459, "data": { "z": 1.10, "a": 2 } }',
  );
  await screenshots(page, 'numbers-result');
});
