import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { createAutomation } from '../support/automations.ts';
import { saveWorkflow } from '../support/runs.ts';
import { rootFields, sampleOperation } from '../support/schema-walk.ts';
import { addVault, memberWith, mutate } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ worker: false, logLevel: 'silent' });
afterAll(app.close);

const FOLDERS = ['a', 'a/b', 'a/b/c', 'd', 'd/e'];
const LEVELS = [undefined, 'VIEW', 'RUN', 'EDIT'];
const LISTS = rootFields.filter(
  ({ operation, name }) =>
    operation === 'query' &&
    /^(workflows|scripts|automations|folders|servers|serverTags|secrets|credentials|vaults|variables)$/.test(
      name,
    ),
);

const below = (count) => fc.nat(count - 1);
const folder = fc.constantFrom(...FOLDERS);
const node = fc.oneof(
  fc.record({ vault: below(2), by: fc.constantFrom('server', 'tag', 'secret'), script: fc.option(below(3)) }),
  fc.record({ child: below(5) }),
);
const workflow = fc.record({
  do: fc.constant('workflow'),
  n: below(5),
  folder,
  nodes: fc.array(node, { minLength: 1, maxLength: 2 }),
});
const edit = fc.oneof(
  workflow,
  workflow,
  fc.record({ do: fc.constantFrom('script', 'restoreScript'), n: below(3), folder }),
  fc.record({ do: fc.constantFrom('move', 'restore', 'automate', 'pin'), n: below(5), folder }),
  fc.record({ do: fc.constant('moveFolder'), from: folder, folder }),
);
const scenario = fc.record({
  scripts: fc.tuple(folder, folder, folder),
  workflows: fc.array(workflow, { minLength: 5, maxLength: 8 }),
  levels: fc.tuple(...FOLDERS.map(() => fc.constantFrom(...LEVELS, 'EDIT'))),
  usable: fc.subarray([0, 1]),
  edits: fc.array(edit, { minLength: 12, maxLength: 20 }),
});

/** Every name of one scenario starts with its own mark, so that they can share an installation. */
function worldOf(mark) {
  const [vault, script, flow, path] = [
    (n) => `${mark}v${n}x`,
    (n) => `${mark}s${n}x`,
    (n) => `${mark}w${n}x`,
    (name) => `${mark}/${name}`,
  ];
  const nodeOf = (spec, index) =>
    'child' in spec
      ? { id: `n${index}`, kind: 'subgraph', workflow: flow(spec.child) }
      : {
          id: `n${index}`,
          kind: 'script',
          ...(spec.script === null ? { run: 'true' } : { script: script(spec.script) }),
          ...(spec.by === 'tag'
            ? { tag: `${vault(0)}-tag | ${vault(1)}-tag` }
            : { server: `${vault(spec.by === 'secret' ? 0 : spec.vault)}-host` }),
          ...(spec.by === 'secret' && { env: { A: `{{ secrets.${vault(spec.vault)}-secret }}` } }),
        };
  const apply = (api, { n, from, nodes, ...step }) => {
    const into = path(step.folder);
    return {
      workflow: () => saveWorkflow(api, { id: flow(n), folder: into, nodes: nodes.map(nodeOf) }),
      script: () =>
        mutate(api, `saveScript(input: { id: "${script(n)}", folder: "${into}", source: "false" }) { id }`),
      restoreScript: () => mutate(api, `restoreScript(id: "${script(n)}", version: 1) { id }`),
      move: () => mutate(api, `moveWorkflow(id: "${flow(n)}", folder: "${into}") { id }`),
      restore: () => mutate(api, `restoreWorkflow(id: "${flow(n)}", version: 1) { id }`),
      automate: () => createAutomation(api, { workflowId: flow(n), folder: into }),
      pin: () => createAutomation(api, { workflowId: flow(n), workflowVersion: 1, folder: into }),
      moveFolder: () => mutate(api, `moveFolder(from: "${path(from)}", to: "${into}/moved") { path }`),
    }[step.do]();
  };
  return { vault, script, flow, path, apply };
}

/** What the admin sees, with the member's level worked out here from the paths of their grants. */
async function stateOf(mark, member) {
  const { workflows, scripts, automations, grants } = await app.graphql(`{
    workflows(search: "${mark}") { nodes { id folder graph } } scripts(search: "${mark}") { nodes { id folder } }
    automations(search: "${mark}") { nodes { folder workflowId } } grants(personId: "${member.actor.id}") { nodes { folder access } } }`);
  const levelOf = ({ folder }) =>
    Math.max(
      0,
      ...grants.nodes
        .filter((each) => `${folder}/`.startsWith(`${each.folder}/`))
        .map(({ access }) => LEVELS.indexOf(access)),
    );
  const things = [...workflows.nodes, ...scripts.nodes];
  return {
    workflows: workflows.nodes,
    automations: automations.nodes,
    things,
    levelOf,
    levels: new Map(things.map((thing) => [thing.id, levelOf(thing)])),
  };
}

test('random edits gain no reach, and no reply has a hidden name', async () => {
  let [count, accepted, refused] = [0, 0, 0];
  await fc.assert(
    fc.asyncProperty(scenario, async ({ scripts, workflows, levels, usable, edits }) => {
      const mark = `m${++count}q`;
      const { vault, script, flow, path, apply } = worldOf(mark);
      for (const n of [0, 1]) await addVault(app, vault(n));
      for (const [n, folder] of scripts.entries()) await apply(app, { do: 'script', n, folder });
      for (const step of workflows)
        await apply(app, step).catch(({ code }) => expect(code).toBe('invalid_workflow'));
      const member = await memberWith(
        app,
        Object.fromEntries([
          ...FOLDERS.flatMap((name, index) => (levels[index] ? [[path(name), levels[index]]] : [])),
          ...usable.map((n) => [vault(n), 'USE']),
        ]),
      );
      const forbiddenVaults = [0, 1].filter((n) => !usable.includes(n)).map(vault);
      const theirs = new Set();
      let before = await stateOf(mark, member);

      /** A name may be read in a document that they see, or be one that they have just typed. */
      function expectNoHiddenName(reply, state, typed = '') {
        const seen = (rows) => rows.filter((row) => state.levelOf(row) > 0);
        const known = typed + JSON.stringify([seen(state.things), seen(state.automations)]);
        const hidden = [
          ...state.things.filter((thing) => state.levelOf(thing) === 0).map(({ id }) => id),
          ...forbiddenVaults,
        ];
        expect(
          hidden.filter((name) => reply.includes(name) && !known.includes(name)),
          reply,
        ).toEqual([]);
      }

      for (const step of edits) {
        const failure = await apply(member, step).then(
          () => undefined,
          (error) => error,
        );
        if (failure) {
          refused++;
          expect(failure.code, failure.message).toMatch(
            /^(forbidden|not_found|invalid_workflow|invalid_input|already_exists|in_use)$/,
          );
          const typed = [];
          await apply({ graphql: async (...request) => typed.push(JSON.stringify(request)) }, step).catch(
            () => {},
          );
          // An old version of a workflow that they see is theirs to read.
          if (!['restore', 'pin'].includes(step.do))
            expectNoHiddenName(failure.message, before, typed.join());
          continue;
        }
        accepted++;
        if (['workflow', 'restore'].includes(step.do)) theirs.add(flow(step.n));
        if (['script', 'restoreScript'].includes(step.do)) theirs.add(script(step.n));
        const after = await stateOf(mark, member);
        for (const [id, level] of before.levels) expect(after.levels.get(id), id).toBeLessThanOrEqual(level);
        for (const { id, graph } of after.workflows) {
          const { previewRun } = await app.graphql(
            `{ previewRun(workflowId: "${id}") { targets { path servers } } }`,
          );
          for (const each of graph.nodes.filter((one) => theirs.has(id) || theirs.has(one.script))) {
            const reached = JSON.stringify([
              each.env,
              previewRun.targets.filter((target) => target.path === each.id),
            ]);
            expect(
              forbiddenVaults.filter((name) => reached.includes(name)),
              `${id} ${reached}`,
            ).toEqual([]);
            if (each.workflow ?? each.script)
              expect(after.levels.get(each.workflow ?? each.script)).toBeGreaterThanOrEqual(
                LEVELS.indexOf('RUN'),
              );
          }
        }
        before = after;
      }
      for (const root of LISTS) {
        // Old versions name things too, so only the current ones are read.
        const { data } = await member.request(...sampleOperation(root, { depth: 1 }));
        expectNoHiddenName(JSON.stringify(data), before);
      }
      expectNoHiddenName(
        JSON.stringify(
          await member.graphql(
            '{ workflows { nodes { usedBy { id } brokenAutomations { id } } } scripts { nodes { usedBy { id } } } }',
          ),
        ),
        before,
      );
    }),
    { seed: 17, numRuns: 25, endOnFailure: true },
  );
  expect(Math.min(accepted, refused)).toBeGreaterThan(50);
}, 180_000);
