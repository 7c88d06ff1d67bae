import { type Accessor, createMemo } from 'solid-js';
import type { BrokenAutomation } from '../../editing/BrokenAutomations.tsx';
import { isEqual, valueAt, type Fields } from '../../graph/data.ts';
import { edgeOf } from '../../graph/diagram.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { createDebounced } from '../../ui/debounce.ts';

const Validate = graphql(`
  query ValidateWorkflow($document: String!) {
    validateWorkflow(document: $document) {
      brokenAutomations {
        id
        title
        message
      }
      secretFlows {
        nodeId
        reference
        destination
      }
      problems {
        node
        field
        line
        message
      }
    }
  }
`);

export type Problem = ResultOf<typeof Validate>['validateWorkflow']['problems'][number];

export type SecretFlow = ResultOf<typeof Validate>['validateWorkflow']['secretFlows'][number];

/** The edge that a problem is about, if it is about one. */
export function edgeIdOf(workflow: Fields, { field }: Problem): string | undefined {
  const index = /^edges\[(\d+)\]/.exec(field ?? '')?.[1];
  return index && edgeOf(valueAt(workflow, ['edges', Number(index)])).id;
}

export interface Validation {
  problems: Accessor<Problem[]>;
  secretUses: Accessor<SecretFlow[]>;
  /** Automations whose inputs this text does not fit. They do not stop it from being saved. */
  brokenAutomations: Accessor<BrokenAutomation[]>;
  /** False while `problems` still describes an earlier text, or the server cannot be asked. */
  checked: Accessor<boolean>;
}

/** The server's own verdict on the text, asked for after each pause and when something that it may use changes. */
export function createValidation(text: Accessor<string>): Validation {
  const document = createDebounced(text);
  const verdict = createLiveQuery(Validate, {
    variables: () => ({ document: document() }),
    topics: ['vault', 'scripts', 'workflows', 'agents'],
    keepPrevious: true,
  });
  return {
    problems: () => verdict.data?.validateWorkflow.problems ?? [],
    secretUses: createMemo(() => verdict.data?.validateWorkflow.secretFlows ?? [], [], { equals: isEqual }),
    brokenAutomations: () => verdict.data?.validateWorkflow.brokenAutomations ?? [],
    checked: () => document() === text() && !verdict.loading && !verdict.error,
  };
}
