import { COMMANDS } from './commands';
import type { OptionDeclaration } from './declaration';

const SCALAR = ['string', 'number'];

const SCHEMAS: Record<OptionDeclaration['form'], object> = {
  switch: { type: 'boolean' },
  single: { type: SCALAR },
  several: { type: [...SCALAR, 'array'], items: { type: SCALAR } },
  commaList: {
    type: [...SCALAR, 'array', 'object'],
    items: { type: SCALAR },
    additionalProperties: { type: SCALAR },
  },
  map: { type: 'object', additionalProperties: { type: [...SCALAR, 'boolean'] } },
  json: { type: 'object' },
};

const closed = (properties: object): object => ({ type: 'object', properties, additionalProperties: false });

/** Any option may stand at the top, and a command's own in its section. */
export function configSchema(): object {
  const top: Record<string, object> = {};
  const sections: Record<string, object> = {};
  for (const [command, { options }] of Object.entries(COMMANDS)) {
    const properties: Record<string, object> = {};
    for (const [name, { writtenAs = name, form, ownSectionOnly }] of Object.entries(options)) {
      properties[writtenAs] = SCHEMAS[form];
      if (!ownSectionOnly || !(writtenAs in top)) top[writtenAs] = SCHEMAS[form];
    }
    sections[command] = closed(properties);
  }
  // The list of rules is checked when it is expanded. The command of that name has no options.
  return closed({ ...top, ...sections, subject: { type: 'string' }, rules: { type: 'array' } });
}
