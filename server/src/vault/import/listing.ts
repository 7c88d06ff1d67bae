import { AppError } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';

export interface Address {
  host: string;
  user?: string;
  port?: string;
}

/** A jump host. What it leaves out comes from the file's settings for `host`. */
export interface Hop extends Address {
  hostName?: string;
  /** The hops before it are its whole route, even when there are none. */
  hasOwnRoute?: boolean;
}

/** A server as a file describes it, not yet checked. */
export interface ListedServer extends Address {
  name: string;
  /** The file's other names for the same machine. */
  aliases?: string[];
  tags: string[];
  vars?: JsonObject;
  /** In the order that they are passed through. */
  hops: Hop[];
  /** Why it cannot be imported. */
  problem?: string;
  note?: string;
}

export interface Listing {
  servers: ListedServer[];
  warnings: string[];
  /** What the file says of a host that is named only as a jump host. */
  describe(name: string): ListedServer;
}

const MAX_IMPORTED_SERVERS = 10_000;
const MOST_LISTED = 10;

export function refuseIfTooMany(count: number): void {
  if (count > MAX_IMPORTED_SERVERS)
    throw badListing('An import takes at most 10,000 servers. Split the file.');
}

export function badListing(message: string): AppError {
  return new AppError('invalid_import', message);
}

/** Refuses text in neither format, which is most often an inventory as Ansible itself reads it. */
export function unreadableListing(problem: string): AppError {
  return badListing(
    `${problem} Give an OpenSSH config, or for an Ansible inventory all that \`ansible-inventory -i FILE --list\` prints.`,
  );
}

/** The first few lines of a warning, and how many more there are. */
export function shortened(lines: string[], rest?: string): string[] {
  if (lines.length <= MOST_LISTED) return lines;
  const more = lines.length - MOST_LISTED;
  return [...lines.slice(0, MOST_LISTED), rest ? `${more} more ${rest}.` : `and ${more} more`];
}
