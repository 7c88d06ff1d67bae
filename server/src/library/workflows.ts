import { audit } from '../access/audit.ts';
import { demandOn } from '../access/visible-rows.ts';
import { demandUnused, granteeIdOf, takeOverAutomations } from '../access/reach.ts';
import { demand, may } from '../access/policy.ts';
import { ensureFolder } from '../access/folders.ts';
import { lockLibrary } from '../access/rights.ts';
import { v7 as uuid } from 'uuid';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Workflow } from '../platform/generated/prisma/client.ts';
import { storableText } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import { recordUsage } from '../platform/usage.ts';
import type { WorkflowDocument } from './document.ts';
import type { CatalogDeps } from './validation/catalog.ts';
import { invalidWorkflow } from './validation/problems.ts';
import { validateTogether, type Validation } from './validation/validate.ts';
import { withFolder } from './with-folder.ts';
import { refuseIfStale, type VersionPrecondition } from './writing.ts';

export interface WorkflowInput extends VersionPrecondition {
  /** YAML or JSON text. It is kept as written, comments included. */
  document: string;
}

/** Things that do not exist yet, but will be saved together with the document. */
interface Unsaved {
  unsavedScripts?: string[];
  unsavedAgents?: string[];
  /** As text. */
  unsavedWorkflows?: string[];
}

export interface Workflows {
  /** Reports every problem, also those that saving it would cause in its parents. It writes nothing. */
  validate(actor: Actor, text: string, unsaved?: Unsaved, store?: Store): Promise<Validation>;
  validateAll(store: Store, actor: Actor, texts: string[], unsaved?: Unsaved): Promise<Validation[]>;
  /** Throws `invalid_workflow` or `version_conflict`. It sees whatever `tx` has saved so far. */
  saveWorkflow(tx: Store, actor: Actor, input: WorkflowInput, unsaved?: Unsaved): Promise<Workflow>;
  /** Saves what `validateAll` has found valid in this transaction, under the library's lock. */
  saveValidated(
    tx: Store,
    actor: Actor,
    validations: (Validation & VersionPrecondition)[],
  ): Promise<Workflow[]>;
  /** Saves an old version again, as the newest. The workflow stays in the folder that it is in now. */
  restoreWorkflow(
    tx: Store,
    actor: Actor,
    id: string,
    version: number,
    precondition?: VersionPrecondition,
  ): Promise<Workflow>;
  deleteWorkflow(tx: Store, actor: Actor, id: string): Promise<void>;
}

type Deps = CatalogDeps & Pick<Platform, 'db' | 'feed' | 'clock'>;

export function createWorkflows(deps: Deps): Workflows {
  async function validateAll(
    store: Store,
    actor: Actor,
    texts: string[],
    unsaved: Unsaved = {},
  ): Promise<Validation[]> {
    const { unsavedScripts: scripts, unsavedAgents: agents, unsavedWorkflows = [] } = unsaved;
    const others = unsavedWorkflows.filter((text) => !texts.includes(text));
    // Someone who sees all and edits nothing is asking whether an operator could save it.
    const isGrantee = !may(actor, 'operate') && (may(actor, 'author') || !may(actor, 'observe'));
    const pending = { scripts, agents, grantee: isGrantee ? actor : undefined };
    const results = await validateTogether(deps, store, [...texts, ...others], pending);
    return results.slice(0, texts.length);
  }

  const saveValidated: Workflows['saveValidated'] = async (tx, actor, validations) => {
    demand(actor, 'author');
    const saved: Workflow[] = [];
    for (const { id, document, text, problems, refusal, uses, ...precondition } of validations) {
      if (!document) throw refusal ?? invalidWorkflow(id, problems);
      const version = { ...precondition, document: text, granteeId: granteeIdOf(actor) };
      const workflow = await storeVersion(deps, tx, actor, version, document);
      const thing = { kind: 'workflow', id: workflow.id } as const;
      await recordUsage(tx, thing, uses);
      await takeOverAutomations(deps.feed, tx, actor, thing);
      const verb = workflow.version === 1 ? 'created' : 'saved';
      await audit(tx, actor, {
        verb,
        kind: 'workflow',
        target: workflow,
        detail: `version ${workflow.version}`,
      });
      saved.push(workflow);
    }
    return saved;
  };

  const saveWorkflow: Workflows['saveWorkflow'] = async (
    tx,
    actor,
    { document, ...precondition },
    unsaved,
  ) => {
    demand(actor, 'author');
    await lockLibrary(tx);
    const [validation] = await validateAll(tx, actor, [document], unsaved);
    return (
      await saveValidated(tx, actor, [{ ...precondition, ...(validation as Validation) }])
    )[0] as Workflow;
  };

  return {
    validate: async (actor, text, unsaved, store = deps.db) =>
      (await validateAll(store, actor, [text], unsaved))[0] as Validation,
    validateAll,
    saveWorkflow,
    saveValidated,
    async restoreWorkflow(tx, actor, id, version, precondition) {
      await lockLibrary(tx);
      await demandOn(tx, actor, 'EDIT', { kind: 'workflow', id });
      const old = await tx.prisma.workflowVersion.findFirst({
        where: { workflowId: id, version },
        include: { workflow: true },
      });
      if (!old) throw notFound(`version ${version} of the workflow`, id);
      const document = withFolder(old.document, old.workflow.folder ?? undefined);
      return saveWorkflow(tx, actor, { ...precondition, document });
    },
    async deleteWorkflow(tx, actor, id) {
      await lockLibrary(tx);
      await demandOn(tx, actor, 'EDIT', { kind: 'workflow', id });
      await demandUnused(tx, actor, { kind: 'workflow', id });
      const workflow = await tx.prisma.workflow.findUnique({ where: { id } });
      if (!workflow) throw notFound('workflow', id);
      await tx.prisma.workflow.deleteMany({ where: { id } });
      await audit(tx, actor, { verb: 'deleted', kind: 'workflow', target: workflow });
      await recordUsage(tx, { kind: 'workflow', id }, []);
      deps.feed.publish(tx, 'workflows', id);
    },
  };
}

/** Adds a version with no checks on its content. Hold the library's lock. */
export async function storeVersion(
  { feed, clock }: Pick<Platform, 'feed' | 'clock'>,
  tx: Store,
  actor: Actor,
  { document: text, granteeId, ...precondition }: WorkflowInput & { granteeId: string | null },
  document: WorkflowDocument,
): Promise<Workflow> {
  const { id } = document;
  const old = await tx.prisma.workflow.findUnique({ where: { id } });
  refuseIfStale('workflow', id, old, precondition);
  const head = {
    name: document.name,
    description: document.description ? storableText(document.description) : null,
    folder: await ensureFolder(feed, tx, document.folder),
    nodeCount: document.nodes.length,
    version: (old?.version ?? 0) + 1,
    versionId: uuid(),
    updatedAt: clock.now(),
  };
  const workflow = await tx.prisma.workflow.upsert({ where: { id }, create: { id, ...head }, update: head });
  await tx.prisma.workflowVersion.create({
    select: { id: true },
    data: {
      id: head.versionId,
      workflowId: id,
      version: head.version,
      document: text,
      graph: JSON.stringify(document),
      authorId: actor.id,
      granteeId,
      createdAt: head.updatedAt,
    },
  });
  feed.publish(tx, 'workflows', id);
  return workflow;
}
