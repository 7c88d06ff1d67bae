import { Select } from '../ui/Field.tsx';
import { allows } from '../graphql/access.ts';
import { can } from '../graphql/viewer.ts';
import type { JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';

const Folders = graphql(`
  query EditableFolders {
    folders {
      path
      access
    }
  }
`);

/** The folders that the person may save in. Empty text is the top level, which no grant covers. */
export function FolderSelect(props: {
  value: string;
  disabled?: boolean;
  onChange: (folder: string) => void;
}): JSX.Element {
  const live = createLiveQuery(Folders, { topics: ['folders', 'rights'] });
  const paths = () =>
    new Set([
      props.value,
      ...(live.data?.folders ?? []).flatMap((folder) => (allows(folder, 'EDIT') ? folder.path : [])),
    ]);
  const options = () => [
    { value: '', label: can('OPERATE') || props.disabled ? 'Top level' : 'Choose…' },
    ...[...paths()]
      .filter(Boolean)
      .sort()
      .map((value) => ({ value, label: value })),
  ];
  return <Select label="Folder" required={!can('OPERATE')} options={options()} {...props} />;
}
