import type { Actor } from '../../access/actor.ts';
import type { Receipt } from '../../platform/commands.ts';
import type { Health } from '../../platform/generated/prisma/enums.ts';
import type { Applied } from '../controls.ts';
import type { Deps } from '../deps.ts';
import {
  type Excerpt,
  readLatestRuns,
  readUnhealthy,
  readVitals,
  readWaiting,
  type Unhealthy,
  type Vitals,
  type Waiting,
} from './overview.ts';
import { createReportLoader, type HealthReport, type Problem, readProblems, serversOf } from './reports.ts';
import { type Clearing, clearProblems, type Command, type Mute, mute, unmute } from './tending.ts';

export interface AutomationHealth {
  /** With `waiting`, all that needs this person now. */
  unhealthy(actor: Actor, limit: number): Promise<Excerpt<Unhealthy>>;
  waiting(actor: Actor, limit: number): Promise<Excerpt<Waiting>>;
  latestRuns(actor: Actor, which: { finished: boolean; limit: number }): Promise<string[]>;
  vitals(actor: Actor): Promise<Vitals[]>;
  idsWith(actor: Actor, healths: Health[]): Promise<string[]>;

  mute(actor: Actor, request: Mute): Promise<Receipt<Applied>>;
  unmute(actor: Actor, request: Command): Promise<Receipt<Applied>>;
  clear(actor: Actor, request: Clearing): Promise<Receipt<Applied>>;

  /** These three add to an automation that the caller has been allowed to read. */
  reportOf(automationId: string): Promise<HealthReport>;
  problemsOf(automationId: string, limit: number): Promise<Problem[]>;
  serversOf(problem: Problem): Promise<string[]>;
}

export function createHealth(deps: Deps): AutomationHealth {
  const { db, clock } = deps;
  return {
    unhealthy: (actor, limit) => readUnhealthy(deps, actor, limit),
    waiting: (actor, limit) => readWaiting(deps, actor, limit),
    latestRuns: (actor, which) => readLatestRuns(deps, actor, which),
    vitals: (actor) => readVitals(deps, actor),
    idsWith: async (actor, healths) =>
      (await readVitals(deps, actor)).flatMap(({ id, health }) => (healths.includes(health) ? id : [])),
    mute: (actor, request) => mute(deps, actor, request),
    unmute: (actor, request) => unmute(deps, actor, request),
    clear: (actor, request) => clearProblems(deps, actor, request),
    reportOf: createReportLoader(deps),
    problemsOf: async (id, limit) => readProblems(db, [id], clock.now(), limit),
    serversOf: (problem) => serversOf(deps, problem),
  };
}
