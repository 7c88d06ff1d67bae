import { createMemo, For, Show, type JSX } from 'solid-js';
import { fieldsOf, textOf } from '../../graph/data.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { useEditor } from '../editor/editor.ts';
import { controlFor, labelFor, schemaOf, type Schema } from '../model/schema.ts';
import { Control } from './controls.tsx';
import { Entries } from './Entries.tsx';
import styles from './form.module.css';
import { Prose } from './Prose.tsx';
import type { Slot } from './slot.ts';

/** A tool node's arguments, by the tool's own schema. */
export function ToolArguments(props: { node: Slot }): JSX.Element {
  const { catalog } = useEditor();
  const tool = createMemo(() => catalog.tools.find(({ name }) => name === props.node.at('tool').value()));
  return (
    <Show when={tool()} keyed>
      {({ name, description, parameters }) => (
        <Arguments
          label="Arguments"
          description={description}
          slot={props.node.at('args')}
          schemas={schemaOf(parameters).properties ?? {}}
          takesSecrets={(argument) =>
            name === 'http_request' && (argument === 'headers' || argument === 'body')
          }
        />
      )}
    </Show>
  );
}

const ChildInputs = graphql(`
  query SubgraphInputs($id: ID!) {
    workflow(id: $id) {
      id
      name
      inputs {
        id
        type
        label
        description
        options
        default
      }
    }
  }
`);

type ChildInput = NonNullable<ResultOf<typeof ChildInputs>['workflow']>['inputs'][number];

const MOST_OPTIONS_NAMED = 20;

/** A subgraph's inputs, as the child workflow declares them. */
export function SubgraphInputs(props: { node: Slot }): JSX.Element {
  const child = createLiveQuery(ChildInputs, {
    variables: () => ({ id: textOf(props.node.at('workflow').value()) }),
    topics: ['workflows'],
  });
  return (
    <Show when={child.data?.workflow}>
      {(workflow) => (
        <Arguments
          label="Inputs"
          description={
            <>
              {workflow().inputs.length > 0 ? 'The inputs of ' : 'There are none in '}
              <a href={hrefOf('workflow', workflow().id)}>{workflow().name}</a>.
            </>
          }
          slot={props.node.at('inputs')}
          schemas={Object.fromEntries(workflow().inputs.map((input) => [input.id, schemaOfInput(input)]))}
          takesSecrets={(id) =>
            workflow().inputs.some((input) => input.id === id && input.type === 'password')
          }
        />
      )}
    </Show>
  );
}

function schemaOfInput(input: ChildInput): Schema {
  const advice =
    input.type === 'password'
      ? 'A password input or a secret, such as `{{ secrets.name }}`.'
      : input.options && input.options.length <= MOST_OPTIONS_NAMED && `One of: ${input.options.join(', ')}.`;
  return {
    type: ['text', 'password', 'server'].includes(input.type) ? 'string' : undefined,
    title: input.label,
    default: input.default,
    description: [input.description, advice].filter(Boolean).join(' ') || undefined,
  };
}

interface ArgumentsProps {
  label: string;
  description: JSX.Element;
  slot: Slot;
  schemas: Record<string, Schema>;
  takesSecrets: (name: string) => boolean;
}

/** One control for each declared value, and for any other that is set, so that it can be cleared. All are templates. */
function Arguments(props: ArgumentsProps): JSX.Element {
  const { slot } = props;
  const names = (): string[] => [
    ...new Set([...Object.keys(props.schemas), ...Object.keys(fieldsOf(slot.value()))]),
  ];
  return (
    <fieldset class="field">
      <legend class={`field-label ${styles.legend}`}>{props.label}</legend>
      <div class="field-note" data-tone="neutral">
        {typeof props.description === 'string' ? <Prose text={props.description} /> : props.description}
      </div>
      <div class={`${styles.box} ${styles.roomy}`}>
        <For each={names()}>
          {(name) => {
            const schema = (): Schema => ({ ...props.schemas[name], template: true });
            const shared = {
              slot: slot.at(name),
              label: schema().title ?? labelFor(name),
              secrets: props.takesSecrets(name),
            };
            // A whole mapping may also come from one template, which rows cannot show.
            const hasRows = (): boolean =>
              controlFor(schema()) === 'entries' && typeof slot.at(name).value() !== 'string';
            return (
              <Show when={hasRows()} fallback={<Control {...shared} schema={schema()} />}>
                <Entries
                  {...shared}
                  noun={name.replace(/s$/, '')}
                  description={schema().description}
                  schema={{ type: schemaOf(schema().additionalProperties).type, template: true }}
                />
              </Show>
            );
          }}
        </For>
      </div>
    </fieldset>
  );
}
