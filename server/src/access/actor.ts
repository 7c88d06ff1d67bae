import { AppError } from '../platform/errors.ts';

export const ROLES = ['VIEWER', 'OPERATOR', 'ADMIN'] as const;
export type Role = (typeof ROLES)[number];

/** The person behind a request, run or turn. */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Set when the request came with a token rather than a browser session. */
  token?: { id: string; mode: 'RESEARCH' | 'GENERATION' | 'EXECUTION' };
}

/** Owns what the product itself creates, such as first-boot imports. It has no row among the people. */
export const SYSTEM_ACTOR: Actor = { id: 'system', name: 'Watchbill', role: 'ADMIN' };

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

export function requireRole(actor: Actor, role: Role): void {
  if (!hasRole(actor, role)) {
    throw new AppError('forbidden', `This needs the ${role.toLowerCase()} role. Ask an admin for it.`);
  }
}
