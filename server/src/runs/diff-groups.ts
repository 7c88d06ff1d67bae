// The app and the command line import this too.
import { isJsonObject, type Json } from '../platform/json.ts';

export interface DiffGroup {
  /** Empty when the value was one result, and not an object of them. */
  names: string[];
  changed: boolean;
  diff: string | null;
}

function isChange(value: Json | undefined): value is { changed: boolean; diff: string | null } {
  return (
    isJsonObject(value) &&
    typeof value.changed === 'boolean' &&
    (value.diff === null || typeof value.diff === 'string')
  );
}

/** For a result with `changed` and `diff`, or an object of those by server: the identical ones together, changes first. */
export function diffGroupsIn(value: Json | undefined): DiffGroup[] | undefined {
  if (isChange(value)) return [{ names: [], changed: value.changed, diff: value.diff }];
  const entries = isJsonObject(value) ? Object.entries(value) : [];
  const changes = entries.flatMap(([name, each]) => (isChange(each) ? { name, ...each } : []));
  // A server whose failure was tolerated has null.
  if (changes.length === 0 || changes.length < entries.filter(([, each]) => each !== null).length)
    return undefined;
  return [...Map.groupBy(changes, ({ changed, diff }) => `${changed} ${diff}`).values()]
    .map((group) => ({
      names: group.map(({ name }) => name),
      changed: group[0]?.changed ?? false,
      diff: group[0]?.diff ?? null,
    }))
    .sort((a, b) => +b.changed - +a.changed || a.names.length - b.names.length);
}

export function changeInWords({ changed, diff }: DiffGroup): string {
  return changed ? (diff === null ? 'Differs, with no diff to show' : 'Differs') : 'No change';
}
