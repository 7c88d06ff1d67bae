import type { Execution } from '../interpreter/execution.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { childPath, documentIn } from '../paths.ts';

export interface RunInProgress {
  runId: string;
  name: string;
  /** The innermost nodes that are running. */
  paths: string[];
}

export function inProgressOf({ run, progress }: Execution): RunInProgress {
  return { runId: run.id, name: documentIn(run.plan).name, paths: runningInside(progress.root, '') };
}

function runningInside(parent: NodeRecord, parentPath: string): string[] {
  return [...(parent.children ?? [])].flatMap(([segment, child]) => {
    if (child.state.status !== 'RUNNING') return [];
    const path = childPath(parentPath, segment);
    return child.children?.size ? runningInside(child, path) : [path];
  });
}
