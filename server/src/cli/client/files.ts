// `export`, `apply`, `validate` and `import crontab`: a whole installation as files.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Problem } from '../../library/validation/problems.ts';
import type { DataOf } from './documents.ts';
import type { TextFile } from '../../resources/layout.ts';
import { type Api, PAGE_INFO } from './api.ts';
import { EXIT, usageError } from './exit-codes.ts';
import { type Exported, readFolder, readText, sourceOf, writeFolder } from './folders.ts';
import type { Printing, Session } from './session.ts';
import { err, out } from './terminal.ts';
import { namesInWords } from '../../runs/words.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import { AppError } from '../../platform/errors.ts';

const PLAN_FIELDS = `valid applied etag unchanged changes { kind id effect drifted note diff @include(if: $dryRun) }
  problems { source path line column node field message } missing { kind name neededBy command }
  affectedAutomations brokenAutomations { id message }`;
const PLAN = `query ($sets: [FileSetInput!]!, $prune: Boolean, $dryRun: Boolean!) {
  plan: planFiles(sets: $sets, prune: $prune) { ${PLAN_FIELDS} } }` as const;
const APPLY = `mutation ($sets: [FileSetInput!]!, $prune: Boolean, $etag: String, $dryRun: Boolean!) {
  plan: applyFiles(sets: $sets, prune: $prune, expectedEtag: $etag) { ${PLAN_FIELDS} } }` as const;

type Plan = DataOf<typeof PLAN>['plan'];
type FileProblem = Plan['problems'][number];

interface ApplyOptions {
  dryRun?: boolean;
  exitCode?: boolean;
  prune?: boolean;
  plan?: string;
  source?: string;
}

export interface FileSetInput {
  source?: string;
  commit?: string;
  files: TextFile[];
}

const DONE: Record<string, string> = { CREATE: 'Created', UPDATE: 'Updated', DELETE: 'Removed' };

export async function exported(api: Api, kind: string): Promise<Exported[]> {
  const files = await api.list(
    `query ($kind: String!, $first: Int, $after: String) {
      page: resources(kind: $kind, first: $first, after: $after) { nodes { id path text settings } ${PAGE_INFO} } }`,
    { kind },
  );
  return files.map((file) => ({ ...file, settings: file.settings as Exported['settings'] }));
}

export async function exportAll({ api, show }: Session, folder: string): Promise<void> {
  const { resourceKinds } = await api.request('{ resourceKinds { name visible } }');
  const hidden = resourceKinds.flatMap(({ name, visible }) => (visible ? [] : `${name}s`));
  if (hidden.length > 0) err.line(`Left out ${hidden.join(', ')}, which this token may not see.`);
  const all = await Promise.all(
    resourceKinds.flatMap(({ name, visible }) => (visible ? exported(api, name) : [])),
  );
  const files = await writeFolder(folder, all.flat());
  show({ files }, () => out.line(`Wrote ${files.length} files to ${folder}.`));
}

export async function applyFolders(
  session: Session,
  folders: string[],
  options: ApplyOptions,
): Promise<void> {
  if (options.exitCode && !options.dryRun) throw usageError('--exit-code needs --dry-run.');
  const sets = await Promise.all(
    folders.map(async (folder) => {
      const [files, origin] = await Promise.all([readFolder(folder), sourceOf(folder)]);
      if (files.length === 0 && !options.prune) throw usageError(`There are no files in ${folder}.`);
      return { ...origin, source: options.source ?? origin.source, files };
    }),
  );
  const folderOf = ({ source, path }: FileProblem) =>
    folders[sets.findIndex((set) => set.source === source && set.files.some((file) => file.path === path))];
  await applySets(session, sets, options, folderOf);
}

export async function applySets(
  { api, show }: Session,
  sets: FileSetInput[],
  { dryRun = false, exitCode, prune, plan: etag }: ApplyOptions,
  folderOf: (problem: FileProblem) => string | undefined = () => '',
): Promise<void> {
  const { plan } = await api.request(dryRun ? PLAN : APPLY, { sets, prune, etag, dryRun: dryRun === true });
  const changed = plan.changes.filter(({ effect }) => effect in DONE);
  if (!plan.valid) process.exitCode = EXIT.failed;
  else if (exitCode && changed.length > 0) process.exitCode = EXIT.changes;

  show(plan, () => {
    for (const problem of plan.problems) printProblem(join(folderOf(problem) ?? '', problem.path), problem);
    for (const { kind, name, neededBy, command } of plan.missing)
      out.line(
        `The ${kind} "${name}" is missing, for ${namesInWords(neededBy, 3)}. Set it with:\n  ${watchbillCommand()} ${command}`,
      );
    if (!plan.valid) return err.line('Nothing was saved.');
    for (const change of plan.changes) printChange(change, prune);
    if (plan.affectedAutomations.length > 0)
      out.line(`It affects these automations: ${plan.affectedAutomations.join(', ')}`);
    for (const { id, message } of plan.brokenAutomations)
      err.line(`${err.paint('yellow', `warning: the automation "${id}" needs an edit`)}: ${message}`);
    out.line(`${changed.length} ${dryRun ? 'to change' : 'changed'}, ${plan.unchanged} unchanged.`);
    if (dryRun && changed.length > 0) out.line(`To apply just this plan, pass --plan ${plan.etag}`);
  });
}

function printChange(
  { kind, id, effect, diff, drifted, note }: Plan['changes'][number],
  prune?: boolean,
): void {
  if (drifted)
    out.line(
      out.paint(
        'yellow',
        `Drift: the ${kind} ${id} was changed by hand since the last apply, and its file undoes that.`,
      ),
    );
  if (effect === 'HIDDEN') out.line(`Not compared: ${kind} ${id}, which this token may not see.`);
  else if (effect === 'LEFT')
    out.line(
      `The ${kind} ${id} has left the files, and stays. ${note ?? (prune ? '' : '--prune removes it.')}`,
    );
  else if (diff) out.diff(diff);
  else out.line(`${effect === 'DELETE' && kind === 'automation' ? 'Archived' : DONE[effect]} ${kind} ${id}`);
}

export async function validateFolders({ show }: Printing, folders: string[]): Promise<void> {
  const { checkFiles } = await import('../../resources/without-server.ts');
  const sets = await Promise.all(
    folders.map(async (name) => ({ source: { name }, files: await readFolder(name) })),
  );
  const { count, problems } = await checkFiles(sets);
  if (count + problems.length === 0) throw usageError('There are no files there.');
  if (problems.length > 0) process.exitCode = EXIT.failed;
  show({ valid: problems.length === 0, problems }, () => {
    for (const problem of problems) printProblem(join(problem.source ?? '', problem.path), problem);
    if (problems.length === 0)
      out.line(out.status('SUCCEEDED', count === 1 ? 'Valid.' : `All ${count} files are valid.`));
  });
}

export async function importCron(
  { show }: Printing,
  file: string,
  options: { server: string; zone: string; out: string; system?: boolean; folder?: string },
): Promise<void> {
  const { importCrontab } = await import('../../resources/crontab.ts');
  const { jobs, notes, files } = importCrontab({
    ...options,
    timeZone: options.zone,
    text: await readText(file),
  });
  for (const { path, text } of files) {
    const target = join(options.out, path);
    if ((await stat(target).catch(() => false)) && (await readText(target)) !== text)
      throw new AppError(
        'file_error',
        `${target} exists, and says something else. Nothing was written. Choose another --out.`,
      );
  }
  await writeFolder(
    options.out,
    files.map((each) => ({ ...each, id: '' })),
  );
  if (notes.some(({ skipped }) => skipped)) process.exitCode = EXIT.failed;
  show({ jobs, notes }, () => {
    if (jobs.length > 0)
      out.table(
        ['id', 'line', 'when'],
        jobs.map(({ line, id, cadence }) => [id, String(line), cadence]),
      );
    for (const { line, message, skipped } of notes)
      out.line(`${file}:${line}: ${skipped ? out.paint('red', 'not imported: ') : ''}${message}`);
    out.line(
      `Wrote ${jobs.length} paused ${jobs.length === 1 ? 'job' : 'jobs'} to ${options.out}. Review them, and then \`${watchbillCommand()} apply\` the folder.`,
    );
  });
}

/** In the form that compilers use, which editors and CI turn into links. */
export function printProblem(file: string, { node, field, line, column, message }: Problem): void {
  const place = [file, line, column].filter(Boolean).join(':');
  const subject = [node && `node "${node}"`, field].filter(Boolean).join(', ');
  out.line(
    [out.paint('bold', place), subject && out.paint('red', subject), message].filter(Boolean).join(': '),
  );
}
