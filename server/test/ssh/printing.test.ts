import { afterAll, expect, test } from 'vitest';
import { PrintedText } from '../../src/runs/interpreter/printed-text.ts';
import { createSsh } from '../../src/ssh/ssh.ts';
import { Masker } from '../../src/vault/masker.ts';
import { readIn } from './helpers.ts';
import { edges, runToEnd } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
const sshd = await addSshServer(app, { name: 'host' });
afterAll(async () => {
  await sshd.close();
  await app.close();
});

/** Takes up the process's whole budget, as a dozen scripts with long outputs would. */
function crowd() {
  return Array.from({ length: 600 }, () => {
    const other = new PrintedText();
    other.add('x'.repeat(60_000));
    other.logged('x'.repeat(60_000));
    return other;
  });
}

test('a long output is let go while many are held, and arrives whole all the same', async () => {
  const others = crowd();
  const long = new PrintedText();
  long.add('y'.repeat(70_000));
  long.logged('y'.repeat(70_000));
  expect(long.held).toBeUndefined();

  await app.graphql('mutation { saveSecret(input: { name: "word", value: "postgres" }) { name } }');
  const env = { P: '{{ secrets.word }}' };
  for (const print of [
    'seq 50000; printf €',
    'seq 50000; echo "/$P/"; seq 50000; printf post',
    'echo "$P"; seq 50000; printf .',
    String.raw`seq 50000; printf '\0'; seq 50000; printf .`,
  ]) {
    const { output } = await runToEnd(app, {
      nodes: [
        { id: 'print', kind: 'script', server: 'host', env, run: print },
        {
          id: 'same',
          kind: 'script',
          server: 'host',
          env,
          stdin: '{{ nodes.print.output }}',
          run: `cmp - <(${print}) && echo same`,
        },
      ],
      edges: edges('print same'),
    });
    expect(output, print).toBe('same');
  }
  for (const other of others) other.close();
});

test('a reader that lags is sent little ahead, and gets all of it in the end', async () => {
  const ssh = createSsh(app);
  const caughtUp = Promise.withResolvers();
  let chars = 0;
  const running = ssh.run({
    target: await app.vault.target('host'),
    language: 'bash',
    source:
      'timeout 1 head -c 1500000 /dev/zero && echo took > ahead || echo stalled > ahead; head -c 3000000 /dev/zero',
    env: {},
    sudo: false,
    masker: new Masker(),
    signal: new AbortController().signal,
    beforeStart: async () => {},
    onOutput: (_stream, text) => caughtUp.promise.then(() => void (chars += text.length)),
  });
  await expect.poll(() => readIn(sshd, 'ahead')).not.toBe('');
  caughtUp.resolve();
  expect([readIn(sshd, 'ahead'), (await running).exitCode]).toEqual(['stalled\n', 0]);
  expect(chars).toBeGreaterThan(3_000_000);
  await ssh.close();
});
