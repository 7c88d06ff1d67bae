import { createMemo, createSignal, Show, type Accessor, type JSX } from 'solid-js';
import type { Fields } from '../../graph/data.ts';
import { connectableFrom } from '../../graph/diagram.ts';
import type { Outlet } from '../../graph/gestures.ts';
import { KindIcon, lookOf } from '../../graph/kinds.tsx';
import { findChoices, matching } from '../../choosing/choices.ts';
import { createLiveRead } from '../../graphql/live-query.ts';
import { Segmented } from '../../ui/Choice.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { SearchField } from '../../ui/Field.tsx';
import { createOptionList, type Option } from '../../choosing/OptionList.tsx';
import { starterOf } from '../model/schema.ts';
import { addNode, connect, type Placement } from './actions.ts';
import { useEditor } from './editor.ts';

/** The kinds whose nodes name something that exists, and the field that names it. */
const READY_MADE = { tool: 'tool', script: 'script', agent: 'agent', subgraph: 'workflow' };
const MOST_LISTED = 60;

/** Finds a kind of node, or a tool, script, agent or workflow to make one from. */
export function AddNodeDialog(props: { placement: Placement; onClose: () => void }): JSX.Element {
  const editor = useEditor();
  const { placement } = props;
  const [search, setSearch] = createSignal('');
  const option = (node: Fields & { kind: string }, value: string, detail?: string | null) => ({
    node,
    value,
    detail,
    icon: () => <KindIcon small kind={node.kind} />,
  });

  const found = createLiveRead(
    ({ text }: { text: string }) =>
      Promise.all(
        Object.entries(READY_MADE).map(async ([kind, field]) => ({
          kind,
          field,
          choices: await findChoices(field, text),
        })),
      ),
    { variables: () => ({ text: search() }), keepPrevious: true },
  );
  const options = createMemo(() =>
    matching(search(), [
      ...editor.catalog.nodeKinds
        .filter(({ kind }) => kind !== 'input' || !placement.outlet || !placement.position)
        .map(({ kind, description }) =>
          option({ ...starterOf(kind), kind }, lookOf(kind).label, description),
        ),
      ...(found.data ?? []).flatMap(({ kind, field, choices }) =>
        choices.map(({ value, detail }) => option({ kind, [field]: value }, value, detail)),
      ),
    ]),
  );

  return (
    <Chooser
      title={placement.outlet ? `Add a node after ${placement.outlet.from}` : 'Add a node'}
      label="Search kinds, tools, scripts, agents and workflows"
      options={options}
      search={search()}
      onSearch={setSearch}
      onChoose={({ node }) => addNode(editor, node, placement)}
      onClose={props.onClose}
    />
  );
}

/** Makes an edge by naming the node that it leads to. */
export function ConnectDialog(props: { outlet: Outlet; onClose: () => void }): JSX.Element {
  const editor = useEditor();
  const { from } = props.outlet;
  const [label, setLabel] = createSignal(props.outlet.label);
  const [search, setSearch] = createSignal('');
  const branches = editor.diagram().nodes.find(({ id }) => id === from)?.branches ?? [];
  const options = createMemo(() => {
    const joined = new Set(
      editor
        .diagram()
        .edges.filter((edge) => edge.from === from && edge.label === label())
        .map(({ to }) => to),
    );
    const open = connectableFrom(editor.diagram(), from).filter(({ id }) => !joined.has(id));
    return matching(
      search(),
      open.map(({ id, title, summary, kind }) => ({
        value: id,
        detail: title === id ? summary : title,
        icon: () => <KindIcon small kind={kind} />,
      })),
    );
  });

  return (
    <Chooser
      title={`Connect ${from} to`}
      label="Search nodes"
      options={options}
      search={search()}
      onSearch={setSearch}
      onChoose={({ value }) => connect(editor, { from, label: label() }, value)}
      onClose={props.onClose}
    >
      <Show when={label()}>
        {(chosen) => (
          <Segmented
            showLabel
            label="On the branch"
            value={chosen()}
            onChange={setLabel}
            options={branches.map((value) => ({ value, label: value }))}
          />
        )}
      </Show>
    </Chooser>
  );
}

interface ChooserProps<Item> {
  title: string;
  label: string;
  options: Accessor<Item[]>;
  search: string;
  onSearch: (text: string) => void;
  onChoose: (item: Item) => void;
  onClose: () => void;
  children?: JSX.Element;
}

function Chooser<Item extends Option>(props: ChooserProps<Item>): JSX.Element {
  const list = createOptionList(
    createMemo(() => props.options().slice(0, MOST_LISTED)),
    (item) => {
      props.onChoose(item);
      props.onClose();
    },
  );
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <SearchField
        {...list.input}
        label={props.label}
        value={props.search}
        onChange={props.onSearch}
        onKeyDown={list.handleKey}
      />
      {props.children}
      <list.View label={props.title} />
      <Show when={props.options().length === 0}>
        <p class="muted small">Nothing matches.</p>
      </Show>
    </Dialog>
  );
}
