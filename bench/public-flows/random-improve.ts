// `shakedown improve --time DURATION --json`, with random input in place of the guided search.
import { defaultsOf } from '../../app/options/commands';
import { Config, findConfig } from '../../app/options/config';
import { execute } from '../../cli/mutation/improve';
import type { Invocation } from '../../cli/shared/invocation';
import { readDuration } from '../../lib/base/time/duration';
import { randomScript } from '../improve/random-search';

const typed = { time: readDuration(process.argv[2] ?? '', '--time'), json: true };
const config = new Config(findConfig());
const options = {
  ...defaultsOf('improve'),
  ...config.optionsFor('improve', 'cli', typed),
  propose: randomScript,
};

execute({ args: [], options, typed, config } as Invocation<'improve'>).catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 2;
});
