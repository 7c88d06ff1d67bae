// Run as a program, so that its work is on neither side's event loop: `delaying-relay.ts <one-way ms> <host:port>…`.
// It prints the ports that it listens on, one for each address.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const [delayMs, ...addresses] = process.argv.slice(2);

function carry(from, to) {
  from.setNoDelay().on('error', () => to.destroy());
  from.on('data', (chunk) => setTimeout(() => to.write(chunk), Number(delayMs)));
  from.on('end', () => setTimeout(() => to.end(), Number(delayMs)));
}

const ports = [];
for (const address of addresses) {
  const [host, port] = address.split(':');
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ host, port: Number(port), allowHalfOpen: true });
    carry(near, far);
    carry(far, near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  ports.push(server.address().port);
}
console.log(JSON.stringify(ports));
