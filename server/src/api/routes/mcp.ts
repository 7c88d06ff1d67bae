import type { Route } from '../route.ts';

export const mcpRoutes: Route[] = [];
