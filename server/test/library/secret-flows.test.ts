import { afterAll, expect, test } from 'vitest';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ worker: false });
afterAll(app.close);

test('each password and secret is traced to where it goes, though the document has problems', async () => {
  const env = { A: '{{ inputs.token }}', B: '{{ secrets["ops/db"] }}', C: '{{ inputs.plain }}' };
  const nodes = [
    { id: 'token', kind: 'input', type: 'password' },
    { id: 'plain', kind: 'input' },
    {
      id: 'each',
      kind: 'map',
      items: [1],
      body: { kind: 'script', tag: 'web', run: 'echo {{ secrets.not }}', env },
    },
    { id: 'unreadable', kind: 'no-such-kind' },
  ];
  const { validateWorkflow } = await app.graphql(
    'query ($document: String!) { validateWorkflow(document: $document) { valid secretFlows { nodeId reference destination } } }',
    { document: JSON.stringify({ id: 'w', name: 'W', nodes }) },
  );
  expect(validateWorkflow).toEqual({
    valid: false,
    secretFlows: [
      { nodeId: 'each', reference: 'inputs.token', destination: '$A on servers tagged web' },
      { nodeId: 'each', reference: 'secrets.ops/db', destination: '$B on servers tagged web' },
    ],
  });
});
