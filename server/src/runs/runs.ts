import type { AuthorityDeps } from './launch/authority.ts';
import type { Library } from '../library/library.ts';
import type { Background } from '../platform/background.ts';
import type { Commands } from '../platform/commands.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import { createWaitOutlook, type WaitOutlook } from './ahead/waits.ts';
import { type Answers, createAnswers } from './answers.ts';
import { createCalls } from './calls/calls.ts';
import { createHistory, type History } from './history.ts';
import { createLauncher, type Launcher } from './launch/launcher.ts';
import { previewOf, type RunPreview } from './launch/preview.ts';
import { createFlush } from './ledger/flush.ts';
import { createFollowers, type Followers } from './ledger/follow.ts';
import type { NodeKind, NodeServices } from './node-kind.ts';
import { createOutputGroups, type OutputGroups } from './output-groups.ts';
import { createPlans } from './plans.ts';
import { createPruning, deleteOldRuns, type OldRuns } from './pruning.ts';
import type { RunListener, RunRequest } from './run-request.ts';
import { createSignals } from './signals.ts';
import { createStopping, type Stopping } from './stopping.ts';
import { createVisitBacklog } from './visits/backlog.ts';
import { createVisitReader, type VisitReader } from './visits/read.ts';
import type { RunInProgress } from './worker/in-progress.ts';
import { createSweep } from './worker/sweep.ts';
import { createWaking } from './worker/waking.ts';
import { createWorker } from './worker/worker.ts';
import type { Actor } from '../access/actor.ts';
import { runsMatching, type RunFilter } from './run-filter.ts';
import { createGranting } from './locks/granting.ts';

export interface Runs
  extends Launcher, Stopping, Answers, History, VisitReader, Pick<WaitOutlook, 'nextServers'> {
  preview(actor: Actor, request: RunRequest): Promise<RunPreview>;
  outputGroups: OutputGroups;
  matching(actor: Actor, filter: RunFilter): ReturnType<typeof runsMatching>;
  follow: Followers['follow'];
  deleteOld(old: OldRuns): Promise<unknown>;
  /** What this process's worker holds. */
  inProgress(): RunInProgress[];
  background: Background[];
}

export interface RunsDeps extends Platform, NodeServices, Pick<AuthorityDeps, 'presetsOf'> {
  keyring: Keyring;
  commands: Commands;
  library: Library;
  nodeKinds: NodeKind[];
  listeners: RunListener[];
}

export async function createRuns(given: RunsDeps): Promise<Runs> {
  const { db, log, jobs, library, nodeKinds } = given;
  const kinds = new Map(nodeKinds.map((kind) => [kind.kind, kind]));
  const queue = await jobs.queue<{ runId: string }>('run');
  const deps = {
    ...given,
    kinds,
    queue,
    signals: createSignals({ ...given, queue }),
    plans: createPlans(db, library),
  };
  const engine = {
    db,
    clock: given.clock,
    keyring: given.keyring,
    kinds,
    services: given,
    calls: createCalls(given.config),
    outputsReadBy: deps.plans.outputsReadBy,
    reportBug: (err: unknown) => log.error({ err }, 'a node failed unexpectedly'),
  };
  const followers = createFollowers(deps);
  const history = createHistory(deps);
  const worker = createWorker({ ...deps, engine, flush: createFlush({ ...deps, followers }) });
  const { nextServers, coverageOf } = createWaitOutlook(deps);
  return {
    ...createLauncher(deps),
    ...createStopping(deps),
    ...createAnswers({ ...deps, coverageOf }),
    nextServers,
    ...history,
    ...createVisitReader(db),
    matching: (actor, filter) => runsMatching(db, actor, filter),
    preview: (actor, request) => previewOf(deps, actor, request),
    outputGroups: createOutputGroups(db, history),
    follow: followers.follow,
    deleteOld: (old) => deleteOldRuns({ ...deps, history }, old),
    inProgress: worker.inProgress,
    background: [
      worker,
      createWaking(deps),
      createGranting(deps),
      createSweep(deps),
      createVisitBacklog(deps),
      createPruning({ ...deps, history }),
    ],
  };
}
