import type { Route } from '../route.ts';

export const automationRoutes: Route[] = [];
