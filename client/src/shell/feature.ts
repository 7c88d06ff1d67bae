import type { RouteDefinition } from '@solidjs/router';
import type { Component } from 'solid-js';
import type { Icon } from '../ui/types.ts';
import type { Ability } from '../graphql/viewer.ts';

/**
 * What a folder under `src/` adds to the app, as the default export of its `feature.ts`. That file is part of the
 * first page's JavaScript, so it loads everything else with `lazy` or `import()`.
 */
export interface Feature {
  /** Pages inside the shell, for people who are signed in. */
  routes?: RouteDefinition[];
  /** Pages with no shell and no sign-in. */
  publicRoutes?: RouteDefinition[];
  navigation?: NavigationEntry[];
  settings?: SettingsSection[];
  commands?: Command[];
  /** Finds things by name for the command palette. */
  search?: (text: string) => Promise<Command[]>;
  /** Mounted once while someone is signed in, on every page. */
  background?: Component;
}

interface Entry {
  label: string;
  icon?: Icon;
  /** What it takes to see it. */
  needs?: Ability;
}

export interface NavigationEntry extends Entry {
  href: string;
  /** Entries in different hundreds are drawn in different groups. */
  order: number;
  /** Called once in the sidebar. It returns the number to show; 0 shows nothing. */
  createBadge?: () => () => number;
}

export interface SettingsSection extends Entry {
  /** The part after `/settings/`. */
  path: string;
  order: number;
  /** Renders a `PageHeader` and its content, with no `Page` around them. */
  component: Component;
}

export interface Command extends Entry {
  href?: string;
  run?: () => unknown;
  /** Shown at the end of the row, such as "Workflow". It is searched too. */
  hint?: string;
}
