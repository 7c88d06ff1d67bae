import { SYSTEM_ACTOR } from '../access/actor.ts';
import type { WorkflowDocument } from '../library/document.ts';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { agentWorkflow, saveNewWorkflow } from './agent-workflow.ts';
import { checkNew } from './checking.ts';
import type { Deps } from './deps.ts';
import { insertAutomation } from './editing.ts';
import { type FirstBootFile, readFirstBootFile } from './first-boot-file.ts';
import { STARTER_AUTOMATION, STARTER_WORKFLOW } from './starter.ts';

/** All or nothing, and only once: after that the store rules, even when it is empty. */
export async function firstBoot(deps: Deps): Promise<void> {
  if (deps.config.workerOnly) return;
  const source = deps.config.firstBootDocument;
  await deps.db.transaction(async (tx) => {
    // A second process waits here until the first has committed or failed.
    const claimed = await tx.query(
      `INSERT INTO setting (name, value) VALUES ('first-boot', 'true') ON CONFLICT DO NOTHING RETURNING 1`,
    );
    if (claimed.length === 0) return;
    if (source === undefined) {
      await saveNewWorkflow(deps.library, tx, SYSTEM_ACTOR, STARTER_WORKFLOW);
      return add(deps, tx, STARTER_AUTOMATION, { unsaved: [STARTER_WORKFLOW], paused: false });
    }
    await naming('Nothing was imported from the --config file', async () =>
      importFile(deps, tx, readFirstBootFile(source)),
    );
  });
}

async function importFile(deps: Deps, tx: Store, file: FirstBootFile): Promise<void> {
  const agentsById = new Map(file.agents.map((agent) => [agent.id, agent]));
  for (const { id, name, system_prompt: systemPrompt, tools, depends_on } of file.agents) {
    await naming(`agent "${id}"`, async () => {
      const unknown = depends_on.find((other) => !agentsById.has(other));
      if (unknown) throw notFound('agent', unknown);
      await deps.agents.save(tx, SYSTEM_ACTOR, { id, name, systemPrompt, tools });
    });
  }

  const unsaved: WorkflowDocument[] = [];
  for (const { id, name = id, description, agents } of file.workflows) {
    const steps = agents.map((agent) => ({
      id: agent,
      agent,
      name: agentsById.get(agent)?.name,
      after: agentsById.get(agent)?.depends_on.filter((other) => agents.includes(other)) ?? [],
    }));
    const document = agentWorkflow({ id, name, description }, name, steps);
    await naming(`workflow "${id}"`, () => saveNewWorkflow(deps.library, tx, SYSTEM_ACTOR, document));
    unsaved.push(document);
  }

  const entries = [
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
  ];
  for (const { prefix, id, name = id, workflow, agent, input, trigger, enabled } of entries) {
    const asked = {
      id: `${prefix}:${id}`,
      title: name,
      workflowId: workflow,
      agentId: agent,
      prompt: input,
      trigger,
    };
    await naming(`automation "${asked.id}"`, async () => {
      if (workflow && !unsaved.some((document) => document.id === workflow))
        throw notFound('workflow', workflow);
      if (workflow ? agent : !input)
        throw new AppError('invalid_config', 'Give it a `workflow`, or else an `agent` and an `input`.');
      await add(deps, tx, asked, { unsaved, paused: !enabled });
    });
  }
}

async function add(
  deps: Deps,
  tx: Store,
  asked: object,
  { unsaved, paused }: { unsaved: WorkflowDocument[]; paused: boolean },
): Promise<void> {
  await insertAutomation(
    deps,
    tx,
    SYSTEM_ACTOR,
    await checkNew(deps, SYSTEM_ACTOR, asked, { store: tx, unsaved }),
    {
      paused,
    },
  );
}

async function naming(place: string, work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => {
    throw error instanceof AppError ? new AppError('invalid_config', `${place}: ${error.message}`) : error;
  });
}
