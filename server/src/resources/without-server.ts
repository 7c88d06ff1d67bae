// Checks files with no server, as a pre-commit hook must. Whatever they name and do not hold is taken to exist.
import { outlineOf, type Catalog } from '../library/validation/catalog.ts';
import type { Tool } from '../agents/tool.ts';
import type { WorkflowDocument } from '../library/document.ts';
import type { ServerFitter } from '../library/input-values.ts';
import { type FileProblem, fileProblemsOf, type FileSet, readFiles } from './files.ts';
import { problemOf, type Wanted } from './kind.ts';
import { automation, type AutomationValue } from './kinds/automation.ts';
import { workflow, type WorkflowText } from './kinds/workflow.ts';
import { nodeKinds } from '../runs/nodes/registry.ts';
import { automationTools } from '../automations/automations.ts';
import { findingsIn } from '../library/validation/validate.ts';
import { generalTools } from '../agents/agents.ts';
import { problemsOf } from '../library/validation/problems.ts';
import { readSource } from '../library/validation/source.ts';
import { inputProblems } from '../automations/input-fit.ts';
import { createScriptTools } from '../runs/run-script-tool.ts';
import { automationInputSchema } from '../automations/definition.ts';
import { readStructure } from '../library/validation/structure.ts';
import { triggerOf } from '../automations/trigger.ts';

/** The tools are never called, so they are given nothing to work with. */
const NOTHING = {} as never;
const TOOLS: Tool[] = [
  ...generalTools(NOTHING, NOTHING),
  ...automationTools(NOTHING),
  ...createScriptTools(NOTHING),
];
/** A subgraph may be on the server, and so may an MCP server's tool, whose name has two underscores. */
const MAY_BE_ON_THE_SERVER = /^There is no (workflow "|tool "[^"]*__)/;

const anyServer: ServerFitter = async (name) => ({ value: name });

export async function checkFiles(sets: FileSet[]): Promise<{ count: number; problems: FileProblem[] }> {
  const { wanted, strays } = await readFiles(sets);
  const documents = await checkWorkflows(wanted.filter(({ kind }) => kind === workflow));
  for (const { kind, value, problems } of wanted) {
    if (kind !== automation || !value) continue;
    const {
      workflowId = '',
      workflowVersion,
      inputs = {},
      trigger = { manual: true },
    } = value as AutomationValue;
    const document = !workflowVersion && documents.get(workflowId);
    const misfits = document
      ? await inputProblems(anyServer, { inputs, trigger: triggerOf(trigger, new Date()) }, document)
      : [];
    problems.push(...misfits.map(({ message }) => problemOf(message, 'inputs')));
  }
  return { count: wanted.length, problems: fileProblemsOf(wanted, strays) };
}

/** Adds to their problems, and gives the valid ones by id. */
async function checkWorkflows(wanted: Wanted[]): Promise<Map<string, WorkflowDocument>> {
  const shapes = new Map(nodeKinds.map((shape) => [shape.kind, shape]));
  const drafts = wanted.map((one) => {
    const source = readSource((one.value as WorkflowText).document);
    return { ...one, source, structure: readStructure(source.value, shapes) };
  });
  const outlines = new Map(drafts.map(({ id, structure }) => [id, outlineOf(structure.nodes, shapes)]));
  const catalog: Catalog = {
    automationSchema: automationInputSchema,
    workflow: async (id) => outlines.get(id),
    tool: async (name) => TOOLS.find((tool) => tool.name === name),
    fitServer: () => anyServer,
    resolve: async (_kind, name) => name,
    barrierTo: async () => undefined,
  };
  const documents = new Map<string, WorkflowDocument>();
  for (const { id, source, structure, problems } of drafts) {
    const { findings, checked } = await findingsIn(source, structure, shapes, catalog);
    problems.push(
      ...problemsOf(
        findings.filter(({ message }) => !MAY_BE_ON_THE_SERVER.test(message)),
        source.value,
        source.places,
      ),
    );
    if (problems.length === 0 && checked?.document) documents.set(id, checked.document);
  }
  return documents;
}
