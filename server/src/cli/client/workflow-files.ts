// `workflow validate`, `apply` and `export`, which take single files too, and leave all but workflows and scripts alone.
import type { Problem } from '../../library/validation/problems.ts';
import type { Api } from './api.ts';
import { EXIT, usageError } from './exit-codes.ts';
import { stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { exported, printProblem } from './files.ts';
import { failOnFile, pathsIn, readText, writeFolder } from './folders.ts';
import type { Session } from './session.ts';
import { err, out } from './terminal.ts';
import { AppError, messageOf } from '../../platform/errors.ts';
import {
  DOCUMENT_EXTENSIONS,
  idInFileName,
  LANGUAGE_BY_EXTENSION,
  SCRIPT_SETTINGS,
} from '../../resources/layout.ts';
import { watchbillCommand } from '../../platform/own-command.ts';

interface Change {
  file: string;
  kind: string;
  id: string | null;
  effect: 'CREATE' | 'UPDATE' | 'NONE';
  diff?: string;
  problems: Problem[];
  brokenAutomations: { id: string; message: string }[];
}

const VARIABLES = '($workflows: [String!]!, $scripts: [ScriptInput!]!, $diff: Boolean!)';
const CHANGES = `(workflows: $workflows, scripts: $scripts) {
  kind id effect diff @include(if: $diff) problems { node field line column message } brokenAutomations { id message }
}`;

export async function validateFiles({ api, show }: Session, paths: string[]): Promise<void> {
  const changes = await send(api, paths, { save: false, diff: false });
  const valid = noteValidity(changes);
  show({ valid, files: changes }, () => {
    printProblems(changes);
    if (valid)
      out.line(
        out.status('SUCCEEDED', changes.length === 1 ? 'Valid.' : `All ${changes.length} files are valid.`),
      );
  });
}

export async function applyFiles(
  { api, show }: Session,
  paths: string[],
  { dryRun = false }: { dryRun?: boolean },
): Promise<void> {
  const changes = await send(api, paths, { save: !dryRun, diff: dryRun });
  const valid = noteValidity(changes);
  show({ valid, applied: valid && !dryRun, files: changes }, () => {
    printProblems(changes);
    if (!valid) return err.line('Nothing was saved.');
    const changed = changes.filter(({ effect }) => effect !== 'NONE');
    for (const { kind, id, effect, diff } of changed) {
      if (diff) out.diff(diff);
      else out.line(`${effect === 'CREATE' ? 'Created' : 'Updated'} ${kind} ${id}`);
    }
    out.line(
      `${changed.length} ${dryRun ? 'to save' : 'saved'}, ${changes.length - changed.length} unchanged.`,
    );
  });
}

export async function exportFiles({ api, show }: Session, folder: string): Promise<void> {
  const [workflows, scripts] = await Promise.all([exported(api, 'workflow'), exported(api, 'script')]);
  const files = await writeFolder(folder, [...workflows, ...scripts]);
  show({ files }, () =>
    out.line(`Wrote ${counted(workflows, 'workflow')} and ${counted(scripts, 'script')} to ${folder}.`),
  );
}

async function send(
  api: Api,
  paths: string[],
  { save, diff }: { save: boolean; diff: boolean },
): Promise<Change[]> {
  const { scripts, workflows } = await readLibraryFiles(paths);
  const { changes } = await api.request(
    save
      ? `mutation ${VARIABLES} { changes: applyLibrary${CHANGES} }`
      : `query ${VARIABLES} { changes: libraryChanges${CHANGES} }`,
    {
      workflows: workflows.map(({ document }) => document),
      scripts: scripts.map(({ script }) => script),
      diff,
    },
  );
  const files = [...scripts, ...workflows];
  return changes.map((change, index) => ({ file: files[index]?.path ?? '', ...change }));
}

function noteValidity(changes: Change[]): boolean {
  const valid = changes.every(({ problems }) => problems.length === 0);
  if (!valid) process.exitCode = EXIT.failed;
  return valid;
}

function printProblems(changes: Change[]): void {
  for (const { file, problems, brokenAutomations } of changes) {
    for (const { id, message } of brokenAutomations) {
      const warning = err.paint('yellow', `warning: the automation "${id}" needs an edit`);
      err.line(`${err.paint('bold', file)}: ${warning}: ${message}`);
    }
    for (const problem of problems) printProblem(file, problem);
  }
}

function counted(list: unknown[], noun: string): string {
  return `${list.length} ${noun}${list.length === 1 ? '' : 's'}`;
}

/** Each path is a workflow, a script, a folder of them, or `-` for a workflow on stdin. */
async function readLibraryFiles(paths: string[]) {
  const scripts: { path: string; script: object }[] = [];
  const workflows: { path: string; document: string }[] = [];
  for (const path of new Set((await Promise.all(paths.map(filesAt))).flat())) {
    const text = await readText(path);
    const language = LANGUAGE_BY_EXTENSION.get(extname(path).toLowerCase());
    const id = idInFileName(basename(path, extname(path)));
    if (language)
      scripts.push({
        path,
        script: { id, language, source: text, ...(await settingsOf(dirname(path), id)) },
      });
    else workflows.push({ path, document: text });
  }
  if (scripts.length + workflows.length === 0) throw usageError('There are no workflows or scripts there.');
  return { scripts, workflows };
}

async function filesAt(path: string): Promise<string[]> {
  if (path === '-' || !(await stat(path).catch(failOnFile)).isDirectory()) return [path];
  const isRead = (file: string) =>
    DOCUMENT_EXTENSIONS.includes(extname(file).toLowerCase()) ||
    LANGUAGE_BY_EXTENSION.has(extname(file).toLowerCase());
  const all = (await pathsIn(path)).filter(
    (file) => isRead(file) && !Object.values(SCRIPT_SETTINGS).includes(basename(file)),
  );
  // The top of a repository holds other YAML and JSON too, so an exported layout is all that is read of it.
  const isLayout = Boolean(await stat(join(path, 'workflows')).catch(() => false));
  const others = new Set(
    all.flatMap(
      (file) => /^(automations|agents|skills|vaults|channels|groups|grants)\//.exec(file)?.[0] ?? [],
    ),
  );
  if (isLayout && others.size > 0)
    err.line(`Left out ${[...others].join(', ')}: \`${watchbillCommand()} apply\` reads those too.`);
  return all
    .filter((file) => !isLayout || /^(workflows|scripts)\//.test(file))
    .map((file) => join(path, file));
}

async function settingsOf(folder: string, id: string): Promise<Record<string, string | undefined>> {
  const settings = Object.entries(SCRIPT_SETTINGS).map(async ([field, name]) => {
    const path = join(folder, name);
    if (!(await stat(path).catch(() => undefined))) return [field, undefined] as const;
    try {
      return [
        field,
        new Map(Object.entries(JSON.parse(await readText(path)) as Record<string, string>)).get(id),
      ] as const;
    } catch (error) {
      throw new AppError('file_error', `Cannot read ${path}: ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(await Promise.all(settings));
}
