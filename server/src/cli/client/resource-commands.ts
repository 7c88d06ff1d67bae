import type { Command } from 'commander';
import type { Kind } from '../../resources/kind.ts';
import { asClient, asLocal } from './options.ts';

const files = () => import('./files.ts');
const vault = () => import('./vault.ts');
const resources = () => import('./resources.ts');

export function addFileCommands(program: Command): void {
  asClient(
    program
      .command('export <folder>')
      .description('write the whole installation, but for its secrets, as files'),
    async () => (await files()).exportAll,
  );
  asClient(
    program
      .command('apply <folders...>')
      .description('make the installation say what the files say, all or nothing')
      .option('--dry-run', 'show the plan as diffs, and save nothing')
      .option('--exit-code', 'with --dry-run, exit with 6 if anything would change')
      .option('--prune', 'remove what an earlier apply of these folders made, and they no longer have')
      .option('--plan <etag>', 'refuse unless it would do just what that dry run showed')
      .option('--source <name>', 'a lasting name for the folders (default: the repository and path of each)'),
    async () => (await files()).applyFolders,
  );
  asLocal(
    program
      .command('validate <folders...>')
      .description('check all that the files alone can show, with no server'),
    async () => (await files()).validateFolders,
  );
  asLocal(
    program
      .command('import')
      .description('turn something else into files')
      .command('crontab <file>')
      .description('write a workflow and a paused automation for each job; - reads stdin')
      .requiredOption('--server <name>', 'where the jobs run')
      .requiredOption('--zone <zone>', "that server's IANA zone")
      .requiredOption('--out <folder>', 'where to write the files')
      .option('--system', 'it has a user column, as /etc/crontab has')
      .option('--folder <path>', "the library's folder for them"),
    async () => (await files()).importCron,
  );
}

export function addVaultCommands(program: Command): void {
  const groups = {
    secret: program.command('secret').description('list, set and delete secrets'),
    credential: program.command('credential').description('list, show, set and delete credentials'),
  };
  for (const kind of ['secret', 'credential'] as const) {
    asClient(
      groups[kind].command('list').description('list them, without their values'),
      async () => async (session) => (await vault()).listEntries(kind, session),
    );
    asClient(groups[kind].command('show <name>').description('show all but its value'), async () =>
      (await vault()).listEntries.bind(null, kind),
    );
    asClient(groups[kind].command('delete <name>').description('delete it for good'), async () =>
      (await vault()).deleteEntry.bind(null, kind),
    );
  }
  asClient(
    groups.secret
      .command('set <name>')
      .description('save a value from stdin or a prompt, as name or vault/name'),
    async () => (await vault()).setSecret,
  );
  asClient(
    groups.credential
      .command('set <name>')
      .description(
        'save one; each password that you flag is asked for, or is a line of stdin, in the order below',
      )
      .requiredOption('--username <name>', 'the account on the server')
      .option('--key-file <file>', 'a private key; - reads stdin')
      .option('--passphrase', "the key's")
      .option('--password', 'for signing in')
      .option('--sudo-password', 'if sudo needs another'),
    async () => (await vault()).setCredential,
  );
  const keys = program.command('key').description('list, set and delete shared model keys');
  asClient(keys.command('list').description('list them'), async () => (await vault()).listKeys);
  asClient(
    keys
      .command('set <name>')
      .description('save an API key from stdin or a prompt')
      .requiredOption('--model <model>', 'the model to ask')
      .option('--base-url <url>', "the provider's (default: OpenAI's)"),
    async () => (await vault()).setKey,
  );
  asClient(
    keys.command('delete <name>').description('delete it for good'),
    async () => (await vault()).deleteKey,
  );
}

/** A kind that has a command of its own already keeps what that has. */
export function addKindCommands(program: Command, kinds: Kind[]): void {
  for (const kind of kinds) {
    const { name } = kind;
    const group =
      program.commands.find((command) => [command.name(), ...command.aliases()].includes(name)) ??
      program.command(name).description(`list, show, set and delete ${name}s`);
    if (!group.commands.some((command) => command.name() === 'list'))
      asClient(group.command('list').description(`list the ${name}s`), async () =>
        (await resources()).list.bind(null, kind),
      );
    asClient(group.command('show <id>').description('print its file'), async () =>
      (await resources()).show.bind(null, kind),
    );
    asClient(
      group
        .command('set <id> [field=value...]')
        .description('make it, or change some of its fields')
        .option('--file <file>', 'start from this file; - reads stdin')
        .option('--dry-run', 'show the diff, and save nothing'),
      async () => (await resources()).set.bind(null, kind),
    );
    asClient(
      group.command('delete <id>').description(name === 'automation' ? 'archive it' : 'delete it for good'),
      async () => (await resources()).remove.bind(null, kind),
    );
    if (name !== 'server') continue;
    asClient(
      group
        .command('test [names...]')
        .description('connect, sign in and gather facts')
        .option('--tag <selector>', 'all that match'),
      async () => (await vault()).testServers,
    );
    asClient(
      group
        .command('trust <name> [fingerprint]')
        .description('pin its host key; at a terminal, it shows the key and asks'),
      async () => (await vault()).trustServer,
    );
  }
}
