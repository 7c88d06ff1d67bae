import './Page.css';
import ChevronRight from 'lucide-solid/icons/chevron-right';
import { createEffect, For, type JSX, Show } from 'solid-js';

interface PageProps {
  /** `narrow` suits a form. `full` takes the window's whole width and height, for a canvas or a log. */
  width?: 'narrow' | 'normal' | 'full';
  children: JSX.Element;
}

export function Page(props: PageProps): JSX.Element {
  return (
    <div class="page" data-width={props.width}>
      {props.children}
    </div>
  );
}

/** Names the browser's tab. `PageHeader` does so by itself. */
export function useDocumentTitle(title: () => string): void {
  createEffect(() => (document.title = `${title()} · Watchbill`));
}

interface PageHeaderProps {
  title: string;
  description?: JSX.Element;
  /** The pages above this one. */
  crumbs?: { label: string; href: string }[];
  /** Beside the title, such as a status. */
  badge?: JSX.Element;
  actions?: JSX.Element;
}

export function PageHeader(props: PageHeaderProps): JSX.Element {
  useDocumentTitle(() => props.title);
  return (
    <header class="page-header">
      <div class="page-heading">
        <Show when={props.crumbs}>
          <nav class="crumbs" aria-label="Breadcrumb">
            <For each={props.crumbs}>
              {(crumb) => (
                <>
                  <a href={crumb.href}>{crumb.label}</a>
                  <ChevronRight size={12} />
                </>
              )}
            </For>
          </nav>
        </Show>
        <div class="row wrap">
          <h1>{props.title}</h1>
          {props.badge}
        </div>
        <div class="muted small">{props.description}</div>
      </div>
      <div class="row wrap">{props.actions}</div>
    </header>
  );
}

interface SectionProps {
  title: string;
  description?: JSX.Element;
  actions?: JSX.Element;
  children: JSX.Element;
}

/** A titled part of a page. */
export function Section(props: SectionProps): JSX.Element {
  return (
    <section class="section">
      <div class="row wrap">
        <div class="grow">
          <h2>{props.title}</h2>
          <div class="muted small">{props.description}</div>
        </div>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

interface CardProps {
  title?: string;
  actions?: JSX.Element;
  /** No padding, for a table or a list. */
  flush?: boolean;
  class?: string;
  children: JSX.Element;
}

export function Card(props: CardProps): JSX.Element {
  return (
    <div class={`card ${props.class ?? ''}`}>
      <Show when={props.title}>
        <div class="card-header">
          <h2 class="grow">{props.title}</h2>
          {props.actions}
        </div>
      </Show>
      <div class={props.flush ? 'card-flush' : 'card-body stack'}>{props.children}</div>
    </div>
  );
}

/** Labelled values. Put a `Fact` in it for each. */
export function Facts(props: { children: JSX.Element }): JSX.Element {
  return <dl class="facts">{props.children}</dl>;
}

export function Fact(props: { label: string; children: JSX.Element }): JSX.Element {
  return (
    <>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
    </>
  );
}
