// A member's pages and launches beside an admin's, with 10,000 workflows in 1,000 folders and a grant on each folder.
import { grant, mutate, saveGroup } from '../../server/test/support/teams.ts';
import { apiClient } from '../../server/test/support/api-client.ts';
import { startRun } from '../../server/test/support/runs.ts';
import { become } from '../browser/support/fixtures.ts';
import { interleaved, millis, timed, times } from './support/figures.ts';
import { openApp } from './support/open-app.ts';
import { queriesOf } from './support/page-queries.ts';
import { chainOf } from './support/workflows.ts';

const FOLDERS = 1000;
const PATHS = ['/', '/inbox', '/workflows', '/workflows?folder=team-0/part-0', '/automations', '/runs'];
const folderOf = (n) => `team-${n % 50}/part-${n}`;

async function signedIn(server, browser, name, role) {
  const context = await browser.newContext({ baseURL: server.url });
  const graphql = async (query, variables) =>
    (
      await (
        await context.request.post('/graphql', {
          data: { query, variables },
          headers: { origin: server.url },
        })
      ).json()
    ).data;
  await become(server, { graphql }, role, name);
  const { createToken } = await graphql(
    'mutation { createToken(name: "bench", mode: EXECUTION) { secret } }',
  );
  return {
    context,
    api: apiClient(server.url, createToken.secret),
    email: `${name.toLowerCase()}@example.com`,
  };
}

export async function measure() {
  await using cleanup = new AsyncDisposableStack();
  const { server, context } = await openApp(cleanup, { env: { WATCHBILL_RATE_LIMIT: '1000000' } });
  const people = {};
  for (const [name, role] of [
    ['Other', 'ADMIN'],
    ['Few', 'MEMBER'],
    ['All', 'MEMBER'],
  ])
    people[name] = await signedIn(server, context.browser(), name, role);
  for (let start = 0; start < FOLDERS * 10; start += 500) {
    const workflows = Array.from({ length: 500 }, (_, n) =>
      JSON.stringify({
        id: `w-${start + n}`,
        name: 'Task',
        folder: folderOf((start + n) % FOLDERS),
        ...chainOf(3),
      }),
    );
    await server.graphql('mutation ($workflows: [String!]!) { applyLibrary(workflows: $workflows) { id } }', {
      workflows,
    });
  }
  for (let team = 0; team < 50; team++)
    await saveGroup(server, `team-${team}`, team === 0 ? [people.Few, people.All] : [people.All]);
  for (let n = 0; n < FOLDERS; n++) {
    await grant(server, `team-${n % 50}`, { [folderOf(n)]: 'RUN' });
    await mutate(server, `createAutomation($c, input: { id: "a-${n}", workflowId: "w-${n}" }) { duplicate }`);
    await mutate(server, `runAutomationNow($c, id: "a-${n}") { duplicate }`);
    await Promise.all(Array.from({ length: 10 }, (_, k) => startRun(server, `w-${n + k * FOLDERS}`)));
  }

  const rows = [];
  function compare(work, { Other, Few, All }) {
    const ratio = Math.max(Few, All) / Other;
    rows.push({
      work,
      ours: `20 grants: ${millis(Few)}, 1,000: ${millis(All)}`,
      peer: `An admin: ${millis(Other)}`,
      result: times(ratio),
      target: 'at most 2×',
      met: ratio <= 2,
    });
  }
  for (const path of PATHS) {
    const sides = {};
    for (const [name, person] of Object.entries(people)) {
      const queries = await queriesOf(person.context, server, path);
      sides[name] = () => timed(() => Promise.all(queries.map((ask) => ask())));
    }
    compare(`All the queries of \`${path}\``, await interleaved({ warmUps: 5, rounds: 21 }, sides));
  }
  const launching =
    ({ api }) =>
    () =>
      timed(() => startRun(api, 'w-0'));
  compare(
    'One launch',
    await interleaved(
      { warmUps: 20, rounds: 101 },
      Object.fromEntries(Object.entries(people).map(([name, person]) => [name, launching(person)])),
    ),
  );
  return rows;
}
