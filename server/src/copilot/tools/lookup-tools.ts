import { z } from 'zod';
import { cadenceOf, triggerInputOf } from '../../automations/trigger.ts';
import { parseDefinition } from '../../automations/definition.ts';
import { notFound } from '../../platform/errors.ts';
import type { Automation, Script, Workflow } from '../../platform/generated/prisma/client.ts';
import { containing, inAnyOf } from '../../platform/search.ts';
import { noteSeen, readerOfTurn } from '../proposals/seen-versions.ts';
import {
  defineCopilotTool,
  rowsOf,
  snakeCase,
  toJson,
  type CopilotTool,
  type CopilotToolContext,
} from './copilot-tool.ts';
import { visibleVaults } from '../../access/policy.ts';

// No tool here returns what a run printed, so calling them leaves a turn free to launch.

const MAX_LISTED = 200;

const searchable = z.strictObject({
  search: z.string().optional(),
});
const firstRows = { take: MAX_LISTED + 1 };

function listed<Row>(rows: Row[], show: (row: Row) => object): object {
  const more = rows.length > MAX_LISTED ? 'There are more. Narrow the list with `search`.' : undefined;
  return { items: rows.slice(0, MAX_LISTED).map(show), more };
}

export async function currentWorkflow(
  context: CopilotToolContext,
  id: string,
): Promise<(Workflow & { document: string }) | null> {
  const head = await rowsOf(context).workflow.findUnique({ where: { id } });
  const text = head && (await rowsOf(context).workflowVersion.findUnique({ where: { id: head.versionId } }));
  return text && { ...head, document: text.document };
}

export async function currentScript(
  context: CopilotToolContext,
  id: string,
): Promise<(Script & { source: string }) | null> {
  const head = await rowsOf(context).script.findUnique({ where: { id } });
  const text = head && (await rowsOf(context).scriptVersion.findUnique({ where: { id: head.versionId } }));
  return text && { ...head, source: text.source };
}

function automationSummary({ id, title, state, workflowId, definition, nextRunAt }: Automation): object {
  const cadence = cadenceOf(parseDefinition(definition).trigger);
  return { automation_id: id, title, state, workflow_id: workflowId, cadence, next_run_at: nextRunAt };
}

export const lookupTools: CopilotTool[] = [
  defineCopilotTool({
    name: 'list_workflows',
    mode: 'RESEARCH',
    label: 'List workflows',
    description: 'Lists the saved workflows, with their ids, names and descriptions.',
    parameters: searchable,
    async execute({ search }, context) {
      const where = { OR: inAnyOf(['id', 'name'], search) };
      const rows = await rowsOf(context).workflow.findMany({ ...firstRows, where, orderBy: { id: 'asc' } });
      return toJson(
        listed(rows, ({ id, name, description, folder }) => ({ workflow_id: id, name, description, folder })),
      );
    },
  }),
  defineCopilotTool({
    name: 'read_workflow',
    mode: 'RESEARCH',
    label: 'Read workflow',
    description: "Gives a workflow's current document, exactly as it was saved.",
    parameters: z.strictObject({ workflow_id: z.string() }),
    async execute({ workflow_id }, context) {
      const workflow = await currentWorkflow(context, workflow_id);
      if (!workflow) throw notFound('workflow', workflow_id);
      await noteSeen(
        context.db,
        readerOfTurn(context.turn),
        { kind: 'workflow', id: workflow_id },
        workflow.versionId,
      );
      return { workflow_id, version: workflow.version, document: workflow.document };
    },
  }),
  defineCopilotTool({
    name: 'list_scripts',
    mode: 'RESEARCH',
    label: 'List scripts',
    description: 'Lists the scripts in the library, with their ids, languages and descriptions.',
    parameters: searchable,
    async execute({ search }, context) {
      const where = { id: containing(search) };
      const rows = await rowsOf(context).script.findMany({ ...firstRows, where, orderBy: { id: 'asc' } });
      return toJson(
        listed(rows, ({ id, language, description, folder }) => ({
          script_id: id,
          language,
          description,
          folder,
        })),
      );
    },
  }),
  defineCopilotTool({
    name: 'read_script',
    mode: 'RESEARCH',
    label: 'Read script',
    description: "Gives a library script's current source.",
    parameters: z.strictObject({ script_id: z.string() }),
    async execute({ script_id }, context) {
      const script = await currentScript(context, script_id);
      if (!script) throw notFound('script', script_id);
      await noteSeen(
        context.db,
        readerOfTurn(context.turn),
        { kind: 'script', id: script_id },
        script.versionId,
      );
      return { script_id, version: script.version, language: script.language, source: script.source };
    },
  }),
  defineCopilotTool({
    name: 'list_vault_resources',
    mode: 'RESEARCH',
    label: 'List servers and credentials',
    description: 'Lists servers with their tags, and the names of credentials and secrets.',
    parameters: searchable,
    async execute({ search }, context) {
      const query = { ...firstRows, where: { name: containing(search) }, orderBy: { name: 'asc' as const } };
      const named = { vault: true, name: true } as const;
      const servers = await rowsOf(context).server.findMany({
        ...query,
        include: { credential: { select: named } },
      });
      const credentials = await rowsOf(context).credential.findMany({
        ...query,
        select: { ...named, username: true },
      });
      const secrets = await rowsOf(context).secret.findMany({ ...query, select: named });
      return toJson({
        servers: listed(servers, (server) => ({
          vault: server.vault,
          name: server.name,
          host: server.host,
          tags: server.tags,
          default_credential:
            server.credential &&
            (visibleVaults(context.turn.actor)?.includes(server.credential.vault) ?? true)
              ? server.credential.name
              : undefined,
          host_key_trusted: server.hostKey !== null,
        })),
        tags: (await context.vault.tags(context.turn.actor)).slice(0, MAX_LISTED),
        credentials: listed(credentials, (credential) => credential),
        secrets: listed(secrets, (secret) => secret),
      });
    },
  }),
  defineCopilotTool({
    name: 'list_automations',
    mode: 'RESEARCH',
    label: 'List automations',
    description: 'Lists the automations, with their states, triggers and next runs.',
    parameters: searchable,
    async execute({ search }, context) {
      const where = { OR: inAnyOf(['id', 'title'], search) };
      const rows = await rowsOf(context).automation.findMany({ ...firstRows, where, orderBy: { id: 'asc' } });
      return toJson(listed(rows, automationSummary));
    },
  }),
  defineCopilotTool({
    name: 'read_automation',
    mode: 'RESEARCH',
    label: 'Read automation',
    description: "Gives an automation's settings, and the statuses and run ids of its last ten occurrences.",
    parameters: z.strictObject({ automation_id: z.string() }),
    async execute({ automation_id: id }, context) {
      const automation = await rowsOf(context).automation.findUnique({ where: { id } });
      if (!automation) throw notFound('automation', id);
      const occurrences = await rowsOf(context).occurrence.findMany({
        where: { automationId: id },
        select: { number: true, status: true, runId: true, errorCode: true, startedAt: true },
        orderBy: { number: 'desc' },
        take: 10,
      });
      const definition = parseDefinition(automation.definition);
      return toJson({
        ...automationSummary(automation),
        // Under the names that update_automation takes.
        settings: Object.fromEntries(
          Object.entries({ ...definition, trigger: triggerInputOf(definition.trigger) }).map(
            ([field, value]) => [snakeCase(field), value],
          ),
        ),
        health: (await context.automations.health.reportOf(id)).worst?.health ?? 'OK',
        occurrences,
      });
    },
  }),
];
