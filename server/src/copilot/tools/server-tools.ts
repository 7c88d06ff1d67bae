// What these give was said by servers and runs, so it counts as run output.
import { z } from 'zod';
import { defineCopilotTool, rowsOf, toJson, type CopilotTool } from './copilot-tool.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import { namesInWords } from '../../runs/words.ts';
import { findServers } from '../../runs/targets/find-servers.ts';
import { PROBE_NAMES } from '../../ssh/probes/probes.ts';
import { visibleVaults } from '../../access/policy.ts';
import { clipped } from '../../agents/clipped.ts';

export const selection = {
  tag: z.string().max(2000).optional().describe('A tag, or a selector such as `web & !canary`.'),
  servers: z.array(z.string()).max(1000).optional().describe('Or their names.'),
};

const MAX_RESULT_CHARS = 24_000;
const PROBING_MS = 90_000;
/** Lists come with the worst first, so of many servers the head of each says most. */
const FEW = { servers: 5, entries: 3 };
const MOST_PROBLEMS = 30;

/** As many as fit, and the names of the rest. */
function fitting<Row extends { server: string }>(rows: Row[]): object {
  let chars = 0;
  const shown = rows.filter(
    (row, index) => (chars += JSON.stringify(row).length) <= MAX_RESULT_CHARS || index === 0,
  );
  const rest = rows.slice(shown.length).map(({ server }) => server);
  return {
    servers: shown,
    not_shown: rest.length > 0 ? `${namesInWords(rest, 50)}. Ask for fewer servers to see those.` : undefined,
  };
}

function headsOf(result: JsonObject): JsonObject {
  const head = (list: Json[]) =>
    list.length > FEW.entries ? [...list.slice(0, FEW.entries), `${list.length - FEW.entries} more`] : list;
  return Object.fromEntries(
    Object.entries(result).map(([name, value]) => [name, Array.isArray(value) ? head(value) : value]),
  );
}

const reading = { mode: 'RESEARCH', closesGate: 'readOutput' } as const;

export const serverTools: CopilotTool[] = [
  defineCopilotTool({
    ...reading,
    name: 'inspect_servers',
    label: 'Look at servers',
    description: 'Runs a fixed, read-only probe on servers now. It needs no click.',
    parameters: z.strictObject({ ...selection, probe: z.enum(PROBE_NAMES) }),
    async execute({ probe, ...which }, { ssh, turn, signal }) {
      const findings = await ssh.probe(
        turn.actor,
        which,
        probe,
        AbortSignal.any([signal, AbortSignal.timeout(PROBING_MS)]),
      );
      const rows = findings.map(({ server, result, error }) => ({
        server,
        error: error ?? undefined,
        ...(result && findings.length > FEW.servers ? headsOf(result) : result),
      }));
      return toJson(fitting(rows.toSorted((a, b) => Number(!a.error) - Number(!b.error))));
    },
  }),
  defineCopilotTool({
    ...reading,
    name: 'read_servers',
    label: 'Read servers',
    description:
      "Gives servers' tags, aliases, variables and last gathered facts, and the vaults' variables.",
    parameters: z.strictObject(selection),
    async execute(which, context) {
      const servers = await findServers(context.vault.within(visibleVaults(context.turn.actor)), which);
      const variables = await rowsOf(context).variable.findMany({ take: 100, orderBy: { name: 'asc' } });
      return toJson({
        ...fitting(
          servers.map(({ displayName: server, host, tags, aliases, vars, facts }) => ({
            server,
            host,
            tags,
            aliases,
            vars: clipped(JSON.stringify(vars), 4000),
            facts,
          })),
        ),
        vars: variables.map(({ vault, name, value }) => `${vault}/${name} = ${clipped(value, 200)}`),
      });
    },
  }),
  defineCopilotTool({
    ...reading,
    name: 'list_problems',
    label: 'List problems',
    description:
      'Lists the automations that are unhealthy now, with why, and the runs that wait for a person.',
    parameters: z.strictObject({}),
    async execute(_args, { automations: { health }, turn }) {
      const [unhealthy, waiting] = [
        await health.unhealthy(turn.actor, MOST_PROBLEMS),
        await health.waiting(turn.actor, MOST_PROBLEMS),
      ];
      const problems = unhealthy.rows.map(async ({ id, title, state, mute, worst, problemCount }) => ({
        automation_id: id,
        title,
        state,
        health: worst.health,
        since: worst.since,
        key: worst.key ?? undefined,
        servers: namesInWords(await health.serversOf(worst), 20) || undefined,
        reason: clipped(worst.reason, 500),
        run_id: worst.runId ?? undefined,
        other_problems: problemCount - 1 || undefined,
        muted_until: mute?.until,
      }));
      return toJson({
        unhealthy: await Promise.all(problems),
        unhealthy_in_all: unhealthy.total,
        waiting: waiting.rows.map(({ runId, title, key, message, since, queuedBehind }) => ({
          run_id: runId,
          title,
          key: key ?? undefined,
          question: clipped(message, 500),
          since,
          queued_behind: queuedBehind,
        })),
        waiting_in_all: waiting.total,
      });
    },
  }),
];
