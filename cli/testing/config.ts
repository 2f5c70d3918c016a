import { COMMANDS } from '../../app/options/commands';
import { SYNONYMS } from '../../app/options/config';
import type { Invocation } from '../shared/invocation';

export function execute({ config }: Invocation<'config'>): void {
  const sections = (['test', 'mutate', 'improve'] as const).map((command) => {
    const keyOf = (name: string): string =>
      SYNONYMS.has(name) ? name : (COMMANDS[command].options[name]?.writtenAs ?? name);
    const options = Object.entries({ ...config.optionsFor(command, 'cli'), projectFolder: undefined });
    return [command, Object.fromEntries(options.map(([name, value]) => [keyOf(name), value]))];
  });
  console.log(JSON.stringify(Object.fromEntries(sections), undefined, 2));
}
