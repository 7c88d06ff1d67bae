import { can } from '../graphql/viewer.ts';
import type { Feature, NavigationEntry, SettingsSection } from './feature.ts';

export const features = Object.values(
  import.meta.glob<Feature>(['../*/feature.ts', '!../shell/*', '!./*'], { eager: true, import: 'default' }),
);

const byOrder = (a: { order: number }, b: { order: number }): number => a.order - b.order;

export const settingsSections = features.flatMap((feature) => feature.settings ?? []).toSorted(byOrder);

export function visibleSettings(): SettingsSection[] {
  return settingsSections.filter((section) => can(section.needs));
}

export function visibleNavigation(): NavigationEntry[] {
  return features
    .flatMap((feature) => feature.navigation ?? [])
    .filter((entry) => can(entry.needs))
    .toSorted(byOrder);
}
