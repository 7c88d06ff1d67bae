// A heartbeat monitor is a webhook automation with no workflow. Each call is a success, and only silence is a failure.
import type { Changes } from '../changes.ts';
import type { Firing } from '../occurrence-rows.ts';
import { end, enqueue } from '../occurrences.ts';
import type { Automation } from '../progress.ts';
import { newSlot } from '../slots.ts';

/** It ends as it arrives, so a beat counts even while no worker runs. */
export function beat(changes: Changes, automation: Automation, firing: Firing): Automation {
  const { queued, runsSpent } = automation;
  const counted = { ...enqueue(changes, automation, firing), queued, runsSpent: runsSpent + 1 };
  changes.update({ id: firing.id, status: 'RUNNING', startedAt: changes.now });
  return end(changes, counted, newSlot({ occurrenceId: firing.id, runId: null, key: null }), {
    status: 'SUCCEEDED',
  });
}
