import { afterAll, afterEach, expect, test, vi } from 'vitest';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  noticesOf,
  QUICK,
} from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ logLevel: 'silent' });
afterAll(app.close);
afterEach(() => vi.restoreAllMocks());

/** Makes automations that are due at one instant, so that they share a batch. The first one is `id`. */
async function besideOthers(id) {
  const once = new Date(Date.now() + 1000).toISOString();
  const create = (input) => createAutomation(app, { workflow: QUICK, trigger: { once }, ...input });
  const [, ...others] = await Promise.all([create({ id }), create(), create()]);
  for (const other of others)
    expect((await afterOccurrences(app, other, 1)).occurrences[0].status).toBe('SUCCEEDED');
}

function whenPreparing(id, instead) {
  const { prepare } = app.runs;
  vi.spyOn(app.runs, 'prepare').mockImplementation((starter, request) =>
    request.automationId === id ? instead(() => prepare(starter, request)) : prepare(starter, request),
  );
}

async function refuseWrites(table, operation, condition) {
  await app.db.pool.query(
    `CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'It will not go in.'; END $$;
     CREATE OR REPLACE TRIGGER refuse BEFORE ${operation} ON ${table} FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION refuse()`,
  );
}

const errorOf = async (id) => (await afterOccurrences(app, id, 1)).occurrences[0].error;

test('one whose run cannot be prepared fails alone, and is told', async () => {
  whenPreparing('buggy', () => Promise.reject(new TypeError('A bug.')));
  await besideOthers('buggy');
  expect(await errorOf('buggy')).toEqual({ code: 'internal_error', message: 'A bug.' });
  expect(await noticesOf(app, 'buggy')).toMatchObject([{ kind: 'FAILURE' }]);
});

test('one that is slow to prepare holds nobody up, and starts once when it is ready', async () => {
  const ready = Promise.withResolvers();
  whenPreparing('slow', (prepare) => ready.promise.then(prepare));
  await besideOthers('slow');
  ready.resolve();
  expect((await afterOccurrences(app, 'slow', 1)).occurrences).toMatchObject([{ status: 'SUCCEEDED' }]);
});

test('one whose run cannot be stored fails alone', async () => {
  await refuseWrites('run', 'INSERT', `NEW.automation_id = 'unstorable'`);
  await besideOthers('unstorable');
  expect((await errorOf('unstorable')).message).toBe('It will not go in.');
});

test('one whose end cannot be stored keeps no other busy', async () => {
  await refuseWrites('occurrence', 'UPDATE', `NEW.automation_id = 'endless'`);
  await besideOthers('endless');
  await app.db.pool.query('DROP TRIGGER refuse ON occurrence');
  await automationWhen(app, 'endless', ({ busy }) => !busy);
});

test('one whose next tick cannot be worked out is set aside, and is told', async () => {
  const id = await createAutomation(app, {
    workflow: QUICK,
    trigger: { calendar: { times: ['03:00'], timeZone: 'Europe/Berlin' } },
  });
  await app.db.query(
    `UPDATE automation SET definition = replace(definition, 'Europe/Berlin', 'Europe/Gone'), next_run_at = now(), wake_at = now()
     WHERE id = $1`,
    [id],
  );
  await besideOthers('sound');
  await expect
    .poll(() => noticesOf(app, id))
    .toMatchObject([{ title: expect.stringContaining('cannot start') }]);
  await control(app, 'pauseAutomation', id);
});
