import type { FileWrite, FileWritten } from '../../ssh/files/write-file.ts';
import { MAX_OUTPUT_BYTES, type NodeContext } from '../node-kind.ts';
import { targetFields, type NodeTarget } from '../targets/fields.ts';
import { asText, isJsonObject, type Json } from '../../platform/json.ts';
import { connectTo, onServers, type ReachedServer } from '../targets/on-servers.ts';
import { fileDiff } from '../file-diff.ts';
import { z } from 'zod';
import { AppError } from '../../platform/errors.ts';
import { MAX_DIFFED_BYTES } from '../../ssh/files/programs.ts';
import { isTemplate } from '../../library/templates.ts';
import { MASK } from '../../vault/masker.ts';
import { formatBytes } from '../../platform/bytes.ts';
import { nodeOptions } from '../../library/document.ts';

const GROUP = 'What it holds';
const MODE = /^[0-7]{3,4}$/;
const OWNER = /^\w[\w.@$-]*(:\w[\w.@$ -]*)?$/;
const ADVICE = {
  mode: 'Write three or four octal digits in quotes, such as "0640".',
  owner: 'Write a user, or user:group.',
};
const PROGRESS_EVERY_MS = 2000;

const pathField = z.string().min(1);

const schema = z
  .strictObject({
    kind: z.literal('file'),
    path: pathField.meta({
      description: "The file to write. A relative path starts in the account's home.",
      template: true,
    }),
    content: z
      .string()
      .optional()
      .meta({
        description: 'The text to write, up to 4 MB.',
        template: true,
        multiline: true,
        secrets: true,
        choice: { group: GROUP, label: 'Text' },
      }),
    from: z
      .strictObject({
        server: z.string().meta({ description: 'The server that has it.', picker: 'server', template: true }),
        path: pathField.meta({ template: true }),
        withinTag: z
          .string()
          .optional()
          .meta({ description: 'Confines a templated `server`.', picker: 'tag' }),
        credential: z.string().optional().meta({ picker: 'credential' }),
        sudo: z.boolean().optional().describe("The node's `sudo` by default."),
      })
      .optional()
      .meta({
        description: 'A file to copy from another server: `server` and `path`.',
        choice: { group: GROUP, label: 'A copy' },
      }),
    ...targetFields,
    mode: z
      .string(ADVICE.mode)
      .optional()
      .meta({ description: 'Such as "0640". An existing file keeps its own.', template: true }),
    owner: z
      .string()
      .optional()
      .meta({ description: 'A user, or user:group. An existing file keeps its own.', template: true }),
    validate: z.string().optional().meta({
      description:
        'A shell command that must accept the new file, $FILE, before it replaces the old. It is never a template.',
      code: true,
    }),
    sudo: z.boolean().default(false).describe('Write as root through sudo.'),
    dryRun: z.boolean().default(false).describe('Change nothing, and say what would change.'),
    diff: z.boolean().default(true).describe('With false, the output has no diff.'),
    ...nodeOptions,
  })
  .describe('Writes a file on a server, whole or not at all.');

type FileNode = z.infer<typeof schema>;

export const fileNode = onServers({
  kind: 'file',
  schema,
  survey(node, survey) {
    if ((node.content === undefined) === (node.from === undefined))
      survey.problem(['content'], 'Give either `content` or `from`.');
    for (const [field, form] of [
      ['mode', MODE],
      ['owner', OWNER],
    ] as const) {
      const value = node[field];
      survey.template([field], value);
      if (value !== undefined && !isTemplate(value) && !form.test(value))
        survey.problem([field], ADVICE[field]);
    }
    survey.template(['path'], node.path);
    survey.template(['from', 'path'], node.from?.path);
    survey.template(['content'], node.content, { secrets: true });
  },
  alsoReaches: ({ from }): Record<string, NodeTarget> => (from ? { from } : {}),
  hasOutsideEffect: ({ dryRun }) => !dryRun,
  // Servers whose files differ elsewhere can still share a diff.
  sharedPartOf(output) {
    if (!isJsonObject(output) || output.diff === null) return output;
    return { changed: output.changed ?? null, diff: output.diff ?? null };
  },
  executeOn: writeOnServer,
});

async function writeOnServer(
  node: FileNode,
  { target, reread }: ReachedServer,
  context: NodeContext,
): Promise<Json> {
  const {
    journal,
    masker,
    signal,
    services: { ssh },
  } = context;
  const { sudo, dryRun, validate } = node;
  const path = pathOf(node.path, context);
  const mode = checked('mode', MODE, node, context)?.replace(/^0+(?=.)/, '');
  const owner = checked('owner', OWNER, node, context);
  const from = node.from && {
    ...(await connectTo(node.from, context)),
    path: pathOf(node.from.path, context),
    sudo: node.from.sudo ?? sudo,
  };
  context.report({
    inputs: {
      server: target.displayName,
      path,
      ...(from && { from: `${from.target.displayName}:${from.path}` }),
      ...(dryRun && { dryRun }),
    },
  });

  const text = asText(context.render(node.content ?? '', 'machine')).toWellFormed();
  if (Buffer.byteLength(text) > MAX_OUTPUT_BYTES)
    throw new AppError('invalid_input', '`content` holds at most 4 MB. Copy a larger file with `from`.', {
      final: true,
    });
  const maskedText = masker.text(text);
  const wantsDiff = node.diff && !from && !text.includes('\0') && Buffer.byteLength(text) <= MAX_DIFFED_BYTES;
  const firstMode = maskedText === text ? '644' : '600';

  const written = await journal.call(
    async ({ hasQueued, whenFull }) => {
      using source =
        from &&
        (await ssh.readFile({
          ...from,
          target: hasQueued ? await from.reread() : from.target,
          masker,
          signal,
        }));
      const write: FileWrite = {
        target: hasQueued ? await reread() : target,
        path,
        content: source ?? text,
        mode,
        owner,
        firstMode: source?.mode ?? firstMode,
        validate,
        sudo,
        dryRun,
        wantsOldText: wantsDiff,
        masker,
        signal,
        whenFull,
        beforeStart: async () => (dryRun ? undefined : journal.beginEffect()),
        startBy: dryRun ? undefined : () => journal.heldUntil,
        onStderr: (printed) => context.log('stderr', printed),
        onProgress: progressLog(source?.bytes ?? 0, context),
      };
      return await ssh.writeFile(write);
    },
    { id: target.revision, name: target.displayName },
  );

  const { changed, sha256, bytes } = written;
  const diff = wantsDiff
    ? diffOf(written, { path, mode, owner, firstMode, text: maskedText }, context)
    : null;
  if (diff?.includes(MASK)) context.noteMasks();
  await context.log(
    'stdout',
    `${path} ${changed ? (dryRun ? 'would change' : 'changed') : 'is as it should be'}.\n`,
  );
  return { changed, diff, sha256, bytes };
}

function pathOf(written: string, context: NodeContext): string {
  const path = asText(context.render(written));
  const refuse = (problem: string) =>
    new AppError('invalid_path', `The path ${JSON.stringify(path.slice(0, 200))} ${problem}.`, {
      final: true,
    });
  if (/\p{Cc}/u.test(path) || path.length > 4000)
    throw refuse('is too long, or has a line break or other control character');
  if (/(^|\/)\.{0,2}$/.test(path)) throw refuse('names a folder, not a file');
  // Or an input could lead out of the folder that the author chose.
  if (isTemplate(written) && path.split('/').includes('..'))
    throw refuse('has `..` in it, which a templated path may not');
  return path.startsWith('/') ? path : `./${path.replace(/^(~|\.)\//, '')}`;
}

function checked(
  field: 'mode' | 'owner',
  form: RegExp,
  node: FileNode,
  context: NodeContext,
): string | undefined {
  const written = node[field];
  const value = written === undefined ? undefined : asText(context.render(written));
  if (value === undefined || form.test(value)) return value;
  throw new AppError('invalid_input', `${field}: ${ADVICE[field]}`, { final: true });
}

function progressLog(total: number, context: NodeContext): (bytes: number) => Promise<void> {
  let [done, toldAt] = [0, performance.now()];
  return async (bytes) => {
    done += bytes;
    if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = performance.now();
    await context.log(
      'stdout',
      `Copied ${formatBytes(done)} of ${formatBytes(total)} (${Math.floor((100 * done) / total)}%)\n`,
    );
  };
}

function diffOf(
  { changed, old, sha256 }: FileWritten,
  wanted: Pick<FileWrite, 'path' | 'mode' | 'owner' | 'firstMode'> & { text: string },
  { masker }: NodeContext,
): string | null {
  if (!changed) return '';
  const oldText = old?.sha256 === sha256 ? wanted.text : old?.text;
  if (old && (oldText === undefined || oldText.includes('\0'))) return null;
  const attributes = [wanted.mode ?? old?.mode ?? wanted.firstMode, wanted.owner ?? old?.owner]
    .filter(Boolean)
    .join(' ');
  const before = {
    text: old && masker.text(oldText ?? ''),
    attributes: old ? `${old.mode} ${old.owner}` : '',
  };
  return fileDiff(wanted.path, before, { text: wanted.text, attributes });
}
