import {
  applyFiles,
  CHANGE_EFFECTS,
  compareFiles,
  diffOf,
  type LibraryChange,
} from '../../../library/apply.ts';
import { builder } from '../../builder.ts';
import { ProblemType } from './authoring.ts';
import { ScriptInputType } from './scripts.ts';

const ChangeEffectEnum = builder.enumType('LibraryChangeEffect', {
  description: 'What applying a file does. Line ends and a byte-order mark are no difference.',
  values: CHANGE_EFFECTS,
});

export const LibraryChangeType = builder.objectRef<LibraryChange>('LibraryChange').implement({
  description:
    'How one file compares with the library. Scripts come first, then workflows, each in the order given.',
  fields: (t) => ({
    kind: t.exposeString('kind', { description: '`workflow` or `script`.' }),
    id: t.exposeID('id', {
      nullable: true,
      description: 'Null when the document is too broken to name one.',
    }),
    effect: t.expose('effect', { type: ChangeEffectEnum }),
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
    resolve: (_root, files, { services, actor }) => compareFiles(services.library, services.db, actor, files),
  }),
);

builder.mutationField('applyLibrary', (t) =>
  t.field({
    type: [LibraryChangeType],
    description:
      'Saves the workflows and scripts that differ, as one change. If any has a problem, nothing is saved. It never deletes.',
    authScopes: { may: 'author' },
    args: filesArguments,
    resolve: (_root, files, { actor, services: { library } }) =>
      library.change((tx) => applyFiles(library, tx, actor, files)),
  }),
);
