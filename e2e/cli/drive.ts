import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { cleanEnvironment } from '../../server/test/support/server-process.ts';

export const KEYS = { enter: '\r', down: '\x1B[B', interrupt: '\x03' };

const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Runs `command`, a program with its first arguments, as a person or a script would. */
export function cliDriver(command, defaults) {
  function start(words, { env = {}, cwd = defaults.cwd } = {}) {
    const { CI, NO_COLOR, FORCE_COLOR, ...inherited } = cleanEnvironment();
    const child = spawn(words[0], words.slice(1), { cwd, env: { ...inherited, ...defaults.env, ...env } });
    const seen = { stdout: '', stderr: '' };
    for (const name of Object.keys(seen))
      child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
    const kill = () => child.kill();
    process.on('exit', kill);
    const done = once(child, 'close').then(([code]) => {
      process.off('exit', kill);
      return { code, ...seen };
    });
    return { child, seen, done };
  }

  /** With pipes for all three streams. `done` gives the exit code and the output. */
  function launch(args, { stdin = '', ...options } = {}) {
    const started = start([...command, ...args], options);
    started.child.stdin.on('error', () => {}).end(stdin);
    return started;
  }

  return {
    launch,
    run: (args, options) => launch(args, options).done,
    async json(args, options) {
      const { stdout, stderr } = await launch([...args, '--json'], options).done;
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    /** On a real pseudo-terminal, which util-linux's `script` provides. */
    terminal(args) {
      const line = `stty cols 200 rows 50; exec ${[...command, ...args].map(quoted).join(' ')}`;
      const { child, seen, done } = start(['script', '--quiet', '--return', '--command', line, '/dev/null'], {
        env: { TERM: 'xterm-256color', SHELL: '/bin/sh' },
      });
      let position = 0;
      const unread = () => stripVTControlCharacters(seen.stdout).slice(position);
      async function see(text) {
        await expect.poll(unread).toContain(text);
        position += unread().indexOf(text) + text.length;
      }
      return {
        done,
        see,
        /** Waits for a prompt, then types. */
        async answer(prompt, ...keys) {
          await see(prompt);
          child.stdin.write(keys.join(''));
        },
      };
    },
  };
}
