import { query } from '../graphql/client.ts';
import type { Command } from '../shell/feature.ts';
import { formatRelative } from '../ui/format.ts';
import { STATUSES } from '../ui/Status.tsx';
import { RunsQuery } from './fragments.ts';

export async function searchRuns(text: string): Promise<Command[]> {
  const { runs } = await query(RunsQuery, { search: text, first: 3 });
  return runs.nodes.map(({ id, name, status, createdAt }) => ({
    label: name,
    href: `/runs/${id}`,
    icon: STATUSES[status].icon,
    hint: `Run · ${STATUSES[status].word} · ${formatRelative(createdAt, Date.now())}`,
  }));
}
