import { useIsRouting, useLocation } from '@solidjs/router';
import MenuIcon from 'lucide-solid/icons/menu';
import Search from 'lucide-solid/icons/search';
import WifiOff from 'lucide-solid/icons/wifi-off';
import X from 'lucide-solid/icons/x';
import {
  createEffect,
  createSignal,
  For,
  type JSX,
  on,
  onCleanup,
  type ParentProps,
  Show,
  Suspense,
} from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { isReconnecting } from '../graphql/socket.ts';
import { Button } from '../ui/Button.tsx';
import { rememberScroll, restoreScroll } from '../ui/going-back.ts';
import { Logo } from '../ui/Logo.tsx';
import { Banners } from './Banners.tsx';
import { CommandPalette } from './CommandPalette.tsx';
import { features } from './features.ts';
import { PageBoundary } from './PageBoundary.tsx';
import styles from './Shell.module.css';
import { Sidebar } from './Sidebar.tsx';

export function Shell(props: ParentProps): JSX.Element {
  const route = useLocation();
  const isRouting = useIsRouting();
  const [isMenuOpen, setMenuOpen] = createSignal(false);
  const [isPaletteOpen, setPaletteOpen] = createSignal(false);
  let main: HTMLElement | undefined;

  createEffect(
    on(
      () => route.pathname,
      () => {
        setMenuOpen(false);
        if (main) restoreScroll(main);
      },
    ),
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    setPaletteOpen((isOpen) => !isOpen);
  }
  document.addEventListener('keydown', onKeyDown);
  onCleanup(() => document.removeEventListener('keydown', onKeyDown));

  return (
    <div class={styles.shell} data-menu-open={isMenuOpen() || undefined}>
      <button class={styles.skip} onClick={() => main?.focus()}>
        Skip to content
      </button>
      <header class={styles.top}>
        <a href="/" class={styles.brand}>
          <Logo />
          Watchbill
        </a>
        <div class={styles.phoneControls}>
          <Button
            variant="ghost"
            class="icon-button"
            icon={Search}
            aria-label="Search"
            onClick={() => setPaletteOpen(true)}
          />
          <Button
            variant="ghost"
            class="icon-button"
            icon={isMenuOpen() ? X : MenuIcon}
            aria-label="Menu"
            aria-expanded={isMenuOpen()}
            onClick={() => setMenuOpen(!isMenuOpen())}
          />
        </div>
      </header>
      <Sidebar onSearch={() => setPaletteOpen(true)} onNavigate={() => setMenuOpen(false)} />
      <div class={styles.content}>
        <Banners />
        <main
          onScroll={(event) => rememberScroll(event.currentTarget)}
          ref={(element) => (main = element)}
          class={styles.main}
          tabIndex={-1}
        >
          <PageBoundary>{props.children}</PageBoundary>
        </main>
      </div>
      {/* The old page stays while the next one's code loads, so this is the only sign that the click was heard. */}
      <Show when={isRouting()}>
        <div class={styles.progress} />
      </Show>
      <div role="status" class={styles.connection}>
        <Show when={isReconnecting()}>
          <WifiOff size={14} />
          Reconnecting… What you see may be out of date.
        </Show>
      </div>
      <Show when={isPaletteOpen()}>
        <CommandPalette onClose={() => setPaletteOpen(false)} />
      </Show>
      <Suspense>
        <For each={features}>{(feature) => <Dynamic component={feature.background} />}</For>
      </Suspense>
    </div>
  );
}
