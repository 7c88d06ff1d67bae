import type { Trail } from './audit.ts';
import type { Rights } from './rights.ts';

export const ROLES = ['MEMBER', 'VIEWER', 'OPERATOR', 'ADMIN'] as const;
export type Role = (typeof ROLES)[number];

export const TOKEN_MODES = ['RESEARCH', 'GENERATION', 'EXECUTION'] as const;
type TokenMode = (typeof TOKEN_MODES)[number];

/** The person behind a request, run or turn. */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Ask `policy.ts` what these and the role allow. */
  rights?: Rights;
  /** Set when the request came with a token rather than a browser session. */
  token?: { id: string; name: string; mode: TokenMode };
  /** Where the request came from, for the audit log. */
  trail?: Trail;
}

/** Owns what the product itself creates, such as first-boot imports. It has no row among the people. */
export const SYSTEM_ACTOR: Actor = { id: 'system', name: 'Watchbill', role: 'ADMIN' };

/** Whoever holds WATCHBILL_ADMIN_TOKEN or uses the command line on the server's machine. It has a row, but no password. */
export const OWNER_ACTOR: Actor = { id: 'admin-token', name: 'Server owner', role: 'ADMIN' };
