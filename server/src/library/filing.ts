import type { Actor } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { folderSchema } from '../access/folder-path.ts';
import { demandIn } from '../access/policy.ts';
import { demandMove } from '../access/reach.ts';
import { lockLibrary } from '../access/rights.ts';
import { demandOn } from '../access/visible-rows.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Workflow } from '../platform/generated/prisma/client.ts';
import { parseJson } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { WorkflowDocument } from './document.ts';
import { withFolder } from './with-folder.ts';
import { storeVersion } from './workflows.ts';

type Deps = Pick<Platform, 'feed' | 'clock'>;

export async function moveWorkflow(
  deps: Deps,
  tx: Store,
  actor: Actor,
  id: string,
  written: string | null,
): Promise<Workflow> {
  const folder = parseOrRefuse(folderSchema, written ?? '') || undefined;
  await lockLibrary(tx);
  await demandOn(tx, actor, 'EDIT', { kind: 'workflow', id });
  demandIn(actor, 'EDIT', folder);
  await demandMove(tx, actor, [{ kind: 'workflow', id }]);
  const workflow = await tx.prisma.workflow.findUnique({ where: { id } });
  if (!workflow) throw notFound('workflow', id);
  if ((workflow.folder ?? undefined) === folder) return workflow;
  const detail = `from ${workflow.folder ?? 'the top level'} to ${folder ?? 'the top level'}`;
  await audit(tx, actor, { verb: 'moved', kind: 'workflow', target: workflow, detail });
  return refileWorkflow(deps, tx, actor, workflow, folder);
}

/** A workflow's folder is part of its document, so a move is a new version that differs in that field alone. */
export async function refileWorkflow(
  deps: Deps,
  tx: Store,
  actor: Actor,
  { versionId }: Workflow,
  folder: string | undefined,
): Promise<Workflow> {
  const { graph, granteeId, ...old } = await tx.prisma.workflowVersion.findUniqueOrThrow({
    where: { id: versionId },
  });
  const document = { ...parseJson<WorkflowDocument>(graph), folder };
  return storeVersion(deps, tx, actor, { document: withFolder(old.document, folder), granteeId }, document);
}
