import { watchbillCommand } from '../../platform/own-command.ts';
import { type Api, PAGE_INFO } from './api.ts';
import { usageError } from './exit-codes.ts';
import { choose, chooseSome } from './prompts.ts';
import type { Session } from './session.ts';
import { err, isInteractive, out, timeText } from './terminal.ts';

interface HeldWork {
  id: string;
  name: string;
  state: string;
  at: string;
}

interface Choices {
  resume?: string[];
  cancel?: string[];
  others?: string;
  runCleanup?: boolean;
}

export async function showHold({ api, show }: Session): Promise<void> {
  const { hold, lostSecrets } = await api.request(
    '{ hold { backupMadeAt } lostSecrets { description path } }',
  );
  const work = await readWork(api);
  show({ onHold: hold !== null, ...hold, work, lostSecrets }, () => {
    out.line(
      hold
        ? `On hold: restored from the backup of ${timeText(hold.backupMadeAt)}. Nothing fires or goes on.`
        : 'Watchbill is not on hold.',
    );
    if (work.length > 0) {
      out.line();
      out.table(
        ['id', 'name', 'state', 'since'],
        work.map(({ id, name, state, at }) => [id, name, state, timeText(at)]),
      );
    }
    if (lostSecrets.length > 0) out.line('\nSecrets to enter again:');
    for (const { description, path } of lostSecrets)
      out.line(`  ${description}  ${out.paint('dim', api.url + path)}`);
    if (hold) out.line(`\nRelease it with \`${watchbillCommand()} hold release\`.`);
  });
}

export async function releaseHold({ api, show }: Session, given: Choices): Promise<void> {
  const hasChosen = given.resume || given.cancel || given.others;
  const { resume, cancel, others, runCleanup } = hasChosen ? given : await ask(api, given);
  const { releaseHold: result } = await api.request(
    `mutation ($resume: [ID!], $cancel: [ID!], $others: HoldChoice, $runCleanup: Boolean) {
      releaseHold(resume: $resume, cancel: $cancel, others: $others, runCleanup: $runCleanup) { resumed cancelled }
    }`,
    { resume, cancel, others: others?.toUpperCase(), runCleanup },
  );
  show(result, () =>
    out.line(`The hold is released: ${result.resumed} resumed, ${result.cancelled} cancelled.`),
  );
}

async function ask(api: Api, { runCleanup }: Choices): Promise<Choices> {
  const work = await readWork(api);
  if (work.length === 0) return {};
  if (!isInteractive)
    throw usageError(
      'Say what becomes of the held work, with --resume <ids>, --cancel <ids> or --others resume|cancel.',
    );
  err.line('The original may have done this work since the backup. Resuming it would do it again.');
  const resume = await chooseSome(
    'What resumes? The rest is cancelled.',
    work.map(({ id, name, state, at }) => ({ value: id, label: `${name}: ${state}`, hint: timeText(at) })),
  );
  if (resume.length === work.length) return { resume, others: 'cancel' };
  const cleanup = runCleanup
    ? 'run'
    : await choose('The cleanup nodes of cancelled runs', [
        { value: 'skip', label: 'Skip them', hint: 'the original finished these runs' },
        { value: 'run', label: 'Run them', hint: 'the original stopped in the middle' },
      ]);
  return { resume, others: 'cancel', runCleanup: cleanup === 'run' };
}

function readWork(api: Api): Promise<HeldWork[]> {
  return api.list(
    `query ($first: Int, $after: String) {
      page: heldWork(first: $first, after: $after) { nodes { id kind name state at runId automationId } ${PAGE_INFO} }
    }`,
  );
}
