import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dagreLayout } from './dagre-layout.ts';
import { connectableFrom, diagramOf, NODE_SIZE } from './diagram.ts';
import { neighbourOf, placeAroundStored } from './layout.ts';

const diagram = (ids, pairs, positions = {}) =>
  diagramOf({
    nodes: ids.map((id) => ({ id, kind: 'tool', position: positions[id] })),
    edges: pairs.map(([from, to]) => ({ from, to })),
  });

const diamond = diagram(
  ['s', 'a', 'b', 'constructor'],
  [
    ['s', 'a'],
    ['s', 'b'],
    ['a', 'constructor'],
    ['b', 'constructor'],
  ],
);

test('a half-typed document still gives a diagram', () => {
  const drawn = diagramOf({
    nodes: [null, 'x', { id: 'a', position: { x: 'left' } }, { id: 'a' }, { kind: 'tool' }],
    edges: [{ from: 'a', to: 'gone' }, 7],
  });
  expect(drawn).toMatchObject({ nodes: [{ id: 'a', position: undefined }], edges: [] });
});

test('no edge may close a cycle', () => {
  expect(connectableFrom(diamond, 'a').map(({ id }) => id)).toEqual(['b', 'constructor']);
});

test('arrow keys follow the rows', () => {
  const { positions } = dagreLayout(diamond);
  const [left, right] = ['a', 'b'].sort((x, y) => positions.get(x).x - positions.get(y).x);
  expect(['a', 'b']).toContain(neighbourOf(positions, 's', 'down'));
  expect(neighbourOf(positions, left, 'right')).toBe(right);
  expect(neighbourOf(positions, right, 'down')).toBe('constructor');
  expect(neighbourOf(positions, 's', 'up')).toBeUndefined();
});

test('stored positions win, and no other card overlaps, cycles or not', async () => {
  const ids = Array.from({ length: 10 }, (_, index) => `n${index}`);
  const pairs = fc.array(fc.tuple(fc.constantFrom(...ids), fc.constantFrom(...ids)), { maxLength: 14 });
  await fc.assert(
    fc.property(pairs, fc.constantFrom(...ids), (edges, pinned) => {
      const placed = placeAroundStored(diagram(ids, edges, { [pinned]: { x: 5, y: 7 } }));
      expect(placed.positions.get(pinned)).toEqual({ x: 5, y: 7 });
      for (const { positions } of [placed, dagreLayout(diagram(ids, edges))]) {
        const points = [...positions.values()];
        const overlaps = (a, b) =>
          a !== b && Math.abs(a.x - b.x) < NODE_SIZE.width && Math.abs(a.y - b.y) < NODE_SIZE.height;
        expect(points).toHaveLength(ids.length);
        expect(points.filter((a) => points.some((b) => overlaps(a, b)))).toEqual([]);
      }
    }),
    { seed: 3, numRuns: 60 },
  );
});
