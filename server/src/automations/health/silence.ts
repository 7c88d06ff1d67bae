// When an automation is overdue, as pure functions of its row and the time.
//
// `expectingSince` is when its silence began: its last success, or else when it was last resumed or given an
// expectation. Every save of an automation passes through `watched`, and its deadline is one of its wake times. So a
// deadline that passed while no worker ran is noted before whatever happens next, and noted only once.
import { durationMs } from '../../platform/duration.ts';
import type { Automation } from '../progress.ts';
import { type Finding, subjectOf } from './key-state.ts';

type Watched = Pick<Automation, 'id' | 'definition' | 'state' | 'expectingSince' | 'overdueNoted'>;

export function deadlineOf({ definition: { expectSuccessWithin }, expectingSince }: Watched): Date | null {
  return expectSuccessWithin && expectingSince
    ? new Date(+expectingSince + durationMs(expectSuccessWithin))
    : null;
}

export function silenceInWords(expectSuccessWithin: string): string {
  return `It has had no success for more than ${expectSuccessWithin}.`;
}

/** Starts or stops counting, and adds a finding if it has become overdue, or has ceased to be without a success. */
export function watched<T extends Watched>(automation: T, now: Date, findings: Finding[]): T {
  const { id, state, definition, expectingSince: since } = automation;
  const within = state === 'PAUSED' || state === 'ARCHIVED' ? null : definition.expectSuccessWithin;
  // A start that lies ahead was the doing of a clock that has since been set back.
  const counting = { ...automation, expectingSince: !within ? null : since && since < now ? since : now };
  const deadline = deadlineOf(counting);
  if (!within || !deadline || deadline > now) {
    if (automation.overdueNoted)
      findings.push({ ...subjectOf(id, null), kind: 'dismissed', only: 'OVERDUE' });
    return { ...counting, overdueNoted: false };
  }
  if (!automation.overdueNoted) {
    const overdue = {
      kind: 'OVERDUE',
      code: 'overdue',
      message: silenceInWords(within),
      since: +deadline,
    } as const;
    const found = [{ ...overdue, node: '', server: null, occurrenceId: null, runId: null }];
    findings.push({ ...subjectOf(id, null), kind: 'noticed', found });
  }
  return { ...counting, overdueNoted: true };
}
