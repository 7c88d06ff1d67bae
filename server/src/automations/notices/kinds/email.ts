import { z } from 'zod';
import { emailAddressField } from '../../../agents/outgoing/email.ts';
import { AppError, failureOf } from '../../../platform/errors.ts';
import type { ChannelKind } from '../channel-kind.ts';
import { textOf } from '../message.ts';

export const email: ChannelKind = {
  name: 'EMAIL',
  label: 'Email',
  fields: {
    recipients: {
      label: 'Recipients',
      hint: 'Separate them with commas. The mail server is set under [Email](/settings/email).',
      required: true,
      schema: z.array(emailAddressField).max(100),
    },
  },
  async send({ agents }, { recipients }, message) {
    try {
      return await agents.email.send({ to: recipients, subject: message.title, text: textOf(message) });
    } catch (error) {
      const final =
        error instanceof AppError && error.code.startsWith('email_') && error.details.final === true;
      return recipients.map((recipient) => ({ ...failureOf(error), recipient, final }));
    }
  },
};
