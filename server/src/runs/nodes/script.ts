import { z } from 'zod';
import { LANGUAGES, nodeOptions } from '../../library/document.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { defineNodeKind } from '../node-kind.ts';

const schema = z
  .strictObject({
    kind: z.literal('script'),
    script: z.string().optional().meta({ description: 'The id of a library script.', picker: 'script' }),
    run: z.string().optional().meta({ description: 'Inline source. It is never a template.', code: true }),
    language: z.enum(LANGUAGES).optional().describe('The language of `run`; bash by default.'),
    server: z.string().optional().meta({ description: 'Where it runs.', picker: 'server', template: true }),
    tag: z.string().optional().meta({ description: 'Run on every server with this tag.', picker: 'tag' }),
    concurrency: z.int().min(1).optional().describe('With `tag`, how many servers at a time; 5 by default.'),
    maxFailures: z.int().min(0).optional().describe('With `tag`, how many may fail before no more start.'),
    credential: z
      .string()
      .optional()
      .meta({ description: "In place of the server's own.", picker: 'credential' }),
    env: z
      .record(z.string(), z.json())
      .default({})
      .meta({ description: 'Environment variables.', template: true }),
    sudo: z.boolean().default(false).describe('Run as root through sudo.'),
    parse: z.enum(['json', 'lines']).optional().describe('How to read stdout.'),
    withinTag: z
      .string()
      .optional()
      .meta({ description: 'A templated server must have this tag.', picker: 'tag' }),
    expectDisconnect: z.boolean().default(false).describe('A lost connection is a success, as for a reboot.'),
    ...nodeOptions,
  })
  .describe('Runs a script over SSH.');

export type ScriptNode = z.infer<typeof schema>;

export const scriptNode = defineNodeKind({
  kind: 'script',
  schema,
  survey(node, survey) {
    if ((node.script === undefined) === (node.run === undefined))
      survey.problem(['run'], 'Give either `script` or `run`.');
    if ((node.server === undefined) === (node.tag === undefined))
      survey.problem(['server'], 'Give either `server` or `tag`.');
    if (node.server && isTemplate(node.server) && !node.withinTag) {
      survey.problem(['withinTag'], 'A templated server name must be confined by `withinTag`.');
    }
    survey.uses(['script'], 'script', node.script);
    survey.uses(['server'], 'server', node.server);
    survey.uses(['credential'], 'credential', node.credential);
    survey.template(['server'], node.server);
    survey.template(['env'], node.env, { secrets: true });
  },
  passesOptionsOn: (node) => node.tag !== undefined,
  execute: () => Promise.reject(new AppError('unbuilt', 'Script nodes do not exist yet.')),
});
