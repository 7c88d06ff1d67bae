import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { importCrontab } from '../../src/resources/crontab.ts';
import { checkFiles } from '../../src/resources/without-server.ts';

const convert = (text, more) => importCrontab({ text, server: 'db-1', timeZone: 'UTC', ...more });
const nodesOf = ({ files }) => files.flatMap(({ text }) => parse(text).nodes ?? []);

const SYSTEM = `SHELL=/bin/bash
MAILTO=root
# m h dom mon dow user  command
17 *\t* * *\troot\tcd / && run-parts --report /etc/cron.hourly

# Tidy sessions
# (every half hour)
09,39 * * * * www-data [ -x /usr/lib/tidy ] && /usr/lib/tidy 'old ones'
CRON_TZ=Asia/Tokyo
API_TOKEN='hunter2hunter2'
#0 1 * * * root /bin/disabled
@daily root PGPASSWORD=hunter3 pg_dump app > /srv/$(date +\\%F).sql
0~30 * * * * root true
0 0 * * * root
`;

test('a system crontab keeps its users, shell, zones and names, and no secret', async () => {
  const result = convert(SYSTEM, { system: true });
  expect(result.jobs.map(({ id, cadence }) => `${id} ${/\(.*/.exec(cadence)[0]}`)).toEqual([
    'db-1-cron-hourly (UTC)',
    'db-1-tidy-sessions (UTC)',
    'db-1-pg-dump (Asia/Tokyo)',
  ]);
  expect(result.notes.map(({ line, skipped }) => `${line}${skipped ? ' skipped' : ''}`)).toEqual([
    '2',
    '10',
    '12',
    '13 skipped',
    '14 skipped',
  ]);
  const [hourly, tidy, dump] = nodesOf(result);
  expect(hourly).toMatchObject({ sudo: true, run: expect.stringMatching(/^#!\/bin\/bash\ncd ~root/) });
  expect(tidy.run).toMatch(/runuser\)" -u '?www-data'? -- '?\/bin\/bash'? -c '\[ -x/);
  expect(dump.run).toContain('PGPASSWORD="$CRON_PGPASSWORD" pg_dump app > /srv/$(date +%F).sql');
  expect(JSON.stringify(result)).not.toContain('hunter');
  expect((await checkFiles([result])).problems).toEqual([]);
});

test.each([
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['indents, trailing blanks and no last line end', (text) => text.replaceAll(/^.+$/gm, '\t$& ').trimEnd()],
  ['capitals', (text) => text.replace('@daily', '@DAILY')],
])('%s make no difference', (_name, resave) =>
  expect(convert(resave(SYSTEM), { system: true })).toEqual(convert(SYSTEM, { system: true })),
);

test('it points out a user column that was not declared, and a date that cron cuts short', () => {
  expect(convert('0 0 * * * root /bin/x\n0 0 * * * touch $(date +%F)').notes).toMatchObject([
    { line: 1, skipped: true, message: expect.stringContaining('system crontab') },
    { line: 2, skipped: false, message: expect.stringContaining('ends a command at a %') },
  ]);
});

test.each([
  ['if [ -x /opt/rotate ]; then nice -n10 /opt/rotate --all; fi', 'rotate'],
  ['[ -x /opt/sync ] && if [ ! -d /run/x ]; then /opt/sync start >/dev/null; fi', 'sync'],
  [`test -x /bin/renew && perl -e 'sleep int(rand(60))' && renew -q`, 'renew'],
  ['test -x /bin/other || { cd / && run-parts --report /etc/cron.daily; }', 'cron.daily'],
  ['php /srv/site/poll.php 2>&1 | logger', 'poll.php'],
  [`d=$({ cat /etc/a || true; } | sed 's/(x)/y/'); d=\${d:-/var}; find "$d/" -delete`, 'find'],
  ['python3 -m tidy', 'python3'],
  ['NOTE="two words" "/opt/report" now', 'report'],
  ['cd /srv', 'job'],
])('a job with no comment is named after the program that does its work: %s', (command, title) =>
  expect(convert(`0 0 * * * ${command}`).jobs).toMatchObject([{ title }]),
);

test.each(['', '# 0 0 * * * /bin/off\nMAILTO=root\n'])('a crontab with no jobs is refused: %j', (text) =>
  expect(() => convert(text)).toThrow('has no jobs'),
);

test.each([
  ['mysqldump -u app -phunter2 app', 'mysqldump -u app -p"$CRON_PASSWORD" app'],
  [`dump --password='hunter 2' --all`, 'dump --password="$CRON_PASSWORD" --all'],
  ['dump --token hunter2; true', 'dump --token "$CRON_WORD_3"; true'],
  ['curl -fsS https://me:hunter2@example.com/a>/dev/null', 'curl -fsS "$CRON_WORD_3">/dev/null'],
  [
    'curl -H "Authorization: Bearer hunter2hunter2" -u me:hunter2 x',
    'curl -H "$CRON_WORD_3" -u "$CRON_WORD_5" x',
  ],
  ['sshpass -p hunter2 scp a b:', 'sshpass -p "$CRON_WORD_3" scp a b:'],
  [`ssh db 'mysql -phunter2 app'`, 'ssh db "$CRON_WORD_3"'],
  ['TOKEN=hunter2 a && TOKEN=hunter3 b', 'TOKEN="$CRON_TOKEN" a && TOKEN="$CRON_TOKEN_2" b'],
  [String.raw`mysqldump -phunter\$2 app`, 'mysqldump -p"$CRON_PASSWORD" app'],
  [`mysqldump -p'hunter$2' app`, 'mysqldump -p"$CRON_PASSWORD" app'],
])('a secret among the arguments is in no file and no note: %s', async (command, rewritten) => {
  const result = convert(`0 0 * * * ${command}`);
  const [{ run, env }] = nodesOf(result);
  expect(run).toBe(`#!/bin/sh\n${rewritten}\n`);
  expect(Object.keys(env)).toEqual(rewritten.match(/CRON_\w+/g));
  expect(result.notes).toHaveLength(Object.keys(env).length);
  expect(JSON.stringify(result)).not.toContain('hunter');
  expect((await checkFiles([result])).problems).toEqual([]);
});

test.each([
  'restic --password-file /etc/restic backup /srv',
  'restic --password-file=/etc/restic backup /srv',
  'dump --password="$PW" --token $(cat /etc/token)',
  'curl -u "admin:$PW" "https://me:${PW}@example.com/"',
  'mysqldump -p"$PW" app',
  'sync --ssh-key=~/.ssh/id --api-key=$HOME/api',
  'mkdir -p /srv/a && mysqldump app | ssh -p22 vault cat',
])('a command with no secret stays as it is: %s', (command) => {
  const result = convert(`0 0 * * * ${command}`);
  expect([nodesOf(result)[0].run, result.notes]).toEqual([`#!/bin/sh\n${command}\n`, []]);
});

test.each([
  'curl "https://me:hunter2@$HOST/"',
  'curl -u "$LOGNAME:hunter2" https://example.com',
  'curl "$BASE/ping?token=hunter2"',
  'mysqldump -phunter$N app',
  'mysqldump -phunter* app',
  `sh -c "login --password='hunter2' '$HOST'"`,
])('a job with a secret that is joined to a variable is listed, and is in no file: %s', (command) => {
  const result = convert(`0 0 * * * ${command}`);
  expect(result).toMatchObject({
    files: [],
    notes: [{ line: 1, skipped: true, message: expect.stringContaining('joined to a variable') }],
  });
  expect(JSON.stringify(result)).not.toContain('hunter');
});

test('a secret in the input after % is in no file', async () => {
  const result = convert('0 0 * * * login%password: hunter2');
  expect(nodesOf(result)[0].stdin).toMatch(/^\{\{ secrets\.[\w-]+-input \}\}\n$/);
  expect(JSON.stringify(result)).not.toContain('hunter');
  expect((await checkFiles([result])).problems).toEqual([]);
});
