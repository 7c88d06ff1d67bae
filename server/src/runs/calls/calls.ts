import type { CalledServer } from '../../agents/journal.ts';
import type { Config } from '../../platform/config.ts';
import { descriptorLimit } from '../../platform/descriptors.ts';
import { SESSIONS_PER_SERVER } from '../../ssh/connection-group.ts';
import { type Caller, CallQueue, type Turn } from './call-queue.ts';

/** The bound on a worker's outside calls: HTTP, scripts, mail, models and MCP. */
export interface Calls {
  /** Does `work` in its turn. `wait` is called for each queue that has no place, and rejects to give up. */
  inTurn<T>(
    caller: Caller & { server?: CalledServer },
    wait: (served: Promise<void>, what: string) => Promise<void>,
    work: () => Promise<T>,
  ): Promise<T>;
}

const DEFAULT_CALLS = 1000;
/** SSH connections may take half of the descriptors, and the API and the database need some too. */
const SHARE_OF_DESCRIPTORS = 1 / 4;

export function createCalls({ workerCalls = DEFAULT_CALLS }: Config): Calls {
  const servers = new Map<string, CallQueue>();
  let worker: CallQueue | undefined;

  async function holding<T>(
    turn: Turn,
    wait: (served: Promise<void>) => Promise<void>,
    work: () => Promise<T>,
  ) {
    try {
      if (turn.waiting) await wait(turn.waiting);
      return await work();
    } finally {
      turn.end();
    }
  }

  return {
    async inTurn({ server, ...caller }, wait, work) {
      const onWorker = () => {
        worker ??= new CallQueue(Math.min(workerCalls, Math.floor(descriptorLimit() * SHARE_OF_DESCRIPTORS)));
        return holding(
          worker.join(caller),
          (served) => wait(served, 'room for another call on its worker'),
          work,
        );
      };
      if (!server) return onWorker();
      // The server's queue comes first, so that scripts for a full server hold none of the worker's places.
      const queue = servers.get(server.id) ?? new CallQueue(SESSIONS_PER_SERVER);
      servers.set(server.id, queue);
      try {
        return await holding(
          queue.join(caller),
          (served) => wait(served, `a free session on ${server.name}`),
          onWorker,
        );
      } finally {
        if (queue.isUnused && servers.get(server.id) === queue) servers.delete(server.id);
      }
    },
  };
}
