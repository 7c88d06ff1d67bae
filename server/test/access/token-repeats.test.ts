import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import { startTestApp } from '../support/test-app.ts';

let app;
beforeAll(async () => (app = await startTestApp()));
afterAll(() => app.close());

test("a repeated createToken replaces the caller's unused token, and no other", async () => {
  const [person, other] = [await app.as('operator'), await app.as('admin')];
  const mutation = `mutation { createToken(id: "${randomUUID()}", name: "Dashboard") { secret } }`;
  const create = async (api) => (await api.graphql(mutation)).createToken.secret;
  const viewerWith = async (secret) => (await apiClient(app.url, secret).graphql('{ viewer { id } }')).viewer;

  const lost = await create(person);
  await expect(create(other)).rejects.toMatchObject({ code: 'already_exists' });
  const shown = await create(person);
  expect([await viewerWith(lost), await viewerWith(shown)]).toEqual([null, { id: person.actor.id }]);
  await expect(create(person)).rejects.toMatchObject({ code: 'already_exists' });
});
