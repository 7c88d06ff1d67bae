import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ancestryOf } from '../../src/library/validation/graph.ts';
import { edges, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

let app;
beforeAll(async () => {
  app = await startTestApp({ worker: false });
  await app.graphql(`mutation {
    saveServer(input: { name: "db-1", host: "127.0.0.1" }) { id }
    saveSecret(input: { name: "token", value: "a-secret-value" }) { id }
  }`);
  await saveWorkflow(app, {
    id: 'child',
    nodes: [
      input('needed'),
      input('count', { type: 'number', default: 1 }),
      input('key', { type: 'password', default: '{{ secrets.token }}' }),
    ],
  });
});
afterAll(() => app.close());

const input = (id, more = {}) => ({ id, kind: 'input', ...more });
const set = (id, value = 1, more = {}) => ({ id, kind: 'tool', tool: 'set', args: { value }, ...more });
const script = (id, more = {}) => ({ id, kind: 'script', server: 'db-1', run: 'true', ...more });
const http = (id, args) => ({ id, kind: 'tool', tool: 'http_request', args });
const subgraph = (id, workflow, inputs = {}) => ({ id, kind: 'subgraph', workflow, inputs });
const branch = (id, when) => ({ id, kind: 'conditional', branches: [{ label: 'yes', when }] });
const password = input('pw', { type: 'password' });

const problemsIn = async (text) => (await app.library.validate(SYSTEM_ACTOR, text)).problems;
const check = (nodes, links = [], more = {}) =>
  problemsIn(stringify({ id: 'w', name: 'W', nodes, edges: edges(...links), ...more }));

test('a broken document gets all its problems in one reply, each with node, field and line', async () => {
  const document = `id: broken
name: Broken
colour: red
nodes:
  - id: a
    kind: script
    server: nowhere
    script: missing
    retries: many
    env: { X: "{{ nodes.c.output }}" }
  - { id: a, kind: agent, agent: nobody, prompt: "{{ 1 | }" }
  - id: b
    kind: conditional
    branches:
      - { label: big, when: "1 >" }
  - { id: c, kind: tool, tool: nope, tiemout: 5m }
  - { id: d, kind: subgraph, workflow: ghost }
  - { id: e, kind: teleport }
edges:
  - { from: b, to: c, label: small }
  - { from: c, to: d }
  - { from: d, to: c }
  - { from: e, to: z }
`;
  const error = await saveWorkflow(app, document).catch((error) => error);
  expect(error.code).toBe('invalid_workflow');
  expect(error.problems.map(({ line, node, field }) => `${line} ${node} ${field}`).sort()).toEqual(
    [
      '3 null colour',
      '7 a server',
      '8 a script',
      '9 a retries',
      '10 a env.X',
      '11 a id',
      '11 a agent',
      '11 a prompt',
      '15 b branches[0].when',
      '16 c tiemout',
      '16 c tool',
      '17 d workflow',
      '18 e kind',
      '20 b edges[0].label',
      '21 c edges[1]',
      '22 d edges[2]',
      '23 e edges[3].to',
    ].sort(),
  );
  expect(error.message).toContain('line 9, node "a", retries: This must be a number.');
  expect((await app.graphql('{ workflow(id: "broken") { id } }')).workflow).toBeNull();
});

describe('one fault gives one problem', () => {
  test.each([
    ['an id that breaks paths', [set('a/b')], [], 'id', 'letters, digits'],
    ['an id that objects already have', [set('constructor')], [], 'id', 'reserved'],
    ['an edge to itself', [set('a')], ['a a'], 'edges[0]', 'cycle'],
    ['a repeated edge', [set('a'), set('b')], ['a b', 'a b'], 'edges[1]', 'twice'],
    ['a label on a plain edge', [set('a'), set('b')], ['a b yes'], 'edges[0].label', 'not a conditional'],
    [
      'no label from a conditional',
      [branch('a', 'true'), set('b')],
      ['a b'],
      'edges[0].label',
      'needs a label',
    ],
    ['undoing a sibling', [set('a'), set('b', 1, { undoes: 'a' })], [], 'undoes', 'ancestor'],
    ['reading itself', [set('a', '{{ nodes.a.output }}')], [], 'args.value', 'neither an ancestor'],
    [
      'reading a sibling inside a tag',
      [set('a'), set('b', '{% for x in nodes.a.output %}{% endfor %}')],
      [],
      'args.value',
      'neither',
    ],
    [
      'reading a sibling in a filter',
      [set('a'), set('b', '{{ 1 | plus: nodes.a.output }}')],
      [],
      'args.value',
      'neither',
    ],
    ['reading every node', [set('a', '{{ nodes | json }}')], [], 'args.value', 'Name the node'],
    ['a misspelt field', [set('a'), set('b', '{{ nodes.a.outptu }}')], ['a b'], 'args.value', 'no `outptu`'],
    ['an unknown input', [set('a', '{{ inputs.x }}')], [], 'args.value', 'no input "x"'],
    [
      'an unknown previous node',
      [set('a', '{{ previous.nodes.z.output }}')],
      [],
      'args.value',
      'no node "z"',
    ],
    ['text with no quotes', [branch('a', 'trigger.kind == manual')], [], 'branches[0].when', 'needs quotes'],
    ['item outside a body', [set('a', '{{ item }}')], [], 'args.value', 'body of a map'],
    [
      'a default of the wrong type',
      [input('a', { type: 'number', default: 'ten' })],
      [],
      'default',
      'a number',
    ],
    ['a bare number as a timeout', [set('a', 1, { timeout: 30 })], [], 'timeout', 'unit'],
    [
      'a literal tool argument',
      [{ id: 'a', kind: 'tool', tool: 'sleep', args: { duration: 'soon' } }],
      [],
      'args.duration',
      'unit',
    ],
    ['a missing tool argument', [http('a', {})], [], 'args.url', 'required'],
    [
      'an unknown tool argument',
      [http('a', { url: 'https://x.example', bdy: '{{ 1 }}' })],
      [],
      'args.bdy',
      'Unknown key',
    ],
    [
      'an unknown key in a body',
      [{ id: 'a', kind: 'map', items: [1], body: { kind: 'tool', tool: 'fail', arg: 1 } }],
      [],
      'body.arg',
      'Unknown key',
    ],
    ["a subgraph's missing input", [subgraph('a', 'child')], [], 'inputs', '"needed"'],
    [
      "a subgraph's unknown input",
      [subgraph('a', 'child', { needed: 1, x: 1 })],
      [],
      'inputs.x',
      'no input "x"',
    ],
    [
      "a subgraph's mistyped input",
      [subgraph('a', 'child', { needed: 1, count: 'x' })],
      [],
      'inputs.count',
      'a number',
    ],
    ['itself as a subgraph', [subgraph('a', 'w')], [], 'workflow', 'cycle: w → w'],
    [
      'a filter on a password',
      [password, script('a', { env: { T: '{{ inputs.pw | upcase }}' } })],
      [],
      'env.T',
      'no filter',
    ],
    [
      'a password inside a tag',
      [password, script('a', { env: { T: '{% if true %}{{ inputs.pw }}{% endif %}' } })],
      [],
      'env.T',
      'inside a tag',
    ],
    [
      'a password as a node',
      [password, script('a', { env: { T: '{{ nodes.pw.output }}' } })],
      [],
      'env.T',
      'exactly {{ inputs.pw }}',
    ],
    [
      'a password in a prompt',
      [password, { id: 'a', kind: 'agent', prompt: '{{ inputs.pw }}' }],
      [],
      'prompt',
      'is secret',
    ],
    [
      'a password in a condition',
      [password, branch('a', 'inputs.pw == "x"')],
      [],
      'branches[0].when',
      'is secret',
    ],
    [
      'a secret in a URL',
      [http('a', { url: 'https://x.example/{{ secrets.token }}' })],
      [],
      'args.url',
      'is secret',
    ],
    [
      'a secret for a templated host',
      [http('a', { url: 'https://{{ trigger.input }}/', headers: { a: '{{ secrets.token }}' } })],
      [],
      'args.headers.a',
      'literal host',
    ],
    [
      "a secret for a child's text input",
      [subgraph('a', 'child', { needed: '{{ secrets.token }}' })],
      [],
      'inputs.needed',
      'is secret',
    ],
    [
      'a written password for a child',
      [subgraph('a', 'child', { needed: 1, key: 'hunter2' })],
      [],
      'inputs.key',
      'vault',
    ],
    [
      'a written password as a default',
      [input('a', { type: 'password', default: 'hunter2' })],
      [],
      'default',
      'vault',
    ],
    ['a missing secret', [script('a', { env: { T: '{{ secrets.nope }}' } })], [], 'env.T', 'nope'],
  ])('%s', async (_name, nodes, links, field, message) => {
    const problems = await check(nodes, links);
    expect(problems).toEqual([expect.objectContaining({ field, message: expect.stringContaining(message) })]);
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  });

  test('a misspelt key or a bad interval among the automation defaults', async () => {
    const automationDefaults = { contxt: 'GROWING', trigger: { interval: { every: '1.5h' } } };
    const problems = await check([set('a')], [], { automationDefaults });
    expect(problems.map(({ field }) => field)).toEqual([
      'automationDefaults.contxt',
      'automationDefaults.trigger.interval.every',
    ]);
  });

  test('a written password among the automation defaults', async () => {
    const problems = await check([password], [], { automationDefaults: { inputs: { pw: 'hunter2' } } });
    expect(problems.map(({ field }) => field)).toEqual(['automationDefaults.inputs.pw']);
  });
});

test('secrets in their places, loop variables and templated arguments are fine', async () => {
  const nodes = [
    password,
    script('a', {
      run: 'echo {{ not a template',
      env: { A: 'x {{ inputs.pw }}', B: '{{ secrets.default/token }}' },
    }),
    http('b', {
      url: 'https://x.example/{{ nodes.a.output }}',
      method: '{{ trigger.input }}',
      body: { k: '{{ secrets.token }}' },
    }),
    subgraph('c', 'child', { needed: '{{ inputs | json }}', key: '{{ inputs.pw }}' }),
    set(
      'd',
      '{% assign n = 1 %}{% for item in nodes.a.output %}{{ item }}{{ forloop.index }}{{ n }}{% endfor %}',
      { undoes: 'a' },
    ),
    {
      id: 'e',
      kind: 'map',
      items: [1],
      body: { kind: 'tool', tool: 'set', args: { value: '{{ item }}{{ index }}' } },
    },
  ];
  expect(await check(nodes, ['a b', 'b d'])).toEqual([]);
});

describe('subgraphs', () => {
  test('nest 8 deep and no deeper, whichever end grows', async () => {
    await saveWorkflow(app, { id: 'level-0', nodes: [set('a')] });
    for (let level = 1; level <= 8; level++) {
      await saveWorkflow(app, { id: `level-${level}`, nodes: [subgraph('a', `level-${level - 1}`)] });
    }
    expect((await check([subgraph('a', 'level-8')]))[0].message).toContain('nest 8 deep');
    const deeper = { id: 'level-0', nodes: [subgraph('a', 'child', { needed: 1 })] };
    await expect(saveWorkflow(app, deeper)).rejects.toThrow('would break the workflow "level-8"');
    await expect(saveWorkflow(app, { id: 'level-0', nodes: [subgraph('a', 'level-2')] })).rejects.toThrow(
      'cycle: level-0 → level-2 → level-1 → level-0',
    );
  });

  test('a child cannot break its parent, but the two can change together', async () => {
    await saveWorkflow(app, { id: 'inner', nodes: [input('old')] });
    await saveWorkflow(app, { id: 'outer', nodes: [subgraph('call', 'inner', { old: 1 })] });
    const inner = stringify({ id: 'inner', name: 'I', nodes: [input('renamed')] });
    const outer = stringify({ id: 'outer', name: 'O', nodes: [subgraph('call', 'inner', { renamed: 1 })] });
    await expect(saveWorkflow(app, inner)).rejects.toThrow(
      /would break the workflow "outer", at node "call"/,
    );
    await app.graphql('mutation ($workflows: [String!]!) { applyLibrary(workflows: $workflows) { id } }', {
      workflows: [outer, inner],
    });
    expect((await app.library.plan('outer')).workflows.inner.version).toBe(2);
  });

  test('two saves at once cannot together make a cycle', async () => {
    for (const id of ['ping', 'pong']) await saveWorkflow(app, { id, nodes: [set('a')] });
    const save = (id, other) =>
      app.db.transaction((tx) =>
        app.library.saveWorkflow(tx, app.admin, {
          document: stringify({ id, name: id, nodes: [subgraph('a', other)] }),
        }),
      );
    const results = await Promise.allSettled([save('ping', 'pong'), save('pong', 'ping')]);
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });
});

describe('text as people save it', () => {
  const clean = `id: w\nname: W\nnodes:\n  - id: a\n    kind: script\n    server: db-1\n    run: |\n      echo one\n      echo two\n`;
  const documentIn = async (text) => (await app.library.validate(SYSTEM_ACTOR, text)).document;

  test.each([
    ['Windows line ends and a byte-order mark', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['a marker and keys left blank', `---\n${clean}edges:\ndescription:\n`],
    ['JSON indented with tabs', JSON.stringify(parse(clean), null, '\t')],
    [
      'a merge key',
      clean.replace('kind: script\n    server: db-1', '<<: { kind: script, server: db-1, run: other }'),
    ],
  ])('%s changes nothing', async (_name, text) => {
    expect((await documentIn(text)).nodes).toEqual((await documentIn(clean)).nodes);
  });

  test('numbers that would lose digits stay as written', async () => {
    const env = '    env: { V: 1.10, MODE: 0755, ID: 12345678901234567890, N: 5, ON: True }\n';
    const { nodes } = await documentIn(`${clean}${env}  - { id: v, kind: input, default: 2.0 }\n`);
    expect(JSON.stringify(nodes[0].env)).toBe(
      '{"V":1.10,"MODE":"0755","ID":12345678901234567890,"N":5,"ON":"True"}',
    );
    expect(String(nodes[1].default)).toBe('2.0');
  });

  test.each([
    ['a template with no quotes', `${clean}    env:\n      A: {{ trigger.input }}\n`, 11, 'Put quotes'],
    ['a key written twice', `${clean}    server: db-1\n`, 10, 'twice'],
    ['a key written twice in JSON', JSON.stringify(parse(clean)).replace('{', '{"name":"X",'), 1, 'twice'],
    ['a prototype key', `${clean}    env: { __proto__: x }\n`, 10, 'reserved'],
    ['an unknown tag', `${clean}    env: { A: !vault x }\n`, 10, '!vault'],
    ['two documents', `${clean}---\n${clean}`, 10, 'one document'],
    ['a tab', `${clean}\tenv: {}\n`, 10, 'Indent with spaces'],
    [
      'a comma that ends a value early',
      `${clean}  - { id: b, kind: agent, prompt: Be brief, please }\n`,
      10,
      'holds a comma',
    ],
    ['a number in quotes', `${clean}    retries: "2"\n`, 10, 'no quotes'],
    ['a Markdown fence', `\`\`\`yaml\n${clean}\`\`\`\n`, 1, 'Remove the ```'],
    ['a comment in JSON', `// Mine\n${JSON.stringify(parse(clean), null, 2)}`, 1, 'Comments start with #'],
    ['nothing', '', 1, 'is a map'],
  ])('%s is named', async (_name, text, line, message) => {
    expect(await problemsIn(text)).toContainEqual(
      expect.objectContaining({ line, message: expect.stringContaining(message) }),
    );
  });

  test('mangled text gives problems, and never an exception', async () => {
    const pieces = fc.constantFrom(
      '{',
      '}',
      '[',
      ': ',
      '- ',
      '\n',
      '*a',
      '&a ',
      '"',
      '{{',
      '{%',
      '\\0',
      'null',
      '? ',
      '<<: ',
      '',
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(clean.length), fc.nat(6), pieces), { maxLength: 4 }),
        async (edits) => {
          const text = edits.reduce(
            (text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut),
            clean,
          );
          const { document, problems } = await app.library.validate(SYSTEM_ACTOR, text);
          expect(document === undefined).toBe(problems.length > 0);
          expect(problems.every(({ line }) => line >= 1)).toBe(true);
        },
      ),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe('limits', () => {
  const chain = (length) => {
    const ids = Array.from({ length }, (_, index) => `n${index}`);
    const nodes = ids.map((id, index) =>
      set(id, index ? `{{ nodes.n0.output }}{{ nodes.n${index - 1}.output }}` : 1),
    );
    return [nodes.toReversed(), ids.slice(1).map((id, index) => `n${index} ${id}`)];
  };

  test('2,000 nodes in a chain are valid, and 2,001 are not', async () => {
    expect(await check(...chain(2000))).toEqual([]);
    expect((await check(...chain(2001))).map(({ field }) => field)).toEqual(['nodes']);
  });

  test('a long text, which is parsed on another thread, gives the same problems at the same lines', async () => {
    const text = 'id: w\nname: W\nnodes:\n  - id: a\n    kind: tool\n    tool: nope\nname: X\n';
    const problems = await problemsIn(text);
    expect(problems).toMatchObject([{ line: 6, column: 5 }, { line: 7 }]);
    expect(await problemsIn(`${text}#${'x'.repeat(500_000)}`)).toEqual(problems);
  });

  test.each([
    ['over 1 MB', `id: w\n#${'x'.repeat(1024 * 1024)}`, '1 MB'],
    [
      'an alias bomb',
      Array.from(
        { length: 30 },
        (_, n) =>
          `k${n}: &k${n} [${Array(9)
            .fill(n ? `*k${n - 1}` : 'x')
            .join()}]`,
      ).join('\n'),
      'aliases',
    ],
    ['an alias inside its own anchor', 'id: &a [*a]', 'anchor'],
    ['deep nesting', `id: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, 'nests'],
  ])('%s is refused', async (_name, text, message) => {
    expect((await problemsIn(text)).map((problem) => problem.message).join()).toContain(message);
  });
});

test('ancestors and cycles agree with a plain search, on any graph', async () => {
  const ids = 'abcdefgh'.split('');
  const edge = fc.record({ from: fc.constantFrom(...ids), to: fc.constantFrom(...ids) });
  await fc.assert(
    fc.property(fc.array(edge, { maxLength: 14 }), (links) => {
      const below = (id) => {
        const found = new Set(links.filter(({ from }) => from === id).map(({ to }) => to));
        for (const each of found) for (const { from, to } of links) if (from === each) found.add(to);
        return found;
      };
      const { cycles, isAncestor } = ancestryOf(ids, links);
      for (const id of ids)
        expect(ids.filter((other) => isAncestor(id, other))).toEqual([...below(id)].sort());
      expect(cycles.flat().sort()).toEqual(ids.filter((id) => below(id).has(id)));
    }),
    { seed: 5, numRuns: 500 },
  );
});
