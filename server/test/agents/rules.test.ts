import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { registryName } from '../../src/agents/mcp/mcp-tool.ts';
import { createAddressGuard, isPublicAddress } from '../../src/agents/outgoing/address-guard.ts';
import { repairTranscript } from '../../src/agents/transcript.ts';

// These tests only classify addresses. Nothing here opens a connection.
describe('the address guard', () => {
  test.each(
    `0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
     198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1
     ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::`.split(/\s+/),
  )('takes %s for private', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
    'takes %s for public',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  test.each([
    ['grafana.internal', 'grafana.internal.', '10.0.0.5', true],
    [' Grafana.Internal ', 'grafana.internal', '10.0.0.5', true],
    ['grafana.internal', 'my.grafana.internal', '10.0.0.5', false],
    ['*.corp.example', 'a.b.corp.example', '10.0.0.5', true],
    ['*.corp.example', 'evilcorp.example', '10.0.0.5', false],
    ['grafana.internal:3000', 'grafana.internal', '10.0.0.5', true],
    ['grafana.internal:9090', 'grafana.internal', '10.0.0.5', false],
    ['10.0.0.5', 'any.name', '10.0.0.5', true],
    ['10.0.0.0/24', 'any.name', '::ffff:10.0.0.5', true],
    ['10.0.0.0/24', 'any.name', '10.0.1.5', false],
    ['10.0.0.0/8', 'any.name', 'fd00::1', false],
    ['fd00::1', 'any.name', 'fd00::1', true],
    ['[fd00::1]:3000', 'any.name', 'fd00::1', true],
    ['*', 'any.name', '10.0.0.5', false],
  ])('with the entry "%s", %s at %s port 3000 is allowed: %s', (entry, hostname, address, allowed) => {
    expect(createAddressGuard([entry])({ hostname, address, port: 3000 })).toBe(allowed);
  });
});

describe('repairing a transcript', () => {
  const ids = ['a', 'b', 'c'];
  const message = fc.oneof(
    fc.record({ role: fc.constant('user'), text: fc.string() }),
    fc.record({
      role: fc.constant('assistant'),
      text: fc.string(),
      calls: fc.subarray(ids.map((id) => ({ id, name: 'set', arguments: {} }))),
    }),
    fc.record({ role: fc.constant('tool'), callId: fc.constantFrom(...ids), text: fc.string() }),
  );

  test('leaves whole pairs, keeps all that was said, and changes nothing the second time', async () => {
    const said = (messages) => messages.filter(({ role, text }) => role !== 'tool' && text);
    const property = fc.asyncProperty(fc.array(message, { maxLength: 20 }), async (transcript) => {
      const repaired = repairTranscript(transcript);
      const expected = repaired
        .filter(({ role }) => role !== 'tool')
        .flatMap(({ role, calls = [] }) => [role, ...calls.map(({ id }) => id)]);
      expect(repaired.map(({ role, callId }) => callId ?? role)).toEqual(expected);
      expect(said(repaired)).toEqual(said(transcript));
      expect(repairTranscript(repaired)).toEqual(repaired);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('keeps real results, and tells the model about a call that has none', () => {
    const calls = ids.slice(0, 2).map((id) => ({ id, name: 'set', arguments: {} }));
    const result = { role: 'tool', callId: 'b', name: 'set', text: '1' };
    expect(repairTranscript([result, { role: 'assistant', text: '', calls }, result])).toMatchObject([
      { role: 'assistant' },
      { callId: 'a', error: { code: 'interrupted' } },
      result,
    ]);
  });
});

test("an MCP tool's name is valid for providers, and stays unique", () => {
  const names = ['a.b', 'a/b', 'a_b', 'x'.repeat(100), `${'x'.repeat(100)}y`].map((name) =>
    registryName('s', name),
  );
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
});
