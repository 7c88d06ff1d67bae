import { Navigate, useLocation } from '@solidjs/router';
import { type JSX, type ParentProps, Show } from 'solid-js';
import { createLiveRead } from '../graphql/live-query.ts';
import { session, viewer } from '../graphql/viewer.ts';
import { Loaded } from '../ui/States.tsx';
import { Shell } from './Shell.tsx';

export function SignInGate(props: ParentProps): JSX.Element {
  const route = useLocation();
  const signInUrl = (): string => {
    const next = route.pathname + route.search;
    return next === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(next)}`;
  };
  return (
    <Loaded query={session}>
      {() => (
        <Show when={viewer()} fallback={<Navigate href={signInUrl()} />}>
          <OwnChanges />
          <Shell>{props.children}</Shell>
        </Show>
      )}
    </Loaded>
  );
}

/** Follows changes to the person's name and abilities. */
function OwnChanges(): null {
  createLiveRead(() => session.refetch(), { topics: ['people', 'rights'] });
  return null;
}
