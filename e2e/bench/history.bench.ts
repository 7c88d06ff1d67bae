// The queries of the list and of an automation's page, with little history and with much.
import assert from 'node:assert/strict';
import { createAutomation, QUICK } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { interleaved, millis, timed, times } from './support/figures.ts';

const AUTOMATIONS = 50;
const SUMMARY = `id title folder state cadence nextRunAt busy waiting retryAt queued unseenCount
  lastOccurrence { id status finishedAt }`;
const turns = (args) => `query ($after: String) { automation(id: "a0") {
  occurrences(first: 20, after: $after ${args}) {
    nodes { id number status cause instruction dueAt startedAt finishedAt answer(maxLength: 6000) error { code } runs { id } }
    pageInfo { hasNextPage endCursor }
  } } }`;
const LIST = `{ automations(first: 50) { nodes { ${SUMMARY} } } }`;
const PAGE = [
  `{ automation(id: "a0") { ${SUMMARY} prompt inputs trigger { kind } } }`,
  '{ automation(id: "a0") { occurrences(first: 60) { nodes { id number status startedAt finishedAt lastRunId } } } }',
  turns(''),
];

/** Half of the occurrences are `a0`'s. Each has a run, and one in a hundred has a notice that nobody has seen. */
async function startWithHistory(count) {
  const app = await startTestApp({ worker: false });
  const workflowId = await saveWorkflow(app, QUICK);
  for (let index = 0; index < AUTOMATIONS; index++)
    await createAutomation(app, { id: `a${index}`, workflowId });
  await app.db.pool.query(`
    INSERT INTO occurrence (id, automation_id, number, revision, status, source, cause, attempts, run_id, created_at, started_at, finished_at)
    SELECT 'o' || lpad(n::text, 9, '0'), 'a' || CASE WHEN n % 2 = 0 THEN 0 ELSE 1 + n % ${AUTOMATIONS - 1} END, n, 1,
      CASE WHEN n <= 100 THEN 'FAILED' ELSE 'SUCCEEDED' END::run_status, 'SCHEDULE', 'Schedule', 1,
      'r' || lpad(n::text, 9, '0'), now(), now(), now()
    FROM generate_series(1, ${count}) AS n;
    UPDATE occurrence SET error_code = 'failed' WHERE number <= 100;
    INSERT INTO run (id, name, plan_id, status, source, owner_id, inputs, trigger, setting, automation_id, occurrence_id, response, finished_at)
    SELECT run_id, 'Test', 'plan', status, source, 'system', '{}', '{}', '{}', automation_id, id, 'All is well.', now() FROM occurrence;
    INSERT INTO notice (key, kind, title, body, automation_id, occurrence_id, created_at)
    SELECT id, 'MESSAGE', 'Look', '', automation_id, id, now() FROM occurrence WHERE number % 101 = 0;
    UPDATE automation a SET (last_number, last_occurrence_id) =
      (SELECT number, id FROM occurrence WHERE automation_id = a.id ORDER BY number DESC LIMIT 1);
    ANALYZE`);
  return app;
}

async function workOn(app) {
  const { occurrences } = (await app.graphql(turns(''))).automation;
  assert.equal(occurrences.nodes.filter(({ answer, runs }) => answer && runs.length === 1).length, 20);
  return {
    'The list': () => app.graphql(LIST),
    "An automation's page": () => Promise.all(PAGE.map((query) => app.graphql(query))),
    'Its next 20 occurrences': () => app.graphql(turns(''), { after: occurrences.pageInfo.endCursor }),
    'Its failures, all of them old': () => app.graphql(turns(', onlyFailed: true')),
  };
}

export async function measure() {
  const apps = [await startWithHistory(1000), await startWithHistory(1_000_000)];
  try {
    const [little, much] = await Promise.all(apps.map(workOn));
    const rows = [];
    for (const name of Object.keys(little)) {
      const sides = { small: () => timed(little[name]), large: () => timed(much[name]) };
      const { small, large } = await interleaved({ warmUps: 10, rounds: 41 }, sides);
      rows.push({
        work: `${name}, with 1,000,000 occurrences against 1,000`,
        ours: `${millis(large)} against ${millis(small)}`,
        result: times(large / small),
        target: 'at most 2×',
        met: large <= 2 * small,
      });
    }
    return rows;
  } finally {
    await Promise.all(apps.map((app) => app.close()));
  }
}
