import { refuseRepeats, want, wantWorkflow } from '../../../resources/files.ts';
import { script } from '../../../resources/kinds/script.ts';
import { type Change, diffOf } from '../../../resources/planner.ts';
import type { Request } from '../../../resources/resources.ts';
import { builder } from '../../builder.ts';
import { ProblemType } from './authoring.ts';
import { ScriptInputType } from './scripts.ts';

const ChangeEffectEnum = builder.enumType('LibraryChangeEffect', {
  description: 'What applying a file does. Line ends and a byte-order mark are no difference.',
  values: ['CREATE', 'UPDATE', 'NONE'] as const,
});

export const LibraryChangeType = builder.objectRef<Change>('LibraryChange').implement({
  description:
    'How one file compares with the library. Scripts come first, then workflows, each in the order given.',
  fields: (t) => ({
    kind: t.string({ description: '`workflow` or `script`.', resolve: ({ kind }) => kind.name }),
    id: t.id({
      resolve: ({ id }) => id || null,
      nullable: true,
      description: 'Null when the document is too broken to name one.',
    }),
    effect: t.field({
      type: ChangeEffectEnum,
      resolve: ({ effect }) => effect as 'CREATE' | 'UPDATE' | 'NONE',
    }),
    diff: t.string({ description: 'A unified diff.', resolve: diffOf }),
    problems: t.expose('problems', { type: [ProblemType] }),
  }),
});

const filesArguments = builder.args((t) => ({
  workflows: t.stringList({ required: true, defaultValue: [], description: 'YAML or JSON texts.' }),
  scripts: t.field({ type: [ScriptInputType], required: true, defaultValue: [] }),
}));

builder.queryField('libraryChanges', (t) =>
  t.field({
    type: [LibraryChangeType],
    description: 'What `applyLibrary` would do.',
    authScopes: { may: 'enter' },
    args: filesArguments,
    resolve: async (_root, files, { services, actor }) =>
      (await services.resources.plan(actor, await requestOf(files))).changes,
  }),
);

builder.mutationField('applyLibrary', (t) =>
  t.field({
    type: [LibraryChangeType],
    description:
      'Saves the workflows and scripts that differ, as one change. If any has a problem, nothing is saved. It never deletes.',
    authScopes: { may: 'author' },
    args: filesArguments,
    resolve: async (_root, files, { services, actor }) =>
      (await services.resources.apply(actor, await requestOf(files))).changes,
  }),
);

async function requestOf({
  scripts,
  workflows,
}: {
  scripts: object[];
  workflows: string[];
}): Promise<Request> {
  const wanted = [
    ...scripts.map((input) => want(script, input)),
    ...(await Promise.all(workflows.map(wantWorkflow))),
  ];
  return { sets: [], wanted: refuseRepeats(wanted), checksUnchanged: true };
}
