import { z } from 'zod';
import { defineTool, type Tool, type ToolContext } from '../agents/tool.ts';
import { currentVersions } from '../library/versions.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Platform } from '../platform/platform.ts';
import { ENV_NAME } from '../ssh/program.ts';
import type { Ssh } from '../ssh/ssh.ts';
import { referenceParts } from '../vault/names.ts';
import type { Vault } from '../vault/vault.ts';
import { droppedOutputNote } from './dropped-output.ts';
import { withoutLastNewline } from './ledger/outputs.ts';
import { disconnection, executeScript, wasDisconnected } from './script-execution.ts';

const STDOUT_TAIL_CHARS = 16_000;

/** Variables that make an interpreter or the loader run other code, which would get round the agent's list. */
const CODE_LOADING_VARIABLE =
  /^(PATH|HOME|ENV|IFS|CDPATH|PS4|SHELL|SHELLOPTS|ZDOTDIR|GCONV_PATH|PSModulePath|(BASH|LD_|DYLD_|PYTHON|NODE_OPTIONS|NODE_PATH|PERL|RUBY|DOTNET_).*)$/;

const parameters = z.strictObject({
  script: z.string().describe('The id of a library script that this agent may run.'),
  server: z.string().describe('The name of a server that this agent may use.'),
  env: z
    .record(z.string().regex(ENV_NAME), z.string())
    .default({})
    .describe('Values for environment variables that the script reads.'),
});

export function createScriptTools({ db, vault, ssh }: Platform & { vault: Vault; ssh: Ssh }): Tool[] {
  const runScript = defineTool({
    name: 'run_script',
    description:
      'Runs a library script on a server over SSH, and gives its exit code and the end of its output. ' +
      'Only the scripts and servers that this agent lists are allowed.',
    parameters,
    isRepeatable: () => false,
    beginsOwnEffect: true,
    async execute(args, context) {
      const server = await grantedServer(args, context.grants, vault);
      const fixed = context.run?.scripts ?? {};
      // The run has no version of a script that the agent was given later.
      const script = Object.hasOwn(fixed, args.script)
        ? fixed[args.script]
        : await currentVersions(db).script(args.script);
      if (!script) throw notFound('script', args.script);
      refuseForeignVariables(Object.keys(args.env), script.source);

      const rereadTarget = () => vault.target(server);
      const target = await rereadTarget();
      context.run?.reach(target);
      // Masked before it is cut, so that no half of a secret is left in it.
      const masking = context.masker.stream();
      let tail = '';
      const log: ToolContext['log'] = (stream, text) => {
        if (stream === 'stdout') tail = (tail + masking.push(text)).slice(-2 * STDOUT_TAIL_CHARS);
        return context.log(stream, text);
      };
      const result = await executeScript(
        ssh,
        { ...script, env: args.env, target, rereadTarget, sudo: false },
        { ...context, log },
      );
      if (wasDisconnected(result)) throw disconnection(target);
      const stdout = result.outputDropped ? '' : withoutLastNewline(tail + masking.end());
      return {
        exitCode: result.exitCode,
        signal: result.signal,
        stdout: stdout.length > STDOUT_TAIL_CHARS ? `…${stdout.slice(-STDOUT_TAIL_CHARS)}` : stdout,
        stderr: result.stderrTail,
        ...(result.outputDropped && { note: `${droppedOutputNote(result.outputDropped)} It is in the log.` }),
      };
    },
  });
  return [runScript];
}

/** The `vault/name` of the server, when both it and the script are on the agent's lists. */
async function grantedServer(
  { script, server }: z.infer<typeof parameters>,
  grants: ToolContext['grants'],
  vault: Vault,
): Promise<string> {
  if (!grants)
    throw new AppError('tool_not_allowed', '`run_script` is for agents. Use a script node instead.');
  const refusal = (what: string, allowed: string[]) =>
    new AppError(
      'tool_not_allowed',
      `This agent may not use ${what}. It may use: ${allowed.join(', ') || 'none'}.`,
    );
  if (!grants.scripts.includes(script)) throw refusal(`the script "${script}"`, grants.scripts);
  // Either may be an alias, as the list's entry is once its server has been renamed.
  const idOf = (reference: string) =>
    vault.server(reference).then(({ serverId }) => serverId, nothingIfRefused);
  const [name, inVault] = referenceParts(server);
  const matches = await Promise.all(
    grants.servers.map(async (listed) => {
      const listedVault = referenceParts(listed)[1];
      const [id, asked] = await Promise.all([idOf(listed), idOf(`${inVault ?? listedVault}/${name}`)]);
      return id !== undefined && id === asked ? [listed] : [];
    }),
  );
  const [granted, another] = matches.flat();
  if (!granted) throw refusal(`the server "${server}"`, grants.servers);
  if (another)
    throw new AppError('ambiguous_name', `"${server}" is ambiguous. Write ${granted} or ${another}.`);
  return granted;
}

function nothingIfRefused(error: unknown): undefined {
  if (!(error instanceof AppError)) throw error;
}

/** A model may only fill in variables that the script's author wrote it to read. */
function refuseForeignVariables(names: string[], source: string): void {
  const words = new Set(source.match(/\w+/g));
  const foreign = names.find((name) => !words.has(name) || CODE_LOADING_VARIABLE.test(name));
  if (foreign) {
    throw new AppError('tool_not_allowed', `env.${foreign} is not one of this script's own variables.`);
  }
}
