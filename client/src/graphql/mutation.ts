import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { createSignal } from 'solid-js';
// Unlike crypto.randomUUID, this also works on a page served over plain HTTP.
import { v7 as newCommandId } from 'uuid';
import { confirm } from '../ui/confirm.tsx';
import { toast } from '../ui/toast.ts';
import { mutate } from './client.ts';
import { ApiError, asApiError } from './errors.ts';

export interface Mutation<Data, Variables> {
  /**
   * Never throws: a refusal resolves to undefined and sets `error`. `$commandId` is filled in, and so is `$force`
   * once the person has agreed to break the automations that the server names.
   */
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
      if (unanswered?.payload !== payload) unanswered = undefined;
      const commandId = unanswered?.commandId ?? newCommandId();
      setError(undefined);
      setInFlight((count) => count + 1);
      try {
        // urql leaves out any variable that the document does not declare.
        const send = (force?: true) =>
          mutate(document, { commandId, force, ...variables } as unknown as Variables);
        const data = await send().catch(async (thrown: unknown) => {
          const refusal = asApiError(thrown);
          if (refusal.code !== 'would_break') throw refusal;
          return (await confirmBreaking(refusal)) ? send(true) : undefined;
        });
        if (!data) return undefined;
        unanswered = undefined;
        if (isDuplicate(data)) toast.success('Your earlier try had gone through, so it was not done twice.');
        else if (success) toast.success(success);
        return data;
      } catch (thrown) {
        const refusal = withDoubt(asApiError(thrown), unanswered !== undefined);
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

function isDuplicate(data: object): boolean {
  return Object.values(data).some((receipt) => (receipt as { duplicate?: boolean } | null)?.duplicate);
}

/** Silence does not mean that nothing happened, and a repeat may be refused just because the first try worked. */
function withDoubt(refusal: ApiError, isRepeat: boolean): ApiError {
  if (refusal.code === 'unreachable') {
    const message =
      'Watchbill cannot be reached, so this may or may not have been done. Check your connection, then try again.';
    return new ApiError(refusal.code, message);
  }
  if (!isRepeat) return refusal;
  return new ApiError(
    refusal.code,
    `${refusal.message}\nYour earlier try got no reply, and may have gone through.`,
  );
}

/** The refusal's first line is for programs, and each of the others names an automation. */
function confirmBreaking({ message }: ApiError): Promise<boolean> {
  return confirm({
    title: 'This would break live automations',
    items: message.split('\n').slice(1),
    confirmLabel: 'Go ahead anyway',
    danger: true,
  });
}
