// Restate's server, and a service of its own process. Its log is synced, as it is by default.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { untilItWorks } from '../../chaos/patience.ts';
import { freePort } from '../../../server/test/support/sshd.ts';
import { serveSide } from './side.ts';

const require = createRequire(join(process.argv[2], 'package.json'));
process.env.RESTATE_LOGGING = 'ERROR';
const restate = require('@restatedev/restate-sdk');

const work = restate.service({
  name: 'work',
  handlers: {
    async steps(context, { count }) {
      for (let step = 0; step < count; step++) await context.run('set', () => {});
      return count;
    },
    async posts(context, { count, url }) {
      for (let step = 0; step < count; step++) {
        await context.run('post', async () => {
          const headers = { 'content-type': 'application/json' };
          return (await fetch(url, { method: 'POST', headers, body: JSON.stringify({ step }) })).json();
        });
      }
      return count;
    },
  },
});
const service = createServer(restate.createEndpointHandler({ services: [work] }));
await once(service.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'restate-'));
const [node, admin, ingress] = [await freePort(), await freePort(), await freePort()];
writeFileSync(
  join(folder, 'config.toml'),
  `base-dir = "${folder}"
disable-telemetry = true
default-num-partitions = 2
log-filter = "error"
listen-mode = "tcp"
bind-address = "127.0.0.1:${node}"
advertised-address = "http://127.0.0.1:${node}"
[admin]
bind-address = "127.0.0.1:${admin}"
[ingress]
bind-address = "127.0.0.1:${ingress}"
`,
);
const program = require.resolve(
  `@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`,
);
const server = spawn(program, ['--no-logo', '-c', join(folder, 'config.toml')], {
  stdio: ['ignore', 'ignore', 'inherit'],
  env: { DO_NOT_TRACK: '1' },
});
process.on('exit', () => {
  server.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
await untilItWorks(async () => {
  const response = await fetch(`http://127.0.0.1:${admin}/deployments`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ uri: `http://127.0.0.1:${service.address().port}` }),
  });
  if (!response.ok) throw new Error(await response.text());
}, 30_000);

serveSide({ url: async () => `http://127.0.0.1:${ingress}` });
