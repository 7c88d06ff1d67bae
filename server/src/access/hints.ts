import { rowsFor, type Rows } from './visible-rows.ts';
import { may } from './policy.ts';
import type { Database } from '../platform/database.ts';
import type { Actor } from './actor.ts';

type Count = (rows: Rows, ids: string[]) => Promise<number>;

const byId = (ids: string[]) => ({ where: { id: { in: ids } } });
const countRuns: Count = (rows, ids) => rows.run.count(byId(ids));
const sum = async (counts: Promise<number>[]) => (await Promise.all(counts)).reduce((a, b) => a + b);

/** For each topic whose hints name rows: how many of the hints name one that exists. */
const COUNTS: Record<string, Count> = {
  runs: countRuns,
  locks: countRuns,
  waits: (rows, ids) =>
    rows.wait
      .findMany({ where: { runId: { in: ids } }, distinct: 'runId', select: { runId: true } })
      .then(({ length }) => length),
  workflows: (rows, ids) => rows.workflow.count(byId(ids)),
  scripts: (rows, ids) => rows.script.count(byId(ids)),
  automations: (rows, ids) => rows.automation.count(byId(ids)),
  workspaces: (rows, ids) => {
    const owners = byId(ids.map((id) => id.replace(/^\w+:/, '')));
    return sum([rows.automation.count(owners), rows.thread.count(owners)]);
  },
  threads: (rows, ids) => rows.thread.count(byId(ids)),
  agents: (rows, ids) => sum([rows.agent.count(byId(ids)), rows.skill.count(byId(ids))]),
  folders: (rows, paths) => rows.folder.count({ where: { path: { in: paths } } }),
  notices: (rows, ids) =>
    rows.notice.count({ where: { id: { in: ids.map(Number).filter(Number.isInteger) } } }),
  vault: (rows, ids) =>
    sum([
      rows.server.count(byId(ids)),
      rows.credential.count(byId(ids)),
      rows.secret.count(byId(ids)),
      rows.variable.count(byId(ids)),
    ]),
};

/** Their hints come with every run, so a row that is missing must not count as news. */
const ONLY_IF_SEEN = new Set(['runs', 'waits', 'locks']);
const OPEN_TO_ALL = new Set(['rights', 'people', 'settings', 'quotas', 'tokens', 'hold', 'health']);

/**
 * Whether a person should be told that a topic has changed. The hint itself says nothing more, but a member must not
 * learn from it when hidden work runs. A row that no longer exists may have been theirs, so they hear of those.
 */
export async function isNewsTo(db: Database, actor: Actor, topic: string, ids: string[]): Promise<boolean> {
  if (may(actor, 'observe') || OPEN_TO_ALL.has(topic)) return true;
  const count = Object.hasOwn(COUNTS, topic) ? COUNTS[topic] : undefined;
  if (!count) return false;
  if ((await count(rowsFor(db, actor), ids)) > 0) return true;
  return !ONLY_IF_SEEN.has(topic) && (await count(db.prisma, ids)) < ids.length;
}
