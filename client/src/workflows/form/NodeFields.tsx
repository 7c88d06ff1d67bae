import { createMemo, createSignal, For, Match, Show, Switch, type JSX } from 'solid-js';
import { selectorProblem } from '../../../../server/src/vault/selector.ts';
import { fieldsOf, textOf, withValue } from '../../graph/data.ts';
import { lookOf } from '../../graph/kinds.tsx';
import { Segmented } from '../../ui/Choice.tsx';
import { createMatches, MatchingServers } from '../../choosing/MatchingServers.tsx';
import { useEditor } from '../editor/editor.ts';
import { labelFor, schemaOf, schemaOfDefault, starterOf, variantsOf, type Schema } from '../model/schema.ts';
import { SubgraphInputs, ToolArguments } from './Arguments.tsx';
import { Branches } from './Branches.tsx';
import { Control } from './controls.tsx';
import { Entries } from './Entries.tsx';
import {
  alternativesOf,
  fieldsOfAlternative,
  isRelevant,
  plainFields,
  type Alternatives,
} from './field-plan.ts';
import styles from './form.module.css';
import { NodeOptions } from './NodeOptions.tsx';
import type { Slot } from './slot.ts';

interface NodeFieldsProps {
  /** A node, or a map's body. */
  node: Slot;
  kind: string;
  schema: Schema;
}

/** The fields of one kind of node, made from its schema. A new kind or field needs no code here. */
export function NodeFields(props: NodeFieldsProps): JSX.Element {
  return (
    <Show when={props.kind !== 'conditional'} fallback={<Branches node={props.node} schema={props.schema} />}>
      <For each={alternativesOf(props.schema)}>{(group) => <Alternative {...props} group={group} />}</For>
      <For
        each={plainFields(props.schema).filter((field) =>
          isRelevant(props.schema, fieldsOf(props.node.value()), field),
        )}
      >
        {(field) => <NodeField {...props} field={field} />}
      </For>
    </Show>
  );
}

function Alternative(props: NodeFieldsProps & { group: Alternatives }): JSX.Element {
  const { node, schema, group } = props;
  const values = group.options.map(({ value }) => value);
  const fields = () => fieldsOf(node.value());
  const [wanted, setWanted] = createSignal<string>();
  // Emptying the chosen field removes it, which must not flip the switch.
  const chosen = createMemo<string>(
    (last) => values.find((value) => value in fields()) ?? wanted() ?? last,
    values.find((value) => !(value in node.setAside(group.label))) ?? '',
  );

  function choose(value: string): void {
    setWanted(value);
    const own = fieldsOfAlternative(schema, value);
    const others = values
      .flatMap((other) => fieldsOfAlternative(schema, other))
      .filter((field) => !own.includes(field));
    node.set(node.only((field) => !others.includes(field), group.label));
  }

  return (
    <>
      <Segmented
        showLabel
        label={group.label}
        options={group.options}
        value={chosen()}
        onChange={choose}
        disabled={node.form.disabled()}
      />
      <For
        each={fieldsOfAlternative(schema, chosen()).filter((field) => isRelevant(schema, fields(), field))}
      >
        {(field) => <NodeField {...props} field={field} />}
      </For>
    </>
  );
}

function NodeField(props: NodeFieldsProps & { field: string }): JSX.Element {
  const { catalog, secretNames } = useEditor();
  const { node, kind, field } = props;
  const schema = props.schema.properties?.[field] ?? {};
  const shared = { slot: node.at(field), label: labelFor(field) };

  function pickTool(tool: string): void {
    const accepted = schemaOf(catalog.tools.find(({ name }) => name === tool)?.parameters).properties ?? {};
    const args = node.at('args').only((name) => name in accepted, 'tool');
    node.set(
      withValue(
        { ...fieldsOf(node.value()), tool },
        ['args'],
        Object.keys(args).length > 0 ? args : undefined,
      ),
    );
  }

  return (
    <Switch
      fallback={
        <Control
          {...shared}
          schema={schema}
          secrets={schema.secrets}
          language={textOf(node.at('language').value()) || undefined}
          onPick={field === 'tool' ? pickTool : undefined}
        />
      }
    >
      <Match when={field === 'env'}>
        <Entries
          {...shared}
          noun="variable"
          secrets
          schema={{ type: 'string', template: true }}
          description="Values for the script, which reads them as `$NAME`."
        />
      </Match>
      <Match when={schema.properties}>
        <fieldset class="field">
          <legend class={`field-label ${styles.legend}`}>{shared.label}</legend>
          <div class={`${styles.box} ${styles.roomy}`}>
            <NodeFields node={shared.slot} kind={kind} schema={schema} />
          </div>
        </fieldset>
      </Match>
      <Match when={schema.picker === 'tag'}>
        <Control {...shared} schema={schema} />
        <TaggedServers tag={textOf(shared.slot.value())} withinTag={textOf(node.at('withinTag').value())} />
      </Match>
      <Match when={field === 'args'}>
        <ToolArguments node={node} />
      </Match>
      <Match when={field === 'inputs'}>
        <SubgraphInputs node={node} />
      </Match>
      <Match when={field === 'body'}>
        <Body slot={shared.slot} schema={schema} />
      </Match>
      <Match when={kind === 'input' && field === 'default'}>
        <Show when={textOf(node.at('type').value()) || 'text'} keyed>
          {(type) => <Control {...shared} schema={schemaOfDefault(type, secretNames())} />}
        </Show>
      </Match>
    </Switch>
  );
}

/** A malformed selector is among the node's problems already, and a template has no servers yet. */
function TaggedServers(props: { tag: string; withinTag: string }): JSX.Element {
  const isSelector = (text: string) => !selectorProblem(text);
  const matches = createMatches(() =>
    isSelector(props.tag)
      ? { tag: props.tag, withinTag: isSelector(props.withinTag) ? props.withinTag : null }
      : null,
  );
  return (
    <Show when={matches.error ?? matches.servers.length > 0}>
      <MatchingServers matches={matches} most={8} />
    </Show>
  );
}

function Body(props: { slot: Slot; schema: Schema }): JSX.Element {
  const { slot } = props;
  const variants = variantsOf(props.schema);
  const kind = createMemo(() => textOf(slot.at('kind').value()));

  function choose(chosen: string): void {
    const fields = variants.get(chosen)?.properties ?? {};
    slot.set({ ...starterOf(chosen), ...slot.only((field) => field in fields, 'kind'), kind: chosen });
  }

  return (
    <fieldset class="field">
      <legend class={`field-label ${styles.legend}`}>Body</legend>
      <div class={`${styles.box} ${styles.roomy}`}>
        <Segmented
          label="Kind of body"
          options={[...variants.keys()].map((value) => ({ value, label: lookOf(value).label }))}
          value={kind()}
          onChange={choose}
          disabled={slot.form.disabled()}
        />
        <Show when={variants.get(kind())} keyed>
          {(schema) => (
            <>
              <NodeFields node={slot} kind={kind()} schema={schema} />
              <NodeOptions label="Options for each item" node={slot} schema={schema} />
            </>
          )}
        </Show>
      </div>
    </fieldset>
  );
}
