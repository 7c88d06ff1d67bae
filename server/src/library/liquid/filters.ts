import { type FilterImplOptions, type Liquid, toValue } from 'liquidjs';
import { isJsonObject, isNumber, parseJson } from '../../platform/json.ts';
import { arithmeticFilters, countOf } from './arithmetic.ts';
import { excerpt, textOf } from './comparisons.ts';
import { dateFilters } from './dates.ts';
import { listFilters } from './lists.ts';

/** Liquid would hand these an object as `[object Object]`, and a list as its items run together. */
const TEXT_FILTERS =
  `append prepend upcase downcase capitalize strip lstrip rstrip strip_newlines squish replace
  replace_first replace_last remove remove_first remove_last split truncate truncatewords normalize_whitespace escape
  escape_once xml_escape newline_to_br strip_html url_encode url_decode cgi_escape uri_escape slugify base64_encode
  base64_decode sha256 hmac_sha256`.split(/\s+/);

/** How many of each filter's first arguments are counts. Liquid would add the texts "1" and "2" up to 12. */
const COUNTS = { slice: 2, truncate: 1, truncatewords: 1, sample: 1 };

/** Leaves Liquid with filters that agree with the operators, keep every digit and never guess a number. */
export function installFilters(liquid: Liquid): void {
  function adaptArguments(name: string, adapt: (value: unknown, index: number) => unknown): void {
    const filter = liquid.filters[name] as Extract<FilterImplOptions, Function>;
    liquid.registerFilter(name, function (...values: unknown[]) {
      return filter.apply(this, values.map(adapt) as [unknown]) as unknown;
    });
  }

  // These evaluate a string as an expression, which would hide its references from validation and could expand data.
  for (const name of Object.keys(liquid.filters)) if (name.endsWith('_exp')) delete liquid.filters[name];
  Object.assign(liquid.filters, arithmeticFilters, listFilters, dateFilters, {
    default: orDefault,
    parse_json: parseJsonText,
  });
  for (const name of TEXT_FILTERS) adaptArguments(name, asJsonText);
  for (const name of ['join', 'array_to_sentence_string'])
    adaptArguments(name, (value) => (Array.isArray(value) ? value.map(asJsonText) : value));
  for (const [name, counts] of Object.entries(COUNTS))
    adaptArguments(name, (value, index) => (index >= 1 && index <= counts ? countOf(value) : value));
  // To Liquid a Numeral would be an object with one key.
  adaptArguments('size', (value) => (isNumber(value) ? Number(value) : value));
}

function asJsonText(value: unknown): unknown {
  return Array.isArray(value) || isJsonObject(value) ? textOf(value) : value;
}

/** `false` and 0 are answers, and stay. */
function orDefault(input: unknown, fallback: unknown): unknown {
  const value: unknown = toValue(input);
  return value == null || value === '' || (Array.isArray(value) && value.length === 0) ? fallback : value;
}

/** What is not text has been parsed already. */
function parseJsonText(input: unknown): unknown {
  if (typeof input !== 'string') return input;
  try {
    return parseJson(input.trim());
  } catch {
    // The parser's own message quotes a few characters, which could be part of a secret.
    throw new Error(`\`parse_json\` was given ${excerpt(input)}, which is not JSON.`);
  }
}
