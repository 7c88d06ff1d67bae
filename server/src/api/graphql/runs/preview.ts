import type { EarlierAnswer } from '../../../runs/launch/kept-answers.ts';
import type { PreviewField, PreviewTarget, RunPreview } from '../../../runs/launch/preview.ts';
import { builder, FailureType } from '../../builder.ts';
import { INPUT_OPTIONS } from '../library/shared.ts';

const PreviewTargetType = builder.objectRef<PreviewTarget>('PreviewTarget').implement({
  description: "The servers that a node would reach. `[*]` in a path stands for each of a map's items.",
  fields: (t) => ({
    path: t.exposeString('path'),
    field: t.exposeString('field', {
      nullable: true,
      description: 'The field that names them, unless they are the servers that the node runs on.',
    }),
    servers: t.exposeStringList('servers', { description: 'Without those that keep their results.' }),
    credentials: t.exposeStringList('credentials'),
    timeout: t.exposeString('timeout'),
    decidedAtRunTime: t.exposeBoolean('decidedAtRunTime', {
      description: 'A template chooses them. `servers` has what it gives, where that can be told already.',
    }),
  }),
});

const PreviewFieldType = builder.objectRef<PreviewField>('PreviewField').implement({
  description: 'One input, as a form shows it.',
  fields: (t) => ({
    id: t.exposeID('id'),
    type: t.exposeString('type', { description: 'text, number, boolean, json, password or server.' }),
    label: t.exposeString('label'),
    description: t.exposeString('description', { nullable: true }),
    options: t.exposeStringList('options', { nullable: true, description: INPUT_OPTIONS }),
    pattern: t.exposeString('pattern', { nullable: true }),
    min: t.expose('min', { type: 'JSON', nullable: true }),
    max: t.expose('max', { type: 'JSON', nullable: true }),
    problem: t.exposeString('problem', {
      nullable: true,
      description: 'Why the value that it was given is refused.',
    }),
    value: t.expose('value', {
      type: 'JSON',
      nullable: true,
      description: 'A password with a value is `*****`.',
    }),
    missing: t.exposeBoolean('missing', { description: 'It has no usable value yet.' }),
    destinations: t.exposeStringList('destinations', {
      description: 'The nodes and fields that a password goes to.',
    }),
  }),
});

const DerivedValueType = builder.objectRef<RunPreview['derived'][number]>('DerivedValue').implement({
  description: 'A value that goes from an earlier node to a server, such as a variable of a script.',
  fields: (t) => ({
    path: t.exposeString('path'),
    name: t.exposeString('name'),
    template: t.exposeString('template'),
  }),
});

const EarlierAnswerType = builder.objectRef<EarlierAnswer>('EarlierAnswer').implement({
  description: "A person's answer in the earlier run, and what a re-run from failure does with it.",
  fields: (t) => ({
    path: t.exposeString('path'),
    answeredBy: t.exposeString('answeredBy', { nullable: true, description: "The person's name." }),
    answeredAt: t.expose('answeredAt', { type: 'DateTime', nullable: true }),
    askedAgainBecause: t.exposeString('askedAgainBecause', {
      nullable: true,
      description: 'Null when the answer is kept.',
    }),
  }),
});

export const RunPreviewType = builder.objectRef<RunPreview>('RunPreview').implement({
  description: 'What a run would do. Making one has no side effects and opens no connection.',
  fields: (t) => ({
    name: t.exposeString('name'),
    nodeCount: t.exposeInt('nodeCount'),
    targets: t.expose('targets', { type: [PreviewTargetType] }),
    inputs: t.expose('inputs', { type: 'JSON', description: 'With passwords as `*****`.' }),
    fields: t.expose('fields', { type: [PreviewFieldType] }),
    derived: t.expose('derived', { type: [DerivedValueType] }),
    kept: t.exposeStringList('kept', {
      description: 'In a re-run from failure, the paths that keep their results.',
    }),
    toRun: t.exposeStringList('toRun', { description: 'The top-level nodes that keep no result.' }),
    earlierAnswers: t.expose('earlierAnswers', { type: [EarlierAnswerType] }),
    notRepeatable: t.exposeStringList('notRepeatable', {
      description: 'Paths that an automation would not retry.',
    }),
    ready: t.exposeBoolean('ready'),
    blockers: t.expose('blockers', { type: [FailureType] }),
  }),
});
