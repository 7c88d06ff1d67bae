import Braces from 'lucide-solid/icons/braces';
import KeyRound from 'lucide-solid/icons/key-round';
import Lock from 'lucide-solid/icons/lock-keyhole';
import Plus from 'lucide-solid/icons/plus';
import Vault from 'lucide-solid/icons/vault';
import { type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { CredentialList } from './CredentialList.tsx';
import { SecretList } from './SecretList.tsx';
import { VaultList } from './VaultList.tsx';
import { createVaults, VaultsContext } from './vaults.tsx';
import { useView } from './view.ts';
import { VariableList } from './VariableList.tsx';

const TABS = [
  { value: 'credentials', label: 'Credentials', icon: KeyRound, adds: 'credential', list: CredentialList },
  { value: 'secrets', label: 'Secrets', icon: Lock, adds: 'secret', list: SecretList },
  { value: 'variables', label: 'Variables', icon: Braces, adds: 'variable', list: VariableList },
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
        description="The credentials that sign in to servers, and secrets and variables for workflows."
        actions={
          <Show when={can('ADMINISTER')}>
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
