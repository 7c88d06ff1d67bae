import { useSearchParams } from '@solidjs/router';

export type Tab = 'credentials' | 'secrets' | 'variables' | 'vaults';

interface View {
  tab?: Tab;
  vault?: string;
  tag?: string;
  search?: string;
  /** Which form for something new is open. */
  add?: 'server' | 'import' | 'credential' | 'secret' | 'variable' | 'vault';
}

/** What the pages of servers and of the vault show lives in their URLs. */
export function useView(): [Readonly<View>, (change: View) => void] {
  const [params, setParams] = useSearchParams();
  return [params as View, (change) => setParams({ ...change }, { replace: !('tab' in change) })];
}
