import { AppError } from '../platform/errors.ts';
import type { Json } from '../platform/json.ts';
import type { Journal, WaitAnswer } from './journal.ts';

/** A person's "no" ends the node: it is neither retried nor left to the model to get around. */
export function rejection(what: string, { answeredBy, value }: WaitAnswer): AppError {
  const message = `${answeredBy.name} rejected ${what}${value ? `: ${value}` : '.'}`;
  return new AppError('rejected', message, { final: true, endsLoop: true });
}

/** Parks until a person approves these calls. Their arguments must be masked already. */
export async function awaitApproval(
  journal: Journal,
  key: string,
  calls: { name: string; arguments: Json }[],
): Promise<void> {
  const names = [...new Set(calls.map(({ name }) => name))].join(', ');
  const what = `${calls.length === 1 ? 'the call' : `${calls.length} calls`} to ${names}`;
  const answer = await journal.wait(key, {
    kind: 'TOOL_APPROVAL',
    message: `Allow ${what}?`,
    payload: { calls: calls.map((call) => ({ name: call.name, arguments: call.arguments })) },
    approval: true,
  });
  if (answer.decision !== 'RESUME') throw rejection(what, answer);
}
