import { lockLibrary } from '../access/rights.ts';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Workflow } from '../platform/generated/prisma/client.ts';
import { parseJson } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { WorkflowDocument } from './document.ts';
import { folderSchema } from '../access/folder-path.ts';
import type { FolderContents } from './folders.ts';
import { withFolder } from './with-folder.ts';
import { storeVersion } from './workflows.ts';

export interface Filing {
  /** A workflow's folder is part of its document, so a move is a new version that differs in that field alone. */
  moveWorkflow(tx: Store, actor: Actor, id: string, folder: string | null): Promise<Workflow>;
  workflowContents: FolderContents;
}

export function createFiling(deps: Pick<Platform, 'feed' | 'clock'>): Filing {
  const moveWorkflow: Filing['moveWorkflow'] = async (tx, actor, id, written) => {
    const folder = parseOrRefuse(folderSchema, written ?? '') || undefined;
    await lockLibrary(tx);
    const workflow = await tx.prisma.workflow.findUnique({ where: { id } });
    if (!workflow) throw notFound('workflow', id);
    if ((workflow.folder ?? undefined) === folder) return workflow;
    const old = await tx.prisma.workflowVersion.findUniqueOrThrow({ where: { id: workflow.versionId } });
    const document = { ...parseJson<WorkflowDocument>(old.graph), folder };
    return storeVersion(deps, tx, actor, { document: withFolder(old.document, folder) }, document);
  };

  return {
    moveWorkflow,
    workflowContents: {
      count: (tx, folders) => tx.prisma.workflow.count({ where: { folder: { in: folders } } }),
      async move(tx, from, to, actor) {
        for (const { id } of await tx.prisma.workflow.findMany({ where: { folder: from } })) {
          await moveWorkflow(tx, actor, id, to);
        }
      },
    },
  };
}
