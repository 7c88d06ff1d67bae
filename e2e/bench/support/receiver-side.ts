import { once } from 'node:events';
import { createServer } from 'node:http';
import { serveSide } from './side.ts';

let received = 0;
const server = createServer((request, response) => {
  request.resume().on('end', () => {
    received++;
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"ok":true}');
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');

serveSide({ url: async () => `http://127.0.0.1:${server.address().port}/`, received: async () => received });
