import { pathsDownTo } from '../paths.ts';

// The pure decisions about locks: who gets one next, and who must give way in a deadlock.

/** A node that holds a lock, or waits for it. */
export interface Claim {
  runId: string;
  path: string;
  name: string;
  isHeld: boolean;
}

export interface Ruling<Each> {
  granted: Each[];
  /** Each must give up its wait. `circle` has the names of the locks, starting with the one that it wants. */
  deadlocked: { claim: Each; circle: string[] }[];
}

/** `claims` are in the order of asking. */
export function rule<Each extends Claim>(claims: Each[]): Ruling<Each> {
  const byPlace = new Map(claims.map((claim) => [`${claim.runId} ${claim.path}`, claim]));
  const holdersAround = new Map(
    claims.map((claim) => [
      claim,
      pathsAround(claim.path).flatMap((path) => byPlace.get(`${claim.runId} ${path}`) ?? []),
    ]),
  );

  // Nodes inside a holder that take its lock again queue only among themselves.
  const queues = Map.groupBy(claims, (claim) => {
    const lender = holdersAround.get(claim)?.find(({ name }) => name === claim.name);
    return JSON.stringify([claim.name, lender?.runId, lender?.path]);
  });

  const granted: Each[] = [];
  const holderFor = new Map<Each, Each>();
  for (const queue of queues.values()) {
    const holder = queue.find(({ isHeld }) => isHeld) ?? (queue[0] as Each);
    if (!holder.isHeld) granted.push(holder);
    for (const claim of queue) if (claim !== holder) holderFor.set(claim, holder);
  }

  const waiters = claims.filter((claim) => holderFor.has(claim));
  const waitersInside = new Map<Each, Each[]>();
  for (const waiter of waiters)
    for (const holder of holdersAround.get(waiter) ?? [])
      waitersInside.set(holder, [...(waitersInside.get(holder) ?? []), waiter]);

  // A waiter waits for its lock's holder, and a holder for every waiter inside it. The newest in a circle gives way.
  const deadlocked: Ruling<Each>['deadlocked'] = [];
  const waitsFor = (waiter: Each) =>
    (waitersInside.get(holderFor.get(waiter) as Each) ?? []).filter((inner) => holderFor.has(inner));
  for (const waiter of waiters.toReversed()) {
    const circle = holdersAround.get(waiter)?.length ? circleThrough(waiter, waitsFor) : undefined;
    if (!circle) continue;
    deadlocked.push({ claim: waiter, circle: circle.map(({ name }) => name) });
    holderFor.delete(waiter);
  }
  return { granted, deadlocked };
}

/** Nearest first. */
function pathsAround(path: string): string[] {
  return pathsDownTo(path).slice(0, -1).reverse();
}

function circleThrough<Each>(start: Each, next: (each: Each) => Each[]): Each[] | undefined {
  const routes = new Map([[start, [start]]]);
  for (const [each, route] of routes) {
    for (const following of next(each)) {
      if (following === start) return route;
      if (!routes.has(following)) routes.set(following, [...route, following]);
    }
  }
  return undefined;
}
