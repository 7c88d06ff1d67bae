import { z } from 'zod';

export const set = (id, value = id, options = {}) => ({
  id,
  kind: 'tool',
  tool: 'set',
  args: { value },
  ...options,
});
export const fail = (id, options = {}) => ({
  id,
  kind: 'tool',
  tool: 'fail',
  args: { message: `${id} broke` },
  ...options,
});
export const sleep = (id, duration, options = {}) => ({
  id,
  kind: 'tool',
  tool: 'sleep',
  args: { duration },
  ...options,
});
export const ask = (id, options = {}) => ({ id, kind: 'interrupt', message: `${id}?`, ...options });
/** A call to the test's own tool. */
export const probe = (id, name, options = {}) => ({
  id,
  kind: 'tool',
  tool: 'probe',
  args: { name },
  ...options,
});
export const body = ({ id: _id, ...node }) => node;

export const statusesOf = (run) => Object.fromEntries(run.nodes.map((node) => [node.nodeId, node.status]));

/**
 * Gives an app a tool with an outside effect that a test can watch and steer: `calls` lists the names it was called
 * with, names in `broken` fail, and a name passed to `hold` blocks until it is released or aborted.
 */
export function addProbe(app) {
  const calls = [];
  const broken = new Set();
  const gates = new Map();
  app.tools.add({
    name: 'probe',
    description: 'Records a call.',
    parameters: z.object({ name: z.coerce.string() }),
    isRepeatable: () => false,
    async execute({ name }, { signal }) {
      calls.push(name);
      const gate = gates.get(name);
      if (gate) {
        await new Promise((resolve, reject) => {
          signal.addEventListener('abort', () => reject(signal.reason));
          void gate.then(resolve);
        });
      }
      if (broken.has(name))
        await app.tools.find('fail').then((tool) => tool.execute({ message: `${name} broke` }));
      return name;
    },
  });
  return {
    calls,
    broken,
    hold(name) {
      const { promise, resolve } = Promise.withResolvers();
      gates.set(name, promise);
      return resolve;
    },
    reset() {
      calls.length = 0;
      broken.clear();
      gates.clear();
    },
  };
}
