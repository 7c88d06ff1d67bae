import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { createSignal } from 'solid-js';
// Unlike crypto.randomUUID, this also works on a page served over plain HTTP.
import { v7 as newCommandId } from 'uuid';
import { toast } from '../ui/toast.ts';
import { mutate } from './client.ts';
import { type ApiError, asApiError } from './errors.ts';

export interface Mutation<Data, Variables> {
  /** Never throws: a refusal resolves to undefined and sets `error`. `$commandId` is filled in. */
  run(variables: Omit<Variables, 'commandId'>): Promise<Data | undefined>;
  readonly pending: boolean;
  readonly error: ApiError | undefined;
  reset(): void;
}

interface MutationOptions {
  /** A toast for when it works. */
  success?: string;
  /** The caller shows `error` itself, as a form does. Otherwise it is a toast. */
  inlineError?: boolean;
}

export function createMutation<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  { success, inlineError = false }: MutationOptions = {},
): Mutation<Data, Variables> {
  const [inFlight, setInFlight] = createSignal(0);
  const [error, setError] = createSignal<ApiError>();
  // A request with no reply may have been applied. Repeating it with the same id cannot apply it twice.
  let unanswered: { payload: string; commandId: string } | undefined;

  return {
    async run(variables) {
      const payload = JSON.stringify(variables);
      const commandId = unanswered?.payload === payload ? unanswered.commandId : newCommandId();
      unanswered = undefined;
      setError(undefined);
      setInFlight((count) => count + 1);
      try {
        // urql leaves out any variable that the document does not declare.
        const data = await mutate(document, { commandId, ...variables } as unknown as Variables);
        if (success) toast.success(success);
        return data;
      } catch (thrown) {
        const refusal = asApiError(thrown);
        if (refusal.code === 'unreachable') unanswered = { payload, commandId };
        setError(refusal);
        if (!inlineError) toast.error(refusal.message);
        return undefined;
      } finally {
        setInFlight((count) => count - 1);
      }
    },
    get pending() {
      return inFlight() > 0;
    },
    get error() {
      return error();
    },
    reset: () => setError(undefined),
  };
}
