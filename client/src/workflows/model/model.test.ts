import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { numberFrom } from '../../../../server/src/platform/json.ts';
import { withValue } from '../../graph/data.ts';
import { edgeOf } from '../../graph/diagram.ts';
import * as edits from './edits.ts';
import { referencesIn } from './references.ts';
import { readSource, rewrite } from './source.ts';

const TEXT = `# Owned by the storage team
id: disk-check
name:   'Disk check'   # shown in lists

nodes:
  - {id: threshold, kind: input, type: number, default: 0x5A}
  # The root volume only
  - id: usage
    kind: script
    server: db-1 # the primary
    env: { RELEASE: 1.10 }
    run: | # no template here
      echo "{{ nodes.usage.output }}"

  - id: check
    kind: conditional
    branches:
      - { label: full, when: nodes.usage.output > inputs.threshold }
    default: fine
  - id: warn
    kind: tool
    tool: notify
    args: { title: "nodes.usage is {{ nodes.usage.output }}% full" }
edges:
- { from: usage, to: check }
- { from: check, to: warn, label: full } # the rare case
# End
`;

function edited(change, text = TEXT) {
  const source = readSource(text);
  return rewrite(source, change(source.data)).text;
}

describe('an edit changes only its own text', () => {
  test('a value keeps the comment after it', () => {
    expect(edited((data) => edits.setField(data, 'usage', ['server'], 'db-2'))).toBe(
      TEXT.replace('db-1', 'db-2'),
    );
  });

  test('a field joins a block or an inline mapping in its style', () => {
    expect(edited((data) => edits.setField(data, 'usage', ['sudo'], true))).toBe(
      TEXT.replace('}}"\n\n', '}}"\n    sudo: true\n\n'),
    );
    expect(edited((data) => edits.setField(data, 'threshold', ['label'], 'a, b'))).toBe(
      TEXT.replace('0x5A}', '0x5A, label: "a, b"}'),
    );
  });

  test('a script stays a block', () => {
    expect(edited((data) => edits.setField(data, 'usage', ['run'], 'df -P /\n\nuptime\n'))).toBe(
      TEXT.replace('echo "{{ nodes.usage.output }}"', 'df -P /\n\n      uptime'),
    );
  });

  test('a new node and edge follow the last ones', () => {
    const change = (data) =>
      edits.connect(edits.addNode(data, { id: 'ok', kind: 'tool' }), { from: 'check', label: 'fine' }, 'ok');
    expect(edited(change)).toBe(
      TEXT.replace('edges:', '  - id: ok\n    kind: tool\nedges:').replace(
        '# End',
        '- { from: check, to: ok, label: fine }\n# End',
      ),
    );
  });

  test('a removed node takes its comment and its edges', () => {
    expect(edited((data) => edits.remove(data, ['usage']))).toBe(
      TEXT.replace(/ {2}# The root[^]*?}}"\n/, '').replace('- { from: usage, to: check }\n', ''),
    );
  });

  test.each([': ', ' : '])('a JSON document with %j after its keys stays JSON', (colon) => {
    const json = JSON.stringify(parse(TEXT), null, 2).replaceAll('": ', `"${colon}`);
    const change = (data) =>
      edits.addNode(edits.setField(data, 'usage', ['run'], 'a\nb'), { id: 'x', kind: 'input' });
    expect(JSON.parse(edited(change, json))).toEqual(change(parse(TEXT)));
  });

  test('editing an anchor leaves its aliases as they read, and the comments too', () => {
    const text = 'nodes:\n  # first\n  - { id: a, env: &env { X: one } }\n  - { id: b, env: *env }\n';
    const result = edited((data) => edits.setField(data, 'a', ['env', 'X'], 'two'), text);
    expect(parse(result).nodes.map((node) => node.env.X)).toEqual(['two', 'one']);
    expect(result).toContain('# first');
  });

  test('any series of edits reads back exactly and keeps the comments that it did not touch', async () => {
    const awkward = fc.string({
      unit: fc.constantFrom(...'ab \n\t#:-,{}[]"\'|>&*!%\\é1'.split('')),
      maxLength: 12,
    });
    const value = fc.oneof(
      awkward,
      fc.jsonValue({ maxDepth: 2 }).map((json) => JSON.parse(JSON.stringify(json))),
      fc.constant(undefined),
    );
    const path = fc
      .tuple(
        fc.nat(3),
        fc.constantFrom(['name'], ['run'], ['env', 'RELEASE'], ['args', 'x y'], ['kind'], ['server']),
      )
      .map(([index, field]) => ['nodes', index, ...field]);
    const texts = [TEXT, `${readFileSync('examples/rolling-release.yaml', 'utf8')}# End\n`];
    await fc.assert(
      fc.property(
        fc.constantFrom(...texts),
        fc.array(fc.tuple(path, value), { maxLength: 5 }),
        (text, changes) => {
          let source = readSource(text);
          for (const [at, next] of changes) {
            const data = withValue(source.data, at, next);
            source = rewrite(source, data);
            expect(readSource(source.text).data).toEqual(data);
          }
          expect(source.text.slice(0, source.text.indexOf('nodes:'))).toBe(
            text.slice(0, text.indexOf('nodes:')),
          );
          expect(source.text.endsWith(text.slice(text.indexOf('\nedges:')))).toBe(true);
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });
});

test('reading entry by entry agrees with reading the whole text, however it is mangled', async () => {
  const scrap = fc.constantFrom(
    '',
    '\n',
    ' ',
    '- ',
    '\n  - ',
    '\n- ',
    '"',
    '{',
    '}',
    '#',
    '\t',
    '|+',
    '*a',
    '\nedges:\n',
  );
  const change = fc.tuple(fc.nat(TEXT.length), fc.nat(3), scrap);
  const { entries } = readSource(TEXT);
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 3 }), (changes) => {
      const text = changes.reduce(
        (last, [at, cut, typed]) => last.slice(0, at) + typed + last.slice(at + cut),
        TEXT,
      );
      // Something that looks like an anchor keeps a text from being cut up.
      const whole = readSource(`# &anchor\n${text}`);
      expect(whole.outline.lists).toEqual([]);
      expect(readSource(text, entries).data).toEqual(whole.data);
    }),
    { seed: 7, numRuns: 300 },
  );
});

describe('renaming', () => {
  test('a node is followed by edges, templates and conditions, but not by scripts or plain text', () => {
    expect(edited((data) => edits.renameNode(data, 'usage', 'df'))).toBe(
      TEXT.replace('id: usage', 'id: df')
        .replace('when: nodes.usage', 'when: nodes.df')
        .replace(
          '"nodes.usage is {{ nodes.usage.output }}% full"',
          '"nodes.usage is {{ nodes.df.output }}% full"',
        )
        .replace('from: usage', 'from: df'),
    );
  });

  test.each([
    [
      '{{ nodes["a"].output }} {{ previous.nodes.a.output }}',
      '{{ nodes["z"].output }} {{ previous.nodes.z.output }}',
    ],
    ['{% if inputs.a %}inputs.a{% endif %}', '{% if inputs.z %}inputs.a{% endif %}'],
    ['{{ nodes.a-b.output }} {{ nodes.ab.output }} {{ item.nodes.a }} {{ secrets.a }}', null],
    ['{{ "nodes.a" }} {% raw %}{{ nodes.a.output }}{% endraw %}', null],
  ])('%s', (prompt, expected) => {
    const workflow = { nodes: [{ id: 'a' }, { id: 'm', undoes: 'a', body: { prompt } }] };
    expect(edits.renameNode(workflow, 'a', 'z').nodes).toEqual([
      { id: 'z' },
      { id: 'm', undoes: 'z', body: { prompt: expected ?? prompt } },
    ]);
  });

  test('a branch is followed by its edges, and a removed one takes them along', () => {
    const { data } = readSource(TEXT);
    expect(edits.setField(data, 'check', ['branches', 0, 'label'], 'high').edges[1].label).toBe('high');
    expect(edits.setField(data, 'check', ['branches', 0], undefined).edges).toEqual([
      { from: 'usage', to: 'check' },
    ]);
  });
});

test('pasted nodes get free ids and refer to each other', () => {
  const { data } = readSource(TEXT);
  const { workflow, ids } = edits.insert(data, edits.extract(data, ['usage', 'check']));
  expect(ids).toEqual(['usage_2', 'check_2']);
  expect(edits.findNode(workflow, 'usage_2').env).toEqual({ RELEASE: numberFrom('1.10') });
  expect(referencesIn(edits.findNode(workflow, 'check_2')).map(({ name }) => name)).toEqual([
    'usage_2',
    'threshold',
  ]);
  expect(edgeOf(workflow.edges.at(-1))).toMatchObject({ from: 'usage_2', to: 'check_2' });
});

test('scalars read as the server reads them', () => {
  const text =
    'nodes:\n  - { id: v, kind: input, default: 1.10 }\n  - { id: s, kind: script, env: { ON: True } }\n';
  expect(readSource(text).data.nodes).toMatchObject([
    { default: numberFrom('1.10') },
    { env: { ON: 'True' } },
  ]);
});

test.each(['nodes: [', '- a list', 'a: &a [*a]', ''])('%j has no data', (text) => {
  expect(readSource(text).data).toBeNull();
});
