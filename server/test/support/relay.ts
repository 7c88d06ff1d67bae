import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Transform } from 'node:stream';

/** A TCP relay to a port of the test's own, which can be cut or made to stall. `onSend` sees what its clients send. */
export async function startRelay(port, { host = '127.0.0.1', onSend = (_chunk) => {}, delayMs = 0 } = {}) {
  const sockets = new Set();
  const fars = new WeakSet();
  const stalled = new WeakSet();
  let state = 'up';
  const server = createServer((near) => {
    const track = (socket) =>
      sockets.add(
        socket
          .setNoDelay()
          .on('error', () => {})
          .on('close', () => sockets.delete(socket)),
      );
    if (state === 'down') return void near.destroy();
    track(near);
    if (state === 'silent') return;
    const far = connect(port, host);
    track(far);
    fars.add(far);
    if (delayMs > 0) near.pipe(delayed(delayMs)).pipe(far).pipe(near);
    else near.pipe(far).pipe(near);
    near.on('data', onSend).on('close', () => far.end());
    far.on('error', () => stalled.has(near) || near.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stall = () => sockets.forEach((socket) => stalled.add(socket.unpipe().pause()));
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    port: server.address().port,
    cut,
    /** Open connections stay open and carry nothing more. New ones work. */
    stall,
    /** The same, and new ones hear nothing either. */
    goSilent() {
      state = 'silent';
      stall();
    },
    /** What clients send still arrives, but they hear nothing more. */
    dropReplies: () => sockets.forEach((socket) => fars.has(socket) && socket.unpipe().resume()),
    goDown() {
      state = 'down';
      cut();
    },
    comeBack: () => void (state = 'up'),
    close() {
      cut();
      server.close();
    },
  };
}

function delayed(ms) {
  return new Transform({
    transform(chunk, _encoding, next) {
      setTimeout(() => this.push(chunk), ms);
      next();
    },
    flush: (done) => void setTimeout(done, ms),
  });
}

/** A relay in front of Postgres, so that only one test's server loses it. */
export async function startDatabaseRelay(databaseUrl, options = {}) {
  const url = new URL(databaseUrl);
  const relay = await startRelay(Number(url.port), { host: url.hostname, ...options });
  url.host = `127.0.0.1:${relay.port}`;
  return { ...relay, url: url.href };
}
