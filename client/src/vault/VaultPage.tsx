import Import from 'lucide-solid/icons/import';
import KeyRound from 'lucide-solid/icons/key-round';
import Lock from 'lucide-solid/icons/lock-keyhole';
import Plus from 'lucide-solid/icons/plus';
import Server from 'lucide-solid/icons/server';
import Vault from 'lucide-solid/icons/vault';
import { type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { CredentialList } from './CredentialList.tsx';
import { SecretList } from './SecretList.tsx';
import { ServerList } from './ServerList.tsx';
import { VaultList } from './VaultList.tsx';
import { createVaults, VaultsContext } from './vaults.tsx';
import { useView } from './view.ts';

const TABS = [
  { value: 'servers', label: 'Servers', icon: Server, adds: 'server', list: ServerList },
  { value: 'credentials', label: 'Credentials', icon: KeyRound, adds: 'credential', list: CredentialList },
  { value: 'secrets', label: 'Secrets', icon: Lock, adds: 'secret', list: SecretList },
  { value: 'vaults', label: 'Vaults', icon: Vault, adds: 'vault', list: VaultList },
] as const;

export default function VaultPage(): JSX.Element {
  const [view, setView] = useView();
  const vaults = createVaults();
  const tab = () => TABS.find(({ value }) => value === view.tab) ?? TABS[0];

  return (
    <Page>
      <PageHeader
        title="Vault"
        description="Servers, the credentials that sign in to them, and secrets for workflows."
        actions={
          <Show when={can('ADMINISTER')}>
            <Show when={tab().value === 'servers'}>
              <Button icon={Import} onClick={() => setView({ add: 'import' })}>
                Import
              </Button>
            </Show>
            <Button variant="primary" icon={Plus} onClick={() => setView({ add: tab().adds })}>
              Add {tab().adds}
            </Button>
          </Show>
        }
      />
      <VaultsContext.Provider value={vaults}>
        <Tabs
          label="Vault contents"
          tabs={TABS}
          value={tab().value}
          onChange={(value) => setView({ tab: value, search: undefined, tag: undefined })}
        >
          <div class="stack">
            <Dynamic component={tab().list} />
          </div>
        </Tabs>
      </VaultsContext.Provider>
    </Page>
  );
}
