import { Option, type Command } from 'commander';
import type { ModelFormat } from '../lib/subjects/graph/export';
import type { SpecificationOptions } from '../lib/subjects/graph/export/specification';
import { fromOwnSectionOnly } from './config';
import { modelCommand } from './cover';
import { warn } from './output';

interface ModelFlags extends SpecificationOptions {
  format: ModelFormat;
  binding?: string;
}

export function addModelCommand(program: Command): void {
  const command = modelCommand(program, 'model').description(
    'check a model, and print it as a specification or a picture',
  );
  const options = [
    new Option('--format <format>', 'what to print')
      .choices(['summary', 'rml', 'mermaid', 'svg'])
      .default('summary'),
    new Option('--field <name>', 'for rml: the property that names an event (default: channel)'),
    new Option('--per <name>', 'for rml: the property that tells devices apart'),
    new Option('--outputs', "for rml: each event must be followed by its state's output"),
    new Option('--ignore-others', 'for rml: pass over events that the model does not name'),
  ];
  for (const option of options) command.addOption(fromOwnSectionOnly(option));
  command.action(async (file: string, { format, ...flags }: ModelFlags) => {
    const { loadModel } = await import('../app/jobs/model.js');
    const { exportModel } = await import('../lib/subjects/graph/export/index.js');
    const { warnings, ...loaded } = loadModel(file, flags.binding);
    warn(warnings);
    process.stdout.write(exportModel(loaded, format, flags));
  });
}
