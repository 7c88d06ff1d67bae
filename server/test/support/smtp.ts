import { once } from 'node:events';
import { SMTPServer } from 'smtp-server';

export const SMTP_PASSWORD = 'smtp-password-0123456789';

/** A real SMTP server on loopback. It wants a sign-in, and refuses recipients whose address starts with `refused`. */
export async function startSmtpServer() {
  const messages = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === SMTP_PASSWORD ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('refused') ? new Error('No such mailbox') : null),
    onData(stream, { envelope }, done) {
      let raw = '';
      stream.setEncoding('utf8').on('data', (text) => (raw += text));
      stream.on('end', () => {
        const to = envelope.rcptTo.map(({ address }) => address);
        const body = raw.slice(raw.indexOf('\r\n\r\n') + 4);
        messages.push({ to, subject: /^Subject: (.*)$/m.exec(raw)?.[1], body, raw });
        done();
      });
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();

  return {
    port,
    /** Each is `{ to, subject, body, raw }`, not decoded. */
    messages,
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
