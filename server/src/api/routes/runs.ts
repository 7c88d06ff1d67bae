import { pipeline } from 'node:stream/promises';
import { notFound } from '../../platform/errors.ts';
import { DOWNLOAD_COST, type Route } from '../route.ts';

export const runRoutes: Route[] = [
  {
    method: 'GET',
    path: '/runs/:id/log',
    cost: DOWNLOAD_COST,
    async handle({ services: { db, runs }, response, params: { id = '' }, url, authenticate }) {
      await authenticate();
      if (!(await db.prisma.run.findUnique({ where: { id }, select: { id: true } })))
        throw notFound('run', id);
      const path = url.searchParams.get('path') ?? '';
      response.writeHead(200, {
        'content-type': 'text/plain; charset=utf-8',
        'content-disposition': `attachment; filename="run-${id}.log"`,
      });
      await pipeline(async function* () {
        for (let after: number | undefined = 0; after !== undefined;) {
          const rows = await runs.logPage(id, { path, after });
          yield rows.map((row) => row.data).join('');
          after = rows.at(-1)?.seq;
        }
      }, response);
    },
  },
];
