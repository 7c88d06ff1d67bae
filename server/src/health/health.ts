import ms from 'ms';
import type { Background } from '../platform/background.ts';
import type { ClockStep } from '../platform/clock.ts';
import { createAlarms } from './alarms.ts';
import { freeSpace, type FreeSpaceRequest } from './free-space.ts';
import { createSizeRecording } from './sizes.ts';
import { type Check, type HealthDeps, ownChecks, type Warning } from './warnings.ts';
import type { Actor } from '../access/actor.ts';
import { demand } from '../access/policy.ts';
import { audit } from '../access/audit.ts';

export interface Health {
  /** What is wrong now, as this process sees it. */
  warnings(): Promise<Warning[]>;
  freeSpace(actor: Actor, request: FreeSpaceRequest): Promise<void>;
  /** For every process, worker or not. */
  background: Background[];
}

export function createHealth(deps: HealthDeps, otherChecks: Check[] = []): Health {
  const { clock, automations } = deps;
  const checks = [...otherChecks, ...ownChecks(deps)];

  async function warnings(): Promise<Warning[]> {
    const found: Warning[] = [];
    for (const { find, ...check } of checks) {
      const message = await find();
      if (message) found.push({ ...check, message });
    }
    return found;
  }

  clock.onStep((tx, step) =>
    automations.announcements.post(tx, { key: `clock ${+step.now}`, kind: 'MESSAGE', ...wordsFor(step) }),
  );
  return {
    warnings,
    async freeSpace(actor, request) {
      demand(actor, 'administer');
      await freeSpace(deps, request);
      const detail = [
        `older than ${request.keepDays} days`,
        request.automationId && `of ${request.automationId}`,
      ];
      await audit(deps.db, actor, { verb: 'deleted', kind: 'history', detail });
    },
    background: [createAlarms(deps, checks, warnings), createSizeRecording(deps)],
  };
}

function wordsFor(step: ClockStep): { title: string; body: string } {
  const outcome =
    step.ms < 0
      ? 'Schedules go on, and no tick fires twice. Times in the history overlap.'
      : 'The ticks in between count as missed. No history is deleted for a day, in case this is a mistake.';
  return {
    title: `The clock stepped ${step.ms < 0 ? 'back' : 'forward'} by ${lengthOf(Math.abs(step.ms))}`,
    body: `The clock of the database's machine now says ${step.now.toISOString()}. ${outcome}`,
  };
}

/** A step is measured a little short, and an hour should not read as 60 minutes. */
function lengthOf(stepMs: number): string {
  const unit = stepMs > ms('5m') ? ms('1m') : ms('1s');
  return ms(Math.round(stepMs / unit) * unit, { long: true });
}
