import { notFound } from '../../platform/errors.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import { PAGE_INFO } from './api.ts';
import { runAutomation } from './automations.ts';
import { finishRun } from './follow.ts';
import { assignedInputs, completeInputs, inputFieldsOf, type LaunchOptions } from './inputs.ts';
import type { Session } from './session.ts';
import { err, out } from './terminal.ts';

export async function listWorkflows({ api, show }: Session, { search }: { search?: string }): Promise<void> {
  const workflows = await api.list(
    `query ($first: Int, $after: String, $search: String) {
      page: workflows(first: $first, after: $after, search: $search) {
        nodes { id name description folder version nodeCount updatedAt }
        ${PAGE_INFO}
      }
    }`,
    { search },
  );
  show(workflows, () => {
    if (workflows.length === 0)
      return err.line(`No workflows. Add some with \`${watchbillCommand()} workflow apply <file>\`.`);
    out.table(
      ['id', 'name', 'folder', 'version', 'nodes'],
      workflows.map(({ id, name, folder, version, nodeCount }) => [
        id,
        name,
        folder ?? '-',
        `${version}`,
        `${nodeCount}`,
      ]),
    );
  });
}

export async function runWorkflow(session: Session, id: string, options: LaunchOptions): Promise<void> {
  const { api } = session;
  const { workflow, automation } = await api.request(
    `query ($id: ID!) { workflow(id: $id) { id } automation(id: $id) { workflowId prompt } }`,
    { id },
  );
  // An automation made from a prompt shares its id with its workflow, which has nothing to ask without it.
  if (automation && (!workflow || (automation.workflowId === id && automation.prompt))) {
    return runAutomation(session, id, options);
  }
  if (!workflow) throw notFound('workflow or automation', id);

  const fields = await inputFieldsOf(api, id);
  const inputs = await completeInputs(api.url, assignedInputs(options.set ?? [], fields), fields);
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $id: ID!, $inputs: JSON, $input: String) {
      receipt: runWorkflow(commandId: $commandId, workflowId: $id, inputs: $inputs, input: $input) { run { id } }
    }`,
    { id, inputs, input: options.input },
  );
  await finishRun(session, receipt.run.id, options);
}
