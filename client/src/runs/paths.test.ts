import { expect, test } from 'vitest';
import { isWithin, parentOf, placeInGraph, stablePartOf } from './paths.ts';

test.each([
  ['deploy', '', { graph: '', nodeId: 'deploy' }],
  ['deploy[3]', 'deploy', { graph: '', nodeId: 'deploy' }],
  ['deploy[3]/restart', 'deploy[3]', { graph: 'deploy[3]', nodeId: 'restart' }],
  ['disk/patch[prod/web-1]', 'disk/patch', { graph: 'disk', nodeId: 'patch' }],
])('%s has its parent and its place in a graph', (path, parent, place) => {
  expect(parentOf(path)).toBe(parent);
  expect(placeInGraph(path)).toEqual(place);
});

test('a node is not within another whose id only begins the same', () => {
  expect(['web', 'web[0]', 'web/a', 'web-2'].map((path) => isWithin(path, 'web'))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("a server's path is the same in a re-run, and a map item's may not be", () => {
  expect(stablePartOf('release/deploy[web-1]')).toBe('release/deploy[web-1]');
  expect(stablePartOf('release/each[3]/restart[web-1]')).toBe('release/each');
});
