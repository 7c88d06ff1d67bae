import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { AppError, notFound } from '../platform/errors.ts';
import type { Token } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { type Actor, TOKEN_MODES } from './actor.ts';
import { audit } from './audit.ts';
import { changesIn } from './deeds.ts';
import { nameSchema } from './people.ts';
import { may } from './policy.ts';
import { hashSecret, newSecret } from './secrets.ts';

const newTokenSchema = z.object({
  id: z.uuid().nullish(),
  name: nameSchema,
  mode: z.enum(TOKEN_MODES).default('EXECUTION'),
  expiresAt: z.date().nullish(),
});

export interface Tokens {
  /** The secret is given out here and never again. */
  createToken(actor: Actor, token: z.input<typeof newTokenSchema>): Promise<{ token: Token; secret: string }>;
  /** People revoke their own tokens, and admins anyone's. */
  revokeToken(actor: Actor, id: string): Promise<void>;
}

/** Which tokens a person may see and revoke. */
export function tokensInReachOf(actor: Actor): { personId?: string } {
  return may(actor, 'administer') ? {} : { personId: actor.id };
}

export function createTokens({ db, feed, clock }: Platform): Tokens {
  return {
    async createToken(actor, input) {
      const { id, ...details } = parseOrRefuse(newTokenSchema, input);
      if (details.expiresAt && details.expiresAt <= clock.now()) {
        throw new AppError('invalid_input', 'expiresAt: Choose a time in the future.');
      }
      const secret = newSecret('wb');
      return db.transaction(async (tx) => {
        // A secret whose reply was lost cannot be shown again, so the repeat takes that token's place.
        if (id) await tx.prisma.token.deleteMany({ where: { id, personId: actor.id, lastUsedAt: null } });
        const [token] = await tx.prisma.token.createManyAndReturn({
          data: { id: id ?? uuid(), personId: actor.id, secretHash: hashSecret(secret), ...details },
          skipDuplicates: true,
        });
        if (!token)
          throw new AppError('already_exists', 'A token with this id is in use. Choose another id.');
        const detail = changesIn(null, token, ['mode', 'expiresAt']);
        await audit(tx, actor, { verb: 'created', kind: 'token', target: token, detail });
        feed.publish(tx, 'people', actor.id);
        return { token, secret };
      });
    },

    revokeToken: (actor, id) =>
      db.transaction(async (tx) => {
        const where = { id, ...tokensInReachOf(actor) };
        const token = await tx.prisma.token.findFirst({ where, include: { person: true } });
        if (!token || (await tx.prisma.token.deleteMany({ where })).count === 0) throw notFound('token', id);
        const detail = `of ${token.person.email || token.person.name}`;
        await audit(tx, actor, { verb: 'revoked', kind: 'token', target: token, detail });
        feed.publish(tx, 'people', actor.id);
      }),
  };
}
