import { loadModel } from '../../app/jobs/cover';
import { untakenIn } from '../../lib/subjects/graph/cover/untaken';
import { exportModel } from '../../lib/subjects/graph/export';
import type { Invocation } from '../shared/invocation';
import { warn } from '../shared/output';

export function execute({ args: [file = ''], options }: Invocation<'model'>): void {
  const { warnings, ...loaded } = loadModel(file, options.binding);
  warn(warnings);
  if (options.format === 'summary') warn(untakenIn(loaded.model));
  process.stdout.write(exportModel(loaded, options.format, options));
}
