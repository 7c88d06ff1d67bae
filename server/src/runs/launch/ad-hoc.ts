// An ad-hoc run is a workflow of one script node that is never saved. Its servers are fixed by name when it is launched,
// so it runs, and re-runs, on those that were shown, whatever happens to their tags.
import { z } from 'zod';
import { usableVaults } from '../../access/policy.ts';
import { MAX_DOCUMENT_BYTES, type WorkflowDocument } from '../../library/document.ts';
import { durationSchema } from '../../platform/duration.ts';
import { AppError } from '../../platform/errors.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { LANGUAGES } from '../../ssh/languages.ts';
import type { ServerSummary } from '../../vault/targets.ts';
import type { ScriptNode } from '../nodes/script.ts';
import type { AdHocRequest, RunOrigin } from '../run-request.ts';
import { findServers } from '../targets/find-servers.ts';
import { AD_HOC_NODE, namesInWords } from '../words.ts';
import type { Draft, DraftDeps, DraftOptions } from './draft.ts';

const USUAL_CONCURRENCY = 50;

const optional = <Value>(schema: z.ZodType<Value>) =>
  schema.nullish().transform((value) => value ?? undefined);

const adHocSchema = z
  .object({
    run: z
      .string()
      .regex(/\S/, 'Give a command or a script.')
      .refine((source) => Buffer.byteLength(source) <= MAX_DOCUMENT_BYTES, 'A script is at most 1 MB.'),
    language: optional(z.enum(LANGUAGES)),
    tag: optional(z.string()),
    servers: optional(z.array(z.string()).min(1, 'Name at least one server.')),
    expectedServers: optional(z.array(z.string())),
    sudo: optional(z.boolean()),
    concurrency: optional(z.int().min(1)),
    timeout: optional(durationSchema),
  })
  .refine(
    ({ tag, servers }) => (tag === undefined) !== (servers === undefined),
    'Give either `tag` or `servers`.',
  );

export type AdHoc = z.output<typeof adHocSchema>;
export type AdHocInput = Omit<z.input<typeof adHocSchema>, 'language'> & { language?: string | null };

export function adHocRequest(input: AdHocInput, origin: RunOrigin): AdHocRequest {
  return { ...origin, adHoc: parseOrRefuse(adHocSchema, input) };
}

export async function draftAdHoc(
  { library, vault }: DraftDeps,
  request: AdHocRequest,
  { grantee }: DraftOptions,
): Promise<Draft> {
  const { tag, servers: named, expectedServers, sudo = false, ...script } = request.adHoc;
  const vaults = grantee && usableVaults(grantee);
  const servers = await findServers(vault.within(vaults), { tag, servers: named });
  if (expectedServers) refuseIfOthers(servers, expectedServers);
  const node: ScriptNode & { id: string } = {
    id: AD_HOC_NODE,
    kind: 'script',
    ...script,
    servers: servers.map(({ qualifiedName }) => qualifiedName),
    concurrency: script.concurrency ?? USUAL_CONCURRENCY,
    maxFailures: '100%',
    sudo,
    env: {},
    expectDisconnect: false,
  };
  const where =
    tag?.replaceAll(/\s+/g, ' ').trim() ??
    namesInWords(
      servers.map(({ name }) => name),
      3,
    );
  const name = `${sudo ? 'sudo ' : ''}${programOf(script.run)} on ${where}`.slice(0, 200);
  return {
    origin: request,
    plan: await library.planUnsaved(
      { id: 'ad-hoc', name, vaults: vaults?.slice(), nodes: [node], edges: [] },
      grantee?.id ?? null,
    ),
    workflowId: null,
    scriptId: null,
    inputs: { values: {}, typed: {}, problems: [] },
    trigger: { kind: request.source.toLowerCase(), input: null, prompt: null, payload: tag ? { tag } : null },
    setting: {},
  };
}

export function isAdHoc(run: { workflowId: string | null; scriptId: string | null }): boolean {
  return run.workflowId === null && run.scriptId === null;
}

export function adHocNodeIn({ nodes }: WorkflowDocument): ScriptNode & { run: string; servers: string[] } {
  return nodes[0] as unknown as ReturnType<typeof adHocNodeIn>;
}

/** The run's name is in lists and in the audit log, so it has no arguments or assignments: they may be passwords. */
function programOf(source: string): string {
  return /^([\w./-]{1,60})(?: .*)?$/.exec(source.trim())?.[1] ?? 'script';
}

function refuseIfOthers(servers: ServerSummary[], expected: string[]): void {
  const [now, shown] = [new Set(servers.map(({ qualifiedName }) => qualifiedName)), new Set(expected)];
  const changes = [
    ...[...now.difference(shown)].map((name) => `${name} has joined`),
    ...[...shown.difference(now)].map((name) => `${name} has left`),
  ];
  if (changes.length === 0) return;
  throw new AppError(
    'servers_changed',
    `The servers are no longer those that were shown: ${namesInWords(changes, 5)}. Nothing was run. Check them again.`,
  );
}
