import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { completeReference } from '../form/completion.ts';
import { parseValue, printValue } from './schema.ts';
import { scopeOf } from './scope.ts';

const workflow = {
  nodes: [
    { id: 'token', kind: 'input', type: 'password' },
    { id: 'first', kind: 'agent', outputSchema: { properties: { verdict: {} } } },
    { id: 'aside', kind: 'tool' },
    {
      id: 'each',
      kind: 'map',
      body: { kind: 'script', tag: 'web', env: { A: '{{ inputs.token }}', B: '{{ secrets.ops/db }}' } },
    },
  ],
  edges: [{ from: 'first', to: 'each' }],
};

test('a field is offered its ancestors, and passwords only where they may go', () => {
  const offered = (options) => scopeOf(workflow, 'each', options).map(({ reference }) => reference);
  expect(offered({ inBody: false })).toContain('nodes.first.output.verdict');
  expect(offered({ inBody: false }).join()).not.toMatch(/aside|token|secrets|item/);
  expect(offered({ inBody: true, secrets: ['db'] })).toEqual(
    expect.arrayContaining(['item', 'inputs.token', 'secrets.db']),
  );
});

test.each([
  ['{{^', '{{ item }}'],
  ['{{ a }} and {{ it^ }}', '{{ a }} and {{ item }}'],
  ['{% if it^', '{% if item'],
  ['{{ a }} it^', null],
  ['{{ a | it^', null],
])('completing %s', (typed, expected) => {
  const [doc, at] = [typed.replace('^', ''), typed.indexOf('^')];
  const context = new CompletionContext(EditorState.create({ doc }), at, false);
  const result = completeReference(context, () => [{ reference: 'item', detail: '' }], 'template');
  expect(result && doc.slice(0, result.from) + result.options[0].apply + doc.slice(at)).toBe(expected);
});

test.each([[5], ['5'], ['1.10'], ['true'], [''], ['plain text'], ['{{ item }}'], [[1, 'a']], [{ a: null }]])(
  '%j reads back as itself',
  (value) => expect(parseValue(printValue(value))).toEqual(value),
);
