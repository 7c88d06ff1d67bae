import type { Person } from '../../../platform/generated/prisma/client.ts';
import type { Resource } from '../../../platform/usage.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { EXPECTED_ETAG } from '../etag.ts';

export const UserType = builder.objectRef<Resource>('LibraryUser').implement({
  description: 'Something that uses a workflow or script, which therefore cannot be deleted.',
  fields: (t) => ({
    kind: t.exposeString('kind', { description: '`workflow`, `automation` or `agent`.' }),
    id: t.exposeID('id'),
  }),
});

export const PRECONDITION_ARGS = builder.args((t) => ({
  expectedEtag: t.string(EXPECTED_ETAG),
  expectedVersion: t.int({
    description:
      'Refuse with `version_conflict` unless this is the current version. With 0, the id must be new.',
  }),
}));

export const RESTORE_ARGS = builder.args((t) => ({
  id: t.id({ required: true }),
  version: t.int({ required: true }),
  ...PRECONDITION_ARGS,
}));

export function findAuthor(query: object, id: string, { rows }: Context): Promise<Person | null> {
  return rows.person.findUnique({ ...query, where: { id } });
}

export const INPUT_OPTIONS =
  'The only values that it takes: its `options`, or the names of the servers within its tag.';

export const FOLDER = { nullable: true, description: 'Null at the top level.' } as const;
export const FOLDER_INPUT = { description: 'Empty text is the top level. Left out, it stays where it is.' };
