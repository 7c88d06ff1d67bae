import type { Actors } from '../../access/actors.ts';
import { hasRules, type WaitRules, whoMayAnswer } from '../../access/answering.ts';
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

interface AnsweredWait extends Pick<EarlierAnswer, 'path' | 'answeredBy' | 'answeredAt'>, WaitRules {
  id: string;
  kind: string;
  covers: string | null;
  people: { id: string; name: string }[];
  run: { filedUnder: string | null };
}

interface NewRun extends Pick<Standing, 'trigger'> {
  typed: Record<string, string>;
  starterId: string | null;
  /** Its templates read `run.startedBy`, which now names someone else. */
  isForAnother: boolean;
}

/** The carryover in which every kept answer still covers all that is to run after it. */
export async function carryoverWithAnswers(
  deps: CoverageDeps & { access: Pick<Actors, 'actorOf'> },
  question: Omit<CarryoverQuestion, 'askAgain'>,
  { trigger, typed, starterId, isForAnother }: NewRun,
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

  /** Why those who answered could not give the same answer to this run. */
  async function objectionTo(wait: AnsweredWait): Promise<string | undefined> {
    if (isForAnother) return 'It was given for a run that someone else started.';
    if (!hasRules(wait)) return undefined;
    const barredId = wait.notStarter ? starterId : null;
    const ids = wait.people.map(({ id }) => id);
    const able = await whoMayAnswer(deps.access, { ...wait, barredId }, ids);
    const unable = wait.people.find(({ id }) => !able.includes(id));
    if (!unable) return undefined;
    return `${unable.name} ${unable.id === barredId ? 'would be starting this run' : 'may no longer answer it'}.`;
  }

  // Asking again can put more work ahead of other answers, so this repeats until nothing more is found.
  for (;;) {
    const carryover = carryoverOf({ ...question, askAgain: [...reasons.keys()] });
    const coverage = coverageIn(deps, { ...after, trigger, root: carryover.finished }, typed);
    const known = reasons.size;
    for (const { path } of carryover.kept.filter(canAskAgain)) {
      const wait = lastWaitAt.get(path);
      const covers = wait?.covers;
      const objection = wait && (await objectionTo(wait));
      // With nothing left to run after it, an answer only stands as history.
      if (objection && (await coverage.of(path)) !== '') reasons.set(path, objection);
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
    `SELECT wait.id, path, kind::text, covers, closed_at AS "answeredAt", given.*,
       approver_ids AS "approverIds", approver_groups AS "approverGroups", not_starter AS "notStarter", required,
       json_build_object('filedUnder', filed_under) AS run
     FROM wait JOIN run ON run.id = run_id, LATERAL (
       SELECT string_agg(name, ' and ' ORDER BY number) AS "answeredBy",
         coalesce(json_agg(json_build_object('id', id, 'name', name)), '[]') AS people
       FROM wait_answer JOIN person ON person.id = person_id WHERE wait_id = wait.id
     ) AS given
     WHERE run_id = $1 AND decision IS NOT NULL ORDER BY closed_at`,
    [runId],
  );
}

/** The new run gets copies, so that it can say who answered even after the earlier run has been deleted. */
export async function copyKeptWaits(tx: Sql, runId: string, waitIds: string[]): Promise<void> {
  if (waitIds.length === 0) return;
  const columns = `kind, path, message, payload, approval, decision, answered_by, covers, created_at, closed_at,
    approver_ids, approver_groups, not_starter, required`;
  await tx.query(
    `WITH waits AS (
       INSERT INTO wait (id, run_id, kept_from, ${columns})
       SELECT left(id, 36) || '-' || $1, $1, coalesce(kept_from, run_id), ${columns} FROM wait WHERE id = ANY($2::text[])
     )
     INSERT INTO wait_answer (wait_id, number, person_id, decision, comment, at)
     SELECT left(wait_id, 36) || '-' || $1, number, person_id, decision, comment, at
     FROM wait_answer WHERE wait_id = ANY($2::text[])`,
    [runId, waitIds],
  );
}
