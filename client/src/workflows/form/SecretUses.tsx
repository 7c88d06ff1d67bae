import KeyRound from 'lucide-solid/icons/key-round';
import { For, Show, type JSX } from 'solid-js';
import { Callout } from '../../ui/States.tsx';
import type { SecretFlow } from '../editor/validation.ts';
import styles from './form.module.css';

/** Says where each password and secret is sent. */
export function SecretUses(props: { uses: SecretFlow[] }): JSX.Element {
  return (
    <Show when={props.uses.length > 0}>
      <Callout tone="neutral" icon={KeyRound} title="Passwords and secrets">
        <ul class={styles.plainList}>
          <For each={props.uses}>
            {({ reference, destination, nodeId }) => (
              <li>
                <code>{reference}</code> goes to {destination}, in <code>{nodeId}</code>.
              </li>
            )}
          </For>
        </ul>
      </Callout>
    </Show>
  );
}
