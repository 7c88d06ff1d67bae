import { TOKEN_MODES } from '../../../access/actor.ts';
import { tokensInReachOf } from '../../../access/tokens.ts';
import type { Token } from '../../../platform/generated/prisma/client.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';

const TokenModeEnum = builder.enumType('TokenMode', {
  description:
    "Which of the copilot's tools a token may use over MCP. Over GraphQL, only an execution token may send mutations.",
  values: TOKEN_MODES,
});

const TokenType = builder.prismaObject('Token', {
  description: 'Lets a script act as the person who made it, with the role that they have at the time.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    mode: t.expose('mode', { type: TokenModeEnum }),
    person: t.relation('person'),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', nullable: true }),
    lastUsedAt: t.expose('lastUsedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'To within a minute.',
    }),
  }),
});

const IssuedTokenType = builder.objectRef<{ token: Token; secret: string }>('IssuedToken').implement({
  description: 'A new token.',
  fields: (t) => ({
    token: t.expose('token', { type: TokenType }),
    secret: t.exposeString('secret', {
      description: 'Send it as `Authorization: Bearer <secret>`. It is shown only now.',
    }),
  }),
});

builder.queryField('tokens', (t) =>
  t.prismaConnection(
    {
      description: "Your tokens, or everyone's for an admin. Newest first.",
      type: TokenType,
      cursor: 'id',
      authScopes: { may: 'enter' },
      resolve: (query, _root, _args, { actor, rows }) =>
        rows.token.findMany(
          seeking({
            ...query,
            where: tokensInReachOf(actor),
            orderBy: { id: 'desc' },
          }),
        ),
    },
    { name: 'TokenConnection' },
    { name: 'TokenEdge' },
  ),
);

builder.mutationFields((t) => ({
  createToken: t.field({
    description: 'Makes a token that acts as you.',
    type: IssuedTokenType,
    authScopes: { may: 'enter' },
    args: {
      id: t.arg.id({
        description:
          'A new UUID. Sent again after a lost reply, it replaces the unused token that the first try made.',
      }),
      name: t.arg.string({ required: true }),
      mode: t.arg({ type: TokenModeEnum, required: true, defaultValue: 'EXECUTION' }),
      expiresAt: t.arg({ type: 'DateTime', description: 'Never, when left out.' }),
    },
    resolve: (_root, args, { services, actor }) => services.access.createToken(actor, args),
  }),
  revokeToken: t.boolean({
    description: "Ends a token and its open subscriptions. Admins can revoke anyone's.",
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { services, actor }) => services.access.revokeToken(actor, id).then(() => true),
  }),
}));
