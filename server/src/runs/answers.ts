// People's answers to waits. Each is counted under its run's lock and signalled to the node that waits, and the one
// that settles the matter also closes the wait.
import type { Actor } from '../access/actor.ts';
import type { Actors } from '../access/actors.ts';
import { type Answerable, objectionToAnswer, whoMayAnswer } from '../access/answering.ts';
import { audit } from '../access/audit.ts';
import { rowsFor } from '../access/visible-rows.ts';
import type { WaitAnswer } from '../agents/journal.ts';
import type { Commands, Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Wait, WaitAnswer as AnswerRow } from '../platform/generated/prisma/client.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import { coveredByBoth } from './ahead/coverage.ts';
import type { WaitOutlook } from './ahead/waits.ts';
import type { Signals } from './signals.ts';
import { TOPICS } from './topics.ts';

/** A person may type a secret, which only the run's holder could tell. So what they typed travels sealed, as JSON. */
export interface AnswerSignal extends Omit<WaitAnswer, 'comment'> {
  sealedValue?: string;
  sealedComment?: string;
  /** More people must agree. */
  leavesOpen?: boolean;
  /** The numbers of the earlier answers that still count. */
  counted?: number[];
}

export const answerKey = (waitId: string, number: number): string =>
  number === 1 ? `answer ${waitId}` : `answer ${waitId} ${number}`;

interface Answer {
  waitId: string;
  decision: WaitAnswer['decision'];
  value: string | null;
  comment?: string;
}

type WaitInFull = Wait & Answerable & { answers: AnswerRow[] };

export interface Answers {
  /** Gives the run's id. */
  answer(actor: Actor, commandId: string, answer: Answer): Promise<Receipt<string>>;
  /** Why they cannot answer it now. */
  objectionTo(actor: Actor, wait: WaitInFull): AppError | undefined;
  /** While it is open, without those of people who could no longer give them. */
  answersTo(wait: WaitInFull): Promise<AnswerRow[]>;
  /** Its groups, and then its people's addresses. */
  approversOf(wait: Pick<Wait, 'approverGroups' | 'approverIds'>): Promise<string[]>;
  /** What to call a wait's run. */
  titleOf(run: { name: string; automationId: string | null }): Promise<string>;
}

interface AnswersDeps extends Platform, Pick<WaitOutlook, 'coverageOf'> {
  access: Pick<Actors, 'actorOf'>;
  commands: Commands;
  keyring: Keyring;
  signals: Signals;
}

const MAX_COMMENT_LENGTH = 2000;
const IN_FULL = {
  run: { select: { name: true, filedUnder: true } },
  answers: { orderBy: { number: 'asc' } },
} as const;

const closed = () => new AppError('wait_closed', 'This wait was already answered or withdrawn.');

function objectionTo(actor: Actor, wait: WaitInFull): AppError | undefined {
  if (wait.closedAt) return closed();
  if (wait.answers.some(({ personId }) => personId === actor.id))
    return new AppError('already_answered', 'You have approved this. It now needs someone else.');
  return objectionToAnswer(actor, wait);
}

export function createAnswers(deps: AnswersDeps): Answers {
  const { db, clock, feed, access, commands, keyring, signals, coverageOf } = deps;
  const seal = (text: string | null | undefined) =>
    text == null ? undefined : keyring.seal(JSON.stringify(text));

  async function answersTo(wait: WaitInFull): Promise<AnswerRow[]> {
    if (wait.closedAt) return wait.answers;
    const personIds = wait.answers.map(({ personId }) => personId);
    const able = await whoMayAnswer(access, wait, personIds);
    return wait.answers.filter(({ personId }) => able.includes(personId));
  }

  /** All that needs connections of its own, and so cannot be done under the lock. */
  async function prepare(actor: Actor, { waitId, decision, comment = '' }: Answer) {
    const wait = await rowsFor(db, actor).wait.findUnique({ where: { id: waitId }, include: IN_FULL });
    if (!wait) throw notFound('wait', waitId);
    const objection = objectionTo(actor, wait);
    if (objection) throw objection;
    if (wait.approval && decision === 'SKIP')
      throw new AppError('invalid_decision', 'An approval cannot be skipped. Approve (RESUME) or reject it.');
    if (comment.length > MAX_COMMENT_LENGTH)
      throw new AppError('invalid_input', 'A comment has at most 2,000 characters.');
    const standing = await answersTo(wait);
    const mayBeKept = decision !== 'REJECT' && wait.kind !== 'TOOL_APPROVAL';
    return {
      runId: wait.runId,
      lapsed: wait.answers.flatMap((answer) => (standing.includes(answer) ? [] : answer.number)),
      covers: mayBeKept ? await coverageOf(wait) : null,
    };
  }

  async function apply(
    tx: Store,
    actor: Actor,
    { waitId, decision, value, comment }: Answer,
    { runId, lapsed, covers }: Awaited<ReturnType<typeof prepare>>,
  ): Promise<string> {
    if (!(await signals.lockRuns(tx, [runId])).has(runId)) throw closed();
    const wait = await tx.prisma.wait.findUniqueOrThrow({ where: { id: waitId }, include: IN_FULL });
    const objection = objectionTo(actor, wait);
    if (objection) throw objection;

    const counted = wait.answers.flatMap(({ number }) => (lapsed.includes(number) ? [] : number));
    const number = (wait.answers.at(-1)?.number ?? 0) + 1;
    const leavesOpen = decision === 'RESUME' && counted.length + 1 < wait.required;
    const at = clock.now();
    await tx.prisma.wait.update({
      where: { id: waitId },
      select: { id: true },
      data: {
        covers: counted.length > 0 && covers ? coveredByBoth(wait.covers ?? '', covers) : covers,
        ...(!leavesOpen && { decision, answeredBy: actor.id, closedAt: at }),
        answers: {
          deleteMany: { number: { in: lapsed } },
          create: { number, personId: actor.id, decision, at },
        },
      },
    });

    const person = await tx.prisma.person.findUnique({ where: { id: actor.id }, select: { email: true } });
    const signal: AnswerSignal = {
      decision,
      value: null,
      sealedValue: seal(value),
      sealedComment: seal(comment?.trim() || undefined),
      answeredBy: { id: actor.id, name: actor.name, email: person?.email },
      leavesOpen,
      counted,
    };
    await signals.send(tx, [{ runId, key: answerKey(waitId, number), value: signal }]);
    feed.publish(tx, TOPICS.waits, runId);
    await audit(tx, actor, {
      verb: { RESUME: wait.approval ? 'approved' : 'answered', SKIP: 'skipped', REJECT: 'rejected' }[
        decision
      ],
      kind: `wait at ${wait.path} in the run`,
      target: { id: runId, name: wait.run.name },
      detail: [wait.required > 1 && decision === 'RESUME' && `${counted.length + 1} of ${wait.required}`],
    });
    return runId;
  }

  return {
    objectionTo,
    answersTo,
    async approversOf({ approverGroups, approverIds }) {
      const where = { id: { in: approverIds } };
      const people = approverIds.length > 0 ? await db.prisma.person.findMany({ where }) : [];
      return [...approverGroups, ...people.map(({ email }) => email).sort()];
    },
    async titleOf({ name, automationId: id }) {
      const automation =
        id && (await db.prisma.automation.findUnique({ where: { id }, select: { title: true } }));
      return automation ? automation.title : name;
    },
    answer(actor, commandId, given) {
      const command = { personId: actor.id, commandId, name: 'answerWait', payload: given };
      return commands.afterPreparing(
        command,
        () => prepare(actor, given),
        (prepared) => commands.apply(command, (tx) => apply(tx, actor, given, prepared)),
      );
    },
  };
}
