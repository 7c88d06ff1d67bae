import { AppError } from '../../platform/errors.ts';
import type { ChosenServer, NodeContext } from '../node-kind.ts';
import type { NodeTarget } from '../targets/fields.ts';
import { findServers, renderTarget, serverView } from '../targets/find-servers.ts';
import type { Task } from './task.ts';

/** Only the names are stored, since a fleet's variables can be megabytes. A resumed node reads the rest again. */
export async function chooseServers(
  { execution, record }: Task,
  context: NodeContext,
  target: NodeTarget,
): Promise<ChosenServer[]> {
  const { vault } = context;
  const key = `${record.startSeq} servers`;
  const known = execution.recall<Omit<ChosenServer, 'view'>[]>(key);
  if (known)
    return Promise.all(known.map(async (names) => ({ ...names, view: await viewOf(names.qualifiedName) })));

  const servers = await findServers(
    vault,
    renderTarget(target, (template) => context.render(template)),
  );
  execution.remember(
    key,
    servers.map(({ qualifiedName, displayName }) => ({ qualifiedName, displayName })),
  );
  return servers.map((server) => ({ ...server, view: serverView(server) }));

  async function viewOf(server: string): Promise<ChosenServer['view']> {
    try {
      return (await findServers(vault, { server })).map(serverView)[0] ?? null;
    } catch (error) {
      // One deleted server fails its own child, and not the whole.
      if (error instanceof AppError) return null;
      throw error;
    }
  }
}
