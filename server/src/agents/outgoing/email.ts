import { z } from 'zod';
import { AppError } from '../../platform/errors.ts';
import type { Precondition } from '../../platform/etag.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import type { Platform } from '../../platform/platform.ts';
import { defineSetting } from '../../platform/settings.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { lineField, sealEdit } from '../fields.ts';
import { type Mail, type Rejection, sendMail, SMTP_SECURITIES } from './smtp.ts';
import { changesIn } from '../../access/deeds.ts';
import type { Actor } from '../../access/actor.ts';
import { changeAsAdmin } from '../../access/admin-setting.ts';

const USUAL_PORTS = { STARTTLS: 587, TLS: 465, NONE: 25 };

/** Looser than zod's own pattern, since `root@localhost` is a real address on a server. */
export const emailAddressField = z
  .string()
  .trim()
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'Write one address, such as ops@example.com.');

const settingsInput = z.object({
  host: lineField.refine((host) => !/[\s/]/.test(host), 'Write only the host, such as smtp.example.com.'),
  port: z.int().min(1).max(65_535).nullish(),
  security: z.enum(SMTP_SECURITIES).nullish(),
  username: z.string().trim().nullish(),
  password: z.string().nullish(),
  from: lineField.refine(
    (from) => from.includes('@'),
    'Write an address, such as Watchbill <ops@example.com>.',
  ),
});

const storedSettings = z.object({
  host: z.string(),
  port: z.int(),
  security: z.enum(SMTP_SECURITIES),
  username: z.string().nullable(),
  sealedPassword: z.string().nullable(),
  from: z.string(),
});

export type EmailSettings = z.infer<typeof storedSettings>;

const setting = defineSetting<EmailSettings | null>('email', storedSettings.nullable(), null);

export interface Email {
  settings(): Promise<EmailSettings | null>;
  save(
    actor: Actor,
    input: z.input<typeof settingsInput>,
    precondition?: Precondition,
  ): Promise<EmailSettings>;
  remove(actor: Actor): Promise<void>;
  /** Gives the recipients that the server turned down. Throws `email_not_configured` or `email_failed`. */
  send(mail: Mail, beforeSending?: () => Promise<void>): Promise<Rejection[]>;
  /** Also throws when the recipient is turned down. */
  sendTest(to: string): Promise<void>;
}

export function createEmail({ db, feed, keyring }: Platform & { keyring: Keyring }): Email {
  async function send(mail: Mail, beforeSending?: () => Promise<void>): Promise<Rejection[]> {
    const smtp = await setting.read(db);
    if (!smtp) {
      const message = 'No mail server is set up. An admin can add one in Settings → Email.';
      throw new AppError('email_not_configured', message, { final: true });
    }
    const password = smtp.sealedPassword ? keyring.open(smtp.sealedPassword) : '';
    return sendMail({ ...smtp, password }, mail, beforeSending);
  }

  return {
    settings: () => setting.read(db),

    async save(actor, input, precondition) {
      const { host, from, username, password, ...wanted } = parseOrRefuse(settingsInput, input);
      const security = wanted.security ?? (wanted.port === USUAL_PORTS.TLS ? 'TLS' : 'STARTTLS');
      const port = wanted.port ?? USUAL_PORTS[security];
      const edit = (old: EmailSettings | null): EmailSettings => ({
        host,
        port,
        security,
        from,
        username: username || null,
        sealedPassword: sealEdit(keyring, {
          what: 'password',
          typed: username ? password : '',
          stored: old?.sealedPassword,
          moved: old?.host !== host || old.port !== port || old.security !== security,
        }),
      });
      const detail = (old: EmailSettings | null, next: EmailSettings) => [
        ...changesIn(old, next, ['host', 'port', 'security', 'username', 'from']),
        password && 'a new password',
      ];
      return changeAsAdmin({ db, feed }, actor, { setting, kind: 'mail server', edit, detail, precondition });
    },

    async remove(actor) {
      await changeAsAdmin({ db, feed }, actor, {
        setting,
        kind: 'mail server',
        edit: () => null,
        detail: () => 'to none',
      });
    },

    send,

    async sendTest(to) {
      const [rejection] = await send({
        to: [parseOrRefuse(emailAddressField, to)],
        subject: 'Test message from Watchbill',
        text: 'Watchbill can send email through this server.',
      });
      if (rejection) throw new AppError(rejection.code, rejection.message);
    },
  };
}
