import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { Masker } from '../../src/vault/masker.ts';
import { logOf, runToEnd } from '../support/runs.ts';

/** Like `expect.poll`, which tests that run concurrently cannot share. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

/** A workflow of one script node, `s`. */
export const scriptWorkflow = (node) => ({ nodes: [{ id: 's', kind: 'script', ...node }] });

/** Runs one script node, and gives its result. */
export async function runNode(api, node) {
  const run = await runToEnd(api, scriptWorkflow(node));
  return { ...run.node.s, log: (stream) => logOf(api, run.id, { stream }) };
}

/** Runs a script with no run around it. `hooks` are further fields of the request. */
export function runDirectly(ssh, target, source, hooks = {}) {
  const { signal } = new AbortController();
  const request = { source, language: 'sh', env: {}, target, sudo: false, masker: new Masker(), signal };
  return ssh.run({ ...request, beforeStart: async () => {}, onOutput: async () => {}, ...hooks });
}

export function readIn(sshd, name) {
  const path = join(sshd.home, name);
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Waits for a script to write a line of process ids. */
export async function pidsIn(sshd, name) {
  await eventually(() => expect(readIn(sshd, name)).toMatch(/\n$/));
  return readIn(sshd, name).trim().split(' ').map(Number);
}

/** Every process that is still running, as `{ pid, group, command }`. */
export function processes() {
  return execFileSync('ps', ['-eww', '-o', 'pid=,pgid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)/.exec(line))
    .filter(Boolean)
    .map(([, pid, group, command]) => ({ pid: Number(pid), group: Number(group), command }));
}

export const processGroup = (group) => processes().filter((found) => found.group === group);

export const countIn = (text, part) => text.split(part).length - 1;
