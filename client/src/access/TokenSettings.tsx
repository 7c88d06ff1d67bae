import Plus from 'lucide-solid/icons/plus';
import Ticket from 'lucide-solid/icons/ticket';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { confirm } from '../ui/confirm.tsx';
import { sentenceCase } from '../ui/format.ts';
import { PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { LoadMore, Table } from '../ui/Table.tsx';
import { now, RelativeTime } from '../ui/Time.tsx';
import { ShownOnce } from './ShownOnce.tsx';
import { TokenDialog } from './TokenDialog.tsx';

const TokensQuery = graphql(`
  query Tokens($first: Int, $after: String) {
    tokens(first: $first, after: $after) {
      nodes {
        id
        name
        mode
        expiresAt
        lastUsedAt
        person {
          name
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const RevokeToken = graphql(`
  mutation RevokeToken($id: ID!) {
    revokeToken(id: $id)
  }
`);

type Token = ResultOf<typeof TokensQuery>['tokens']['nodes'][number];

export default function TokenSettings(): JSX.Element {
  const tokens = createLiveList(TokensQuery, {
    connection: (data) => data.tokens,
    topics: ['people', 'tokens'],
  });
  const [isCreating, setCreating] = createSignal(false);
  const [secret, setSecret] = createSignal<string>();
  const revoke = createMutation(RevokeToken, { success: 'Token revoked' });

  function showSecret(created: string): void {
    setCreating(false);
    setSecret(created);
  }

  async function revokeToken({ id, name }: Token): Promise<void> {
    const message = 'Whatever uses it stops working at once.';
    if (await confirm({ title: `Revoke ${name}?`, message, confirmLabel: 'Revoke', danger: true }))
      await revoke.run({ id });
  }

  return (
    <>
      <PageHeader
        title="Tokens"
        description={`A token lets a script, the command line or an MCP client act as you.${can('ADMINISTER') ? " As an admin, you see everyone's." : ''}`}
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New token
          </Button>
        }
      />
      <Loaded
        query={tokens}
        empty={
          <EmptyState
            icon={Ticket}
            title="No tokens yet"
            description="Create one, or try the API first with your own sign-in."
          >
            <a href="/graphql" target="_blank">
              Open the API playground
            </a>
          </EmptyState>
        }
      >
        {(rows) => (
          <Table
            label="Tokens"
            rows={rows()}
            columns={[
              {
                header: 'Name',
                cell: (token) => (
                  <>
                    <div>{token.name}</div>
                    <div class="muted small">{token.person.name}</div>
                  </>
                ),
              },
              { header: 'Mode', cell: (token) => <Badge>{sentenceCase(token.mode)}</Badge> },
              {
                header: 'Last used',
                hideOnPhone: true,
                cell: (token) => <TimeOrNever at={token.lastUsedAt} />,
              },
              { header: 'Expires', hideOnPhone: true, cell: (token) => <Expiry at={token.expiresAt} /> },
              {
                header: 'Actions',
                hideHeader: true,
                align: 'end',
                cell: (token) => (
                  <Button size="sm" onClick={() => void revokeToken(token)}>
                    Revoke
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <LoadMore list={tokens} />

      <Show when={isCreating()}>
        <TokenDialog onCreated={showSecret} onClose={() => setCreating(false)} />
      </Show>
      <Show when={secret()}>
        {(text) => (
          <ShownOnce
            title="Your new token"
            description="It acts as you."
            label="Token"
            text={text()}
            onClose={() => setSecret(undefined)}
          >
            <p class="muted small">
              Send it as <code>Authorization: Bearer …</code>, or give it to the command line with{' '}
              <code>--token</code>.
            </p>
          </ShownOnce>
        )}
      </Show>
    </>
  );
}

function TimeOrNever(props: { at: string | null }): JSX.Element {
  return (
    <Show when={props.at} fallback={<span class="muted">Never</span>}>
      {(at) => <RelativeTime at={at()} />}
    </Show>
  );
}

function Expiry(props: { at: string | null }): JSX.Element {
  return (
    <Show when={props.at && Date.parse(props.at) <= now()} fallback={<TimeOrNever at={props.at} />}>
      <Badge tone="warning">Expired</Badge>
    </Show>
  );
}
