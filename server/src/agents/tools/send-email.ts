import { z } from 'zod';
import { type Email, emailAddressField } from '../outgoing/email.ts';
import { defineTool, type Tool } from '../tool.ts';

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
    async execute({ to, subject, body }, { journal }) {
      await email.send({ to, subject, text: body }, () => journal.beginEffect());
      return { sentTo: to };
    },
  });
}
