import './States.css';
import CircleAlert from 'lucide-solid/icons/circle-exclamation-point';
import CircleCheck from 'lucide-solid/icons/circle-check';
import Info from 'lucide-solid/icons/info';
import Spinner from 'lucide-solid/icons/loader-circle';
import TriangleAlert from 'lucide-solid/icons/triangle-exclamation-point';
import { type Accessor, type JSX, Match, Show, Switch } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { Button } from './Button.tsx';
import type { Icon, Tone } from './types.ts';

interface EmptyStateProps {
  icon?: Icon;
  title: string;
  description?: JSX.Element;
  /** For a panel rather than a page. */
  compact?: boolean;
  tone?: Tone;
  /** The next step, as a button or two. */
  children?: JSX.Element;
}

export function EmptyState(props: EmptyStateProps): JSX.Element {
  return (
    <div class="empty-state" data-compact={props.compact || undefined}>
      <Show when={props.icon}>
        <span class="empty-icon" data-tone={props.tone ?? 'accent'}>
          <Dynamic component={props.icon} size={props.compact ? 16 : 20} />
        </span>
      </Show>
      <strong>{props.title}</strong>
      <div class="muted small">{props.description}</div>
      <div class="row wrap">{props.children}</div>
    </div>
  );
}

export function Loading(): JSX.Element {
  return (
    <div class="loading" role="status">
      <Spinner size={18} class="spin" />
      <span class="sr-only">Loading</span>
    </div>
  );
}

export function ErrorState(props: { error: { message: string }; onRetry?: () => unknown }): JSX.Element {
  return (
    <div role="alert">
      <EmptyState
        icon={CircleAlert}
        tone="danger"
        title="This could not be loaded"
        description={props.error.message}
      >
        <Show when={props.onRetry}>
          <Button onClick={() => props.onRetry?.()}>Try again</Button>
        </Show>
      </EmptyState>
    </div>
  );
}

export const TONE_ICONS: Record<Tone, Icon> = {
  neutral: Info,
  accent: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  icon?: Icon;
  title?: string;
  actions?: JSX.Element;
  children?: JSX.Element;
}

export function Callout(props: CalloutProps): JSX.Element {
  const tone = (): Tone => props.tone ?? 'info';
  return (
    <div class="callout" data-tone={tone()} role={tone() === 'danger' ? 'alert' : undefined}>
      <Dynamic component={props.icon ?? TONE_ICONS[tone()]} size={16} />
      <div class="callout-text">
        <strong>{props.title}</strong>
        <div>{props.children}</div>
      </div>
      <div class="row wrap">{props.actions}</div>
    </div>
  );
}

/** A form's refusal. Nothing shows while there is none. */
export function ErrorNote(props: { error: { message: string } | null | undefined }): JSX.Element {
  return (
    <Show when={props.error}>
      {(error) => (
        <Callout tone="danger">
          <span class="prewrap">{error().message}</span>
        </Callout>
      )}
    </Show>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: { message: string } | undefined; refetch(): unknown };
  /** Shown when the data is an empty list. */
  empty?: JSX.Element;
  children: (data: Accessor<NonNullable<Data>>) => JSX.Element;
}

/** The loading, error and empty states of a live query. Data stays on screen when a later read fails. */
export function Loaded<Data>(props: LoadedProps<Data>): JSX.Element {
  const isEmpty = (): boolean =>
    'empty' in props && Array.isArray(props.query.data) && props.query.data.length === 0;
  return (
    <Switch fallback={<Loading />}>
      <Match when={isEmpty()}>{props.empty}</Match>
      <Match when={props.query.data}>{(data) => props.children(data)}</Match>
      <Match when={props.query.error}>
        {(error) => <ErrorState error={error()} onRetry={() => props.query.refetch()} />}
      </Match>
    </Switch>
  );
}
