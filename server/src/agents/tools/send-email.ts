import { z } from 'zod';
import { type Email, emailAddressField } from '../outgoing/email.ts';
import { defineTool, type Tool } from '../tool.ts';

const recipients = z
  .union([z.string(), z.array(z.string())])
  .transform((to) => (typeof to === 'string' ? to.split(/[,;]/).filter((address) => address.trim()) : to))
  .pipe(z.array(emailAddressField).min(1).max(50));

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
    async execute({ to, subject, body }) {
      await email.send({ to, subject, text: body });
      return { sentTo: to };
    },
  });
}
