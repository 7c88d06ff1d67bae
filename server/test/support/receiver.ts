import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Gives a server a default webhook channel. `titles` are those of the notices that it has been sent. */
export async function addListeningChannel(api) {
  const titles = [];
  const receiver = createServer((request, response) => {
    void json(request).then(({ title }) => {
      titles.push(title);
      response.end();
    });
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  await api.graphql('mutation ($input: ChannelInput!) { saveChannel(input: $input) { id } }', {
    input: { id: 'hook', kind: 'WEBHOOK', url: `http://127.0.0.1:${receiver.address().port}` },
  });
  return { titles, close: () => void receiver.close() };
}
