import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { v7 as uuid } from 'uuid';
import { hashPassword } from '../../src/access/passwords.ts';
import { startApiServer } from '../../src/api/server.ts';
import { openApp } from '../../src/app.ts';
import { ADMIN_TOKEN, apiClient, SECRET_KEY } from './api-client.ts';
import { createTestDatabase } from './postgres.ts';

/**
 * The whole product in this process, on a new database, with no starter automation.
 * Pass another app's `databaseUrl` to add a second server or worker to it.
 */
export async function startTestApp({ worker = true, clock, log, ...config } = {}) {
  const database = config.databaseUrl ? undefined : await createTestDatabase();
  const app = await openApp(
    {
      databaseUrl: database?.url,
      dataDir: tmpdir(),
      host: '127.0.0.1',
      port: 0,
      secretKey: SECRET_KEY,
      adminToken: ADMIN_TOKEN,
      allowHosts: [],
      workerSlots: 1000,
      notifications: true,
      pollIntervalMs: 500,
      firstBootDocument: '{}',
      logLevel: process.env.TEST_LOG_LEVEL ?? 'error',
      ...config,
    },
    { clock, log },
  );
  const server = await startApiServer(app);
  if (worker) app.startWorker();
  return {
    ...app,
    ...apiClient(server.url),
    databaseUrl: app.config.databaseUrl,
    admin: await app.access.authenticate({ authorization: `Bearer ${ADMIN_TOKEN}` }),
    /** A new person with this role: an API client with their `actor`, `email` and `token`. */
    async as(
      role,
      {
        mode = 'EXECUTION',
        name = `Test ${role.toLowerCase()}`,
        password,
        email = `${randomUUID()}@example.com`,
      } = {},
    ) {
      const passwordHash = password && (await hashPassword(password));
      const person = await app.db.prisma.person.create({
        data: { id: uuid(), name, email, role: role.toUpperCase(), passwordHash },
      });
      const { secret } = await app.access.createToken(person, { name: 'Test', mode });
      const actor = await app.access.authenticate({ authorization: `Bearer ${secret}` });
      return { ...apiClient(server.url, secret), actor, email, token: secret };
    },
    async close() {
      await server.close();
      await app.close();
      await database?.drop();
    },
  };
}
