import { pipeline } from 'node:stream/promises';
import { notFound } from '../../platform/errors.ts';
import { selectLastSeq } from '../../runs/ledger/read-sql.ts';
import { isWithin, LogLines } from '../../runs/log-lines.ts';
import { hasChildren } from '../../runs/plan-tree.ts';
import { DOWNLOAD_COST, type Route } from '../route.ts';
import type { Services } from '../services.ts';
import { rowsFor } from '../../access/visible-rows.ts';

export const runRoutes: Route[] = [
  {
    method: 'GET',
    path: '/runs/:id/log',
    cost: DOWNLOAD_COST,
    async handle({ services, response, params: { id = '' }, url, authenticate }) {
      const { db, runs } = services;
      const rows = rowsFor(db, await authenticate());
      if (!(await rows.run.findUnique({ where: { id }, select: { id: true } }))) throw notFound('run', id);
      const path = url.searchParams.get('path') ?? '';
      response.writeHead(200, {
        'content-type': 'text/plain; charset=utf-8',
        'content-disposition': `attachment; filename="run-${id}.log"`,
      });
      const node = path === '' ? null : await runs.node(id, path);
      const isOneNode = node && !hasChildren(node.node);
      await pipeline(isOneNode ? asWritten(services, id, path) : asLines(services, id, path), response);
    },
  },
];

async function* asWritten({ runs }: Services, runId: string, path: string): AsyncGenerator<string> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows = await runs.logPage(runId, { path, after });
    yield rows.map((row) => row.data).join('');
    after = rows.at(-1)?.seq;
  }
}

/** The log so far of the nodes within `path`. */
async function* asLines({ db, runs }: Services, runId: string, path: string): AsyncGenerator<string> {
  const lastSeq = await selectLastSeq(db, runId);
  if (lastSeq === 0) return;
  const lines = new LogLines();
  for await (const events of runs.follow({ runId, after: 0, logs: true }, new AbortController().signal)) {
    for (const event of events.filter((each) => isWithin(each.path, path))) {
      if (event.type === 'stdout' || event.type === 'stderr') {
        const at = new Date(event.at).toISOString();
        yield lines.push({ at, path: event.path, isStderr: event.type === 'stderr', text: event.data });
      } else if (event.type === 'node') yield lines.end(event.path);
    }
    if (events.some(({ seq }) => seq >= lastSeq)) break;
  }
  yield lines.end();
}
