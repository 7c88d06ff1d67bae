import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueAt, withKeyRenamed, withValue } from '../../graph/data.ts';
import * as edits from './edits.ts';
import { readSource, rewrite } from './source.ts';

const TEXT = `# The header
id: deploy
name: Deploy
nodes: # in order
  # First the release
  - id: release
    kind: script
    # The primary
    server: db-1 # not the replica
    env:
      # What to install
      VERSION: "2.0" # pinned
      MODE: safe
    run: ./release
    # sudo: true

  # --- Checks ---

  # Then decide
  - id: check
    kind: conditional
    branches:
      # Worst first
      - label: bad # pages someone
        when: nodes.release.exitCode > 1
      # Usual
      - { label: good, when: "true" } # quiet
  - id: tell
    kind: tool
    tool: notify
    args:
      # Short
      title: Done # for phones
edges: # the wiring
  # Always
  - { from: release, to: check } # the only one
`;

/** Applies the edits one after another, as the editor does. */
function edited(text, ...changes) {
  const removed = new Map();
  return changes.reduce((source, change) => rewrite(source, change(source.data), removed), readSource(text))
    .text;
}
const set = (id, path, value) => (data) => edits.setField(data, id, path, value);
const change = (path, how) => (data) => withValue(data, path, how(valueAt(data, path)));

test.each([
  ['release', ['server'], 'db-1'],
  ['tell', ['args', 'title'], 'Done'],
])('clearing and retyping %s %j keeps its place and its comments', (id, path, old) => {
  expect(edited(TEXT, set(id, path, undefined), set(id, path, 'x'), set(id, path, 'xy'))).toBe(
    TEXT.replace(old, 'xy'),
  );
});

test('a renamed variable keeps its comments and its quotes', () => {
  const rename = change(['nodes', 0, 'env'], (env) => withKeyRenamed(env, 'VERSION', 'TAG'));
  expect(edited(TEXT, rename)).toBe(TEXT.replace('VERSION', 'TAG'));
});

test("deleting a first entry takes its own comments and no other's", () => {
  expect(edited(TEXT, (data) => edits.remove(data, ['release']))).toBe(
    TEXT.replace(/ {2}# First[^]*sudo: true\n/, '').replace(/edges:[^]*/, 'edges: [] # the wiring\n'),
  );
});

test('deleting an entry leaves the heading above it, and the comment under the one before', () => {
  const text = edited(TEXT, (data) => edits.remove(data, ['check']));
  expect(text).toContain('    # sudo: true\n\n  # --- Checks ---\n\n  - id: tell');
});

test('branches take their comments along when they change places', () => {
  const [, bad, good] = /( {6}# Worst[^]*?)( {6}# Usual[^]*?quiet\n)/.exec(TEXT);
  expect(
    edited(
      TEXT,
      change(['nodes', 1, 'branches'], (list) => list.toReversed()),
    ),
  ).toBe(TEXT.replace(bad + good, good + bad));
});

test('a merge key stays while the edit leaves its fields alone', () => {
  const text = 'nodes:\n  - &base { id: a, kind: script }\n  - <<: *base # shared\n    # own\n    id: b\n';
  expect(edited(text, set('b', ['run'], 'true'))).toBe(`${text}    run: "true"\n`);
});

// In the random documents, each entry holds a number that no other has, as `v7` or `k7`. The comments `# above 7` and
// `# beside 7` name the entry that they belong to, so a text shows by itself whether each is still in its place.

const marks = fc.record({ above: fc.boolean(), beside: fc.boolean(), blank: fc.nat(5).map((n) => n === 0) });
const entries = fc.array(marks, { minLength: 1, maxLength: 3 });
const shape = fc.constantFrom('block', 'flow');
const documents = fc
  .tuple(
    fc.array(fc.record({ own: marks, fields: entries, env: entries, list: entries, shape }), {
      minLength: 1,
      maxLength: 4,
    }),
    fc.constantFrom('', '  '),
  )
  .map(([nodes, indent]) => {
    let count = 0;
    const line = (pad, { above, beside, blank }, write) => {
      const n = ++count;
      return `${blank ? '\n' : ''}${above ? `${pad}# above ${n}\n` : ''}${pad}${write(n)}${beside ? ` # beside ${n}` : ''}\n`;
    };
    const lines = (pad, all, write) => all.map((each) => line(pad, each, write)).join('');
    const [field, inner] = [`${indent}  `, `${indent}    `];
    const texts = nodes.map(({ own, fields, env, list, shape: style }) => {
      const [open, item, comma, close] =
        style === 'flow' ? [' [', '', ',', `${field}]\n`] : ['', '- ', '', ''];
      return (
        line(indent, own, (n) => `- id: v${n}`) +
        lines(field, fields, (n) => `k${n}: v${n}`) +
        `${field}env:\n${lines(inner, env, (n) => `k${n}: v${n}`)}` +
        `${field}branches:${open}\n${lines(inner, list, (n) => `${item}{ label: v${n} }${comma}`)}${close}`
      );
    });
    return `# Top\nid: random\nnodes:\n${texts.join('')}# End\n`;
  });

const numbersIn = (value) => new Set(JSON.stringify(value).match(/(?<=[kv])\d+/g));
const pick = (list, n) => list[n % list.length];
const swapped = (list, a, b) =>
  list.with(a % list.length, pick(list, b)).with(b % list.length, pick(list, a));
const fieldIn = (fields, n) =>
  pick(
    Object.keys(fields).filter((key) => /^k\d/.test(key)),
    n,
  ) ?? 'absent';

/** Each gives the steps of one gesture on a node. */
const GESTURES = {
  type: (node, at, n, text) => [(data) => withValue(data, [...at, fieldIn(node, n)], text)],
  retype: (node, at, n, text) =>
    [undefined, text].map((value) => (data) => withValue(data, [...at, fieldIn(node, n)], value)),
  retypeVariable: (node, at, n, text) =>
    [undefined, text].map((value) => (data) => withValue(data, [...at, 'env', fieldIn(node.env, n)], value)),
  clear: (node, at, n) => [(data) => withValue(data, [...at, fieldIn(node, n)], undefined)],
  add: (_node, at, _n, text) => [(data) => withValue(data, [...at, 'extra'], text)],
  renameVariable: (node, at, n) => {
    const name = fieldIn(node.env, n);
    return [change([...at, 'env'], (env) => withKeyRenamed(env, name, `${name}_renamed`))];
  },
  removeVariable: (node, at, n) => [
    (data) => withValue(data, [...at, 'env', fieldIn(node.env, n)], undefined),
  ],
  removeBranch: (_node, at, n) => [change([...at, 'branches'], (list) => list.toSpliced(n % list.length, 1))],
  addBranch: (_node, at) => [change([...at, 'branches'], (list) => [...list, { label: 'fresh' }])],
  swapBranches: (_node, at, n) => [
    change([...at, 'branches'], (list) => (list.length > 0 ? swapped(list, n, n + 1) : list)),
  ],
  renameNode: (node) => [(data) => edits.renameNode(data, node.id, `${node.id}_renamed`)],
  removeNode: (node) => [(data) => (data.nodes.length > 1 ? edits.remove(data, [node.id]) : data)],
  addNode: () => [(data) => edits.addNode(data, { id: edits.freeId(data, 'fresh'), env: {}, branches: [] })],
};

test('after any edits, each comment is still with its entry, or is gone with it', async () => {
  const gesture = fc.tuple(
    fc.constantFrom(...Object.keys(GESTURES)),
    fc.nat(3),
    fc.nat(2),
    fc.constantFrom('plain', 'a: b', 'two\nlines\n', '#', 12),
  );
  await fc.assert(
    fc.property(documents, fc.array(gesture, { minLength: 1, maxLength: 6 }), (text, gestures) => {
      const removed = new Map();
      let source = readSource(text);
      for (const [name, which, n, typed] of gestures) {
        const index = which % source.data.nodes.length;
        for (const step of GESTURES[name](source.data.nodes[index], ['nodes', index], n, typed)) {
          const data = step(source.data);
          source = rewrite(source, data, removed);
          expect(readSource(source.text).data).toEqual(data);
        }
      }
      const present = numbersIn(source.data);
      const commentsIn = (each) => [...each.matchAll(/# \w+ (\d+)/g)];
      const due = commentsIn(text).filter(([, n]) => present.has(n));
      expect(commentsIn(source.text).map(String).sort()).toEqual(due.map(String).sort());
      for (const [comment, n] of due) {
        const [entry, mark] = [`[kv]${n}(?!\\d)`, `${comment}\n`];
        expect(source.text).toMatch(
          new RegExp(comment.includes('above') ? `${mark}.*${entry}` : `${entry}.*${mark}`),
        );
      }
      expect(source.text).toMatch(/^# Top\n[^]*\n# End\n$/);
    }),
    { seed: 14, numRuns: 400 },
  );
});
