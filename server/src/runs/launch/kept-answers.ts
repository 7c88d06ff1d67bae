import type { Database, Sql } from '../../platform/database.ts';
import { type CoverageDeps, coverageIn } from '../ahead/coverage.ts';
import type { Standing } from '../ahead/steps.ts';
import { nodeAt } from '../plan-tree.ts';
import { type Carryover, carryoverOf, type CarryoverQuestion } from './carryover.ts';

/** A person's answer in the earlier run, and what a re-run does with it. */
export interface EarlierAnswer {
  path: string;
  /** Null when the run that had the answer is gone. */
  answeredBy: string | null;
  answeredAt: Date | null;
  /** Null when the answer is kept. Otherwise why it is asked again. */
  askedAgainBecause: string | null;
}

export interface CarryoverWithAnswers extends Carryover {
  answers: EarlierAnswer[];
  keptWaitIds: string[];
}

interface AnsweredWait extends Pick<EarlierAnswer, 'path' | 'answeredBy' | 'answeredAt'> {
  id: string;
  kind: string;
  covers: string | null;
}

/** The carryover in which every kept answer still covers all that is to run after it. */
export async function carryoverWithAnswers(
  deps: CoverageDeps,
  question: Omit<CarryoverQuestion, 'askAgain'>,
  { trigger, typed }: Pick<Standing, 'trigger'> & { typed: Record<string, string> },
): Promise<CarryoverWithAnswers> {
  const { before, after } = question;
  const waits = await readAnswers(deps.db, before.runId);
  const lastWaitAt = new Map(waits.map((wait) => [wait.path, wait]));
  const questions = new Set(waits.flatMap(({ kind, path }) => (kind === 'QUESTION' ? path : [])));
  const hasInterrupts = Object.values(before.plan.workflows).some(({ document }) =>
    document.nodes.some(({ kind }) => kind === 'interrupt'),
  );
  // A tool approval covers only its call. That call is done, as is whatever else an agent did beside its question.
  const canAskAgain = ({ path, state }: Carryover['kept'][number]) =>
    state.status === 'SUCCEEDED' &&
    (questions.has(path)
      ? !state.unsafeToRepeat
      : hasInterrupts && nodeAt(after.plan, path)?.kind === 'interrupt');
  const reasons = new Map<string, string>();

  // Asking again can put more work ahead of other answers, so this repeats until nothing more is found.
  for (;;) {
    const carryover = carryoverOf({ ...question, askAgain: [...reasons.keys()] });
    const coverage = coverageIn(deps, { ...after, trigger, root: carryover.finished }, typed);
    const known = reasons.size;
    for (const { path } of carryover.kept.filter(canAskAgain)) {
      const covers = lastWaitAt.get(path)?.covers;
      const gap = await coverage.gapIn(covers ?? '', path);
      if (gap)
        reasons.set(
          path,
          covers == null ? 'There is no record of what it covered.' : `It did not cover ${gap} as it is now.`,
        );
    }
    if (reasons.size > known) continue;

    const keptPaths = new Set(carryover.kept.map(({ path }) => path));
    const kept = waits.filter(({ path }) => keptPaths.has(path));
    const answers = [...reasons.keys(), ...new Set(kept.map(({ path }) => path))].map((path) => {
      const { answeredBy = null, answeredAt = null } = lastWaitAt.get(path) ?? {};
      return { path, answeredBy, answeredAt, askedAgainBecause: reasons.get(path) ?? null };
    });
    return { ...carryover, answers, keptWaitIds: kept.map(({ id }) => id) };
  }
}

function readAnswers(db: Database, runId: string): Promise<AnsweredWait[]> {
  return db.query(
    `SELECT id, path, kind::text, covers, closed_at AS "answeredAt",
       (SELECT name FROM person WHERE id = answered_by) AS "answeredBy"
     FROM wait WHERE run_id = $1 AND decision IS NOT NULL ORDER BY closed_at`,
    [runId],
  );
}

/** The new run gets copies, so that it can say who answered even after the earlier run has been deleted. */
export async function copyKeptWaits(tx: Sql, runId: string, waitIds: string[]): Promise<void> {
  if (waitIds.length === 0) return;
  const columns =
    'kind, path, message, payload, approval, decision, answered_by, covers, created_at, closed_at';
  await tx.query(
    `INSERT INTO wait (id, run_id, kept_from, ${columns})
     SELECT left(id, 36) || '-' || $1, $1, coalesce(kept_from, run_id), ${columns} FROM wait WHERE id = ANY($2::text[])`,
    [runId, waitIds],
  );
}
