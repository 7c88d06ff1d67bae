/** `set` nodes in a row, each reading the one before. */
export function chainOf(length, size = 5) {
  const ids = Array.from({ length }, (_, index) => `n${index}`);
  const valueOf = (index) => (index === 0 ? 'x'.repeat(size) : `{{ nodes.${ids[index - 1]}.output }}`);
  return {
    nodes: ids.map((id, index) => ({ id, kind: 'tool', tool: 'set', args: { value: valueOf(index) } })),
    edges: ids.slice(1).map((to, index) => ({ from: ids[index], to })),
  };
}

export function mapOf(concurrency) {
  const body = { kind: 'tool', tool: 'set', args: { value: '{{ item }}' } };
  return {
    nodes: [
      { id: 'items', kind: 'input', type: 'json' },
      { id: 'each', kind: 'map', items: '{{ inputs.items }}', concurrency, body },
    ],
  };
}

export function postsOf(length, url) {
  const { nodes, edges } = chainOf(length);
  const post = ({ id }, step) => ({
    id,
    kind: 'tool',
    tool: 'http_request',
    args: { url, method: 'POST', body: { step } },
  });
  return { nodes: nodes.map(post), edges };
}
