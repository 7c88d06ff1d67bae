import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.ts';
import './graphql/access.ts';
import './graphql/agents.ts';
import './graphql/automations.ts';
import './graphql/changes.ts';
import './graphql/copilot.ts';
import './graphql/library.ts';
import './graphql/runs.ts';
import './graphql/runs-commands.ts';
import './graphql/runs-events.ts';
import './graphql/runs-nodes.ts';
import './graphql/vault.ts';

export const schema: GraphQLSchema = builder.toSchema();
