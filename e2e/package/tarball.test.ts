import { expect, test } from 'vitest';
import { describeInteractiveCommands } from '../cli/interactive.ts';
import { installFromTarball, serveWith } from './install.ts';
import { describeInstalled } from './installed.ts';

const installed = describeInstalled(installFromTarball);
describeInteractiveCommands(installed);

test(
  "SIGTERM to the README's start command stops the server in the checkout",
  { timeout: 300_000 },
  async () => {
    const { checkout } = installed();
    const server = await serveWith(['npx', '-y', 'pnpm@12', 'start'], `${checkout}/.watchbill`, checkout);
    const { commandLine } = await server.graphql('{ commandLine }');
    expect(await server.close()).toBe(0);
    await expect.poll(server.output).toContain('"msg":"stopped"');
    expect(commandLine).toBe('bin/watchbill');
  },
);
