import { For, type JSX } from 'solid-js';
import { Callout } from '../../ui/States.tsx';
import type { Problem } from '../editor/validation.ts';
import { Prose } from './Prose.tsx';

/** The problems that belong to no field on screen. */
export function OtherProblems(props: { problems: Problem[] }): JSX.Element {
  return (
    <For each={props.problems}>
      {(problem) => (
        <Callout tone="warning" title={problem.field ?? undefined}>
          <Prose text={problem.message} />
        </Callout>
      )}
    </For>
  );
}
