import PanelLeft from 'lucide-solid/icons/panel-left';
import type { JSX } from 'solid-js';
import { IconButton } from '../ui/Button.tsx';
import { useDocumentTitle } from '../ui/Page.tsx';
import styles from './Chat.module.css';

export function ChatHeader(props: {
  title: string;
  onShowList: () => void;
  children?: JSX.Element;
}): JSX.Element {
  useDocumentTitle(() => props.title);
  return (
    <header class={styles.header}>
      <IconButton
        class={styles.listToggle}
        icon={PanelLeft}
        label="Show threads"
        onClick={() => props.onShowList()}
      />
      <h1 class="grow truncate">{props.title}</h1>
      {props.children}
    </header>
  );
}
