import { createSignal, Show, type JSX } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Select, TextField } from '../../ui/Field.tsx';
import { nameOf, parentOf } from './folder-paths.ts';

/** Making, renaming or moving a folder, or filing a workflow in one. */
export type Filing =
  | { action: 'create'; parent: string }
  | { action: 'rename' | 'move'; path: string }
  | { action: 'file'; id: string; name: string; parent: string };

const CreateFolder = graphql(`
  mutation CreateFolder($path: String!) {
    createFolder(path: $path) {
      path
    }
  }
`);
const MoveFolder = graphql(`
  mutation MoveFolder($from: String!, $to: String!) {
    moveFolder(from: $from, to: $to) {
      path
    }
  }
`);
const MoveWorkflow = graphql(`
  mutation MoveWorkflow($id: ID!, $folder: String) {
    moveWorkflow(id: $id, folder: $folder) {
      id
    }
  }
`);

export function FilingDialog(props: { filing: Filing; folders: string[]; onClose: () => void }): JSX.Element {
  const { filing } = props;
  const own = 'path' in filing ? filing.path : undefined;
  const subject = filing.action === 'file' ? filing.name : nameOf(own ?? '');
  const [name, setName] = createSignal(subject);
  const [parent, setParent] = createSignal('parent' in filing ? filing.parent : parentOf(filing.path));
  const path = (): string => [parent(), name().trim()].filter(Boolean).join('/');

  const create = createMutation(CreateFolder, { inlineError: true });
  const move = createMutation(MoveFolder, { inlineError: true });
  const file = createMutation(MoveWorkflow, { inlineError: true });
  const mutation = { create, rename: move, move, file }[filing.action];
  const verb = { create: 'Create', rename: 'Rename', move: 'Move', file: 'Move' }[filing.action];

  function send(): Promise<unknown> {
    if (filing.action === 'create') return create.run({ path: path() });
    if (filing.action === 'file') return file.run({ id: filing.id, folder: parent() || null });
    return move.run({ from: filing.path, to: path() });
  }

  const destinations = (): string[] =>
    props.folders.filter((folder) => own === undefined || !`${folder}/`.startsWith(`${own}/`));
  const merges = (): string | undefined =>
    own !== undefined && path() !== own && props.folders.includes(path())
      ? `${path()} exists, so the two will be merged.`
      : undefined;

  return (
    <Dialog
      size="sm"
      title={filing.action === 'create' ? 'New folder' : `${verb} ${subject}`}
      description={
        filing.action === 'file'
          ? undefined
          : 'Everything in the library shares these folders, and a grant follows its folder.'
      }
      submitLabel={verb}
      submitDisabled={name().trim() === '' || path() === own}
      onSubmit={async () => (await send()) && props.onClose()}
      onClose={props.onClose}
      pending={mutation.pending}
      error={mutation.error}
    >
      <Show
        when={verb === 'Move'}
        fallback={<TextField label="Name" value={name()} onChange={setName} hint={merges()} />}
      >
        <Select
          label="To the folder"
          value={parent()}
          onChange={setParent}
          hint={merges()}
          options={[
            { value: '', label: 'Top level' },
            ...destinations().map((value) => ({ value, label: value })),
          ]}
        />
      </Show>
    </Dialog>
  );
}
