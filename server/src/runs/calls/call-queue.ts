// A fixed number of places for calls, shared out by two rules:
// - A free place goes to the waiting run that holds the fewest, so a flood from one run delays no other for long.
// - The last tenth is kept for nodes that hold none. Calls cannot be interrupted, so without it long scripts could
//   take every place, and a short call would have to wait for one of them to end.

export interface Caller {
  run: string;
  /** The same for all items, servers and runs of one node of a workflow. */
  node: string;
}

export interface Turn {
  /** Undefined when there was a place at once. Otherwise it resolves when there is one. */
  readonly waiting: Promise<void> | undefined;
  /** Gives up the place, or the wait for one. Call it once. */
  end(): void;
}

interface Lane extends Caller {
  /** Oldest first. */
  admits: Set<() => void>;
}

export class CallQueue {
  readonly #size: number;
  readonly #reserve: number;
  /** The lane that was served longest ago comes first. */
  readonly #lanes = new Map<string, Lane>();
  readonly #heldByRun = new Map<string, number>();
  readonly #heldByNode = new Map<string, number>();
  #held = 0;

  constructor(size: number) {
    this.#size = size;
    this.#reserve = Math.floor(size / 10);
  }

  get isUnused(): boolean {
    return this.#held === 0;
  }

  join(caller: Caller): Turn {
    // Whoever is waiting cannot take a place now, or they would have it. So this passes nobody over.
    if (this.#hasPlaceFor(caller)) {
      this.#count(caller, 1);
      return { waiting: undefined, end: () => this.#free(caller) };
    }
    const key = laneKeyOf(caller);
    const lane = this.#lanes.get(key) ?? { ...caller, admits: new Set() };
    const { promise: waiting, resolve: admit } = Promise.withResolvers<void>();
    this.#lanes.set(key, lane);
    lane.admits.add(admit);
    const end = () => {
      if (!lane.admits.delete(admit)) this.#free(caller);
      else if (lane.admits.size === 0) this.#lanes.delete(key);
    };
    return { waiting, end };
  }

  #hasPlaceFor({ node }: Caller): boolean {
    return this.#size - this.#held > (this.#heldByNode.has(node) ? this.#reserve : 0);
  }

  #free(caller: Caller): void {
    this.#count(caller, -1);
    for (let lane = this.#nextLane(); lane; lane = this.#nextLane()) {
      const [admit] = lane.admits;
      if (!admit) break;
      lane.admits.delete(admit);
      this.#lanes.delete(laneKeyOf(lane));
      if (lane.admits.size > 0) this.#lanes.set(laneKeyOf(lane), lane);
      this.#count(lane, 1);
      admit();
    }
  }

  #nextLane(): Lane | undefined {
    let next: Lane | undefined;
    let fewest = Infinity;
    for (const lane of this.#lanes.values()) {
      const held = this.#heldByRun.get(lane.run) ?? 0;
      if (held < fewest && this.#hasPlaceFor(lane)) [next, fewest] = [lane, held];
      if (fewest === 0) break;
    }
    return next;
  }

  #count({ run, node }: Caller, change: number): void {
    this.#held += change;
    addTo(this.#heldByRun, run, change);
    addTo(this.#heldByNode, node, change);
  }
}

function laneKeyOf({ run, node }: Caller): string {
  return `${run} ${node}`;
}

function addTo(counts: Map<string, number>, key: string, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count === 0) counts.delete(key);
  else counts.set(key, count);
}
