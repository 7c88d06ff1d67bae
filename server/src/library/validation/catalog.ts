import type { Agents } from '../../agents/agents.ts';
import type { VaultNames } from '../../vault/targets.ts';
import type { Vault } from '../../vault/vault.ts';
import { objectionToUsing } from '../../access/reach.ts';
import type { Actor } from '../../access/actor.ts';
import type { z } from 'zod';
import type { Tool } from '../../agents/tool.ts';
import type { Store } from '../../platform/database.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { parseJson } from '../../platform/json.ts';
import type { Resource, ResourceKind } from '../../platform/usage.ts';
import type { NodeBody, WorkflowDocument } from '../document.ts';
import { type ServerFitter, serverFitter } from '../input-values.ts';
import type { InputDeclaration } from '../node-shape.ts';
import { currentVersions, type VersionReader } from '../versions.ts';
import { factsOf } from './facts.ts';
import type { Shapes } from './structure.ts';

/** What a parent needs to know of a workflow. */
export interface Outline {
  inputs: Map<string, InputDeclaration>;
  children: Set<string>;
}

/** What exists outside a document. It looks each thing up once, so make one for each validation. */
export interface Catalog {
  automationSchema: z.ZodType;
  workflow(id: string): Promise<Outline | undefined>;
  tool(name: string): Promise<Tool | undefined>;
  fitServer(vaults: VaultNames): ServerFitter;
  /** The id that its usage is recorded under, or why it cannot be used. */
  resolve(kind: ResourceKind, name: string, vaults: VaultNames): Promise<string | AppError>;
  /** Why the person who is editing may not use it. */
  barrierTo(resource: Resource): Promise<string | undefined>;
}

export interface CatalogDeps {
  shapes: Shapes;
  /** What `automationDefaults` must fit. The root hands it down from the automations. */
  automationSchema: z.ZodType;
  vault: Pick<Vault, 'qualify'>;
  agents: Pick<Agents, 'exists' | 'get' | 'skills'>;
  tools: { find(name: string, store: Store): Promise<Tool | undefined> };
}

/** Things that are being saved together with the document. They hide stored ones with the same id. */
export interface Pending {
  workflows?: ReadonlyMap<string, Outline>;
  scripts?: readonly string[];
  agents?: readonly string[];
  /** Set when whoever saves them reaches only what is granted. */
  grantee?: Actor;
}

export function createCatalog(
  { shapes, automationSchema, vault, agents, tools }: CatalogDeps,
  store: Store,
  pending: Pending = {},
  versions: VersionReader = currentVersions(store),
): Catalog {
  const lookups = new Map<string, Promise<unknown>>();

  function once<T>(key: string, lookUp: () => Promise<T>): Promise<T> {
    if (!lookups.has(key)) lookups.set(key, lookUp());
    return lookups.get(key) as Promise<T>;
  }

  async function storedOutline(id: string): Promise<Outline | undefined> {
    const stored = await versions.workflow(id);
    if (!stored) return undefined;
    const { nodes } = parseJson<WorkflowDocument>(stored.graph);
    return outlineOf(
      nodes.map((body) => ({ id: body.id, body })),
      shapes,
    );
  }

  async function barrierTo({ kind, id }: Resource): Promise<string | undefined> {
    const isPending =
      kind === 'script' ? pending.scripts?.includes(id) : kind === 'workflow' && pending.workflows?.has(id);
    if (!pending.grantee || isPending || id.includes('\0')) return undefined;
    return (await objectionToUsing(store, pending.grantee, [{ kind, id }]))?.message;
  }

  async function resolve(kind: ResourceKind, name: string, vaults: VaultNames): Promise<string> {
    // Postgres refuses even to compare text that holds NUL.
    if (name.includes('\0')) throw notFound(kind, name);
    if (kind === 'server' || kind === 'credential' || kind === 'secret' || kind === 'variable')
      return vault.qualify(kind, name, store, vaults);
    if (kind === 'script' && (pending.scripts?.includes(name) || (await versions.script(name)))) return name;
    if (kind === 'agent' && (pending.agents?.includes(name) || (await agents.exists(name, store))))
      return name;
    throw notFound(kind, name);
  }

  return {
    automationSchema,
    workflow: (id) => once(`workflow ${id}`, async () => pending.workflows?.get(id) ?? storedOutline(id)),
    tool: (name) => once(`tool ${name}`, () => tools.find(name, store)),
    fitServer: (vaults) => serverFitter(store, vaults),
    barrierTo: (resource) => once(`barrier ${resource.kind} ${resource.id}`, () => barrierTo(resource)),
    resolve: (kind, name, vaults) =>
      once(JSON.stringify([kind, name, vaults]), () =>
        resolve(kind, name, vaults).catch((error: unknown) => {
          if (error instanceof AppError) return error;
          throw error;
        }),
      ),
  };
}

export function outlineOf(nodes: { id?: string; body?: NodeBody }[], shapes: Shapes): Outline {
  const outline: Outline = { inputs: new Map(), children: new Set() };
  for (const { id, body } of nodes) {
    if (id === undefined || !body) continue;
    const { input, subgraphs } = factsOf(body, shapes);
    if (input) outline.inputs.set(id, input);
    for (const { name } of subgraphs) outline.children.add(name);
  }
  return outline;
}
