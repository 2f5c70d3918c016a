import { prepareGeneration, type GenerationOptions } from '../jobs/generate';
import { fromTagged } from '../../lib/base/events/tagged';
import {
  filesBeside,
  generatedText,
  readDefinition,
  scenarioLines,
  type Definition,
} from '../../lib/generate';
import type { Format } from '../../lib/generate/output/formats';
import { readSource } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { toSource, type ScenarioEvent, type SubjectInput } from './inputs';

/** A definition's file, its XML, or a JSON Schema. */
export type DefinitionInput = string | { xml: string } | { schema: object };

export interface GenerateOptions extends GenerationOptions {
  /** The flow or EPL at whose conditions values are aimed. */
  for?: SubjectInput;
  /** The text of behaviour files, by the names that `custom_behaviour` gives. */
  behaviours?: Record<string, string>;
}

/** Each method makes the same events again, one at a time. */
export interface Generated {
  warnings: string[];
  events(): Iterable<unknown>;
  scenario(): Iterable<ScenarioEvent>;
  /** What the command prints, in pieces. */
  text(format: Format): Iterable<string>;
}

export async function generate(
  definition: DefinitionInput,
  options: GenerateOptions = {},
): Promise<Generated> {
  const subject = options.for === undefined ? undefined : toSource(options.for);
  const { generation, timing } = await prepareGeneration(
    read(definition, options.behaviours),
    subject,
    options,
  );
  return {
    warnings: generation.warnings,
    *events() {
      for (const { event } of generation.mixed()) yield fromTagged(event);
    },
    scenario: () => scenarioLines(generation, timing),
    text: (format) => generatedText(generation, format, timing),
  };
}

function read(definition: DefinitionInput, behaviours: Record<string, string> = {}): Definition {
  const isFile = typeof definition === 'string';
  const source = isFile
    ? readSource(definition)
    : {
        name: 'definition',
        text: 'xml' in definition ? definition.xml : JSON.stringify(definition.schema, null, 2),
      };
  return readDefinition(source, (name) => {
    if (Object.hasOwn(behaviours, name)) return { name, text: String(behaviours[name]) };
    if (isFile) return filesBeside(definition)(name);
    throw new InputError('give its text in the option "behaviours"');
  });
}
