import type { VaultNames } from '../vault/targets.ts';
import type { Workflow } from '../platform/generated/prisma/client.ts';
import type { Actor } from '../access/actor.ts';
import pLimit from 'p-limit';
import type { Agents } from '../agents/agents.ts';
import type { ToolRegistry } from '../agents/tool.ts';
import type { Store } from '../platform/database.ts';
import type { JsonObject } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import type { Vault } from '../vault/vault.ts';
import type { NodeBody } from './document.ts';
import { moveWorkflow } from './filing.ts';
import { createFolders, type Folders } from './folders.ts';
import { optionsOf } from './input-values.ts';
import { describeKind, type NodeKindDescription, workflowJsonSchema } from './json-schema.ts';
import type { Reference } from './liquid/compile.ts';
import type { FieldPath, InputDeclaration, NodeShape } from './node-shape.ts';
import { createPlanner, type Planner } from './planner.ts';
import { restoreRoundedNumbers } from './rounded-versions.ts';
import { createScripts, type Scripts } from './scripts.ts';
import type { CatalogDeps } from './validation/catalog.ts';
import { factsOf } from './validation/facts.ts';
import { createWorkflows, type Workflows } from './workflows.ts';

/** What a node's templates and conditions read, its body's included. */
interface NodeReads {
  /** With `name: null`, all of them, as in `{{ inputs | json }}`. */
  inputs: { name: string | null; field: FieldPath }[];
  /** The other nodes whose results it reads, with the same meaning of null. */
  nodes: { name: string | null; field: FieldPath }[];
  secrets: { name: string; field: FieldPath }[];
  variables: { name: string; field: FieldPath }[];
  previous: boolean;
  startedBy: boolean;
  server: boolean;
  /** Every path that starts with `nodes` or `previous`. */
  results: Reference['path'][];
}

export interface Library extends Planner, Workflows, Scripts, Folders {
  moveWorkflow(tx: Store, actor: Actor, id: string, folder: string | null): Promise<Workflow>;
  readsOf(node: NodeBody): NodeReads;
  /** What a form offers for an input. Whoever may see the input may see these. */
  optionsOf(input: InputDeclaration, vaults: VaultNames): Promise<string[] | null>;
  /** A transaction for a change to the library. Changes take turns, and these wait without holding a connection. */
  change<T>(work: (tx: Store) => Promise<T>): Promise<T>;
  nodeKinds(): NodeKindDescription[];
  jsonSchema(): JsonObject;
}

type Deps = Platform &
  Pick<CatalogDeps, 'automationSchema'> & {
    vault: Vault;
    agents: Agents;
    tools: ToolRegistry;
    nodeShapes: NodeShape[];
  };

export async function createLibrary({ nodeShapes, ...parts }: Deps): Promise<Library> {
  const deps = { ...parts, shapes: new Map(nodeShapes.map((shape) => [shape.kind, shape])) };
  await restoreRoundedNumbers(deps.db, deps.shapes);
  const inTurn = pLimit(1);
  let kinds: NodeKindDescription[] | undefined;
  let schema: JsonObject | undefined;

  return {
    ...createPlanner(deps),
    ...createWorkflows(deps),
    ...createScripts(deps),
    ...createFolders(deps),
    moveWorkflow: (tx, actor, id, folder) => moveWorkflow(deps, tx, actor, id, folder),
    change: (work) => inTurn(() => deps.db.transaction(work)),
    nodeKinds: () => (kinds ??= nodeShapes.map(describeKind)),
    jsonSchema: () => (schema ??= workflowJsonSchema(nodeShapes)),
    optionsOf: (input, vaults) => optionsOf(deps.db, input, vaults),
    readsOf(node) {
      const { reads } = factsOf(node, deps.shapes);
      const under = (root: string) => reads.filter(({ path }) => path[0] === root);
      const named = (root: string) =>
        under(root).map(({ path, field }) => ({ name: path[1]?.toString() ?? null, field }));
      return {
        inputs: named('inputs'),
        nodes: named('nodes'),
        secrets: under('secrets').map(({ path, field }) => ({ name: String(path[1]), field })),
        variables: under('vars').map(({ path, field }) => ({ name: String(path[1]), field })),
        previous: under('previous').length > 0,
        startedBy: named('run').some(({ name }) => name === null || name === 'startedBy'),
        server: under('server').length > 0,
        results: [...under('nodes'), ...under('previous')].map(({ path }) => path),
      };
    },
  };
}
