import { type Standing, statusInWords } from '../../runs/words.ts';
import type { Output } from './terminal.ts';

export const STATUS_FIELDS =
  'status toleratedFailures toleratedOutOf cleaningUp resolvedAt failedCleanups { path }';

/** A run's or a node's status, marked and coloured. A success with failures in it is not green. */
export function statusText(output: Output, standing: Standing, text = statusInWords(standing)): string {
  const isPartial = standing.status === 'SUCCEEDED' && Boolean(standing.toleratedFailures);
  return output.status(isPartial ? 'PARTIAL' : standing.cleaningUp ? 'CANCELLED' : standing.status, text);
}
