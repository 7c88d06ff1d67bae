// The app hides its forms for secrets on a page that came over plain HTTP. This holds even when a page forgets to.

import { serverFitter } from '../library/input-values.ts';
import { AppError } from '../platform/errors.ts';
import { isJsonObject } from '../platform/json.ts';
import { isPrivateWay } from '../platform/private-way.ts';
import { resolveInputs } from '../runs/launch/inputs.ts';
import { documentIn } from '../runs/paths.ts';
import type { Caller } from './caller.ts';
import { parseDefinition } from '../automations/definition.ts';
import type { Rows } from '../access/visible-rows.ts';
import type { Context } from './context.ts';

type Arguments = Record<string, unknown>;

const SECRET_ARGUMENT = /^(passphrase|privateKey|apiKey)$|password$|secret$/i;
/** Secrets whose names do not say so, as `mutation.argument`. A channel's address is all that it takes to post there. */
const OTHER_SECRETS = new Set(['saveSecret.value', 'saveChannel.url', 'submitRunIntent.inputs']);

/** Sent by a page that is no secure context, by the browser's own rule. A script has no origin, and is not judged. */
export function isInTheClear({ origin }: Caller): boolean {
  if (origin === undefined) return false;
  const url = URL.parse(origin);
  return !url || !isPrivateWay(url);
}

export async function refuseSecrets(mutation: string, args: Arguments, context: Context): Promise<void> {
  const given = Object.entries({ ...args, ...(isJsonObject(args.input) && args.input) });
  const isSecret = (name: string) => SECRET_ARGUMENT.test(name) || OTHER_SECRETS.has(`${mutation}.${name}`);
  if (given.some(([name, value]) => value && isSecret(name)) || (await typesPassword(args, context))) {
    throw new AppError(
      'insecure_connection',
      'Secrets cannot be entered over plain HTTP. Open Watchbill over HTTPS, or on localhost through an SSH tunnel.',
    );
  }
}

/** Whether a launch has a password among its inputs. A reference to a secret is none. */
async function typesPassword(args: Arguments, { services, rows }: Context): Promise<boolean> {
  if (!isJsonObject(args.inputs)) return false;
  const { workflowId, workflowVersion } = await launchedBy(args, rows);
  if (!workflowId) return false;
  const document = documentIn(await services.library.plan(workflowId, workflowVersion ?? undefined));
  const { typed } = await resolveInputs(document, args.inputs, {
    references: true,
    fitServer: serverFitter(services.db, document.vaults),
  });
  return Object.keys(typed).length > 0;
}

/** A launch names a workflow, a run to repeat, or an automation. */
async function launchedBy(
  { workflowId, runId, id }: Arguments,
  rows: Rows,
): Promise<{ workflowId?: string | null; workflowVersion?: number | null }> {
  if (typeof workflowId === 'string')
    return (await rows.workflow.count({ where: { id: workflowId } })) ? { workflowId } : {};
  if (typeof runId === 'string')
    return (await rows.run.findUnique({ where: { id: runId }, select: { workflowId: true } })) ?? {};
  const automation = typeof id === 'string' && (await rows.automation.findUnique({ where: { id } }));
  return automation ? parseDefinition(automation.definition) : {};
}
