const DEPTH = 200;
const TYPING_PAUSE_MS = 1500;

/** Undo and redo over whole states. */
export interface History<State> {
  past: State[];
  present: State;
  future: State[];
  /** What made the present state, and when. */
  last?: { gesture: string; at: number };
}

export function startHistory<State>(present: State): History<State> {
  return { past: [], present, future: [] };
}

/** Changes that share a gesture, such as typing in one field, are one step until there is a pause. */
export function record<State>(
  history: History<State>,
  present: State,
  gesture?: string,
  at = Date.now(),
): History<State> {
  const continues =
    gesture !== undefined && history.last?.gesture === gesture && at - history.last.at < TYPING_PAUSE_MS;
  return {
    past: continues ? history.past : [...history.past, history.present].slice(-DEPTH),
    present,
    future: [],
    last: gesture === undefined ? undefined : { gesture, at },
  };
}

export function undo<State>(history: History<State>): History<State> {
  const present = history.past.at(-1);
  if (present === undefined) return history;
  return { past: history.past.slice(0, -1), present, future: [history.present, ...history.future] };
}

export function redo<State>(history: History<State>): History<State> {
  const [present, ...future] = history.future;
  if (present === undefined) return history;
  return { past: [...history.past, history.present], present, future };
}
