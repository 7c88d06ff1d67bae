import { type Command, Option } from 'commander';
import { LANGUAGES } from '../../ssh/languages.ts';
import type { Control } from './automations.ts';
import { EXIT } from './exit-codes.ts';
import {
  acceptLeadingOptions,
  asClient,
  choiceOption,
  countUpTo,
  detachOption,
  limitOption,
  setOption,
  withAnswerOptions,
  withLaunchOptions,
} from './options.ts';
import { addFileCommands, addKindCommands, addVaultCommands } from './resource-commands.ts';
import { addCompletionCommand } from './completion.ts';

// Each command loads its code only when it runs, which keeps start-up and --help quick.
const workflows = () => import('./workflows.ts');
const files = () => import('./workflow-files.ts');
const runs = () => import('./runs.ts');
const storage = () => import('./storage.ts');
const automations = () => import('./automations.ts');

const SERVER_COMMANDS = ['serve', 'worker', 'backup', 'restore', 'rotate-key', 'reset-password'];
const RUN_STATUSES = ['queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled'];
const PATHS = 'workflows, scripts or folders of them; - reads a workflow from stdin';
const CONTROLS: Record<Control, string> = {
  pause: 'fire nothing until it is resumed',
  resume: 'go on from the next tick',
  stop: 'cancel the run in progress, or its pending retry',
  archive: 'start no more runs, and keep the history',
  restore: 'bring an archived automation back, paused',
  unmute: 'end its mute, and tell its channels what is still wrong',
  clear: 'forget failures that nothing will mend, such as those of a retired host',
};

/** Adds the commands that are clients of the GraphQL API. */
export async function registerClientCommands(program: Command, words: string[]): Promise<void> {
  acceptLeadingOptions(program);
  // Commander would exit with 1, which a script could not tell from a failed run.
  program.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage));
  addWorkflowCommands(
    program.command('workflow').description('list, run, validate, apply and export workflows'),
  );
  addExecCommand(program);
  await addScheduleCommand(program, words);
  addAutomationCommands(
    program
      .command('automations')
      .alias('automation')
      .description('list, open, answer and control automations'),
  );
  addRunCommands(program.command('runs').description('list, open, answer, cancel and re-run runs'));
  addStorageCommands(program.command('storage').description("see the database's size, and free space"));
  addHoldCommands(program.command('hold').description('see and release the hold that follows a restore'));
  asClient(
    program
      .command('logs <run>')
      .description("print a run's log")
      .option('-f, --follow', "go on until the run ends, and exit with the run's outcome")
      .option('--node <path>', "only this node's log, with no prefix"),
    async () => (await runs()).printLogs,
  );
  asClient(
    program
      .command('chat [message...]')
      .description('talk to the copilot; with a message, for one turn')
      .addOption(
        choiceOption('--mode <mode>', 'what the copilot may do', ['research', 'generation', 'execution']),
      )
      .option('--thread <id>', 'go on with an earlier thread'),
    async () => (await import('./chat.ts')).chat,
  );
  addFileCommands(program);
  addVaultCommands(program);
  addCompletionCommand(program);
  if (mayNeedKinds(program, words))
    addKindCommands(program, (await import('../../resources/kinds/registry.ts')).KINDS);
}

/** The kinds of resource are slow to load, so a command that is known without them does without. */
function mayNeedKinds(program: Command, words: string[]): boolean {
  const [first = '', second = ''] = words.filter(
    (word, index) => !word.startsWith('-') && !/^--(url|token|config)$/.test(words[index - 1] ?? ''),
  );
  const known = program.commands.find((command) => [command.name(), ...command.aliases()].includes(first));
  if (!known) return !SERVER_COMMANDS.includes(first) && !words.includes('--version');
  const isOwn = known.commands.some((command) => command.name() === second);
  return (
    first === 'completion' ||
    (/^(workflow|automations?)$/.test(first) &&
      !isOwn &&
      words.some((word) => /^(show|set|delete|help|-h|--help)$/.test(word)))
  );
}

function addWorkflowCommands(group: Command): void {
  asClient(
    group
      .command('list')
      .description('list the workflows')
      .option('--search <text>', 'part of an id or name'),
    async () => (await workflows()).listWorkflows,
  );
  asClient(
    withLaunchOptions(
      group.command('run <id>').description('run a workflow or an automation, and stream its log'),
    ),
    async () => (await workflows()).runWorkflow,
  );
  asClient(
    group
      .command('validate')
      .description('report every problem, and save nothing')
      .argument('<paths...>', PATHS),
    async () => (await files()).validateFiles,
  );
  asClient(
    group
      .command('apply')
      .description('save the workflows and scripts that differ, all or none')
      .argument('<paths...>', PATHS)
      .option('--dry-run', 'show the diff, and save nothing'),
    async () => (await files()).applyFiles,
  );
  asClient(
    group.command('export <folder>').description('write every workflow and script to a folder'),
    async () => (await files()).exportFiles,
  );
}

function addExecCommand(program: Command): void {
  const moreNames = (names: string, earlier?: string[]) => [...(earlier ?? []), ...names.split(',')];
  const ofNewRun = ['tag', 'server', 'sudo', 'language', 'concurrency', 'timeout'];
  asClient(
    program
      .command('exec')
      .description('run a command on servers, and group the results')
      .argument(
        '[command...]',
        'after --; one quoted word may use pipes and variables (default: a script on stdin)',
      )
      .option('--tag <selector>', "a tag, or a selector such as 'web & !canary'")
      .addOption(
        new Option('--server <names>', 'a server; repeat it or use commas for more')
          .argParser(moreNames)
          .conflicts('tag'),
      )
      .option('--sudo', 'run as root')
      .addOption(
        choiceOption('--language <language>', 'what the script is written in (default: bash)', [
          ...LANGUAGES,
        ]),
      )
      .option('--concurrency <count>', 'how many servers at a time (default: 50)', countUpTo(100_000))
      .option('--timeout <duration>', 'for each server, such as 30s (default: 1h)')
      .addOption(
        new Option('--retry <run>', 'repeat an ad-hoc run where it did not succeed').conflicts(ofNewRun),
      )
      .option('-y, --yes', 'at a terminal, do not ask first')
      .option('-q, --quiet', 'print the grouped results, and no lines as they come')
      .addOption(detachOption()),
    async () => (await import('./exec.ts')).exec,
  );
}

async function addScheduleCommand(program: Command, words: string[]): Promise<void> {
  const command = program.command('schedule [task]');
  asClient(
    command
      .description('make an automation, asking what, when, context and tool approval')
      .option('--workflow <id>', 'run this workflow, in place of an agent')
      .addOption(setOption())
      .addOption(new Option('--agent <id>', 'who does the task').conflicts('workflow'))
      .addOption(
        choiceOption('--context <mode>', 'whether agents see earlier turns', ['independent', 'growing']),
      )
      .addOption(choiceOption('--approval <policy>', 'whether tool calls wait for a person', ['auto', 'ask']))
      .option('--keep-quiet <duration>', 'delete its quiet successes after this time, such as 7d')
      .option(
        '--expect <duration>',
        'it is overdue after this long with no success; with only --webhook, a heartbeat',
      )
      .option('--notify-after <count>', 'tell of failure only after this many in a row', countUpTo(1000))
      .option('--id <id>', 'its id (default: made from the title)')
      .option('--title <title>', 'its title'),
    async () => (await import('./schedule.ts')).schedule,
  );
  // The kinds of trigger are slow to load, and no other command needs them.
  if (words.includes('schedule') || words.includes('completion'))
    (await import('./trigger-options.ts')).addTriggerOptions(command);
}

function addAutomationCommands(group: Command): void {
  asClient(
    group
      .command('list', { isDefault: true })
      .description('list the automations')
      .option('--archived', 'list the archived ones')
      .option('--unhealthy', 'list only those that need looking at'),
    async () => (await automations()).listAutomations,
  );
  asClient(
    group
      .command('open <id>')
      .description('show its newest occurrences and open waits')
      .addOption(limitOption(5, 500)),
    async () => (await automations()).openAutomation,
  );
  asClient(
    withAnswerOptions(
      group
        .command('answer <id>')
        .description('answer one of its waits')
        .option('--key <key>', 'which key, when several are in progress'),
    ),
    async () => (await automations()).answerAutomation,
  );
  asClient(
    withLaunchOptions(group.command('run <id>').description('run it now, and stream the log')),
    async () => (await automations()).runAutomation,
  );
  asClient(
    group
      .command('keep-quiet <id> <duration>')
      .description('delete its quiet successes after a time such as 7d; all keeps them like the rest'),
    async () => (await storage()).keepQuiet,
  );
  asClient(
    group
      .command('mute <id> <duration>')
      .description('keep its notices from its channels for a time, such as 4h')
      .requiredOption('--reason <text>', 'why, for whoever is on call next'),
    async () => (await automations()).muteAutomation,
  );
  for (const [control, description] of Object.entries(CONTROLS)) {
    asClient(group.command(`${control} <id>`).description(description), async () => {
      const { controlAutomation } = await automations();
      return (session, id: string) => controlAutomation(session, control as Control, id);
    });
  }
}

function addStorageCommands(group: Command): void {
  asClient(
    group.command('show', { isDefault: true }).description('show its size, growth and largest automations'),
    async () => (await storage()).showStorage,
  );
  asClient(
    group
      .command('free')
      .description('delete finished runs and occurrences for good, also on a full disk')
      .requiredOption('--keep-days <days>', 'what ended within this many days stays; it may be 0')
      .option('--automation <id>', "only this automation's"),
    async () => (await storage()).freeSpace,
  );
}

function addHoldCommands(group: Command): void {
  asClient(
    group
      .command('show', { isDefault: true })
      .description('list what is held, and the secrets to enter again'),
    async () => (await import('./hold.ts')).showHold,
  );
  asClient(
    group
      .command('release')
      .description('end the hold; at a terminal, it asks what resumes')
      .option('--resume <ids...>', 'held work that goes on')
      .option('--cancel <ids...>', 'held work that does not')
      .addOption(choiceOption('--others <choice>', 'for all that is not named', ['resume', 'cancel']))
      .option('--run-cleanup', 'let cancelled runs run their cleanup nodes'),
    async () => (await import('./hold.ts')).releaseHold,
  );
}

function addRunCommands(group: Command): void {
  asClient(
    group
      .command('list', { isDefault: true })
      .description('list runs, newest first')
      .option('--workflow <id>', 'only runs of this workflow')
      .option('--server <name>', 'only runs that reached this server')
      .option('--since <duration>', 'only runs this recent, such as 24h')
      .option('--automation <id>', 'only runs of this automation')
      .addOption(choiceOption('--status <status>', 'only runs with this status', RUN_STATUSES))
      .option('--search <text>', 'part of a name or error message')
      .addOption(limitOption(20)),
    async () => (await runs()).listRuns,
  );
  asClient(
    group
      .command('open <run>')
      .description('show its nodes, waits and response')
      .option('--node <path>', "print one node's output instead"),
    async () => (await runs()).showRun,
  );
  asClient(
    group.command('waits').description('list the waits that you can answer'),
    async () => (await import('./waits.ts')).showWaits,
  );
  asClient(
    withAnswerOptions(group.command('answer <run>').description('answer one of its waits')),
    async () => (await runs()).answerRun,
  );
  asClient(
    group
      .command('cancel <run>')
      .description('stop it; its cleanup nodes still run, unless you cancel again'),
    async () => (await runs()).cancelRun,
  );
  asClient(
    group
      .command('rerun <run>')
      .description('run it again on the current versions, and stream the log')
      .option('--from-failure', 'keep the results that are still good')
      .addOption(setOption())
      .addOption(detachOption()),
    async () => (await runs()).rerun,
  );
}
