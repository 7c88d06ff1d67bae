import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { lastDrawing } from '../../platform/terminal-text.ts';
import { LANGUAGES } from '../../ssh/languages.ts';
import { ENV_NAME, ENV_NAME_ADVICE } from '../../ssh/program.ts';
import { MASK } from '../../vault/masker.ts';
import type { Target } from '../../vault/targets.ts';
import { withoutLastNewline } from '../ledger/outputs.ts';
import { defineNodeKind, type Gathered, type NodeContext, secretOption } from '../node-kind.ts';
import { disconnection, executeScript, type ScriptResult, wasDisconnected } from '../script-execution.ts';

const DEFAULT_CONCURRENCY = 5;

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
      .record(z.string(), anyJson)
      .default({})
      .meta({ description: 'Environment variables.', template: true }),
    stdin: z.string().optional().meta({
      description: 'What the script reads on its standard input, up to 4 MB.',
      template: true,
      multiline: true,
    }),
    sudo: z.boolean().default(false).describe('Run as root through sudo.'),
    parse: z.enum(['json', 'lines']).optional().describe('How to read stdout.'),
    withinTag: z
      .string()
      .optional()
      .meta({ description: 'A templated server must have this tag.', picker: 'tag' }),
    expectDisconnect: z.boolean().default(false).describe('A lost connection is a success, as for a reboot.'),
    secret: secretOption,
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
    for (const field of ['tag', 'withinTag'] as const) {
      if (isTemplate(node[field] ?? '')) survey.problem([field], 'A tag cannot be a template.');
    }
    for (const field of ['concurrency', 'maxFailures'] as const) {
      if (node[field] !== undefined && node.tag === undefined) {
        survey.problem([field], `\`${field}\` applies only with \`tag\`.`);
      }
    }
    if (node.script !== undefined && node.language !== undefined) {
      survey.problem(['language'], 'A library script has its own language.');
    }
    for (const name of Object.keys(node.env)) {
      if (!ENV_NAME.test(name)) survey.problem(['env', name], ENV_NAME_ADVICE);
    }
    survey.uses(['script'], 'script', node.script);
    survey.uses(['server'], 'server', node.server);
    survey.uses(['credential'], 'credential', node.credential);
    survey.template(['server'], node.server);
    survey.template(['env'], node.env, { secrets: true });
    survey.template(['stdin'], node.stdin, { secrets: true });
  },
  hasOutsideEffect: async () => true,
  passesOptionsOn: (node) => node.tag !== undefined,
  execute: (node, context) =>
    node.tag === undefined ? runOnServer(node, context) : runOnTag(node, node.tag, context),
});

async function runOnTag(node: ScriptNode, tag: string, context: NodeContext): Promise<Gathered> {
  const servers = await context.serversTagged(tag);
  // What says when the node runs, and what its failure means, stays with the whole.
  const { tag: _tag, concurrency, maxFailures, always, undoes, onError, name, position, ...each } = node;
  const children = servers.map(({ displayName, qualifiedName }) => ({
    key: displayName,
    node: { ...each, server: qualifiedName },
  }));
  return context.fanOut({
    count: children.length,
    childAt: (index) => children[index] as (typeof children)[number],
    concurrency: concurrency ?? DEFAULT_CONCURRENCY,
    maxFailures: maxFailures ?? 0,
    isKeyed: true,
  });
}

async function runOnServer(node: ScriptNode, context: NodeContext): Promise<Json> {
  const { ssh } = context.services;
  const script =
    node.script === undefined
      ? { source: node.run ?? '', language: node.language ?? 'bash' }
      : context.run.plan.scripts[node.script];
  if (!script) throw notFound('script', node.script ?? '');

  const rereadTarget = () => targetOf(node, context);
  const target = await rereadTarget();
  context.report({
    inputs: {
      server: target.displayName,
      credential: target.login?.credential ?? null,
      env: envOf(context.render(node.env, 'people')),
      ...(node.stdin !== undefined && { stdin: asText(context.render(node.stdin, 'people')) }),
    },
  });

  const env = envOf(context.render(node.env, 'machine'));
  const stdin = asText(context.render(node.stdin ?? '', 'machine'));
  const { sudo, expectDisconnect } = node;
  const result = await executeScript(
    ssh,
    { ...script, env, stdin, target, rereadTarget, sudo, expectDisconnect },
    context,
  );
  if (result.exitCode !== null) context.report({ exitCode: result.exitCode });
  if (wasDisconnected(result)) {
    if (!expectDisconnect) throw disconnection(target);
  } else if (result.exitCode !== 0) throw failure(result, target);

  if (!result.outputDropped) return parseOutput(withoutLastNewline(await context.printed()), node, context);
  context.report({ outputDropped: result.outputDropped });
  return null;
}

async function targetOf(node: ScriptNode, context: NodeContext): Promise<Target> {
  const target = await context.services.vault.target(
    asText(context.render(node.server ?? null)),
    node.credential,
  );
  if (node.withinTag === undefined || target.tags.includes(node.withinTag)) return target;
  throw new AppError(
    'server_outside_tag',
    `${target.displayName} does not have the tag "${node.withinTag}", to which this node is confined.`,
    { final: true },
  );
}

function envOf(rendered: Json): Record<string, string> {
  return Object.fromEntries(
    Object.entries(rendered as JsonObject).map(([name, value]) => [name, asText(value)]),
  );
}

function failure({ exitCode, signal, stderrTail }: ScriptResult, { displayName }: Target): AppError {
  const how =
    exitCode === null
      ? `was killed by ${signal}`
      : `ended with exit code ${exitCode}${signal ? ` (${signal})` : ''}`;
  const lastLine = lastDrawing(stderrTail).trim().split('\n').at(-1)?.slice(-300);
  return new AppError(
    'script_failed',
    `The script ${how} on ${displayName}${lastLine ? `: ${lastLine}` : '.'}`,
  );
}

function parseOutput(stdout: string, { parse, secret }: ScriptNode, { masker }: NodeContext): Json {
  if (parse === undefined) return stdout;
  if (parse === 'lines') return stdout === '' ? [] : stdout.split(/\r?\n/);
  try {
    return parseJson(stdout.trim());
  } catch {
    // JSON.parse's own message quotes a few characters, which could be part of a secret.
    const start = JSON.stringify(secret ? MASK : masker.text(stdout).slice(0, 120));
    throw new AppError(
      'invalid_output',
      `With \`parse: json\`, stdout must be one JSON value, but it starts ${start}.`,
    );
  }
}
