// Turns files into what they want, and stored resources into files. It needs no store.
import { posix } from 'node:path';
import { z } from 'zod';
import { type Kind, type Problem, problemOf, type Source, textOf, type Wanted } from './kind.ts';
import { KINDS } from './kinds/registry.ts';
import { script } from './kinds/script.ts';
import { workflow } from './kinds/workflow.ts';
import {
  DOCUMENT_EXTENSIONS,
  fileNameOf,
  idInFileName,
  LANGUAGE_BY_EXTENSION,
  SCRIPT_SETTINGS,
  type TextFile,
} from './layout.ts';
import type { SourceSpan } from '../library/validation/places.ts';
import type { ScriptInput } from '../library/scripts.ts';
import { jsonSchemaOf } from '../library/json-schema.ts';
import { asText, isJsonObject, type JsonObject } from '../platform/json.ts';
import { checkAgainst, valueAt } from '../platform/parse.ts';
import type { FieldPath } from '../library/node-shape.ts';
import { readSourceAside } from '../library/validation/source-thread.ts';
import { problemsOf } from '../library/validation/problems.ts';

export interface FileSet {
  /** Without one, the resources do not become managed. */
  source?: Source;
  files: TextFile[];
}

export interface FileProblem extends Problem {
  path: string;
  source?: string;
}

/** Folders below a kind's own are for people, and mean nothing. */
const PATTERNS = KINDS.map((kind) => {
  const pattern = kind.path
    .replace(/[^/]+$/, '(?:.+/)?$&')
    .replace('*', '[^/]+')
    .replaceAll(/\{(\w+)\}/g, '(?<$1>[^/]+)');
  return { kind, pattern: new RegExp(`^${pattern}$`, 'i') };
});

const LAYOUT = KINDS.map(({ path }) => `${posix.dirname(path).replace('{vault}', '<vault>')}/`).join(', ');

export async function readFiles(sets: FileSet[]): Promise<{ wanted: Wanted[]; strays: FileProblem[] }> {
  const wanted: Wanted[] = [];
  const strays: FileProblem[] = [];
  for (const { source, files } of sets) {
    const stray = (path: string, problem: Problem) => strays.push({ ...problem, path, source: source?.name });
    const settings = new Map<string, Record<string, string>>();
    for (const { path, text } of files.filter(({ path }) => isScriptSettings(path))) {
      const { value, problems } = await readData(z.record(z.string(), z.string()), text);
      settings.set(path, (value ?? {}) as Record<string, string>);
      for (const problem of problems) stray(path, problem);
    }
    for (const file of files.filter(({ path }) => !isScriptSettings(path))) {
      const one = await readFile(file, settings);
      if (typeof one === 'string') stray(file.path, problemOf(one));
      else wanted.push({ ...one, file: { path: file.path, source } });
    }
  }
  return { wanted: refuseRepeats(wanted), strays };
}

export function refuseRepeats(wanted: Wanted[]): Wanted[] {
  for (const [first, ...repeats] of Map.groupBy(
    wanted.filter(({ id }) => id),
    ({ kind, id }) => `${kind.name} ${id}`,
  ).values()) {
    for (const { kind, id, problems } of repeats)
      problems.push(
        problemOf(
          `Another ${kind.name} also has the id "${id}"${first?.file ? `, in ${first.file.path}` : ''}.`,
          'id',
        ),
      );
  }
  return wanted;
}

export async function wantWorkflow(document: string): Promise<Wanted> {
  // Parsing is most of what comparing an unchanged workflow would cost, and its validator checks this reading.
  const lines = [...document.matchAll(/^\uFEFF?id: *([a-z][\w.:-]*) *\r?$/gim)];
  const isPlain = lines.length === 1 && /^\uFEFF?(#.*\r?\n)*id:/.test(document);
  const id = isPlain ? lines[0]?.[1] : valueAt((await readSourceAside(document)).value, ['id']);
  const known = typeof id === 'string' ? id : '';
  return { kind: workflow as Kind, id: known, value: { id: known, document }, problems: [] };
}

export function want<Value extends object>(kind: Kind<Value>, given: unknown, places?: SourceSpan): Wanted {
  const { value, problems } = check(kind.schema, given, places);
  const named = valueAt(given, ['id']);
  return {
    kind: kind as Kind,
    id: value ? kind.idOf(value as Value) : typeof named === 'string' ? named : '',
    value,
    problems,
  };
}

/** Text says why it is no resource. */
async function readFile(
  { path, text }: TextFile,
  settings: Map<string, Record<string, string>>,
): Promise<Wanted | string> {
  const extension = posix.extname(path).toLowerCase();
  const stem = path.slice(0, path.length - extension.length);
  const { kind, pattern } = PATTERNS.find((each) => each.pattern.test(stem)) ?? {};
  if (!kind) return `No kind of resource is kept here. The folders are ${LAYOUT}.`;
  const named = Object.fromEntries(
    Object.entries(pattern?.exec(stem)?.groups ?? {}).map(([field, name]) => [field, idInFileName(name)]),
  );
  const language = LANGUAGE_BY_EXTENSION.get(extension);
  if (language && (kind === script || kind === workflow)) {
    const beside = Object.entries(SCRIPT_SETTINGS).map(([field, name]) => {
      const given = settings.get(posix.join(posix.dirname(path), name));
      return [field, given && Object.hasOwn(given, named.id ?? '') ? given[named.id ?? ''] : undefined];
    });
    return want(script, { ...named, language, source: text, ...Object.fromEntries(beside) });
  }
  if (kind === script)
    return `A script's extension gives its language: ${[...LANGUAGE_BY_EXTENSION.keys()].join(', ')}.`;
  if (!DOCUMENT_EXTENSIONS.includes(extension))
    return `A ${kind.name}'s file ends in ${DOCUMENT_EXTENSIONS.join(', ')}.`;
  if (kind === workflow) return wantWorkflow(text);

  const { value, findings, places } = await readSourceAside(text);
  const pathId = Object.values(named).join('/');
  if (findings.length === 0 && !isJsonObject(value))
    findings.push({ path: [], message: `Write the ${kind.name}'s fields, each as \`name: value\`.` });
  if (!isJsonObject(value) || findings.length > 0)
    return { kind, id: pathId, value: undefined, problems: problemsOf(findings, value, places) };
  const { $schema: _forEditors, ...fields } = value;
  for (const [field, name] of Object.entries(named)) {
    if (
      asText(fields[field] ?? name)
        .trim()
        .toLowerCase() === name.toLowerCase()
    )
      continue;
    findings.push({
      path: [field],
      message: `The file's path says "${name}". Make the two agree, or leave this out.`,
    });
  }
  // A key with no value counts as left out.
  const said = Object.entries(fields).filter(
    ([field, given]) =>
      given !== null ||
      kind.schema.safeParse({ [field]: null }).error?.issues.every(({ path }) => path[0] !== field),
  );
  const one = want(kind, { ...named, ...Object.fromEntries(said) }, places);
  return {
    ...one,
    id: one.value ? one.id : pathId,
    problems: [...problemsOf(findings, value, places), ...one.problems],
  };
}

async function readData(schema: z.ZodType, text: string): Promise<Pick<Wanted, 'value' | 'problems'>> {
  const { value, findings, places } = await readSourceAside(text);
  return findings.length > 0
    ? { value: undefined, problems: problemsOf(findings, value, places) }
    : check(schema, value, places);
}

function check(schema: z.ZodType, given: unknown, places?: SourceSpan): Pick<Wanted, 'value' | 'problems'> {
  const { data, error } = checkAgainst(schema, given, {
    error: ({ input }) => (input === undefined ? 'This is required.' : undefined),
  });
  const findings = (error?.issues ?? []).flatMap((issue) => {
    const path = issue.path as FieldPath;
    if (issue.code !== 'unrecognized_keys') return { path, message: issue.message };
    return issue.keys.map((key) => ({ path: [...path, key], message: 'There is no such field.' }));
  });
  return { value: data as object | undefined, problems: problemsOf(findings, given, places) };
}

function isScriptSettings(path: string): boolean {
  return (
    /^(scripts|workflows)\//i.test(path) &&
    Object.values(SCRIPT_SETTINGS).some(
      (name) => path.endsWith(`/${name}`) && (name === SCRIPT_SETTINGS.description || /^scripts/i.test(path)),
    )
  );
}

export interface ResourceFile extends TextFile {
  /** A script's, which go in the files of `SCRIPT_SETTINGS`. */
  settings?: Record<string, string>;
}

export function fileOf(kind: Kind, value: object): ResourceFile {
  const fields: Record<string, unknown> = { ...value, '*': kind.idOf(value) };
  const stem = kind.path.replaceAll(/\{(\w+)\}|\*/g, (star, field: string = star) =>
    fileNameOf(String(fields[field])),
  );
  if (kind !== script) {
    const text = textOf(kind, value);
    return { path: stem + (kind === workflow && /^\s*\{\s*"/.test(text) ? '.json' : '.yaml'), text };
  }
  const { language, source, description, folder } = value as ScriptInput;
  const [extension] = [...LANGUAGE_BY_EXTENSION].find(([, each]) => each === language) ?? [];
  return {
    path: stem + extension,
    text: source,
    settings: { description: description ?? '', folder: folder ?? '' },
  };
}

/** For text editors. The fields that a file's path gives are optional. */
export function jsonSchemaOfKind(kind: Kind): JsonObject {
  const {
    required = [],
    properties,
    ...schema
  } = jsonSchemaOf(kind.schema) as { required?: string[]; properties: JsonObject };
  return {
    ...schema,
    title: `Watchbill ${kind.name}`,
    properties: { $schema: { type: 'string' }, ...properties },
    required: required.filter((field) => !kind.path.includes(`{${field}}`)),
  };
}

export function fileProblemsOf(wanted: Omit<Wanted, 'value'>[], strays: FileProblem[]): FileProblem[] {
  const own = wanted.flatMap(({ kind, id, file, problems }) =>
    problems.map(({ refusal: _error, ...problem }) => ({
      ...problem,
      path: file?.path ?? `${kind.name} "${id}"`,
      source: file?.source?.name,
    })),
  );
  return [...strays, ...own];
}
