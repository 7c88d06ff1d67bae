import { createHash, randomBytes, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { startRelay } from '../support/relay.ts';
import {
  cancelRun,
  chain,
  endedRun,
  logOf,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { mutate } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp();
const near = await addSshServer(app, { name: 'near', tags: ['pair'], sudo: 'nopassword' });
const far = await addSshServer(app, { name: 'far', tags: ['pair'] });
const small = await addSshServer(app, { name: 'small', program: 'dropbear' });
afterAll(() => Promise.all([app, near, far, small].map((each) => each.close())));

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const modeOf = (path) => (statSync(path).mode & 0o7777).toString(8);
const file = (fields) => ({ id: 'file', kind: 'file', ...(!fields.tag && { server: 'near' }), ...fields });
const write = async (fields) => (await runToEnd(app, { nodes: [file(fields)] })).node.file;
const setSecret = (value) => mutate(app, `saveSecret(input: { name: "pass", value: "${value}" }) { id }`);

/** A new folder in each of these homes, under one name. */
function folderIn(...sshds) {
  const name = randomUUID().slice(0, 8);
  for (const { home } of sshds) {
    mkdirSync(join(home, name));
    chmodSync(join(home, name), 0o777);
  }
  return { name, on: (sshd, leaf = '') => join(sshd.home, name, leaf) };
}

describe('content', () => {
  test.for([
    ['near', near],
    ['small', small],
  ])('is written byte for byte on %s, and a second time changes nothing', async ([server, sshd]) => {
    const { name, on } = folderIn(sshd);
    const content = `\uFEFFit's $HOME \`id\` %s \\n é\r\n-n\n\nno newline`;
    const fields = { server, path: `~/${name}/-a "b" $c`, content };
    expect((await write(fields)).output).toMatchObject({
      changed: true,
      sha256: sha256(content),
      bytes: Buffer.byteLength(content),
    });
    const path = on(sshd, '-a "b" $c');
    const { ino } = statSync(path);
    expect((await write(fields)).output).toMatchObject({ changed: false, diff: '' });
    expect([
      readFileSync(path, 'utf8'),
      modeOf(path),
      statSync(path).ino,
      readdirSync(on(sshd)).length,
    ]).toEqual([content, '644', ino, 1]);
  });

  test('keeps an existing mode unless told otherwise, and a dry run only tells', async () => {
    const { name, on } = folderIn(near);
    const path = `${name}/conf`;
    await write({ path, content: 'a\nb\n', mode: '0750' });
    const dry = await write({ path, content: 'a\nc\n', dryRun: true, validate: 'touch ran' });
    expect(dry.output.diff).toBe(`--- ./${path}\n+++ ./${path}\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n`);
    expect([readFileSync(on(near, 'conf'), 'utf8'), existsSync(join(near.home, 'ran'))]).toEqual([
      'a\nb\n',
      false,
    ]);
    expect((await write({ path, content: 'a\nc\n' })).output).toEqual(dry.output);
    expect(modeOf(on(near, 'conf'))).toBe('750');
    expect((await write({ path, content: 'a\nc\n', mode: '600' })).output).toMatchObject({
      changed: true,
      diff: expect.stringMatching(/\t750 .*\n.*\t600 /),
    });
    expect(modeOf(on(near, 'conf'))).toBe('600');
    expect((await write({ path, content: '' })).output).toMatchObject({ changed: true, bytes: 0 });
  });

  test.runIf(process.getuid() === 0)('with sudo, sets an owner and keeps it', async () => {
    const { name, on } = folderIn(near);
    const fields = { path: `${name}/owned`, sudo: true };
    await write({ ...fields, content: 'a', owner: '4242:4243', mode: '2750' });
    await write({ ...fields, content: 'b' });
    expect((await write({ ...fields, content: 'b', owner: '4242' })).output.changed).toBe(false);
    expect([
      statSync(on(near, 'owned')).uid,
      statSync(on(near, 'owned')).gid,
      modeOf(on(near, 'owned')),
    ]).toEqual([4242, 4243, '2750']);
  });

  test('with a secret is private, and its diff shows neither the new secret nor the old', async () => {
    const { name, on } = folderIn(near);
    const fields = { path: `${name}/env`, content: 'user=a\npassword={{ secrets.pass }}\n' };
    await setSecret('the-first-password');
    await write(fields);
    await setSecret('the-second-password');
    const run = await runToEnd(
      app,
      chain(file(fields), {
        id: 'next',
        kind: 'script',
        server: 'near',
        env: { C: '{{ nodes.file.output.changed }}' },
        run: 'echo $C',
      }),
    );
    expect([readFileSync(on(near, 'env'), 'utf8'), modeOf(on(near, 'env')), run.output]).toEqual([
      'user=a\npassword=the-second-password\n',
      '600',
      'true',
    ]);
    expect(run.node.file.output.diff).toContain('-password=*****\n+password=*****\n');
    expect(JSON.stringify(run)).not.toMatch(/first-password|second-password/);
  });

  test('gives no diff of what is not text', async () => {
    const { name, on } = folderIn(near);
    writeFileSync(on(near, 'bin'), Buffer.from([0xff, 0xfe, 1]));
    expect((await write({ path: `${name}/bin`, content: 'text', sudo: true })).output).toMatchObject({
      changed: true,
      diff: null,
    });
  });

  test('on several servers reads each one, and groups identical diffs', async () => {
    const { name, on } = folderIn(near, far);
    const run = await runToEnd(app, {
      nodes: [file({ tag: 'pair', path: `${name}/who`, content: '{{ server.name }}\n\n\n\n\nv1\n' })],
    });
    expect([readFileSync(on(far, 'who'), 'utf8')[0], Object.keys(run.output)]).toEqual([
      'f',
      ['far', 'near'],
    ]);
    const { id } = await runToEnd(app, {
      nodes: [file({ tag: 'pair', path: `${name}/who`, content: '{{ server.name }}\n\n\n\n\nv2\n' })],
    });
    expect((await app.graphql(`{ run(id: "${id}") { outputGroups { servers } } }`)).run.outputGroups).toEqual(
      [{ servers: ['far', 'near'] }],
    );
  });
});

describe('a write that does not go through', () => {
  async function withOldFile() {
    const { name, on } = folderIn(near);
    await write({ path: `${name}/conf`, content: 'old' });
    return {
      name,
      on,
      path: `${name}/conf`,
      expectUntouched: () =>
        expect([readdirSync(on(near)), readFileSync(on(near, 'conf'), 'utf8')]).toEqual([['conf'], 'old']),
    };
  }

  test('is refused by `validate`, which sees the new file, and can be re-run from there', async () => {
    const { path, on, expectUntouched } = await withOldFile();
    const run = await runToEnd(app, {
      nodes: [
        file({ path, content: 'new', validate: 'test -e allowed || { echo "bad: $(cat "$FILE")"; false; }' }),
      ],
    });
    expect(run.error).toMatchObject({ code: 'file_invalid', message: expect.stringContaining('bad: new') });
    expectUntouched();
    writeFileSync(join(near.home, 'allowed'), '');
    expect((await endedRun(app, await rerun(app, run.id, { fromFailure: true }))).status).toBe('SUCCEEDED');
    expect(readFileSync(on(near, 'conf'), 'utf8')).toBe('new');
  });

  test('is cancelled while it is validated', async () => {
    const { path, on, expectUntouched } = await withOldFile();
    const id = await startRun(
      app,
      await saveWorkflow(app, { nodes: [file({ path, content: 'new', validate: 'sleep 60' })] }),
    );
    await expect.poll(() => readdirSync(on(near))).toHaveLength(2);
    await cancelRun(app, id);
    expect((await endedRun(app, id)).status).toBe('CANCELLED');
    expectUntouched();
  });

  test('says why', async () => {
    const { name, on, path, expectUntouched } = await withOldFile();
    const reason = async (fields) => (await write({ content: 'new', ...fields })).error.message;
    expect(await reason({ path, owner: 'no-such-user' })).toMatch(/no-such-user/);
    expectUntouched();
    symlinkSync('conf', on(near, 'link'));
    expect(await reason({ path: `${name}/link` })).toMatch(/symbolic link to conf/);
    expect(await reason({ path: name })).toMatch(/not a regular file/);
    expect(await reason({ path: `${name}/missing/conf` })).toMatch(/folder does not exist/);
    expect(await reason({ path: `${name}/{{ "../up" }}` })).toMatch(/`\.\.`/);
    await expect(saveWorkflow(app, { nodes: [file({ path, content: '', mode: 644 })] })).rejects.toThrow(
      /in quotes/,
    );
    await expect(
      saveWorkflow(app, { nodes: [file({ path, from: { server: '{{ trigger.input }}', path } })] }),
    ).rejects.toThrow(/withinTag/);
  });
});

describe('a copy', () => {
  const copy = (name, more) => ({
    path: `${name}/copy`,
    from: { server: 'far', path: `${name}/source` },
    ...more,
  });

  test.for([0, 1, 20_000_003])('of %d bytes arrives whole, with the mode of its source', async (bytes) => {
    const { name, on } = folderIn(near, far);
    const data = randomBytes(bytes);
    writeFileSync(on(far, 'source'), data, { mode: 0o604 });
    const expected = { changed: true, diff: null, sha256: sha256(data), bytes };
    expect((await write(copy(name, { dryRun: true }))).output).toEqual(expected);
    expect(readdirSync(on(near))).toEqual([]);
    expect((await write(copy(name))).output).toEqual(expected);
    expect((await write(copy(name))).output.changed).toBe(false);
    expect([sha256(readFileSync(on(near, 'copy'))), modeOf(on(near, 'copy')), readdirSync(on(near))]).toEqual(
      [expected.sha256, '604', ['copy']],
    );
  });

  test('shows both servers in the preview, and names a missing source', async () => {
    const id = await saveWorkflow(app, { nodes: [file(copy('nowhere'))] });
    const { previewRun } = await app.graphql(
      `{ previewRun(workflowId: "${id}") { targets { field servers } } }`,
    );
    expect(previewRun.targets).toEqual([
      { field: null, servers: ['near'] },
      { field: 'from', servers: ['far'] },
    ]);
    expect((await endedRun(app, await startRun(app, id))).error.message).toMatch(
      /Cannot read .*source on far: there is no such file/,
    );
  });

  test('that cannot be stored never runs the rest of the file as commands', async () => {
    const full = await addSshServer(app, {
      name: 'full',
      settings: { ForceCommand: 'ulimit -f 64; eval "$SSH_ORIGINAL_COMMAND"' },
    });
    const { name, on } = folderIn(full, far);
    writeFileSync(on(far, 'source'), `touch ${name}/ran\n`.repeat(200_000));
    expect((await write(copy(name, { server: 'full' }))).error.code).toBe('file_failed');
    expect(readdirSync(on(full))).toEqual([]);
    await full.close();
  });

  async function startLongCopy(more) {
    const { name, on } = folderIn(near, far);
    writeFileSync(on(far, 'source'), '');
    truncateSync(on(far, 'source'), 2 ** 33);
    const id = await startRun(app, await saveWorkflow(app, { nodes: [file(copy(name, more))] }));
    await expect.poll(() => readdirSync(on(near))).toHaveLength(1);
    return { id, on };
  }

  test('tells its progress, and a cancel leaves nothing', async () => {
    const { id, on } = await startLongCopy();
    await expect
      .poll(async () => (await app.graphql(`{ run(id: "${id}") { log { text } } }`)).run.log)
      .not.toEqual([]);
    await cancelRun(app, id);
    expect([(await endedRun(app, id)).status, readdirSync(on(near))]).toEqual(['CANCELLED', []]);
    expect(await logOf(app, id)).toMatch(/Copied .* of 8\.\d+ GB/);
  });

  test('that loses its connection leaves nothing, and is safe to repeat', async () => {
    const relay = await startRelay(near.port);
    const { credential, hostKey } = (
      await app.graphql('{ server(name: "near") { hostKey credential { name } } }')
    ).server;
    await mutate(
      app,
      `saveServer(input: { name: "relayed", host: "127.0.0.1", port: ${relay.port}, credential: "${credential.name}", hostKey: "${hostKey}" }) { id }`,
    );
    const { id, on } = await startLongCopy({ server: 'relayed' });
    relay.close();
    expect((await endedRun(app, id)).error.code).toBe('connection_failed');
    await expect.poll(() => readdirSync(on(near))).toEqual([]);
  });

  test('of a file that changes meanwhile fails', async () => {
    const { name, on } = folderIn(near, far);
    writeFileSync(on(far, 'source'), randomBytes(30_000_000));
    const timer = setInterval(() => appendFileSync(on(far, 'source'), 'x'), 1);
    const { error } = await write(copy(name));
    clearInterval(timer);
    expect([error.message, readdirSync(on(near))]).toEqual([
      expect.stringMatching(/(grew|changed) while/),
      [],
    ]);
  });
});
