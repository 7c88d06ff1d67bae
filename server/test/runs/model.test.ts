import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { AppError } from '../../src/platform/errors.ts';
import { endedRun, eventsOf, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ logLevel: 'silent', pollIntervalMs: 50 });
afterAll(app.close);

const executions = new Map();
for (const name of ['pure', 'effect']) {
  app.tools.add({
    name,
    description: 'Counts its calls.',
    parameters: z.object({ value: z.unknown(), fails: z.boolean() }),
    isRepeatable: () => name === 'pure',
    async execute({ value, fails }, { run }) {
      const key = `${run.id} ${run.path}`;
      executions.set(key, (executions.get(key) ?? 0) + 1);
      if (fails) throw new AppError('failed', 'planned');
      return value;
    },
  });
}

// The holder is shut out right after the commit that holds a chosen event, so it does that step's work and can never
// record it. That is all that the database sees of a crash.
await app.db.pool.query(`
  CREATE FUNCTION crash() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE run SET epoch = epoch + 1 WHERE id = NEW.run_id AND name = 'Crash at ' || NEW.seq;
    RETURN NULL;
  END $$;
  CREATE TRIGGER crash AFTER INSERT ON run_event FOR EACH ROW EXECUTE FUNCTION crash()`);

const rarely = fc.constantFrom(false, false, false, false, false, false, false, true);
const specs = fc.array(
  fc.record({
    kind: fc.constantFrom('tool', 'tool', 'conditional', 'map'),
    parents: fc.array(fc.record({ pick: fc.nat(), label: fc.constantFrom('yes', 'no') }), { maxLength: 3 }),
    fails: rarely,
    tolerated: fc.boolean(),
    always: rarely,
    choice: fc.boolean(),
    items: fc.integer({ min: 0, max: 4 }),
    concurrency: fc.integer({ min: 1, max: 3 }),
  }),
  { minLength: 3, maxLength: 12, size: 'max' },
);

function graphOf(rawSpecs) {
  const nodes = rawSpecs.map((spec, index) => {
    const picked = index === 0 ? [] : spec.parents.map(({ pick, label }) => [pick % index, label]);
    const parents = [...new Map(picked)].map(([parent, label]) => ({
      from: `n${Number(parent)}`,
      label: rawSpecs[parent].kind === 'conditional' ? label : undefined,
    }));
    const fails = spec.fails && spec.kind !== 'conditional' && (spec.kind !== 'map' || spec.items > 0);
    return { ...spec, id: `n${index}`, parents, fails };
  });
  return nodes;
}

function documentOf(graph, tool, crashAt) {
  const nodes = graph.map(({ id, kind, parents, fails, tolerated, always, choice, items, concurrency }) => {
    const options = { id, kind, always, onError: tolerated ? 'continue' : 'fail' };
    const seen = parents
      .map(({ from }) => `{{ nodes.${from}.status }}:{{ nodes.${from}.output | size }}`)
      .join();
    if (kind === 'tool') return { ...options, tool, args: { value: `${id}(${seen})`, fails } };
    if (kind === 'conditional')
      return { ...options, branches: [{ label: 'yes', when: `${choice}` }], default: 'no' };
    const body = { kind: 'tool', tool, args: { value: '{{ item | plus: index }}', fails } };
    return { ...options, items: Array(items).fill(10), concurrency, body };
  });
  const edges = graph.flatMap(({ id, parents }) => parents.map((parent) => ({ ...parent, to: id })));
  return { name: `Crash at ${crashAt}`, nodes, edges };
}

/** One node at a time, in order. It never halts, so it gives every result that some order of events could reach. */
function model(graph) {
  const results = {};
  const isActive = ({ from, label }) =>
    results[from].status === 'SUCCEEDED'
      ? label === undefined || label === results[from].output
      : results[from].status === 'FAILED' && !results[from].fatal;
  for (const { id, kind, parents, fails, tolerated, choice, items } of graph) {
    const seen = parents.map(
      ({ from }) => `${results[from].status.toLowerCase()}:${results[from].output?.length ?? 0}`,
    );
    const output = {
      tool: `${id}(${seen.join()})`,
      conditional: choice ? 'yes' : 'no',
      map: Array.from({ length: items }, (_, index) => 10 + index),
    }[kind];
    if (parents.length > 0 && !parents.some(isActive)) results[id] = { status: 'SKIPPED', output: null };
    else
      results[id] = fails
        ? { status: 'FAILED', output: null, fatal: !tolerated }
        : { status: 'SUCCEEDED', output };
  }
  const leadsOn = (id) =>
    graph.some(({ parents }) => parents.some((edge) => edge.from === id && isActive(edge)));
  const sinks = graph
    .filter(({ id }) => results[id].status !== 'SKIPPED' && !leadsOn(id))
    .map(({ id }) => results[id].output);
  return {
    results,
    failed: Object.values(results).some((result) => result.fatal),
    output: sinks.length > 1 ? sinks : sinks[0],
  };
}

async function runAll(seed, tool) {
  const samples = await fc.sample(fc.tuple(specs, fc.integer({ min: 1, max: 20 })), { seed, numRuns: 60 });
  return Promise.all(
    samples.map(async ([rawSpecs, crashAt]) => {
      const graph = graphOf(rawSpecs);
      const run = await endedRun(
        app,
        await startRun(app, await saveWorkflow(app, documentOf(graph, tool, crashAt))),
      );
      const events = await eventsOf(app, run.id);
      const ended = events.filter((event) => /SUCCEEDED|FAILED|SKIPPED|CANCELLED/.test(event.nodeStatus));
      expect(events.map((event) => event.seq)).toEqual(events.map((_, index) => index + 1));
      expect(new Set(ended.map((event) => event.path)).size, 'each node ends once').toBe(ended.length);
      const holders = events.filter((event) => event.runStatus === 'RUNNING');
      const finishedBeforeCrash = ended.filter((event) => event.seq < (holders[1]?.seq ?? Infinity));
      const countOf = (path) => executions.get(`${run.id} ${path}`) ?? 0;
      for (const { path } of finishedBeforeCrash)
        expect(countOf(path), `${path} ran again`).toBeLessThanOrEqual(1);
      return { graph, run, ended, countOf, crashed: holders.length > 1 };
    }),
  );
}

test('random graphs that crash at a random commit agree with a sequential model', async () => {
  const cases = await runAll(20270102, 'pure');
  for (const { graph, run } of cases) {
    const expected = model(graph);
    expect(run.status).toBe(expected.failed ? 'FAILED' : 'SUCCEEDED');
    if (!expected.failed) expect(run.output).toEqual(expected.output);
    const afterCleanup = new Set();
    for (const { id, parents, always } of graph) {
      const { status, output } = run.node[id];
      // Once a run is failing, what else had started depends on timing, and cleanup sees that.
      if (expected.failed && (always || parents.some(({ from }) => afterCleanup.has(from))))
        afterCleanup.add(id);
      else if (!expected.failed || !['SKIPPED', 'CANCELLED'].includes(status)) {
        expect({ id, status, output }).toEqual({
          id,
          status: expected.results[id].status,
          output: expected.results[id].output,
        });
      }
    }
  }
  expect(cases.filter(({ crashed }) => crashed).length).toBeGreaterThan(20);
  expect(cases.filter(({ run }) => run.status === 'FAILED').length).toBeGreaterThan(5);
});

test('in random graphs that crash, no outside effect happens twice', async () => {
  const cases = await runAll(7, 'effect');
  for (const { ended, countOf } of cases)
    for (const { path } of ended) expect(countOf(path)).toBeLessThanOrEqual(1);
  expect(cases.filter(({ run }) => run.error?.code === 'outcome_unknown').length).toBeGreaterThan(3);
});
