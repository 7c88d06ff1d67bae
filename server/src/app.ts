import { createAccess } from './access/access.ts';
import { createAgents } from './agents/agents.ts';
import { ToolRegistry } from './agents/tool.ts';
import type { Services } from './api/services.ts';
import { createAutomations } from './automations/automations.ts';
import { automationInputSchema } from './automations/definition.ts';
import { createCopilot } from './copilot/copilot.ts';
import { createHealth } from './health/health.ts';
import { createLibrary } from './library/library.ts';
import { createCommands } from './platform/commands.ts';
import type { Config } from './platform/config.ts';
import { openHoldGate } from './platform/hold.ts';
import { openPlatform, type Platform, type PlatformOverrides } from './platform/platform.ts';
import { createWorkerPresence } from './platform/workers.ts';
import { restoreChecks } from './restoring/checks.ts';
import { createHolds } from './restoring/hold.ts';
import { nodeKinds } from './runs/nodes/registry.ts';
import type { RunListener } from './runs/run-request.ts';
import { createScriptTools } from './runs/run-script-tool.ts';
import { createRuns } from './runs/runs.ts';
import { createSignOn } from './sign-on/sign-on.ts';
import { createSsh } from './ssh/ssh.ts';
import { openKeyring } from './vault/keyring.ts';
import { createVault } from './vault/vault.ts';
import { createResources } from './resources/resources.ts';

export interface App extends Services {
  /** Makes this process a worker: at once, or when the hold after a restore is released. */
  startWorker(): void;
  /** Takes no more work, and resolves once the nodes in progress have ended. The API can go on answering. */
  drain(): Promise<void>;
  /** Drains the worker, then lets go of every connection. */
  close(): Promise<void>;
}

/** The composition root. */
export async function openApp(config: Config, overrides: PlatformOverrides = {}): Promise<App> {
  const { close: closePlatform, ...platform } = await openPlatform(config, overrides);
  const [services, gate] = await Promise.all([wire(platform), openHoldGate(platform)]).catch(
    async (error: unknown) => {
      await closePlatform();
      throw error;
    },
  );
  const { access, agents, runs, automations, copilot, ssh, health, signOn } = services;
  const background = [access, signOn, runs, automations, copilot].flatMap((part) => part.background);
  background.push(createWorkerPresence(platform));
  const inEveryProcess = [platform.clock, ...automations.delivery, ...health.background];
  gate.start(inEveryProcess);
  async function drain(): Promise<void> {
    await gate.stop();
    await Promise.all(background.map((work) => work.stop()));
  }
  return {
    ...services,
    startWorker: () => gate.start(background),
    drain,
    async close() {
      await drain();
      await Promise.all(inEveryProcess.map((work) => work.stop()));
      await Promise.all([ssh.close(), agents.close()]);
      await closePlatform();
    },
  };
}

async function wire(platform: Platform): Promise<Services> {
  const keyring = await openKeyring(platform);
  const commands = createCommands(platform.db, keyring.digest);
  // Higher parts fill these two in, which is how lower parts reach them.
  const tools = new ToolRegistry();
  const listeners: RunListener[] = [];
  const base = { ...platform, keyring, commands, tools };

  const access = await createAccess(base);
  const vault = await createVault(base);
  const withVault = { ...base, vault };
  const ssh = createSsh(withVault);
  const agents = await createAgents(withVault);
  const library = await createLibrary({
    ...withVault,
    agents,
    nodeShapes: nodeKinds,
    automationSchema: automationInputSchema,
  });
  const belowRuns = { ...withVault, access, ssh, agents, library };
  const runs = await createRuns({
    ...belowRuns,
    nodeKinds,
    listeners,
    presetsOf: (automationId) => automations.presetsOf(automationId),
    earlierTurns: (occurrenceId) => automations.earlierTurns(occurrenceId),
  });
  const automations = await createAutomations({ ...belowRuns, runs });
  const resources = createResources({ ...belowRuns, runs, automations });
  const copilot = await createCopilot({ ...belowRuns, runs, automations, resources });
  const signOn = createSignOn({ ...base, agents });

  tools.add(...agents.tools, ...createScriptTools(belowRuns), ...automations.tools);
  listeners.push(automations.runListener, copilot.runListener);
  await resources.firstBoot();
  return {
    ...belowRuns,
    runs,
    automations,
    resources,
    copilot,
    health: createHealth({ ...platform, runs, automations }, [...restoreChecks(platform), ...signOn.checks]),
    signOn,
    holds: createHolds({ ...platform, automations, copilot }),
  };
}
