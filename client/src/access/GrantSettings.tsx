import Folder from 'lucide-solid/icons/folder';
import Plus from 'lucide-solid/icons/plus';
import ShieldUser from 'lucide-solid/icons/shield-user';
import Trash from 'lucide-solid/icons/trash';
import Vault from 'lucide-solid/icons/vault';

import { ACCESS_WORDS, createPlaceOptions, keyOfPlace, type GrantTarget, placeOfKey } from './places.ts';
import { useSearchParams } from '@solidjs/router';
import { List, ListRow, LoadMore, Table } from '../ui/Table.tsx';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { GrantDialog } from './GrantDialog.tsx';
import { PageHeader, Section } from '../ui/Page.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Badge } from '../ui/Badge.tsx';
import { createLiveList } from '../graphql/live-list.ts';
import { Select } from '../ui/Field.tsx';
import { createMutation } from '../graphql/mutation.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { confirm } from '../ui/confirm.tsx';
import { idOfGrant } from '../../../server/src/resources/layout.ts';
import { ManagedFrom } from '../editing/ManagedNotice.tsx';
import { query } from '../graphql/client.ts';

const Grants = graphql(`
  query Grants($first: Int, $after: String, $folder: String, $vault: String) {
    grants(first: $first, after: $after, folder: $folder, vault: $vault) {
      nodes {
        id
        access
        folder
        vault
        group
        person {
          name
          email
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const WhoCanReach = graphql(`
  query WhoCanReach($folder: String, $vault: String) {
    whoCanReach(folder: $folder, vault: $vault) {
      access
      byRole
      person {
        name
        email
        role
      }
      grants {
        access
        folder
        group
      }
    }
  }
`);
const DeleteGrant = graphql(`
  mutation DeleteGrant($id: ID!) {
    deleteGrant(id: $id)
  }
`);

type Grant = ResultOf<typeof Grants>['grants']['nodes'][number];

const holderOf = ({ group, person }: Grant): string => group ?? `${person?.name} (${person?.email})`;

export default function GrantSettings(): JSX.Element {
  const [params, setParams] = useSearchParams<{ folder: string; vault: string }>();
  const place = (): GrantTarget => ({ folder: params.folder, vault: params.vault });
  const places = createPlaceOptions();
  const grants = createLiveList(Grants, {
    connection: (data) => data.grants,
    variables: place,
    topics: ['rights'],
  });
  const deletion = createMutation(DeleteGrant, { success: 'Grant withdrawn' });
  const [isAdding, setAdding] = createSignal(false);

  async function withdraw(grant: Grant): Promise<void> {
    const { resource } = await query(ManagedFrom, {
      kind: 'grant',
      id: idOfGrant({ ...grant, personId: grant.person?.email }),
    });
    const comesBack = resource?.managedFrom
      ? ` The next apply brings it back, unless you remove ${resource.managedFrom.path} too.`
      : '';
    const message =
      'It ends at once. What they saved by right of it stops running, until someone who may saves it again.' +
      comesBack;
    if (
      await confirm({
        title: `Withdraw this grant from ${holderOf(grant)}?`,
        message,
        confirmLabel: 'Withdraw',
        danger: true,
      })
    )
      await deletion.run({ id: grant.id });
  }

  return (
    <>
      <PageHeader
        title="Grants"
        description="A right on a folder and all beneath it, or the use of a vault. Grants add to any role."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            New grant
          </Button>
        }
      />
      <Select
        label="Folder or vault"
        hint="Choose one to see everyone who can reach it, and why."
        options={[{ value: '', label: 'All' }, ...places()]}
        value={keyOfPlace(place())}
        onChange={(key) => setParams({ ...placeOfKey(key) }, { replace: true })}
      />
      <Loaded
        query={grants}
        empty={
          <EmptyState
            compact
            icon={ShieldUser}
            title="No grants"
            description="To hand a workflow to someone, put it in a folder and grant them Run."
          />
        }
      >
        {(rows) => (
          <List label="Grants">
            <For each={rows()}>
              {(grant) => (
                <ListRow
                  title={holderOf(grant)}
                  description={grant.vault ? `The vault ${grant.vault}` : `The folder ${grant.folder}`}
                  leading={
                    grant.vault ? <Vault size={17} class="muted" /> : <Folder size={17} class="muted" />
                  }
                >
                  <Show when={grant.group}>
                    <Badge>Group</Badge>
                  </Show>
                  <Badge tone="accent">{ACCESS_WORDS[grant.access]}</Badge>
                  <IconButton
                    icon={Trash}
                    label={`Withdraw from ${holderOf(grant)}`}
                    hint="Withdraw"
                    onClick={() => void withdraw(grant)}
                  />
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <LoadMore list={grants} />
      <Show when={keyOfPlace(place())}>
        <Reachers place={place()} />
      </Show>
      <Show when={isAdding()}>
        <GrantDialog place={place()} onClose={() => setAdding(false)} />
      </Show>
    </>
  );
}

function Reachers(props: { place: GrantTarget }): JSX.Element {
  const live = createLiveQuery(WhoCanReach, { variables: () => props.place, topics: ['rights', 'people'] });
  const reasons = ({ byRole, person, grants }: ResultOf<typeof WhoCanReach>['whoCanReach'][number]) => [
    ...(byRole ? [`${ACCESS_WORDS[byRole]}, by the ${person.role.toLowerCase()} role`] : []),
    ...grants.map(
      ({ access, folder, group }) =>
        `${ACCESS_WORDS[access]}${folder ? ` on ${folder}` : ''}, granted to ${group ?? 'them'}`,
    ),
  ];
  return (
    <Section title="Who can reach it">
      <Loaded query={live}>
        {(data) => (
          <Table
            label="Who can reach it"
            rows={data().whoCanReach}
            columns={[
              {
                header: 'Person',
                cell: ({ person }) => (
                  <>
                    <div>{person.name}</div>
                    <div class="muted small">{person.email}</div>
                  </>
                ),
              },
              { header: 'May', cell: ({ access }) => <Badge>{ACCESS_WORDS[access]}</Badge> },
              {
                header: 'Why',
                cell: (row) => <For each={reasons(row)}>{(reason) => <div class="small">{reason}</div>}</For>,
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
