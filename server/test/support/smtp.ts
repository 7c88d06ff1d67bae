import { once } from 'node:events';
import { SMTPServer } from 'smtp-server';

export const SMTP_PASSWORD = 'smtp-password-0123456789';

/**
 * A real SMTP server on loopback. It wants a sign-in, refuses recipients whose address starts with `refused`, and puts
 * off those in `greylisted`. With a `key` and `cert` it has TLS: STARTTLS, or from the start with `secure`.
 */
export async function startSmtpServer(tls) {
  const messages = [];
  const greylisted = new Set();
  const seen = { signIns: 0, putOff: 0 };
  const reply = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const server = new SMTPServer({
    ...(tls ?? { disabledCommands: ['STARTTLS'], allowInsecureAuth: true }),
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _session, done) {
      seen.signIns++;
      done(password === SMTP_PASSWORD ? null : new Error('Wrong password'), { user: username });
    },
    onRcptTo({ address }, _session, done) {
      if (!greylisted.has(address))
        return done(address.startsWith('refused') ? reply(550, 'No such mailbox') : null);
      seen.putOff++;
      done(reply(451, '4.7.1 Greylisted, try again later'));
    },
    onData(stream, { envelope, secure, hostNameAppearsAs: greeting }, done) {
      let raw = '';
      stream.setEncoding('utf8').on('data', (text) => (raw += text));
      stream.on('end', () => {
        const to = envelope.rcptTo.map(({ address }) => address);
        const body = raw.slice(raw.indexOf('\r\n\r\n') + 4);
        messages.push({ to, subject: /^Subject: (.*)$/m.exec(raw)?.[1], body, raw, secure, greeting });
        done();
      });
    },
  });
  // A client that distrusts the certificate hangs up in mid-handshake.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();

  return {
    port,
    /** Each is `{ to, subject, body, raw, secure, greeting }`, not decoded. */
    messages,
    greylisted,
    seen,
    /** Makes this the app's mail server. */
    saveSettings: (api, overrides = {}) =>
      api.graphql(`mutation ($input: EmailSettingsInput!) { saveEmailSettings(input: $input) { host } }`, {
        input: {
          host: '127.0.0.1',
          port,
          security: 'NONE',
          username: 'watchbill',
          password: SMTP_PASSWORD,
          from: 'watchbill@example.com',
          ...overrides,
        },
      }),
    close: () => new Promise((closed) => server.close(closed)),
  };
}
