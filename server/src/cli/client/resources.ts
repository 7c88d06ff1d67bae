// `list`, `show`, `set` and `delete`, the same for every kind of resource.
import { extname } from 'node:path';
import { Document, parseDocument } from 'yaml';
import type { Kind } from '../../resources/kind.ts';
import { type Api, PAGE_INFO } from './api.ts';
import { usageError } from './exit-codes.ts';
import { applySets } from './files.ts';
import { readText } from './folders.ts';
import type { Session } from './session.ts';
import { err, out } from './terminal.ts';
import { messageOf, notFound } from '../../platform/errors.ts';
import { DEFAULT_VAULT, referenceParts } from '../../vault/names.ts';
import { fileNameOf, SCRIPT_SETTINGS } from '../../resources/layout.ts';

interface Resource {
  id: string;
  summary: string;
  path: string;
  text: string;
  managedFrom: { source: string; path: string } | null;
}

export async function list(kind: Kind, { api, show }: Session): Promise<void> {
  const all = await api.list(
    `query ($kind: String!, $first: Int, $after: String) {
      page: resources(kind: $kind, first: $first, after: $after) { nodes { id summary managedFrom { source path } } ${PAGE_INFO} }
    }`,
    { kind: kind.name },
  );
  show(all, () =>
    all.length === 0
      ? err.line(`No ${kind.name}s.`)
      : out.table(
          ['id', 'about', 'kept in'],
          all.map(({ id, summary, managedFrom }) => [id, summary, managedFrom?.source ?? '-']),
        ),
  );
}

export async function show(kind: Kind, session: Session, id: string): Promise<void> {
  const found = await read(session.api, kind, id);
  if (!found) throw notFound(kind.name, id);
  session.show(found, () => out.write(found.text));
}

export async function set(
  kind: Kind,
  session: Session,
  id: string,
  assignments: string[],
  { file, dryRun }: { file?: string; dryRun?: boolean },
): Promise<void> {
  const found = await read(session.api, kind, id);
  if (found && !file && assignments.length === 0) throw usageError('Give some field=value, or --file.');
  const isScript = kind.name === 'script';
  if (isScript && !file) throw usageError("Give a script's source with --file.");
  const [name, vault] = referenceParts(id);
  const fields = kind.path.includes('{vault}') ? { name, vault: vault ?? DEFAULT_VAULT } : { id, name: id };
  const stem = kind.path.replaceAll(/\{(\w+)\}|\*/g, (_part, field: keyof typeof fields = 'id') =>
    fileNameOf(fields[field] ?? ''),
  );
  const extension = isScript ? extname(file ?? '') || extname(found?.path ?? '') || '.bash' : '.yaml';
  const base = file ? await readText(file) : (found?.text ?? '');
  const settings = assignments.map(partsOf);
  const files = isScript
    ? [
        { path: stem + extension, text: base },
        ...settings.map(([field, value]) => settingOfScript(id, field, value)),
      ]
    : [{ path: stem + extension, text: file && settings.length === 0 ? base : assigned(base, settings) }];
  const named = kind.name === 'workflow' && parseDocument(files[0]?.text ?? '').get('id');
  if (named && named !== id) throw usageError(`The document's id is ${JSON.stringify(named)}, not "${id}".`);
  if (found?.managedFrom)
    err.line(
      err.paint(
        'yellow',
        `It is kept in ${found.managedFrom.path} of ${found.managedFrom.source}, and the next apply will undo this.`,
      ),
    );
  await applySets(session, [{ files }], { dryRun });
}

export async function remove(kind: Kind, session: Session, id: string): Promise<void> {
  await session.api.request('mutation ($kind: String!, $id: ID!) { deleteResource(kind: $kind, id: $id) }', {
    kind: kind.name,
    id,
  });
  session.show({ id }, () =>
    out.line(`${kind.name === 'automation' ? 'Archived' : 'Deleted'} ${kind.name} ${id}`),
  );
}

async function read(api: Api, { name: kind }: Kind, id: string): Promise<Resource | null> {
  const { resource } = await api.request(
    'query ($kind: String!, $id: ID!) { resource(kind: $kind, id: $id) { id summary path text settings managedFrom { source path } } }',
    { kind, id },
  );
  return resource;
}

function partsOf(assignment: string): [field: string, value: string] {
  const [, field, value = ''] = /^([\w.-]+)=(.*)$/s.exec(assignment) ?? [];
  if (!field) throw usageError(`"${assignment}" is not field=value, such as trigger.interval.every=5m.`);
  return [field, value];
}

function settingOfScript(id: string, field: string, value: string): { path: string; text: string } {
  const name = new Map(Object.entries(SCRIPT_SETTINGS)).get(field);
  if (!name)
    throw usageError(
      `A script takes ${Object.keys(SCRIPT_SETTINGS).join(' and ')}. Its file's extension gives its language.`,
    );
  return { path: `scripts/${name}`, text: JSON.stringify({ [id]: value }) };
}

/** A value is text, unless it is a list, a map, a number, a boolean or in quotes. An empty one removes its field. */
function assigned(text: string, settings: [string, string][]): string {
  // As text, so that no number loses a digit on its way through.
  const options = { schema: 'failsafe' } as const;
  const document = text.trim() ? parseDocument(text, options) : new Document({}, options);
  if (document.errors[0]) throw usageError(document.errors[0].message);
  for (const [field, value] of settings) {
    const path = field.split('.');
    // An automation has one trigger, so naming another kind replaces it.
    if (path[0] === 'trigger' && path.length > 1 && !document.hasIn(path.slice(0, 2)))
      document.delete('trigger');
    const written = /^(\[|\{(?![{%])|["'])/.test(value) ? parseDocument(value, options) : undefined;
    if (written?.errors[0]) throw usageError(`${field}: ${written.errors[0].message}`);
    try {
      if (value !== '') document.setIn(path, written?.contents ?? value);
      else if (document.hasIn(path)) document.deleteIn(path);
    } catch (error) {
      throw usageError(`${field}: ${messageOf(error)}`);
    }
  }
  return document.toString({ lineWidth: 0 });
}
