import Download from 'lucide-solid/icons/download';
import { useSearchParams } from '@solidjs/router';
import ScrollText from 'lucide-solid/icons/scroll-text';
import { type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { Badge } from '../ui/Badge.tsx';
import { SearchField } from '../ui/Field.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { LoadMore, Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { Button } from '../ui/Button.tsx';

const AuditLogQuery = graphql(`
  query AuditLog($first: Int, $after: String, $search: String) {
    auditLog(first: $first, after: $after, search: $search) {
      nodes {
        id
        at
        personName
        personEmail
        tokenName
        address
        action
        target
        sentence
        errorCode
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export default function AuditSettings(): JSX.Element {
  const [params, setParams] = useSearchParams<{ search: string }>();
  const entries = createLiveList(AuditLogQuery, {
    connection: (data) => data.auditLog,
    variables: () => ({ search: params.search }),
    topics: ['audit'],
  });

  return (
    <>
      <PageHeader
        title="Audit log"
        description="Every change that anyone asked for, newest first. It never holds a secret."
        actions={
          <Button
            icon={Download}
            download="audit.jsonl"
            href={`/audit.jsonl?${new URLSearchParams({ search: params.search ?? '' })}`}
          >
            Export
          </Button>
        }
      />
      <SearchField
        label="Search the audit log"
        value={params.search ?? ''}
        onChange={(search) => setParams({ search }, { replace: true })}
      />
      <Loaded
        query={entries}
        empty={
          <EmptyState
            icon={ScrollText}
            title="No entries"
            description="Search by a name, an email or IP address, or any word of an entry."
          />
        }
      >
        {(rows) => (
          <Table
            label="Audit log"
            rows={rows()}
            columns={[
              { header: 'When', cell: (entry) => <RelativeTime at={entry.at} /> },
              {
                header: 'Who',
                width: '30%',
                hideOnPhone: true,
                cell: (entry) => (
                  <>
                    <div classList={{ muted: !entry.personName }}>{entry.personName ?? 'Not signed in'}</div>
                    <div class="muted small prewrap">
                      {[entry.personEmail, entry.tokenName].filter(Boolean).join(' · ')}
                    </div>
                  </>
                ),
              },
              {
                header: 'What',
                cell: (entry) => (
                  <>
                    <div class="row wrap">
                      <span class="prewrap">
                        {entry.sentence
                          ? entry.sentence.charAt(0).toUpperCase() + entry.sentence.slice(1)
                          : entry.target}
                      </span>
                      <Show when={entry.errorCode}>
                        <Badge tone="danger">{entry.errorCode}</Badge>
                      </Show>
                    </div>
                    <div class="muted small mono">{entry.action}</div>
                    <div class="only-on-phone small prewrap">
                      {[entry.personName ?? 'Not signed in', entry.tokenName].filter(Boolean).join(' · ')}
                    </div>
                  </>
                ),
              },
              {
                header: 'From',
                hideOnPhone: true,
                cell: (entry) => <span class="mono">{entry.address}</span>,
              },
            ]}
          />
        )}
      </Loaded>
      <LoadMore list={entries} />
    </>
  );
}
