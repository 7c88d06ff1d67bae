import { AppError } from '../platform/errors.ts';

/** Why an output could not be kept as it was. Its node still succeeds, and a node that reads it fails. */
const REASONS = {
  too_large: { problem: 'passed 4 MB', advice: 'Print less.' },
  not_utf8: { problem: 'is not UTF-8 text', advice: 'Pipe it through `iconv -t UTF-8` or `base64`.' },
};

export type DropReason = keyof typeof REASONS;

export function droppedOutputNote(reason: DropReason): string {
  return `The output ${REASONS[reason].problem} and was not kept.`;
}

export function droppedOutputError(nodeId: string, reason: DropReason): AppError {
  const { problem, advice } = REASONS[reason];
  return new AppError(`output_${reason}`, `The output of "${nodeId}" ${problem} and was not kept. ${advice}`);
}
