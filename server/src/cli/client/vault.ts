// What no file holds: secrets, credentials, model keys and trust in a host key. Values come from stdin or a prompt, never
// from arguments, which other people on the machine can see.
import { AppError, notFound, type Failure } from '../../platform/errors.ts';
import { PAGE_INFO } from './api.ts';
import { EXIT, usageError } from './exit-codes.ts';
import { readText } from './folders.ts';
import { askPassword, choose } from './prompts.ts';
import type { Session } from './session.ts';
import { err, isInteractive, out } from './terminal.ts';
import { asText, type Json } from '../../platform/json.ts';
import { referenceParts } from '../../vault/names.ts';

interface Test {
  server: string;
  ok: boolean;
  system: string | null;
  error: Failure | null;
  untrustedKey: {
    server: string;
    fingerprint: string;
    publicKey: string;
    pinnedFingerprint: string | null;
  } | null;
}

const TEST_FIELDS =
  'server ok system error { code message } untrustedKey { server fingerprint publicKey pinnedFingerprint }';

const ENTRIES = {
  secret: {
    list: 'secrets',
    query: `query ($first: Int, $after: String) { page: secrets(first: $first, after: $after) { nodes { vault name } ${PAGE_INFO} } }`,
    remove: 'deleteSecret',
  },
  credential: {
    list: 'credentials',
    query: `query ($first: Int, $after: String) {
 page: credentials(first: $first, after: $after) { nodes { vault name username hasPassword hasSudoPassword publicKey } ${PAGE_INFO} }
 }`,
    remove: 'deleteCredential',
  },
} as const;

function entryOf(reference: string): { name: string; vault: string | null } {
  const [name, vault] = referenceParts(reference);
  return { name, vault };
}

/** Less the line break that `echo` and editors add. */
async function hidden(label: string): Promise<string> {
  return isInteractive ? askPassword(label) : (await readText('-')).replace(/\r?\n$/, '');
}

function printRows(rows: Record<string, unknown>[], none: string): void {
  if (!rows[0]) return err.line(none);
  out.table(
    Object.keys(rows[0]).map((field) => field.replaceAll(/[A-Z]/g, ' $&')),
    rows.map((row) => Object.values(row).map((value) => asText(value as Json) || '-')),
  );
}

export async function listEntries(
  kind: keyof typeof ENTRIES,
  { api, show }: Session,
  reference?: string,
): Promise<void> {
  const { list, query } = ENTRIES[kind];
  const all = await api.list(query);
  if (reference === undefined) return show(all, () => printRows(all, `No ${list}.`));
  const found =
    all.find(({ vault, name }) => `${vault}/${name}` === reference) ??
    all.find(({ name }) => name === reference);
  if (!found) throw notFound(kind, reference);
  show(found, () => Object.entries(found).forEach(([field, value]) => out.line(`${field}: ${value ?? '-'}`)));
}

export async function deleteEntry(
  kind: keyof typeof ENTRIES,
  { api, show }: Session,
  name: string,
): Promise<void> {
  await api.request(`mutation ($name: String!) { ${ENTRIES[kind].remove}(name: $name) }`, { name });
  show({ name }, () => out.line(`Deleted ${kind} ${name}`));
}

export async function setSecret({ api, show }: Session, reference: string): Promise<void> {
  const input = { ...entryOf(reference), value: await hidden(`Value of ${reference}`) };
  await api.request('mutation ($input: SecretInput!) { saveSecret(input: $input) { id } }', { input });
  show({ name: reference }, () => out.line(`Saved secret ${reference}`));
}

interface CredentialOptions {
  username: string;
  keyFile?: string;
  password?: boolean;
  passphrase?: boolean;
  sudoPassword?: boolean;
}

export async function setCredential(
  { api, show }: Session,
  reference: string,
  options: CredentialOptions,
): Promise<void> {
  const asked = (['passphrase', 'password', 'sudoPassword'] as const).filter((field) => options[field]);
  if (options.keyFile === '-' && asked.length > 0 && !isInteractive)
    throw usageError('The key and a password cannot both come from stdin.');
  const piped = isInteractive || asked.length === 0 ? undefined : (await hidden('')).split(/\r?\n/);
  if (piped && (piped.length !== asked.length || piped.includes('')))
    throw usageError(`Give one line on stdin for each of: ${asked.join(', ')}.`);
  const input: Record<string, unknown> = {
    ...entryOf(reference),
    username: options.username,
    privateKey: options.keyFile && (await readText(options.keyFile)),
  };
  for (const [index, field] of asked.entries())
    input[field] = piped?.[index] ?? (await askPassword(field.replace('P', ' p')));
  await api.request('mutation ($input: CredentialInput!) { saveCredential(input: $input) { id } }', {
    input,
  });
  show({ name: reference }, () => out.line(`Saved credential ${reference}`));
}

async function sharedKeys({ api }: Session): Promise<{ id: string; name: string }[]> {
  const { modelKeys } = await api.request('{ modelKeys { name model baseUrl isDefault shared id } }');
  return modelKeys.filter(({ shared }) => shared);
}

export async function listKeys(session: Session): Promise<void> {
  const keys = await sharedKeys(session);
  session.show(keys, () => printRows(keys, 'No shared model keys.'));
}

export async function setKey(
  { api, show }: Session,
  name: string,
  { model, baseUrl }: { model: string; baseUrl?: string },
): Promise<void> {
  const input = { name, model, baseUrl, shared: true, apiKey: await hidden('API key') };
  await api.request('mutation ($input: ModelKeyInput!) { saveModelKey(input: $input) { id } }', { input });
  show({ name }, () => out.line(`Saved the shared model key ${name}`));
}

export async function deleteKey(session: Session, name: string): Promise<void> {
  const key = (await sharedKeys(session)).find((each) => each.name === name);
  if (!key) throw notFound('shared model key', name);
  await session.api.request('mutation ($id: ID!) { deleteModelKey(id: $id) }', key);
  session.show({ name }, () => out.line(`Deleted the shared model key ${name}`));
}

async function test({ api }: Session, servers: string[], tag?: string): Promise<Test[]> {
  const { tests } = await api.request(
    `mutation ($servers: [String!], $tag: String) { tests: testServers(servers: $servers, tag: $tag) { ${TEST_FIELDS} } }`,
    { servers: servers.length > 0 ? servers : undefined, tag },
  );
  return tests;
}

export async function testServers(
  session: Session,
  servers: string[],
  { tag }: { tag?: string },
): Promise<void> {
  const tests = await test(session, servers, tag);
  if (tests.some(({ ok }) => !ok)) process.exitCode = EXIT.failed;
  session.show(tests, () => {
    for (const { server, ok, system, error } of tests)
      out.line(`${out.status(ok ? 'SUCCEEDED' : 'FAILED', server)} ${error?.message ?? system}`);
  });
}

export async function trustServer(
  session: Session,
  server: string,
  given: string | undefined,
): Promise<void> {
  const key = given ? { server, publicKey: given } : await confirmedKey(session, server);
  await session.api.request('mutation ($keys: [HostKeyInput!]!) { trustHostKeys(keys: $keys) }', {
    keys: [{ server: key.server, hostKey: key.publicKey }],
  });
  session.show({ server: key.server }, () => out.line(`Trusted the host key of ${key.server}`));
}

async function confirmedKey(
  session: Session,
  server: string,
): Promise<{ server: string; publicKey: string }> {
  const [{ untrustedKey: key, error }] = (await test(session, [server])) as [Test];
  if (!key)
    throw new AppError(
      error?.code ?? 'already_trusted',
      error?.message ?? `The host key of ${server} is trusted already.`,
    );
  const shown = `${key.server} shows the key ${key.fingerprint}${key.pinnedFingerprint ? `, and NOT the one that was trusted, ${key.pinnedFingerprint}` : ''}.`;
  if (!isInteractive) throw usageError(`${shown} Check it on the server, and give it after the name.`);
  const answer = await choose(`${shown} Does the server itself say the same?`, [
    { value: 'no', label: 'No' },
    { value: 'yes', label: 'Yes, trust it' },
  ]);
  if (answer === 'no') throw new AppError('interrupted', 'Nothing was trusted.');
  return key;
}
