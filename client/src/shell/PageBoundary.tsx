import { useLocation } from '@solidjs/router';
import Compass from 'lucide-solid/icons/compass';
import { createEffect, ErrorBoundary, type JSX, on, type ParentProps, Suspense } from 'solid-js';
import { Button } from '../ui/Button.tsx';
import { useDocumentTitle } from '../ui/Page.tsx';
import { EmptyState, ErrorState, Loading } from '../ui/States.tsx';

/** Holds a page while its code loads, and keeps its faults from taking the rest of the app down. */
export function PageBoundary(props: ParentProps): JSX.Element {
  return (
    <ErrorBoundary fallback={(error: Error, reset) => <Crashed error={error} reset={reset} />}>
      <Suspense fallback={<Loading />}>{props.children}</Suspense>
    </ErrorBoundary>
  );
}

function Crashed(props: { error: Error; reset: () => void }): JSX.Element {
  const route = useLocation();
  reportError(props.error);
  createEffect(on(() => route.pathname, props.reset, { defer: true }));
  // After an upgrade the old page's code is gone from the server, and only a reload finds the new.
  return <ErrorState error={props.error} onRetry={() => location.reload()} />;
}

export function NotFound(props: { what?: string }): JSX.Element {
  useDocumentTitle(() => 'Not found');
  return (
    <EmptyState
      icon={Compass}
      title={`There is no such ${props.what ?? 'page'}`}
      description="It may have been deleted, or the link may be wrong."
    >
      <Button href="/">Go home</Button>
    </EmptyState>
  );
}
