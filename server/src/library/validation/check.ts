import { EVERY_VAULT, vaultOf } from '../../access/reach.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, isJsonObject } from '../../platform/json.ts';
import { valueAt } from '../../platform/parse.ts';
import type { Resource, ResourceKind } from '../../platform/usage.ts';
import type { NodeBody, WorkflowDocument } from '../document.ts';
import type { FieldPath, InputDeclaration } from '../node-shape.ts';
import { secretReferenceIn } from '../templates.ts';
import {
  checkSubgraphInputs,
  checkToolCall,
  nestingCheck,
  objectionToFit,
  objectionToValue,
  type WrittenValue,
} from './calls.ts';
import type { Catalog } from './catalog.ts';
import { objectionToTest } from './dead-tests.ts';
import { type Facts, factsOf } from './facts.ts';
import { ancestryOf } from './graph.ts';
import { type Finding, listOf, type Report } from './problems.ts';
import { objectionTo, type Visible } from './references.ts';
import { parseReporting, type Shapes, type Structure } from './structure.ts';

export interface Checked {
  /** With defaults filled in. Whole only when there are no findings. */
  document: WorkflowDocument;
  findings: Finding[];
  /**
   * Tests that can never pass, and servers outside their input's tag. They stop a save but not a run, since the rest of
   * a stored workflow still works.
   */
  saveOnly: Finding[];
  uses: Resource[];
  /** The `vault/name` of each variable that it reads, by the name that it writes. */
  variables: Map<string, string>;
}

/** Without `body` and `facts` when the node's own fields are too broken to read. */
interface Entry {
  index: number;
  id: string | undefined;
  body?: NodeBody;
  facts?: Facts;
}

/** The one validator: every rule about a document's content, whether it came as text or as data. */
export async function checkDocument(
  structure: Structure,
  shapes: Shapes,
  catalog: Catalog,
): Promise<Checked> {
  const { value, header, nodes, edges } = structure;
  const findings = [...structure.findings];
  const report: Report = (path, message) => void findings.push({ path, message });
  const misread = new Set(findings.map(({ path }) => path.join()));
  const entries: Entry[] = nodes.map((node) => ({ ...node, facts: node.body && factsOf(node.body, shapes) }));

  const byId = new Map<string, Entry>();
  const inputs = new Map<string, InputDeclaration | undefined>();
  for (const entry of entries) {
    const { id, index, facts } = entry;
    if (id === undefined) continue;
    if (byId.has(id)) report(['nodes', index, 'id'], `Duplicate id: an earlier node is also called "${id}".`);
    else byId.set(id, entry);
    if (facts ? facts.input : valueAt(value, ['nodes', index, 'kind']) === 'input')
      inputs.set(id, facts?.input);
  }
  checkEdges(edges, byId, report);
  const ancestry = ancestryOf([...byId.keys()], edges);
  checkCycles(edges, ancestry.cycles, report);

  const uses = new Map<string, Resource>();
  const use = (kind: ResourceKind, id: string) => void uses.set(`${kind} ${id}`, { kind, id });
  const variables = new Map<string, string>();
  const objectionToNesting = nestingCheck(header.id, catalog);

  const { vaults } = header;
  const whereSought = vaults ? ` This workflow's vaults are: ${listOf(vaults) || 'none'}.` : '';

  async function mayUse(resource: Resource, field: FieldPath, report: Report): Promise<boolean> {
    const barrier = await catalog.barrierTo(resource);
    if (barrier) report(field, barrier);
    return !barrier;
  }

  async function checkExists(kind: ResourceKind, name: string, field: FieldPath, report: Report) {
    const found = await catalog.resolve(kind, name, vaults);
    if (found instanceof AppError)
      report(field, found.message + (vaultOf({ kind, id: name }) ? whereSought : ''));
    else if (await mayUse({ kind, id: found }, field, report)) use(kind, found);
    if (kind === 'variable' && typeof found === 'string') variables.set(name, found);
  }

  const saveOnly: Finding[] = [];

  async function checkValue({ value, input, field }: WrittenValue, report: Report, at: FieldPath = []) {
    const objection = objectionToValue(value, input);
    const secret = input.type === 'password' && secretReferenceIn(asText(value));
    if (objection) report(field, objection);
    else if (secret) await checkExists('secret', secret, field, report);
    else if (input.type === 'server' && input.withinTag) {
      const fit = await catalog.fitServer(vaults)(asText(value), input);
      const message = objectionToFit(fit);
      if (message) saveOnly.push({ path: [...at, ...field], message });
      if ('value' in fit) await checkExists('server', asText(fit.value), field, report);
    }
  }

  async function checkNode(
    { undoes }: NodeBody,
    facts: Facts,
    visible: Visible,
    at: FieldPath,
    report: Report,
  ) {
    for (const { field, message } of facts.problems) report(field, message);
    if (undoes !== undefined && !visible.isAncestor(undoes)) {
      report(['undoes'], `\`undoes\` must name an ancestor of this node, and "${undoes}" is not one.`);
    }
    if (facts.input?.default !== undefined)
      await checkValue({ value: facts.input.default, input: facts.input, field: ['default'] }, report, at);
    for (const { kind, name, field } of facts.uses) await checkExists(kind, name, field, report);
    if (facts.picksServers) for (const vault of vaults ?? [EVERY_VAULT.id]) use('vault', vault);
    for (const call of facts.toolCalls) {
      await mayUse({ kind: 'tool', id: call.name }, [...call.at, 'tool'], report);
      const tool = await catalog.tool(call.name);
      if (tool) checkToolCall(call, tool, report);
      else report([...call.at, 'tool'], `There is no tool "${call.name}".`);
      use('tool', call.name);
    }
    for (const call of facts.subgraphs) {
      if (!(await mayUse({ kind: 'workflow', id: call.name }, [...call.at, 'workflow'], report))) continue;
      const child = await catalog.workflow(call.name);
      const objection = await objectionToNesting(call.name);
      if (objection || !child)
        report([...call.at, 'workflow'], objection ?? `There is no workflow "${call.name}".`);
      for (const written of child ? checkSubgraphInputs(call, child, report) : [])
        await checkValue(written, report, at);
      use('workflow', call.name);
    }
    // Last, because the calls above settle which fields may hold secrets.
    for (const read of facts.reads) {
      const objection = objectionTo(read, visible);
      if (objection) report(read.field, objection);
      else if (read.path[0] === 'secrets')
        await checkExists('secret', String(read.path[1]), read.field, report);
      else if (read.path[0] === 'vars')
        await checkExists('variable', String(read.path[1]), read.field, report);
    }
  }

  for (const { index, id = '', body, facts } of entries) {
    if (!body || !facts) continue;
    const visible: Visible = {
      inputs,
      hasNode: (other) => byId.has(other),
      isAncestor: (other) => ancestry.isAncestor(other, id),
    };
    const said = new Set<string>();
    await checkNode(body, facts, visible, ['nodes', index], (field, message) => {
      const path = ['nodes', index, ...field];
      const key = `${path.join()} ${message}`;
      // A field that could not be read was left out, and must not also be called missing.
      if (!misread.has(path.join()) && !said.has(key)) report(path, message);
      said.add(key);
    });
  }

  if (header.automationDefaults) {
    parseReporting(catalog.automationSchema, header.automationDefaults, ['automationDefaults'], report);
  }
  const prefilled = header.automationDefaults?.inputs;
  for (const [name, written] of Object.entries(isJsonObject(prefilled) ? prefilled : {})) {
    const field = ['automationDefaults', 'inputs', name];
    const input = inputs.get(name);
    if (input) await checkValue({ value: written, input, field }, report);
    else if (!inputs.has(name)) report(field, `There is no input "${name}".`);
  }

  const deadTests = entries.flatMap(({ index, facts }) =>
    (facts?.reads ?? []).flatMap((read) => {
      const message = objectionToTest(read, (id) => byId.get(id)?.facts);
      return message ? { path: ['nodes', index, ...read.field], message } : [];
    }),
  );

  const document = {
    ...header,
    nodes: entries.map(({ id, body }) => ({ id, ...body })),
    edges: edges.map(({ index, ...edge }) => edge),
  };
  return {
    document: document as WorkflowDocument,
    findings,
    saveOnly: [...saveOnly, ...deadTests],
    uses: [...uses.values()],
    variables,
  };
}

/** Reports each edge that lies on a cycle, since removing one of those is the cure. */
function checkCycles(edges: Structure['edges'], cycles: string[][], report: Report): void {
  const cycleOf = new Map(cycles.flatMap((cycle) => cycle.map((id) => [id, cycle] as const)));
  for (const { index, from, to } of edges) {
    const cycle = cycleOf.get(from);
    if (!cycle || cycle !== cycleOf.get(to)) continue;
    report(
      ['edges', index],
      `The edge from "${from}" to "${to}" is on a cycle through ${listOf(cycle)}. Remove one of its edges.`,
    );
  }
}

function checkEdges(edges: Structure['edges'], byId: Map<string, Entry>, report: Report): void {
  const seen = new Set<string>();
  for (const { index, from, to, label } of edges) {
    const at = ['edges', index];
    if (!byId.has(from)) report([...at, 'from'], `The edge starts at "${from}", but there is no such node.`);
    if (!byId.has(to)) report([...at, 'to'], `The edge leads to "${to}", but there is no such node.`);
    const key = JSON.stringify([from, to, label]);
    if (seen.has(key)) report(at, `The edge from "${from}" to "${to}" is written twice.`);
    seen.add(key);

    const facts = byId.get(from)?.facts;
    if (facts?.branches && !facts.branches.includes(label ?? '')) {
      const fault =
        label === undefined ? `An edge from "${from}" needs a label` : `"${from}" has no branch "${label}"`;
      report([...at, 'label'], `${fault}. Its branches are: ${listOf(facts.branches)}.`);
    } else if (facts && !facts.branches && label !== undefined) {
      report([...at, 'label'], `The label "${label}" has no branch: "${from}" is not a conditional.`);
    }
  }
}
