import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { defineTool, type Tool } from '../../agents/tool.ts';
import { asText, type Json } from '../../platform/json.ts';
import { type Deps, timeNow } from '../deps.ts';
import { postNotices } from '../notices/post.ts';
import { messageNotice } from '../notices/rules.ts';

export function createNotifyTool(deps: Deps): Tool {
  return defineTool({
    name: 'notify',
    description:
      'Tells the team of a finding that needs a person, in their inbox and channels. ' +
      "They hear of an automation's failures, waits and recoveries without it.",
    parameters: z.strictObject({
      title: z.union([z.string().trim().min(1), z.number()]).describe('One line.'),
      body: z.unknown().optional().describe('The details, as text.'),
    }),
    isRepeatable: () => true,
    destinations: () => ({ title: 'people', body: 'people' }),
    givesMasks: true,
    execute: (args, { journal, masker, run }) =>
      journal.transact('notify', async (tx) => {
        const title = masker.text(String(args.title));
        const body = masker.text(asText(args.body as Json));
        const subject = {
          automationId: run?.automationId ?? null,
          occurrenceId: run?.occurrenceId ?? null,
          runId: run?.id ?? null,
        };
        const notice = messageNotice(subject, title, body, run ? undefined : uuid());
        await postNotices(deps, tx, [notice], await timeNow(tx, deps.clock));
        return `Notified: ${title}`;
      }),
  });
}
