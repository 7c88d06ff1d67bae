import { type JSX, Show } from 'solid-js';
import { Logo } from '../ui/Logo.tsx';
import { Card, useDocumentTitle } from '../ui/Page.tsx';
import { Callout } from '../ui/States.tsx';
import styles from './Entrance.module.css';

interface EntranceProps {
  title: string;
  description?: string;
  footer?: JSX.Element;
  children: JSX.Element;
}

/** The frame of the pages that come before signing in. */
export function Entrance(props: EntranceProps): JSX.Element {
  useDocumentTitle(() => props.title);
  return (
    <main class={styles.entrance}>
      <header class={styles.heading}>
        <Logo size={40} />
        <h1>{props.title}</h1>
        <p class="muted">{props.description}</p>
      </header>
      <Show when={!isSecureContext}>
        <Callout tone="warning" title="This connection is not encrypted">
          Others on the network can read your password. Use HTTPS, or an SSH tunnel to localhost.
        </Callout>
      </Show>
      <Card>{props.children}</Card>
      <p class={`muted small ${styles.footer}`}>{props.footer}</p>
    </main>
  );
}
