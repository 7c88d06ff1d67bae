import { createClient } from 'graphql-ws';
import { createSignal } from 'solid-js';
import { reviveNumeral } from '../../../server/src/platform/json.ts';

const NORMAL_CLOSURE = 1000;
const ACCESS_CHANGED = 4403;
const PONG_TIMEOUT_MS = 10_000;
const LONGEST_RETRY_MS = 5000;

const [isReconnecting, setReconnecting] = createSignal(false);
const [accessChanges, setAccessChanges] = createSignal(0);

/** `accessChanges` rises whenever the server hints that the person's session or role has changed. */
export { accessChanges, isReconnecting };

export function reportAccessChange(): void {
  setAccessChanges((count) => count + 1);
}

let pongTimer: ReturnType<typeof setTimeout> | undefined;

/** One WebSocket for every subscription. It reconnects for as long as the page is open. */
export const socket = createClient({
  url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
  jsonMessageReviver: reviveNumeral,
  lazyCloseTimeout: 30_000,
  keepAlive: 15_000,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: (retries) =>
    new Promise((resolve) => {
      // The jitter keeps a restarted server from meeting every browser at once.
      setTimeout(resolve, Math.min(250 * 2 ** retries, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2));
    }),
  on: {
    connected: () => setReconnecting(false),
    closed(event) {
      clearTimeout(pongTimer);
      const { code } = event as CloseEvent;
      setReconnecting(code !== NORMAL_CLOSURE);
      if (code === ACCESS_CHANGED) reportAccessChange();
    },
    // A laptop that slept or changed network holds a socket that looks open and carries nothing.
    ping(received) {
      if (!received) pongTimer = setTimeout(() => socket.terminate(), PONG_TIMEOUT_MS);
    },
    pong(received) {
      if (received) clearTimeout(pongTimer);
    },
  },
});
