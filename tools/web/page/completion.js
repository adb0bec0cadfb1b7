// Completion of keys and values, from the language's JSON Schema.
import { syntaxTree } from "@codemirror/language";
/** @import { Completion, CompletionContext, CompletionSource } from "@codemirror/autocomplete" */
/** @import { SyntaxNode } from "@lezer/common" */

/**
 * @typedef {{ $ref?: string, anyOf?: JsonSchema[], oneOf?: JsonSchema[], allOf?: JsonSchema[], items?: JsonSchema,
 *   properties?: Record<string, JsonSchema>, additionalProperties?: JsonSchema | boolean, type?: string | string[],
 *   enum?: unknown[], examples?: unknown[], const?: unknown, description?: string,
 *   definitions?: Record<string, JsonSchema> }} JsonSchema
 */

/**
 * The keys of the maps around the cursor, outermost first. Lists add no step.
 * @param {CompletionContext} context
 * @param {number} from Where the word at the cursor starts.
 */
function keysAround({ state }, from) {
  /** @type {string[]} */
  const keys = [];
  // The syntax tree knows what is open inside brackets. Outside them, half a key has no place in the tree yet, and
  // indentation tells more.
  let start = from;
  for (let /** @type {SyntaxNode | null} */ node = syntaxTree(state).resolveInner(from, -1); node; node = node.parent) {
    if (!/^Flow(Mapping|Sequence)$/.test(node.name) || (node.to === from && /[\]}]/.test(node.lastChild?.name ?? ""))) continue;
    start = node.from;
    const key = node.parent?.name === "Pair" && node.parent.parent?.name === "FlowMapping" && node.parent.getChild("Key");
    if (key) keys.unshift(state.sliceDoc(key.from, key.to));
  }
  const line = state.doc.lineAt(start);
  const before = state.sliceDoc(line.from, start);
  const KEY = /^([\s-]*)([^\s#{[-][^:#]*):(\s|$)/;
  const own = start < from && KEY.exec(before);
  if (own) keys.unshift(own[2]);
  let indent = before.search(/[^\s-]|$/);
  for (let number = line.number - 1; number > 0 && indent > 0; number--) {
    const outer = KEY.exec(state.doc.line(number).text);
    if (!outer || outer[1].length >= indent) continue;
    indent = outer[1].length;
    keys.unshift(outer[2]);
  }
  return keys;
}

/**
 * @param {JsonSchema} root
 * @returns {CompletionSource}
 */
export function completionFrom(root) {
  /**
   * A schema with all that it refers to, its alternatives and its items.
   * @param {JsonSchema} schema
   * @returns {JsonSchema[]}
   */
  const expand = (schema, seen = new Set()) => {
    if (seen.has(schema)) return [];
    seen.add(schema);
    const referred = schema.$ref && root.definitions?.[schema.$ref.replace("#/definitions/", "")];
    const parts = [referred, schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat();
    return [schema, ...parts.flatMap((part) => (part ? expand(part, seen) : []))];
  };
  /** @type {(schemas: JsonSchema[], key: string) => JsonSchema[]} */
  const enter = (schemas, key) => schemas.flatMap((schema) => {
    const inner = schema.properties?.[key] ?? schema.additionalProperties;
    return typeof inner === "object" ? expand(inner) : [];
  });
  /** @type {(schema: JsonSchema) => Completion[]} */
  const keysOf = (schema) => Object.entries(schema.properties ?? {}).map(([label, { description }]) => (
    { label, apply: `${label}: `, info: description, type: "property" }
  ));
  /** @type {(schema: JsonSchema) => Completion[]} */
  const valuesOf = (schema) => [schema.enum, schema.examples, schema.const, schema.type === "boolean" ? [true, false] : []]
    .flat().filter((value) => value !== undefined && value !== null)
    .map((value) => ({ label: String(value), info: schema.description, type: "enum" }));

  return (context) => {
    const word = context.matchBefore(/\w*/);
    if (!word || (!word.text && !context.explicit)) return null;
    const before = context.state.sliceDoc(context.state.doc.lineAt(word.from).from, word.from);
    const valueOf = /(\w+):\s+$/.exec(before)?.[1];
    if (!valueOf && !/(^[\s-]*|[{,]\s*)$/.test(before)) return null;
    const schemas = keysAround(context, word.from).reduce(enter, expand(root));
    const options = valueOf ? enter(schemas, valueOf).flatMap(valuesOf) : schemas.flatMap(keysOf);
    return { from: word.from, options: [...new Map(options.map((option) => [option.label, option])).values()], validFor: /^\w*$/ };
  };
}
