import { type Lock, type LockClaim, readLocks } from '../../../runs/locks/read.ts';
import { builder, MAX_PAGE_SIZE } from '../../builder.ts';
import { RunType } from './runs.ts';

const ClaimType = builder.objectRef<LockClaim>('LockClaim').implement({
  description: 'A node that holds a lock, or waits for it.',
  fields: (t) => ({
    path: t.exposeString('path'),
    since: t.expose('since', { type: 'DateTime' }),
    run: t.prismaField({
      type: RunType,
      nullable: true,
      resolve: (query, { runId }, _args, { rows }) => rows.run.findUnique({ ...query, where: { id: runId } }),
    }),
  }),
});

const LockType = builder.objectRef<Lock>('Lock').implement({
  description:
    'A name that only one node holds at a time. It shows only the claims of runs that you may see.',
  fields: (t) => ({
    name: t.exposeString('name'),
    holder: t.expose('holder', { type: ClaimType, nullable: true }),
    queue: t.expose('queue', {
      type: [ClaimType],
      description: 'The first 20, in the order in which they will get it.',
    }),
    queueLength: t.exposeInt('queueLength'),
  }),
});

builder.queryField('locks', (t) =>
  t.field({
    type: [LockType],
    description: 'The first 500 that are held or waited for, by name. The topic `locks` tells of changes.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { rows }) => readLocks(rows, { limit: MAX_PAGE_SIZE }),
  }),
);

builder.prismaObjectField(RunType, 'awaitedLocks', (t) =>
  t.field({
    type: [LockType],
    description: 'The first 20 locks that its nodes wait for.',
    resolve: ({ id }, _args, { rows }) => readLocks(rows, { runId: id, limit: 20 }),
  }),
);
