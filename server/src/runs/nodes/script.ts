import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { asText, type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { lastDrawing } from '../../platform/terminal-text.ts';
import { LANGUAGES } from '../../ssh/languages.ts';
import { ENV_NAME, ENV_NAME_ADVICE } from '../../ssh/program.ts';
import { MASK } from '../../vault/masker.ts';
import type { Target } from '../../vault/targets.ts';
import { withoutLastNewline } from '../ledger/outputs.ts';
import { type NodeContext, secretOption } from '../node-kind.ts';
import { disconnection, executeScript, type ScriptResult, wasDisconnected } from '../script-execution.ts';
import { targetFields } from '../targets/fields.ts';
import { onServers, type ReachedServer } from '../targets/on-servers.ts';

const GROUP = 'What runs';

const schema = z
  .strictObject({
    kind: z.literal('script'),
    run: z
      .string()
      .optional()
      .meta({
        description: 'Inline source. It is never a template.',
        code: true,
        choice: { group: GROUP, label: 'Write it here' },
      }),
    language: z
      .enum(LANGUAGES)
      .optional()
      .meta({ description: 'The language of `run`; bash by default.', onlyWith: ['run'] }),
    script: z
      .string()
      .optional()
      .meta({
        description: 'The id of a library script.',
        picker: 'script',
        choice: { group: GROUP, label: 'From the library' },
      }),
    ...targetFields,
    env: z
      .record(z.string(), anyJson)
      .default({})
      .meta({ description: 'Environment variables.', template: true, secrets: true }),
    stdin: z.string().optional().meta({
      description: 'What the script reads on its standard input, up to 4 MB.',
      template: true,
      multiline: true,
      secrets: true,
    }),
    sudo: z.boolean().default(false).describe('Run as root through sudo.'),
    parse: z.enum(['json', 'lines']).optional().describe('How to read stdout.'),
    expectDisconnect: z.boolean().default(false).describe('A lost connection is a success, as for a reboot.'),
    secret: secretOption,
    ...nodeOptions,
  })
  .describe('Runs a script over SSH.');

export type ScriptNode = z.infer<typeof schema>;

export const scriptNode = onServers({
  kind: 'script',
  schema,
  survey(node, survey) {
    if ((node.script === undefined) === (node.run === undefined))
      survey.problem(['run'], 'Give either `script` or `run`.');
    if (node.script !== undefined && node.language !== undefined) {
      survey.problem(['language'], 'A library script has its own language.');
    }
    for (const name of Object.keys(node.env)) {
      if (!ENV_NAME.test(name)) survey.problem(['env', name], ENV_NAME_ADVICE);
    }
    survey.uses(['script'], 'script', node.script);
    survey.template(['env'], node.env, { secrets: true });
    survey.template(['stdin'], node.stdin, { secrets: true });
  },
  executeOn: runOnServer,
});

async function runOnServer(
  node: ScriptNode,
  { target, reread }: ReachedServer,
  context: NodeContext,
): Promise<Json> {
  const { ssh } = context.services;
  const script =
    node.script === undefined
      ? { source: node.run ?? '', language: node.language ?? 'bash' }
      : context.run.plan.scripts[node.script];
  if (!script) throw notFound('script', node.script ?? '');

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
    { ...script, env, stdin, target, rereadTarget: reread, sudo, expectDisconnect },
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
