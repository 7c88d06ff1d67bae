import { createSignal } from 'solid-js';

const KEY = 'watchbill.desktop-notifications';

/** Browsers offer them only over HTTPS and on localhost. */
export const supportsDesktop: boolean = isSecureContext && 'Notification' in window;

export function isDesktopOn(): boolean {
  return supportsDesktop && Notification.permission === 'granted' && localStorage.getItem(KEY) === 'on';
}

/** The setting belongs to this browser. Turning it on asks for permission, and stays off if that is refused. */
export function createDesktopSetting(): [isOn: () => boolean, turn: (on: boolean) => Promise<boolean>] {
  const [isOn, setOn] = createSignal(isDesktopOn());
  async function turn(on: boolean): Promise<boolean> {
    if (on) await Notification.requestPermission();
    localStorage.setItem(KEY, on ? 'on' : 'off');
    return setOn(isDesktopOn());
  }
  return [isOn, turn];
}
