import { TokenBudget } from '../agents/token-budget.ts';
import type { Sql } from '../platform/database.ts';
import type { RunStatus } from '../platform/generated/prisma/enums.ts';
import type { EarlierTurn } from '../runs/node-kind.ts';
import { findResults } from '../runs/result.ts';
import { promptOf } from './occurrences.ts';

const PAGE_SIZE = 50;
const IS_TURN = 'started_at IS NOT NULL AND finished_at IS NOT NULL';

/** A finished occurrence that got as far as starting, as a chat turn. */
export interface Turn {
  id: string;
  number: number;
  status: RunStatus;
  runId: string | null;
  prompt: string;
  /** It can be megabytes, so it is read only when asked for. */
  readAnswer(): Promise<string>;
}

interface TurnRow extends Omit<Turn, 'prompt' | 'readAnswer'> {
  cause: string;
  instruction: string | null;
  error: string | null;
}

/** The turns numbered `upTo` or lower, newest first. */
export async function readTurns(
  sql: Sql,
  automationId: string,
  upTo: number,
  limit: number,
): Promise<Turn[]> {
  const rows = await sql.query<TurnRow>(
    `SELECT o.id, o.number, o.status::text, o.run_id AS "runId", o.cause, o.instruction, o.error_message AS error
     FROM occurrence o
     WHERE o.automation_id = $1 AND o.number <= $2 AND ${IS_TURN}
     ORDER BY o.number DESC LIMIT $3`,
    [automationId, upTo, limit],
  );
  const results = await findResults(
    sql,
    rows.flatMap(({ runId }) => runId ?? []),
  );
  return rows.map(({ cause, instruction, error, ...turn }) => ({
    ...turn,
    prompt: promptOf({ cause, instruction }),
    readAnswer: async () =>
      turn.status === 'SUCCEEDED'
        ? (await results.get(turn.runId ?? '')?.read())?.response || '[No answer]'
        : `[${turn.status === 'FAILED' ? 'Failed' : 'Stopped'}] ${error ?? ''}`.trim(),
  }));
}

/** The newest whole turns, numbered `upTo` or lower, that fit the budget; oldest first. The newest is always kept. */
export async function turnsWithinBudget(
  sql: Sql,
  automationId: string,
  upTo: number,
): Promise<EarlierTurn[]> {
  const budget = new TokenBudget();
  const kept: EarlierTurn[] = [];
  for (let newest: number | undefined = upTo; newest !== undefined;) {
    const page = await readTurns(sql, automationId, newest, PAGE_SIZE);
    for (const { prompt, readAnswer } of page) {
      const turn = { prompt, answer: await readAnswer() };
      if (!(await budget.take(`${prompt}\n${turn.answer}`))) return kept.length > 0 ? kept.reverse() : [turn];
      kept.push(turn);
    }
    const last = page[PAGE_SIZE - 1];
    newest = last && last.number - 1;
  }
  return kept.reverse();
}

/** The number of the oldest occurrence that growing context would now give an agent, or 0. */
export async function oldestTurnInContext(sql: Sql, automationId: string): Promise<number> {
  const numberAt = async (upTo: number, offset: number) => {
    const [turn] = await sql.query<{ number: number }>(
      `SELECT number FROM occurrence WHERE automation_id = $1 AND number <= $2 AND ${IS_TURN}
       ORDER BY number DESC OFFSET $3 LIMIT 1`,
      [automationId, upTo, offset],
    );
    return turn?.number ?? 0;
  };
  const newest = await numberAt(2 ** 31 - 1, 0);
  const { length } = await turnsWithinBudget(sql, automationId, newest);
  return length === 0 ? 0 : numberAt(newest, length - 1);
}

export async function turnsBefore(sql: Sql, occurrenceId: string): Promise<EarlierTurn[]> {
  const [occurrence] = await sql.query<{ automationId: string; number: number }>(
    'SELECT automation_id AS "automationId", number FROM occurrence WHERE id = $1',
    [occurrenceId],
  );
  if (!occurrence) return [];
  return turnsWithinBudget(sql, occurrence.automationId, occurrence.number - 1);
}
