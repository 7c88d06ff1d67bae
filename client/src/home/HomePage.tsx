import type { JSX } from 'solid-js';
import { Page, PageHeader } from '../ui/Page.tsx';

export default function HomePage(): JSX.Element {
  return (
    <Page>
      <PageHeader title="Home" />
    </Page>
  );
}
