import type { z } from 'zod';
import type { Failure } from '../../platform/errors.ts';
import type { Deps } from '../deps.ts';
import type { Message } from './message.ts';

/** What an admin can set on a channel. A kind says which of these it takes, and what each means for it. */
export interface Settings {
  url: string;
  secret: string;
  recipients: string[];
}

export interface Field<Value> {
  label: string;
  hint: string;
  placeholder?: string;
  required: boolean;
  schema: z.ZodType<Value, Value>;
}

/** A channel as it is sent to. What was not set is empty, and `recipients` are those who are still owed the message. */
export interface Destination extends Settings {
  /** Tells this channel from every other, also in other installations. */
  uid: string;
}

/** Why a message did not reach one recipient. */
export interface Miss extends Failure {
  recipient: string;
  /** Sending it again would end the same way. */
  final: boolean;
  retryAfterMs?: number;
}

/** To add one, write a file in `kinds/` and list it in `kinds/registry.ts`. The API and the app's form follow. */
export interface ChannelKind {
  /** Its value of the `ChannelKind` enum. */
  name: string;
  label: string;
  fields: { [Name in keyof Settings]?: Field<Settings[Name]> };
  /** The secret itself is never sent, so it may stay when the address changes. */
  signs?: boolean;
  /** Gives the recipients that did not get it. */
  send(deps: Deps, to: Destination, message: Message): Promise<Miss[]>;
  /** Makes it a pager: each message opens the alert that it names, and this closes it, in place of a recovery. */
  resolve?(deps: Deps, to: Destination, alert: string): Promise<Miss[]>;
}
