/** The schema of an object that may have no other properties than these. */
export function only(properties: Record<string, object | true>, ...required: string[]): object {
  return { type: 'object', required, properties, additionalProperties: false };
}
