import { useSearchParams } from '@solidjs/router';
import FileCode from 'lucide-solid/icons/file-code';
import Play from 'lucide-solid/icons/play';
import Plus from 'lucide-solid/icons/plus';
import { For, Show, type JSX } from 'solid-js';
import { UnsavedWork } from '../editing/UnsavedWork.tsx';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { createDeleteItem, type ScriptContent } from './script.ts';
import { allows } from '../graphql/access.ts';

const Scripts = graphql(`
  query Scripts($search: String, $first: Int, $after: String) {
    scripts(search: $search, first: $first, after: $after) {
      nodes {
        id
        description
        folder
        access
        language
        version
        updatedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export default function ScriptsPage(): JSX.Element {
  const [params, setParams] = useSearchParams<{ search: string }>();
  const deletionOf = createDeleteItem();
  const scripts = createLiveList(Scripts, {
    connection: (data) => data.scripts,
    variables: () => ({ search: params.search }),
    topics: ['scripts'],
  });

  return (
    <Page>
      <PageHeader
        title="Scripts"
        description="Versioned programs that workflows, agents and people run on servers."
        actions={
          <Show when={can('AUTHOR')}>
            <Button variant="primary" icon={Plus} href="/scripts/new">
              New script
            </Button>
          </Show>
        }
      />
      <UnsavedWork kind="script" titleOf={({ id }: ScriptContent) => id} />
      <SearchField
        label="Search scripts"
        value={params.search ?? ''}
        onChange={(search) => setParams({ search }, { replace: true })}
      />
      <Loaded
        query={scripts}
        empty={
          <EmptyState
            icon={FileCode}
            title={params.search ? 'No script matches' : 'No scripts yet'}
            description={
              params.search
                ? 'Ids and descriptions are searched.'
                : 'Write one once, then run it on any server or use it in any workflow.'
            }
          />
        }
      >
        {(rows) => (
          <List label="Scripts">
            <For each={rows()}>
              {(script) => (
                <ListRow
                  title={script.id}
                  href={hrefOf('script', script.id)}
                  description={[script.folder, script.description].filter(Boolean).join(' · ')}
                  leading={<FileCode size={17} class="muted" />}
                >
                  <Badge>{script.language}</Badge>
                  <span class="muted hide-on-phone">
                    Version {script.version} · <RelativeTime at={script.updatedAt} />
                  </span>
                  <Show when={allows(script, 'RUN') && can('CONNECT')}>
                    {' '}
                    <IconButton
                      icon={Play}
                      label={`Run ${script.id}`}
                      hint="Run"
                      href={hrefOf('script', script.id, '?run=new')}
                    />
                  </Show>
                  <Menu
                    label={`Actions for ${script.id}`}
                    items={[allows(script, 'EDIT') && deletionOf(script.id)]}
                  />
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <LoadMore list={scripts} />
    </Page>
  );
}
