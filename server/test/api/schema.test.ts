import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { schema } from '../../src/api/schema.ts';
import { apiClient } from '../support/api-client.ts';
import { codeOf, openSocket } from '../support/browser-client.ts';
import { startTestApp } from '../support/test-app.ts';

// Loaded by Node, as the server's copy is: graphql-js refuses types from a second copy of itself.
const graphql = createRequire(import.meta.url)('graphql');

const RANKS = ['NOBODY', 'VIEWER', 'OPERATOR', 'ADMIN'];
const LEAST_ROLE = {
  enter: 'VIEWER',
  observe: 'VIEWER',
  act: 'OPERATOR',
  author: 'OPERATOR',
  connect: 'OPERATOR',
  operate: 'OPERATOR',
  administer: 'ADMIN',
};
const PUBLIC_FIELDS = ['acceptInvitation', 'commandLine', 'invitation', 'signIn', 'viewer'];
/** All that a viewer may change is their own: their account, what they have seen, and their research threads. */
const VIEWER_MUTATIONS = [
  'changeName',
  'changePassword',
  'createThread',
  'createToken',
  'deleteThread',
  'discardProposal',
  'discussOccurrence',
  'dismissRunIntent',
  'markNotificationsSeen',
  'renameThread',
  'revokeToken',
  'sendMessage',
  'setThreadMode',
  'signOut',
  'stopTurn',
];

const rootFields = ['query', 'mutation', 'subscription'].flatMap((operation) =>
  Object.values(schema.getRootType(operation).getFields()).map((field) => {
    const rule = field.extensions.pothosOptions.authScopes;
    return { operation, field, name: field.name, least: rule?.public ? 'NOBODY' : LEAST_ROLE[rule?.may] };
  }),
);
const namesOf = (fields) => fields.map(({ name }) => name).sort((a, b) => a.localeCompare(b));

/** The smallest value that the type accepts. */
function sampleOf(wrapped) {
  const type = graphql.getNullableType(wrapped);
  if (graphql.isListType(type)) return [];
  if (graphql.isEnumType(type)) return type.getValues()[0].name;
  if (graphql.isInputObjectType(type)) {
    const fields = Object.values(type.getFields());
    const needed = type.isOneOf ? fields.slice(0, 1) : fields.filter(graphql.isRequiredInputField);
    return Object.fromEntries(needed.map((field) => [field.name, sampleOf(field.type)]));
  }
  return (
    { Int: 1, Float: 1, Boolean: false, JSON: {}, DateTime: '2030-01-01T00:00:00Z' }[type.name] ?? 'nothing'
  );
}

function sampleOperation({ operation, field }) {
  const args = field.args.filter(graphql.isRequiredArgument);
  const bracketed = (each) => (args.length > 0 ? `(${args.map(each).join(', ')})` : '');
  const selection = graphql.isLeafType(graphql.getNamedType(field.type)) ? '' : '{ __typename }';
  return [
    `${operation} ${bracketed(({ name, type }) => `$${name}: ${type}`)} {
      ${field.name} ${bracketed(({ name }) => `${name}: $${name}`)} ${selection}
    }`,
    Object.fromEntries(args.map(({ name, type }) => [name, sampleOf(type)])),
  ];
}

test('the fixed names are kept', () => {
  const fixed = graphql.buildSchema(
    readFileSync(new URL('fixtures/fixed-names.graphql', import.meta.url), 'utf8'),
  );
  const breaking = graphql
    .findSchemaChanges(fixed, schema)
    .filter(({ type }) => type in graphql.BreakingChangeType);
  expect(breaking.map(({ description }) => description)).toEqual([]);
});

test('every root field has a rule and a description', () => {
  expect(namesOf(rootFields.filter(({ least }) => !RANKS.includes(least)))).toEqual([]);
  expect(namesOf(rootFields.filter(({ field }) => !field.description))).toEqual([]);
});

test('only the listed fields are public, and only the listed mutations are open to viewers', () => {
  expect(namesOf(rootFields.filter(({ least }) => least === 'NOBODY'))).toEqual(PUBLIC_FIELDS);
  const openToViewers = rootFields.filter(
    ({ operation, least }) => operation === 'mutation' && least === 'VIEWER',
  );
  expect(namesOf(openToViewers)).toEqual(VIEWER_MUTATIONS);
});

describe('walking every root field', () => {
  let app;
  beforeAll(async () => {
    app = await startTestApp({ worker: false });
  });
  afterAll(() => app.close());

  test.for(RANKS)('as %s', async (rank) => {
    const client = rank === 'NOBODY' ? apiClient(app.url, null) : await app.as(rank);
    const socket = await openSocket(app.url, { token: client.token });
    const refusal = rank === 'NOBODY' ? 'unauthenticated' : 'forbidden';
    const faults = [];

    for (const root of rootFields) {
      const operation = sampleOperation(root);
      if (RANKS.indexOf(rank) < RANKS.indexOf(root.least)) {
        for (const transport of root.operation === 'subscription' ? [socket] : [socket, client]) {
          const reply = await transport.request(...operation);
          if (codeOf(reply) !== refusal || reply.data?.[root.name]) faults.push([root.name, reply]);
        }
        // An allowed subscription may rightly stay silent.
      } else if (root.operation !== 'subscription') {
        const reply = await client.request(...operation);
        const unfit = ['unauthenticated', 'invalid_query', 'internal_error'].includes(codeOf(reply));
        if (unfit || reply.errors?.[0].message.startsWith('This needs')) faults.push([root.name, reply]);
      }
    }
    socket.socket.close();
    expect(faults).toEqual([]);

    const audited = await app.db.prisma.auditEntry.findMany({
      where: { personId: client.actor?.id ?? 'nobody' },
    });
    const mutations = rootFields.filter(({ operation }) => operation === 'mutation' && rank !== 'NOBODY');
    expect(new Set(audited.map(({ action }) => action))).toEqual(new Set(namesOf(mutations)));
  });
});
