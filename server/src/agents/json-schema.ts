import { Ajv2020, type CodeOptions, type ErrorObject } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import type { JsonObject } from '../platform/json.ts';
import { withDoubles, withExactKeywords } from './exact-keywords.ts';

export interface SchemaProblem {
  path: string[];
  message: string;
}

/** Gives what is wrong with a value: nothing, when it matches. */
type SchemaCheck = (value: unknown) => SchemaProblem[];

const MAX_PROBLEMS = 10;

/** Patterns come from people and MCP servers, so they must run in linear time. */
const linearRegExp: CodeOptions['regExp'] = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 're2js' },
);

const checks = new LRUCache<string, SchemaCheck>({ max: 500 });
let ajv: Ajv2020 | undefined;

/** Reads any schema as draft 2020-12. Throws when the schema itself is wrong. */
export function compileJsonSchema({ $schema: _dialect, $async: _async, ...schema }: JsonObject): SchemaCheck {
  const key = JSON.stringify(schema);
  const known = checks.get(key);
  if (known) return known;
  ajv ??= withExactKeywords(
    formats.default(
      new Ajv2020({
        allErrors: true,
        strict: false,
        logger: false,
        addUsedSchema: false,
        code: { regExp: linearRegExp },
      }),
    ) as Ajv2020,
  );
  const rules = withDoubles(schema);
  try {
    const validate = ajv.compile(rules);
    const check: SchemaCheck = (value) => {
      // In a list, so that even a lone number has an owner through which its original can be found.
      const parentData = withDoubles([value]);
      const place = {
        parentData,
        parentDataProperty: 0,
        rootData: parentData,
        instancePath: '',
        dynamicAnchors: {},
      };
      return validate(parentData[0], place)
        ? []
        : (validate.errors ?? []).slice(0, MAX_PROBLEMS).map(describe);
    };
    checks.set(key, check);
    return check;
  } finally {
    // Ajv's own cache never lets go.
    ajv.removeSchema(rules);
  }
}

function describe({ instancePath, message = 'is wrong', params }: ErrorObject): SchemaProblem {
  const detail: unknown = params.additionalProperty;
  return {
    path: instancePath.split('/').slice(1),
    message: detail === undefined ? message : `${message} (${JSON.stringify(detail)})`,
  };
}
