import type { ServerResponse } from 'node:http';
import type { Actor } from '../access/actor.ts';
import type { Trail } from '../access/audit.ts';
import { type Rows, rowsFor } from '../access/visible-rows.ts';
import { AppError } from '../platform/errors.ts';
import type { Caller } from './caller.ts';
import { Reply } from './reply-limit.ts';
import type { Services } from './services.ts';
import { may } from '../access/policy.ts';

/** One for each operation, on every transport. */
export interface Context {
  services: Services;
  /** Not for public fields: reading it with nobody signed in throws `unauthenticated`. */
  readonly actor: Actor;
  /** The database as the actor may see it. */
  readonly rows: Rows;
  /** For the few public fields. */
  viewer: Actor | null;
  caller: Caller;
  /** Set during a mutation. The actor has it too, but a sign-in has no actor yet. */
  trail?: Trail;
  /** Resolvers fetch long values through this. */
  reply: Reply;
  /** Where a cookie can be set. A WebSocket has none. */
  response?: ServerResponse;
}

export function unauthenticated(): AppError {
  return new AppError('unauthenticated', 'Sign in, or send a token as "Authorization: Bearer <token>".');
}

const NOBODY = new Proxy({} as Actor, {
  get() {
    throw unauthenticated();
  },
});

export async function contextFor(
  services: Services,
  caller: Caller,
  response?: ServerResponse,
): Promise<Context> {
  const viewer = await services.access.authenticate(caller);
  if (viewer && viewer.id !== (caller.shownPersonId ?? viewer.id))
    throw new AppError('person_changed', `${viewer.name} has signed in on this browser. Reload the page.`);
  const rows = viewer ? rowsFor(services.db, viewer) : (NOBODY as never);
  return { services, viewer, actor: viewer ?? NOBODY, rows, caller, reply: new Reply(), response };
}

/** For each event of a subscription, whose context outlives the grants that it was made with. */
export async function refreshed(context: Context): Promise<Context> {
  const { services, caller, actor } = context;
  if (may(actor, 'observe')) return context;
  const viewer = await services.access.authenticate(caller);
  if (!viewer) throw unauthenticated();
  return Object.assign(context, { viewer, actor: viewer, rows: rowsFor(services.db, viewer) });
}
