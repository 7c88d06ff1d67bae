import AlarmClock from 'lucide-solid/icons/alarm-clock';
import Ban from 'lucide-solid/icons/ban';
import CircleX from 'lucide-solid/icons/circle-x';
import TriangleAlert from 'lucide-solid/icons/triangle-exclamation-point';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import type { Icon, Tone } from '../../ui/types.ts';

export const ProblemFields = graphql(`
  fragment ProblemFields on Problem {
    id
    key
    health
    since
    reason
    failures
    runId
  }
`);

export const MuteFields = graphql(`
  fragment MuteFields on Mute {
    until
    reason
  }
`);

export type Problem = ResultOf<typeof ProblemFields>;
export type Mute = ResultOf<typeof MuteFields>;
export type Health = Problem['health'];

export interface Look {
  word: string;
  tone: Tone;
  icon: Icon;
}

/** OK has no look of its own. */
export const HEALTH_LOOKS: Partial<Record<Health, Look>> = {
  DEGRADED: { word: 'Degraded', tone: 'warning', icon: TriangleAlert },
  FAILING: { word: 'Failing', tone: 'danger', icon: CircleX },
  OVERDUE: { word: 'Overdue', tone: 'danger', icon: AlarmClock },
  CANNOT_START: { word: 'Cannot start', tone: 'danger', icon: Ban },
};

export const UNHEALTHY = Object.keys(HEALTH_LOOKS) as Health[];
