import { z } from 'zod';
import { durationMs } from '../../platform/duration.ts';
import { AppError } from '../../platform/errors.ts';
import { type Email, emailAddressField } from '../outgoing/email.ts';
import type { Rejection } from '../outgoing/smtp.ts';
import { defineTool, type Tool } from '../tool.ts';

/** A server that greylists takes a message only when it comes again, usually after one to five minutes. */
const GREYLISTING_PAUSES = ['2s', '1m', '5m', '15m'];

const addresses = z.array(emailAddressField).min(1).max(50);

function listOf(to: string | string[]): string[] {
  return [to].flat().flatMap((text) => text.split(/[\s,;]+/).filter(Boolean));
}

const recipients = z
  .union([z.string(), z.array(z.string())])
  .refine((to) => addresses.safeParse(listOf(to)).success, 'Write 1 to 50 addresses such as ops@example.com.')
  .transform(listOf);

export function createSendEmailTool(email: Email): Tool {
  return defineTool({
    name: 'send_email',
    description: "Sends a plain-text email through the team's mail server.",
    parameters: z.strictObject({
      to: recipients.describe('One address, or up to 50 in a list or with commas between them.'),
      subject: z.string().min(1).max(500).describe('The subject line.'),
      body: z.string().meta({ description: 'The text.', multiline: true }),
    }),
    isRepeatable: () => false,
    beginsOwnEffect: true,
    destinations: () => ({ subject: 'people', body: 'people' }),
    async execute({ to, subject, body }, { journal, log }) {
      const rejected: Rejection[] = [];
      let pending = to;
      for (const [index, pause] of [...GREYLISTING_PAUSES, null].entries()) {
        const rejections = await journal.step(`send ${index}`, (step) =>
          step.call(() => email.send({ to: pending, subject, text: body }, () => step.beginEffect())),
        );
        rejected.push(...rejections.filter(({ final }) => final || pause === null));
        pending = rejections.filter(({ final }) => !final).map(({ recipient }) => recipient);
        if (pending.length === 0 || pause === null) break;
        await log('stderr', `The mail server put off ${pending.join(', ')}. Trying again in ${pause}.\n`);
        await journal.sleep(`pause ${index}`, durationMs(pause));
      }
      if (rejected.length === 0) return { sentTo: to };
      const reasons = rejected.map(({ message }) => message);
      if (rejected.length < to.length) reasons.push('The other recipients got the message.');
      throw new AppError('email_failed', reasons.join('\n'), { final: true });
    },
  });
}
