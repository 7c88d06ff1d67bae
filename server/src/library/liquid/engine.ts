import {
  CaseTag,
  Context,
  Drop,
  type Emitter,
  evalToken,
  type FilterImplOptions,
  Liquid,
  toValueSync,
} from 'liquidjs';
import { comparisons, equals, isTruthy, textOf } from './comparisons.ts';
import { followPath, type Key } from './fields.ts';

const RENDER_LIMIT_MS = 1000;
/** In characters and list items, for all that one template makes. */
const MEMORY_LIMIT = 50_000_000;

/** The others read files, or keep state between renders. */
const TAGS = 'if unless case for break continue assign capture raw comment #'.split(' ');
/** Liquid would hand these an object as `[object Object]`, and a list as its items run together. */
const TEXT_FILTERS = `append prepend upcase downcase capitalize strip lstrip rstrip strip_newlines replace replace_first
  replace_last remove remove_first remove_last split truncate truncatewords escape url_encode base64_encode sha256`;

export const liquid: Liquid = new Liquid({
  templates: {},
  strictVariables: true,
  strictFilters: true,
  ownPropertyOnly: true,
  groupedExpressions: true,
  // Every worker must render the same text, wherever it runs.
  timezoneOffset: 0,
  locale: 'en-US',
  renderLimit: RENDER_LIMIT_MS,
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

function withArguments(name: string, adapt: (values: unknown[]) => unknown[]): void {
  const filter = liquid.filters[name] as Extract<FilterImplOptions, Function>;
  liquid.registerFilter(name, function (...values: unknown[]) {
    return filter.apply(this, adapt(values) as [unknown]) as unknown;
  });
}

const asJsonText = (value: unknown) => (typeof value === 'object' && value !== null ? textOf(value) : value);

for (const name of Object.keys(liquid.tags)) if (!TAGS.includes(name)) delete liquid.tags[name];
liquid.registerTag('case', Case);
// These evaluate a string as an expression, which would hide its references from validation and could expand data.
for (const name of Object.keys(liquid.filters)) if (name.endsWith('_exp')) delete liquid.filters[name];
for (const name of TEXT_FILTERS.split(/\s+/)) withArguments(name, (values) => values.map(asJsonText));
withArguments('join', ([list, ...rest]) => [Array.isArray(list) ? list.map(asJsonText) : list, ...rest]);

/** Reads paths as templates without any tags do, so that both agree on what is missing and what is nil. */
export class ScopeContext extends Context {
  constructor(scope: object) {
    super(scope, liquid.options, { sync: true }, { liquid });
  }

  override _get(path: Parameters<Context['_get']>[0]): ReturnType<Context['_get']> {
    const root: unknown = toValueSync(super._get(path.slice(0, 1)));
    const value = root instanceof Drop ? super._get(path) : followPath(root, path as Key[]);
    return value as ReturnType<Context['_get']>;
  }
}
