import Import from 'lucide-solid/icons/import';
import Plus from 'lucide-solid/icons/plus';
import { createVaults, VaultsContext } from '../vaults.tsx';
import { Show, type JSX } from 'solid-js';
import { ServerList } from '../ServerList.tsx';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { Button } from '../../ui/Button.tsx';
import { can } from '../../graphql/viewer.ts';
import { useView } from '../view.ts';

export default function ServersPage(): JSX.Element {
  const [, setView] = useView();
  return (
    <Page>
      <PageHeader
        title="Servers"
        description="The machines that scripts and files reach over SSH."
        actions={
          <Show when={can('ADMINISTER')}>
            <Button icon={Import} onClick={() => setView({ add: 'import' })}>
              Import
            </Button>
            <Button variant="primary" icon={Plus} onClick={() => setView({ add: 'server' })}>
              Add server
            </Button>
          </Show>
        }
      />
      <VaultsContext.Provider value={createVaults()}>
        <ServerList />
      </VaultsContext.Provider>
    </Page>
  );
}
