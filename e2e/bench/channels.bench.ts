// An urgent notice on a healthy channel, while another channel is silent and has a backlog.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { createAutomation, runNow, runOnce, tool } from '../../server/test/support/automations.ts';
import { startWithBystander } from './support/bystander.ts';
import { millis, timed, whole } from './support/figures.ts';

export async function measure() {
  const arrivals = new EventEmitter();
  const receiver = createServer((request, response) => {
    if (request.url !== '/silent') response.end();
    arrivals.emit(request.url);
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  await using server = await startWithBystander();

  async function notifying(channel, count) {
    await server.graphql('mutation ($input: ChannelInput!) { saveChannel(input: $input) { id } }', {
      input: {
        id: channel,
        kind: 'WEBHOOK',
        isDefault: false,
        url: `http://127.0.0.1:${receiver.address().port}/${channel}`,
      },
    });
    const items = Array.from({ length: count }, (_, index) => `Notice ${index}`);
    const body = tool(undefined, 'notify', { title: '{{ item }}' });
    return createAutomation(server, {
      workflow: { nodes: [{ id: 'all', kind: 'map', items, body }] },
      channels: [channel],
    });
  }

  async function untilDelivered(channel, count) {
    const id = await notifying(channel, count);
    let left = count;
    const all = new Promise((resolve) => arrivals.on(`/${channel}`, () => --left === 0 && resolve()));
    return timed(() => Promise.all([runNow(server, id), all]));
  }

  const { value: urgentMs, rows } = await server.beside('A silent channel with 200 notices', async () => {
    await runOnce(server, await notifying('silent', 200));
    return untilDelivered('urgent', 1);
  });
  const bursts = [];
  for (const count of [200, 2000]) {
    const ms = await untilDelivered(`burst-${count}`, count);
    bursts.push({ work: `${whole(count)} notices made and sent to one channel, in order`, ours: millis(ms) });
  }
  receiver.closeAllConnections();
  receiver.close();
  return [
    ...rows,
    {
      work: 'An urgent notice on another channel, from Run now',
      ours: millis(urgentMs),
      target: '2 s',
      met: urgentMs < 2000,
    },
    ...bursts,
  ];
}
