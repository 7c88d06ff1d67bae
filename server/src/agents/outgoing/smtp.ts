import { hostname } from 'node:os';
import { domainToASCII } from 'node:url';
import { AppError, type Failure } from '../../platform/errors.ts';
import { Masker } from '../../vault/masker.ts';
import { reasonOf } from './causes.ts';

export const SMTP_SECURITIES = ['STARTTLS', 'TLS', 'NONE'] as const;

interface MailServer {
  host: string;
  port: number;
  security: (typeof SMTP_SECURITIES)[number];
  username: string | null;
  password: string;
  from: string;
}

export interface Mail {
  to: string[];
  subject: string;
  text: string;
}

/** A recipient that the server turned down: for good, or for now, as greylisting does. */
export interface Rejection extends Failure {
  recipient: string;
  final: boolean;
}

/** What nodemailer adds to its errors. `permanent` means a 5xx reply. */
interface SmtpError {
  permanent?: boolean;
  response?: string;
  rejectedErrors?: SmtpError[];
}

const TIMEOUT_MS = 30_000;

export async function sendMail(
  { host, port, security, username, password, from }: MailServer,
  { to, subject, text }: Mail,
  beforeSending?: () => Promise<void>,
): Promise<Rejection[]> {
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({
    host,
    port,
    name: greetingName(hostname(), from),
    secure: security === 'TLS',
    requireTLS: security === 'STARTTLS',
    ignoreTLS: security === 'NONE',
    auth: username ? { user: username, pass: password } : undefined,
    connectionTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  const masker = new Masker();
  masker.add(password);
  const explain = (error: SmtpError): never => {
    const message = `Sending through ${host} failed: ${masker.text(reasonOf(error))}`;
    throw new AppError('email_failed', message, { final: error.permanent === true });
  };
  if (beforeSending) {
    // nodemailer has no hook between signing in and sending, so it signs in once for a trial.
    await transport.verify().catch(explain);
    await beforeSending();
  }
  // With every recipient turned down it throws, and with some it does not.
  const { rejectedErrors = [] } = await transport
    .sendMail({ from, to, subject, text })
    .catch((error: SmtpError) => (error.rejectedErrors?.length ? error : explain(error)));
  return rejectedErrors.map((error) => {
    const recipient = asWritten(to, (error as { recipient?: string }).recipient ?? '');
    const message = `${host} turned down ${recipient}: ${masker.text(error.response ?? '')}`;
    return { recipient, code: 'email_failed', message, final: error.permanent === true };
  });
}

/** nodemailer sends a domain in lower case and in Punycode. */
function asWritten(addresses: string[], sent: string): string {
  const plain = (address: string) => address.replace(/[^@]*$/, (domain) => domainToASCII(domain));
  return addresses.find((address) => plain(address) === plain(sent)) ?? sent;
}

/** For EHLO. Relays such as Google's hang up on `[127.0.0.1]`, which nodemailer sends for a short host name. */
export function greetingName(machine: string, from: string): string {
  const senderDomain = domainToASCII(/@([^\s@>]+)>?$/.exec(from)?.[1] ?? '');
  const isPublic = (name: string) => /\.(?!(local|localdomain|internal|lan)$)[a-z][\w-]*$/i.test(name);
  return [machine, senderDomain].find(isPublic) ?? machine;
}
