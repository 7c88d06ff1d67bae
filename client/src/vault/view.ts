import { useSearchParams } from '@solidjs/router';

export type Tab = 'servers' | 'credentials' | 'secrets' | 'vaults';

interface View {
  tab?: Tab;
  vault?: string;
  tag?: string;
  search?: string;
  /** Which form for something new is open. */
  add?: 'server' | 'import' | 'credential' | 'secret' | 'vault';
}

/** What the vault page shows lives in its URL. */
export function useView(): [Readonly<View>, (change: View) => void] {
  const [params, setParams] = useSearchParams();
  return [params as View, (change) => setParams({ ...change }, { replace: !('tab' in change) })];
}
