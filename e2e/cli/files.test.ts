import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { afterOccurrences, runOnce } from '../../server/test/support/automations.ts';
import { CLI_PATH } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { cliDriver } from './drive.ts';

const cwd = mkdtempSync(join(tmpdir(), 'watchbill-files-'));
const sshd = await startSshd();
afterAll(() => sshd.close().then(() => rmSync(cwd, { recursive: true })));
writeFileSync(join(cwd, 'key'), sshd.privateKey);

async function installation() {
  const app = await startTestApp();
  onTestFinished(() => app.close());
  const driver = cliDriver([process.execPath, CLI_PATH], {
    cwd,
    env: { WATCHBILL_URL: app.url, WATCHBILL_TOKEN: ADMIN_TOKEN },
  });
  const run = (line, stdin) =>
    driver.run(
      line.match(/(?:[^\s']|'[^']*')+/g).map((word) => word.replaceAll("'", '')),
      { stdin },
    );
  async function ok(line, stdin) {
    const { code, stdout, stderr } = await run(line, stdin);
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  return { app, driver, run, ok };
}

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
}
const contentsOf = (folder) =>
  Object.fromEntries(
    globSync('**/*.*', { cwd: join(cwd, folder) })
      .sort()
      .map((path) => [path, readFileSync(join(cwd, folder, path), 'utf8')]),
  );
const LOGIN = `credential set deploy --username ${sshd.username} --key-file key`;
const SERVER = `server set db-1 host=127.0.0.1 port=${sshd.port} credential=deploy`;

test(
  'an installation with every kind is exported, applied to an empty one, runs there, and exports the same',
  { timeout: 240_000 },
  async () => {
    const first = await installation();
    write({
      'say.sh': 'echo "$WHO $TOKEN"\n',
      'greet.yaml':
        '# Kept\nid: greet\nname: Greet\nnodes:\n  - { id: say, kind: script, script: say, server: db-1, env: { WHO: "{{ vars.who }} {{ server.vars.n }}", TOKEN: "{{ secrets.token }}" } }\n',
    });
    await first.ok(LOGIN);
    await first.ok('secret set token', 'token-value-0123\n');
    await first.ok('secret set hook', 'webhook-secret-0123456789');
    await first.ok('secret set address', 'http://127.0.0.1:9/private-path');
    await first.ok('key set main --model small', 'sk-0123456789');
    await first.ok(`${SERVER} tags=[db] vars.n=7301234567890123457`);
    expect(await first.run('server trust db-1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(sshd.fingerprint),
    });
    await first.ok(`server trust db-1 ${sshd.fingerprint}`);
    expect(await first.ok('server test --tag db')).toContain('Linux');
    for (const line of [
      'variable set who value=1.10',
      'script set say --file say.sh description=Says folder=ops',
      'workflow set greet --file greet.yaml',
      'skill set terse instructions=Brief',
      'agent set helper modelKey=main skills=[terse] servers=[db-1]',
      "channel set hook kind=WEBHOOK isDefault=false 'url={{ secrets.address }}'",
      'automation set sched:greet workflowId=greet trigger.interval.every=1d paused=true channels=[hook]',
      "automation set on-call workflowId=greet trigger.webhook={} 'webhookSecret={{ secrets.hook }}'",
      'group set DBA',
      'grant set dba group=dba folder=ops/empty access=RUN',
    ])
      await first.ok(line);
    await first.ok('export one');
    expect(JSON.stringify(contentsOf('one'))).not.toMatch(
      /private-path|token-value|webhook-secret-0|sk-0|PRIVATE/,
    );
    expect(await first.ok('apply one')).toMatch(/^0 changed/);
    expect(await first.ok('validate one')).toContain('are valid');
    for (const [path, text] of Object.entries(contentsOf('one')).filter(([each]) => each.endsWith('.yaml'))) {
      const schema = await (
        await fetch(`${first.app.url}/${path.split('/').at(-2).slice(0, -1)}.schema.json`)
      ).json();
      expect(new Ajv2020({ strict: false, validateFormats: false }).validate(schema, parse(text)), path).toBe(
        true,
      );
    }

    const second = await installation();
    const refused = await second.run('apply one');
    expect([refused.code, refused.stdout.match(/(?<= )(secret|credential|key) set \S+/g).sort()]).toEqual([
      1,
      [
        'credential set deploy',
        'key set main',
        'secret set automation-on-call-webhookSecret',
        'secret set channel-hook-url',
        'secret set token',
      ],
    ]);
    expect(await second.ok('script list')).toBe('');
    await second.ok(LOGIN);
    await second.ok('key set main --model small', 'sk-0123456789');
    await second.ok('secret set token', 'token-value-0123');
    await second.ok('secret set channel-hook-url', 'http://127.0.0.1:9/other');
    await second.ok('secret set automation-on-call-webhookSecret', 'another-secret-0123456789');
    await second.ok('apply one');
    expect((await runOnce(second.app, 'sched:greet')).answer).toBe('1.10 7301234567890123457 *****');
    await fetch(`${second.app.url}/hooks/on-call`, {
      method: 'POST',
      headers: { authorization: 'Bearer another-secret-0123456789' },
    });
    expect((await afterOccurrences(second.app, 'on-call', 1)).occurrences[0].status).toBe('SUCCEEDED');
    await second.ok('export two');
    expect(contentsOf('two')).toEqual(contentsOf('one'));
  },
);

test(
  'a dry run shows diffs and sets the exit code, and the audit log has the commit',
  { timeout: 120_000 },
  async () => {
    const { app, driver, run, ok } = await installation();
    write({
      'repo/shared/workflows/hi.yaml':
        'id: hi\nname: Hi\nnodes: [{ id: a, kind: tool, tool: set, args: { value: "a\u202Eb" } }]\n',
      'repo/prod/automations/hi.yaml': `workflowId: hi\ntitle: ${'Long '.repeat(39)}\n`,
      'repo/prod/README.md': 'Ours.',
    });
    const git = (...words) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...words], {
        cwd: join(cwd, 'repo'),
        encoding: 'utf8',
      });
    for (const line of [
      'init -q',
      'remote add origin https://x:hidden@git.example.com/ops/wb.git',
      'add .',
      'commit -qm First',
    ])
      git(...line.split(' '));
    const planned = await run('apply repo/shared repo/prod --dry-run --exit-code');
    expect([planned.code, planned.stdout]).toEqual([6, expect.stringContaining('a<U+202E>b')]);
    await ok(`apply repo/shared repo/prod ${/--plan \w+/.exec(planned.stdout)[0]}`);
    await ok('apply repo/shared repo/prod --dry-run --exit-code');
    const { sentence } = await app.db.prisma.auditEntry.findFirst({
      where: { sentence: { startsWith: 'applied' } },
    });
    expect(sentence).toBe(
      `applied the files of "git.example.com/ops/wb/shared, git.example.com/ops/wb/prod": commit ${git('rev-parse', 'HEAD').trim()}, 2 created, 0 changed, 0 pruned`,
    );
    const { stdout } = await driver.terminal(['automations']).done;
    expect(stdout).toMatch(/Long.*….*Only by Run now/);

    write({
      'repo/prod/automation/x.yaml': '',
      'repo/prod/automations/hi.yaml': 'workflowId: hi\nretrys: 1\n',
    });
    for (const command of ['validate', 'apply'])
      expect((await run(`${command} repo/shared repo/prod`)).stdout).toMatch(
        /repo\/prod\/automation\/x.yaml: No kind.*\nrepo\/prod\/automations\/hi.yaml:2:1: retrys: There is no such field/,
      );
  },
);

test("a crontab's jobs keep their meaning on a real server", { timeout: 120_000 }, async () => {
  const { app, run, ok } = await installation();
  await ok(LOGIN);
  await ok(`${SERVER} hostKey=${sshd.fingerprint}`);
  write({
    crontab:
      'A = " $HOME {{ x }} "\n@reboot true\n\n# Say it\n0 3 * * mon false; printf \'[\\%s]\' "$A"; cat%one\\%%two\n',
  });
  expect(await run('import crontab crontab --server db-1 --zone Europe/Berlin --out cron')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('crontab:2: not imported: @reboot'),
  });
  await ok('apply cron');
  expect((await runOnce(app, 'db-1-say-it')).answer).toBe('[ $HOME {{ x }} ]one%\ntwo');
  expect(await ok('automations')).toMatch(/Say it +At 03:00, only on Monday \(Europe\/Berlin\) +paused/);
});
