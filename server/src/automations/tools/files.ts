import { z } from 'zod';
import { defineTool, type Tool, type ToolContext } from '../../agents/tool.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import type { Platform } from '../../platform/platform.ts';
import { listFiles, readFile, type Workspace, writeFile } from '../workspaces.ts';

const MAX_LISTED = 1000;
const path = z.string().describe('A path inside the workspace, such as reports/today.md.');

function workspaceOf({ workspace }: ToolContext): Workspace {
  if (workspace) return workspace;
  throw new AppError(
    'no_workspace',
    'This run has no workspace. Files are kept for automations: run it as one.',
  );
}

export function createFileTools({ db, feed }: Pick<Platform, 'db' | 'feed'>): Tool[] {
  return [
    defineTool({
      name: 'read_file',
      description: 'Reads a text file from the workspace.',
      parameters: z.strictObject({
        path,
        default: z.string().optional().describe('What to give when there is no such file.'),
      }),
      isRepeatable: () => true,
      destinations: () => ({ default: 'run' }),
      givesMasks: true,
      async execute(args, context) {
        try {
          return (await readFile(db, workspaceOf(context), args.path)).toString();
        } catch (error) {
          const missing = error instanceof AppError && error.code === 'not_found';
          if (missing && args.default !== undefined) return args.default;
          throw error;
        }
      },
    }),
    defineTool({
      name: 'write_file',
      description: 'Writes a text file in the workspace, where later runs can read it.',
      parameters: z.strictObject({
        path,
        content: z.unknown().describe('The text. Any other value is written as JSON.'),
        append: z.boolean().default(false).describe('Adds to the end of the file.'),
      }),
      isRepeatable: () => true,
      destinations: () => ({ content: 'people' }),
      execute: (args, context) =>
        context.journal.transact('write', async (tx) => {
          const workspace = workspaceOf(context);
          const content = Buffer.from(context.masker.text(asText(args.content as Json)));
          // The path is a name, and masking it would put the file where `read_file` never looks.
          const file = await writeFile(tx, workspace, { ...args, content });
          feed.publish(tx, 'workspaces', workspace.id);
          return { path: file.path, size: file.size };
        }),
    }),
    defineTool({
      name: 'list_files',
      description: `Lists the first ${MAX_LISTED} files of the workspace by path, with their sizes.`,
      parameters: z.strictObject({ path: z.string().default('').describe('Only this folder.') }),
      isRepeatable: () => true,
      async execute(args, context) {
        const files = await listFiles(db, workspaceOf(context), args.path, MAX_LISTED);
        return files.map((file) => ({ ...file, updatedAt: file.updatedAt.toISOString() }));
      },
    }),
  ];
}
