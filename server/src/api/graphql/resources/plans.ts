import { z } from 'zod';
import type { Resource } from '../../../platform/usage.ts';
import { fileProblemsOf, type FileProblem } from '../../../resources/files.ts';
import type { Missing } from '../../../resources/needs.ts';
import { type Change, differs, diffOf, EFFECTS } from '../../../resources/planner.ts';
import type { Outcome, Request } from '../../../resources/resources.ts';
import { builder } from '../../builder.ts';
import { BrokenAutomationType } from '../automations/broken.ts';
import { parseOrRefuse } from '../../../platform/parse.ts';
import { automationsBrokenBy } from '../../../automations/input-fit.ts';
import { automationsAffectedBy } from '../../../automations/affected.ts';

const optional = { nullable: true } as const;

const FileInput = builder.inputType('FileInput', {
  description: 'One file of a folder that `watchbill export` could have written.',
  fields: (t) => ({
    path: t.string({
      required: true,
      description: 'From the top of its folder, such as `automations/nightly.yaml`.',
    }),
    text: t.string({ required: true }),
  }),
});

const FileSetInput = builder.inputType('FileSetInput', {
  description: 'The files of one folder.',
  fields: (t) => ({
    source: t.string({
      description:
        'A lasting name for the folder. With one, its resources are marked as managed, and can be pruned.',
    }),
    commit: t.string({ description: 'For the audit log.' }),
    files: t.field({ type: [FileInput], required: true }),
  }),
});

const EffectEnum = builder.enumType('ResourceEffect', {
  description:
    'LEFT: it has left its files, and stays. HIDDEN: the caller may not see its kind, so it was not compared. DELETE archives an automation.',
  values: EFFECTS,
});

const ResourceChangeType = builder.objectRef<Change>('ResourceChange').implement({
  description: 'How one resource compares with its file.',
  fields: (t) => ({
    kind: t.string({ resolve: ({ kind }) => kind.name }),
    id: t.exposeID('id', { description: 'Empty when its file is too broken to name one.' }),
    path: t.string({ ...optional, resolve: ({ file, managed }) => file?.path ?? managed?.path }),
    effect: t.expose('effect', { type: EffectEnum }),
    diff: t.string({ description: 'A unified diff, with invisible characters spelt out.', resolve: diffOf }),
    drifted: t.boolean({
      description: 'It was edited or deleted by hand since the last apply, and this undoes that.',
      resolve: ({ hasDrifted }) => Boolean(hasDrifted),
    }),
    note: t.exposeString('note', { ...optional, description: 'Why it stays.' }),
  }),
});

const FileProblemType = builder.objectRef<FileProblem>('FileProblem').implement({
  description: 'Something wrong in a file.',
  fields: (t) => ({
    source: t.exposeString('source', optional),
    path: t.exposeString('path'),
    line: t.exposeInt('line', optional),
    column: t.exposeInt('column', optional),
    node: t.exposeString('node', optional),
    field: t.exposeString('field', optional),
    message: t.exposeString('message'),
  }),
});

const MissingType = builder.objectRef<Missing>('MissingSecret').implement({
  description: 'A secret, credential or model key that the files name, and the installation lacks.',
  fields: (t) => ({
    kind: t.exposeString('kind'),
    name: t.exposeString('name'),
    neededBy: t.exposeStringList('neededBy'),
    command: t.exposeString('command', { description: 'What sets it, after `watchbill`.' }),
  }),
});

const PlanType = builder.objectRef<Outcome>('ResourcePlan').implement({
  description: 'What applying some files does.',
  fields: (t) => ({
    valid: t.exposeBoolean('isValid', { description: 'There are no problems, and nothing is missing.' }),
    applied: t.exposeBoolean('isApplied'),
    etag: t.exposeString('etag', {
      description: 'Give it to `applyFiles`, to apply this plan and no other.',
    }),
    changes: t.field({
      type: [ResourceChangeType],
      description: 'Without those that are unchanged.',
      resolve: ({ changes }) => changes.filter(({ effect }) => effect !== 'NONE'),
    }),
    unchanged: t.int({ resolve: ({ changes }) => changes.filter(({ effect }) => effect === 'NONE').length }),
    problems: t.field({
      type: [FileProblemType],
      resolve: ({ changes, strays }) => fileProblemsOf(changes, strays),
    }),
    missing: t.expose('missing', { type: [MissingType] }),
    affectedAutomations: t.idList({
      description: 'The active and paused automations that use something that changes.',
      resolve: ({ changes }, _args, { services, actor }) =>
        automationsAffectedBy(
          services.db,
          actor,
          changes
            .filter((change) => change.before && differs(change))
            .map(({ kind, id }) => ({ kind: kind.name, id }) as Resource),
        ),
    }),
    brokenAutomations: t.field({
      type: [BrokenAutomationType],
      description:
        'Those, not changed by these files, whose inputs would no longer fit. They do not stop an apply.',
      async resolve({ changes }, _args, { services, actor }) {
        const broken = await automationsBrokenBy(
          services.db,
          actor,
          changes.flatMap(({ document }) => document ?? []),
        );
        const mended = new Set(
          changes.flatMap((change) =>
            change.kind.name === 'automation' && differs(change) ? change.id : [],
          ),
        );
        return broken.filter(({ id }) => !mended.has(id));
      },
    }),
  }),
});

const filesArguments = builder.args((t) => ({
  sets: t.field({ type: [FileSetInput], required: true }),
  prune: t.boolean({
    description: 'Removes what earlier applies of these sources made, and their files no longer have.',
  }),
}));

const line = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,500}$/u, 'Use one line of up to 500 characters.');
const setsSchema = z.array(
  z.object({
    source: line.nullish(),
    commit: line.nullish(),
    files: z.array(z.object({ path: line, text: z.string() })),
  }),
);

function requestOf({ sets, prune }: { sets: unknown; prune?: boolean | null }): Request {
  return {
    prune: Boolean(prune),
    sets: parseOrRefuse(setsSchema, sets).map(({ source, commit, files }) => ({
      source: source ? { name: source, commit } : undefined,
      files,
    })),
  };
}

builder.queryField('planFiles', (t) =>
  t.field({
    type: PlanType,
    description: 'What `applyFiles` would do.',
    authScopes: { may: 'enter' },
    args: filesArguments,
    resolve: (_root, args, { services, actor }) => services.resources.plan(actor, requestOf(args)),
  }),
);

builder.mutationField('applyFiles', (t) =>
  t.field({
    type: PlanType,
    description: 'Saves all that differs, or nothing if there is a problem or something is missing.',
    authScopes: { may: 'author' },
    args: {
      ...filesArguments,
      expectedEtag: t.arg.string({
        description: "A plan's. It is refused with `plan_stale` if anything has changed since.",
      }),
    },
    resolve: (_root, args, { services, actor }) =>
      services.resources.apply(actor, requestOf(args), args.expectedEtag),
  }),
);
