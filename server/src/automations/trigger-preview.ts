import type { Store } from '../platform/database.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { readAutomation } from './automation-rows.ts';
import { cadenceOf } from './trigger.ts';
import { automationInputSchema, DEFAULT_DEFINITION, revised } from './definition.ts';
import { redefined } from './progress.ts';
import { firstTick, ticksAfter } from './schedule.ts';
import type { Actor } from '../access/actor.ts';
import { demandOn } from '../access/visible-rows.ts';

export interface TriggerPreview {
  cadence: string;
  nextRuns: Date[];
  paused: boolean;
}

const PREVIEWED_RUNS = 3;
const BLANK = { ...DEFAULT_DEFINITION, title: '', workflowId: '' };

/**
 * When an input would fire: as a new automation, or as an edit of the one with this id. It decides with the very
 * functions that saving does. A paused automation is shown as if it were resumed now.
 */
export async function previewTrigger(
  store: Store,
  actor: Actor,
  { input, id }: { input: unknown; id?: string | null },
  now: Date,
): Promise<TriggerPreview> {
  if (id) await demandOn(store, actor, 'VIEW', { kind: 'automation', id });
  const current = id ? await readAutomation(store, id) : undefined;
  const definition = revised(current?.definition ?? BLANK, parseOrRefuse(automationInputSchema, input), now);
  const { trigger, maxRuns, stopAt } = definition;
  const first = current
    ? redefined({ ...current, state: 'ACTIVE' }, definition, now).nextRunAt
    : firstTick(trigger, now);
  // Ticks that are overdue become one occurrence.
  const ticks = first
    ? [first, ...ticksAfter(trigger, first > now ? first : now).take(PREVIEWED_RUNS - 1)]
    : [];
  const runsLeft = Math.max(0, (maxRuns ?? Infinity) - (current?.runsSpent ?? 0));
  return {
    cadence: cadenceOf(trigger),
    nextRuns: ticks.filter((tick) => !stopAt || +tick < Date.parse(stopAt)).slice(0, runsLeft),
    paused: current?.state === 'PAUSED',
  };
}
