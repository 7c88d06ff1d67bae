import assert from 'node:assert/strict';
import { interleaved, timed } from './figures.ts';

/** Opens a page to learn its queries, and gives a function for each that sends it again. */
export async function queriesOf(context, server, path) {
  const page = await context.newPage();
  const bodies = new Set();
  page.on('request', (request) => request.url().endsWith('/graphql') && bodies.add(request.postData()));
  await page.goto(server.url + path, { waitUntil: 'networkidle' });
  await page.close();
  assert.ok(bodies.size > 1, `${path} sent no queries`);
  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const headers = { cookie, origin: server.url, 'content-type': 'application/json' };
  return [...bodies].map(
    (body) => async () =>
      assert.equal(
        (await (await fetch(`${server.url}/graphql`, { method: 'POST', headers, body })).json()).errors,
        undefined,
      ),
  );
}

/** The median time of a page's slowest query, each timed alone. */
export async function slowestQuery(context, server, path) {
  const sides = (await queriesOf(context, server, path)).map((ask) => () => timed(ask));
  return Math.max(...Object.values(await interleaved({ warmUps: 1, rounds: 9 }, sides)));
}
