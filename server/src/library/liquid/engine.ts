import { CaseTag, Context, Drop, type Emitter, evalToken, Liquid, toValueSync } from 'liquidjs';
import type { Json } from '../../platform/json.ts';
import { comparisons, equals, isTruthy } from './comparisons.ts';
import { followPath, type Key } from './fields.ts';
import { installFilters } from './filters.ts';
import { WorkLimit } from './work-limit.ts';

/** In characters and list items, for all that one template makes. */
const MEMORY_LIMIT = 50_000_000;

/** The others read files, or keep state between renders. */
const TAGS = 'if unless case for break continue assign capture raw comment #'.split(' ');

export const liquid: Liquid = new Liquid({
  templates: {},
  strictVariables: true,
  strictFilters: true,
  ownPropertyOnly: true,
  groupedExpressions: true,
  memoryLimit: MEMORY_LIMIT,
  operators: {
    ...comparisons,
    not: (value: unknown) => !isTruthy(value),
    and: (left: unknown, right: unknown) => isTruthy(left) && isTruthy(right),
    or: (left: unknown, right: unknown) => isTruthy(left) || isTruthy(right),
  },
});

/** Compares as `==` does. */
class Case extends CaseTag {
  override *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    const subject = yield this.value.value(context);
    const branch = this.branches.find(({ values }) =>
      values.some((value) => equals(subject, toValueSync(evalToken(value, context)))),
    );
    yield liquid.renderer.renderTemplates(branch?.templates ?? this.elseTemplates, context, emitter);
  }
}

for (const name of Object.keys(liquid.tags)) if (!TAGS.includes(name)) delete liquid.tags[name];
liquid.registerTag('case', Case);
installFilters(liquid);

/** Sees the data that passes through a template. The template's own text is not data. */
export interface Watcher {
  /** The result of each `{{ … }}`. */
  onValue(value: Json): void;
  /** Each use of a filter, which it may apply again to another input. */
  onFilter(input: Json, result: Json, filter: (input: Json) => Json): void;
}

/** Reads paths as templates without any tags do, so that both agree on what is missing and what is nil. */
export class ScopeContext extends Context {
  readonly watcher: Watcher | undefined;

  constructor(scope: object, watcher?: Watcher) {
    super(
      scope,
      liquid.options,
      { sync: true },
      { liquid, renderLimit: new WorkLimit() as unknown as Context['renderLimit'] },
    );
    this.watcher = watcher;
  }

  override _get(path: Parameters<Context['_get']>[0]): ReturnType<Context['_get']> {
    const root: unknown = toValueSync(super._get(path.slice(0, 1)));
    const value = root instanceof Drop ? super._get(path) : followPath(root, path as Key[]);
    return value as ReturnType<Context['_get']>;
  }
}
