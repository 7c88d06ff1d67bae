// Judges a trial from the file that the scripts wrote and from what the clients were told. It imports no product code.
import { isLeftWaiting } from './clients.ts';
import { AT_MOST_ONCE, FILE_LINES, REPEATABLE } from './workload.ts';

const TAKEOVER_LIMIT_MS = 20_000;
const ENDINGS = ['SUCCEEDED', 'FAILED', 'SKIPPED', 'CANCELLED'];
/** The only failure that a fault may cause. */
const UNKNOWN = 'outcome_unknown';

const nodesOf = (run) => [...run.nodes, ...run.nodesAt.nodes, ...run.guarded.nodes];

export function check(trial) {
  const effects = trial.effects
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([key, what, at, pid]) => ({ key, what, at: Number(at), pid }));
  return [
    ...commandsTookEffectOnce(trial),
    ...runsSettled(trial),
    ...trial.stalled,
    ...nodesRanOnce(trial, effects),
    ...schedulesKeptTheirGrids(trial, effects),
    ...locksHadOneHolder(trial, effects),
    ...filesAreWhole(trial, effects),
    ...subscribersSawEverything(trial),
    ...unknownOutcomesHadCause(trial),
    ...cancelsCleanedUp(trial, effects),
    ...takeoversWereQuick(trial),
    ...trial.injected.flatMap(({ violation }) => violation ?? []),
  ];
}

function* takeoversWereQuick({ delays, injected }) {
  if (delays.length === 0 && injected.some(({ losesWorker }) => losesWorker))
    yield 'workers were lost, but no takeover was seen';
  for (const ms of delays) if (ms > TAKEOVER_LIMIT_MS) yield `a takeover took ${ms} ms`;
}

function* unknownOutcomesHadCause({ runs, injected }) {
  const losses = injected.filter(({ losesWorker }) => losesWorker);
  for (const run of runs) {
    const unknown = nodesOf(run).filter(
      ({ path, error }) => error?.code === UNKNOWN && !['each', 'guarded'].includes(path),
    );
    if (run.error?.code === UNKNOWN && unknown.length === 0)
      yield `${run.id} has an unknown outcome, but none of its nodes`;
    for (const { path, startedAt, finishedAt } of unknown) {
      const name = `${run.inputs.key} ${path}`;
      if (!AT_MOST_ONCE.test(path)) yield `${name} could have run again, but its outcome is unknown`;
      if (!losses.some(({ from, to }) => Date.parse(startedAt) <= to && Date.parse(finishedAt) >= from))
        yield `${name} has an unknown outcome, though no worker was lost while it ran`;
    }
  }
}

function* cancelsCleanedUp({ runs }, effects) {
  const effectsByKey = Map.groupBy(effects, ({ key }) => key);
  for (const { inputs, nodes } of runs.filter(({ workflowId }) => workflowId === 'cancelled')) {
    const done = (effectsByKey.get(inputs.key) ?? []).map(({ what }) => what).join();
    const isUnknown = nodes.some(({ path, error }) => path === 'tidy' && error?.code === UNKNOWN);
    if (done === 'once' && !isUnknown) yield `${inputs.key} was cancelled, and never cleaned up`;
    if (done === 'tidy,once') yield `${inputs.key} went on after its cleanup`;
  }
}

function* commandsTookEffectOnce({ launches, answers, runs }) {
  const runsByKey = Map.groupBy(runs, (run) => run.inputs.key);
  for (const { key, runIds } of launches) {
    const made = (runsByKey.get(key) ?? []).map((run) => run.id);
    if (made.length !== 1 || runIds.some((id) => id !== made[0])) {
      yield `${key} was acknowledged as ${runIds.join()}, but its runs are [${made.join()}]`;
    }
  }
  const runsById = new Map(runs.map((run) => [run.id, run]));
  for (const { runId, value } of answers) {
    const { output } = runsById.get(runId);
    if (output !== `Go?\n\n${value}`)
      yield `${runId} was answered ${value}, but gave ${JSON.stringify(output)}`;
  }
}

function* runsSettled({ runs }) {
  for (const { id, workflowId, status, waits, inputs, error } of runs) {
    const wanted = workflowId === 'cancelled' ? 'CANCELLED' : 'SUCCEEDED';
    const isWaiting = status === 'WAITING' && waits.length === 1 && isLeftWaiting(inputs.key);
    if (status !== wanted && !isWaiting && error?.code !== UNKNOWN) {
      yield `${id} is ${status} ${error?.message ?? ''}`;
    }
  }
}

function* nodesRanOnce({ runs }, effects) {
  const effectsByNode = Map.groupBy(effects, ({ key, what }) => `${key} ${what}`);
  for (const run of runs.filter(({ workflowId }) => workflowId !== 'tick')) {
    const scripts = [...run.nodes, ...run.nodesAt.nodes].filter(({ path }) =>
      /^(once|again|last|tidy|post|agent|each\[)/.test(path),
    );
    for (const { path, status, finishedAt } of scripts) {
      const name = `${run.inputs.key} ${path}`;
      const ran = effectsByNode.get(name) ?? [];
      if (ran.length > 1 && !REPEATABLE.includes(path))
        yield `${name} is not repeatable, and ran ${ran.length} times`;
      if (status === 'SUCCEEDED' && ran.length === 0) yield `${name} succeeded, but never ran`;
      if (status === 'SUCCEEDED' && ran.some(({ at }) => at > Date.parse(finishedAt)))
        yield `${name} ran after it had finished`;
      if (['PENDING', 'SKIPPED'].includes(status) && ran.length > 0) yield `${name} is ${status}, but ran`;
    }
  }
}

function* schedulesKeptTheirGrids({ automations }, effects) {
  for (const { id, everyMs, occurrences } of automations) {
    for (const [index, occurrence] of occurrences.entries()) {
      const before = occurrences[index - 1];
      const name = `${id} #${occurrence.number}`;
      if (occurrence.number !== index + 1) yield `${name} is out of sequence`;
      if (!before) continue;
      const ticks = (Date.parse(occurrence.dueAt) - Date.parse(before.dueAt)) / everyMs;
      if (ticks !== occurrence.missedTicks + 1)
        yield `${name} came ${ticks} ticks on, but counts ${occurrence.missedTicks} missed`;
      if (occurrence.runs[0]?.startedAt < before.runs.at(-1)?.finishedAt)
        yield `${name} started before the last one ended`;
    }
    const marks = effects.filter(({ key }) => key === id);
    const runCount = occurrences.flatMap(({ runs }) => runs).length;
    if (marks.filter(({ what }) => what === 'begin').length > runCount)
      yield `${id} ran more scripts than runs`;
    for (const [index, { what, pid }] of marks.entries()) {
      if (what === 'end' && marks[index - 1].pid !== pid) yield `${id} overlapped itself on the server`;
    }
  }
}

function* locksHadOneHolder({ locks, lockCount, runs }, effects) {
  for (const { name } of locks) yield `the lock ${name} is stuck`;
  const marks = effects.filter(({ what }) => what === 'take' || what === 'leave');
  if (marks.length === 0) yield 'no lock was ever taken';
  for (const [lock, own] of Map.groupBy(marks, ({ key }) => key)) {
    for (const [index, { what, pid }] of own.entries())
      if (what === 'leave' && own[index - 1].pid !== pid) yield `${lock} had two holders on the server`;
  }
  // From the start of the first node inside it to the end of the last.
  const spans = runs.flatMap(({ inputs, guarded: { nodes } }) => {
    const times = nodes
      .flatMap(({ startedAt, finishedAt }) => [startedAt, finishedAt])
      .filter(Boolean)
      .map((at) => Date.parse(at));
    return times.length > 0 ? [{ key: inputs.key, from: Math.min(...times), to: Math.max(...times) }] : [];
  });
  for (const own of Map.groupBy(
    spans.sort((a, b) => a.from - b.from),
    ({ key }) => key.slice('run-'.length) % lockCount,
  ).values()) {
    for (const [index, { key, from }] of own.entries())
      if (from < own[index - 1]?.to) yield `${key} had its lock before ${own[index - 1].key} had let go`;
  }
}

function* filesAreWhole({ files }, effects) {
  for (const { key } of effects.filter(({ what }) => what === 'torn')) yield `${key} was seen half written`;
  for (const [name, text] of Object.entries(files)) {
    const lines = text.trimEnd().split('\n');
    if (name.startsWith('.')) yield `${name} was left behind`;
    else if (lines.length !== FILE_LINES || lines[0] !== lines.at(-1)) yield `${name} is half written`;
  }
}

function* subscribersSawEverything({ subscriptions, expectedSubscriptions, runs }) {
  if (subscriptions.length !== expectedSubscriptions) {
    yield `only ${subscriptions.length} of ${expectedSubscriptions} subscriptions reached their end`;
  }
  const runsById = new Map(runs.map((run) => [run.id, run]));
  for (const { runId, events } of subscriptions) {
    const { lastSeq, status } = runsById.get(runId);
    if (events.length !== lastSeq || events.some(({ seq }, index) => seq !== index + 1)) {
      yield `a subscriber to ${runId} saw [${events.map(({ seq }) => seq).join()}] of ${lastSeq} events`;
    }
    if (events.at(-1)?.runStatus !== status)
      yield `${runId} is ${status}, but its subscriber was told otherwise`;
    const ended = events.filter((event) => ENDINGS.includes(event.nodeStatus)).map(({ path }) => path);
    if (new Set(ended).size < ended.length) yield `a node of ${runId} ended twice`;
  }
}
