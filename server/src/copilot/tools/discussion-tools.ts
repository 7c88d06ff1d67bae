import { demand } from '../../access/policy.ts';
import { z } from 'zod';
import { clipped } from '../../agents/clipped.ts';
import { listFiles, readFile, writeFile } from '../../automations/workspaces.ts';
import { workspaceOf } from '../discussions.ts';
import { type CopilotTool, defineCopilotTool, toJson } from './copilot-tool.ts';

const PAGE_CHARS = 20_000;
const MAX_FILES = 500;

const inDiscussions = { mode: 'RESEARCH', onlyInDiscussions: true } as const;
/** Runs wrote the answers, the files and even the files' names. */
const readsOutput = { ...inDiscussions, closesGate: 'readOutput' } as const;
const path = z.string().describe("Such as notes.md, or automation/report.md for one of the automation's.");

export const discussionTools: CopilotTool[] = [
  defineCopilotTool({
    ...readsOutput,
    name: 'read_occurrences',
    label: 'Read history',
    description: "Gives the prompts and answers of the discussed automation's occurrences, newest first.",
    parameters: z.strictObject({
      up_to: z.int().min(1).optional().describe('The number of the newest one to give.'),
      limit: z.int().min(1).max(20).default(5),
    }),
    async execute({ up_to = Infinity, limit }, { automations, turn: { thread } }) {
      const turns = await automations.turns(
        thread.automationId ?? '',
        Math.min(up_to, thread.throughNumber ?? 0),
        limit,
      );
      const share = Math.floor((2 * PAGE_CHARS) / limit);
      const reports = [];
      for (const { number, status, runId, prompt, readAnswer } of turns) {
        const answer = clipped(await readAnswer(), share);
        reports.push({ number, status, run_id: runId, prompt: clipped(prompt, share), answer });
      }
      return reports;
    },
  }),
  defineCopilotTool({
    ...readsOutput,
    name: 'list_files',
    label: 'List files',
    description: "Lists this discussion's files, and the automation's under automation/.",
    parameters: z.strictObject({ path: z.string().default('').describe('Only this folder.') }),
    execute: async (args, context) =>
      toJson(
        await listFiles(context.db, await workspaceOf(context, context.turn.thread), args.path, MAX_FILES),
      ),
  }),
  defineCopilotTool({
    ...readsOutput,
    name: 'read_file',
    label: 'Read file',
    description: `Reads a text file, ${PAGE_CHARS} characters at a time.`,
    parameters: z.strictObject({ path, offset: z.int().min(0).default(0) }),
    async execute(args, context) {
      const content = await readFile(context.db, await workspaceOf(context, context.turn.thread), args.path);
      return clipped(content.toString().slice(args.offset), PAGE_CHARS);
    },
  }),
  defineCopilotTool({
    ...inDiscussions,
    name: 'write_file',
    label: 'Write file',
    description:
      "Writes a text file in this discussion's own workspace. Files under automation/ cannot be changed.",
    parameters: z.strictObject({ path, content: z.string(), append: z.boolean().default(false) }),
    async execute({ content, ...file }, context) {
      demand(context.turn.actor, 'act');
      const workspace = await workspaceOf(context, context.turn.thread);
      const written = await context.turn.change(({ tx }) => {
        context.feed.publish(tx, 'workspaces', workspace.id);
        return writeFile(tx, workspace, { ...file, content: Buffer.from(content) });
      });
      return { path: written.path, size: written.size };
    },
  }),
];
