import { parseSpecification } from '../../lib/spec';
import { readSpecification } from '../../lib/spec/templates';
import { specificationOf, type Invocation } from '../shared/invocation';

export function execute({ args, options }: Invocation<'rules'>): void {
  const { source } = parseSpecification(readSpecification(specificationOf(args[0], options)));
  process.stdout.write(source.text);
}
