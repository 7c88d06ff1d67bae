import type { JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Icon } from '../../ui/types.ts';
import styles from './Cards.module.css';

interface ChatCardProps {
  /** What sort of card it is, such as "Preview". With the title, it is the card's accessible name. */
  kind: string;
  icon: Icon;
  title: string;
  badge?: JSX.Element;
  /** Marks the card whose run the panel shows. */
  current?: boolean;
  footer?: JSX.Element;
  children: JSX.Element;
}

export function ChatCard(props: ChatCardProps): JSX.Element {
  return (
    <article
      class={styles.card}
      aria-label={`${props.kind}: ${props.title}`}
      data-current={props.current || undefined}
    >
      <div class={styles.head}>
        <Dynamic component={props.icon} size={15} />
        <span class="muted">{props.kind}</span>
        <strong class="grow truncate">{props.title}</strong>
        {props.badge}
      </div>
      <div class={styles.body}>{props.children}</div>
      <div class={styles.foot}>{props.footer}</div>
    </article>
  );
}
