// Turns a crontab into a workflow and a paused automation for each job, with the meaning that crontab(5) gives it.
import { z } from 'zod';
import { cron } from '../automations/triggers/cron.ts';
import { quote } from '../ssh/program.ts';
import { withoutSecrets } from './command-secrets.ts';
import { mainProgramOf } from './main-program.ts';
import { yamlOf } from './kind.ts';
import type { TextFile } from './layout.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { holdsSecret } from '../vault/import/plain-vars.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { timeZoneSchema } from '../automations/triggers/wall-clock.ts';
import { cadenceOf, triggerOf } from '../automations/trigger.ts';
import { folderSchema } from '../access/folder-path.ts';

export const crontabSchema = z.object({
  text: z
    .string()
    .max(1_000_000)
    .refine((text) => !text.includes('\0'), 'It holds NUL bytes. Save it as UTF-8.'),
  server: z
    .string()
    .trim()
    .regex(/^([\w-]+\/)?\w[\w.-]*$/, "Give a server's name, such as db-1."),
  timeZone: timeZoneSchema,
  /** It has a user column, as /etc/crontab and the files of /etc/cron.d have. */
  system: z.boolean().nullish(),
  folder: folderSchema.nullish(),
});

export interface CronImport {
  jobs: { line: number; id: string; title: string; cadence: string }[];
  files: TextFile[];
  /** What could not be carried over, or wants a look. A line that is `skipped` has no job. */
  notes: { line: number; message: string; skipped: boolean }[];
}

const MAX_JOB_CHARS = 10_000;
const SETTING = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s=]+))\s*=\s*(.*?)\s*$/;
/** A leading dash asks cronie not to log the job. */
const JOB = /^-?(@\S+|(?:\S+\s+){4}\S+)\s+(.*)$/;
/** A job that is commented out, a heading of the columns, or a rule. */
const NO_TITLE = /^([\d*@|.]\S*\s+[\d*|]|@\w+\s|m(in(ute)?)?\s+h(our)?\s|\w+=|\W*$)/i;
const NOT_CARRIED: Record<string, string> = {
  MAILTO: 'Output is not mailed. It is in the log, and a failure goes to your channels.',
  MAILFROM: 'Output is not mailed.',
  RANDOM_DELAY: 'Jobs start on time, with no random delay.',
};

export function importCrontab(input: z.input<typeof crontabSchema>): CronImport {
  const crontab = parseOrRefuse(crontabSchema, input);
  const result: CronImport = { jobs: [], files: [], notes: [] };
  const env = new Map<string, string>();
  const [uniqueId, uniqueSecret] = [uniqueNames('-'), uniqueNames('-')];
  let { timeZone } = crontab;
  let comment = '';

  function takeSetting(name: string, written: string, note: (message: string) => void): void {
    const value = /^(["'])(.*)\1$/.exec(written)?.[2] ?? written;
    const notCarried = Object.hasOwn(NOT_CARRIED, name) && NOT_CARRIED[name];
    if (name === 'CRON_TZ') timeZone = value || crontab.timeZone;
    else if (notCarried) return value ? note(`${name}: ${notCarried}`) : undefined;
    else if (!/^[A-Za-z_]\w*$/.test(name))
      note(`"${name}" is not a name that a shell can read, so it was left out.`);
    else env.set(name, value && holdsSecret(name, value) ? setAside(name, note) : literal(value));
  }

  /** Gives the reference that stands for a value which must be in no file. */
  function setAside(name: string, note: (message: string) => void, label = name): string {
    const secret = uniqueSecret(slugOf(`${crontab.server} ${name}`));
    note(`${label} looks like a secret, so its value is in no file. Save it as the secret "${secret}".`);
    return `{{ secrets.${secret} }}`;
  }

  function takeJob(text: string, line: number, note: (message: string) => void): void {
    if (text.length > MAX_JOB_CHARS)
      throw new Error('A job has at most 10,000 characters. Put it in a script.');
    const [, when = '', rest = ''] = JOB.exec(text) ?? [];
    if (!when) throw new Error('It is neither a variable nor a job: five time fields, and then a command.');
    const { data, error } = cron.schema.safeParse({ expression: when, timeZone });
    if (!data) throw new Error(error.issues[0]?.message);
    const [, user, written = ''] = crontab.system
      ? (/^([\w.$-]+)(?:[:/]\S+)?\s+(\S.*)$/.exec(rest) ?? [])
      : ['', undefined, rest];
    if (!written.trim())
      throw new Error(crontab.system ? 'It needs a user, and then a command.' : 'It has no command.');
    if (!crontab.system && /^root\s/.test(written))
      throw new Error(
        'Its command starts with "root". Import it as a system crontab, which has a user column.',
      );
    const { command: plain, stdin } = splitAtPercent(written);
    const own = new Map(env);
    const uniqueVariable = uniqueNames('_');
    for (const name of env.keys()) uniqueVariable(name);
    const command = withoutSecrets(plain, ({ name, label }) => {
      const variable = uniqueVariable(`CRON_${name.replaceAll('-', '_').toUpperCase()}`);
      own.set(variable, setAside(name, note, label));
      return variable;
    });
    if (/\+["']?$/.test(command) && stdin !== undefined)
      note('Cron ends a command at a % that has no backslash before it, and so does this job.');
    const input =
      stdin && (holdsSecret('', stdin) ? `${setAside('input', note, 'What follows %')}\n` : literal(stdin));

    const title = (comment || mainProgramOf(command) || 'job').slice(0, 150);
    const id = uniqueId(slugOf(`${crontab.server} ${title}`));
    const folder = crontab.folder || undefined;
    const node = {
      id: 'job',
      kind: 'script',
      server: crontab.server,
      sudo: user === undefined ? undefined : true,
      // Cron sets no limit, and a script's usual hour would cut a long backup short.
      timeout: '30d',
      env: own.size > 0 ? Object.fromEntries(own) : undefined,
      stdin: input,
      run: scriptOf(command, user, env),
    };
    const trigger = { cron: data };
    result.files.push(
      { path: `workflows/${id}.yaml`, text: yamlOf({ id, name: title, folder, nodes: [node] }) },
      {
        path: `automations/${id}.yaml`,
        text: yamlOf({ id, title, folder, paused: true, workflowId: id, trigger, retry: { attempts: 1 } }),
      },
    );
    result.jobs.push({ line, id, title, cadence: cadenceOf(triggerOf(trigger, new Date())) });
  }

  for (const [index, whole] of crontab.text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .entries()) {
    const [text, line] = [whole.trimStart(), index + 1];
    const note = (message: string, skipped = false) => void result.notes.push({ line, message, skipped });
    if (text.startsWith('#') || text === '') {
      const words = text
        .replace(/^#+/, '')
        .replaceAll(/[\s\p{Cc}]+/gu, ' ')
        .trim();
      // Of a comment of several lines, the first says what it is.
      if (text === '' || NO_TITLE.test(words)) comment = '';
      else comment ||= words;
      continue;
    }
    const [isSetting, double, single, bare, value = ''] = SETTING.exec(text) ?? [];
    try {
      if (isSetting) takeSetting(double ?? single ?? bare ?? '', value, note);
      else takeJob(text, line, note);
    } catch (error) {
      note(messageOf(error), true);
    }
    comment = '';
  }
  // An empty one is what a failed `ssh host crontab -l` leaves.
  if (result.jobs.length === 0 && !result.notes.some(({ skipped }) => skipped))
    throw new AppError('invalid_input', 'The crontab has no jobs, so there is nothing to import.');
  return result;
}

/** The first bare % ends the command. The rest is its input, in which each further one is a line break. */
function splitAtPercent(written: string): { command: string; stdin?: string } {
  const [command = '', ...lines] = written
    .replaceAll(/\\[^]|%/g, (found) => (found === '%' ? '\n' : found === '\\%' ? '%' : found))
    .split('\n');
  const input = lines.join('\n');
  return { command: command.trim(), stdin: input ? input.replace(/\n?$/, '\n') : undefined };
}

/** With its own `#!` line, a shell does not stop at the first error. */
function scriptOf(command: string, user: string | undefined, env: Map<string, string>): string {
  const shell = env.get('SHELL') ?? '/bin/sh';
  const home = env.has('HOME')
    ? 'cd "$HOME"\n'
    : user === undefined
      ? ''
      : `cd ~${user} 2>/dev/null || cd /\n`;
  if (user === undefined || user === 'root') return `#!${shell}\n${home}${command}\n`;
  // runuser keeps the variables, and the crontab's PATH may not reach it.
  const runuser = '"$(PATH=/usr/sbin:/sbin:/usr/bin command -v runuser)"';
  const kept = env.has('HOME') ? 'env HOME="$HOME" ' : '';
  return `#!/bin/sh\n${home}exec ${runuser} -u ${quote(user)} -- ${kept}${quote(shell)} -c ${quote(command)}\n`;
}

function slugOf(text: string): string {
  const words = text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/\p{M}/gu, '')
    .match(/[a-z\d]+/g) ?? ['job'];
  return words.slice(0, 8).join('-').slice(0, 80);
}

/** Numbers each stem that it has given before. */
function uniqueNames(joint: string): (stem: string) => string {
  const counts = new Map<string, number>();
  return (stem) => {
    let [name, nth] = [stem, counts.get(stem) ?? 1];
    while (counts.has(name)) name = `${stem}${joint}${++nth}`;
    counts.set(name, 1).set(stem, nth);
    return name;
  };
}

/** A template that gives just this text. */
function literal(text: string): string {
  return text.replaceAll(/\{(?=[{%])/g, '{{ "{" }}');
}
