import type { Accessor } from 'solid-js';
import type { BrokenAutomation } from '../../automations/BrokenAutomations.tsx';
import { valueAt, type Fields } from '../../graph/data.ts';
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

/** The edge that a problem is about, if it is about one. */
export function edgeIdOf(workflow: Fields, { field }: Problem): string | undefined {
  const index = /^edges\[(\d+)\]/.exec(field ?? '')?.[1];
  return index && edgeOf(valueAt(workflow, ['edges', Number(index)])).id;
}

export interface Validation {
  problems: Accessor<Problem[]>;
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
    brokenAutomations: () => verdict.data?.validateWorkflow.brokenAutomations ?? [],
    checked: () => document() === text() && !verdict.loading && !verdict.error,
  };
}
