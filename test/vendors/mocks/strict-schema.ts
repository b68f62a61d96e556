const UNSUPPORTED = ['allOf', 'oneOf', 'not', 'if', 'default', 'patternProperties', 'propertyNames', 'uniqueItems'];

/** Why OpenAI's strict mode would refuse a schema, or null. */
export function strictObjection(schema) {
  return rootObjection(schema) ?? nodeObjection(schema, '#');
}

/** The rule that Anthropic's tools share with it. */
export function rootObjection(schema) {
  const isPlainObject = schema.type === 'object' && !['anyOf', 'oneOf', 'allOf'].some((key) => key in schema);
  return isPlainObject ? null : 'Invalid schema: the root must be a plain object';
}

function nodeObjection(node, path) {
  const keyword = UNSUPPORTED.find((key) => key in node);
  if (keyword) return `Invalid schema at ${path}: '${keyword}' is not permitted`;
  if (!node.type && !node.anyOf && !node.$ref) return `Invalid schema at ${path}: a 'type' is required`;
  if ([node.type].flat().includes('object')) {
    if (node.additionalProperties !== false) return `Invalid schema at ${path}: 'additionalProperties' must be false`;
    const optional = Object.keys(node.properties ?? {}).find((key) => !node.required?.includes(key));
    if (optional) return `Invalid schema at ${path}: '${optional}' is missing from 'required'`;
  }
  const children = [node.properties, node.$defs, node.anyOf, node.items && { items: node.items }];
  const objections = children
    .flatMap((group) => Object.entries(group ?? {}))
    .map(([name, child]) => nodeObjection(child, `${path}/${name}`));
  return objections.find(Boolean) ?? null;
}

/** The answer as a model that is bound to the schema would give it: no other key, and null or [] for one left out. */
export function fitted(value, schema) {
  const options = schema.anyOf ?? [schema];
  const [{ items, properties }] = options;
  if (value === undefined || value === null) {
    return items && !options.some(({ type }) => type === 'null') ? [] : null;
  }
  if (items) return value.map((item) => fitted(item, items));
  if (!properties) return value;
  return Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, fitted(value[key], node)]));
}
