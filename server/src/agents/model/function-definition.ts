import { isJsonObject, type JsonObject } from '../../platform/json.ts';
import { jsonSchemaOf, type ToolDefinition } from '../executor.ts';

/** A tool as a provider is told it. What is left out of its schema here, the executor still checks on every call. */
export function functionDefinitionOf(tool: ToolDefinition): {
  name: string;
  description: string;
  parameters: JsonObject;
} {
  const schema = JSON.parse(JSON.stringify(jsonSchemaOf(tool)), (key, value: unknown) => {
    // llama.cpp compiles schemas into a grammar, which most patterns and any long `maxLength` break. An argument
    // that is itself called `pattern` has an object for its value, and stays.
    if ((key === 'pattern' || key === 'maxLength') && typeof value !== 'object') return undefined;
    // OpenAI and Gemini refuse a list that does not say what it holds.
    return isJsonObject(value) && [value.type].flat().includes('array') ? { items: {}, ...value } : value;
  }) as JsonObject;
  return { name: tool.name, description: tool.description, parameters: asPlainObject(schema) };
}

/** OpenAI takes only an object with `properties`, and no alternatives beside them. */
function asPlainObject({ anyOf, oneOf, allOf, not: _not, enum: _enum, ...schema }: JsonObject): JsonObject {
  const lists = [anyOf, oneOf, allOf, schema]
    .flat()
    .filter(isJsonObject)
    .map(({ properties }) => properties);
  return { ...schema, type: 'object', properties: Object.assign({}, ...lists) as JsonObject };
}
