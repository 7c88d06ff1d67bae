// Stores what findings make of each key's state, and gives what people are to be told of that.
import type { Sql } from '../../platform/database.ts';
import { recordsetOf } from '../text.ts';
import { type Finding, type KeyState, type Subject, summaryOf, withFinding } from './key-state.ts';
import type { Automation } from '../progress.ts';
import { tell, type Telling } from './telling.ts';

/** The caller holds the locks of their automations. */
export async function recordFindings(
  tx: Sql,
  findings: Finding[],
  automations: Map<string, Automation>,
  now: Date,
): Promise<Pick<Telling, 'notices' | 'dismissed'>> {
  const tellings: Telling[] = [];
  if (findings.length === 0) return { notices: [], dismissed: [] };
  const stored = await readStates(tx, findings);
  const states = new Map(stored.map((state) => [nameOf(state), state]));
  for (const finding of findings) {
    const before = states.get(nameOf(finding)) ?? blank(finding);
    const state = withFinding(before, finding, now);
    if (!isWorthKeeping(before) && !isWorthKeeping(state)) continue;
    const { definition } = automations.get(finding.automationId) as Automation;
    const telling = tell(state, finding, definition, +now);
    tellings.push(telling);
    states.set(nameOf(finding), { ...state, told: telling.told, tellAt: telling.tellAt });
  }
  const all = [...states.values()];
  const wasStored = new Set(stored.map(nameOf));
  await writeStates(tx, all.filter(isWorthKeeping));
  await deleteStates(
    tx,
    all.filter((state) => !isWorthKeeping(state) && wasStored.has(nameOf(state))),
  );
  return {
    notices: tellings.flatMap(({ notices }) => notices),
    dismissed: tellings.flatMap(({ dismissed }) => dismissed),
  };
}

const nameOf = ({ automationId, fingerprint }: Subject) => `${automationId} ${fingerprint}`;
const isWorthKeeping = ({ troubles, told }: KeyState) => troubles.length > 0 || told !== null;

function blank({ automationId, fingerprint, key }: Subject): KeyState {
  return { automationId, fingerprint, key, troubles: [], failures: 0, told: null, tellAt: null };
}

const AMONG = '(automation_id, fingerprint) IN (SELECT * FROM unnest($1::text[], $2::text[]))';
const among = (subjects: Subject[]) => [
  subjects.map(({ automationId }) => automationId),
  subjects.map(({ fingerprint }) => fingerprint),
];

async function readStates(sql: Sql, subjects: Subject[]): Promise<KeyState[]> {
  const rows = await sql.query<Omit<KeyState, 'troubles'> & { troubles: string }>(
    `SELECT automation_id AS "automationId", fingerprint, key, troubles, failures, told, tell_at AS "tellAt"
     FROM key_state WHERE ${AMONG}`,
    among(subjects),
  );
  return rows.map((row) => ({ ...row, troubles: JSON.parse(row.troubles) as KeyState['troubles'] }));
}

async function writeStates(tx: Sql, states: KeyState[]): Promise<void> {
  if (states.length === 0) return;
  const rows = states.map((state) => ({
    ...state,
    ...summaryOf(state),
    troubles: recordsetOf(state.troubles),
  }));
  await tx.query(
    `INSERT INTO key_state (automation_id, fingerprint, key, troubles, failures, health, since, reason, run_id, told, tell_at)
     SELECT * FROM json_to_recordset($1::text::json) AS n("automationId" text, fingerprint text, key text, troubles text,
       failures int, health health, since timestamptz, reason text, "runId" text, told text, "tellAt" timestamptz)
     ON CONFLICT (automation_id, fingerprint) DO UPDATE SET key = excluded.key, troubles = excluded.troubles,
       failures = excluded.failures, health = excluded.health, since = excluded.since, reason = excluded.reason,
       run_id = excluded.run_id, told = excluded.told, tell_at = excluded.tell_at`,
    [recordsetOf(rows)],
  );
}

async function deleteStates(tx: Sql, states: KeyState[]): Promise<void> {
  if (states.length > 0) await tx.query(`DELETE FROM key_state WHERE ${AMONG}`, among(states));
}
