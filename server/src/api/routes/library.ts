import { sendJson } from '../http.ts';
import type { Route } from '../route.ts';
import { KINDS } from '../../resources/kinds/registry.ts';
import { jsonSchemaOfKind } from '../../resources/files.ts';

/** It needs no sign-in: text editors fetch it, and it is the same on every install. */
export const workflowSchemaRoute: Route = {
  method: 'GET',
  path: '/workflow.schema.json',
  handle: async ({ services, response }) => sendJson(response, 200, services.library.jsonSchema()),
};

export const resourceSchemaRoutes: Route[] = KINDS.filter(
  ({ name }) => name !== 'workflow' && name !== 'script',
).map((kind) => ({
  method: 'GET',
  path: `/${kind.name}.schema.json`,
  handle: async ({ response }) => sendJson(response, 200, jsonSchemaOfKind(kind)),
}));
