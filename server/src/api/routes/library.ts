import { sendJson } from '../http.ts';
import type { Route } from '../route.ts';

/** It needs no sign-in: text editors fetch it, and it is the same on every install. */
export const workflowSchemaRoute: Route = {
  method: 'GET',
  path: '/workflow.schema.json',
  handle: async ({ services, response }) => sendJson(response, 200, services.library.jsonSchema()),
};
