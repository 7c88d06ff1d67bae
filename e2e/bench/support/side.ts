import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Starts one side of a comparison in its own process, so that neither pays for the other's memory or timers. */
export async function startSide(file, databaseUrl) {
  const child = fork(new URL(file, import.meta.url), [databaseUrl]);
  const died = once(child, 'exit').then(() => Promise.reject(new Error(`${file} ended early`)));
  died.catch(() => {});
  const reply = async () => (await Promise.race([once(child, 'message'), died]))[0];
  await reply();
  return {
    pid: child.pid,
    call(name, ...args) {
      child.send({ name, args });
      return reply();
    },
    async stop() {
      child.send({ name: 'stop', args: [] });
      await died.catch(() => {});
    },
  };
}

export function serveSide(operations) {
  process.on('disconnect', () => process.exit());
  process.on('message', ({ name, args }) => {
    if (name === 'stop') process.exit();
    void operations[name](...args).then((result) => process.send(result ?? null));
  });
  process.send('ready');
}
