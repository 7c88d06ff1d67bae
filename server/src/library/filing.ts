import { isMap, isScalar, parseDocument } from 'yaml';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Workflow } from '../platform/generated/prisma/client.ts';
import { parseJson } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import type { WorkflowDocument } from './document.ts';
import { folderSchema } from './folder-path.ts';
import type { FolderContents } from './folders.ts';
import { storeVersion } from './workflows.ts';
import { lockLibrary } from './writing.ts';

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

/** Edits the text in place, since printing the document again would lose how its author laid it out. */
export function withFolder(text: string, folder: string | undefined): string {
  const top = parseDocument(text, { uniqueKeys: false }).contents;
  if (!isMap(top)) return text;
  const pair = top.items.find(({ key }) => isScalar(key) && key.value === 'folder');
  const isPlain = !top.flow && /^(?!(true|false|null)$)[a-z][\w/-]*$/i.test(folder ?? '');
  const entry = `${top.flow ? '"folder"' : 'folder'}: ${isPlain ? folder : JSON.stringify(folder ?? '')}`;
  if (pair) {
    const [start, end] = [pair.key.range[0], (pair.value ?? pair.key).range[1]];
    const [before, after] = [
      text.slice(0, start),
      text.slice(start + text.slice(start, end).trimEnd().length),
    ];
    return folder || top.flow
      ? before + entry + after
      : before.replace(/ *$/, '') + after.replace(/^ *\r?\n/, '');
  }
  const next = top.items.find(({ key }) => isScalar(key) && key.value === 'nodes') ?? top.items[0];
  const start = next?.key.range[0] ?? 0;
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(0, start))?.[0] ?? (top.flow ? ' ' : '\n');
  return `${text.slice(0, start)}${entry}${top.flow ? ',' : ''}${lineBreak}${text.slice(start)}`;
}
