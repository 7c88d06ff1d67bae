import { stringify } from 'yaml';
import { want, wantWorkflow } from './files.ts';
import { type FirstBootFile, readFirstBootFile } from './first-boot-file.ts';
import type { ResourceDeps, Wanted } from './kind.ts';
import { agent } from './kinds/agent.ts';
import { automation } from './kinds/automation.ts';
import { saveAll } from './planner.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { STARTER_AUTOMATION, STARTER_WORKFLOW } from './starter.ts';
import { SYSTEM_ACTOR } from '../access/actor.ts';
import { agentWorkflow } from '../automations/agent-workflow.ts';

/** All or nothing, and only once: after that the store rules, even when it is empty. */
export async function firstBoot(deps: ResourceDeps): Promise<void> {
  if (deps.config.workerOnly) return;
  const source = deps.config.firstBootDocument;
  await deps.db.transaction(async (store) => {
    // A second process waits here until the first has committed or failed.
    const claimed = await store.query(
      `INSERT INTO setting (name, value) VALUES ('first-boot', 'true') ON CONFLICT DO NOTHING RETURNING 1`,
    );
    if (claimed.length === 0) return;
    try {
      const wanted =
        source === undefined
          ? [
              await wantWorkflow(stringify(STARTER_WORKFLOW)),
              want(automation, { ...STARTER_AUTOMATION, folder: STARTER_WORKFLOW.folder }),
            ]
          : await wantedIn(readFirstBootFile(source));
      await saveAll({ ...deps, store, actor: SYSTEM_ACTOR }, wanted, ({ kind, id }, { message }) =>
        mistakeIn(kind.name, id, message),
      );
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      throw new AppError('invalid_config', `Nothing was imported from the --config file: ${error.message}`);
    }
  });
}

function mistakeIn(kind: string, id: string, message: string): AppError {
  return new AppError('invalid_config', `${kind} "${id}": ${message}`);
}

async function wantedIn(file: FirstBootFile): Promise<Wanted[]> {
  const agentsById = new Map(file.agents.map((each) => [each.id, each]));
  const agents = file.agents.map(({ id, name, system_prompt: systemPrompt, tools, depends_on }) => {
    const unknown = depends_on.find((other) => !agentsById.has(other));
    if (unknown) throw mistakeIn('agent', id, notFound('agent', unknown).message);
    return want(agent, { id, name, systemPrompt, tools });
  });

  const workflows = file.workflows.map(({ id, name = id, description, agents: members }) => {
    const steps = members.map((member) => ({
      id: member,
      agent: member,
      name: agentsById.get(member)?.name,
      after: agentsById.get(member)?.depends_on.filter((other) => members.includes(other)) ?? [],
    }));
    return wantWorkflow(stringify(agentWorkflow({ id, name, description }, name, steps)));
  });

  const automations = [
    ...file.schedules.map(({ every, ...entry }) => ({
      ...entry,
      prefix: 'sched',
      trigger: { interval: { every } },
    })),
    ...file.proactive.map(({ trigger: { event, cooldown }, ...entry }) => ({
      ...entry,
      prefix: 'pro',
      trigger: { event: { type: event, cooldown } },
    })),
  ].map(
    ({ prefix, name, workflow: workflowId, agent: agentId, input: prompt, trigger, enabled, ...entry }) => {
      const id = `${prefix}:${entry.id}`;
      if (workflowId ? agentId : !prompt)
        throw mistakeIn('automation', id, 'Give it a `workflow`, or else an `agent` and an `input`.');
      return want(automation, {
        id,
        title: name ?? entry.id,
        workflowId,
        agentId,
        prompt,
        trigger,
        paused: !enabled,
      });
    },
  );
  return [...agents, ...(await Promise.all(workflows)), ...automations];
}
