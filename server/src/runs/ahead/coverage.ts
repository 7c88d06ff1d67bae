// An answer covers the work that lay ahead when it was given. That work is stored with the answer as a set of facts, each
// as a keyed hash. A re-run keeps the answer only if every fact about what it still has to run is in that set.
import pLimit from 'p-limit';
import type { Agents } from '../../agents/agents.ts';
import type { ToolRegistry } from '../../agents/tool.ts';
import type { Library } from '../../library/library.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import type { Database } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, canonicalJson } from '../../platform/json.ts';
import type { Keyring } from '../../vault/keyring.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Vertex } from '../interpreter/graph-rules.ts';
import { definitionOf, incomingOf } from '../launch/carryover.ts';
import { inputsOf } from '../launch/inputs.ts';
import { documentIn } from '../paths.ts';
import { findLogin } from '../targets/find-servers.ts';
import { createWalk, MAX_STEPS, type Standing, type Step } from './steps.ts';

export interface CoverageDeps {
  db: Database;
  keyring: Keyring;
  library: Library;
  vault: Vault;
  agents: Agents;
  tools: ToolRegistry;
}

export interface Coverage {
  /** What to store with an answer to the wait at `path`. */
  of(path: string): Promise<string>;
  /** Names the first thing ahead of the wait that its stored coverage lacks, such as `the server "web-1"`. */
  gapIn(stored: string, path: string): Promise<string | undefined>;
}

interface Fact {
  subject: string;
  digest: string;
}

const DIGEST_LENGTH = 16;

/** `typed` has the passwords that were typed. One that it lacks is taken to be the same. */
export function coverageIn(deps: CoverageDeps, standing: Standing, typed: Record<string, string>): Coverage {
  const { db, keyring, library, vault, agents, tools } = deps;
  const { plan } = standing;
  const walk = createWalk(vault);
  // A fleet must not take every connection to the database.
  const fewAtOnce = pLimit(4);
  const facts = new Map<string, Promise<Fact>>();

  /** Each is read once, however many steps and waits share it. */
  function fact(path: string, subject: string, read: () => unknown): Promise<Fact> {
    const key = `${path} ${subject}`;
    const known = facts.get(key);
    if (known) return known;
    const made = Promise.try(read)
      .catch((error: unknown) => {
        if (error instanceof AppError) return error.code;
        throw error;
      })
      .then((value) => ({
        subject,
        digest: keyring.digest(canonicalJson([key, value])).slice(0, DIGEST_LENGTH),
      }));
    facts.set(key, made);
    return made;
  }

  const secretFact = (name: string, vaults?: string[]) =>
    fact(vaults?.join() ?? '', `the secret "${name}"`, () => vault.revealSecret(name, vaults));

  // A target's revision stands for its address, host key, credential and jump hosts.
  const revisionOf = (name: string, credential?: string, vaults?: string[]) =>
    fact(`${credential}${vaults?.join() ?? ''}`, name, async () => {
      const { revision, login } = await fewAtOnce(() =>
        findLogin(vault.within(vaults), { server: name, credential }),
      );
      return [revision, login?.username];
    });
  const serverFact = (path: string, name: string, credential?: string, vaults?: string[]) =>
    fact(path, `the server "${name}" or its credential`, () => revisionOf(name, credential, vaults));

  const sourceOf = (id: string | undefined) => {
    const script = id === undefined ? undefined : plan.scripts[id];
    return script && [script.language, script.source];
  };

  function* inputFacts({ node, document }: Step): Generator<Promise<Fact>> {
    const reads = library.readsOf(node);
    const names = new Set([...reads.inputs, ...reads.nodes].map(({ name }) => name));
    const isOutermost = document === documentIn(plan);
    for (const input of inputsOf(document).filter(({ id }) => names.has(id) || names.has(null))) {
      // A subgraph's input is otherwise what the subgraph node gives it, and that node is a step too.
      const value = isOutermost ? standing.inputs[input.id] : input.default;
      yield fact(document.id, `the input "${input.id}"`, () => [input.type, value]);
      if (input.type !== 'password') continue;
      const secret = secretReferenceIn(asText(value));
      if (secret) yield secretFact(secret, document.vaults);
      if (isOutermost && Object.hasOwn(typed, input.id))
        yield fact('', `the password "${input.id}"`, () => typed[input.id]);
    }
    for (const { name } of reads.secrets) yield secretFact(name, document.vaults);
    for (const { name } of reads.variables)
      yield fact(document.id, `the variable "${name}"`, () => plan.workflows[document.id]?.variables?.[name]);
  }

  /** A server's variables are its inputs. Its facts are left out, since every probe changes them. */
  function* variableFacts({ node, reaches, server }: Step): Generator<Promise<Fact>> {
    if (!library.readsOf(node).server) return;
    const own = reaches.flatMap(({ servers, field }) => (field ? [] : servers));
    for (const { displayName, tags, vars } of server ? [server, ...own] : own)
      yield fact('', `the variables and tags of "${displayName}"`, () => [vars, tags]);
  }

  async function toolOf(name: string): Promise<unknown> {
    const server = (await tools.find(name))?.mcpServer;
    return (
      server &&
      db.prisma.mcpServer.findUnique({ where: { name: server }, select: { url: true, sealedToken: true } })
    );
  }

  async function agentOf(id: string): Promise<unknown> {
    const { systemPrompt, model, modelKey, ...agent } = await agents.get(db, id);
    const skills = await agents.skills.getMany(db, agent.skills);
    return [
      [systemPrompt, model, modelKey, agent.tools, agent.scripts, agent.scripts.map(sourceOf)],
      skills.map(({ instructions, emits }) => [instructions, emits]),
      await Promise.all([...agent.tools.map(toolOf), ...agent.servers.map((name) => serverFact('', name))]),
    ];
  }

  function* factsOf(step: Step): Generator<Promise<Fact>> {
    const { path, node, vertex, reaches } = step;
    const { script, agent, tool } = node as { script?: string; agent?: string; tool?: string };
    yield fact(path, `the node "${path}"`, () => [definitionOf(node), vertex && incomingOf(vertex)]);
    if (script) yield fact('', `the script "${script}"`, () => sourceOf(script));
    if (agent) yield fact('', `the agent "${agent}"`, () => agentOf(agent));
    if (tool) yield fact('', `the tool "${tool}"`, () => toolOf(tool));
    yield* inputFacts(step);
    for (const { servers, target, field } of reaches) {
      const place = field ? `${path}.${field}` : path;
      for (const { displayName } of servers)
        yield serverFact(place, displayName, target.credential, step.document.vaults);
    }
    yield* variableFacts(step);
  }

  async function factsAfter(path: string): Promise<Fact[] | undefined> {
    const steps = await walk(standing, { path, select: affectedBy });
    if (steps.length >= MAX_STEPS) return undefined;
    return Promise.all(new Set(steps.values().flatMap(factsOf)));
  }

  return {
    of: async (path) => ((await factsAfter(path)) ?? []).map(({ digest }) => digest).join(' '),
    async gapIn(stored, path) {
      const covered = new Set(stored.split(' '));
      const ahead = await factsAfter(path);
      return ahead
        ? ahead.find(({ digest }) => !covered.has(digest))?.subject
        : 'more work than can be compared';
    },
  };
}

/** What two answers to one wait cover together, when the work ahead may have changed between them. */
export function coveredByBoth(first: string, second: string): string {
  return [...new Set(first.split(' ')).intersection(new Set(second.split(' ')))].join(' ');
}

/** All that follows a node, and all that can still feed values to what follows it. */
function affectedBy(holder: Vertex): Set<Vertex> {
  const affected = new Set(holder.outgoing.map(({ to }) => to));
  for (const vertex of affected) for (const { to } of vertex.outgoing) affected.add(to);
  for (const vertex of affected) for (const parent of vertex.parents) affected.add(parent);
  return affected;
}
