// How a node says which servers it means. Every kind that reaches servers has these fields, with these rules.
import { z } from 'zod';
import type { FieldPath, Survey } from '../../library/node-shape.ts';
import { isTemplate } from '../../library/templates.ts';
import { selectorProblem } from '../../vault/selector.ts';
import { paceFields } from '../pace.ts';

/** It has one of `server`, `tag` and `servers`. Any of those may be a template, and `withinTag` then confines it. */
export interface NodeTarget {
  server?: string;
  tag?: string;
  servers?: string | string[];
  withinTag?: string;
  credential?: string;
}

export const CHOOSING_FIELDS = ['server', 'tag', 'servers'] as const;

const GROUP = 'Where it runs';
const onSeveral = { onlyWith: ['tag', 'servers'] };

/** A kind spreads these into its schema. */
export const targetFields = {
  server: z
    .string()
    .optional()
    .meta({
      description: 'Where it runs.',
      picker: 'server',
      template: true,
      choice: { group: GROUP, label: 'One server' },
    }),
  tag: z
    .string()
    .optional()
    .meta({
      description: 'Run on every server that matches a tag, or a selector such as `web & !canary`.',
      picker: 'tag',
      template: true,
      choice: { group: GROUP, label: 'All with a tag' },
    }),
  servers: z
    .union([z.array(z.string()).min(1), z.string()], 'This must be a list of names.')
    .optional()
    .meta({
      description: 'Run on these servers, in this order: a list of names, or a template that gives one.',
      template: true,
      choice: { group: GROUP, label: 'A list' },
    }),
  withinTag: z.string().optional().meta({
    description: 'A tag or selector. A template can choose only among the servers that match it.',
    picker: 'tag',
    confines: CHOOSING_FIELDS,
  }),
  batches: paceFields.batches.meta({ ...paceFields.batches.meta(), ...onSeveral }),
  concurrency: paceFields.concurrency.meta({
    description: 'How many servers at a time: 5 by default, or with `batches` a whole batch.',
    template: true,
    ...onSeveral,
  }),
  maxFailures: paceFields.maxFailures.meta({ ...paceFields.maxFailures.meta(), ...onSeveral }),
  credential: z
    .string()
    .optional()
    .meta({ description: "In place of the server's own.", picker: 'credential' }),
};

export function isOnSeveral({ tag, servers }: NodeTarget): boolean {
  return tag !== undefined || servers !== undefined;
}

export function isTemplated({ server = '', tag = '', servers = [] }: NodeTarget): boolean {
  return [server, tag, servers].flat().some(isTemplate);
}

/** `at` is where the target's fields are in the node. */
export function surveyTarget(target: NodeTarget, survey: Survey, at: FieldPath = []): void {
  const { server, tag, servers, withinTag, credential } = target;
  const problem = (field: string, message: string | undefined) => {
    if (message) survey.problem([...at, field], message);
  };

  for (const field of CHOOSING_FIELDS) survey.template([...at, field], target[field]);
  survey.uses([...at, 'server'], 'server', server);
  survey.uses([...at, 'credential'], 'credential', credential);
  if (tag !== undefined || withinTag !== undefined) survey.picksServers();
  if (Array.isArray(servers)) {
    servers.forEach((name, index) => survey.uses([...at, 'servers', index], 'server', name));
  } else if (servers !== undefined && !isTemplate(servers)) {
    problem('servers', 'Write a list, such as [web-1, web-2], or a template that gives one.');
  }
  if (tag !== undefined && !isTemplate(tag)) problem('tag', selectorProblem(tag));
  if (withinTag !== undefined) {
    problem(
      'withinTag',
      isTemplate(withinTag) ? '`withinTag` cannot be a template.' : selectorProblem(withinTag),
    );
  } else if (isTemplated(target)) {
    const what = tag === undefined ? 'server name' : 'tag';
    problem('withinTag', `A templated ${what} must be confined by \`withinTag\`.`);
  }
}
