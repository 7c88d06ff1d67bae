// Plans and applies of 500 and 5,000 resources, through the CLI.
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { millis, timed, times } from './support/figures.ts';
import { run } from './support/hosts.ts';

const filesOf = (n) => ({
  [`vaults/default/servers/s-${n}.yaml`]: `host: s-${n}.example.com\ntags: [web]\n`,
  [`vaults/default/variables/v-${n}.yaml`]: `value: ${n}\n`,
  [`scripts/s-${n}.sh`]: `echo ${n}\n`,
  [`workflows/w-${n}.yaml`]: `id: w-${n}\nname: W\nfolder: f-${n % 20}\nnodes:\n  - { id: a, kind: script, script: s-${n}, server: s-${n}, env: { V: "{{ vars.v-${n} }}" } }\n`,
  [`automations/a-${n}.yaml`]: `workflowId: w-${n}\npaused: true\ntrigger:\n  cron: { expression: ${n % 60} 3 * * *, timeZone: UTC }\n`,
});

async function timesFor(count) {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  const { path: folder } = stack.use(mkdtempDisposableSync(join(tmpdir(), 'wb-')));
  for (let n = 0; n < count / 5; n++) {
    for (const [path, text] of Object.entries(filesOf(n))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  }
  const env = { ...process.env, WATCHBILL_URL: server.url, WATCHBILL_TOKEN: ADMIN_TOKEN };
  const time = (...options) =>
    timed(() => run(process.execPath, [CLI_PATH, 'apply', folder, ...options], { env, maxBuffer: 1e8 }));
  return {
    'A plan that creates all': await time('--dry-run'),
    'Its apply': await time(),
    'A plan with no change': await time('--dry-run', '--exit-code'),
  };
}

export async function measure() {
  const [few, many] = [await timesFor(500), await timesFor(5000)];
  const rows = Object.keys(few).map((work) => ({
    work,
    ours: `5,000: ${millis(many[work])}`,
    peer: `500: ${millis(few[work])}`,
    result: times(many[work] / few[work]),
    target: 'at most 12×',
    met: many[work] / few[work] <= 12,
  }));
  const idle = few['A plan with no change'];
  return [
    ...rows,
    { work: 'A plan of 500 with no change', ours: millis(idle), target: 'under 1 s', met: idle < 1000 },
  ];
}
