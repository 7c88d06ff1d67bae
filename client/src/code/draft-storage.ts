import { viewer } from '../graphql/viewer.ts';

/** One key of the browser's storage, which another tab may be using too. */
export interface DraftStorage<Value> {
  read(): Value | undefined;
  /** Undefined clears it. False when it could not be kept: the storage is full, or holds another tab's draft. */
  write(value: Value | undefined): boolean;
}

export function draftStorage<Value>(name: string): DraftStorage<Value> {
  const key = `watchbill.draft.${viewer()?.id}.${name}`;
  let lastSeen: string | null = null;
  return {
    read() {
      try {
        lastSeen = localStorage.getItem(key);
        return lastSeen === null ? undefined : (JSON.parse(lastSeen) as Value);
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        const stored = localStorage.getItem(key);
        if (stored !== null && stored !== lastSeen) return value === undefined;
        const text = value === undefined ? null : JSON.stringify(value);
        if (text === null) localStorage.removeItem(key);
        else localStorage.setItem(key, text);
        lastSeen = text;
        return true;
      } catch {
        return value === undefined;
      }
    },
  };
}

export function hasDraft(name: string): boolean {
  return draftStorage(name).read() !== undefined;
}
