import { text as readAll } from 'node:stream/consumers';
import { AppError, notFound } from '../../platform/errors.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import type { Api } from './api.ts';
import { listAutomations } from './automations.ts';
import { Conversation } from './conversation.ts';
import { usageError } from './exit-codes.ts';
import { askText } from './prompts.ts';
import { schedule } from './schedule.ts';
import type { Session } from './session.ts';
import { err, isInteractive } from './terminal.ts';

interface Thread {
  id: string;
  mode: string;
  revision: number;
}

interface ChatOptions {
  mode?: string;
  thread?: string;
}

const HELP =
  '/mode research|generation|execution, /schedule [task], /automations [search], /exit. Ctrl-C stops a reply.';

/** With a message, or with one piped in, it takes one turn. Otherwise it goes on until the person leaves. */
export async function chat(session: Session, words: string[], options: ChatOptions): Promise<void> {
  const message = words.join(' ') || (process.stdin.isTTY ? '' : await readAll(process.stdin));
  if (!message.trim() && !isInteractive) throw usageError('Give a message, or pipe one in.');
  const thread = await openThread(session.api, options);
  const conversation = new Conversation(session, thread.id, thread.revision);
  err.line(err.paint('dim', `${session.api.url}/chat/${thread.id}, in ${thread.mode.toLowerCase()} mode`));
  if (message) {
    await conversation.send(message);
    process.exitCode = conversation.outcome;
    return;
  }

  err.line(err.paint('dim', HELP));
  if (options.thread) await conversation.resume().catch(reportRefusal);
  for (;;) {
    const line = (await askText('You').catch(() => '/exit')).trim();
    const [, command, rest = ''] = /^\/(\w+)(?:\s+(.*))?$/s.exec(line) ?? [];
    if (command === 'exit')
      return err.line(`Go on later with \`${watchbillCommand()} chat --thread ${thread.id}\`.`);
    try {
      if (command === undefined) await conversation.send(line);
      else if (command === 'schedule') await schedule(session, rest, {});
      else if (command === 'automations') await listAutomations(session, { search: rest });
      else if (command === 'mode' && /^(research|generation|execution)$/i.test(rest)) {
        err.line(`Now in ${(await setMode(session.api, thread.id, rest)).mode.toLowerCase()} mode.`);
      } else err.line(HELP);
    } catch (error) {
      reportRefusal(error);
    }
  }
}

function reportRefusal(error: unknown): void {
  if (!(error instanceof AppError)) throw error;
  err.line(err.paint('red', error.message));
}

async function openThread(api: Api, { thread: id, mode }: ChatOptions): Promise<Thread> {
  if (id === undefined) {
    const { receipt } = await api.command(
      `mutation ($commandId: ID!, $mode: ThreadMode) {
        receipt: createThread(commandId: $commandId, mode: $mode) { thread { id mode revision } }
      }`,
      { mode: mode?.toUpperCase() },
    );
    return receipt.thread;
  }
  if (mode) return setMode(api, id, mode);
  const { thread } = await api.request(`query ($id: ID!) { thread(id: $id) { id mode revision } }`, { id });
  if (!thread) throw notFound('thread', id);
  return thread;
}

async function setMode(api: Api, threadId: string, mode: string): Promise<Thread> {
  const { thread } = await api.request(
    `mutation ($threadId: ID!, $mode: ThreadMode!) { thread: setThreadMode(threadId: $threadId, mode: $mode) { id mode revision } }`,
    { threadId, mode: mode.toUpperCase() },
  );
  return thread;
}
