import { hostname } from 'node:os';
import { domainToASCII } from 'node:url';
import { promisify } from 'node:util';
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
  server: MailServer,
  mail: Mail,
  beforeSending?: () => Promise<void>,
): Promise<Rejection[]> {
  const { host, port, security, username, password, from } = server;
  const { to, subject, text } = mail;
  const [{ default: SMTPConnection }, { createTransport }] = await Promise.all([
    import('nodemailer/lib/smtp-connection'),
    import('nodemailer'),
  ]);
  // nodemailer's own SMTP transport has no hook between signing in and sending.
  const connection = new SMTPConnection({
    host,
    port,
    name: greetingName(hostname(), from),
    secure: security === 'TLS',
    requireTLS: security === 'STARTTLS',
    ignoreTLS: security === 'NONE',
    connectionTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  using _closing = { [Symbol.dispose]: () => connection.close() };
  const broken = new Promise<never>((_resolve, reject) => connection.on('error', reject));
  const ask = (request: (done: (error?: Error | null) => void) => void) =>
    Promise.race([broken, promisify(request)()]);

  const masker = new Masker();
  masker.add(password);
  const explain = (error: SmtpError): never => {
    const message = `Sending through ${host} failed: ${masker.text(reasonOf(error))}`;
    throw new AppError('email_failed', message, { final: error.permanent === true });
  };
  await ask((done) => connection.connect(done)).catch(explain);
  if (username && connection.allowsAuth)
    await ask((done) => connection.login({ user: username, pass: password }, done)).catch(explain);
  await beforeSending?.();
  // That can last as long as an outage of the database.
  if (beforeSending && connection.destroyed) return await sendMail(server, mail);
  const transport = createTransport({
    name: 'watchbill',
    version: '1',
    send({ message }, done) {
      const about = { envelope: message.getEnvelope(), messageId: message.messageId() };
      connection.send(about.envelope, message.createReadStream(), (error, sent) =>
        error ? done(error) : done(null, { ...sent, ...about }),
      );
    },
  });
  // With every recipient turned down it throws, and with some it does not.
  const { rejectedErrors = [] } = await Promise.race([
    broken,
    transport.sendMail({ from, to, subject, text }),
  ]).catch((error: SmtpError) => (error.rejectedErrors?.length ? error : explain(error)));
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
